//! Which shape of meaning is it? One hidden layer over the words and the circumstances.
//!
//! The same layer is trained to answer from both, from the words alone and from the circumstances alone.

use super::keys::{Bag, Key, add, dot, normalise};
use super::shapes::Shapes;
use fastrand::Rng;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const WIDTH: usize = 64;

/// About how many lessons are gone through, repeats included, if that makes a fair number of epochs.
const STEPS: usize = 130_000;

/// The share of features left out of each step, which stops the network from leaning on any one of them.
const DROPOUT: f32 = 0.4;

const EMBEDDING_RATE: f32 = 0.08;
const OUTPUT_RATE: f32 = 0.06;

/// The sum of some features' embeddings.
pub(super) type Vector = [f32; WIDTH];

/// Features as rows of the embedding table.
type Rows = Vec<(u32, f32)>;

/// One turn to learn from.
pub(super) struct Lesson<'a> {
    pub words: Option<Bag>,
    pub circumstances: Option<&'a Bag>,
    /// The circumstances are another turn's, so they foretell nothing by themselves.
    pub borrowed: bool,
    pub shape: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Network {
    rows: FxHashMap<Key, u32>,
    /// Starts with one bias row for each choice of inputs.
    embeddings: Vec<f32>,
    /// One row for each atom of [`Shapes`].
    outputs: Vec<f32>,
}

/// What the network makes of one input.
pub(super) struct Opinion {
    /// The log-probability of each shape that the corpus has.
    pub shapes: Vec<f32>,
    /// What each atom adds to the score of a shape.
    pub atoms: Vec<f32>,
    total: f32,
}

impl Opinion {
    /// The log-probability that a shape of these atoms would have, if the corpus had it.
    pub fn of(&self, atoms: &[u32]) -> f32 {
        (atoms.iter().map(|&atom| self.atoms[atom as usize]).sum::<f32>() - self.total).min(0.0)
    }
}

/// For the circumstances alone, the words alone, and both.
const BIAS_ROWS: usize = 3;

impl Network {
    pub fn embed(&self, bag: &[(Key, f32)]) -> Vector {
        // Finding all rows first lets the processor fetch them side by side.
        self.sum(&self.find(bag))
    }

    pub fn opinion(&self, shapes: &Shapes, words: Option<&Vector>, circumstances: Option<&Vector>) -> Opinion {
        self.answer(shapes, &self.hidden(words, circumstances).1)
    }

    fn find(&self, bag: &[(Key, f32)]) -> Rows {
        let mut rows = Vec::with_capacity(bag.len());
        rows.extend(bag.iter().filter_map(|(key, weight)| Some((*self.rows.get(key)?, *weight))));
        rows
    }

    fn sum(&self, rows: &[(u32, f32)]) -> Vector {
        let mut sum = [0.0; WIDTH];
        let table = self.embeddings.as_chunks::<WIDTH>().0;
        rows.iter().for_each(|&(row, weight)| add(&mut sum, &table[row as usize], weight));
        sum
    }

    /// The bias row for these inputs, and the hidden layer.
    fn hidden(&self, words: Option<&Vector>, circumstances: Option<&Vector>) -> (u32, Vector) {
        let bias = u32::from(words.is_some()) + u32::from(words.is_some() && circumstances.is_some());
        let mut hidden = self.sum(&[(bias, 1.0)]);
        words.into_iter().chain(circumstances).for_each(|input| add(&mut hidden, input, 1.0));
        (bias, hidden.map(|unit| unit.max(0.0)))
    }

    fn answer(&self, shapes: &Shapes, hidden: &Vector) -> Opinion {
        let atoms: Vec<f32> = self.outputs.as_chunks::<WIDTH>().0.iter().map(|row| dot(row, hidden)).collect();
        let mut shapes: Vec<f32> =
            shapes.all().iter().map(|shape| shape.atoms.iter().map(|&atom| atoms[atom as usize]).sum()).collect();
        Opinion { total: normalise(&mut shapes), shapes, atoms }
    }

    pub fn train(shapes: &Shapes, lessons: &[Lesson]) -> Self {
        let mut random = Rng::with_seed(1);
        let mut network = Self::untrained(shapes, lessons, &mut random);
        let mut found: Vec<_> = lessons
            .iter()
            .map(|lesson| {
                ([lesson.words.as_ref(), lesson.circumstances].map(|bag| bag.map(|bag| network.find(bag))), lesson)
            })
            .collect();
        let mut descent = Descent {
            embedding_squares: vec![0.01; network.embeddings.len() / WIDTH],
            output_squares: vec![1.0; shapes.atom_count()],
            pace: 1.0,
        };
        let epochs = (STEPS / lessons.len().max(1)).clamp(5, 20);
        let slowing = 1.0 / (epochs * lessons.len()) as f32;
        for _ in 0..epochs {
            random.shuffle(&mut found);
            for (inputs, lesson) in &found {
                let mut thin = |rows: &Rows| -> Rows {
                    let mut kept = Vec::with_capacity(rows.len());
                    kept.extend(
                        rows.iter()
                            .filter(|_| random.f32() >= DROPOUT)
                            .map(|&(row, weight)| (row, weight / (1.0 - DROPOUT))),
                    );
                    kept
                };
                let inputs = inputs.each_ref().map(|rows| rows.as_ref().map(&mut thin));
                descent.step(&mut network, shapes, &inputs, lesson, &mut random);
                descent.pace -= slowing;
            }
        }
        network
    }

