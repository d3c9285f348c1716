//! A comparison, for a terminal.

use super::disagreement::Difference;
use super::scores::{BINS, Scores};
use super::{ComparisonReport, Results};
use std::fmt::{self, Formatter};

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HEADING: &str = "   mean  (95% interval)  median  (95% interval)  quality  distinct  overlap";

impl fmt::Display for ComparisonReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(first) = self.0.values().next() else { return Ok(()) };
        let Scores { games, variety, .. } = first.scores;
        writeln!(f, "Percentiles among the same player's unmanaged games; {games} games a row, at variety {variety}.")?;
        self.table(f, &first.player, |results| Some(&results.scores))?;
        for player in first.other_players.keys() {
            self.table(f, player, |results| results.other_players.get(player))?;
        }
        writeln!(f, "\nLast plot points, for {}", first.player)?;
        self.0.iter().try_for_each(|(name, results)| endings(f, name, &results.scores))?;
        self.disagreements(f)?;
        for (name, results) in self.0.iter().filter(|(_, results)| !results.dial.is_empty()) {
            writeln!(f, "\nThe variety dial, for {name}\n{:19}{HEADING}", "  variety")?;
            results.dial.iter().try_for_each(|scores| row(f, &scores.variety.to_string(), scores))?;
            writeln!(f)?;
            results.dial.iter().try_for_each(|scores| endings(f, &scores.variety.to_string(), scores))?;
        }
        Ok(())
    }
}

impl ComparisonReport {
    /// One player's scores and histograms.
    fn table<'a>(
        &'a self,
        f: &mut Formatter,
        player: &str,
        pick: impl Fn(&'a Results) -> Option<&'a Scores>,
    ) -> fmt::Result {
        let rows: Vec<_> = self.0.iter().filter_map(|(name, results)| Some((name, pick(results)?))).collect();
        writeln!(f, "\nPlayer: {player}\n{:19}{HEADING}", "  manager")?;
        rows.iter().try_for_each(|(name, scores)| row(f, name, scores))?;
        let is_used = |bin: &usize| rows.iter().any(|(_, scores)| scores.histogram[*bin] > 0);
        let bins = (0..BINS).find(is_used).unwrap_or(0)..(0..BINS).rfind(is_used).unwrap_or(0) + 1;
        let cell = if bins.len() <= 30 { 2 } else { 1 };
        let [from, to] = [bins.start, bins.end].map(|edge| edge as f32 / BINS as f32);
        writeln!(
            f,
            "\n{:20}{from:<4.2}{to:>width$.2}",
            "  quality",
            width = (cell * bins.len()).saturating_sub(2).max(5)
        )?;
        rows.iter().try_for_each(|(name, scores)| {
            let tallest = scores.histogram.iter().copied().fold(1, usize::max);
            let bars = scores.histogram[bins.clone()].iter().map(|count| BARS[(count * 8).div_ceil(tallest)]);
            writeln!(f, "  {name:18}|{}|", bars.flat_map(|bar| std::iter::repeat_n(bar, cell)).collect::<String>())
        })
    }

    fn disagreements(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "\nPlot points before two managers first disagree, and where they most often do")?;
        for (position, (name, results)) in self.0.iter().enumerate() {
            let later =
                results.first_disagreement.iter().filter(|(other, _)| self.0.get_index_of(*other) > Some(position));
            for (other, disagreement) in later {
                let place = match &disagreement.commonest {
                    Some(Difference { after: Some(after), ours, theirs }) => {
                        format!("after {after}: {ours} / {theirs}")
                    }
                    Some(Difference { after: None, ours, theirs }) => format!("at the start: {ours} / {theirs}"),
                    None => "they never do".into(),
                };
                writeln!(f, "  {:38}{:>4.1}  {place}", format!("{name} / {other}"), disagreement.after_plot_points)?;
            }
        }
        Ok(())
    }
}

fn endings(f: &mut Formatter, name: &str, scores: &Scores) -> fmt::Result {
    let percent = |count: usize| 100.0 * count as f32 / scores.games as f32;
    let shares: Vec<_> =
        scores.endings.iter().map(|(ending, count)| format!("{ending} {:.0}%", percent(*count))).collect();
    writeln!(f, "  {name:18}{}", shares.join(", "))
}

fn row(f: &mut Formatter, name: &str, scores: &Scores) -> fmt::Result {
    let Scores { mean_percentile: mean, median_percentile: median, mean_quality, distinct_stories, overlap, .. } =
        scores;
    let [of_mean, of_median] = [scores.mean_interval, scores.median_interval]
        .map(|interval| interval.map(|[low, high]| format!("({low:.1} to {high:.1})")).unwrap_or_default());
    write!(f, "  {name:18}{mean:>6.1} {of_mean:16}{median:>7.1} {of_median:16}")?;
    writeln!(f, "{mean_quality:>8.3}{distinct_stories:>10}{:>8.0}%", 100.0 * overlap)
}
