//! Cases worked by hand from the paper's pseudo-code. A letter is a symbol, and an example's label is its position.

use super::*;

fn symbols(text: &str) -> Vec<Symbol> {
    text.bytes().map(Symbol::from).collect()
}

fn example(label: usize, text: &str) -> Trace {
    let instance = Instance { label: label as LabelId, members: (0..text.len()).collect() };
    Trace { symbols: symbols(text), instances: vec![instance] }
}

fn dictionary_of(traces: &[Trace]) -> Dictionary {
    Dictionary::new(&traces.iter().collect::<Vec<_>>(), &(0..9).map(|label| label.to_string().into()).collect())
}

fn twice(examples: &[&str]) -> Dictionary {
    let traces = examples.iter().enumerate().flat_map(|(label, text)| [example(label, text), example(label, text)]);
    dictionary_of(&traces.collect::<Vec<_>>())
}

fn shown(instances: &[Instance]) -> String {
    instances.iter().map(|it| format!("{}{:?}", it.label, it.members)).collect::<Vec<_>>().join(" ")
}

fn refined(dictionary: &Dictionary, text: &str, refinements: Refinements) -> String {
    let mut run = Run::new(dictionary, refinements);
    symbols(text).into_iter().for_each(|symbol| run.observe(symbol));
    shown(&run.instances())
}

fn found(examples: &[&str], text: &str) -> String {
    refined(&twice(examples), text, Refinements::default())
}

#[test]
fn interleaved_events_are_disentangled_and_strays_left_out() {
    assert_eq!(found(&["abc", "xy"], "ax?byc"), "0[0, 3, 5] 1[1, 4]");
}

#[test]
fn the_most_recently_extended_sequence_takes_the_symbol() {
    assert_eq!(found(&["az", "bz"], "abzz"), "0[0, 3] 1[1, 2]");
}

#[test]
fn an_open_sequence_comes_before_a_new_one_and_that_before_a_closed_one() {
    assert_eq!(found(&["ab", "b"], "ab"), "0[0, 1]");
    assert_eq!(found(&["a", "ab", "b"], "ab"), "0[0] 2[1]");
}

#[test]
fn a_closed_sequence_grows_but_is_cut_back_to_its_last_whole_example() {
    assert_eq!(found(&["a", "abc"], "abc"), "1[0, 1, 2]");
    assert_eq!(found(&["a", "abc"], "ab"), "0[0]");
}

#[test]
fn a_fragment_is_dropped_unless_it_completes_an_earlier_closed_sequence() {
    let examples = ["a", "abc", "bcd"];
    assert_eq!(found(&examples, "abc"), "1[0, 1, 2]");
    assert_eq!(found(&examples, "bca"), "0[2]");
    assert_eq!(refined(&twice(&examples), "bc", Refinements { open_only: true, ..Default::default() }), "2[0, 1]");
}

#[test]
fn an_example_from_one_log_is_pruned_however_often_it_is_there() {
    let instances = [vec![0, 1], vec![2, 3]].map(|members| Instance { label: 0, members }).to_vec();
    assert_eq!(dictionary_of(&[Trace { symbols: symbols("abab"), instances }]).patterns().count(), 0);
}

#[test]
fn events_can_be_asked_for_while_the_game_goes_on() {
    let dictionary = twice(&["a", "abc", "bcd"]);
    let mut run = Run::new(&dictionary, Refinements::default());
    let so_far = symbols("abcd").into_iter().map(|symbol| {
        run.observe(symbol);
        shown(&run.instances())
    });
    assert_eq!(so_far.collect::<Vec<_>>(), ["0[0]", "0[0]", "1[0, 1, 2]", "0[0] 2[1, 2, 3]"]);
}

#[test]
fn frequencies_and_merging_recover_what_the_fixed_order_loses() {
    let frequencies = Refinements { frequencies: true, ..Default::default() };
    assert_eq!(refined(&twice(&["a", "ab", "b"]), "ab", frequencies), "1[0, 1]");
    let dictionary = twice(&["abcd", "cdy"]);
    let merging = Refinements { merged_fragments: true, ..Default::default() };
    assert_eq!(refined(&dictionary, "cdab", Refinements::default()), "");
    assert_eq!(refined(&dictionary, "cdab", merging), "0[0, 1, 2, 3]");
}

#[test]
fn the_next_level_reads_nested_start_and_end_points() {
    let instances = [Instance { label: 0, members: vec![0, 3] }, Instance { label: 1, members: vec![1, 2] }];
    assert_eq!(end_points(&instances), [(0, 0), (2, 1), (3, 1), (1, 0)]);
}

#[test]
fn the_weighed_variant_finds_an_event_that_matches_no_example_and_drops_a_fragment() {
    let mut traces: Vec<_> = ["abd", "acd"].repeat(10).into_iter().map(|text| example(0, text)).collect();
    traces.push(Trace { symbols: symbols("?"), instances: Vec::new() });
    let model = Weighed::train(&traces.iter().collect::<Vec<_>>(), dictionary_of(&traces));
    assert_eq!(shown(&model.recognize(&symbols("abcd")).0), "0[0, 1, 2, 3]");
    assert_eq!(shown(&model.recognize(&symbols("ab")).0), "");
}
