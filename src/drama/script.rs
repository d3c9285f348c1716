//! A story in its scenario: what sets off each plot point, what is said, and what changes in the world.

use super::policy::{Policy, PolicyError};
use super::story::{Kind, Story};
use super::trigger::Trigger;
use super::written::{Text, Texts, Written, WrittenAction, WrittenPoint};
use crate::context::LiveLine;
use crate::corpus::{DialogueLibrary, EventLogIndex};
use crate::moves::{Meaning, Move, Name, Part};
use crate::scenario::{Faults, Header, Sources, nearest};
use crate::world::{Condition, Effect, RuleReader, Rules};
use smol_str::format_smolstr;
use toml::Spanned;

pub const FILE: &str = "story.toml";
const POLICY_FILE: &str = "story.policy.toml";
/// The actor whose lines describe what happens, and are spoken by nobody.
pub const NARRATOR: &str = "room";
/// For how many of the player's turns the story may stand still, unless it says.
const PATIENCE: u32 = 2;
/// The most lines in one reply or action, and the most wordings or triggers of a plot point.
const MAX_LIST: usize = 32;
/// The most characters in a line.
const MAX_LINE: usize = 1000;

/// Why a story evening cannot be played.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NoStory {
    /// There is no `story.toml`.
    #[error("this scenario has no {FILE}, so there is no story to play")]
    Absent,
    /// There is no policy for it.
    #[error("{0}; run `tableside drama train {FILE}` in the scenario's folder")]
    Untrained(PolicyError),
}

/// All that `story.toml` says, with its policy.
#[derive(Debug)]
pub struct StoryScript {
    /// The plot, the actions and the evaluation.
    pub story: Story,
    /// A sentence or two for the start screen.
    pub about: String,
    /// The trained policy, or why there is none.
    pub policy: Result<Policy, PolicyError>,
    pub(super) player: Name,
    pub(super) npc: Name,
    /// When the story may speak unasked.
    pub(super) moment: Option<Condition>,
    pub(super) patience: u32,
    pub(super) facts: Vec<Effect>,
    pub(super) epilogue: Vec<(Condition, String)>,
    pub(super) points: Vec<PointScript>,
    pub(super) actions: Vec<ActionScript>,
}

#[derive(Debug)]
pub(super) struct PointScript {
    /// With the line of the file that each is on.
    pub triggers: Vec<(Trigger, usize)>,
    /// The player's meanings that the story answers in place of the logs. Its own name comes first.
    pub answers: Vec<Part>,
    pub when: Option<Condition>,
    pub wordings: Vec<String>,
    pub reply: Vec<Move>,
    pub then: Vec<Effect>,
}

