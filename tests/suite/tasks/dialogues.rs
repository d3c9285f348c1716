//! Dialogue trees, wording and the history, each on a model of its own.

use super::{actions, expect};

#[test]
fn a_tree_loops_by_ref_and_hides_what_does_not_apply() {
    let model = "<script init='true'>var asked = 0;</script>
        <agent id='Desk' text='Yes?|Anything else?'>
          <user text='When is the train?' applicable='asked == 0' eval='asked++'>
            <agent text='At {8 + asked}.'><agent ref='Desk'/></agent>
          </user>
          <say actor='player' text='That\\&apos;s all' alt='Bye'><do task='Nod'/></say>
        </agent>"
        .to_owned()
        + &actions(false, "Nod");
    let log = r#"
        > task Desk
          User says "Let's achieve Desk."
          Agent says "Yes?"
        > say
        [1] When is the train?
        [2] That's all.
        >> 1
          User says "When is the train?"
          Agent says "At 9."
        > say
        [1] Bye.
        >> 1
          User says "Bye."
          Agent execute Nod.
          Agent says "Ok.""#;
    expect(&model, "", log);
}

#[test]
fn choices_that_read_alike_but_for_their_condition_are_kept_apart() {
    let model = "<agent id='Gate' text='Well?'>
          <user text='Open up' applicable='false'><agent text='Never'/></user>
          <user text='Open up'><agent text='Gladly'/></user>
          <do actor='user' task='disco:Say'><agent text='Pardon?'/></do>
        </agent>";
    let opening = "> task Gate\nUser says \"Let's achieve Gate.\"\nAgent says \"Well?\"\n";
    expect(model, "", &format!("{opening}> say\n[1] Open up.\n>> 1\nUser says \"Open up.\"\nAgent says \"Gladly.\""));
    expect(model, "", &format!("{opening}> say Say / 'blah'\nUser says \"Blah.\"\nAgent says \"Pardon?\""));
}

#[test]
fn choices_after_a_finished_goal_are_on_the_menu() {
    let model = actions(true, "Dig")
        + "<task id='Well'><subtasks id='w'><step name='a' task='Dig'/></subtasks></task>
           <do id='_work' task='Well'><user text='Water!'/><user text='Dry.'/></do>";
    expect(&model, "interaction@ok=false", "> done Dig\nUser execute Dig.\n> say\n[1] Water!\n[2] Dry.");
}

#[test]
fn a_variable_can_be_asked_for() {
    let model = r#"<script init='true'>var Side = { ENUM: { Port: 'port', Starboard: 'starboard' } }, side;</script>
        <do id='Steer' actor='agent' task='disco:Ask.Global' variable="'side'" type="'Side'">
          <agent text='Hard to {side}!' applicable='side != undefined'/></do>"#;
    let log = r#"
        > task Steer
          User says "Let's achieve Steer."
          Agent says "Which way?"
        > say
        [1] port
        [2] starboard
        >> 2
          User says "Starboard."
          Agent says "Hard to starboard!""#;
    expect(model, "Ask.Global(side,Side)@format=which way?", log);
}

#[test]
fn formats_words_and_translations_reword_what_is_generated() {
    let model = actions(true, "Tie")
        + "<task id='Moor'><input name='where' type='Berth'/><input name='knots' type='number'/>
             <subtasks id='m'><step name='a' task='Tie' maxOccurs='2' minOccurs='2'/></subtasks></task>";
    let properties = r"Moor@format = moor with %2$s knots ({$this.knots * 2} ends) at %1$s
        Moor.where@indefinite = some berth
        Moor.where@definite = our berth
        lets@word = we shall
        user@name = mate
        Ask.What(Moor,where)@generate = false
        ---
        [][Moor][Tie][Accept]_please_execute_Tie = make fast|and again
        /ok/ = all_secure";
    let log = r#"
        > task Moor / / 2
          Mate says "We shall moor with 2 knots (4 ends) at some berth."
          Agent says "Make fast."
        > done
          Mate execute Tie.
          Agent says "And again."
        > done
          Mate execute Tie.
          Agent says "All secure.""#;
    expect(&model, properties, log);
}

#[test]
fn a_goal_can_be_stopped_and_the_history_shows_past_present_and_future() {
    let model = actions(true, "Saw Nail")
        + "<task id='Build'><subtasks id='b'><step name='a' task='Saw'/><step name='b' task='Nail'/></subtasks></task>
           <agent id='Chat' text='Nice day.'><user text='It is.'/></agent>";
    let log = r#"
        > task Build
          User says "Let's achieve Build."
          Agent says "Please execute Saw."
        > task Chat
          User says "Let's achieve Chat."
          Agent says "Nice day."
        > say
        [1] It is.
        [2] Stop achieve Chat.
        [3] Let's achieve Build.
        >> 2
          User says "Stop achieve Chat."
          Agent says "Please execute Saw.""#;
    let history = r#"[Achieve Build] -accepted -live
   User says "Let's achieve Build."
   [User execute Saw] -live <-focus
      Agent says "Please execute Saw."
      [Achieve Chat] -rejected -interruption
         User says "Let's achieve Chat."
         Agent says "Nice day."
         User says "Stop achieve Chat."
      Agent says "Please execute Saw."
   [User execute Nail]
"#;
    assert_eq!(expect(&model, "Propose.Stop(Chat)@generate=true", log).history().to_string(), history);
}

#[test]
fn a_conversation_may_loop_or_branch_for_thousands_of_lines() {
    let exchange = "> say\n[1] More.\n[2] Enough.\n>> 1\nUser says \"More.\"\nAgent says \"Here.\"\n";
    let log =
        "> task _talk\nUser says \"Let's achieve _talk.\"\nAgent says \"Here.\"\n".to_owned() + &exchange.repeat(1000);
    let looping = "<agent id='_talk' text='Here'>
        <user text='More'><agent text='Here'><user ref='_talk'/></agent></user><user text='Enough'/></agent>";
    expect(looping, "", &log);
    let (down, up) =
        ("<user text='More'><agent text='Here'>".repeat(1001), "</agent></user><user text='Enough'/>".repeat(1001));
    expect(&format!("<agent id='_talk' text='Here'>{down}{up}</agent>"), "", &log);
}
