//! The context that plays a story: it notices plot points, asks the policy, and proposes what is to be said.

use super::manager::{Valued, choose};
use super::outline::{Alternative, StoryDecision, StoryOutline};
use super::player::Choice;
use super::points::Points;
use super::script::{PointScript, StoryScript};
use super::story::{Kind, ManagerAction};
use super::telling::Telling;
use super::trigger::{Trigger, covers};
use crate::context::{Context, Judged, LiveLine, Observation, Proposal, Verdict, priority};
use crate::moves::{Move, Name, Part};
use crate::world::{Bindings, Condition, World};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many times as long the manager lets the story stand still after a hint, which the player may yet take up.
const HINT_PATIENCE: u32 = 3;

/// One game's story.
#[derive(Clone, Debug)]
pub struct Evening {
    script: Arc<StoryScript>,
    /// `None` where the story is only followed, and the manager's actions are known by their lines.
    random: Option<fastrand::Rng>,
    telling: Telling,
    /// Lines that are due. They go at once if they answer the player or have begun, and otherwise await the moment.
    due: VecDeque<Move>,
    is_urgent: bool,
    /// An action that is decided on, and is taken when its first line is said.
    intended: Option<usize>,
    /// The plot point of the latest hint, if none has happened since.
    lead: Option<usize>,
    /// The player's turns since the last plot point or hint.
    quiet_turns: u32,
    decisions: Vec<StoryDecision>,
    choices: Vec<Choice>,
}

fn holds(condition: &Option<Condition>, world: &World) -> bool {
    condition.as_ref().is_none_or(|condition| condition.holds(world.facts(), &mut Bindings::default()))
}

fn is_same(line: &Move, played: &Move) -> bool {
    line.actor == played.actor && line.meaning == played.meaning
}

impl Evening {
    /// Sets the story up in a new world. Without a seed, the manager decides nothing.
    pub fn new(script: Arc<StoryScript>, seed: Option<u64>, world: &mut World) -> Self {
        world.apply(&script.facts, &mut Bindings::default());
        let mut random = seed.map(fastrand::Rng::with_seed);
        let (story, variety) = (&script.story, script.story.variety);
        let mut evening = Self {
            telling: random.as_mut().map_or_else(|| Telling::new(story), |it| Telling::begin(story, variety, it)),
            script,
            random,
            due: VecDeque::new(),
            is_urgent: false,
            intended: None,
            lead: None,
            quiet_turns: 0,
            decisions: Vec::new(),
            choices: Vec::new(),
        };
        evening.decide(false, world);
        evening
    }

    /// Takes note of the events under way, given as the plan recognizer's signs.
    pub fn notice(&mut self, signs: &[Name], world: &mut World) {
        let is_under_way = |label: &Name| {
            let mut named =
                signs.iter().filter_map(|sign| sign.strip_prefix("event:").or(sign.strip_prefix("within:")));
            named.any(|named| named == label)
        };
        let is_set_off = |point: &PointScript| {
            point.triggers.iter().any(|(trigger, _)| matches!(trigger, Trigger::Event(label) if is_under_way(label)))
        };
        if let Some(point) = self.first(self.open(), world, is_set_off) {
            self.reach(point, world);
        }
    }

    /// How the story came out, in the author's words.
    pub fn epilogue<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a str> {
        let told = self.script.epilogue.iter().filter(|(when, _)| when.holds(world.facts(), &mut Bindings::default()));
        told.map(|(_, words)| words.as_str())
    }

    /// The plot so far, and the manager's decisions.
    pub fn outline(&self) -> StoryOutline {
        let (story, telling) = (&self.script.story, &self.telling);
        let names = |points: Points| points.iter().map(|point| story.plot[point].name.clone()).collect();
        StoryOutline {
            plot: telling.plot(story),
            open: names(self.open()),
            denied: names((telling.denied | telling.suspended) - telling.happened),
            favourite: telling.favourite.iter().next().map(|point| story.plot[point].name.clone()),
            over: telling.is_over(story),
            quality: story.quality(telling),
            decisions: self.decisions.clone(),
        }
    }

