use super::*;
use crate::corpus::fixture::{library, scenario_of};
use crate::moves::Move;

fn text(meaning: &str) -> Option<String> {
    library().text("buyer", &meaning.parse().unwrap())
}

fn label(library: &DialogueLibrary, say: &str) -> Option<String> {
    library.meaning_of(&Move::line("buyer", say, None)).map(|meaning| meaning.to_string())
}

#[test]
fn any_meaning_gets_a_sentence_that_says_every_slot() {
    for (meaning, sentence) in [
        ("greet", "Hello there."),
        ("buy(ware=axe)", "I'll take an axe."),
        ("buy(ware=pliers)", "I'll take some pliers."),
        ("buy(count=1; ware=torch)", "I'll take one torch."),
        ("buy(count=2; ware=torch) + buy(ware=oil lamp)", "I'll take two torches and an oil lamp."),
        (
            "buy(ware=rope) + thank + buy(ware=axe) + buy(ware=torch)",
            "I'll take a rope, an axe and a torch. Thank you kindly.",
        ),
        ("buy(colour=green; ware=rope)", "I'll take a rope. Make it green."),
        ("buy", "I'll take a…"),
        ("decline(count=3; ware=torch)", "I do not want three torches."),
        ("ask_price(ware=pliers)", "What do the pliers cost?"),
        ("ask_price(ware=axe) + ask_price(ware=oil)", "What does the axe cost? What does the oil cost?"),
        ("ask_price(ware=pliers) + ask_price(ware=tongs)", "What do the pliers and the tongs cost?"),
        ("swap(from=oil; to=axe)", "An axe instead of the oil."),
        ("pay(amount=7.5)", "Here is $7.50."),
        ("thank(ware=rope)", "Thank you kindly (rope)."),
    ] {
        assert_eq!(text(meaning).as_deref(), Some(sentence));
    }
}

#[test]
fn what_must_not_be_imitated_has_no_words() {
    assert_eq!(text("insult"), None);
    assert_eq!(text("greet + unheard_of"), None);
    assert_eq!(label(&library(), "you old crook!").as_deref(), Some("insult"));
}

#[test]
fn only_lines_that_suit_any_value_are_refilled() {
    let library = library();
    let all =
        |part: &str, verbatim| library.wordings("keeper", &part.parse().unwrap(), verbatim).iter().collect::<Vec<_>>();
    assert_eq!(all("hand_over(ware=axe)", false), ["Here is your axe."]);
    assert_eq!(all("hand_over(ware=pliers)", false), ["Here are your pliers."]);
    assert_eq!(all("hand_over(ware=oil)", false), ["Here is your oil.", "Here is your can of oil."]);
    assert_eq!(all("hand_over(ware=axe)", true), ["Catch!"]);
    assert_eq!(all("name_price(amount=3)", false), ["That is $3."]);
    assert_eq!(all("greet", true), ["Welcome in!"]);
    assert!(all("hand_over(ware=torch)", true).is_empty());
}

#[test]
fn a_known_wording_labels_a_line() {
    let library = library();
    assert_eq!(label(&library, "CHANGE the lantern to a torch").as_deref(), Some("swap(from=oil lamp; to=torch)"));
    assert_eq!(label(&library, "I'll take 3 axes").as_deref(), Some("buy(count=3; ware=axe)"));
    assert_eq!(label(&library, "how much is it").as_deref(), Some("ask_price"));
    assert_eq!(label(&library, "something else entirely"), None);
}

#[test]
fn unlabelled_lines_are_offered_only_where_labels_are_scarce() {
    assert!(!library().set("buyer", "said_lovely_weather_today").unwrap().offered);
    let bare = DialogueLibrary::new(&scenario_of("actor,say\nbuyer,One rope please\nkeeper,Sure.\n", ""));
    let meaning = label(&bare, "one hatchet, please").unwrap();
    assert_eq!(meaning, "said_1_[ware]_please(ware=axe)");
    assert_eq!(bare.text("buyer", &meaning.parse().unwrap()).unwrap(), "One axe please.");
    assert_eq!(bare.offered().count(), 1);
    assert_eq!((bare.counts().signature_sets, bare.counts().unlabelled_sets, bare.counts().utterances), (0, 2, 2));
}

#[test]
fn rare_words_are_pruned_but_never_numbers_negations_or_values() {
    let common: String = (0..500).map(|game| format!("{game},buyer,i want it,buy\n")).collect();
    let logs = format!("log,actor,say,meaning\n{common}0,buyer,frankly frankly i never want nine ropes,decline\n");
    let library = DialogueLibrary::new(&scenario_of(&logs, ""));
    assert_eq!(library.counts().key_word_threshold, 2);
    assert_eq!(library.utterances()[1].signature, "i never want [number] [ware]");
}

#[test]
fn slots_fill_in_any_combination() {
    let library = library();
    let fill = |like: &str, heard: &str| {
        let line = library.utterances().iter().find(|line| line.text.starts_with(like)).unwrap();
        library.fill(line, &library.read(heard)).to_string()
    };
    assert_eq!(
        fill("i want", "an axe and three green torches"),
        "buy(ware=axe) + buy(colour=green; count=3; ware=torch)"
    );
    assert_eq!(fill("Give me", "give me one lantern"), "buy(ware=oil lamp)");
    assert_eq!(fill("Give me", "a rope and 4 axes"), "buy(ware=rope) + buy(count=4; ware=axe)");
    assert_eq!(fill("A rope instead", "oil instead of a torch"), "swap(from=torch; to=oil)");
    assert_eq!(fill("Here is $", "here is twenty five"), "pay(amount=25)");
    assert_eq!(fill("i want", "i want"), "buy(ware=rope)");
}

#[test]
fn sentences_cover_every_way_to_say_a_value() {
    let sentences = library().sentences();
    assert_eq!(sentences, library().sentences());
    for form in ["hatchet", "lantern", "ten foot pole", "orange", "seventeen", "dollars", "crook"] {
        assert!(sentences.iter().any(|sentence| sentence.text.contains(form)), "{form}");
    }
    assert!(
        sentences
            .iter()
            .all(|it| it.weight > 0.0 && !it.text.contains(char::is_numeric) && !it.text.contains("Welcome"))
    );
}
