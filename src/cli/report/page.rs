//! A report laid out as one self-contained file.

use super::chart::WIDTH;
use super::figure::{FAINT_TEXT_COLOUR, Figure, TEXT_COLOUR, escaped, shortened};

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
th:first-child, td:first-child { text-align: left }";

/// Nothing here is escaped yet, but for the markup of figures.
pub(crate) struct Page {
    pub(super) title: String,
    /// A few sentences that sum the file up.
    pub(super) facts: Vec<String>,
    pub(super) sections: Vec<Section>,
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
    pub(crate) fn with_title(self, title: Option<String>) -> Self {
        Self {
            title: title.unwrap_or(self.title),
            ..self
        }
    }

    pub(crate) fn to_html(&self) -> String {
        let title = escaped(&self.title);
        let facts: String = self
            .facts
            .iter()
            .map(|fact| format!("<p>{}</p>\n", escaped(fact)))
            .collect();
        let sections = self.sections.iter().enumerate();
        let sections: String = sections
            .map(|(place, section)| section.to_html(place == 0 && self.shows_first_table))
            .collect();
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
{facts}{sections}</body>
</html>
"#
        )
    }

    pub(crate) fn to_svg(&self) -> String {
        let mut page = Figure {
            width: WIDTH + 2 * MARGIN,
            height: MARGIN / 2,
            ..Figure::default()
        };
        let mut add = |figure: &Figure, gap: u32| page.place(figure, MARGIN, page.height + gap);
        add(
            &Figure::line(&shortened(&self.title, 64), 22, TEXT_COLOUR),
            0,
        );
        self.facts.iter().for_each(|fact| {
            add(
                &Figure::line(&shortened(fact, 116), 14, FAINT_TEXT_COLOUR),
                0,
            )
        });
        for section in &self.sections {
            add(&Figure::line(section.heading, 16, TEXT_COLOUR), 12);
            add(&section.figure, 0);
        }
        page.height += MARGIN / 2;
        page.to_svg(&self.title)
    }
}

impl Section {
    fn to_html(&self, shows_table: bool) -> String {
        let open = if shows_table { " open" } else { "" };
        let mut html = format!(
            "<h2>{}</h2>\n{}",
            self.heading,
            self.figure.to_svg(self.heading)
        );
        let row = |cells: &Vec<String>, tag: &str| {
            let cells: String = cells
                .iter()
                .map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell)))
                .collect();
            format!("<tr>{cells}</tr>\n")
        };
        if let Some((header, rows)) = self.table.split_first() {
            let (header, rows) = (
                row(header, "th"),
                rows.iter()
                    .map(|cells| row(cells, "td"))
                    .collect::<String>(),
            );
            html += &format!(
                "<details{open}><summary>The numbers</summary><table>\n{header}{rows}</table></details>\n"
            );
        }
        html
    }
}
