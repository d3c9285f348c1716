//! What every page of the studio shares: the corpus, work in the background, and the last thing to report.

use crate::app::words::sentence;
use crate::moves::{Meaning, Name};
use crate::studio::{GameId, Proposals, StudioError, Suggester, Workbench};
use eframe::egui::Context;
use rustc_hash::FxHashMap;
use std::sync::{Arc, mpsc};

type Job<T> = Option<mpsc::Receiver<Result<T, StudioError>>>;

pub struct Desk {
    pub workbench: Workbench,
    /// The game on the timeline.
    pub open: Option<GameId>,
    /// The games in the order to work on them. It holds still while one is annotated.
    pub agenda: Vec<GameId>,
    /// What last went well, or wrong.
    pub notice: Result<String, String>,
    /// The last save found a file changed elsewhere.
    pub has_conflict: bool,
    pub suggester: Option<Arc<Suggester>>,
    suggestions: FxHashMap<(Name, String), Vec<Meaning>>,
    training: Job<Suggester>,
    labelling: Job<Proposals>,
    /// What is to be labelled once the ranker is trained: one game, or all.
    to_label: Option<Option<GameId>>,
    ctx: Context,
}

impl Desk {
    pub fn new(ctx: &Context, workbench: Workbench) -> Self {
        let mut desk = Self {
            workbench,
            open: None,
            agenda: Vec::new(),
            notice: Ok(String::new()),
            has_conflict: false,
            suggester: None,
            suggestions: FxHashMap::default(),
            training: None,
            labelling: None,
            to_label: None,
            ctx: ctx.clone(),
        };
        desk.start_over();
        desk
    }

    fn start_over(&mut self) {
        self.agenda = self.workbench.agenda();
        self.open = self.agenda.first().copied();
        self.training = self.in_background(Suggester::train);
    }

    /// Shows an error, or clears the last notice.
    pub fn report<T>(&mut self, result: Result<T, StudioError>) -> Option<T> {
        self.notice = result.as_ref().map(|_| String::new()).map_err(sentence);
        result.ok()
    }

    /// Takes in what the background has finished.
    pub fn update(&mut self) {
        match finished(&mut self.training) {
            Some(Ok(suggester)) => (self.suggester, self.suggestions) = (Some(Arc::new(suggester)), Default::default()),
            Some(Err(error)) => self.notice = Err(sentence(&error)),
            None => {}
        }
        if let Some(only) = self.to_label.take_if(|_| self.training.is_none()) {
            let suggester = self.suggester.clone();
            self.labelling = self.in_background(move |workbench| workbench.propose(only, suggester.as_deref()));
        }
        if let Some(proposals) = finished(&mut self.labelling) {
            let entered = proposals.and_then(|proposals| self.workbench.enter(proposals));
            if let Some(labelled) = self.report(entered) {
                (self.notice, self.agenda) = (Ok(labelled.to_string()), self.workbench.agenda());
            }
        }
    }

    /// What is going on in the background, if anything.
    pub fn activity(&self) -> Option<&'static str> {
        let training = self.training.as_ref().map(|_| "Training the ranker…");
        training.or((self.labelling.is_some() || self.to_label.is_some()).then_some("Labelling…"))
    }

    /// Has RUN label every unannotated game, or the rest of one.
    pub fn label(&mut self, only: Option<GameId>) {
        if self.labelling.is_none() {
            self.to_label = Some(only);
            self.ctx.request_repaint();
        }
    }

    /// Whether everything is now on disk.
    pub fn save(&mut self) -> bool {
        let (files, saved) = (self.workbench.unsaved(), self.workbench.save());
        self.has_conflict = matches!(saved, Err(StudioError::ChangedElsewhere(_)));
        if self.report(saved).is_some() && files > 0 {
            self.notice = Ok("Saved.".into());
            self.training = self.training.take().or_else(|| self.in_background(Suggester::train));
        }
        self.workbench.unsaved() == 0
    }

    pub fn reload(&mut self) {
        let reloaded = self.workbench.reload();
        if let Some(copies) = self.report(reloaded) {
            let kept: String = copies.iter().map(|path| format!(" Your version is in {}.", path.display())).collect();
            (self.notice, self.has_conflict) = (Ok(format!("Reloaded.{kept}")), false);
            self.start_over();
        }
    }

    /// Writes a new log and puts it on the timeline. True if that worked.
    pub fn add_log(&mut self, log: &crate::scenario::Log) -> bool {
        let added = self.workbench.add_log(log);
        let Some(id) = self.report(added) else { return false };
        self.notice =
            Ok(self.workbench.game(id).map(|game| format!("Saved as {}.", game.log.file)).unwrap_or_default());
        self.agenda.insert(0, id);
        self.open = Some(id);
        true
    }

    /// The ranker's guesses at some words, once it is trained.
    pub fn suggestions(&mut self, actor: &Name, text: &str) -> Vec<Meaning> {
        let Some(suggester) = &self.suggester else { return Vec::new() };
        let guess = || suggester.suggest(actor, text).into_iter().map(|(meaning, _)| meaning).take(3).collect();
        self.suggestions.entry((actor.clone(), text.to_owned())).or_insert_with(guess).clone()
    }

    fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Workbench) -> Result<T, StudioError> + Send + 'static,
    ) -> Job<T> {
        let ((done, job), workbench, ctx) = (mpsc::channel(), self.workbench.clone(), self.ctx.clone());
        std::thread::spawn(move || {
            // In a pool of its own, so that the window's edits never queue behind it.
            let result = match rayon::ThreadPoolBuilder::new().build() {
                Ok(pool) => pool.install(|| work(&workbench)),
                Err(_) => work(&workbench),
            };
            // Nobody is listening if the window has closed.
            let _ = done.send(result);
            ctx.request_repaint();
        });
        Some(job)
    }
}

fn finished<T>(job: &mut Job<T>) -> Option<Result<T, StudioError>> {
    let received = job.as_ref()?.try_recv();
    job.take_if(|_| !matches!(received, Err(mpsc::TryRecvError::Empty)));
    received.ok()
}

/// Something worked out from the corpus, kept until its key changes.
pub struct Cached<K, T>(Option<(K, Arc<T>)>);

impl<K, T> Default for Cached<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Cached<K, T> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> T) -> Arc<T> {
        self.0.take_if(|(known, _)| *known != key);
        Arc::clone(&self.0.get_or_insert_with(|| (key, Arc::new(make()))).1)
    }
}
