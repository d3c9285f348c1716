//! What the engine makes of the game, for authors and the curious.

use crate::app::theme::{Palette, bold};
use crate::app::words;
use crate::context::{Judged, Verdict};
use crate::drama::StoryOutline;
use crate::episodes::EventOutline;
use crate::menu::Menu;
use crate::moves::Move;
use crate::npc::Decision;
use crate::session::Session;
use crate::tasks::{Flag, History, HistoryLine, Tasks};
use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{self, CollapsingHeader, RichText, Ui};

/// The most entries of a list that can be long.
const MOST_LISTED: usize = 12;

pub fn show(ui: &mut Ui, session: &Session) {
    let inspection = session.inspect();
    ui.label(RichText::new("Inspector").font(bold(17.0)));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let style = ui.style_mut();
        (style.spacing.item_spacing.y, style.spacing.indent, style.spacing.button_padding.y) = (3.0, 14.0, 2.0);
        (style.wrap_mode, style.interaction.selectable_labels) = (Some(egui::TextWrapMode::Wrap), true);
        style.override_text_style = Some(egui::TextStyle::Small);
        if let Some(menu) = session.menu() {
            section(ui, "Why these options", |ui| options(ui, menu));
            section(ui, "Kept off the menu", |ui| vetoes(ui, menu));
        }
        if let Some(outline) = &inspection.story {
            section(ui, "Drama manager, latest first", |ui| story(ui, outline));
        }
        if let Some(history) = session.tasks().map(Tasks::history) {
            section(ui, "Interaction history", |ui| interaction(ui, &history));
        }
        section(ui, "Plan", |ui| match &inspection.plan {
            Some(plan) => {
                ui.label(format!("Following log {}", plan.log));
                plan.next.iter().for_each(|step| drop(ui.weak(step)));
            }
            None => drop(ui.weak("No log is being followed.")),
        });
        let npc = words::title(&session.compiled().header().npc);
        section(ui, &format!("{npc}: last decision"), |ui| decision(ui, inspection.decision));
        section(ui, &format!("{npc}: beliefs"), |ui| beliefs(ui, &inspection.beliefs));
        section(ui, "Events, latest first", |ui| events(ui, &inspection.events, session.history(), true));
    });
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    let title = RichText::new(title).font(bold(14.0)).color(Palette::of(ui).accent);
    CollapsingHeader::new(title).default_open(true).show(ui, contents);
}

/// One of a list of folding headings, which wraps its title. It opens and closes by itself as `is_current` changes.
fn fold(ui: &mut Ui, index: usize, is_current: bool, title: &str, contents: impl FnOnce(&mut Ui)) {
    let state =
        CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id((index, is_current)), is_current);
    state.show_header(ui, |ui| ui.add(egui::Label::new(title).wrap())).body(contents);
}

fn entry(ui: &mut Ui, what: impl Into<String>, why: impl Into<String>) {
    ui.label(RichText::new(what).font(bold(13.0)));
    ui.weak(why.into());
    ui.add_space(3.0);
}

fn options(ui: &mut Ui, menu: &Menu) {
    ui.weak(format!("Hypotheses: {}", menu.heard().alternatives.join(" | ")));
    for option in menu.page().options {
        let what = format!("{}. {} · {:.0}%", option.rank, option.meaning, option.confidence * 100.0);
        entry(ui, what, menu.why(option.rank).unwrap_or_default());
    }
}

fn vetoes(ui: &mut Ui, menu: &Menu) {
    if menu.vetoed().is_empty() {
        ui.weak("Nothing.");
    }
    for veto in menu.vetoed().iter().take(MOST_LISTED) {
        entry(ui, veto.meaning.to_string(), format!("{}: {}", veto.critic, veto.reason));
    }
}

fn decision(ui: &mut Ui, decision: &Decision) {
    let Some(chosen) = &decision.chosen else { return drop(ui.weak("None yet.")) };
    entry(ui, gist(&chosen.candidate), format!("{}, priority {}", chosen.goal, chosen.priority));
    CollapsingHeader::new("Sums, best first").default_open(true).show(ui, |ui| sums(ui, decision));
    CollapsingHeader::new(format!("{} considered", decision.considered.len())).id_salt("considered").show(ui, |ui| {
        for judged in decision.considered.iter().take(MOST_LISTED) {
            let verdict = match &judged.verdict {
                Verdict::Fits => "fits".into(),
                Verdict::Unplaced => "fits no event here".into(),
                Verdict::Vetoed { critic, reason } => format!("vetoed by {critic}: {reason}"),
            };
            entry(ui, gist(&judged.proposal.candidate), format!("{}; {verdict}", judged.proposal.goal));
        }
    });
}

