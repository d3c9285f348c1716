//! From text to the tokens that a derivation reads, and from the pieces that it says back to text.

use super::lexicon::{Lexicon, Symbol, beginning};
use super::set::Set;
use crate::corpus::{Word, indefinite_article, is_hesitation, is_negation, spell, words};
use crate::moves::Name;

/// Words that add nothing to a clause, wherever they come.
pub(super) const FILLERS: &str = "please, really, actually, just, still, even, exactly, currently, basically, \
    roughly, again, maybe, perhaps, possibly, definitely, totally, completely, very, quite, already, yet, guys, folks, \
    kindly, only, honestly, seriously, literally, by any chance, by chance, right now, at the moment, so far";
/// Endings after an apostrophe, with the word that each stands for. What `'s` and `'d` are depends on the clause.
const CLITICS: [(&str, &str); 6] =
    [("s", "'s"), ("d", "'d"), ("m", "am"), ("re", "are"), ("ve", "have"), ("ll", "will")];
/// Contractions that are no other word without their apostrophe, as transcripts write them.
const UNMARKED: &str = "whats wheres whos hows thats theres its im id ive youre youve theyre weve whatre whatll itll";
const CONTRACTED: [(&str, &str, &str); 13] = [
    ("is", "not", "isn't"),
    ("are", "not", "aren't"),
    ("do", "not", "don't"),
    ("does", "not", "doesn't"),
    ("did", "not", "didn't"),
    ("have", "not", "haven't"),
    ("can", "not", "can't"),
    ("will", "not", "won't"),
    ("I", "am", "I'm"),
    ("you", "are", "you're"),
    ("what", "is", "what's"),
    ("it", "is", "it's"),
    ("they", "are", "they're"),
];

/// Which words a token stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stands {
    /// The one that was heard, if the grammar knows it.
    Heard(Option<Symbol>),
    /// Any that begins with its text, which is still being typed.
    Begun,
    /// Any of these, in place of one that the recogniser lost.
    Lost(Vec<Symbol>),
}

/// One word of the input.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub text: Name,
    pub stands: Stands,
    /// What it can be the beginning of.
    pub begins: Set,
    /// The entries that it can be the first word of.
    pub entries: Vec<usize>,
    /// If it is unknown: the run of unknown words that it begins, and their number.
    pub unknown: Option<(Name, usize)>,
}

impl Token {
    pub fn new(lexicon: &Lexicon, text: Name, stands: Stands) -> Self {
        let symbols = match &stands {
            Stands::Heard(symbol) => symbol.iter().copied().collect(),
            Stands::Begun => {
                (0..).zip(&lexicon.symbols).filter(|(_, it)| it.starts_with(&*text)).map(|it| it.0).collect()
            }
            Stands::Lost(symbols) => symbols.clone(),
        };
        let entries: Vec<_> = symbols.iter().flat_map(|symbol| lexicon.entries_from(*symbol)).copied().collect();
        let categories = entries.iter().map(|entry| beginning::category(lexicon.entries[*entry].category));
        let mut begins: Set = symbols.into_iter().map(beginning::word).chain(categories).collect();
        if text.parse::<f32>().is_ok() && text.starts_with(|letter: char| letter.is_ascii_digit()) {
            begins.insert(beginning::NUMBER);
        }
        Self { text, stands, begins, entries, unknown: None }
    }

    pub fn heard(lexicon: &Lexicon, text: Name) -> Self {
        let symbol = lexicon.symbols.get_index_of(&text);
        Self::new(lexicon, text, Stands::Heard(symbol))
    }

    pub fn is_number(&self) -> bool {
        self.begins.contains(beginning::NUMBER)
    }

    pub fn is_unknown(&self) -> bool {
        self.stands == Stands::Heard(None) && !self.is_number() && !is_negation(&self.text)
    }

    pub fn accepts(&self, lexicon: &Lexicon, symbol: Symbol) -> bool {
        match &self.stands {
            Stands::Heard(heard) => *heard == Some(symbol),
            Stands::Begun => lexicon.symbols[symbol].starts_with(&*self.text),
            Stands::Lost(symbols) => symbols.contains(&symbol),
        }
    }
}

/// The words of a text, with contractions opened out and a currency sign put after its number.
pub(super) fn split(text: &str) -> Vec<Word> {
    let mut found: Vec<Word> = Vec::new();
    let mut after_sign = false;
    for word in words(text) {
        let written = &text[word.span.clone()];
        let swaps = std::mem::replace(&mut after_sign, !written.contains(char::is_alphanumeric)) && word.is_number();
        match open_out(&word.text, written) {
            Some(pair) => found.extend(pair.map(|text| Word { text: text.into(), ..word.clone() })),
            None => found.insert(found.len() - usize::from(swaps), word),
        }
    }
    found
}

