//! Linear layers in 8-bit integers: a quarter of the memory traffic, and four products to an instruction.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_tensor::Matrix;

use super::super::{checkpoint::Checkpoint, fault::Fault};
use super::simd::{greatest, rounded_byte, vectorised};

/// Rows multiplied at a time, few enough for their products to stay in the cache.
const BLOCK: usize = 64;

thread_local!(static KERNEL: GemmExecutor<u8, i8, i32> = GemmExecutor::new());

/// A matrix of bytes with a scale for each row.
#[derive(Default)]
pub struct Quantised {
    values: Vec<i8>,
    scales: Vec<f32>,
}

impl Quantised {
    /// Rounds a row and appends it.
    pub fn push(&mut self, row: &[f32]) {
        // Without VNNI, x86 sums pairs of products in 16 bits, which only 7-bit weights cannot overflow.
        let largest = if KERNEL.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        let scale = greatest(row, f32::abs).max(1e-20) / largest;
        self.values.extend(row.iter().map(|value| rounded_byte(value * scale.recip()) as i8));
        self.scales.push(scale);
    }

    /// A row's numbers.
    pub fn row(&self, index: usize) -> impl Iterator<Item = f32> {
        let (width, scale) = (self.values.len() / self.scales.len(), self.scales[index]);
        self.values[index * width..][..width].iter().map(move |&value| f32::from(value) * scale)
    }
}

/// Weights, packed for the processor's kernel, and a bias.
pub struct Linear {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// A layer with an output for each row of `weights`, and no bias.
    pub fn new(weights: &Quantised) -> Result<Self, Fault> {
        let outputs = weights.scales.len();
        let matrix = Matrix::try_from_data([outputs, weights.values.len() / outputs], weights.values.as_slice())?;
        Ok(Self {
            weights: KERNEL.with(|kernel| kernel.prepack_b(matrix.transposed())),
            scales: weights.scales.clone(),
            bias: vec![0.0; outputs],
        })
    }

    /// Loads layers that share an input as one layer, their outputs side by side.
    pub fn load(checkpoint: &Checkpoint, prefix: &str, names: &[&str], shape: &[usize]) -> Result<Self, Fault> {
        let (mut weights, mut bias) = (Quantised::default(), Vec::new());
        for &name in names {
            checkpoint.read_rows(&format!("{prefix}.{name}.weight"), shape, |_, row| weights.push(row))?;
            bias.extend(match name {
                "k_proj" => vec![0.0; shape[0]], // Softmax would cancel a bias on keys, so Whisper has none.
                _ => checkpoint.tensor(&format!("{prefix}.{name}.bias"), &shape[..1])?,
            });
        }
        Ok(Self { bias, ..Self::new(&weights)? })
    }

    /// How many numbers a row of input becomes.
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// The layer's output for each row of `input`.
    pub fn apply(&self, input: &[f32]) -> Result<Vec<f32>, Fault> {
        let inputs = self.weights.rows();
        let mut output = vec![0.0; input.len() / inputs * self.outputs()];
        input
            .par_chunks(BLOCK * inputs)
            .zip(output.par_chunks_mut(BLOCK * self.outputs()))
            .try_for_each(|(input, output)| self.apply_to_block(input, output))?;
        Ok(output)
    }

    fn apply_to_block(&self, input: &[f32], output: &mut [f32]) -> Result<(), Fault> {
        let inputs = self.weights.rows();
        let (mut bytes, mut steps, mut zero_points) = (vec![0; input.len()], Vec::new(), Vec::new());
        vectorised(
            #[inline(always)]
            || {
                for (row, bytes) in input.chunks_exact(inputs).zip(bytes.chunks_exact_mut(inputs)) {
                    let (below, above) =
                        (greatest(row, |value| -value).max(0.0), greatest(row, |value| value).max(0.0));
                    // One level is spare, for the rounding of the zero point.
                    let levels = 254.0 / (below + above).max(1e-20);
                    let zero_point = (below * levels).ceil();
                    for (byte, value) in bytes.iter_mut().zip(row) {
                        *byte = rounded_byte(value * levels + zero_point);
                    }
                    steps.push(levels.recip());
                    zero_points.push(zero_point as u8);
                }
            },
        );
        let rows = GemmInputA::Unpacked(Matrix::try_from_data([steps.len(), inputs], bytes.as_slice())?);
        let options =
            GemmUninitOptions { a_quant: Some(QuantParams { zero_point: &zero_points }), ..Default::default() };
        let mut sums = Box::new_uninit_slice(output.len());
        let sums =
            KERNEL.with(|kernel| kernel.gemm_uninit(&mut sums, rows, GemmInputB::Packed(&self.weights), options))?;
        let rows = output.chunks_exact_mut(self.outputs()).zip(sums.chunks_exact(self.outputs())).zip(steps);
        vectorised(
            #[inline(always)]
            || {
                for ((output, sums), step) in rows {
                    for (((value, &sum), scale), bias) in output.iter_mut().zip(sums).zip(&self.scales).zip(&self.bias)
                    {
                        *value = sum as f32 * step * scale + bias;
                    }
                }
            },
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integer_products_are_close_to_exact_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut matrix = |rows: usize| (0..rows * 1100).map(|_| random.f32() - 0.3).collect::<Vec<_>>();
        let (weights, input) = (matrix(37), matrix(BLOCK + 1));
        let mut quantised = Quantised::default();
        weights.chunks(1100).for_each(|row| quantised.push(row));
        let output = Linear::new(&quantised).unwrap().apply(&input).unwrap();
        for (row, output) in input.chunks(1100).zip(output.chunks(37)) {
            for (weights, value) in weights.chunks(1100).zip(output) {
                let exact: f32 = row.iter().zip(weights).map(|(a, b)| a * b).sum();
                assert!((exact - value).abs() < 0.25, "{exact} against {value}");
            }
        }
    }
}
