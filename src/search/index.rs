//! The player's utterances by key word, in tantivy.

use super::repair::Speller;
use crate::corpus::{DialogueLibrary, Reading, UtteranceId};
use crate::moves::Name;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tantivy::directory::RamDirectory;
use tantivy::schema::{Field, IndexRecordOption, STRING, Schema};
use tantivy::{Directory, Index, InvertedIndexReader, SegmentReader, TantivyDocument, TantivyError, Term};

const FIELD: &str = "key_word";
/// What the writer may use before it has to grow, in bytes.
const WRITER_MEMORY: usize = 15_000_000;
/// The most distinct words of one input that are looked up.
const MAX_QUERY_WORDS: usize = 256;

/// The key-word index could not be built or reopened.
#[derive(Debug, thiserror::Error)]
#[error("the key-word index cannot be used: {0}")]
pub struct IndexError(#[from] TantivyError);

/// An utterance that has some of the key words looked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The utterance in the library; its meaning names its signature sets.
    pub utterance: UtteranceId,
    /// Shared by the utterances of the same signature sets and implied values; below [`KeyWordIndex::patterns`].
    pub pattern: u32,
    /// How many of the key words it has.
    pub shared: u16,
    /// How many other key words it has.
    pub unshared: u16,
    /// The sum of the shared words' inverse document frequencies.
    pub rarity: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Document {
    utterance: UtteranceId,
    pattern: u32,
    key_words: u16,
}

/// All that is kept in the compile cache.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// By tantivy's document number, which in one segment is the order of adding.
    documents: Vec<Document>,
    patterns: usize,
    speller: Speller,
}

/// Finds the player's utterances, and so the signature sets, that contain key words.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Stored")]
pub struct KeyWordIndex {
    stored: Stored,
    field: Field,
    segment: Option<Arc<InvertedIndexReader>>,
}

impl KeyWordIndex {
    /// Indexes the utterances that a menu may be built from.
    pub fn new(library: &DialogueLibrary) -> Result<Self, IndexError> {
        let mut schema = Schema::builder();
        let field = schema.add_text_field(FIELD, STRING);
        let directory = RamDirectory::create();
        let builder = Index::builder().schema(schema.build());
        let mut writer = builder.single_segment_index_writer(directory.clone(), WRITER_MEMORY)?;
        let (mut documents, mut patterns, mut uses) = (Vec::new(), IndexSet::new(), BTreeMap::<&str, u32>::new());
        for (utterance, line) in library.offered() {
            let key_words: IndexSet<_> = line.signature.split_whitespace().collect();
            let mut document = TantivyDocument::new();
            for word in &key_words {
                document.add_text(field, word);
                *uses.entry(word).or_default() += line.count;
            }
            writer.add_document(document)?;
            let pattern = patterns.insert_full(line.pattern()).0 as u32;
            documents.push(Document { utterance, pattern, key_words: key_words.len().try_into().unwrap_or(u16::MAX) });
        }
        let mut files = BTreeMap::new();
        for path in writer.finalize()?.directory().list_managed_files() {
            files.insert(path.clone(), directory.atomic_read(&path).map_err(TantivyError::from)?);
        }
        let mut uses: Vec<_> = uses.into_iter().collect();
        uses.sort_by_key(|(_, count)| Reverse(*count));
        let speller = Speller::new(uses.into_iter().map(|(word, _)| word.into()));
        Self::try_from(Stored { files, documents, patterns: patterns.len(), speller })
    }

    /// How many distinct [`Hit::pattern`]s there are.
    pub fn patterns(&self) -> usize {
        self.stored.patterns
    }

    /// The indexed word that an unknown one is probably a slip for. Numbers, negations and slot values are never
    /// changed, and nothing is changed into one.
    pub fn repair(&self, word: &str) -> Option<&Name> {
        self.stored.speller.repair(word)
    }

