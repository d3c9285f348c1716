use super::Session;
use crate::drama::{Evening, StoryOutline};
use crate::episodes::{EventOutline, PlanOutline};
use crate::mind::Mind;
use crate::npc::Decision;

/// What the engine makes of a game.
#[derive(Clone, Debug)]
pub struct Inspection<'a> {
    /// The event hierarchy.
    pub events: Vec<EventOutline>,
    /// The log that the NPC is following.
    pub plan: Option<PlanOutline>,
    /// The plot so far and the drama manager's decisions, in a story evening.
    pub story: Option<StoryOutline>,
    /// How she chose her last move.
    pub decision: &'a Decision,
    /// What she believes or remembers beyond the world's own facts.
    pub beliefs: Vec<String>,
}

impl Session {
    /// The event hierarchy, the plan, and the NPC's last decision and beliefs.
    pub fn inspect(&self) -> Inspection<'_> {
        let episodes = self.stage.episodes();
        let beliefs = self.stage.mind().map(Mind::beliefs).unwrap_or_default();
        Inspection {
            events: episodes.events(),
            plan: episodes.plan(),
            story: self.evening().map(Evening::outline),
            decision: &self.decision,
            beliefs,
        }
    }
}
