use super::Session;
use crate::drama::{Evening, StoryOutline};
use crate::episodes::{EventOutline, PlanOutline};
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
    /// Where her view differs from the world's facts: what she was told, and what her concerns remember.
    pub beliefs: Vec<String>,
}

impl Session {
    /// The event hierarchy, the plan, and the NPC's last decision and beliefs.
    pub fn inspect(&self) -> Inspection<'_> {
        let episodes = self.stage.episodes();
        let (facts, believed) = (self.world().facts(), self.world().believed());
        let denied = facts.paths_not_in(believed).into_iter().map(|fact| format!("not {fact}"));
        let beliefs = believed.paths_not_in(facts).into_iter().chain(denied).collect();
        Inspection {
            events: episodes.events(),
            plan: episodes.plan(),
            story: self.evening().map(Evening::outline),
            decision: &self.decision,
            beliefs,
        }
    }
}
