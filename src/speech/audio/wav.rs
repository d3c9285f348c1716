use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    path::Path,
};

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use super::{AudioError, Converter, SAMPLE_RATE, most_samples, to_pcm};

/// How many samples are read at a time.
const BLOCK: usize = 1 << 16;
/// Files have a handful of chunks before their samples.
const MAX_CHUNKS: usize = 1000;

/// Reads a WAV file of 8- to 32-bit integers or 32-bit floats as an utterance.
pub fn read_wav(path: &Path) -> Result<Vec<f32>, AudioError> {
    let unreadable = |reason: String| AudioError::Read { path: path.to_owned(), reason };
    let mut reader = open(path).map_err(|error| unreadable(error.to_string()))?;
    let spec = reader.spec();
    let mut converter = Converter::new(spec.sample_rate, spec.channels, SAMPLE_RATE)?;
    let mut left = reader.len() as usize;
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

/// Gives hound a header of just the format and the true length. It stumbles over tags of odd size, and over the
/// length that a recorder leaves when it is cut short or writes to a pipe.
fn open(path: &Path) -> hound::Result<WavReader<impl Read>> {
    let metadata = path.metadata()?;
    // Opening a pipe or a device could wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file").into());
    }
    let mut file = BufReader::new(File::open(path)?);
    hound::read_wave_header(&mut file)?;
    let mut format = Vec::new();
    for _ in 0..MAX_CHUNKS {
        let (mut name, mut size) = ([0; 4], [0; 4]);
        if file.read_exact(&mut name).and_then(|()| file.read_exact(&mut size)).is_err() {
            break;
        }
        let size = u32::from_le_bytes(size);
        if let (b"data", Some(&[low, high])) = (&name, format.get(12..14)) {
            let frame = u32::from(u16::from_le_bytes([low, high])).max(1);
            let present = metadata.len().saturating_sub(file.stream_position()?).min(size.into()) as u32;
            let [format_size, data_size] = [format.len() as u32, present - present % frame].map(u32::to_le_bytes);
            let header = [&b"RIFF\0\0\0\0WAVEfmt "[..], &format_size, &format, b"data", &data_size].concat();
            return WavReader::new(Cursor::new(header).chain(file));
        }
        let mut unread = i64::from(size) + i64::from(size % 2);
        if &name == b"fmt " {
            format = vec![0; size.min(40) as usize];
            file.read_exact(&mut format)?;
            unread -= format.len() as i64;
        }
        file.seek_relative(unread)?;
    }
    Err(hound::Error::FormatError("no samples were found"))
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
