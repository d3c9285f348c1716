//! What the microphone and the loudspeaker share.

use std::{thread, time::Duration};

use cpal::{BufferSize, ErrorKind, StreamConfig, SupportedBufferSize, SupportedStreamConfig};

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

/// The device's own format. ALSA's usual 10 ms buffers overrun while a recogniser keeps the cores busy and cost
/// CPU time when idle, so there they are 50 ms.
pub(super) fn stream_config(supported: &SupportedStreamConfig) -> StreamConfig {
    let (mut config, frames) = (supported.config(), supported.sample_rate() / 20);
    if let SupportedBufferSize::Range { min, max } = *supported.buffer_size()
        && cfg!(target_os = "linux")
        && (min..=max / 2).contains(&frames)
    {
        config.buffer_size = BufferSize::Fixed(frames);
    }
    config
}

/// A stream's error callback, which passes on the first error that the stream will surely not survive.
/// A stream that dies in another way is known by its sound no longer moving.
pub(super) fn on_first_fault(report: impl FnOnce(cpal::Error) + Send + 'static) -> impl FnMut(cpal::Error) + Send {
    let mut report = Some(report);
    move |error| match error.kind() {
        ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        // ALSA's PulseAudio plug-in gives these while a stream starts, and cpal tries again without a pause.
        ErrorKind::BackendError => thread::sleep(Duration::from_millis(5)),
        _ => report.take().into_iter().for_each(|report| report(error.clone())),
    }
}

/// ALSA prints several lines for each failed attempt to open a device. This keeps those of the calling thread
/// off the terminal, and forgets the ones kept so far.
pub(super) fn hush() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