    /// The distinct key words of a reading, with slots collapsed and misheard words repaired.
    pub fn key_words(&self, library: &DialogueLibrary, reading: &Reading) -> Vec<Name> {
        let words: IndexSet<_> = library.spotter().collapse(reading).into_iter().collect();
        let kept = words
            .into_iter()
            .take(MAX_QUERY_WORDS)
            .filter_map(|word| if library.is_key_word(&word) { Some(word) } else { self.repair(&word).cloned() });
        kept.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Every utterance that has any of these distinct key words, in library order.
    pub fn search(&self, key_words: &[Name]) -> Vec<Hit> {
        let documents = &self.stored.documents;
        let mut tallies = vec![(0_u16, 0.0_f32); documents.len()];
        for word in key_words.iter().take(MAX_QUERY_WORDS) {
            // Words are looked up as terms, so nothing in them is query syntax. Reading from memory cannot fail.
            let term = Term::from_field_text(self.field, word);
            let found =
                self.segment.as_ref().and_then(|it| it.read_block_postings(&term, IndexRecordOption::Basic).ok()?);
            let Some(mut postings) = found else { continue };
            let rarity = (1.0 + documents.len() as f32 / postings.doc_freq() as f32).ln();
            while !postings.docs().is_empty() {
                for &document in postings.docs() {
                    if let Some((shared, sum)) = tallies.get_mut(document as usize) {
                        (*shared, *sum) = (*shared + 1, *sum + rarity);
                    }
                }
                postings.advance();
            }
        }
        let matched = documents.iter().zip(tallies).filter(|(_, (shared, _))| *shared > 0);
        let hits = matched.map(|(&Document { utterance, pattern, key_words }, (shared, rarity))| Hit {
            utterance,
            pattern,
            shared,
            unshared: key_words.saturating_sub(shared),
            rarity,
        });
        hits.collect()
    }
}

impl TryFrom<Stored> for KeyWordIndex {
    type Error = IndexError;

    fn try_from(stored: Stored) -> Result<Self, IndexError> {
        let directory = RamDirectory::create();
        for (path, bytes) in &stored.files {
            directory.atomic_write(Path::new(path), bytes).map_err(TantivyError::from)?;
        }
        let index = Index::open(directory)?;
        let field = index.schema().get_field(FIELD)?;
        let segment = index
            .searchable_segments()?
            .first()
            .map(|it| SegmentReader::open(it)?.inverted_index(field))
            .transpose()?;
        Ok(Self { stored, field, segment })
    }
}

impl Serialize for KeyWordIndex {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored.serialize(serializer)
    }
}

impl std::fmt::Debug for KeyWordIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("KeyWordIndex").field("utterances", &self.stored.documents.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::fixture;

    #[test]
    fn a_reopened_index_finds_utterances_and_takes_no_syntax() {
        let library = fixture::library();
        let bytes = postcard::to_stdvec(&KeyWordIndex::new(&library).unwrap()).unwrap();
        let index: KeyWordIndex = postcard::from_bytes(&bytes).unwrap();
        let hits = index.search(&index.key_words(&library, &library.read("key_word:\"thank\" -you* (")));
        let found =
            hits.iter().map(|hit| (library.utterance(hit.utterance).unwrap().text.as_str(), hit.shared, hit.unshared));
        assert_eq!(found.collect::<Vec<_>>(), [("You old crook", 1, 2), ("Thank you kindly", 2, 1)]);
    }

    #[test]
    fn repairs_words_but_not_numbers_negations_or_values() {
        let library = fixture::library();
        let index = KeyWordIndex::new(&library).unwrap();
        let key_words = |text| index.key_words(&library, &library.read(text)).join(" ");
        assert_eq!(key_words("helo, chnage it"), "hello change it");
        assert_eq!(key_words("wont three"), "wont [number]");
        assert_eq!(key_words("knot robe"), "");
    }

    #[test]
    fn a_silent_player_gives_an_empty_index() {
        let library = DialogueLibrary::new(&fixture::scenario_of("actor,do\nbuyer,wave\n", ""));
        assert!(KeyWordIndex::new(&library).unwrap().search(&["wave".into()]).is_empty());
    }
}
