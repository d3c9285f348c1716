//! A small shop for unit tests.

use super::DialogueLibrary;
use crate::scenario::{Scenario, Sources};

const HEADER: &str = r#"
format = 1
name = "Shop"
player = "buyer"
npc = "keeper"
[slots]
from = "ware"
to = "ware"
[slots.ware]
rope = []
axe = ["hatchet"]
torch = []
oil = []
"oil lamp" = ["lantern"]
pliers = []
"ten foot pole" = []
[slots.colour]
green = []
orange = []
"#;

const LOGS: &str = "log,actor,say,meaning,imitate
1,keeper,Welcome in!,greet,
1,buyer,hello there,greet,
1,buyer,i want a rope,buy(ware=rope),
1,keeper,Here is your rope.,hand_over(ware=rope),
1,buyer,How much is it?,ask_price(ware=rope),
1,keeper,That is $12.,name_price(amount=12),
1,buyer,Goodbye.,leave,
2,buyer,hello there,greet,
2,buyer,Give me two torches and an axe,buy(count=2; ware=torch) + buy(ware=axe),
2,keeper,Here is your can of oil.,hand_over(ware=oil),
2,keeper,Catch!,hand_over(ware=axe),
2,buyer,A rope instead of the axe,swap(from=axe; to=rope),
2,buyer,Change the torch to a rope,swap(from=torch; to=rope),
2,buyer,You old crook,insult,no
2,buyer,I do not want the rope,decline(ware=rope),
2,buyer,Thank you kindly,thank,
2,buyer,Lovely weather today,,
";

const PHRASES: &str = "actor,meaning,say
buyer,buy,I'll take a {ware}.
buyer,buy,I'll take {count} {ware}.
buyer,buy,Make it {colour}.
buyer,ask_price,What does the {ware} cost?
buyer,pay,Here is ${amount}.
buyer,pay,Take these {amount} coins.
";

/// The shop with other logs and phrases.
pub(crate) fn scenario_of(logs: &str, phrases: &str) -> Scenario {
    let files = [("scenario.toml", HEADER), ("logs/all.csv", logs), ("phrases.csv", phrases)];
    Scenario::load(&Sources::from_texts(files.into_iter().filter(|(_, text)| !text.is_empty()))).unwrap()
}

pub(crate) fn scenario() -> Scenario {
    scenario_of(LOGS, PHRASES)
}

pub(crate) fn library() -> DialogueLibrary {
    DialogueLibrary::new(&scenario())
}
