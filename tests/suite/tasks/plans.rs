//! Decompositions, bindings, recognition and failure, each on a model of its own.

use super::{actions, adapter, expect, files};

#[test]
fn the_adapter_notices_a_difference() {
    let open = |_: &str| files("<agent id='Wave' text='Hello'/>", "");
    let log = "> load m\n> task Wave\nUser says \"Let's achieve Wave.\"\nAgent says \"Hello.\"";
    assert!(adapter::replay(log, &open).is_ok());
    assert!(adapter::replay(&log.replace("Hello", "Bye"), &open).unwrap_err().starts_with("line 2"));
    assert!(adapter::replay("> load m\n> say\n[1] Let's achieve Wave.\n[2] No.", &open).is_err());
}

#[test]
fn steps_wait_only_for_those_that_they_require() {
    let model = actions(true, "Poles Canvas Pegs")
        + "<task id='Pitch'><subtasks id='tent' ordered='false'>
            <step name='c' task='Canvas' requires='a'/><step name='a' task='Poles'/><step name='b' task='Pegs'/>
           </subtasks></task>";
    let log = r#"
        > task Pitch
          User says "Let's achieve Pitch."
          Agent says "Please execute Poles."
        > done Pegs
          User execute Pegs.
          Agent says "Please execute Poles."
        > done Canvas
          User execute Canvas.
          Agent says "Please execute Poles."
        > done
          User execute Poles.
          Agent says "Please execute Canvas."
        > say
        [1] Yes.
        [2] I'm going to execute Canvas.
        [3] No."#;
    expect(&model, "", log);
}

#[test]
fn a_step_repeats_as_often_as_it_must_and_then_as_often_as_is_wanted() {
    let model = actions(false, "Coat Varnish")
        + "<task id='Paint'><subtasks id='coats'>
            <step name='a' task='Coat' minOccurs='2' maxOccurs='unbounded'/><step name='b' task='Varnish'/>
           </subtasks></task>";
    let again = r#"
        > say
        [1] Yes.
        [2] No.
        [3] Stop achieve Paint.
        >> 1
          User says "Yes."
          Agent execute Coat.
          Agent says "Should I execute Coat again?""#;
    let log = r#"
        > task Paint
          User says "Let's achieve Paint."
          Agent execute Coat.
          Agent execute Coat.
          Agent says "Should I execute Coat again?""#
        .to_owned()
        + &again.repeat(15)
        + r#"
        > say
        [1] Yes.
        [2] No.
        [3] Stop achieve Paint.
        >> 2
          User says "No."
          Agent execute Varnish.
          Agent says "Ok.""#;
    expect(&model, "", &log);
}

#[test]
fn a_precondition_can_end_a_repetition_by_its_number() {
    let model = r#"<script init='true'>var stars = ['Vega', 'Deneb'];</script>
        <task id='Sky'><subtasks id='_all'><step name='s' task='Star' minOccurs='0' maxOccurs='9'/></subtasks></task>
        <task id='Star'><precondition>$plan.getRepeatStep() &lt; stars.length</precondition>
          <subtasks id='_one'><step name='find' task='Find'/><step name='tell' task='disco:Say.Agent'/>
            <binding slot='$tell.text' value="'There is ' + $find.name"/></subtasks></task>
        <task id='Find'><output name='name' type='string'/>
          <script>$this.name = stars[$plan.getParent().getRepeatStep()]</script></task>"#;
    let log = r#"
        > task Sky
          User says "Let's achieve Sky."
          Agent execute Find producing Vega.
          Agent says "There is Vega."
        > next
          Agent execute Find producing Deneb.
          Agent says "There is Deneb."
        > next
          Agent says "Ok.""#;
    expect(model, "", log);
}

#[test]
fn she_asks_who_is_to_do_what_she_is_not_authorized_to() {
    let model = "<task id='Leave'><subtasks id='l'><step name='a' task='Lock'/></subtasks></task><task id='Lock'/>";
    let log = r#"
        > task Leave
          User says "Let's leave."
          Agent says "Who should lock up?"
        > say
        [1] I should lock up.
        [2] You should lock up.
        [3] No.
        [4] Let's not lock up.
        [5] Let's not leave.
        >> 2
          User says "You should lock up."
          Agent lock up.
          Agent says "Ok.""#;
    let properties =
        "Leave@format=leave\nLock@format=lock up\nLock@authorized=false\nReject(Ask.Who(Lock))@generate=true";
    expect(model, properties, log);
}

