//! Finds the words for a meaning.

use super::render::Rendering;
use super::{Blank, DialogueLibrary, SignatureSet, Utterance, UtteranceId};
use crate::corpus::{ValueKind, english, is_negation, numbers};
use crate::moves::{Meaning, Name, Part};

/// How often a line of several parts must recur to be more typical than its parts joined.
const TYPICAL_COMPOUND: u32 = 3;

/// The ways to say one part, the most typical first. Each is written out only when asked for.
#[derive(Debug)]
pub struct Wordings<'a> {
    library: &'a DialogueLibrary,
    part: &'a Part,
    lines: &'a [String],
    templates: Vec<&'a Utterance>,
}

impl Wordings<'_> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.lines.len() + self.templates.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One of them.
    pub fn get(&self, index: usize) -> Option<String> {
        match index.checked_sub(self.lines.len()) {
            None => self.lines.get(index).map(|line| english::sentence(line)),
            Some(index) => Some(english::sentence(&self.library.say(self.templates.get(index)?, &[self.part]).text)),
        }
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = String> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

impl DialogueLibrary {
    /// The imitable wordings that say exactly this part's slots, filled with its values. With `verbatim`, instead the
    /// lines written for these very values, whether they say them or imply them.
    pub fn wordings<'a>(&'a self, actor: &str, part: &'a Part, verbatim: bool) -> Wordings<'a> {
        let mut found = Wordings { library: self, part, lines: &[], templates: Vec::new() };
        match self.set(actor, &part.name) {
            Some(set) if verbatim && !part.slots().is_empty() => {
                found.lines = set.verbatim.get(part).map_or(&[], Vec::as_slice)
            }
            Some(set) => found.templates.extend(self.each(&set.wordings).filter(|line| line.can_say(0, part))),
            None => {}
        }
        // "Nice and hot" suits only the value that it was logged with, so where an author has written wordings
        // for any value, logged ones are not lent to others.
        if found.templates.iter().any(|line| line.is_phrase) {
            found.templates.retain(|line| line.is_phrase || line.meaning.parts().first() == Some(part));
        }
        found
    }

    /// Whether [`Self::text`] has words for a meaning; far cheaper than finding them.
    pub fn can_say(&self, actor: &str, meaning: &Meaning) -> bool {
        meaning.parts().iter().all(|part| self.set(actor, &part.name).is_some_and(|set| set.imitable))
    }

    /// A typical sentence that says every slot of any meaning. `None` if the actor has no imitable wording of a part.
    pub fn text(&self, actor: &str, meaning: &Meaning) -> Option<String> {
        let sets = meaning.parts().iter().map(|part| self.set(actor, &part.name).filter(|set| set.imitable));
        let sets: Vec<_> = sets.collect::<Option<_>>()?;
        if sets.len() > 1 {
            let needed = sets.iter().any(|set| set.wordings.is_empty());
            let compounds = &sets.iter().min_by_key(|set| set.compounds.len())?.compounds;
            let mut typical = self.each(compounds).filter(|line| needed || is_typical(line));
            if let Some(text) = typical.find_map(|line| self.say_whole(line, meaning)) {
                return Some(text);
            }
        }
        let mut sentences = Vec::new();
        for (at, set) in
            sets.iter().enumerate().filter(|(at, set)| sets[..*at].iter().all(|earlier| earlier.name != set.name))
        {
            let alike = meaning.parts()[at..].iter().filter(|part| part.name == set.name);
            sentences.extend(list(alike.map(|part| self.say_part(set, part)).collect()));
        }
        Some(sentences.join(" "))
    }

    /// A meaning in the words of one utterance, if that may be shown and says it all.
    pub fn text_as(&self, utterance: UtteranceId, meaning: &Meaning) -> Option<String> {
        self.say_whole(self.utterance(utterance)?, meaning)
    }

    /// Whether [`Self::text_as`] has words.
    pub fn can_say_as(&self, utterance: UtteranceId, meaning: &Meaning) -> bool {
        self.utterance(utterance).and_then(|line| pair_parts(line, meaning)).is_some()
    }

    fn say_whole(&self, line: &Utterance, meaning: &Meaning) -> Option<String> {
        Some(english::sentence(&self.say(line, &pair_parts(line, meaning)?).text))
    }

    /// `line` with the values of `parts`, which stand in the order of its own.
    fn say(&self, line: &Utterance, parts: &[&Part]) -> Rendering {
        self.render(line, |blank| parts.get(blank.part)?.value(&blank.slot).map(Name::as_str))
    }

    /// One part, by a wording with just its slots if there is one, or else by the nearest.
    fn say_part(&self, set: &SignatureSet, part: &Part) -> Rendering {
        let lines = self.each(&set.wordings);
        if let Some(line) = lines.clone().find(|line| line.can_say(0, part)) {
            return self.say(line, &[part]);
        }
        let mut left = part.slots().to_vec();
        let mut said: Vec<Rendering> = Vec::new();
        while !left.is_empty() {
            let rest = Part::new(part.name.clone(), left.clone());
            let partial = lines.clone().filter(|line| !line.blanks.is_empty() && line.says_only(0, &rest));
            let Some(line) = partial.min_by_key(|line| std::cmp::Reverse(line.slots().count())) else { break };
            left.retain(|(slot, _)| line.blank(0, slot).is_none());
            said.push(self.say_counting(line, &rest, &mut left));
        }
        if said.is_empty() {
            said.push(self.say_vaguely(set, part, &mut left));
        }
        if said.len() == 1 && left.is_empty() {
            return said.swap_remove(0);
        }
        let mut text = said.iter().map(|said| english::sentence(&said.text)).collect::<Vec<_>>().join(" ");
        if !left.is_empty() {
            let named = left.iter().map(|(slot, value)| match self.spotter.kind(slot) {
                ValueKind::Number => format!("{}: {value}", slot.replace('_', " ")),
                ValueKind::List(_) => value.to_string(),
            });
            let end = text.trim_end_matches(['.', '?', '!']).len();
            text.insert_str(end, &format!(" ({})", named.collect::<Vec<_>>().join(", ")));
        }
        Rendering { text, values: 0..0 }
    }

    /// `line` with a number from `left` in place of its first value's article, where that reads as a quantity.
    fn say_counting(&self, line: &Utterance, part: &Part, left: &mut Vec<(Name, Name)>) -> Rendering {
        let mut said = self.say(line, &[part]);
        let is_number = |slot: &Name| self.spotter.kind(slot) == ValueKind::Number;
        let small = left.iter().position(|(slot, value)| is_number(slot) && value.parse::<u8>().is_ok());
        let has_article = said.text[said.values.clone()].split(' ').next().is_some_and(english::is_determiner);
        if let ([blank], Some(at), true) = (line.blanks.as_slice(), small, has_article)
            && let Some(value) = part.value(&blank.slot).filter(|_| !is_number(&blank.slot))
        {
            let (_, number) = left.remove(at);
            let things = if number == "1" || self.uninflected.contains(value) {
                value.to_string()
            } else {
                english::plural(value)
            };
            let counted = format!("{} {things}", numbers::spell(&number));
            said.text.replace_range(said.values.clone(), &counted);
            said.values.end = said.values.start + counted.len();
        }
        said
    }

    /// Words for a part that no wording suits: one without slots, one with more, one that implies them, or at worst the set's name.
    fn say_vaguely(&self, set: &SignatureSet, part: &Part, left: &mut Vec<(Name, Name)>) -> Rendering {
        let plain = |text: &str| Rendering { text: text.to_owned(), values: 0..0 };
        let lines = self.each(&set.wordings);
        let is_open = |line: &Utterance| line.blanks.iter().all(|blank| blank.open);
        let says_all = |line: &&Utterance| line.slots().all(|(_, slot, _)| line.blank(0, slot).is_some());
        let missed = |line: &Utterance| part.slots().iter().filter(|(slot, _)| line.blank(0, slot).is_none()).count();
        let usable = lines.clone().filter(says_all).filter(|line| is_open(line) || !line.strays && !line.is_phrase);
        let Some(line) = usable.min_by_key(|line| (missed(line), !is_open(line), line.blanks.len())) else {
            let own = set.verbatim.get(part).and_then(|lines| lines.first());
            let implying = own
                .or_else(|| lines.clone().find(|line| line.blanks.is_empty() && !line.strays).map(|line| &line.text));
            return implying.map_or_else(|| plain(&set.name.replace('_', " ")), |line| plain(line));
        };
        // Words chosen for another value may read oddly, but still better than the set's name.
        let blanks = line.blanks.iter().map(|blank| Blank { open: true, ..blank.clone() }).collect();
        let line = &Utterance { blanks, ..line.clone() };
        left.retain(|(slot, _)| line.blank(0, slot).is_none());
        // A blank with nothing to fill it trails off: "I'll take a…".
        plain(
            &self
                .render(line, |blank| Some(part.value(&blank.slot).map_or("…", Name::as_str)))
                .text
                .replace(" …", "…")
                .replace("….", "…"),
        )
    }
}

/// Whether a line of several parts is better than its parts joined: a phrase written out as a sentence, or a logged
/// line that recurs and reads one way ("no green" may have been "no, green").
fn is_typical(line: &Utterance) -> bool {
    if line.is_phrase {
        return !line.text.ends_with(|letter: char| letter.is_ascii_alphanumeric());
    }
    let follows_negation = |blank: &Blank| is_negation(english::last_word(&line.text[..blank.span.start]).1);
    line.count >= TYPICAL_COMPOUND && !line.blanks.iter().any(follows_negation)
}

/// The parts of `meaning` in the order in which `line` can say them.
fn pair_parts<'a>(line: &Utterance, meaning: &'a Meaning) -> Option<Vec<&'a Part>> {
    if !line.imitate || line.meaning.parts().len() != meaning.parts().len() {
        return None;
    }
    let mut left: Vec<_> = meaning.parts().iter().collect();
    (0..left.len()).map(|at| Some(left.remove(left.iter().position(|part| line.can_say(at, part))?))).collect()
}

