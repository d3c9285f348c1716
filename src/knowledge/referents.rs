//! What a request is for, when it describes a thing and does not name it: "bring me the brightest lamp".

use super::KnowledgeBase;
use crate::grammar::{DESCRIPTION, LogicalForm};
use crate::moves::Name;
use crate::world::Facts;

impl KnowledgeBase {
    /// The same form with its object named, if she knows of just one such thing to be had.
    pub fn with_object_named(&self, form: &LogicalForm, world: &Facts) -> Option<LogicalForm> {
        let (question, view, lexicon) = (form.which_object()?, self.view(world), &self.grammar.lexicon);
        let beliefs = self.beliefs(&view);
        let fits = |thing: &&Name| {
            lexicon.get(lexicon.there).is_none_or(|there| beliefs.holds(there, thing, None) != Some(false))
                && DESCRIPTION.iter().all(|slot| beliefs.meets(&question, *slot, thing) == Some(true))
        };
        let things = lexicon.things_in(lexicon.domain(&question)).filter(fits).cloned().collect();
        let things = beliefs.extremes(&question, things);
        (things.len() == 1).then(|| form.naming(things))
    }
}