const DYE: &str = "<script init='true'>
      function Hue(name) { this.name = name; }
      Hue.prototype.toString = function () { return edu.wpi.disco_helper.toString(this.name, Hue, 'Hue'); };
      Hue.ENUM = { Red: new Hue('red'), Teal: new Hue('teal') };
    </script>
    <task id='Dye'><input name='hue' type='Hue'/><input name='twice' type='boolean'/><input name='note' type='string'/>
      <binding slot='$this.external' value='false'/></task>";

#[test]
fn inputs_are_asked_for_and_optional_ones_can_be_withheld() {
    let log = r#"
        > task Dye
          User says "Please execute Dye."
          Agent says "Which colour?"
        > say
        [1] red
        [2] teal
        [3] Please do not execute Dye.
        >> 2
          User says "Teal."
          Agent says "What is the Dye twice?"
        > say
        [1] The Dye twice is true.
        [2] The Dye twice is false.
        [3] I don't want to specify twice for Dye.
        [4] I don't want to specify any more values for Dye.
        [5] Please do not execute Dye on teal.
        >> 4
          User says "I don't want to specify any more values for Dye."
          Agent execute Dye on teal and null and null.
          Agent says "Ok.""#;
    let properties = "Ask.What(Dye,hue)@format=which colour?\nboolean@menu=false
        Dye.twice@optional=true\nDye.note@optional=true";
    expect(DYE, properties, log);
}

#[test]
fn recipes_can_be_asked_about_one_at_a_time() {
    let model = actions(false, "Row Sail Swim")
        + "<task id='_Cross'><subtasks id='oars'><step name='s' task='Row'/></subtasks>
            <subtasks id='wind'><step name='s' task='Sail'/></subtasks>
            <subtasks id='arms'><step name='s' task='Swim'/></subtasks></task>";
    let log = r#"
        > task _Cross
          User says "Let's cross."
          Agent says "Shall we cross by oars?"
        > say
        [1] Yes.
        [2] No.
        >> 2
          User says "No."
          Agent says "Sail, then?"
        > say
        [1] Yes.
        [2] No.
        >> 1
          User says "Yes."
          Agent execute Sail.
          Agent says "Ok.""#;
    let properties = "_Cross@format=cross\nAsk.How(_Cross,oars)@generate=true\nAsk.How(_Cross,wind)@generate=true
        Ask.How(_Cross,wind)@format=sail, then?";
    expect(&model, properties, log);
    let guessed = "> task _Cross\nUser says \"Let's achieve _Cross.\"\nAgent execute Sail.\nAgent says \"Ok.\"";
    expect(&model, "oars@authorized=false", guessed);
}

#[test]
fn values_flow_down_across_and_up_with_defaults_and_inverses() {
    let model = "<task id='Fence'><input name='metres' type='number'/><input name='wood' type='string'/>
          <output name='cost' type='number'/>
          <binding slot='$this.wood' value=\"$this.wood == undefined ? 'oak' : undefined\"/>
          <postcondition sufficient='true'>$this.cost == 61</postcondition>
          <subtasks id='f'><step name='buy' task='Buy'/><step name='pay' task='Pay'/>
            <binding slot='$buy.posts' value='$this.metres * 2'/>
            <binding slot='$this.metres' value='$this.metres == undefined ? $buy.posts / 2 : undefined'/>
            <binding slot='$pay.sum' value='$buy.price'/><binding slot='$pay.external' value='false'/>
            <binding slot='$this.cost' value='$pay.paid + 1'/></subtasks></task>
        <task id='Buy'><input name='posts' type='number'/><output name='price' type='number'/></task>
        <task id='Pay'><input name='sum' type='number'/><output name='paid' type='number'/>
          <script>$this.paid = $this.sum</script></task>";
    let log = "> done Buy / 6 / 60\nUser execute Buy on 6 producing 60.\nAgent execute Pay on 60 producing 60.\nAgent says \"Ok.\"";
    let history = expect(model, "", log).history().to_string();
    assert!(history.starts_with("[Achieve Fence on 3 and oak producing 61] -succeeded"), "{history}");
}

#[test]
fn a_modified_input_keeps_its_old_state_for_the_postcondition() {
    let model = "<script init='true'>function Tank(level) { this.level = level; }
          Tank.prototype.toString = function () { return 'tank at ' + this.level; };</script>
        <task id='Fill'><input name='tank' type='Tank' modified='filled'/><output name='filled' type='Tank'/>
          <postcondition sufficient='true'>$this.filled.level > $this.tank.level</postcondition>
          <script>$this.tank.level += 2</script></task>";
    let log = "> execute Fill / new Tank(1)\nUser execute Fill on tank at 1 producing tank at 3.\nAgent says \"Ok.\"";
    assert!(expect(model, "", log).history().to_string().contains("tank at 3. -succeeded"));
}

