//! WAV files and raw samples become utterances.

use std::{f32::consts::TAU, fs, path::Path};

use hound::{SampleFormat, WavSpec, WavWriter};
use tableside::speech::audio::{AudioError, Converter, Flaw, from_samples, read_wav, write_wav};

fn tone(hertz: f32, rate: u32, seconds: f32) -> Vec<f32> {
    (0..(rate as f32 * seconds) as u32).map(|index| 0.5 * (TAU * hertz * index as f32 / rate as f32).sin()).collect()
}

fn save(path: &Path, mono: &[f32], sample_rate: u32, channels: u16, (bits, format): (u16, SampleFormat)) {
    let spec = WavSpec { channels, sample_rate, bits_per_sample: bits, sample_format: format };
    let mut writer = WavWriter::create(path, spec).unwrap();
    for &sample in mono.iter().flat_map(|sample| std::iter::repeat_n(sample, channels.into())) {
        match format {
            SampleFormat::Float => writer.write_sample(sample).unwrap(),
            SampleFormat::Int => writer.write_sample((sample * 2f32.powi(i32::from(bits) - 1)) as i32).unwrap(),
        }
    }
    writer.finalize().unwrap();
}

/// The largest difference, away from the ends, where a tone starts and stops with a click.
fn difference(first: &[f32], second: &[f32]) -> f32 {
    assert_eq!(first.len(), second.len());
    first.iter().zip(second).take(first.len() - 400).skip(400).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn every_common_wav_gives_the_same_utterance() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grüße an alle.wav");
    let integers = [8, 16, 24, 32].map(|bits| (bits, SampleFormat::Int));
    for rate in [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000, 192_000] {
        for depth in integers.into_iter().chain([(32, SampleFormat::Float)]) {
            for channels in [1, 2, 6] {
                save(&path, &tone(200.0, rate, 0.2), rate, channels, depth);
                let error = difference(&read_wav(&path).unwrap(), &tone(200.0, 16_000, 0.2));
                assert!(error < 0.05, "{rate} Hz, {depth:?}, {channels} channels: off by {error}");
            }
        }
    }
}

#[test]
fn sound_too_high_for_the_new_rate_is_removed_and_not_folded_down() {
    let samples = from_samples(&tone(12_000.0, 48_000, 0.5), 48_000, 1).unwrap();
    assert!(difference(&samples, &[0.0; 8000]) < 0.001);
}

#[test]
fn a_stream_gives_the_same_samples_however_it_is_cut() {
    let stereo = tone(300.0, 88_200, 0.5);
    let mut random = fastrand::Rng::with_seed(1);
    let mut converter = Converter::new(44_100, 2, 16_000).unwrap();
    let (mut rest, mut streamed) = (&stereo[..], Vec::new());
    while !rest.is_empty() {
        streamed.extend(converter.push(rest.split_off(..random.usize(..=rest.len().min(999))).unwrap()).unwrap());
    }
    streamed.extend(converter.finish().unwrap());
    assert_eq!(streamed, from_samples(&stereo, 44_100, 2).unwrap());
}

#[test]
fn a_written_utterance_reads_back_even_if_the_file_was_cut_short() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let samples = tone(440.0, 16_000, 1.0);
    write_wav(file.path(), &samples).unwrap();
    assert!(difference(&read_wav(file.path()).unwrap(), &samples) < 1e-4);
    file.as_file().set_len(44 + 2 * 5000 + 1).unwrap();
    assert!(difference(&read_wav(file.path()).unwrap(), &samples[..5000]) < 1e-4);
}

#[test]
fn a_tagged_wav_that_was_written_to_a_pipe_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write_wav(file.path(), &tone(440.0, 16_000, 1.0)).unwrap();
    let mut bytes = fs::read(file.path()).unwrap();
    // The lengths that sox and ffmpeg put in the header when they cannot go back to it.
    for unknown in [0x7fff_f000_u32, u32::MAX] {
        bytes[40..44].copy_from_slice(&unknown.to_le_bytes());
        fs::write(file.path(), [&bytes[..36], b"LIST\x03\0\0\0odd\0", &bytes[36..]].concat()).unwrap();
        assert_eq!(read_wav(file.path()).unwrap().len(), 16_000);
    }
}

#[test]
fn audio_past_the_limits_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write_wav(file.path(), &vec![0.0; 60 * 16_000]).unwrap();
    assert!(read_wav(file.path()).is_ok());
    write_wav(file.path(), &vec![0.0; 60 * 16_000 + 1]).unwrap();
    assert!(matches!(read_wav(file.path()), Err(AudioError::TooLong)));
    assert!(matches!(from_samples(&vec![0.0; 61 * 8_000], 8_000, 1), Err(AudioError::TooLong)));
    assert!(matches!(from_samples(&[0.0], 0, 1), Err(AudioError::Rate(0))));
    assert!(matches!(from_samples(&[0.0], u32::MAX, 1), Err(AudioError::Rate(_))));
    assert!(matches!(from_samples(&[0.0], 16_000, 0), Err(AudioError::Channels(0))));
}

#[test]
fn what_is_not_a_wav_is_named_in_the_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("text.wav"), "these are words, not sound").unwrap();
    fs::write(folder.path().join("empty.wav"), "").unwrap();
    for name in ["text.wav", "empty.wav", "absent.wav", "."] {
        let path = folder.path().join(name);
        assert!(read_wav(&path).unwrap_err().to_string().contains(path.to_str().unwrap()));
    }
}

#[test]
fn a_damaged_header_never_panics_or_gives_bad_samples() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    for depth in [(16, SampleFormat::Int), (24, SampleFormat::Int), (32, SampleFormat::Float)] {
        save(file.path(), &tone(440.0, 16_000, 0.01), 16_000, 2, depth);
        let clean = fs::read(file.path()).unwrap();
        for _ in 0..500 {
            let mut bytes = clean.clone();
            (0..2).for_each(|_| bytes[random.usize(4..68)] = *random.choice(&[0, 1, 7, 64, 255]).unwrap());
            fs::write(file.path(), bytes).unwrap();
            assert!(read_wav(file.path()).unwrap_or_default().iter().all(|sample| sample.abs() <= 1.0));
        }
    }
}

#[test]
fn flawed_recordings_are_told_apart() {
    let flaw = |samples: &[f32]| Flaw::of(&from_samples(samples, 48_000, 1).unwrap());
    let fine = tone(200.0, 48_000, 0.5);
    assert_eq!(flaw(&fine), None);
    assert_eq!(flaw(&[]), Some(Flaw::Empty));
    assert_eq!(flaw(&[0.0; 4800]), Some(Flaw::Silent));
    assert_eq!(flaw(&[f32::NAN; 4800]), Some(Flaw::Silent));
    assert_eq!(flaw(&fine.iter().map(|sample| sample * 10.0).collect::<Vec<_>>()), Some(Flaw::Clipped));
}
