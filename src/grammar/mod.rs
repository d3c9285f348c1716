//! What do words that nobody wrote down mean? One grammar parses them, generates them and completes them.
//!
//! `english.dcg` holds the productions and the closed-class words. The rest come from the scenario: see `docs/grammar.md`.

mod completion;
mod derivation;
mod description;
mod discourse;
mod equivalence;
mod form;
mod generation;
mod inflection;
mod lexicon;
mod nouns;
mod parsing;
mod predicates;
mod productions;
mod quips;
mod repair;
mod sense;
mod set;
mod terminals;
mod tokens;
mod usefulness;
mod written;

pub use completion::Completion;
pub(crate) use description::DESCRIPTION;
pub use discourse::Discourse;
pub use form::{LogicalForm, Mood, Quantifier, Slot};
pub(crate) use lexicon::{Class, Lexeme, Lexicon, REST, Takes, WHERE};
pub(crate) use nouns::spoken;
pub use parsing::{MAX_STEPS, Reading};
pub use repair::Repair;

use crate::moves::Name;
use crate::scenario::{Faults, Header, Slots, Sources};
use crate::world::{RuleReader, Rules};
use predicates::PredicateReader;
use productions::{Expander, Productions};

/// The scenario's file.
pub const FILE: &str = "language.toml";

/// English with one scenario's words.
#[derive(Debug)]
pub struct Grammar {
    pub(crate) lexicon: Lexicon,
    productions: Productions,
    equivalents: Vec<equivalence::Equivalent>,
    equivalent_lines: Vec<usize>,
    slots: Slots,
    /// The player, and the NPC, who speaks for the house as "we".
    guest: Name,
    host: Name,
    stand_ins: [tokens::Token; 2],
}

impl Grammar {
    /// Reads a scenario's `language.toml`, and adds its faults to `faults`; `None` if it has no such file.
    pub fn read(sources: &Sources, header: &Header, rules: &Rules, faults: &mut Faults) -> Option<Self> {
        let file = sources.toml(FILE, faults)?;
        let written: written::Written = file.parse(faults)?;
        let mut reader = RuleReader::new(&file, rules.vocabulary(), faults);
        written.terms.iter().for_each(|(name, text)| reader.define(name, text));

        let mut lexicon = Lexicon::default();
        let fillers = tokens::FILLERS.split(',').chain(written.fillers.iter().map(String::as_str));
        let fillers = fillers.map(|filler| tokens::split(filler).into_iter().map(|word| word.text).collect::<Vec<_>>());
        lexicon.fillers = fillers.filter(|words| !words.is_empty()).collect();
        nouns::add(&mut lexicon, &written, header, rules, &mut reader);
        PredicateReader { lexicon: &mut lexicon, written: &written, reader: &mut reader }.add_all();
        let mut expander =
            Expander::english(&mut lexicon).map_err(|error| reader.error(0, error, "report this")).ok()?;
        written.quips.iter().for_each(|quip| quips::add(&mut expander, quip, header, &mut reader));

        let mut grammar = Self {
            productions: expander.finish(),
            stand_ins: repair::stand_ins(&lexicon),
            lexicon,
            equivalents: Vec::new(),
            equivalent_lines: Vec::new(),
            slots: header.slots.clone(),
            guest: header.player.clone(),
            host: header.npc.clone(),
        };
        written.meanings.iter().for_each(|(meaning, written)| grammar.add_equivalent(meaning, written, &mut reader));
        reader.finish();
        Some(grammar)
    }
}
