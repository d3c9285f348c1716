//! The results as one page that needs no other file and no network.

use super::{Anchor, Cell, Figure, Ink, Mark, Report, Table};
use crate::menu::Condition;
use std::fmt::{self, Display, Formatter, Write};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;

impl Report {
    /// A self-contained HTML page with SVG plots.
    pub fn html(&self) -> String {
        fmt::from_fn(|f| self.write_page(f)).to_string()
    }

    fn write_page(&self, f: &mut Formatter) -> fmt::Result {
        let (title, style) = (escaped(self.title()), include_str!("page.css"));
        writeln!(f, "{HEAD}\n<title>{title}</title>\n<style>\n{style}</style>\n<main>")?;
        writeln!(f, "<header><p class=brand>Tableside</p><h1>{title}</h1><p>{}</p></header>", escaped(self.extent()))?;
        if !self.notes.is_empty() {
            writeln!(f, "<aside><ul>")?;
            self.notes.iter().try_for_each(|note| writeln!(f, "<li>{}</li>", escaped(note)))?;
            writeln!(f, "</ul></aside>")?;
        }
        let (tables, figures) = (self.tables(), self.figures());
        tables.iter().take(1).try_for_each(|table| write_table(table, f))?;
        figures.iter().take(1).try_for_each(|figure| write_figure(figure, f))?;
        tables.iter().skip(1).try_for_each(|table| write_table(table, f))?;
        figures.iter().skip(1).try_for_each(|figure| write_figure(figure, f))?;
        writeln!(
            f,
            "<footer>A value pools all of a condition's turns. Intervals and tests treat the participant as the unit, \
             with {} resamples unless every arrangement could be tried. Made by Tableside {}.</footer>\n</main>\n</html>",
            self.resamples,
            env!("CARGO_PKG_VERSION"),
        )
    }
}

fn write_heading(title: &str, caption: &str, f: &mut Formatter) -> fmt::Result {
    writeln!(f, "<section><h2>{}</h2><p>{}</p><div class=scroll>", escaped(title), escaped(caption))
}

fn write_table(table: &Table, f: &mut Formatter) -> fmt::Result {
    write_heading(table.title, table.caption, f)?;
    write!(f, "<table><thead><tr><td>")?;
    for column in &table.columns {
        let names: Vec<_> = column.iter().map(|it| format!("<span class={}>{it}</span>", class(*it))).collect();
        write!(f, "<th scope=col colspan=2>{}", names.join("<br><small>less</small> "))?;
    }
    writeln!(f, "<tbody>")?;
    for (name, cells) in &table.rows {
        write!(f, "<tr><th scope=row>{}", escaped(name))?;
        for Cell { value, detail, strong } in cells {
            let (class, star) = if *strong { (" strong", " *") } else { ("", "") };
            write!(
                f,
                r#"<td class="value{class}">{}<td class="detail{class}">{}{star}"#,
                escaped(value),
                escaped(detail)
            )?;
        }
        writeln!(f)?;
    }
    writeln!(f, "</table></div></section>")
}

fn write_figure(Figure { title, caption, size: [width, height], marks }: &Figure, f: &mut Formatter) -> fmt::Result {
    write_heading(title, caption, f)?;
    writeln!(f, r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="{}">"#, escaped(title))?;
    for mark in marks {
        match mark {
            Mark::Line([[x1, y1], [x2, y2]], width, ink) => {
                let ends = format!(r#"x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}""#);
                writeln!(f, r#"<line class="{}" {ends} stroke-width="{width:.2}"/>"#, classes(*ink))
            }
            Mark::Dot([x, y], radius, ink, tip) => {
                let shape = format!(r#"cx="{x:.1}" cy="{y:.1}" r="{radius:.1}""#);
                writeln!(f, r#"<circle class="{}" {shape}><title>{}</title></circle>"#, classes(*ink), escaped(tip))
            }
            Mark::Label([x, y], anchor, ink, text) => {
                let anchor = match anchor {
                    Anchor::Start => "start",
                    Anchor::Middle => "middle",
                    Anchor::End => "end",
                };
                let place = format!(r#"x="{x:.1}" y="{y:.1}" text-anchor="{anchor}""#);
                writeln!(f, r#"<text class="{}" {place}>{}</text>"#, classes(*ink), escaped(text))
            }
        }?;
    }
    writeln!(f, "</svg></div></section>")
}

fn class(condition: Condition) -> &'static str {
    match condition {
        Condition::TextAndContext => "both",
        Condition::TextOnly => "text",
        Condition::ContextOnly => "context",
    }
}

fn classes(ink: Ink) -> String {
    match ink {
        Ink::Grid => "grid".into(),
        Ink::Text => "axis".into(),
        Ink::Series(condition) => class(condition).into(),
        Ink::Wash(condition) => format!("{} wash", class(condition)),
    }
}

/// Text that stays text in an element or a quoted attribute.
fn escaped(text: impl AsRef<str>) -> impl Display {
    fmt::from_fn(move |f| {
        text.as_ref().chars().try_for_each(|letter| match letter {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(letter)),
            _ => f.write_char(letter),
        })
    })
}
