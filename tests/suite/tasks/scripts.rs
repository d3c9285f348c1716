//! What a script cannot do, and what comes of trying.

use super::{actions, converse};
use tableside::tasks::{Problem, TaskError};

/// The error of a grounding script that begins on line 3.
fn error_of(script: &str) -> TaskError {
    let model = format!("<task id='Try'>\n\n<script><![CDATA[{script}]]></script></task>");
    let console = converse(&model, "", "> execute Try\nUser execute Try.\nAgent says \"Ok.\"");
    assert!(console.history().to_string().contains("Try. -failed"));
    let [error] = console.errors() else { panic!("{script}: {:?}", console.errors()) };
    error.clone()
}

#[test]
fn an_error_has_its_file_and_line() {
    let error = error_of("var a = 1;\n\nmissing(a);\nvar b;");
    assert_eq!(error.to_string(), "tasks/000m.xml:5: the script failed: ReferenceError: missing is not defined");
}

#[test]
fn java_is_named_as_the_cause() {
    for (script, name) in [
        ("java.lang.System.exit(1)", "java"),
        ("importPackage(x)", "importPackage"),
        ("new Packages.a.B()", "Packages"),
        ("new edu.wpi.cetask.Plan()", "edu.wpi.cetask"),
        ("$disco.getFocus()", "$disco.getFocus"),
    ] {
        let error = error_of(script);
        assert_eq!((error.problem, error.line), (Problem::Java(name.into()), 3));
    }
}

#[test]
fn time_memory_and_stack_are_bounded() {
    for endless in [
        "for (;;) {}",
        "for (;;) try { for (;;) {} } catch (e) {}",
        "for (;;) try { Math.random() } catch (e) {}",
        "/(a+)+b/.test('a'.repeat(99))",
    ] {
        assert_eq!(error_of(endless).problem, Problem::OutOfTime, "{endless}");
    }
    assert_eq!(error_of("let all = []; for (;;) all.push(new Array(1e5).fill(0))").problem, Problem::OutOfMemory);
    assert!(error_of("(function f() { f() })()").to_string().contains("stack"));
    assert!(matches!(error_of("throw { toString() { throw 1 } }").problem, Problem::Thrown(_)));
}

#[test]
fn there_is_no_way_to_files_the_network_or_the_clock() {
    let mut console = converse("<task id='A'/>", "", "");
    for name in ["require", "std", "os", "fetch", "load", "readFile", "XMLHttpRequest", "process", "performance"] {
        assert_eq!(console.eval(&format!("typeof {name}")).unwrap(), "undefined");
    }
    assert_eq!(
        console.eval("new Date().toISOString() + (Date.now() - new Date())").unwrap(),
        "2000-01-01T12:00:00.000Z0"
    );
    assert_eq!(console.eval("new Date(5) instanceof Date && +new Date(5)").unwrap(), "5");
}

#[test]
fn a_value_of_the_wrong_type_is_refused() {
    let model = "<task id='Count'><output name='n' type='number'/><script>$this.n = 'many'</script></task>";
    let console = converse(model, "", "> execute Count\nUser execute Count.\nAgent says \"Ok.\"");
    assert!(console.errors()[0].to_string().ends_with("`Count.n` holds a number, but the value's type is string"));
}

#[test]
fn recursion_that_only_play_shows_to_be_endless_is_given_up() {
    let same =
        "<task id='Go'><subtasks id='g'><step name='a' task='Go'/><applicable>true</applicable></subtasks></task>";
    let growing = "<task id='Go'><input name='n' type='number'/><subtasks id='g' ordered='false'>
        <step name='a' task='Go'/><step name='b' task='Go'/><applicable>$this.n != 0.5</applicable>
        <binding slot='$a.n' value='$this.n + 1'/><binding slot='$b.n' value='$this.n + 2'/></subtasks></task>";
    for (model, call, said) in [(same, "", ""), (growing, "/ 1", " on 1")] {
        let log = format!(
            "> task Go {call}\nUser says \"Let's achieve Go{said}.\"\nAgent says \"Ok.\"\n> next\nAgent says \"Ok.\""
        );
        let problems: Vec<_> = converse(model, "", &log).errors().iter().map(|error| error.problem.clone()).collect();
        assert_eq!(problems, [Problem::Endless("Go".into())]);
    }
}

#[test]
fn recursion_that_counts_down_is_not() {
    let model = actions(false, "Chime")
        + "<task id='Strike'><input name='n' type='number'/><precondition>$this.n > 0</precondition>
             <subtasks id='s'><step name='rest' task='Strike' minOccurs='0'/><step name='one' task='Chime'/>
               <binding slot='$rest.n' value='$this.n - 1'/></subtasks></task>";
    let chimes = "Agent execute Chime.\n".repeat(3);
    super::expect(
        &model,
        "",
        &format!("> task Strike / 3\nUser says \"Let's achieve Strike on 3.\"\n{chimes}Agent says \"Ok.\""),
    );
}