impl PointScript {
    /// The line that it gives the player, if it has one.
    pub fn line(&self) -> Option<LiveLine> {
        let (text, others) = self.wordings.split_first()?;
        Some(LiveLine {
            meaning: self.answers.first()?.clone().into(),
            text: text.clone(),
            wordings: others.to_vec(),
            awaited: false,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct ActionScript {
    pub when: Option<Condition>,
    pub lines: Vec<Move>,
    pub rebuff: Vec<Move>,
    pub then: Vec<Effect>,
}

impl PointScript {
    /// Whether no move is named, so that `when` alone sets it off.
    pub fn waits_on_facts(&self) -> bool {
        self.when.is_some() && self.triggers.is_empty() && self.wordings.is_empty()
    }
}

impl StoryScript {
    /// Reads a scenario's `story.toml`, if it has one, and adds its faults to `faults`.
    pub fn read(sources: &Sources, header: &Header, rules: &Rules, faults: &mut Faults) -> Option<Self> {
        let file = sources.toml(FILE, faults)?;
        let written: Written = file.parse(faults)?;
        let story = Story::from_written(&written, &file, faults)?;
        let mut unreadable = Faults::default();
        let policy = match sources.toml(POLICY_FILE, &mut unreadable) {
            Some(file) => Policy::from_toml(&file.text, &story),
            None => Err(if unreadable.has_errors() { PolicyError::Damaged } else { PolicyError::Missing }),
        };
        let mut reader =
            Reader { text: RuleReader::new(&file, rules.vocabulary(), faults), header, rules, story: &story };
        let points = written.plot.iter().map(|(name, point)| reader.point(name, point)).collect();
        let mut actions: Vec<_> = written.actions.iter().map(|(name, it)| reader.action(name.get_ref(), it)).collect();
        actions.resize_with(story.actions.len(), ActionScript::default);
        let script = Self {
            story: story.clone(),
            about: written.about,
            policy,
            player: header.player.clone(),
            npc: header.npc.clone(),
            moment: reader.optional(&written.moment),
            patience: written.patience.unwrap_or(PATIENCE),
            facts: reader.text.effects(&written.facts.0),
            epilogue: written.epilogue.into_iter().map(|(when, words)| (reader.condition(&when), words)).collect(),
            points,
            actions,
        };
        reader.text.finish();
        Some(script)
    }

    /// Every wording that the story gives the player.
    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.points.iter().flat_map(|point| &point.wordings).map(String::as_str)
    }

    /// Warns of what only the rest of the scenario can show to be amiss. `is_of_tasks` knows the task models' names.
    pub fn warn(
        &self,
        library: &DialogueLibrary,
        index: &EventLogIndex,
        rules: &Rules,
        is_of_tasks: impl Fn(&str) -> bool,
        faults: &mut Faults,
    ) {
        if let Err(error) = &self.policy {
            faults.warning(FILE, 1, error, format!("run `tableside drama train {FILE}` in the scenario's folder"));
        }
        for (number, (point, script)) in self.story.plot.iter().zip(&self.points).enumerate() {
            let name = &point.name;
            let is_in_logs = library.set(&self.player, name).is_some();
            let can_be_caused = self.story.action_on(number, Kind::Cause).is_some();
            if script.triggers.is_empty() && script.wordings.is_empty() && script.when.is_none() {
                if !is_in_logs && !can_be_caused {
                    let problem = format!("nothing in the game makes `{name}` happen");
                    faults.warning(FILE, point.line, problem, "give it `on`, `say` or `when`");
                }
            } else if !script.wordings.is_empty() && script.reply.is_empty() && !is_in_logs {
                faults.warning(FILE, point.line, format!("nobody answers the line of `{name}`"), "give it a `reply`");
            }
            for (trigger, line) in &script.triggers {
                for (sort, name, known) in names_in(trigger, library, index, rules) {
                    if !known.contains(&name) && !is_of_tasks(name) {
                        let fix =
                            nearest(name, known).map_or("correct it".into(), |it| format!("did you mean `{it}`?"));
                        faults.warning(FILE, *line, format!("the scenario has no {sort} `{name}`"), fix);
                    }
                }
            }
        }
        for (action, script) in self.story.actions.iter().zip(&self.actions) {
            if action.kind == Kind::Hint && script.lines.is_empty() && script.then.is_empty() {
                let problem = format!("the hint `{}` does nothing that a player could notice", action.name);
                faults.warning(FILE, action.line, problem, "give it `lines`");
            }
        }
    }
}

/// Each name in a trigger, with its sort and the names of that sort that the scenario has.
fn names_in<'a>(
    trigger: &'a Trigger,
    library: &'a DialogueLibrary,
    index: &'a EventLogIndex,
    rules: &'a Rules,
) -> Vec<(&'static str, &'a str, Vec<&'a str>)> {
    match trigger {
        Trigger::Line(actor, part) => {
            vec![("meaning", &part.name, library.sets(actor).map(|set| set.name.as_str()).collect())]
        }
        Trigger::Event(label) => {
            let labels = index.events.low.labels.iter().chain(&index.events.high.labels);
            vec![("event", label, labels.map(Name::as_str).collect())]
        }
        Trigger::Deed(_, action) if rules.is_physical() => {
            let things = rules.kinds.keys().chain(rules.places.keys()).chain(&rules.actors).map(Name::as_str);
            let things = action.arguments().map(|it| ("thing", crate::moves::kind_of(it), things.clone().collect()));
            [("verb", action.verb.as_str(), rules.verb_names().map(Name::as_str).collect())]
                .into_iter()
                .chain(things)
                .collect()
        }
        Trigger::Deed(..) => Vec::new(),
    }
}

struct Reader<'a> {
    text: RuleReader<'a>,
    header: &'a Header,
    rules: &'a Rules,
    story: &'a Story,
}

impl Reader<'_> {
    fn point(&mut self, name: &Spanned<Name>, written: &WrittenPoint) -> PointScript {
        let (mut triggers, answered) = (self.triggers(&written.on), self.triggers(&written.answers));
        let mut answers = vec![Part::new(name.get_ref().clone(), [])];
        for (trigger, _) in &answered {
            match trigger {
                Trigger::Line(actor, part) if *actor == self.header.player => answers.push(part.clone()),
                _ => self.text.error(name.span().start, "`answers` takes only the player's meanings", "use `on`"),
            }
        }
        triggers.extend(answered);
        let mut then = self.text.effects(&[Spanned::new(name.span(), format!("story.{}", name.get_ref()))]);
        then.extend(self.text.effects(&written.then.0));
        PointScript {
            triggers,
            answers,
            when: self.optional(&written.when),
            wordings: self.listed(&written.say).iter().map(|text| text.get_ref().clone()).collect(),
            reply: self.lines(&written.reply, format_smolstr!("reply_{}", name.get_ref())),
            then,
        }
    }

