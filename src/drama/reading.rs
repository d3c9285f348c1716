//! Reads the plot, the actions and the evaluation, which need no scenario.

use super::evaluation::Features;
use super::needs::Needs;
use super::points::{MAX_PLOT_POINTS, Points};
use super::story::{Kind, MAX_ACTIONS, ManagerAction, PlotPoint, Story};
use super::written::{Text, Texts, Written, WrittenAction, WrittenPoint};
use crate::moves::Name;
use crate::scenario::{Faults, TomlFile};
use crate::world::{RuleReader, Vocabulary};
use smol_str::format_smolstr;
use std::ops::RangeInclusive;
use toml::Spanned;

/// The version of `story.toml` that this program reads.
const FORMAT: u32 = 1;
/// How many times likelier a hint makes its plot point, unless it says.
const STRENGTH: f32 = 4.0;
/// The weights without an `[evaluation]`.
const WEIGHTS: Features = Features {
    location_flow: 1.0,
    thought_flow: 1.0,
    motivation: 1.0,
    plot_mixing: 1.0,
    plot_homing: 1.0,
    choices: 0.5,
    manipulativity: 0.5,
};
/// The paper's synthetic actions, for every plot point.
const SYNTHETIC: [Kind; 4] = [Kind::Cause, Kind::Hint, Kind::TemporarilyDeny, Kind::Reenable];

/// How likely the player is to notice an action, unless it says.
fn manipulation_of(kind: Kind) -> f32 {
    match kind {
        Kind::Cause => 0.6,
        Kind::Deny => 0.5,
        Kind::TemporarilyDeny => 0.3,
        Kind::Hint => 0.2,
        Kind::Reenable => 0.1,
    }
}

impl Story {
    /// Reads a story's file and adds its faults to `faults`; `None` if any is an error.
    pub fn read(file: &TomlFile, faults: &mut Faults) -> Option<Self> {
        Self::from_written(&file.parse(faults)?, file, faults)
    }

    pub(super) fn from_written(written: &Written, file: &TomlFile, faults: &mut Faults) -> Option<Self> {
        let errors = faults.error_count();
        let names = written.plot.keys().map(|name| name.get_ref().clone()).collect();
        let story = Reader { text: RuleReader::new(file, Vocabulary::default(), faults), written, names }.story();
        let story = story.filter(|_| faults.error_count() == errors)?;
        super::soundness::check(&story, file.name, faults);
        (faults.error_count() == errors).then_some(story)
    }
}

struct Reader<'a> {
    text: RuleReader<'a>,
    written: &'a Written,
    names: Vec<Name>,
}

