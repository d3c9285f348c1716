use crate::context::Context;
use crate::drama::Evening;
use crate::rituals::Rituals;
use crate::tasks::Tasks;

/// The contexts that an author writes by hand, in the order in which they observe a move.
#[derive(Clone, Debug)]
pub(super) struct Authored {
    pub tasks: Option<Tasks>,
    pub rituals: Option<Rituals>,
    pub evening: Option<Evening>,
}

impl Authored {
    pub fn each(&self) -> impl Iterator<Item = &dyn Context> {
        let all: [Option<&dyn Context>; _] = [
            self.tasks.as_ref().map(|it| it as _),
            self.rituals.as_ref().map(|it| it as _),
            self.evening.as_ref().map(|it| it as _),
        ];
        all.into_iter().flatten()
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Context> {
        let all: [Option<&mut dyn Context>; _] = [
            self.tasks.as_mut().map(|it| it as _),
            self.rituals.as_mut().map(|it| it as _),
            self.evening.as_mut().map(|it| it as _),
        ];
        all.into_iter().flatten()
    }
}