fn open_out<'a>(word: &'a str, written: &str) -> Option<[&'a str; 2]> {
    match word {
        "cant" | "cannot" => Some(["can", "not"]),
        "wont" => Some(["will", "not"]),
        "aint" => Some(["is", "not"]),
        "ones" if written.contains(['\'', '’']) => Some(["1", "'s"]),
        "whatcha" => Some(["what", "you"]),
        _ if is_negation(word) => Some([word.strip_suffix("nt")?, "not"]),
        _ => {
            let marked = written.rsplit_once(['\'', '’']).map(|(_, ending)| ending);
            let is_unmarked = UNMARKED.split(' ').any(|known| known == word);
            let mut clitics = CLITICS
                .iter()
                .filter(|(ending, _)| is_unmarked || marked.is_some_and(|it| it.eq_ignore_ascii_case(ending)));
            clitics.find_map(|(ending, full)| Some([word.strip_suffix(ending)?, full]))
        }
    }
}

/// The tokens of a text, less its fillers.
pub(super) fn tokens(lexicon: &Lexicon, text: &str) -> Vec<Token> {
    let words: Vec<_> = split(text).into_iter().map(|word| word.text).filter(|word| !is_hesitation(word)).collect();
    let (mut rest, mut tokens) = (words.as_slice(), Vec::new());
    while !rest.is_empty() {
        // A filler that is part of a longer name belongs to it.
        let named = longest_entry(lexicon, rest).map(|entry| lexicon.entries[entry].symbols.len()).filter(|it| *it > 1);
        let filler = lexicon.fillers.iter().filter(|filler| rest.starts_with(filler)).map(Vec::len).max();
        let (taken, left) = rest.split_at(named.max(filler).unwrap_or(1).max(1));
        if named >= filler {
            tokens.extend(taken.iter().map(|word| Token::heard(lexicon, word.clone())));
        }
        rest = left;
    }
    for run in tokens.chunk_by_mut(|a, b| a.is_unknown() && b.is_unknown()).filter(|run| run.len() <= 2) {
        let text = run.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
        let length = run.len();
        if let Some(first) = run.first_mut().filter(|first| first.is_unknown()) {
            first.unknown = Some((text.into(), length));
            first.begins.insert(beginning::UNKNOWN);
        }
    }
    tokens
}

/// The longest entry that some words begin with; of equals, one that is its lexeme's preferred wording.
pub(super) fn longest_entry(lexicon: &Lexicon, words: &[Name]) -> Option<usize> {
    let entries = lexicon.entries_from(lexicon.symbols.get_index_of(words.first()?)?).iter().copied();
    let is_said = |id: &usize| {
        let symbols = &lexicon.entries[*id].symbols;
        symbols.iter().map(|symbol| &lexicon.symbols[*symbol]).eq(words.iter().take(symbols.len()))
    };
    entries
        .filter(is_said)
        .rev()
        .max_by_key(|id| (lexicon.entries[*id].symbols.len(), lexicon.entries[*id].is_preferred))
}

/// Something that a derivation says.
#[derive(Clone, Copy, Debug)]
pub(super) enum Piece<'a> {
    Word(&'a str),
    /// A number of things, which is spelt out.
    Count(&'a str),
    /// The unit of the number before it.
    Unit(&'a str),
}

/// Pieces as running text, with contractions and the right indefinite article.
pub(super) fn join(lexicon: &Lexicon, pieces: &[Piece]) -> String {
    let mut said: Vec<String> = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let (word, last) = match *piece {
            Piece::Word(word) | Piece::Unit(word) => (word.to_owned(), said.last_mut()),
            Piece::Count(digits) => (spell(digits), said.last_mut()),
        };
        // Nobody says "where it's".
        let is_stressed = at + 1 == pieces.len() && word != "not";
        let contracted = |last: &str| CONTRACTED.iter().find(|it| (it.0, it.1) == (last, &word) && !is_stressed);
        match (last, piece, &lexicon.sign) {
            (Some(last), Piece::Unit(_), Some(sign)) => last.insert_str(0, sign),
            (Some(last), ..) if !word.contains(char::is_alphanumeric) || word.starts_with('\'') => last.push_str(&word),
            (Some(last), ..) if let Some((.., both)) = contracted(last) => *last = (*both).to_owned(),
            (last, ..) => {
                if let Some(last) = last.filter(|last| *last == "a" && indefinite_article(&word) == "an") {
                    last.push('n');
                }
                said.push(word);
            }
        }
    }
    said.join(" ")
}
