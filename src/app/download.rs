//! Fetches a model while the window goes on.

use crate::speech::models::{Model, ModelError, Store};
use eframe::egui;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// A download under way. Dropping it stops it, and what has arrived is kept for the next attempt.
pub struct Download {
    done: Arc<AtomicU64>,
    total: u64,
    outcome: mpsc::Receiver<Result<(), ModelError>>,
}

impl Download {
    /// Starts to fetch some models, one after another.
    pub fn start(ctx: &egui::Context, store: Store, models: Vec<Model>) -> Self {
        let (done, total) = (Arc::new(AtomicU64::new(0)), models.iter().map(Model::bytes).sum());
        let (ctx, wanted, (sender, outcome)) = (ctx.clone(), Arc::downgrade(&done), mpsc::channel());
        std::thread::spawn(move || {
            let fetched = models.iter().try_fold(0, |before, model| {
                store.get(model, &mut |progress| {
                    let Some(done) = wanted.upgrade() else { return ControlFlow::Break(()) };
                    done.store(before + progress.done, Relaxed);
                    ctx.request_repaint_after(Duration::from_millis(150));
                    ControlFlow::Continue(())
                })?;
                Ok(before + model.bytes())
            });
            let _ = sender.send(fetched.map(drop));
            ctx.request_repaint();
        });
        Self { done, total, outcome }
    }

    /// How much has arrived, from 0 to 1.
    pub fn share(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / self.total.max(1) as f32).min(1.0)
    }

    /// How it ended, given once.
    pub fn outcome(&self) -> Option<Result<(), ModelError>> {
        self.outcome.try_recv().ok()
    }
}
