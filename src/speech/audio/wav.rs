use std::{
    io::{Read, Seek},
    path::Path,
};

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use super::{AudioError, Converter, SAMPLE_RATE, most_samples, to_pcm};

/// How many samples are read at a time.
const BLOCK: usize = 1 << 16;

/// Reads a WAV file of 8- to 32-bit integers or 32-bit floats as an utterance.
pub fn read_wav(path: &Path) -> Result<Vec<f32>, AudioError> {
    let unreadable = |reason: String| AudioError::Read { path: path.to_owned(), reason };
    let metadata = path.metadata().map_err(|error| unreadable(error.to_string()))?;
    // Opening a pipe or a device could wait for ever.
    if !metadata.is_file() {
        return Err(unreadable("it is not a file".into()));
    }
    let mut reader = WavReader::open(path).map_err(|error| unreadable(error.to_string()))?;
    let spec = reader.spec();
    let mut converter = Converter::new(spec.sample_rate, spec.channels, SAMPLE_RATE)?;

    // A recorder that was cut short, or wrote to a pipe, promises more samples than the file holds.
    let header = header_length(path).map_err(|error| unreadable(error.to_string()))?;
    let present = metadata.len().saturating_sub(header) / u64::from(spec.bits_per_sample.div_ceil(8).max(1));
    let mut left = present.min(u64::from(reader.len())) as usize;
    if left > most_samples(spec.sample_rate, spec.channels) {
        return Err(AudioError::TooLong);
    }

    let mut samples = Vec::new();
    while left > 0 {
        let count = left.min(BLOCK);
        let block = read_block(&mut reader, count).map_err(|error| unreadable(error.to_string()))?;
        samples.extend(converter.push(&block)?);
        left -= count;
    }
    samples.extend(converter.finish()?);
    Ok(samples)
}

fn header_length(path: &Path) -> hound::Result<u64> {
    Ok(WavReader::open(path)?.into_inner().stream_position()?)
}

fn read_block(reader: &mut WavReader<impl Read>, count: usize) -> hound::Result<Vec<f32>> {
    let spec = reader.spec();
    match spec.sample_format {
        SampleFormat::Float => reader.samples::<f32>().take(count).collect(),
        SampleFormat::Int => {
            let full_scale = 2f32.powi(i32::from(spec.bits_per_sample) - 1);
            reader.samples::<i32>().take(count).map(|sample| Ok(sample? as f32 / full_scale)).collect()
        }
    }
}

/// Writes an utterance as a 16-bit mono WAV file.
pub fn write_wav(path: &Path, samples: &[f32]) -> Result<(), AudioError> {
    let spec = WavSpec { channels: 1, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let write = || {
        let mut writer = WavWriter::create(path, spec)?;
        samples.iter().try_for_each(|&sample| writer.write_sample(to_pcm(sample)))?;
        writer.finalize()
    };
    write().map_err(|error| AudioError::Write { path: path.to_owned(), reason: error.to_string() })
}
