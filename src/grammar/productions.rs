//! Reads the notation of `english.dcg` and of quips into productions with no parameters left.

use super::Slot;
use super::lexicon::{LexemeId, Lexicon, Symbol, beginning};
use super::set::Set;
use super::tokens::split;
use crate::moves::Name;
use rustc_hash::FxHashMap;

const ENGLISH: &str = include_str!("english.dcg");
/// Put before a word of a quip, so that it is never taken for notation.
pub(super) const LITERAL: char = '"';
/// The deepest nesting of brackets and of rules within rules.
const MAX_DEPTH: usize = 100;

/// Text that is not a production.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum NotationError {
    #[error("the brackets do not pair up, or are nested too deeply")]
    Brackets,
    #[error("the grammar has no `{0}`")]
    Unknown(String),
}

/// A terminal whose meaning comes from the input or the conversation, and not from the lexicon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Open {
    Number,
    Count,
    Unknown,
    Speaker,
    Listener,
    /// What this pronoun refers to. `several` is a "they" that is never one thing with a plural name.
    Referent(&'static str),
}

#[derive(Debug)]
pub(super) enum Item {
    /// Any one of these words, as matched and as written. The first is the one that is said.
    Word(Vec<(Symbol, Name)>),
    /// Punctuation or a filler, which is said and never looked for.
    Aside(Name),
    Rule(usize),
    Fill(Slot, Name, Option<LexemeId>),
    Feature(Name, Name),
    Agreement(Name, Name),
    Lexical(usize, Option<Slot>),
    Open(Open, Slot),
}

#[derive(Debug)]
pub(super) struct Step {
    pub item: Item,
    /// The slots that the steps after it can fill.
    pub fills_after: u32,
}

/// One way to say a rule.
#[derive(Debug, Default)]
pub(super) struct Production {
    pub steps: Vec<Step>,
    pub is_heard_only: bool,
    /// How far down the completions it goes.
    pub cost: u32,
    pub reach: Reach,
}

/// What is known of a phrase before trying it, so that most need not be tried.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Reach {
    pub begins: Set,
    pub can_be_empty: bool,
    /// The slots that it can fill.
    pub fills: u32,
}

/// The productions of each rule. The first rule is the sentence.
pub(super) type Productions = Vec<Vec<Production>>;

/// Writes out the rules that a sentence can reach.
pub(super) struct Expander<'a> {
    pub lexicon: &'a mut Lexicon,
    /// Each rule's parameters and body.
    written: FxHashMap<&'static str, (Vec<&'static str>, String)>,
    ids: FxHashMap<String, usize>,
    rules: Productions,
    depth: usize,
}

