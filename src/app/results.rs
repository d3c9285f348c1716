//! The results page: the tables and figures of `tableside report`, for one data file.

use super::theme::{Palette, bold};
use super::widgets;
use crate::analysis::{Anchor, Figure, Filter, Ink, Mark, Report, Selection, Table, export};
use crate::menu::Condition;
use eframe::egui::{self, Align2, Color32, FontId, Key, Rect, RichText, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

const WIDEST: f32 = 860.0;

type Failure = Box<dyn std::error::Error>;

/// Which turns are shown.
#[derive(Clone, PartialEq)]
struct Scope {
    filter: Filter,
    only_first: bool,
    first: u32,
}

impl Scope {
    fn report(&self, file: &Path) -> Result<(Selection, Report), Failure> {
        let selection = Selection::open(&[file.into()], &self.filter)?;
        let report = Report::new(&selection, self.only_first.then_some(self.first))?;
        Ok((selection, report))
    }
}

/// Work done off the UI thread.
enum Job<T> {
    Running(mpsc::Receiver<Result<T, String>>),
    Done(Result<T, String>),
}

impl<T: Send + 'static> Job<T> {
    fn start(ctx: &egui::Context, work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Self {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        std::thread::spawn(move || {
            // Nobody is waiting if the page has been closed.
            let _ = sender.send(work().map_err(|error| error.to_string()));
            ctx.request_repaint();
        });
        Self::Running(receiver)
    }

    /// Says that the work is under way or what went wrong, or else gives its result.
    fn show(&mut self, ui: &mut Ui, under_way: &str) -> Option<&T> {
        if let Self::Running(receiver) = self
            && let Ok(result) = receiver.try_recv()
        {
            *self = Self::Done(result);
        }
        match self {
            Self::Running(_) => drop(ui.weak(under_way)),
            Self::Done(Err(error)) => widgets::alert(ui, error),
            Self::Done(Ok(result)) => return Some(result),
        }
        None
    }
}

/// The results page.
pub struct Results {
    file: PathBuf,
    scope: Scope,
    /// Every study seen so far, to pick from.
    studies: std::collections::BTreeSet<String>,
    report: Job<(Report, Vec<Table>, Vec<Figure>)>,
    /// Gives the folder written.
    saving: Option<Job<PathBuf>>,
}

impl Results {
    /// Starts analysing a data file.
    pub fn new(ctx: &egui::Context, file: PathBuf, filter: Filter) -> Self {
        let scope = Scope { filter, only_first: false, first: 10 };
        let report = Self::analyse(ctx, file.clone(), scope.clone());
        Self { file, scope, studies: Default::default(), report, saving: None }
    }

    fn analyse(ctx: &egui::Context, file: PathBuf, scope: Scope) -> Job<(Report, Vec<Table>, Vec<Figure>)> {
        Job::start(ctx, move || {
            let (_, report) = scope.report(&file)?;
            let (tables, figures) = (report.tables(), report.figures());
            Ok((report, tables, figures))
        })
    }

    /// Shows the page; true when the reader wants to leave it.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let space = ui.max_rect();
        ui.painter().rect_filled(space, 0, Palette::of(ui).ground);
        let column =
            Rect::from_center_size(space.center(), vec2(WIDEST.min(space.width() - 24.0), space.height() - 24.0));
        let page = |ui: &mut Ui| {
            let back = ui.horizontal_wrapped(|ui| self.controls(ui)).inner;
            if let Some(folder) = self.saving.as_mut().and_then(|saving| saving.show(ui, "Saving…")) {
                let saved = format!("Saved report.html and the tables in {}", folder.display());
                widgets::announce(&ui.add(egui::Label::new(RichText::new(saved).small()).selectable(true).wrap()));
            }
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.contents(ui));
            back
        };
        ui.scope_builder(egui::UiBuilder::new().max_rect(column), page).inner
    }

    fn controls(&mut self, ui: &mut Ui) -> bool {
        let before = self.scope.clone();
        let escaped = !egui::Popup::is_any_open(ui.ctx()) && ui.input(|input| input.key_pressed(Key::Escape));
        let back = widgets::key_button(ui, "Back", "Esc").clicked() || escaped;
        if back {
            ui.ctx().request_repaint();
        }
        let Scope { filter, only_first, first } = &mut self.scope;
        if !self.studies.is_empty() {
            let games =
                egui::ComboBox::from_id_salt("study").selected_text(filter.study.as_deref().unwrap_or("All games"));
            games.show_ui(ui, |ui| {
                ui.selectable_value(&mut filter.study, None, "All games");
                self.studies
                    .iter()
                    .for_each(|name| drop(ui.selectable_value(&mut filter.study, Some(name.clone()), name)));
            });
        }
        ui.checkbox(&mut filter.pilot, "Pilot only");
        ui.checkbox(&mut filter.complete, "Complete games");
        let label = ui.checkbox(only_first, "First turns only");
        ui.add_enabled(*only_first, egui::DragValue::new(first).range(1..=999).speed(0.1)).labelled_by(label.id);
        if self.scope != before {
            (self.report, self.saving) = (Self::analyse(ui.ctx(), self.file.clone(), self.scope.clone()), None);
        }
        if ui.button("Save to a folder").clicked() {
            let (file, scope) = (self.file.clone(), self.scope.clone());
            self.saving = Some(Job::start(ui.ctx(), move || save(&file, &scope)));
        }
        back
    }

    fn contents(&mut self, ui: &mut Ui) {
        let Some((report, tables, figures)) = self.report.show(ui, "Working out the results…") else { return };
        self.studies.extend(report.studies.iter().cloned());
        ui.add_space(8.0);
        ui.label(RichText::new(report.title()).font(bold(28.0)));
        ui.weak(report.extent());
        report.notes.iter().for_each(|note| drop(widgets::aside(ui, note)));
        tables.iter().take(1).for_each(|table| show_table(ui, table));
        figures.iter().take(1).for_each(|figure| show_figure(ui, figure));
        tables.iter().skip(1).for_each(|table| show_table(ui, table));
        figures.iter().skip(1).for_each(|figure| show_figure(ui, figure));
    }
}

