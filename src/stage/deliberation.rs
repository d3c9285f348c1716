//! What all of a stage's contexts together propose, and make of a move.

use super::Stage;
use crate::context::{Context, Judged, LiveLine, Proposal, Situation, Verdict, priority};
use crate::moves::{Move, Name, Part};
use crate::tasks;

impl Stage {
    /// What `role` might do next, down to the highest priority that has a move that fits.
    pub fn deliberate(&self, role: &str) -> Vec<Judged> {
        self.gather(role, false)
    }

    /// Whether a move from the logs is one that a task model made there, and alone knows when to make again.
    fn is_for_tasks_to_make(&self, candidate: &Move) -> bool {
        self.tasks().is_some() && candidate.parts().iter().any(tasks::is_logged)
            || candidate.action.as_ref().is_some_and(|action| self.is_only_a_task(action))
    }

    /// Every context's proposals. The critics judge them all, whoever made them.
    fn gather(&self, role: &str, exhaustive: bool) -> Vec<Judged> {
        let mut judged = self.episodes.deliberate(role, &self.world, exhaustive);
        judged.retain(|it| !self.is_for_tasks_to_make(&it.proposal.candidate));
        judged.extend(self.mind.iter().flat_map(|mind| mind.deliberate(role, &self.world, &self.episodes)));
        let is_held = self.authored.each().any(Context::holds_the_floor);
        if is_held {
            // Logs without events answer only by habit.
            let is_answer = |it: &&mut Judged| self.has_stray_line && it.proposal.priority == priority::HABIT;
            let replies = judged.iter_mut().filter(|_| role != self.library.player()).filter(is_answer);
            replies.for_each(|it| it.proposal.priority = priority::ANSWER);
            judged.retain(|it| it.proposal.priority > priority::TASK);
        }
        let authored = self.authored.each().flat_map(|context| context.deliberate(role, &self.world, exhaustive));
        judged.extend(authored.map(|Judged { mut proposal, verdict }| {
            let verdict = match &proposal.candidate.action {
                Some(action) if self.is_only_a_task(action) => verdict,
                _ => self.episodes.veto(&proposal, &self.world).unwrap_or(verdict),
            };
            // A task always has a next move, so the story would never get a word in.
            if is_held && proposal.priority == priority::STORY {
                proposal.priority = priority::TASK + 1;
            }
            Judged { proposal, verdict }
        }));
        if let Some(rituals) = &self.authored.rituals {
            let fits = |judged: &[Judged]| judged.iter().any(|it| it.verdict == Verdict::Fits);
            let had_a_move = fits(&judged);
            judged.iter_mut().for_each(|judged| rituals.govern(judged, self.episodes.asked(), &self.world));
            // The goals stop at the first move that their own critics pass, and a ritual may have vetoed that.
            if !exhaustive && had_a_move && !fits(&judged) {
                return self.gather(role, true);
            }
        }
        judged
    }
}

impl Situation for Stage {
    fn history(&self) -> &[Move] {
        &self.history
    }

    fn signs(&self) -> Vec<Name> {
        let open = self
            .world
            .open_business(self.library.player())
            .map(|(_, it)| smol_str::format_smolstr!("open:{}", it.name));
        self.episodes.signs().into_iter().chain(self.authored.each().flat_map(Context::signs)).chain(open).collect()
    }

    fn propose(&self, role: &str) -> Vec<Proposal> {
        let judged = self.gather(role, true).into_iter();
        let mut proposals: Vec<_> = judged.filter(|it| it.verdict == Verdict::Fits).map(|it| it.proposal).collect();
        proposals.sort_by(|a, b| b.priority.cmp(&a.priority).then(b.score.total_cmp(&a.score)));
        proposals
    }

    fn judge(&self, candidate: &Move) -> Verdict {
        if self.is_for_tasks_to_make(candidate) && self.tasks().is_some_and(|tasks| !tasks.claims(candidate)) {
            return Verdict::Vetoed { critic: "task", reason: "no task is open to that now".into() };
        }
        let verdicts = self.authored.each().map(|context| context.judge(candidate, &self.world));
        verdicts.fold(self.episodes.judge(candidate, &self.world), Verdict::and)
    }

    fn construals(&self, candidate: &Move) -> Vec<Part> {
        self.world.events(candidate).into_iter().flat_map(|event| event.construals).collect()
    }

    fn live_lines(&self) -> Vec<LiveLine> {
        self.authored.each().flat_map(|context| context.live_lines(&self.world)).collect()
    }

    fn dictation(&self, said: &str) -> Option<LiveLine> {
        self.authored.each().find_map(|context| context.dictation(said))
    }

    fn repertoire(&self) -> Vec<LiveLine> {
        self.authored.each().flat_map(|context| context.repertoire(&self.world)).collect()
    }
}
