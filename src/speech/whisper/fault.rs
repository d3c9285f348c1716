//! What can be wrong with a model.

/// Why a model's files cannot be read or computed with.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{file}: {reason}")]
    File { file: &'static str, reason: String },
    #[error("its matrices do not fit together: {0}")]
    Product(#[from] rten_gemm::GemmError),
    #[error("a matrix has the wrong size: {0}")]
    Shape(#[from] rten_tensor::errors::FromDataError),
    #[error("the spectrogram could not be computed: {0}")]
    Spectrum(#[from] realfft::FftError),
}

impl Fault {
    /// A fault in one of the model's files.
    pub fn in_file(file: &'static str, reason: impl ToString) -> Self {
        Self::File { file, reason: reason.to_string() }
    }
}