    fn untrained(shapes: &Shapes, lessons: &[Lesson], random: &mut Rng) -> Self {
        /// Past this many lessons, a feature seen once is not worth its row.
        const PLENTY: usize = 20_000;
        let needed = 1 + lessons.len() / PLENTY;
        let (mut counts, mut rows) = (FxHashMap::<Key, usize>::default(), FxHashMap::default());
        for (key, _) in lessons.iter().flat_map(|lesson| lesson.words.iter().chain(lesson.circumstances)).flatten() {
            let count = counts.entry(*key).or_default();
            *count += 1;
            if *count == needed {
                rows.insert(*key, (BIAS_ROWS + rows.len()) as u32);
            }
        }
        let mut embeddings = vec![0.0; (BIAS_ROWS + rows.len()) * WIDTH];
        embeddings[..BIAS_ROWS * WIDTH].fill(0.2);
        let outputs = (0..shapes.atom_count() * WIDTH).map(|_| (random.f32() - 0.5) * 0.5).collect();
        Self { rows, embeddings, outputs }
    }
}

/// Adagrad with one sum of squares for each row, slowing to a halt.
struct Descent {
    embedding_squares: Vec<f32>,
    output_squares: Vec<f32>,
    pace: f32,
}

impl Descent {
    fn step(
        &mut self,
        network: &mut Network,
        shapes: &Shapes,
        inputs: &[Option<Rows>; 2],
        lesson: &Lesson,
        random: &mut Rng,
    ) {
        let sums = inputs.each_ref().map(|rows| rows.as_ref().map(|rows| network.sum(rows)));
        let [words, circumstances] = sums.each_ref().map(Option::as_ref);
        let mut slopes = [[0.0; WIDTH]; 2];
        let views = [
            (words.is_some() && circumstances.is_some(), [words, circumstances], 1.0),
            (words.is_some(), [words, None], 0.5),
            (circumstances.is_some() && !lesson.borrowed, [None, circumstances], 0.7),
        ];
        for (_, view, weight) in views.into_iter().filter(|(possible, ..)| *possible) {
            let (bias, mut hidden) = network.hidden(view[0], view[1]);
            // One unit in eight is silenced.
            let silent = random.u64(..) & random.u64(..) & random.u64(..);
            for (index, unit) in hidden.iter_mut().enumerate() {
                *unit *= 8.0 / 7.0 * (!silent >> index & 1) as f32;
            }
            let slope = self.correct_outputs(network, shapes, &hidden, lesson.shape, weight);
            self.correct_embeddings(network, &[(bias, 1.0)], &slope);
            for (sum, _) in slopes.iter_mut().zip(view).filter(|(_, input)| input.is_some()) {
                add(sum, &slope, 1.0);
            }
        }
        for (rows, slope) in inputs.iter().zip(&slopes) {
            self.correct_embeddings(network, rows.as_deref().unwrap_or_default(), slope);
        }
    }

    /// Returns the slope of the loss at the hidden layer.
    fn correct_outputs(
        &mut self,
        network: &mut Network,
        shapes: &Shapes,
        hidden: &Vector,
        right: usize,
        weight: f32,
    ) -> Vector {
        let opinion = network.answer(shapes, hidden);
        let mut errors = vec![0.0; shapes.atom_count()];
        for (index, (shape, &score)) in shapes.all().iter().zip(&opinion.shapes).enumerate() {
            if score > -7.0 || index == right {
                let error = weight * (score.exp() - f32::from(index == right));
                shape.atoms.iter().for_each(|&atom| errors[atom as usize] += error);
            }
        }
        let (mut slope, size) = ([0.0; WIDTH], dot(hidden, hidden) / WIDTH as f32);
        let rate = OUTPUT_RATE * self.pace;
        let rows = network.outputs.as_chunks_mut::<WIDTH>().0.iter_mut().zip(&mut self.output_squares);
        for ((row, squares), error) in rows.zip(errors).filter(|(_, error)| error.abs() > 1e-4) {
            add(&mut slope, row, error);
            *squares += error * error * size;
            add(row, hidden, -rate * error / squares.sqrt());
        }
        std::array::from_fn(|unit| if hidden[unit] > 0.0 { slope[unit] } else { 0.0 })
    }

    fn correct_embeddings(&mut self, network: &mut Network, rows: &[(u32, f32)], slope: &Vector) {
        let size = dot(slope, slope) / WIDTH as f32;
        if size < 1e-8 {
            return;
        }
        let (table, rate) = (network.embeddings.as_chunks_mut::<WIDTH>().0, EMBEDDING_RATE * self.pace);
        for &(row, weight) in rows {
            let squares = &mut self.embedding_squares[row as usize];
            *squares += weight * weight * size;
            add(&mut table[row as usize], slope, -rate * weight / squares.sqrt());
        }
    }
}
