//! How does a scenario become indexes and a trained ranker? Once, and then from a cache keyed by its hash.

mod cache;
mod check;
mod citations;
mod encoder;
mod rehearsal;

pub use check::{CheckReport, check};

use crate::context::Situation;
use crate::corpus::{DialogueLibrary, EventLogIndex, replay};
use crate::drama::{NoStory, StoryScript};
use crate::menu::Understanding;
use crate::moves::Name;
use crate::scenario::{Faults, Header, Log, Scenario, SourceError, Sources};
use crate::search::IndexError;
use crate::speech::Sentence;
use crate::stage::{Material, Script, Stage};
use crate::tasks;
use crate::world::{Rules, World};
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

/// In how many logs the action lexicon watches what actions change; more would only confirm it.
const LOGS_WATCHED: usize = 200;

/// A scenario could not be made ready to play.
#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    /// Its folder could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// Its files have errors.
    #[error(transparent)]
    Faults(#[from] Faults),
    /// The key-word index could not be built.
    #[error(transparent)]
    Index(#[from] IndexError),
}

/// A scenario, ready for any number of games.
#[derive(Debug)]
pub struct Compiled {
    material: Material,
    understanding: Understanding,
    hash: String,
}

impl Compiled {
    /// The scenario in `folder`, or the built-in one, from the user's cache if it is there.
    pub fn open(folder: Option<&Path>) -> Result<Arc<Self>, CompileError> {
        Self::load(&Sources::open(folder)?)
    }

    /// A scenario from the user's cache, if it is there.
    pub fn cached(sources: &Sources) -> Option<Arc<Self>> {
        let hash = sources.hash();
        let (header, index, mut understanding) =
            cache::read::<(Header, EventLogIndex, Understanding)>(&cache::folder(), &cache_name(&hash))?;
        understanding.restore_encoder(encoder::load);
        let rules = Arc::new(Rules::read(sources, &header, &mut Faults::default()));
        let script = Script::read(sources, &header, &rules, &mut Faults::default());
        understanding.set_grammar(script.grammar.clone());
        let library = Arc::clone(understanding.library());
        let material = Material { header: Arc::new(header), rules, library, index: Arc::new(index), script };
        Some(Arc::new(Self { material, understanding, hash }))
    }

    /// A scenario from the user's cache, compiled and put there first if need be.
    pub fn load(sources: &Sources) -> Result<Arc<Self>, CompileError> {
        if let Some(compiled) = Self::cached(sources) {
            return Ok(compiled);
        }
        let name = cache_name(&sources.hash());
        let compiled = Self::new(sources)?;
        // A cache that cannot be written costs only time.
        let _ = cache::write(
            &cache::folder(),
            &name,
            &(compiled.header(), &compiled.material.index, &compiled.understanding),
        );
        Ok(compiled)
    }

    /// Compiles a scenario without touching the cache.
    pub fn new(sources: &Sources) -> Result<Arc<Self>, CompileError> {
        let mut faults = Faults::default();
        match read_all(sources, &mut faults) {
            Some((scenario, rules, script)) => Ok(Self::from_parts(&scenario, rules, script, sources.hash())?),
            None => Err(faults.into()),
        }
    }

    /// Compiles a scenario that is already read, such as one with some logs held out.
    pub fn from_parts(
        scenario: &Scenario,
        rules: Arc<Rules>,
        script: Script,
        hash: String,
    ) -> Result<Arc<Self>, IndexError> {
        let material = index(scenario, rules, &mut Faults::default());
        let signs: Vec<_> = scenario.logs.par_iter().map(|log| signs_before_each_row(log, &material)).collect();
        let mut understanding =
            Understanding::train_with(Arc::clone(&material.library), scenario, &signs, encoder::load)?;
        understanding.set_grammar(script.grammar.clone());
        Ok(Arc::new(Self { material: Material { script, ..material }, understanding, hash }))
    }

    /// The name, roles and slots.
    pub fn header(&self) -> &Header {
        &self.material.header
    }

    /// What following a game needs.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// What turns words into a menu.
    pub fn understanding(&self) -> &Understanding {
        &self.understanding
    }

    /// The corpus's identity: a hash of all its files.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The story, if a story evening can be played.
    pub fn story(&self) -> Result<&StoryScript, NoStory> {
        let story = self.material.script.story.as_deref().ok_or(NoStory::Absent)?;
        story.policy.as_ref().map(|_| story).map_err(|error| NoStory::Untrained(error.clone()))
    }

    /// What the player might say, for a speech recogniser's language model.
    pub fn sentences(&self) -> Vec<Sentence> {
        let of_story = self.material.script.story.iter().flat_map(|story| story.wordings());
        let mut sentences = self.material.library.sentences();
        sentences.extend(self.material.script.grammar.iter().flat_map(|grammar| grammar.sentences()));
        let world = World::new(Arc::clone(&self.material.rules));
        let of_tasks = self.material.script.tasks.iter().flat_map(|tasks| tasks.sentences(&world));
        sentences.extend(of_tasks.map(|text| Sentence { text, weight: 1.0 }));
        sentences.extend(of_story.map(|text| Sentence { text: text.into(), weight: 1.0 }));
        sentences
    }
}

/// Whether the user has installed a sentence encoder, which the learned ranker then uses.
pub fn has_encoder() -> bool {
    encoder::is_installed()
}

fn cache_name(hash: &str) -> String {
    format!("{hash}{}", if has_encoder() { "-encoded" } else { "" })
}

/// Reads a scenario with its world, and adds their faults to `faults`.
pub fn read(sources: &Sources, faults: &mut Faults) -> Option<(Scenario, Arc<Rules>)> {
    let scenario = Scenario::read(sources, faults)?;
    let rules = Rules::read(sources, &scenario.header, faults);
    let rows = scenario.logs.iter().flat_map(|log| &log.rows).map(|row| (&row.played.actor, row.played.say.is_some()));
    let mut lines = rows.chain(scenario.phrases.iter().map(|phrase| (&phrase.actor, true)));
    let has_models = sources.names_in("tasks").any(|name| name.to_lowercase().ends_with(".xml"));
    if !faults.has_errors() && !has_models && !lines.any(|(actor, speaks)| speaks && *actor == scenario.header.player) {
        let problem = format!("the player, `{}`, says nothing in any log", scenario.header.player);
        let fix = "put a game in logs/NAME.csv, with that name under `actor`, or a task model in tasks/NAME.xml";
        faults.error("scenario.toml", 1, problem, fix);
    }
    Some((scenario, Arc::new(rules)))
}

/// Reads every file, and gives nothing if any has errors.
pub fn read_all(sources: &Sources, faults: &mut Faults) -> Option<(Scenario, Arc<Rules>, Script)> {
    let (scenario, rules) = read(sources, faults)?;
    let script = Script::read(sources, &scenario.header, &rules, faults);
    (!faults.has_errors()).then_some((scenario, rules, script))
}

/// Builds the dialogue library, replays the logs in the world, and indexes them.
fn index(scenario: &Scenario, rules: Arc<Rules>, faults: &mut Faults) -> Material {
    let library = Arc::new(DialogueLibrary::new(scenario));
    let replay_log = |(number, log): (usize, &Log)| {
        let (mut log, mut faults) = (log.clone(), Faults::default());
        for row in log.rows.iter_mut().filter(|row| row.played.meaning.is_none()) {
            row.played.meaning = library.meaning_of(&row.played);
        }
        let replayed = replay(&log, &rules, number < LOGS_WATCHED, &mut faults);
        // A game of a task model had actions and effects that the world alone knows nothing of.
        let is_of_tasks = log.rows.iter().flat_map(|row| row.played.parts()).any(tasks::is_logged);
        ((log, replayed), if is_of_tasks { Faults::default() } else { faults })
    };
    let (logs, found): (Vec<_>, Vec<_>) = scenario.logs.par_iter().enumerate().map(replay_log).unzip();
    found.into_iter().for_each(|found| faults.append(found));
    let index = Arc::new(EventLogIndex::new(&scenario.header, &logs, &scenario.phrases, &library, &rules));
    Material { header: Arc::new(scenario.header.clone()), rules, library, index, script: Script::default() }
}

/// What was going on when the player moved, for the ranker to learn from.
fn signs_before_each_row(log: &Log, material: &Material) -> Vec<Vec<Name>> {
    if !material.rules.is_physical() && material.index.events.low.labels.is_empty() {
        return vec![Vec::new(); log.rows.len()];
    }
    let mut stage = Stage::new(material, 0);
    let signs = log.rows.iter().map(|row| {
        let signs = if row.played.actor == material.header.player { stage.signs() } else { Vec::new() };
        stage.play(row.played.clone());
        signs
    });
    signs.collect()
}