    /// The plot points that the player made happen, to fit a player model to.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    fn open(&self) -> Points {
        if self.telling.is_over(&self.script.story) { Points::default() } else { self.telling.open() }
    }

    /// The plot points that are open, or that only a denial with a rebuff stands in the way of.
    fn answerable(&self) -> Points {
        let blocked = (self.telling.unhindered - self.open()).iter();
        self.open() | blocked.filter(|point| self.rebuff(*point).is_some()).collect()
    }

    /// What is said to a player who tries for a denied plot point.
    fn rebuff(&self, point: usize) -> Option<&[Move]> {
        let (StoryScript { story, actions, .. }, telling) = (&*self.script, &self.telling);
        let kind = if telling.denied.contains(point) { Kind::Deny } else { Kind::TemporarilyDeny };
        let mut denials = story.plot[point].actions.iter().filter(|it| story.actions[**it].kind == kind);
        let denial = denials.rfind(|action| telling.has_taken(**action)).filter(|_| !telling.is_over(story))?;
        Some(&actions[*denial].rebuff[..]).filter(|lines| !lines.is_empty())
    }

    /// The first of some plot points that is set off, and whose `when` holds.
    fn first(&self, among: Points, world: &World, is_set_off: impl Fn(&PointScript) -> bool) -> Option<usize> {
        let fits = |point: &PointScript| is_set_off(point) && holds(&point.when, world);
        among.iter().find(|point| fits(&self.script.points[*point]))
    }

    /// Lets a move, or the facts that it leaves, make one plot point happen.
    fn follow(&mut self, observation: Observation, world: &mut World) {
        let played = observation.played;
        let by_player = played.actor == self.script.player;
        let is_tried = |point: &PointScript| {
            by_player && played.parts().iter().any(|part| point.answers.iter().any(|own| covers(own, part)))
                || point.triggers.iter().any(|(trigger, _)| trigger.is_set_off_by(observation))
        };
        let (tried, due_before) = (self.first(self.open(), world, is_tried), self.due.len());
        let blocked = self.first(self.answerable(), world, is_tried).filter(|_| tried.is_none());
        self.due.extend(blocked.and_then(|point| self.rebuff(point)).unwrap_or_default().to_vec());
        if let Some(point) = tried.or_else(|| self.first(self.open(), world, PointScript::waits_on_facts)) {
            self.reach(point, world);
        }
        self.is_urgent |= by_player && self.due.len() > due_before;
    }

    fn reach(&mut self, point: usize, world: &mut World) {
        self.choices.push((self.telling.clone(), point));
        self.telling.reach(&self.script.story, point);
        self.arrive(point, world);
    }

    /// A plot point has happened.
    fn arrive(&mut self, point: usize, world: &mut World) {
        let script = Arc::clone(&self.script);
        world.apply(&script.points[point].then, &mut Bindings::default());
        self.due.extend(script.points[point].reply.iter().cloned());
        (self.intended, self.lead, self.quiet_turns) = (None, None, 0);
        self.decide(false, world);
    }

    /// Asks the policy. In a lull, only what moves the story on will do.
    fn decide(&mut self, lull: bool, world: &mut World) {
        let script = Arc::clone(&self.script);
        let (story, telling) = (&script.story, &self.telling);
        let (Ok(policy), Some(random), false) =
            (&script.policy, &mut self.random, telling.is_over(story) || world.has_ended())
        else {
            return;
        };
        // The player would get past the denial anyway, so the world must be put right.
        let stuck_at = (telling.open() & telling.suspended).iter();
        let ways_out: Vec<_> = stuck_at.filter_map(|point| story.action_on(point, Kind::Reenable)).collect();
        let is_wanted = |(option, _): &Valued| match *option {
            _ if !ways_out.is_empty() => option.is_some_and(|action| ways_out.contains(&action)),
            Some(action) if lull && matches!(story.actions[action].kind, Kind::Deny | Kind::TemporarilyDeny) => false,
            Some(action) => holds(&script.actions[action].when, world),
            None => !lull,
        };
        let mut options: Vec<_> = policy.appraise(story, telling).into_iter().filter(is_wanted).collect();
        if options.is_empty() {
            return;
        }
        self.intended = choose(&options, story.variety, random);
        options.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.decisions.push(StoryDecision {
            after: telling.last().map(|point| story.plot[point].name.clone()),
            lull,
            chosen: story.name_of(self.intended),
            done: self.intended.is_none(),
            alternatives: options.iter().map(|&(it, value)| Alternative { action: story.name_of(it), value }).collect(),
        });
        self.take_if_silent(world);
    }

    /// The intended action, if nothing but the moment for its lines holds it back.
    fn ripe(&self, world: &World) -> Option<usize> {
        // Plot points that the manager causes would otherwise come all in a rush.
        let is_too_soon =
            |action: usize| self.script.story.actions[action].kind == Kind::Cause && self.quiet_turns == 0;
        self.intended.filter(|action| !is_too_soon(*action) && holds(&self.script.actions[*action].when, world))
    }

    fn take_if_silent(&mut self, world: &mut World) {
        if let Some(action) = self.ripe(world).filter(|action| self.script.actions[*action].lines.is_empty()) {
            self.take(action, world);
        }
    }

    /// Takes an action, whose first line has been said.
    fn take(&mut self, action: usize, world: &mut World) {
        let script = Arc::clone(&self.script);
        if let Some(decision) = self.decisions.last_mut().filter(|_| self.intended == Some(action)) {
            decision.done = true;
        }
        self.intended = None;
        world.apply(&script.actions[action].then, &mut Bindings::default());
        self.due.extend(script.actions[action].lines.iter().skip(1).cloned());
        if let ManagerAction { kind: Kind::Hint, target, .. } = script.story.actions[action] {
            (self.lead, self.quiet_turns) = (Some(target), 0);
        }
        if let Some(point) = self.telling.take(&script.story, Some(action)) {
            self.arrive(point, world);
        }
    }

    /// The player has had a turn in which nothing may have happened.
    fn pass_turn(&mut self, world: &mut World) {
        self.take_if_silent(world);
        let is_waiting = self.intended.is_some_and(|action| holds(&self.script.actions[action].when, world));
        let patience = self.script.patience.max(1).saturating_mul(if self.lead.is_some() { HINT_PATIENCE } else { 1 });
        if self.quiet_turns >= patience && !is_waiting && !world.has_ended() {
            self.decide(true, world);
        }
    }

    /// The plot points that a line of the player's would try for.
    fn tried_by(&self, part: &Part) -> Points {
        let points = self.script.points.iter().enumerate();
        points.filter(|(_, point)| point.answers.iter().any(|own| covers(own, part))).map(|(index, _)| index).collect()
    }
}

