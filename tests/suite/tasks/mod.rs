//! Hand-written task models.

mod adapter;
mod transcripts;
