//! What she believes: the world's facts, under what she has been told and what her concerns remember.

use crate::grammar::{Grammar, LogicalForm, Mood, Slot};
use crate::knowledge::{Clause, KnowledgeBase, Told};
use crate::moves::{Meaning, Move, Name, Part};
use crate::scenario::Header;
use crate::world::{Event, Facts};
use std::borrow::Cow;
use std::sync::Arc;

/// What a statement is also construed as, with the same slots, once she has taken the speaker's word for it.
pub const BELIEVED: &str = "believed";

#[derive(Clone, Debug)]
pub(super) struct Beliefs {
    /// Only a scenario with a grammar has one.
    knowledge: Option<KnowledgeBase>,
    /// A branch for each concern that remembers anything.
    pub memory: Facts,
    /// The words of the player's last line, and those of its statements that she believed.
    words: Option<String>,
    believed: Vec<Part>,
}

impl Beliefs {
    pub fn new(grammar: Option<Arc<Grammar>>, roles: &Header) -> Self {
        let knowledge = grammar.map(|grammar| KnowledgeBase::new(grammar, &roles.npc, &roles.player));
        Self { knowledge, memory: Facts::default(), words: None, believed: Vec::new() }
    }

    /// Borrowed, for as long as she has no belief of her own.
    pub fn view<'a>(&self, facts: &'a Facts) -> Cow<'a, Facts> {
        let mut view = self.knowledge.as_ref().map_or(Cow::Borrowed(facts), |knowledge| knowledge.view(facts));
        if !self.memory.is_empty() {
            view.to_mut().overlay(&self.memory);
        }
        view
    }

    /// The player's line with the things that it only describes named, if that changes it.
    pub fn understand(&self, played: &Move, facts: &Facts) -> Option<Move> {
        let knowledge = self.knowledge.as_ref()?;
        let named = |part: &Part| {
            let form = knowledge.with_object_named(&LogicalForm::from_part(part)?, facts)?;
            Some(knowledge.grammar().meaning(&[form])?.parts().to_vec())
        };
        let parts: Vec<_> = played.parts().iter().flat_map(|part| named(part).unwrap_or(vec![part.clone()])).collect();
        (parts != played.parts()).then(|| Move { meaning: Meaning::new(parts), ..played.clone() })
    }

    /// Tells her whatever the player's line states, under any construal.
    pub fn hear(&mut self, played: &Move, events: &[Event], facts: &Facts) {
        let Some(knowledge) = self.knowledge.as_mut().filter(|_| played.meaning.is_some()) else { return };
        (self.words, self.believed) = (played.say.clone(), Vec::new());
        for part in events.iter().flat_map(|event| &event.construals) {
            let (grammar, is_parsed) = (knowledge.grammar(), LogicalForm::from_part(part).is_some());
            // The corpus answers its own meanings, so those matter here only for the news that they hold.
            let statement =
                grammar.form_of(part).filter(|it| it.mood == Mood::State && (is_parsed || grammar.is_news(it)));
            if statement.is_some_and(|it| knowledge.tell(&it, facts) == Told::Believed) && is_parsed {
                self.believed.push(part.clone());
            }
        }
    }

    /// An event of the player's last line, construed also by what she made of it.
    pub fn construe(&self, mut event: Event) -> Event {
        if let Some(part) = event.construals.first().filter(|part| self.believed.contains(part)) {
            event.construals.insert(0, Part::new(BELIEVED, part.slots().iter().cloned()));
        }
        event
    }

    /// If the player asks for something by a description that leaves a choice, or none, what there is of the kind.
    pub fn choices(&self, asked: &Part, npc: &Name, view: &Facts) -> Option<Vec<Move>> {
        let question = LogicalForm::from_part(asked).filter(|form| form.mood != Mood::Ask)?.which_object()?;
        Some(lines(self.knowledge.as_ref()?.answer(&question, view), npc))
    }

    /// What she knows on the matter, a clause at a time. She confirms or corrects a statement, and declines a command.
    pub fn reply(&self, asked: &Part, npc: &Name, view: &Facts) -> Vec<Move> {
        let Some(knowledge) = &self.knowledge else { return Vec::new() };
        let questions = match LogicalForm::from_part(asked) {
            Some(form) if form.mood == Mood::Command => return lines(declining(&form, knowledge, npc), npc),
            Some(form) if form.mood == Mood::State => vec![form],
            _ => knowledge.grammar().questions(asked, self.words.as_deref()),
        };
        lines(questions.iter().flat_map(|question| knowledge.answer(question, view)).collect(), npc)
    }
}

fn declining(command: &LogicalForm, knowledge: &KnowledgeBase, npc: &Name) -> Vec<Clause> {
    let refusal = command.in_mood(Mood::State).with(Slot::Modal, ["can"]).with(Slot::Negated, ["yes"]);
    let forms = [refusal.with(Slot::Subject, [npc.clone()]), LogicalForm::new(Mood::Unknown, [])];
    let worded = |form: LogicalForm| Some(Clause { text: knowledge.grammar().generate(&form, npc, "")?, form });
    Vec::from_iter(forms.into_iter().find_map(worded))
}

fn lines(clauses: Vec<Clause>, npc: &Name) -> Vec<Move> {
    clauses
        .into_iter()
        .map(|Clause { form, text }| Move::line(npc.clone(), text, Some(form.to_part().into())))
        .collect()
}
