use cpal::{
    ErrorKind, FromSample, SizedSample, Stream, StreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use crate::speech::{
    SAMPLE_RATE,
    audio::Converter,
    device::{hush, on_first_fault, stream_config, with_sample_type},
};

/// ALSA lists its converters and every route to a card as devices. These are no use to a player.
const PLUMBING: &[&str] = &[
    "null",
    "default",
    "hw",
    "front",
    "dsnoop",
    "usbstream",
    "iec958",
    "jack",
    "oss",
    "lavrate",
    "samplerate",
    "speexrate",
    "speex",
    "upmix",
    "vdownmix",
];

/// A microphone that can be picked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// What to keep in the settings.
    pub id: String,
    /// What to show.
    pub name: String,
}

pub(super) fn devices() -> Vec<Device> {
    hush();
    let mut devices: Vec<Device> = Vec::new();
    for device in cpal::default_host().input_devices().into_iter().flatten() {
        let (Ok(id), Ok(description)) = (device.id(), device.description()) else { continue };
        let is_plumbing = id.id().split(':').next().is_some_and(|plugin| PLUMBING.contains(&plugin));
        let is_listed = devices.iter().any(|listed| listed.name == description.name());
        if !(cfg!(target_os = "linux") && (is_plumbing || is_listed)) {
            devices.push(Device { id: id.to_string(), name: description.name().to_owned() });
        }
    }
    devices
}

/// Interleaved samples, or why there will be no more.
pub(super) type Input = Result<Vec<f32>, String>;

/// An open microphone, in the device's own format.
pub(super) struct Microphone {
    pub name: String,
    pub converter: Converter,
    _stream: Stream,
}

impl Microphone {
    /// Starts to pass input to `deliver`, on the audio system's thread.
    pub fn open(id: Option<&str>, deliver: impl Fn(Input) + Clone + Send + 'static) -> Result<Self, String> {
        hush();
        let host = cpal::default_host();
        let device = match id {
            Some(id) => id.parse().ok().and_then(|id| host.device_by_id(&id)).ok_or("the chosen one is not connected"),
            None => host.default_input_device().ok_or("none is connected"),
        }?;
        let config = device.default_input_config().map_err(explain)?;
        let converter =
            Converter::new(config.sample_rate(), config.channels(), SAMPLE_RATE).map_err(|error| error.to_string())?;
        let stream = with_sample_type!(config.sample_format(), build(&device, stream_config(&config), deliver));
        let stream = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(explain)?;
        let name = device.description().map_or_else(|_| "microphone".into(), |description| description.name().into());
        Ok(Self { name, converter, _stream: stream })
    }
}

fn build<T>(
    device: &cpal::Device,
    config: StreamConfig,
    deliver: impl Fn(Input) + Clone + Send + 'static,
) -> Result<Stream, cpal::Error>
where
    T: SizedSample,
    f32: FromSample<T>,
{
    let report = deliver.clone();
    device.build_input_stream(
        config,
        move |samples: &[T], _| deliver(Ok(samples.iter().map(|sample| sample.to_sample()).collect())),
        on_first_fault(move |error| report(Err(explain(error)))),
        None,
    )
}

fn explain(error: cpal::Error) -> String {
    match error.kind() {
        ErrorKind::DeviceNotAvailable | ErrorKind::HostUnavailable => "none is connected".into(),
        ErrorKind::DeviceBusy => "another program is using it".into(),
        ErrorKind::PermissionDenied => "the system's privacy settings do not allow it".into(),
        _ => error.to_string(),
    }
}
