//! Hypotheses as rivals. A model that has only seen single sentences would read a whole list as one long sentence,
//! and find in it the first one's request together with a value from the third.

use super::Interpretation;

/// How likely each of the best hypotheses is to be what was said, before its sense is weighed.
const PRIORS: [f32; 4] = [1.0, 0.25, 0.12, 0.06];

/// Reads the best hypotheses one by one, and pools their meanings. One that makes little sense counts for little.
pub(super) fn weigh<'a>(
    alternatives: &'a [String],
    mut read: impl FnMut(&'a [String]) -> Vec<Interpretation>,
) -> Vec<Interpretation> {
    let spoken = alternatives.chunks(1).filter(|one| one.iter().any(|text| !text.trim().is_empty()));
    let (mut pooled, mut total) = (Vec::<Interpretation>::new(), 0.0);
    for (hypothesis, prior) in spoken.zip(PRIORS) {
        let readings = read(hypothesis);
        let weight = prior * readings.first().map_or(0.0, |best| best.probability);
        for reading in readings {
            let probability = weight * reading.probability;
            match pooled.iter_mut().find(|known| known.meaning == reading.meaning) {
                Some(known) => known.probability += probability,
                None => pooled.push(Interpretation { probability, ..reading }),
            }
        }
        total += weight;
    }
    if total <= 0.0 {
        return read(&[]);
    }
    pooled.iter_mut().for_each(|it| it.probability /= total);
    pooled.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    pooled
}
