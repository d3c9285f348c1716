//! How alike are two words, to the eye and to the ear?

use super::keys::{Key, key};
use crate::moves::Name;
use rphonetic::{Encoder, Metaphone};

/// Longer strings are not words that anybody misspelt.
pub(super) const LONGEST_WORD: usize = 32;

/// Each run of `N` bytes in a word, its two edges included.
pub(super) fn grams<const N: usize>(word: &str) -> impl Iterator<Item = Key> {
    let bytes = word.bytes().take(LONGEST_WORD).chain([b' ']);
    let windows = bytes.scan(u64::from(b' '), |window, byte| {
        *window = (*window << 8 | u64::from(byte)) & ((1 << (8 * N)) - 1);
        Some(*window)
    });
    windows.skip((N - 2).min(word.len())).map(|window| key((N, window)))
}

/// The Metaphone code of a word's English letters.
pub(super) fn sound(word: &str) -> Name {
    let letters: String = word.chars().filter(char::is_ascii_alphabetic).take(LONGEST_WORD).collect();
    Metaphone::new(None).encode(&letters).into()
}

/// From 0 to 1: the mean of how alike two strings look and how alike they sound.
pub fn likeness(a: &str, b: &str) -> f32 {
    let share = |a: &str, b: &str| match a.len().max(b.len()) {
        0 => 0.0,
        longest => 1.0 - strsim::osa_distance(a, b) as f32 / longest as f32,
    };
    // A slip of the finger can change the sound entirely.
    let letters = share(a, b);
    letters.max((letters + share(&sound(a), &sound(b))) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_and_homophones_are_alike() {
        assert!(likeness("lantren", "lantern") > 0.8);
        assert!(likeness("sord", "sword") > 0.7);
        assert!(likeness("rope", "lantern") < 0.3);
    }

    #[test]
    fn any_text_has_grams_and_a_sound() {
        assert_eq!(grams::<4>("a").count(), 1);
        assert_eq!(grams::<3>("rope").count(), 4);
        assert_eq!(sound("메뉴"), "");
    }
}
