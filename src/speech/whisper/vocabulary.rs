//! The tokens that English speech needs, and the letters that each one adds.

use std::path::Path;

use rten_text::models::{Bpe, BpeOptions, Model, char_to_byte, merge_pairs_from_lines};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::fault::Fault;

const FILE: &str = "tokenizer.json";
/// The longest prompt that Whisper was trained with.
const PROMPT_TOKENS: usize = 224;

/// A token's place among those that a [`Vocabulary`] keeps.
pub type Token = usize;

/// Whisper's tokens without those of other scripts, symbols and timestamps.
pub struct Vocabulary {
    /// Whisper's own number for each token, ascending: text first, then the control tokens.
    ids: Vec<u32>,
    /// Each text token in lower case, with a space for whatever separates words.
    pieces: Vec<Box<[u8]>>,
    /// Ends a transcript.
    pub end: Token,
    /// What Whisper predicts after the start token when nobody speaks.
    pub no_speech: Token,
    /// Begins a transcript.
    pub start: Token,
    /// Each prompt, followed by the request for an English transcript.
    pub prompts: Vec<Vec<Token>>,
    /// The last token before the transcript's words.
    pub first: Token,
}

impl Vocabulary {
    /// Reads the tokenizer of a model with `size` tokens. Letters beyond ASCII are kept where `words` need them.
    pub fn load(folder: &Path, size: usize, words: &[String], prompts: &[Vec<String>]) -> Result<Self, Fault> {
        let (tokenizer, controls) = read_tokenizer(folder).map_err(|error| Fault::in_file(FILE, error))?;
        let control = |name: &str| match controls.iter().find(|control| control.content == name) {
            Some(control) => Ok(control.id),
            None => Err(Fault::in_file(FILE, format!("it has no {name}"))),
        };
        let encode = |word: &String| tokenizer.encode(&format!(" {word}")).map_err(|error| Fault::in_file(FILE, error));
        let (end, last) = (control("<|endoftext|>")?, control("<|notimestamps|>")?);
        if end >= last || last as usize >= size {
            return Err(Fault::in_file(FILE, "it belongs to another model"));
        }
        let start = control("<|startoftranscript|>")?;
        let opening = |words: &Vec<String>| {
            let mut tokens = vec![control("<|startofprev|>")?];
            for word in words {
                tokens.extend(encode(word)?);
            }
            tokens.truncate(PROMPT_TOKENS);
            tokens.extend([start, control("<|en|>")?, control("<|transcribe|>")?]);
            Ok(tokens)
        };
        let prompts = prompts.iter().map(opening).collect::<Result<Vec<_>, Fault>>()?;

        let mut needed: FxHashSet<u32> = prompts.iter().flatten().copied().collect();
        for word in words.iter().filter(|word| !word.is_ascii()) {
            needed.extend(encode(word)?);
        }
        let bytes = char_to_byte();
        let (mut ids, mut pieces) = (Vec::new(), Vec::new());
        for id in 0..end {
            let text = tokenizer.get_token_str(id).unwrap_or_default();
            let piece: Vec<u8> = text.chars().filter_map(|letter| bytes.get(&letter).copied()).collect();
            if needed.contains(&id) || is_english(&piece) {
                ids.push(id);
                pieces.push(
                    piece.iter().map(|byte| if separates(byte) { b' ' } else { byte.to_ascii_lowercase() }).collect(),
                );
            }
        }
        ids.extend(end..=last);

        let token =
            |id| ids.binary_search(&id).map_err(|_| Fault::in_file(FILE, "its control tokens are out of order"));
        Ok(Self {
            end: token(end)?,
            // Its name differs between releases, but not its place.
            no_speech: token(last - 1)?,
            start: token(start)?,
            first: token(last)?,
            prompts: prompts.into_iter().map(|ids| ids.into_iter().map(token).collect()).collect::<Result<_, _>>()?,
            ids,
            pieces,
        })
    }

    /// Whether the token that Whisper numbers `id` is kept.
    pub fn keeps(&self, id: usize) -> bool {
        self.ids.binary_search(&(id as u32)).is_ok()
    }

    /// How many tokens are kept.
    pub fn size(&self) -> usize {
        self.ids.len()
    }

    /// The letters of each text token. Control tokens come after these.
    pub fn pieces(&self) -> &[Box<[u8]>] {
        &self.pieces
    }
}

#[derive(Deserialize)]
struct Control {
    id: u32,
    content: String,
}

/// Reads the file directly, because `rten_text::Tokenizer` demands a field that Whisper's lacks.
fn read_tokenizer(folder: &Path) -> Result<(Bpe, Vec<Control>), Box<dyn std::error::Error>> {
    #[derive(Deserialize)]
    struct File {
        added_tokens: Vec<Control>,
        model: Pairs,
    }

    #[derive(Deserialize)]
    struct Pairs {
        vocab: FxHashMap<String, u32>,
        merges: Vec<String>,
    }

    let File { added_tokens, model } = serde_json::from_slice(&std::fs::read(folder.join(FILE))?)?;
    let merges = merge_pairs_from_lines(&model.merges);
    Ok((Bpe::new(BpeOptions { merges: &merges, vocab: Some(model.vocab), ..BpeOptions::default() })?, added_tokens))
}

fn separates(byte: &u8) -> bool {
    b" ,.?!-".contains(byte)
}

fn is_english(piece: &[u8]) -> bool {
    !piece.is_empty() && piece.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'\'' || separates(byte))
}
