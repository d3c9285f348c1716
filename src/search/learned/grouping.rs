//! Which of the values that were heard belong together? "Two ropes and a lamp" is two parts.

use super::sentence::Token;
use super::shapes::{Shape, Shapes};
use crate::corpus::ValueKind;
use crate::moves::{Name, Part};

/// A value, the role that it was given and where it was said.
#[derive(Clone, Copy)]
struct Placed<'a> {
    role: usize,
    value: &'a Name,
    at: usize,
}

/// The parts of a shape, filled with exactly the values in these words, in whatever combination they come.
///
/// `fit` scores a value in a role. `None` if a part that needs a value gets none.
pub(super) fn as_heard(
    shape: &Shape,
    tokens: &[Token],
    shapes: &Shapes,
    fit: impl Fn(usize, &Name) -> f32,
) -> Option<Vec<Part>> {
    let mut sets: Vec<usize> = Vec::new();
    shape.frames.iter().for_each(|(set, _)| sets.extend((!sets.contains(set)).then_some(set)));
    let roles = || sets.iter().flat_map(|&set| shapes.sets[set].roles.iter().copied());
    let expected = |role| shape.frames.iter().any(|(_, roles)| roles.contains(&role));
    let placed = tokens.iter().enumerate().filter_map(|(at, token)| {
        let options =
            roles().filter_map(|role| Some(Placed { role, value: token.value(shapes.roles[role].list)?, at }));
        let score = |option: &Placed| fit(option.role, option.value) + if expected(option.role) { 5.0 } else { 0.0 };
        options.max_by(|a, b| score(a).total_cmp(&score(b)))
    });
    let placed: Vec<_> = placed.filter(|placed| !shapes.goes_without_saying(placed.role, placed.value)).collect();
    let mut parts = Vec::new();
    for &set in &sets {
        let own: Vec<_> = placed.iter().copied().filter(|placed| shapes.roles[placed.role].set == set).collect();
        if own.is_empty() && !shapes.sets[set].bare {
            return None;
        }
        for group in groups(&own, tokens, shapes) {
            let part = shapes.part(set, group.iter().map(|placed| (placed.role, placed.value.clone())));
            parts.extend((!parts.contains(&part)).then_some(part));
        }
    }
    Some(parts)
}

/// Cuts a run of values wherever one cannot share a part with an earlier one.
fn groups<'a, 'b>(placed: &'a [Placed<'b>], tokens: &[Token], shapes: &Shapes) -> Vec<&'a [Placed<'b>]> {
    // How plainly a new thing starts at a value: after "and" or a comma, and hardly ever after its own quantity.
    let seam = |next: usize| {
        let (before, after) = (placed[next - 1], placed[next]);
        let gap = &tokens[before.at + 1..=after.at];
        2 * i32::from(gap.iter().any(Token::is_conjunction)) + i32::from(gap.iter().any(|token| token.after_pause))
            - i32::from(shapes.roles[before.role].list == ValueKind::Number)
    };
    let (mut groups, mut start) = (Vec::new(), 0);
    for next in 1..placed.len() {
        let role = &shapes.roles[placed[next].role];
        // Slots that have never met still share a part, unless the corpus keeps such things in parts of their own.
        let clashes = |&earlier: &usize| {
            let other = placed[earlier].role;
            let counts = [role, &shapes.roles[other]].iter().any(|role| role.list == ValueKind::Number);
            let strangers = !counts && !role.partners.contains(&other) && role.partners.len() < 3;
            let is_listed = role.partners.is_empty() && (earlier + 1..=next).any(|at| seam(at) >= 2);
            other == placed[next].role || strangers && (shapes.sets[role.set].repeats || is_listed)
        };
        if let Some(cut) =
            (start..next).rfind(clashes).and_then(|earlier| (earlier + 1..=next).max_by_key(|&at| seam(at)))
        {
            groups.push(&placed[start..cut]);
            start = cut;
        }
    }
    groups.push(&placed[start..]);
    groups
}