fn sums(ui: &mut Ui, decision: &Decision) {
    for sum in decision.sums.iter().take(MOST_LISTED) {
        let Some(Judged { proposal, .. }) = decision.considered.get(sum.position) else { continue };
        let terms = sum.terms.iter().map(|term| format!("\n{:+.1} {}: {}", term.score, term.concern, term.construal));
        let what = format!("{} = {:.1}", gist(&proposal.candidate), sum.total());
        entry(ui, what, format!("priority {}\n{:+.1} habit{}", proposal.priority, sum.habit, String::from_iter(terms)));
    }
}

fn beliefs(ui: &mut Ui, beliefs: &[String]) {
    if beliefs.is_empty() {
        ui.weak("Only what is true.");
    }
    beliefs.iter().for_each(|belief| drop(ui.weak(belief)));
}

fn story(ui: &mut Ui, outline: &StoryOutline) {
    for (title, names) in [("Plot", &outline.plot), ("Open", &outline.open), ("Denied", &outline.denied)] {
        entry(ui, title, if names.is_empty() { "Nothing.".into() } else { names.join(", ") });
    }
    outline.favourite.iter().for_each(|ending| entry(ui, "Favoured ending", ending.as_str()));
    for (index, decision) in outline.decisions.iter().enumerate().rev() {
        let is_latest = index + 1 == outline.decisions.len();
        let when = decision.after.as_ref().map_or("At the start".into(), |point| format!("After {point}"));
        let lull = if decision.lull { ", in a lull" } else { "" };
        let state = if decision.done {
            ""
        } else if is_latest && !outline.over {
            " (waiting)"
        } else {
            " (dropped)"
        };
        let title = format!("{when}{lull}: {}{state}", decision.chosen);
        fold(ui, index, is_latest, &title, |ui| {
            decision.alternatives.iter().for_each(|it| drop(ui.weak(format!("{:.3}  {}", it.value, it.action))));
        });
    }
}

fn interaction(ui: &mut Ui, history: &History) {
    if history.lines.is_empty() {
        ui.weak("No task has begun.");
    } else if ui.button("Copy as text").clicked() {
        ui.ctx().copy_text(history.to_string());
    }
    goals(ui, &history.lines);
}

/// A goal is open while it is live.
fn goals(ui: &mut Ui, lines: &[HistoryLine]) {
    for (index, line) in lines.iter().enumerate() {
        let words = if line.text.is_empty() { "…" } else { &line.text };
        let text = line.flags.iter().fold(words.to_owned(), |text, flag| format!("{text} {flag}"));
        let is_live = line.flags.contains(&Flag::Live);
        if !line.children.is_empty() {
            fold(ui, index, is_live, &text, |ui| goals(ui, &line.children));
        } else if line.is_goal {
            ui.label(text);
        } else {
            ui.weak(text);
        }
    }
}

/// Only the latest event at each level is open at first.
fn events(ui: &mut Ui, outlines: &[EventOutline], history: &[Move], holds_latest: bool) {
    for (index, event) in outlines.iter().enumerate().rev() {
        let is_latest = holds_latest && index + 1 == outlines.len();
        let labels: Vec<_> = event.labels.iter().take(3).map(|label| label.as_str()).collect();
        let title = format!("{}{}", labels.join(" or "), if event.complete { " ✓" } else { " …" });
        fold(ui, index, is_latest, &title, |ui| {
            events(ui, &event.events, history, is_latest);
            for played in event.moves.iter().filter_map(|position| history.get(*position)) {
                ui.weak(format!("{}: {}", played.actor, gist(played)));
            }
        });
    }
}

fn gist(played: &Move) -> String {
    let (meaning, action) = (played.meaning.as_ref(), played.action.as_ref());
    meaning.map(ToString::to_string).or(action.map(ToString::to_string)).or(played.say.clone()).unwrap_or_default()
}