impl<'a> Expander<'a> {
    /// English, with two rules left empty for [`Self::add`]: `Quips` and `HostQuips`.
    pub fn english(lexicon: &'a mut Lexicon) -> Result<Self, NotationError> {
        let mut written = FxHashMap::default();
        let mut lines = ENGLISH.lines().filter(|line| !line.starts_with('#')).peekable();
        while let Some(line) = lines.next() {
            let Some((head, body)) = line.split_once(" =") else { continue };
            let body = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' ')))
                .fold(body.to_owned(), |all, it| all + it);
            let (name, parameters) = call(head);
            written.insert(name, (parameters, body));
        }
        let ids = [("Quips".to_owned(), 1), ("HostQuips".to_owned(), 2)].into_iter().collect();
        let mut expander = Self { lexicon, written, ids, rules: vec![Vec::new(), Vec::new(), Vec::new()], depth: 0 };
        expander.rules[0] = expander.read("Sentence")?;
        Ok(expander)
    }

    /// Adds productions to a rule.
    pub fn add(&mut self, rule: &str, notation: &str) -> Result<(), NotationError> {
        let (rule, productions) = (self.rule(rule)?, self.read(notation)?);
        self.rules[rule].extend(productions);
        Ok(())
    }

    fn read(&mut self, notation: &str) -> Result<Vec<Production>, NotationError> {
        self.choice(&mut notation.split_whitespace(), None)
    }

    fn choice(
        &mut self,
        words: &mut std::str::SplitWhitespace,
        end: Option<&str>,
    ) -> Result<Vec<Production>, NotationError> {
        self.depth += 1;
        let (mut done, mut current) = (Vec::new(), Production::default());
        loop {
            let item = match words.next() {
                _ if self.depth > MAX_DEPTH => return Err(NotationError::Brackets),
                word if word == end => break,
                None | Some("}" | "]") => return Err(NotationError::Brackets),
                Some("|") => {
                    done.push(std::mem::replace(&mut current, Production { cost: 1, ..Production::default() }));
                    continue;
                }
                Some("~") => {
                    current.is_heard_only = true;
                    continue;
                }
                Some(word) if let Some(Ok(cost)) = word.strip_prefix('+').map(str::parse) => {
                    current.cost = cost;
                    continue;
                }
                Some("{") => {
                    let productions = self.choice(words, Some("}"))?;
                    vec![self.group(productions)]
                }
                Some("[") => {
                    let heard =
                        self.choice(words, Some("]"))?.into_iter().map(|it| Production { is_heard_only: true, ..it });
                    vec![self.group([Production::default()].into_iter().chain(heard).collect())]
                }
                Some(word) => self.items(word)?,
            };
            current.steps.extend(item.into_iter().map(|item| Step { item, fills_after: 0 }));
        }
        self.depth -= 1;
        done.push(current);
        Ok(done)
    }

    fn group(&mut self, productions: Vec<Production>) -> Item {
        self.rules.push(productions);
        Item::Rule(self.rules.len() - 1)
    }

    fn items(&mut self, word: &str) -> Result<Vec<Item>, NotationError> {
        let slot = |name: &str| Slot::named(name).ok_or_else(|| NotationError::Unknown(name.to_owned()));
        Ok(vec![if let Some(literal) = word.strip_prefix(LITERAL) {
            return Ok(self.literal(literal));
        } else if let Some(terminal) = word.strip_prefix('@') {
            match terminal.split_once(':') {
                Some((name, role)) if let Some(open) = open(name) => Item::Open(open, slot(role)?),
                Some((name, role)) => Item::Lexical(self.lexicon.category(name), Some(slot(role)?)),
                None => Item::Lexical(self.lexicon.category(terminal), None),
            }
        } else if let Some((name, value)) = word.split_once('=') {
            let value = Name::new(value.replace('_', " "));
            match Slot::named(name) {
                Some(slot) => Item::Fill(slot, value.clone(), self.lexicon.id_in(slot, &value)),
                None if name.contains('.') => Item::Agreement(name.into(), value),
                None => Item::Feature(name.into(), value),
            }
        } else if word.starts_with(char::is_uppercase) && word != "I" {
            Item::Rule(self.rule(word)?)
        } else {
            return Ok(self.literal(word));
        }])
    }

    /// A word, or several with `/` between them. One that is heard as two, as "isn't" is, becomes two items.
    fn literal(&mut self, written: &str) -> Vec<Item> {
        let heard_as = |word: &str| match word {
            "'s" | "'d" => vec![Name::new(word)],
            _ => split(word).into_iter().map(|word| word.text).collect(),
        };
        let mut ways = Vec::new();
        for word in written.split('/') {
            match heard_as(word).as_slice() {
                [one] if !self.lexicon.fillers.iter().any(|it| it == std::slice::from_ref(one)) => {
                    ways.push((self.lexicon.symbol(one.clone()), word.into()));
                }
                [] | [_] => return vec![Item::Aside(word.into())],
                several => {
                    let shown = |word: &Name| if word == "i" { "I".into() } else { word.clone() };
                    let item = |word: &Name| Item::Word(vec![(self.lexicon.symbol(word.clone()), shown(word))]);
                    return several.iter().map(item).collect();
                }
            }
        }
        vec![Item::Word(ways)]
    }

    fn rule(&mut self, written: &str) -> Result<usize, NotationError> {
        if let Some(id) = self.ids.get(written) {
            return Ok(*id);
        }
        let (name, arguments) = call(written);
        let (parameters, body) = self.written.get(name).ok_or_else(|| NotationError::Unknown(written.to_owned()))?;
        let body = parameters.iter().zip(arguments).fold(body.clone(), |body, (name, value)| body.replace(name, value));
        let id = self.rules.len();
        self.rules.push(Vec::new());
        self.ids.insert(written.to_owned(), id);
        self.rules[id] = self.read(&body)?;
        Ok(id)
    }

    /// The rules, with the reach of each production worked out.
    pub fn finish(self) -> Productions {
        let Self { lexicon, mut rules, .. } = self;
        let mut reaches = vec![Reach::default(); rules.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (id, productions) in rules.iter_mut().enumerate().rev() {
                let mut whole = Reach::default();
                for production in productions {
                    let mut rest = Reach { can_be_empty: true, ..Reach::default() };
                    for step in production.steps.iter_mut().rev() {
                        step.fills_after = rest.fills;
                        let mut own = reach(&step.item, &reaches, lexicon);
                        if own.can_be_empty {
                            own.begins.add(&rest.begins);
                        }
                        rest = Reach {
                            can_be_empty: own.can_be_empty && rest.can_be_empty,
                            fills: own.fills | rest.fills,
                            ..own
                        };
                    }
                    production.reach = rest;
                    whole.begins.add(&rest.begins);
                    whole.can_be_empty |= rest.can_be_empty;
                    whole.fills |= rest.fills;
                }
                has_grown |= std::mem::replace(&mut reaches[id], whole) != whole;
            }
        }
        rules
    }
}

fn reach(item: &Item, rules: &[Reach], lexicon: &Lexicon) -> Reach {
    let (begins, can_be_empty, slot) = match item {
        Item::Rule(id) => return rules[*id],
        Item::Word(ways) => (ways.iter().map(|(symbol, _)| beginning::word(*symbol)).collect(), false, None),
        Item::Aside(_) | Item::Feature(..) | Item::Agreement(..) => (Set::default(), true, None),
        Item::Lexical(category, slot) => {
            (Set::from_iter([beginning::category(*category)]), !lexicon.categories[*category].silent.is_empty(), *slot)
        }
        Item::Open(Open::Number | Open::Count, slot) => (Set::from_iter([beginning::NUMBER]), false, Some(*slot)),
        Item::Open(Open::Unknown, slot) => (Set::from_iter([beginning::UNKNOWN]), false, Some(*slot)),
        Item::Fill(slot, ..) | Item::Open(_, slot) => (Set::default(), true, Some(*slot)),
    };
    Reach { begins, can_be_empty, fills: slot.map_or(0, Slot::bit) }
}

fn open(name: &str) -> Option<Open> {
    match name {
        "number" => Some(Open::Number),
        "count" => Some(Open::Count),
        "unknown" => Some(Open::Unknown),
        "speaker" => Some(Open::Speaker),
        "listener" => Some(Open::Listener),
        _ => ["it", "they", "several", "she", "he"].into_iter().find(|pronoun| *pronoun == name).map(Open::Referent),
    }
}

/// `Rule(a,b)` as its name and arguments.
fn call(written: &str) -> (&str, Vec<&str>) {
    match written.split_once('(') {
        Some((name, rest)) => (name, rest.trim_end_matches(')').split(',').collect()),
        None => (written, Vec::new()),
    }
}
