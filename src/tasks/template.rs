//! Authored text: alternatives between `|`, scripts in braces, and slots after `%`.

use super::error::Place;
use super::script::Code;
use std::sync::Arc;

/// Which signs, besides `|`, mean something in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signs {
    None,
    Braces,
    BracesAndSlots,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Words(String),
    Script(Arc<Code>),
    /// A declared slot, by position.
    Slot(usize),
}

/// A text that cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("a `{{` is never closed")]
    OpenBrace,
    #[error("`%{0}` is not a format")]
    Format(String),
}

impl TemplateError {
    pub fn fix(&self) -> &'static str {
        match self {
            Self::OpenBrace => "close it, or put a backslash before it (two in a .properties file)",
            Self::Format(_) => "write `%s` for the next slot, `%2$s` for the second, or `%%` for a percent sign",
        }
    }
}

/// One or more ways to say something.
#[derive(Clone, Debug)]
pub struct Template {
    pub alternatives: Vec<Vec<Piece>>,
}

type Letters<'a> = std::iter::Peekable<std::str::Chars<'a>>;

impl Template {
    pub fn parse(text: &str, signs: Signs, place: &Place) -> Result<Self, TemplateError> {
        let (mut alternatives, mut pieces, mut next_slot) = (Vec::new(), Vec::new(), 0);
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => add(&mut pieces, letters.next_if(|next| "|{}'\"\\".contains(*next)).unwrap_or('\\')),
                '|' => {
                    alternatives.push(std::mem::take(&mut pieces));
                    next_slot = 0;
                }
                '{' if signs >= Signs::Braces => {
                    let source = script(&mut letters)?;
                    pieces.extend((!source.trim().is_empty()).then(|| Piece::Script(Code::query(&source, place))));
                }
                '%' if signs == Signs::BracesAndSlots => match letters.next_if(|next| "%n".contains(*next)) {
                    Some(sign) => add(&mut pieces, if sign == 'n' { ' ' } else { '%' }),
                    None => pieces.push(Piece::Slot(slot(&mut letters, &mut next_slot)?)),
                },
                _ => add(&mut pieces, letter),
            }
        }
        if !pieces.is_empty() || alternatives.is_empty() {
            alternatives.push(pieces);
        }
        Ok(Self { alternatives })
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Arc<Code>> {
        self.pieces().filter_map(|piece| if let Piece::Script(code) = piece { Some(code) } else { None })
    }

    /// How many slots a task must have to be worded so.
    pub fn slots_needed(&self) -> usize {
        self.pieces().map(|piece| if let Piece::Slot(slot) = piece { slot + 1 } else { 0 }).max().unwrap_or(0)
    }

    /// Each alternative without what only a game can fill in.
    pub fn fixed_words(&self) -> impl Iterator<Item = String> {
        self.alternatives.iter().map(|pieces| {
            pieces.iter().map(|piece| if let Piece::Words(words) = piece { words.as_str() } else { "" }).collect()
        })
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.alternatives.iter().flatten()
    }
}

fn add(pieces: &mut Vec<Piece>, letter: char) {
    match pieces.last_mut() {
        Some(Piece::Words(words)) => words.push(letter),
        _ => pieces.push(Piece::Words(letter.into())),
    }
}

/// All up to the brace that closes one just read.
fn script(letters: &mut Letters) -> Result<String, TemplateError> {
    let (mut source, mut depth) = (String::new(), 0_usize);
    loop {
        match letters.next().ok_or(TemplateError::OpenBrace)? {
            '\\' => source.push(letters.next_if(|next| "{}".contains(*next)).unwrap_or('\\')),
            '}' if depth == 0 => return Ok(source),
            letter => {
                depth = depth + usize::from(letter == '{') - usize::from(letter == '}');
                source.push(letter);
            }
        }
    }
}

/// The slot that `s` or `2$s` stands for, after a `%`.
fn slot(letters: &mut Letters, next_slot: &mut usize) -> Result<usize, TemplateError> {
    let mut written: String = std::iter::from_fn(|| letters.next_if(|it| it.is_ascii_digit() || *it == '$')).collect();
    written.extend(letters.next());
    if written == "s" {
        *next_slot += 1;
        return Ok(*next_slot - 1);
    }
    let number = written.strip_suffix("$s").and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    number.ok_or(TemplateError::Format(written))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Template, TemplateError> {
        Template::parse(text, Signs::BracesAndSlots, &Place::default())
    }

    #[test]
    fn signs_inside_a_script_or_after_a_backslash_are_plain() {
        let template = parse(r"a{x || {y: 5 % 2}.y}b \| \{|100%% of %2$s|").unwrap();
        assert_eq!(template.fixed_words().collect::<Vec<_>>(), ["ab | {", "100% of "]);
        assert_eq!((template.scripts().count(), template.slots_needed()), (1, 2));
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(parse("a {b").err(), Some(TemplateError::OpenBrace));
        assert_eq!(parse("%d").err(), Some(TemplateError::Format("d".into())));
        assert_eq!(parse("%0$s").err(), Some(TemplateError::Format("0$s".into())));
    }
}
