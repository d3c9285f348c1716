//! Attention over the audio, and over the tokens so far.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, GemmUninitOptions, PackedBMatrix};
use rten_tensor::Matrix;

use super::super::fault::Fault;
use super::simd::{add, softmax, sum, vectorised};

/// The width of an attention head in every Whisper model.
pub const HEAD: usize = 64;
/// One over the square root of [`HEAD`].
const SCALE: f32 = 0.125;
/// Queries scored at a time, few enough for their scores to stay in the cache.
const BLOCK: usize = 60;

thread_local!(static KERNEL: GemmExecutor = GemmExecutor::new());

/// The [`HEAD`] columns from `first` of a matrix whose rows are `stride` long.
fn columns(matrix: &[f32], stride: usize, first: usize) -> Result<Matrix<'_>, Fault> {
    Ok(Matrix::from_slice_with_strides([matrix.len() / stride, HEAD], &matrix[first..], [stride, 1])?)
}

/// What a query may look at.
#[derive(Clone, Copy)]
pub enum Sight<'a> {
    /// The whole memory, each position's score raised by its entry here.
    Weighted(&'a [f32]),
    /// The memory up to the query's own position.
    Causal,
    /// The whole memory, and for each query the rows of `cache` on its trail. A row is a query, a key and a value.
    Branching { cache: &'a [f32], trails: &'a [&'a [usize]] },
}

/// Keys and values that many queries share, packed head by head.
pub struct Memory {
    heads: Vec<(PackedBMatrix<f32>, PackedBMatrix<f32>)>,
}

impl Memory {
    /// Packs rows that are `stride` long and end in a key and a value of `width` numbers each.
    pub fn new(rows: &[f32], stride: usize, width: usize) -> Result<Self, Fault> {
        let head = |head: usize| {
            let key = stride - 2 * width + head * HEAD;
            let (keys, values) = (columns(rows, stride, key)?, columns(rows, stride, key + width)?);
            Ok(KERNEL.with(|kernel| (kernel.prepack_b(keys.transposed()), kernel.prepack_b(values))))
        };
        Ok(Self { heads: (0..width / HEAD).into_par_iter().map(head).collect::<Result<_, Fault>>()? })
    }

    /// How many positions it holds.
    pub fn positions(&self) -> usize {
        self.heads[0].0.cols()
    }

    /// The mix of values for each of `rows`, which are `stride` long and begin with a query.
    pub fn attend(&self, rows: &[f32], stride: usize, sight: Sight) -> Result<Vec<f32>, Fault> {
        let heads = (0..self.heads.len()).into_par_iter().map(|head| self.attend_with(head, rows, stride, sight));
        let heads = heads.collect::<Result<Vec<_>, _>>()?;
        let mut mixed = Vec::with_capacity(rows.len() / stride * heads.len() * HEAD);
        for row in 0..rows.len() / stride {
            heads.iter().for_each(|head| mixed.extend_from_slice(&head[row]));
        }
        Ok(mixed)
    }

    fn attend_with(&self, head: usize, rows: &[f32], stride: usize, sight: Sight) -> Result<Vec<[f32; HEAD]>, Fault> {
        let (keys, values) = (GemmInputB::Packed(&self.heads[head].0), GemmInputB::Packed(&self.heads[head].1));
        let mut mixed = vec![[0.0; HEAD]; rows.len() / stride];
        for (block, (rows, mixed)) in rows.chunks(BLOCK * stride).zip(mixed.chunks_mut(BLOCK)).enumerate() {
            let shape = [mixed.len(), self.positions()];
            let queries = GemmInputA::Unpacked(columns(rows, stride, head * HEAD)?);
            let mut scores = Box::new_uninit_slice(shape[0] * shape[1]);
            let options = GemmUninitOptions { alpha: SCALE, ..Default::default() };
            let scores = KERNEL.with(|kernel| kernel.gemm_uninit(&mut scores, queries, keys, options))?;
            for ((scores, mixed), query) in scores.chunks_exact_mut(shape[1]).zip(&mut *mixed).zip(block * BLOCK..) {
                match sight {
                    Sight::Weighted(emphasis) => {
                        add(scores, emphasis);
                        softmax(scores);
                    }
                    Sight::Causal => {
                        let (past, future) = scores.split_at_mut(query + 1);
                        future.fill(0.0);
                        softmax(past);
                    }
                    Sight::Branching { cache, trails } => {
                        let (cache, heads) = (cache.as_chunks().0, self.heads.len());
                        *mixed = share_with_trail(scores, trails[query], |row, part| {
                            &cache[(row * 3 + part) * heads + head]
                        });
                    }
                }
            }
            let shares = GemmInputA::Unpacked(Matrix::try_from_data(shape, &*scores)?);
            let options = GemmOptions { beta: 1.0, ..Default::default() };
            KERNEL.with(|kernel| kernel.gemm(mixed.as_flattened_mut(), shares, values, options))?;
        }
        Ok(mixed)
    }
}

/// Turns `scores` into shares of a softmax that also spans the rows on `trail`, and returns those rows' mix.
///
/// `part` gives a row's query (0), key (1) or value (2). The query is that of the trail's last row.
fn share_with_trail<'a>(
    scores: &mut [f32],
    trail: &[usize],
    part: impl Fn(usize, usize) -> &'a [f32; HEAD],
) -> [f32; HEAD] {
    let mut shares = Vec::with_capacity(scores.len() + trail.len());
    shares.extend_from_slice(scores);
    vectorised(
        #[inline(always)]
        || {
            let query = part(trail[trail.len() - 1], 0);
            for &row in trail {
                let mut products = *part(row, 1);
                products.iter_mut().zip(query).for_each(|(key, query)| *key *= query);
                shares.push(SCALE * sum(&products, |product| product));
            }
            softmax(&mut shares);
            let (of_memory, of_trail) = shares.split_at(scores.len());
            scores.copy_from_slice(of_memory);
            let mut mixed = [0.0; HEAD];
            for (share, &row) in of_trail.iter().zip(trail) {
                mixed.iter_mut().zip(part(row, 2)).for_each(|(sum, value)| *sum += share * value);
            }
            mixed
        },
    )
}
