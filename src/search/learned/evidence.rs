//! What speaks for and against one reading of a turn?

use std::ops::{Index, IndexMut};

macro_rules! cues {
    ($($(#[$about:meta])* $cue:ident = $start:expr, $unit:expr;)*) => {
        /// One kind of evidence. Those of a reading's clauses add up.
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Cue { $($(#[$about])* $cue,)* }

        /// For each cue, its weight before training and its usual size.
        const CUES: &[(f32, f32)] = &[$(($start, $unit),)*];
    };
}

cues! {
    /// The shape's log-probability from everything that may be used.
    Shape = 0.7, 3.0;
    /// The same from the words alone.
    Words = 0.2, 3.0;
    /// The same from the circumstances alone.
    Circumstances = 0.0, 3.0;
    /// The log-probability of the parts' names, with any slots.
    Family = 0.1, 3.0;
    /// The corpus lacks this combination.
    Unseen = -0.7, 1.0;
    /// The logarithm of how often the corpus has the shape.
    Common = 0.0, 4.0;
    /// The logarithm of how often these very words had this shape.
    Verbatim = 1.0, 1.5;
    /// Words that were never said with these parts.
    Strangers = -0.3, 2.0;
    /// The log-probability of the values.
    Values = 0.8, 3.0;
    /// Values that no hypothesis has.
    Unheard = -2.0, 1.0;
    /// How much those resemble what was heard.
    Resemblance = 1.0, 0.5;
    /// How many of those have just come up.
    Implied = 0.5, 1.0;
    /// The weight of the hypotheses that lack a value which others have.
    Disputed = -0.5, 0.5;
    /// The weight of listed values that were heard and are not used.
    Unused = -3.0, 0.7;
    /// The same for numbers.
    UnusedNumbers = -2.0, 0.7;
    /// How far repaired values are from what was heard.
    Repaired = -3.0, 0.2;
    /// How near the words that were left as heard are to a value.
    Unrepaired = -2.5, 0.3;
    /// The log-probability that the values were negated, or not, as they were.
    Polarity = 1.0, 2.0;
    /// Slots that the part has never been without.
    Missing = -2.0, 1.0;
    /// Parts that repeat an earlier part's name.
    Repeats = -0.3, 1.0;
    /// Parts in all.
    Parts = 0.0, 1.0;
    /// Places at which the sentence was cut.
    Cuts = -0.5, 1.0;
    /// The log-probability of cutting there and nowhere else.
    Cutting = 0.7, 2.0;
    /// Clauses that are passed over as asides.
    Asides = -2.0, 1.0;
    /// How clear a meaning those had.
    AsideClarity = -3.0, 0.5;
    /// The chance that a clause's shape is wrong.
    Doubt = 0.0, 0.5;
    /// In a reading of several sets, the log-probability that each is said in company.
    Company = 0.2, 2.0;
    /// Clauses that say nothing new.
    Echoes = -0.5, 1.0;
    /// The player said the same last time.
    Again = 0.0, 1.0;
    /// The cues from here on describe the turn, and are the same for all its readings: its unknown words.
    Unknown = 0.0, 1.5;
    /// The logarithm of its length.
    Length = 0.0, 2.0;
    /// How far its hypotheses agree.
    Agreement = 0.0, 1.0;
    /// The best score of any reading, before training.
    Best = 0.0, 3.0;
    /// The fewest strangers in a good reading, as a share of the words.
    Strangeness = 0.0, 0.3;
    /// The logarithm of how often the corpus has these very words.
    Familiar = 0.0, 2.0;
    /// This reading stands for "none of these".
    Nothing = -6.0, 1.0;
}

pub(super) const CUE_COUNT: usize = CUES.len().next_multiple_of(4);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Evidence([f32; CUE_COUNT]);

impl Default for Evidence {
    fn default() -> Self {
        Self([0.0; CUE_COUNT])
    }
}

impl Evidence {
    /// The score before training. It picks the readings worth weighing, and carries a corpus too small to teach more.
    pub fn first_impression(&self) -> f32 {
        self.0.iter().zip(CUES).map(|(value, (start, _))| value * start).sum()
    }

    /// Each cue in units of its usual size.
    pub fn scaled(&self) -> [f32; CUE_COUNT] {
        std::array::from_fn(|cue| CUES.get(cue).map_or(0.0, |(_, unit)| self.0[cue] / unit))
    }

    pub fn add(&mut self, other: &Self) {
        super::keys::add(&mut self.0, &other.0, 1.0);
    }
}

impl Index<Cue> for Evidence {
    type Output = f32;

    fn index(&self, cue: Cue) -> &f32 {
        &self.0[cue as usize]
    }
}

impl IndexMut<Cue> for Evidence {
    fn index_mut(&mut self, cue: Cue) -> &mut f32 {
        &mut self.0[cue as usize]
    }
}