#[test]
fn an_action_is_recognised_as_part_of_the_widest_goal_that_it_could_begin() {
    let model = actions(true, "Wake Wash Walk")
        + "<task id='Rise'><subtasks id='r'><step name='a' task='Wake'/><step name='b' task='Wash'/></subtasks></task>
           <task id='Day'><subtasks id='d'><step name='a' task='Rise'/><step name='b' task='Walk'/></subtasks></task>";
    let log = r#"
        > done Wake
          User execute Wake.
          Agent says "Please execute Wash."
        > done
          User execute Wash.
          Agent says "Please execute Walk.""#;
    expect(&model, "Rise@top=true", log);
}

#[test]
fn a_failure_deep_down_is_retried_where_there_is_another_way() {
    let model = actions(true, "Pick Knock")
        + "<task id='Enter'><subtasks id='sly'><step name='a' task='Unlock'/></subtasks>
             <subtasks id='polite'><step name='a' task='Knock'/></subtasks></task>
           <task id='Unlock'><subtasks id='u'><step name='a' task='Pick'/></subtasks></task>";
    let log = r#"
        > done Pick / / false
          User execute Pick.
          Agent says "Should we achieve Enter?"
        > done
          User says "Let's achieve Enter."
          Agent says "Please execute Knock."
        > done / / false
          User execute Knock.
          Agent says "Please execute Knock."
        > done
          User execute Knock.
          Agent says "Ok.""#;
    let history = expect(&model, "Knock@retry=true", log).history().to_string();
    let tops: Vec<_> = history.lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(tops, ["[Achieve Enter by sly] -failed", "[Achieve Enter by polite] -accepted -done"], "{history}");
}

#[test]
fn a_goal_without_recipes_takes_what_is_shown_until_it_is_declared_done() {
    let log = r#"
        > next false
        > task Lesson
          User says "Let's achieve Lesson."
        > task Bow
          User says "Please execute Bow."
        > next
          Agent execute Bow.
          Agent says "Ok."
        > instance Lesson
        > say edu.wpi.disco.lang.Propose$Done / $new
          User says "Achieve Lesson done.""#;
    let console = expect(&(actions(false, "Bow") + "<task id='Lesson'/>"), "Lesson@primitive=false", log);
    let [lesson] = &console.history().lines[..] else { panic!("{}", console.history()) };
    assert_eq!(lesson.children[1].text, "Agent execute Bow");
    assert!(lesson.flags.contains(&tableside::tasks::Flag::Done));
}

#[test]
fn a_script_can_make_a_goals_steps_and_a_step_can_take_any_action() {
    let model = actions(false, "Sweep Dust")
        + &actions(true, "Hum")
        + "<task id='Tidy'/><task id='Show'><subtasks id='s'><step name='any'/><step name='b' task='Tidy'/></subtasks></task>";
    let log = "> done Hum\nUser execute Hum.\nAgent execute Sweep.\nAgent execute Dust.\nAgent says \"Ok.\"";
    expect(&model, "Tidy@decomposition = ['Sweep', 'Dust'].forEach($plan.add); true", log);
}

#[test]
fn she_does_five_things_and_then_lets_the_user_speak() {
    let model = actions(false, "Step")
        + "<task id='Pace'><subtasks id='p'><step name='a' task='Step'/><step name='b' task='Pace'/></subtasks></task>";
    let turn = "Agent execute Step.\n".repeat(5) + "Agent says \"Ok.\"\n";
    let log =
        format!("> task Pace\nUser says \"Let's achieve Pace.\"\n{turn}") + &format!("> next\n{turn}").repeat(100);
    expect(&model, "", &log);
}

#[test]
fn a_model_loaded_later_can_use_an_earlier_one() {
    let open = |name: &str| {
        let text = match name {
            "a" => "<taskModel about='urn:a'><task id='Go'/><script init='true'>var n = 1</script></taskModel>",
            _ => "<model about='urn:b' xmlns:a='urn:a'><do id='Go' task='a:Go'><agent text='Trip {n}'/></do></model>",
        };
        vec![(format!("{name}.xml"), text.to_owned())]
    };
    let log = "> load a\n> eval n++\n> load b\n> task Go urn:b
        User says \"Let's achieve Go.\"\nAgent execute Go.\nAgent says \"Trip 2.\"";
    adapter::replay(log, &open).unwrap();
}
