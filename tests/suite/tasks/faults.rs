//! What `check` says of a bad model.

use super::adapter::HEADER;
use tableside::compile::check;
use tableside::scenario::Sources;

fn faults(model: &str, properties: &str) -> Vec<String> {
    let files = [("scenario.toml", HEADER), ("tasks/m.xml", model), ("tasks/m.properties", properties)];
    check(&Sources::from_texts(files)).faults.all().iter().map(|fault| fault.to_string().replace("\n ", "")).collect()
}

/// Each case is the third line of a model, and what is said of it.
#[test]
fn a_fault_in_a_model_is_reported_with_its_line() {
    let within = |inside: &str| format!("<task id='G'><subtasks id='s' ordered='false'>{inside}</subtasks></task>");
    let bound = |binding: &str| within(&format!("<step name='a' task='Lift'/><binding {binding}/>"));
    for (line, said) in [
        ("<task id='G'></tusk>".into(), "error: the XML is not well formed"),
        ("<tusk id='G'/>".into(), "error: <tusk> does not belong in <model> fix: did you mean `task`?"),
        ("<task/>".into(), "error: <task> has no `id`"),
        ("<task id='a b'/>".into(), "error: `a b` cannot be a name"),
        ("<task id='Lift'/>".into(), "error: the id `Lift` is also used at tasks/m.xml:2"),
        ("<agent id='Lift' text='a'/>".into(), "error: the id `Lift` is also used at tasks/m.xml:2"),
        ("<task id='G'><input name='success'/></task>".into(), "error: `G` already has a slot `success`"),
        ("<task id='G'><input name='a' modified='b'/></task>".into(), "error: `G` has no output `b`"),
        (
            "<task id='G'><precondition>1 +</precondition></task>".into(),
            "error: the script cannot be read: SyntaxError",
        ),
        ("<task id='G'><precondition>$this.x</precondition></task>".into(), "warning: `G` has no slot `x`"),
        (within(""), "error: `s` has no steps"),
        (within("<step name='a' task='Lifts'/>"), "error: there is no task `Lifts` fix: did you mean `Lift`?"),
        (within("<step name='a' task='x:Lift'/>"), "error: the prefix `x` is not declared"),
        (within("<step name='a' task='Lift' requires='b'/>"), "error: `s` has no step `b`"),
        (within("<step name='a' task='Lift' maxOccurs='0'/>"), "error: the step cannot occur that often"),
        (within("<step name='a' task='Lift' minOcurs='0'/>"), "warning: <step> has no attribute `minOcurs`"),
        (within("<step name='a' task='Lift'/><step name='a' task='Lift'/>"), "error: the step name `a` is taken"),
        (
            within("<step name='a' task='Lift' requires='b'/><step name='b' task='Lift' requires='a'/>"),
            "error: the steps require each other in a circle",
        ),
        (within("<step name='a' task='G'/>"), "error: `G` recurses without end"),
        (bound("slot='$a.wieght' value='1'"), "error: `Lift` has no slot `wieght` fix: did you mean `weight`?"),
        (bound("slot='$b.weight' value='1'"), "error: there is no step `b` here"),
        (bound("slot='$a.weight' value='$this.x + 1'"), "warning: `G` has no slot `x`"),
        (bound("slot='$a.external' value='1'"), "error: `Lift.external` holds a boolean"),
        ("<script init='true'>importClass(a)</script>".into(), "warning: the script calls Java"),
        (bound("slot='$a.weight' value='1 1'"), "error: the script cannot be read"),
        (
            "<agent text='a'><user ref='nowhere'/></agent>".into(),
            "error: nothing follows an element with the id `nowhere`",
        ),
        ("<agent id='A' text='a'><user ref='A'/></agent>".into(), "error: `A` recurses without end"),
        ("<agent text='a {b'/>".into(), "error: a `{` is never closed"),
        ("<agent text='a' eval='if'/>".into(), "error: the script cannot be read"),
        ("<say actor='usr' text='a'/>".into(), "warning: `usr` is taken for agent"),
        ("<do task='Lift' mass='1'/>".into(), "error: `Lift` has no slot `mass`"),
    ] {
        let found = faults(
            &format!("<model about='urn:m'>\n<task id='Lift'><input name='weight'/></task>\n{line}\n</model>"),
            "",
        );
        assert!(
            found.first().is_some_and(|it| it.starts_with(&format!("tasks/m.xml:3: {said}"))),
            "{line}: {found:#?}"
        );
    }
}

#[test]
fn a_fault_in_the_properties_is_reported_with_its_line() {
    for (line, said) in [
        ("Lift@format = lift %d", "error: `%d` is not a format"),
        ("Lift@format = lift %s and %s", "error: the format uses slot 2, but `Lift` has 1"),
        ("Lift@format = lift {1 +}", "error: the script cannot be read"),
        ("Lift@top = maybe", "error: `Lift@top` is `maybe`"),
        ("Lift@format = \\u12", "error: an escape cannot be read"),
        ("Lift@fromat = lift", "warning: `Lift@fromat` is not a property and is ignored fix: did you mean `format`?"),
        ("Ask.Who(Lifts)@format = who?", "warning: no task, subtasks or slot is called `Lifts`"),
    ] {
        let found = faults("<model><task id='Lift'><input name='weight'/></task></model>", &format!("# Words\n{line}"));
        assert!(matches!(&found[..], [it] if it.starts_with(&format!("tasks/m.properties:2: {said}"))), "{found:#?}");
    }
}

#[test]
fn a_syntax_error_is_found_within_a_long_script_without_running_it() {
    let found = faults("<model>\n<script init='true'>\nfor (;;) {}\nvar = 1;\n</script>\n<task id='A'/></model>", "");
    assert!(
        matches!(&found[..], [it] if it.starts_with("tasks/m.xml:4: error: the script cannot be read")),
        "{found:#?}"
    );
}

#[test]
fn a_model_with_nothing_in_it_cannot_be_played() {
    assert!(faults("<model/>", "")[0].contains("there is no task"));
}

#[test]
fn no_damage_to_a_model_makes_reading_it_panic() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut model = super::games::CAMP.to_owned();
        let cut = random.usize(..model.len() - 8);
        let patch = random.choice(["", "<", "/", "'", "$", ".", "{", "|", "é", " "]).unwrap();
        model.replace_range(cut..cut + random.usize(..8), patch);
        let Err(faults) = super::adapter::library(&vec![("m.xml".into(), model.clone())]) else { continue };
        assert!(faults.errors().all(|fault| (1..=model.lines().count()).contains(&fault.line)), "{faults}");
        refused += 1;
    }
    assert!(refused > 150);
}
