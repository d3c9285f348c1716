//! What the microphone and the loudspeaker share.

use cpal::ErrorKind;

/// Calls `$function::<T>` with the Rust type of a device's sample format.
macro_rules! with_sample_type {
    ($format:expr, $function:ident $arguments:tt) => {
        match $format {
            cpal::SampleFormat::F32 => $function::<f32> $arguments,
            cpal::SampleFormat::F64 => $function::<f64> $arguments,
            cpal::SampleFormat::I8 => $function::<i8> $arguments,
            cpal::SampleFormat::I16 => $function::<i16> $arguments,
            cpal::SampleFormat::I24 => $function::<cpal::I24> $arguments,
            cpal::SampleFormat::I32 => $function::<i32> $arguments,
            cpal::SampleFormat::U8 => $function::<u8> $arguments,
            cpal::SampleFormat::U16 => $function::<u16> $arguments,
            cpal::SampleFormat::U24 => $function::<cpal::U24> $arguments,
            cpal::SampleFormat::U32 => $function::<u32> $arguments,
            _ => Err(cpal::Error::new(cpal::ErrorKind::UnsupportedConfig)),
        }
    };
}
pub(super) use with_sample_type;

/// A stream's error callback, which passes on the first error that the stream will not survive.
/// A broken ALSA stream repeats its error without a pause.
pub(super) fn on_first_fault(report: impl FnOnce(cpal::Error) + Send + 'static) -> impl FnMut(cpal::Error) + Send {
    let mut report = Some(report);
    move |error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            && let Some(report) = report.take()
        {
            report(error);
        }
    }
}

/// ALSA prints several lines for each failed attempt to open a device. This keeps those of the calling thread
/// off the terminal, and forgets the ones kept so far.
pub(super) fn hush() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
