//! The sentence encoder that the user has installed, if any. The ranker works without one.

pub(super) use found::{is_installed, load};

#[cfg(feature = "recognizers")]
mod found {
    use crate::search::{MiniLm, SentenceEncoder};
    use crate::speech::models::{Kind, Store};
    use std::sync::Arc;

    pub fn is_installed() -> bool {
        Store::user().usable(Kind::Embedding).is_ok()
    }

    pub fn load() -> Option<Arc<dyn SentenceEncoder>> {
        let encoder = MiniLm::load(&Store::user().usable(Kind::Embedding).ok()?.folder);
        Some(Arc::new(encoder.inspect_err(|error| eprintln!("warning: {error}; ranking without it")).ok()?))
    }
}

#[cfg(not(feature = "recognizers"))]
mod found {
    pub fn is_installed() -> bool {
        false
    }

    pub fn load() -> Option<std::sync::Arc<dyn crate::search::SentenceEncoder>> {
        None
    }
}
