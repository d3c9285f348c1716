//! What does a character know? The shared world, under a working memory of what she has been told.

mod aggregation;
mod answers;
mod evidence;
mod objects;
mod referents;
mod subjects;
mod telling;
mod truth;

pub use telling::Told;

use crate::grammar::{Grammar, LogicalForm, Mood};
use crate::moves::Name;
use crate::world::Facts;
use std::borrow::Cow;
use std::sync::Arc;
use truth::Beliefs;

/// One sentence of an answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// What it means.
    pub form: LogicalForm,
    /// Its words.
    pub text: String,
}

/// One character's beliefs.
#[derive(Clone, Debug)]
pub struct KnowledgeBase {
    grammar: Arc<Grammar>,
    owner: Name,
    partner: Name,
    /// What she takes to be true, and to be false, whatever the world says.
    believed: Facts,
    denied: Facts,
    /// The latest statements that she took somebody's word for, oldest first.
    statements: Vec<LogicalForm>,
}

impl KnowledgeBase {
    /// The knowledge of `owner`, who talks with `partner` and has been told nothing yet.
    pub fn new(grammar: Arc<Grammar>, owner: &str, partner: &str) -> Self {
        let (believed, denied, statements) = Default::default();
        Self { grammar, owner: owner.into(), partner: partner.into(), believed, denied, statements }
    }

    /// The grammar that she speaks by.
    pub fn grammar(&self) -> &Arc<Grammar> {
        &self.grammar
    }

    /// What she believes, when these are the facts.
    pub fn view<'a>(&self, world: &'a Facts) -> Cow<'a, Facts> {
        if self.believed.is_empty() && self.denied.is_empty() {
            return Cow::Borrowed(world);
        }
        let mut view = world.clone();
        view.erase(&self.denied);
        view.overlay(&self.believed);
        Cow::Owned(view)
    }

    /// Her answer to a question, a clause at a time. It is never empty: she may say that she does not know.
    pub fn answer(&self, question: &LogicalForm, world: &Facts) -> Vec<Clause> {
        let view = self.view(world);
        let beliefs = self.beliefs(&view);
        let still_stands = |told: &&LogicalForm| beliefs.check(told).0 == Some(true);
        let forms = match question.mood {
            Mood::Recall => self.statements.iter().filter(still_stands).cloned().collect(),
            _ => beliefs.answer(&question.in_mood(Mood::Ask)),
        };
        self.worded(forms)
    }

    fn beliefs<'a>(&'a self, facts: &'a Facts) -> Beliefs<'a> {
        Beliefs { lexicon: &self.grammar.lexicon, facts, denied: &self.denied, statements: &self.statements }
    }

    /// Those of some clauses that the grammar can say; or, if there are none, that she does not know.
    fn worded(&self, forms: Vec<LogicalForm>) -> Vec<Clause> {
        let (grammar, mut clauses) = (&self.grammar, Vec::<Clause>::new());
        let word = |form: LogicalForm, before: Option<&Clause>| {
            let text = match before {
                Some(before) => grammar.generate_after(&form, &before.form, &self.owner, &self.partner),
                None => grammar.generate(&form, &self.owner, &self.partner),
            };
            text.map(|text| Clause { form, text })
        };
        for form in forms {
            let clause = word(form, clauses.last());
            clauses.extend(clause);
        }
        if clauses.is_empty() { Vec::from_iter(word(LogicalForm::new(Mood::Unknown, []), None)) } else { clauses }
    }
}
