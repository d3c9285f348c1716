//! Attention over the audio, and over the tokens so far.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::super::fault::Fault;
use super::{add, vectorised};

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

/// The keys and values of the audio's positions, packed head by head.
pub struct Memory {
    heads: Vec<(PackedBMatrix<f32>, PackedBMatrix<f32>)>,
    /// The logarithm of how many positions each one stands for.
    emphasis: Vec<f32>,
}

impl Memory {
    /// Packs a matrix with a row for each `emphasis`, every row ending in a key and a value of `width` numbers.
    pub fn new(rows: &[f32], width: usize, emphasis: &[f32]) -> Result<Self, Fault> {
        let stride = rows.len() / emphasis.len();
        let head = |head: usize| {
            let key = stride - 2 * width + head * HEAD;
            let (keys, values) = (columns(rows, stride, key)?, columns(rows, stride, key + width)?);
            Ok(KERNEL.with(|kernel| (kernel.prepack_b(keys.transposed()), kernel.prepack_b(values))))
        };
        let heads = (0..width / HEAD).into_par_iter().map(head).collect::<Result<_, Fault>>()?;
        Ok(Self { heads, emphasis: emphasis.to_vec() })
    }

    /// The mix of values for each of `rows`, which are `stride` long and begin with a query.
    pub fn attend(&self, rows: &[f32], stride: usize) -> Result<Vec<f32>, Fault> {
        let heads = (0..self.heads.len()).into_par_iter().map(|head| self.attend_with(head, rows, stride));
        let heads = heads.collect::<Result<Vec<_>, _>>()?;
        let mut mixed = Vec::with_capacity(rows.len() / stride * heads.len() * HEAD);
        for row in 0..rows.len() / stride {
            heads.iter().for_each(|head| mixed.extend_from_slice(&head[row * HEAD..][..HEAD]));
        }
        Ok(mixed)
    }

    fn attend_with(&self, head: usize, rows: &[f32], stride: usize) -> Result<Vec<f32>, Fault> {
        let (keys, values) = (GemmInputB::Packed(&self.heads[head].0), GemmInputB::Packed(&self.heads[head].1));
        let mut mixed = vec![0.0; rows.len() / stride * HEAD];
        for (rows, mixed) in rows.chunks(BLOCK * stride).zip(mixed.chunks_mut(BLOCK * HEAD)) {
            let shape = [rows.len() / stride, self.emphasis.len()];
            let queries = GemmInputA::Unpacked(columns(rows, stride, head * HEAD)?);
            let mut scores = Box::new_uninit_slice(shape[0] * shape[1]);
            let options = GemmUninitOptions { alpha: SCALE, ..Default::default() };
            let scores = KERNEL.with(|kernel| kernel.gemm_uninit(&mut scores, queries, keys, options))?;
            for row in scores.chunks_exact_mut(shape[1]) {
                add(row, &self.emphasis);
                Softmax::new_mut(row).dispatch();
            }
            let shares = GemmInputA::Unpacked(Matrix::try_from_data(shape, &*scores)?);
            KERNEL.with(|kernel| kernel.gemm(mixed, shares, values, GemmOptions::default()))?;
        }
        Ok(mixed)
    }
}

/// Self-attention for the last row of `trail`, which lists the rows of `cache` that it may see.
///
/// Each row of the cache is a query, a key and a value, all as wide as `mixed`.
pub fn attend_along(cache: &[f32], trail: &[usize], mixed: &mut [f32]) {
    const LANES: usize = 16;
    let Some(&own) = trail.last() else { return };
    let heads = mixed.len() / HEAD;
    let (cache, _) = cache.as_chunks::<HEAD>();
    let mut shares = vec![0.0; trail.len()];
    vectorised(
        #[inline(always)]
        || {
            for (head, mixed) in mixed.as_chunks_mut::<HEAD>().0.iter_mut().enumerate() {
                let part = |row: usize, part: usize| &cache[(row * 3 + part) * heads + head];
                let query = part(own, 0);
                for (share, &row) in shares.iter_mut().zip(trail) {
                    let (key, mut sums) = (part(row, 1), [0.0; LANES]);
                    for (query, key) in query.as_chunks::<LANES>().0.iter().zip(key.as_chunks::<LANES>().0) {
                        (0..LANES).for_each(|lane| sums[lane] += query[lane] * key[lane]);
                    }
                    *share = sums.iter().sum::<f32>() * SCALE;
                }
                Softmax::new_mut(&mut shares).dispatch();
                let mut sums = [0.0; HEAD];
                for (share, &row) in shares.iter().zip(trail) {
                    sums.iter_mut().zip(part(row, 2)).for_each(|(sum, value)| *sum += share * value);
                }
                *mixed = sums;
            }
        },
    );
}