    fn action(&mut self, name: &Name, written: &WrittenAction) -> ActionScript {
        ActionScript {
            when: self.optional(&written.when),
            lines: self.lines(&written.lines, name.clone()),
            rebuff: self.lines(&written.rebuff, format_smolstr!("rebuff_{name}")),
            then: self.text.effects(&written.then.0),
        }
    }

    fn optional(&mut self, text: &Option<Text>) -> Option<Condition> {
        text.as_ref().map(|text| self.condition(text))
    }

    /// The world's reader knows only that some `story` fact is made true, and not which.
    fn condition(&mut self, text: &Text) -> Condition {
        let words = text.get_ref().split(|letter: char| letter.is_whitespace() || "()&|".contains(letter));
        for name in words.filter_map(|word| word.strip_prefix("story.")).filter(|it| !it.starts_with(['$', '*'])) {
            self.text.require("plot point", name, text.span().start, self.story.plot.iter().map(|point| &point.name));
        }
        self.text.condition(text)
    }

    fn triggers(&mut self, texts: &Texts) -> Vec<(Trigger, usize)> {
        let read = self.listed(texts).iter().filter_map(|text| {
            let offset = text.span().start;
            let report = |error| self.text.error(offset, error, "write a meaning, `do VERB THING` or `event LABEL`");
            Some((Trigger::parse(text.get_ref(), self.header).map_err(report).ok()?, self.text.line(offset)))
        });
        read.collect()
    }

    /// Reads each `SPEAKER: words`.
    fn lines(&mut self, texts: &Texts, meaning: Name) -> Vec<Move> {
        let (header, rules, narrator) = (self.header, self.rules, Name::new_static(NARRATOR));
        let read = self.listed(texts).iter().filter_map(|text| {
            let parts = text.get_ref().split_once(':').map(|(actor, words)| (header.actor(actor.trim()), words.trim()));
            let fits =
                |(actor, words): &(Name, &str)| *actor != header.player && !actor.is_empty() && !words.is_empty();
            let Some((actor, words)) = parts.filter(fits) else {
                let fix = format!("write `{}: words` or `{NARRATOR}: words`", header.npc);
                self.text.error(text.span().start, "a line needs words, and a speaker who is not the player", fix);
                return None;
            };
            if !rules.actors.is_empty() {
                let speakers = rules.actors.iter().chain([&header.npc, &narrator]);
                self.text.require("actor", &actor, text.span().start, speakers);
            }
            Some(Move::line(actor, words, Meaning::new(vec![Part::new(meaning.clone(), [])])))
        });
        read.collect()
    }

    /// A list that is within the limits, or nothing.
    fn listed<'t>(&mut self, texts: &'t Texts) -> &'t [Text] {
        let is_unfit =
            |text: &&Text| text.get_ref().trim().is_empty() || text.get_ref().chars().nth(MAX_LINE).is_some();
        let Some(unfit) = texts.0.get(MAX_LIST).or_else(|| texts.0.iter().find(is_unfit)) else { return &texts.0 };
        let problem = format!("a list holds at most {MAX_LIST} texts, each of 1 to {MAX_LINE} characters");
        self.text.error(unfit.span().start, problem, "shorten it, or remove what is empty");
        &[]
    }
}