/// Sentences of one set as one list, "I'll take a rope and two torches", or one by one if that would not read well.
fn list(said: Vec<Rendering>) -> Vec<String> {
    let is_short = |said: &Rendering| (1..=6).contains(&said.text[said.values.clone()].split_whitespace().count());
    let Some((first, (last, middle))) = said.split_first().and_then(|(first, rest)| Some((first, rest.split_last()?)))
    else {
        return said.iter().map(|said| english::sentence(&said.text)).collect();
    };
    let (opening, closing) = (&first.text[..first.values.start], &first.text[first.values.end..]);
    let beside = [english::last_word(opening).1, closing.split_whitespace().next().unwrap_or_default()];
    let is_subject = beside
        .iter()
        .any(|word| ["is", "was", "does", "has"].contains(&word.to_lowercase().as_str()) || word.ends_with("'s"));
    if is_subject || !said.iter().all(is_short) || !first.text.is_ascii() {
        return said.iter().map(|said| english::sentence(&said.text)).collect();
    }
    let item = |said: &Rendering| match said.text[said.values.clone()].split_once(' ') {
        Some((article, rest)) if english::is_determiner(article) => format!("{} {rest}", article.to_lowercase()),
        _ => said.text[said.values.clone()].to_owned(),
    };
    let leading: Vec<_> = [first].into_iter().chain(middle).map(item).collect();
    vec![english::sentence(&format!("{opening}{} and {}{closing}", leading.join(", "), item(last)))]
}