impl Context for Evening {
    fn observe(&mut self, observation: Observation, world: &mut World) {
        let (played, script) = (observation.played, Arc::clone(&self.script));
        let opens = |action: &usize| script.actions[*action].lines.first().is_some_and(|line| is_same(line, played));
        let opened = (0..script.actions.len()).find(opens).filter(|it| self.telling.allows(&script.story, *it));
        let was_due = self.due.pop_front_if(|line| is_same(line, played)).is_some();
        if let Some(action) = opened.filter(|_| !self.telling.is_over(&script.story)) {
            self.take(action, world);
        }
        self.is_urgent = !self.due.is_empty() && (self.is_urgent || was_due || opened.is_some());
        self.quiet_turns += u32::from(played.actor == script.player);
        self.follow(observation, world);
        if played.actor == script.player {
            self.pass_turn(world);
        }
    }

    fn wait(&mut self, world: &mut World) {
        self.quiet_turns += 1;
        if let Some(point) = self.first(self.open(), world, PointScript::waits_on_facts) {
            self.reach(point, world);
        }
        self.pass_turn(world);
    }

    fn deliberate(&self, role: &str, world: &World, _: bool) -> Vec<Judged> {
        if self.script.npc != role || !(self.is_urgent || !world.has_ended() && holds(&self.script.moment, world)) {
            return Vec::new();
        }
        let (line, goal) = match self.due.front() {
            Some(line) => (Some(line), "tell the story"),
            None => (self.ripe(world).and_then(|action| self.script.actions[action].lines.first()), "drama manager"),
        };
        let priority = if self.is_urgent { priority::TASK } else { priority::STORY };
        let proposal = line.map(|line| Proposal { candidate: line.clone(), priority, score: 1.0, goal });
        Vec::from_iter(proposal.map(|proposal| Judged { proposal, verdict: Verdict::Fits }))
    }

    fn judge(&self, candidate: &Move, world: &World) -> Verdict {
        let verdicts = candidate.parts().iter().filter(|_| candidate.actor == self.script.player).map(|part| {
            let tried = self.tried_by(part);
            let is_own = |point: usize| {
                self.script.story.plot[point].name == part.name && !self.script.points[point].wordings.is_empty()
            };
            match self.first(tried & self.answerable(), world, |_| true) {
                Some(_) => Verdict::Fits,
                None if tried.iter().any(is_own) => {
                    Verdict::Vetoed { critic: "story", reason: "the story has no place for that now".into() }
                }
                None => Verdict::Unplaced,
            }
        });
        verdicts.fold(Verdict::Unplaced, Verdict::and)
    }

    fn claims(&self, played: &Move) -> bool {
        let has_answer = |point: usize| !self.open().contains(point) || !self.script.points[point].reply.is_empty();
        let [part] = played.parts() else { return false };
        played.actor == self.script.player && (self.tried_by(part) & self.answerable()).iter().any(has_answer)
    }

    fn live_lines(&self, world: &World) -> Vec<LiveLine> {
        let (story, telling) = (&self.script.story, &self.telling);
        let mut points: Vec<_> = self.answerable().iter().collect();
        let follows_on = |point: usize| telling.last().is_some_and(|last| story.plot[point].motives.contains(last));
        points.sort_by_key(|point| (self.lead != Some(*point), !follows_on(*point), !telling.hinted.contains(*point)));
        let lines = points.into_iter().filter_map(|point| {
            let line = Some(&self.script.points[point]).filter(|script| holds(&script.when, world))?.line()?;
            Some(LiveLine { awaited: self.lead == Some(point) && self.quiet_turns == 0, ..line })
        });
        lines.collect()
    }

    fn repertoire(&self, _: &World) -> Vec<LiveLine> {
        self.script.points.iter().filter_map(|point| point.line()).collect()
    }
}
