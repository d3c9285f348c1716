use std::sync::Arc;

use cpal::{
    ErrorKind, FromSample, SizedSample, Stream, StreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use super::Shared;
use crate::speech::{
    SpeechError,
    device::{hush, on_first_fault, stream_config, with_sample_type},
};

/// The system's default output, playing whatever is queued.
pub(super) struct Loudspeaker {
    pub rate: u32,
    _stream: Stream,
}

impl Loudspeaker {
    pub fn open(shared: &Arc<Shared>) -> Result<Self, SpeechError> {
        hush();
        let open = || {
            let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
            let config = device.default_output_config()?;
            let stream = with_sample_type!(config.sample_format(), build(&device, stream_config(&config), shared))?;
            stream.play()?;
            Ok(Self { rate: config.sample_rate(), _stream: stream })
        };
        open().map_err(|error: cpal::Error| unplayable(error))
    }
}

pub(super) fn unplayable(reason: impl std::fmt::Display) -> SpeechError {
    SpeechError::Failed(format!("the voice cannot be played: {reason}"))
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    shared: &Arc<Shared>,
) -> Result<Stream, cpal::Error> {
    let (playing, failing) = (Arc::clone(shared), Arc::clone(shared));
    let channels = usize::from(config.channels).max(1);
    let fill = move |output: &mut [T], _: &_| {
        let mut state = playing.lock();
        for frame in output.chunks_mut(channels) {
            frame.fill(T::from_sample(state.sound.pop_front().unwrap_or(0.0)));
        }
    };
    device.build_output_stream(config, fill, on_first_fault(move |error| failing.lock().fault = Some(error)), None)
}
