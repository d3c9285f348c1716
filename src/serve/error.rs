use crate::session::{SaveError, SessionError};
use crate::speech::{SpeechError, audio::AudioError};

/// Why a request was refused.
#[derive(Debug, thiserror::Error)]
pub(super) enum RpcError {
    #[error("the request is not JSON: {0}")]
    Parse(serde_json::Error),
    #[error("the request is not JSON-RPC 2.0: {0}")]
    Request(String),
    #[error("the request is larger than {} bytes", super::MAX_REQUEST_BYTES)]
    TooLarge,
    #[error("there is no method `{0}`")]
    Method(String),
    #[error("bad params: {0}")]
    Params(String),
    #[error("no game has been started; call `start` first")]
    NotStarted,
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Audio(#[from] AudioError),
    #[error(transparent)]
    Speech(#[from] SpeechError),
    #[error("no file is read for a caller on the network; send the sound as `samples`")]
    PathOverNetwork,
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("the reply could not be written: {0}")]
    Reply(#[from] serde_json::Error),
}

impl RpcError {
    /// Callers rely on these numbers.
    pub fn code(&self) -> i32 {
        match self {
            Self::Parse(_) => -32700,
            Self::Request(_) | Self::TooLarge => -32600,
            Self::Method(_) => -32601,
            Self::Params(_)
            | Self::PathOverNetwork
            | Self::Session(SessionError::TooLong | SessionError::MoveTooLong) => -32602,
            Self::Reply(_) => -32603,
            Self::NotStarted => -32001,
            Self::Session(SessionError::NoMenu) => -32002,
            Self::Session(SessionError::NoMorePages) => -32003,
            Self::Session(SessionError::NoSuchOption(_)) => -32004,
            Self::Session(SessionError::NoLongerFits(_)) => -32005,
            Self::Session(SessionError::Refused(_)) => -32006,
            Self::Session(SessionError::Over) => -32007,
            Self::Session(SessionError::NoStory(_)) | Self::Save(SaveError::Session(SessionError::NoStory(_))) => {
                -32013
            }
            Self::Audio(_) => -32008,
            Self::Speech(_) => -32009,
            Self::Session(SessionError::Record(_) | SessionError::AlreadyBegun | SessionError::OtherCorpus(_))
            | Self::Save(SaveError::Session(_)) => -32010,
            Self::Save(SaveError::Edited) => -32012,
            Self::Save(_) => -32011,
        }
    }
}