/// Writes beside the data file, a pilot's apart from people's.
fn save(file: &Path, scope: &Scope) -> Result<PathBuf, Failure> {
    let (selection, report) = scope.report(file)?;
    let mut folder = std::path::absolute(file)?.with_extension("").into_os_string();
    folder.push(if report.pilot { "-pilot-results" } else { "-results" });
    let folder = PathBuf::from(folder);
    export(&selection, &folder, false)?;
    std::fs::write(folder.join("report.html"), report.html())?;
    Ok(folder)
}

fn section(ui: &mut Ui, title: &str, caption: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    widgets::card(ui).shadow(egui::Shadow::NONE).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(title).font(bold(18.0)));
        widgets::aside(ui, caption);
        contents(ui);
    });
}

fn show_table(ui: &mut Ui, table: &Table) {
    let rows = |ui: &mut Ui| {
        ui.label("");
        for column in &table.columns {
            ui.vertical(|ui| {
                for (condition, prefix) in column.iter().zip(["", "less "]) {
                    let ink = colour(ui, Ink::Series(*condition));
                    ui.label(RichText::new(format!("{prefix}{condition}")).font(bold(15.0)).color(ink));
                }
            });
        }
        ui.end_row();
        for (name, cells) in &table.rows {
            ui.label(name);
            for cell in cells {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(&cell.value).font(bold(15.0)));
                    let detail =
                        RichText::new(format!("{}{}", cell.detail, if cell.strong { " *" } else { "" })).small();
                    ui.label(if cell.strong { detail } else { detail.weak() });
                });
            }
            ui.end_row();
        }
    };
    section(ui, table.title, table.caption, |ui| {
        let grid = egui::Grid::new(table.title).striped(true).spacing([22.0, 8.0]).min_col_width(178.0);
        egui::ScrollArea::horizontal().id_salt(table.title).show(ui, |ui| grid.show(ui, rows));
    });
}

fn show_figure(ui: &mut Ui, figure: &Figure) {
    section(ui, &figure.title, &figure.caption, |ui| {
        let scale = ui.available_width() / figure.size[0];
        let (rect, response) = ui.allocate_exact_size(Vec2::from(figure.size) * scale, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Image, true, &figure.title));
        let place = |point: [f32; 2]| rect.min + Vec2::from(point) * scale;
        let (painter, mut hovered) = (ui.painter(), None);
        for mark in &figure.marks {
            match mark {
                Mark::Line(ends, width, ink) => {
                    painter.line_segment(ends.map(place), Stroke::new(width * scale, colour(ui, *ink)));
                }
                Mark::Dot(centre, radius, ink, tip) => {
                    painter.circle_filled(place(*centre), radius * scale, colour(ui, *ink));
                    if response
                        .hover_pos()
                        .is_some_and(|pointer| pointer.distance(place(*centre)) <= radius * scale + 1.0)
                    {
                        hovered = Some(tip);
                    }
                }
                Mark::Label(point, anchor, ink, text) => {
                    let align = match anchor {
                        Anchor::Start => Align2::LEFT_CENTER,
                        Anchor::Middle => Align2::CENTER_CENTER,
                        Anchor::End => Align2::RIGHT_CENTER,
                    };
                    painter.text(place(*point), align, text, FontId::proportional(13.0 * scale), colour(ui, *ink));
                }
            }
        }
        if let Some(tip) = hovered {
            response.on_hover_text_at_pointer(tip);
        }
    });
}

/// The same colours as on the saved page.
fn colour(ui: &Ui, ink: Ink) -> Color32 {
    let series = |condition| {
        let (light, dark) = match condition {
            Condition::TextAndContext => ([0x1c, 0x70, 0x68], [0x6f, 0xcd, 0xbb]),
            Condition::TextOnly => ([0xb8, 0x50, 0x0f], [0xf2, 0xa2, 0x63]),
            Condition::ContextOnly => ([0x6a, 0x55, 0xb0], [0xb4, 0xa4, 0xf2]),
        };
        let [red, green, blue] = if ui.visuals().dark_mode { dark } else { light };
        Color32::from_rgb(red, green, blue)
    };
    match ink {
        Ink::Grid => Palette::of(ui).edge.gamma_multiply(0.7),
        Ink::Text => Palette::of(ui).faint,
        Ink::Series(condition) => series(condition),
        Ink::Wash(condition) => series(condition).gamma_multiply(0.3),
    }
}