impl Reader<'_> {
    fn story(&mut self) -> Option<Story> {
        let written = self.written;
        if let Some((offset, problem, fix)) = self.refusal() {
            self.text.error(offset, problem, fix);
            return None;
        }
        written.plot.keys().chain(written.actions.keys()).for_each(|name| self.check_name(name));
        let mut plot: Vec<_> = written.plot.iter().map(|(name, point)| self.plot_point(name, point)).collect();
        let mut actions: Vec<_> = written.actions.iter().filter_map(|(name, it)| self.action(name, it)).collect();
        for (target, point) in plot.iter().enumerate().filter(|_| written.synthetic) {
            actions.extend(SYNTHETIC.map(|kind| ManagerAction {
                name: format_smolstr!("{}_{}", kind.key(), point.name),
                line: point.line,
                kind,
                target,
                needs: Needs::nothing(),
                strength: if kind == Kind::Hint { STRENGTH } else { 1.0 },
                manipulation: manipulation_of(kind),
            }));
        }
        let named: Vec<_> = plot.iter().map(|point| point.needs.named()).collect();
        for (index, point) in plot.iter_mut().enumerate() {
            point.dependants =
                (0..named.len()).filter(|it| (named[*it].after | named[*it].before).contains(index)).collect();
            point.actions = (0..actions.len()).filter(|action| actions[*action].target == index).collect();
        }
        Some(Story {
            name: written.name.clone(),
            variety: self.number("variety", &written.variety, 0.0..=1.0).unwrap_or(0.0),
            plot,
            actions,
            endings: self.those(|point| point.ending),
            weights: self.weights(),
        })
    }

    /// Why the file is not read any further.
    fn refusal(&self) -> Option<(usize, String, &'static str)> {
        let Written { format, plot, actions, synthetic, .. } = self.written;
        let action_count = actions.len() + if *synthetic { SYNTHETIC.len() * plot.len() } else { 0 };
        if let Some(format) = format.as_ref().filter(|format| *format.get_ref() != FORMAT) {
            let problem = format!("the story is in format {}, and this program reads {FORMAT}", format.get_ref());
            Some((format.span().start, problem, "upgrade Tableside, or write `format = 1`"))
        } else if plot.is_empty() {
            Some((0, "the story has no plot points".into(), "add one, as a table such as [plot.find_key]"))
        } else if let Some((name, _)) = plot.get_index(MAX_PLOT_POINTS) {
            let problem = format!("the story has {} plot points, and the limit is {MAX_PLOT_POINTS}", plot.len());
            Some((name.span().start, problem, "keep those that bear on its quality"))
        } else {
            let problem = format!("the story has {action_count} actions, and the limit is {MAX_ACTIONS}");
            let (last, _) = actions.last().filter(|_| action_count > MAX_ACTIONS)?;
            Some((last.span().start, problem, "remove some"))
        }
    }

    /// A name is also a fact, a meaning and a word of a prerequisite.
    fn check_name(&mut self, name: &Spanned<Name>) {
        let (offset, text) = (name.span().start, name.get_ref());
        let parsed = Vocabulary::default().condition(text);
        if parsed.ok().is_none_or(|condition| condition.bare_name() != Some(text)) {
            self.text.error(offset, format!("`{text}` cannot be a name"), "use one word of letters, digits and _");
        }
    }

    fn plot_point(&mut self, name: &Spanned<Name>, written: &WrittenPoint) -> PlotPoint {
        let needs = self.needs(&written.needs);
        let sharing = |labels: fn(&WrittenPoint) -> &Texts| {
            let own: rustc_hash::FxHashSet<_> = labels(written).0.iter().map(Text::get_ref).collect();
            self.those(|other| labels(other).0.iter().any(|label| own.contains(label.get_ref())))
        };
        let (same_location, same_thought) = (sharing(|point| &point.location), sharing(|point| &point.thought));
        let same_subplot = sharing(|point| &point.subplot);
        let in_subplots = self.those(|other| !other.subplot.0.is_empty() && !written.subplot.0.is_empty());
        let motives = match &written.motivated_by {
            Some(names) => names.0.iter().filter_map(|name| self.find(name.get_ref(), name.span().start)).collect(),
            None => needs.named().after,
        };
        PlotPoint {
            name: name.get_ref().clone(),
            line: self.text.line(name.span().start),
            needs,
            same_location,
            same_thought,
            same_subplot,
            other_subplot: in_subplots - same_subplot,
            motives,
            dependants: Points::default(),
            actions: Vec::new(),
        }
    }

    fn action(&mut self, name: &Spanned<Name>, written: &WrittenAction) -> Option<ManagerAction> {
        let (offset, name) = (name.span().start, name.get_ref().clone());
        let [(kind, target)] = written.aims()[..] else {
            let fix = "give it one of `cause`, `deny`, `temporarily_deny`, `reenable` and `hint`, with a plot point";
            self.text.error(offset, format!("the action `{name}` must do exactly one thing"), fix);
            return None;
        };
        if self.names.contains(&name) {
            self.text.error(offset, format!("`{name}` names both a plot point and an action"), "rename the action");
        }
        if let Some(strength) = written.strength.as_ref().filter(|_| kind != Kind::Hint) {
            self.text.error(strength.span().start, "only a hint has a `strength`", "remove it");
        }
        let strength = self.number("strength", &written.strength, 1.0..=1000.0);
        Some(ManagerAction {
            name,
            line: self.text.line(offset),
            kind,
            needs: self.needs(&written.needs),
            strength: strength.unwrap_or(if kind == Kind::Hint { STRENGTH } else { 1.0 }),
            manipulation: self
                .number("manipulation", &written.manipulation, 0.0..=1.0)
                .unwrap_or(manipulation_of(kind)),
            target: self.find(target.get_ref(), target.span().start)?,
        })
    }

    /// All of the texts must hold.
    fn needs(&mut self, texts: &Texts) -> Needs {
        texts.0.iter().fold(Needs::nothing(), |all, text| {
            let (offset, condition) = (text.span().start, self.text.condition(text));
            let read = Needs::of(&condition, true, &mut |name| self.find(name, offset).into_iter().collect());
            let report = |error| self.text.error(offset, error, "write it as in `a & (b | c) & not d`");
            read.and_then(|needs| all.and(&needs)).map_err(report).unwrap_or(all)
        })
    }

    fn weights(&mut self) -> Features {
        let Some(written) = &self.written.evaluation else { return normalised(WEIGHTS) };
        let each = written.get_ref().each();
        if !each.iter().all(|weight| (0.0..=1e6).contains(weight)) || each.iter().sum::<f32>() < 1e-6 {
            let problem = "the weights must be from 0 to a million, and not all 0";
            self.text.error(written.span().start, problem, "write, for example, `motivation = 1`");
        }
        normalised(*written.get_ref())
    }

    fn number(&mut self, key: &str, written: &Option<Spanned<f32>>, range: RangeInclusive<f32>) -> Option<f32> {
        let number = written.as_ref()?;
        if !range.contains(number.get_ref()) {
            let problem = format!("`{key}` is {}", number.get_ref());
            self.text.error(number.span().start, problem, format!("make it from {} to {}", range.start(), range.end()));
        }
        Some(*number.get_ref())
    }

    fn find(&mut self, name: &str, offset: usize) -> Option<usize> {
        self.text.require("plot point", name, offset, self.names.iter());
        self.names.iter().position(|known| known == name)
    }

    fn those(&self, is_one: impl Fn(&WrittenPoint) -> bool) -> Points {
        self.written.plot.values().enumerate().filter(|(_, point)| is_one(point)).map(|(index, _)| index).collect()
    }
}

fn normalised(weights: Features) -> Features {
    let total: f32 = weights.each().iter().sum();
    Features::from_each(weights.each().map(|weight| weight / total))
}
