//! A report laid out as one self-contained file.

use super::chart::WIDTH;
use super::figure::{FAINT_TEXT_COLOUR, Figure, TEXT_COLOUR, escaped, shortened};
use crate::cli::bench::WORD_COLUMNS;

const MARGIN: u32 = 20;

const STYLE: &str = "body { font: 15px/1.5 sans-serif; color: #1f2933; background: #fff; max-width: 840px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 24px; margin: 0 0 .3em; overflow-wrap: anywhere }
h2 { font-size: 17px; margin: 1.8em 0 .4em }
p, summary { color: #52606d; margin: 0 }
svg { max-width: 100%; height: auto }
details { overflow-x: auto }
summary { cursor: pointer }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: 2px 6px; text-align: right; border-bottom: 1px solid #e4e7eb }
th:first-child, td:first-child { text-align: left }
.words { text-align: left; white-space: normal }";

/// A report. Its texts are not escaped yet, but for the markup of figures.
pub(super) struct Page {
    pub(super) title: String,
    /// A few sentences that sum the file up.
    pub(super) facts: Vec<String>,
    pub(super) sections: Vec<Section>,
    /// Further sections, which only HTML has room for.
    pub(super) appendix: Vec<Section>,
    /// Whether the numbers of the first section are shown without a click.
    pub(super) shows_first_table: bool,
}

pub(super) struct Section {
    pub(super) heading: &'static str,
    pub(super) figure: Figure,
    /// The numbers behind the figure, under a header; or nothing. Only HTML shows them.
    pub(super) table: Vec<Vec<String>>,
}

impl Page {
    /// A page with nothing but its title.
    pub(super) fn new(title: String) -> Self {
        Self {
            title,
            facts: Vec::new(),
            sections: Vec::new(),
            appendix: Vec::new(),
            shows_first_table: false,
        }
    }

    pub(super) fn to_html(&self) -> String {
        let title = escaped(&self.title);
        let mut body = String::new();
        for fact in &self.facts {
            body += &format!("<p>{}</p>\n", escaped(fact));
        }
        for (place, section) in self.sections.iter().chain(&self.appendix).enumerate() {
            let shows_table = place == 0 && self.shows_first_table;
            body += &section.to_html(shows_table);
        }
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}
</style>
</head>
<body>
<h1>{title}</h1>
{body}</body>
</html>
"#
        )
    }

    pub(super) fn to_svg(&self) -> String {
        let mut page = Figure {
            width: WIDTH + 2 * MARGIN,
            height: MARGIN / 2,
            ..Figure::default()
        };
        let title = Figure::line(&shortened(&self.title, 64), 22, TEXT_COLOUR);
        page.place(&title, MARGIN, page.height);
        for fact in &self.facts {
            let fact = Figure::line(&shortened(fact, 116), 14, FAINT_TEXT_COLOUR);
            page.place(&fact, MARGIN, page.height);
        }
        for section in &self.sections {
            let heading = Figure::line(section.heading, 16, TEXT_COLOUR);
            page.place(&heading, MARGIN, page.height + 12);
            page.place(&section.figure, MARGIN, page.height);
        }
        page.height += MARGIN / 2;
        page.to_svg(&self.title)
    }
}

impl Section {
    /// Its table is folded away, unless it `shows_table`.
    fn to_html(&self, shows_table: bool) -> String {
        let mut html = format!("<h2>{}</h2>\n", self.heading);
        html += &self.figure.to_svg(self.heading);
        let Some((header, rows)) = self.table.split_first() else {
            return html;
        };
        let open = if shows_table { " open" } else { "" };
        html += &format!("<details{open}><summary>The numbers</summary><table>\n");
        html += &html_row(header, header, "th");
        for row in rows {
            html += &html_row(row, header, "td");
        }
        html + "</table></details>\n"
    }
}

/// A row of the table that has this `header`, with each cell in an element of this `tag`.
fn html_row(cells: &[String], header: &[String], tag: &str) -> String {
    let mut html = String::from("<tr>");
    for (cell, heading) in cells.iter().zip(header) {
        let has_words = WORD_COLUMNS.contains(&heading.as_str());
        let class = if has_words { r#" class="words""# } else { "" };
        html += &format!("<{tag}{class}>{}</{tag}>", escaped(cell));
    }
    html + "</tr>\n"
}
