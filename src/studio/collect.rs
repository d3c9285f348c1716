//! New material: recorded games as logs, the turns that players gave up on, and games played by two people.

use super::{StudioError, Suggester, Workbench};
use crate::compile::Compiled;
use crate::corpus::words;
use crate::moves::{Action, Beat, Move, Name};
use crate::record::{DataFile, Outcome};
use crate::scenario::{Log, Row};
use crate::session::{MAX_MOVES_PER_TURN, Session, Settings};
use crate::stage::Stage;
use crate::world::World;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// A recorded game as a log, with what was heard before each choice. Its only events are those of tasks.
pub fn log_of_recording(data: &DataFile, id: &str, compiled: &Arc<Compiled>) -> Result<Log, StudioError> {
    let record = data.session(id)?;
    let mut session = Session::new(Arc::clone(compiled), Settings { npc: false, ..Settings::from(&record.setup) });
    let (turns, mut heard) = (data.turns(id)?, Vec::new());
    let mut chosen = turns.iter().filter(|turn| turn.meaning().is_some()).peekable();
    for (number, beat) in data.beats(id)?.into_iter().enumerate() {
        match beat {
            Beat::Move(played) => {
                let is_players = played.actor == compiled.header().player;
                let turn = chosen
                    .next_if(|it| is_players && it.beats_before <= number && it.meaning() == played.meaning.as_ref());
                heard.extend(turn.map(|turn| (session.history().len(), &turn.heard)));
                session.observe(played)?;
            }
            Beat::Wait => session.wait()?,
            Beat::Failed(action) => session.failed(&action)?,
        }
    }
    let started: String = record.started_at.chars().take("2000-01-01T00:00:00".len()).collect();
    let mut log = session.log(format!("played {}", started.replace('T', " ")));
    for (position, heard) in heard {
        // Two blank hypotheses are written as a lone `|`, which tells silence from a turn that was not recorded.
        let alternatives = if heard.is_blank() { vec![String::new(); 2] } else { heard.alternatives.clone() };
        log.rows.get_mut(position).into_iter().for_each(|row| row.heard.clone_from(&alternatives));
    }
    Ok(log)
}

/// Adds a game to the logs of the scenario in `folder`, and gives the new file's path.
pub fn save_as_log(folder: &Path, session: &Session) -> Result<PathBuf, StudioError> {
    let log = match session.recording() {
        Some(recording) => log_of_recording(recording.file(), recording.id(), session.compiled())?,
        None => session.log("played"),
    };
    let mut workbench = Workbench::open(folder)?;
    let game = workbench.add_log(&log)?;
    Ok(folder.join(workbench.game(game).map_or("logs", |game| &game.log.file)))
}

fn row_of(played: Move) -> Row {
    Row { played, imitate: true, ..Row::default() }
}

/// Words that players said, and then found no option for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unheard {
    /// The words as first heard.
    pub text: String,
    /// In how many aborted turns.
    pub count: usize,
}

/// The aborted turns of people's games in this scenario whose words the corpus lacks, the most frequent first.
pub fn inbox(data: &DataFile, workbench: &Workbench) -> Result<Vec<Unheard>, StudioError> {
    let folded = |text: &str| words(text).into_iter().map(|word| word.text).collect::<Vec<_>>();
    let header = workbench.header();
    let labelled = workbench.lines().filter(|line| line.actor == header.player && line.meaning.is_some());
    let known: FxHashSet<_> = labelled.filter_map(|line| line.say).map(|say| folded(&say)).collect();
    let mut unheard: IndexMap<_, Unheard> = IndexMap::new();
    for game in data.sessions()?.iter().filter(|game| game.setup.scenario == header.name && !game.setup.origin.pilot) {
        for turn in data.turns(&game.id)?.iter().filter(|turn| turn.outcome == Outcome::Aborted) {
            let (text, key) = (turn.heard.best(), folded(turn.heard.best()));
            if !key.is_empty() && !known.contains(&key) {
                unheard.entry(key).or_insert_with(|| Unheard { text: text.trim().to_owned(), count: 0 }).count += 1;
            }
        }
    }
    let mut unheard: Vec<_> = unheard.into_values().collect();
    unheard.sort_by_key(|it| Reverse(it.count));
    Ok(unheard)
}

/// A game in which people play both roles, in their own words.
#[derive(Debug)]
pub struct Rehearsal {
    suggester: Arc<Suggester>,
    stage: Stage,
    rows: Vec<Row>,
    began: Instant,
}

impl Rehearsal {
    /// A game with no moves yet.
    pub fn new(suggester: Arc<Suggester>) -> Self {
        let stage = Stage::new(suggester.compiled().material(), 0);
        Self { suggester, stage, rows: Vec::new(), began: Instant::now() }
    }

    /// The moves so far.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        self.stage.world()
    }

    /// Somebody speaks. The world goes by a guess at the meaning, which is not recorded.
    pub fn say(&mut self, actor: &Name, text: &str) {
        self.play(Move::line(actor.clone(), text.trim(), None));
        self.let_staff_move();
    }

    /// Somebody acts, if the world allows it.
    pub fn act(&mut self, actor: &Name, action: &Action) -> Result<(), StudioError> {
        self.play(Move::deed(actor.clone(), self.world().resolve(actor, action)?));
        self.let_staff_move();
        Ok(())
    }

    /// Takes back the last move of either role, with what the staff did after it.
    pub fn take_back(&mut self) {
        let header = self.suggester.compiled().header();
        let is_role = |row: &Row| [&header.player, &header.npc].contains(&&row.played.actor);
        self.rows.truncate(self.rows.iter().rposition(is_role).unwrap_or(0));
        self.stage = Stage::new(self.suggester.compiled().material(), 0);
        self.rows.clone().into_iter().for_each(|row| self.take_effect(row.played));
    }

    /// The game so far, under a name.
    pub fn log(&self, name: &str) -> Log {
        Log { name: name.into(), file: Name::default(), rows: self.rows.clone() }
    }

    fn let_staff_move(&mut self) {
        for _ in 0..MAX_MOVES_PER_TURN {
            let Some(played) = self.world().staff_move() else { return };
            self.play(played);
        }
    }

    fn play(&mut self, played: Move) {
        let time = Some((self.began.elapsed().as_secs_f32() * 10.0).round() / 10.0);
        self.rows.push(Row { time, ..row_of(played.clone()) });
        self.take_effect(played);
    }

    fn take_effect(&mut self, mut played: Move) {
        if played.meaning.is_none() {
            played.meaning = self.suggester.guess(&self.stage, &played).map(|(meaning, _)| meaning);
        }
        self.stage.play(played);
    }
}
