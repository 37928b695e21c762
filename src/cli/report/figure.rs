//! Pieces of SVG, and the escaping of text for them and for HTML.

pub(super) const TEXT_COLOUR: &str = "#1f2933";
pub(super) const FAINT_TEXT_COLOUR: &str = "#52606d";

/// A drawing whose top left is at the origin.
#[derive(Default)]
pub(super) struct Figure {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) markup: String,
}

impl Figure {
    /// Adds another figure at a place, and grows to hold it.
    pub(super) fn place(&mut self, other: &Self, x: u32, y: u32) {
        self.markup += &format!("<g transform=\"translate({x} {y})\">{}</g>\n", other.markup);
        self.width = self.width.max(x + other.width);
        self.height = self.height.max(y + other.height);
    }

    /// Figures in rows of `columns`, each `spacing` to the right of the one before.
    pub(super) fn grid(figures: &[Self], columns: usize, spacing: u32) -> Self {
        let mut grid = Self::default();
        for row in figures.chunks(columns) {
            let top = grid.height;
            for (figure, column) in row.iter().zip(0..) {
                grid.place(figure, column * spacing, top);
            }
        }
        grid
    }

    /// Says below the figure that only `drawn` of `all` are in it, unless all are.
    pub(super) fn note_omitted(&mut self, all: usize, drawn: usize) {
        if all > drawn {
            let note = format!("Only the first {drawn} of {all} are drawn.");
            self.place(&Self::line(&note, 13, FAINT_TEXT_COLOUR), 76, self.height);
        }
    }

    /// One line of text. Its width is not known, and counts as none.
    pub(super) fn line(text: &str, size: u32, colour: &str) -> Self {
        let baseline = size * 5 / 4;
        let text = escaped(text);
        let markup =
            format!(r#"<text y="{baseline}" font-size="{size}" fill="{colour}">{text}</text>"#);
        Self {
            width: 0,
            height: size * 7 / 4,
            markup,
        }
    }

    /// An `svg` element, which is a whole file too. Its white ground suits a dark page as well.
    pub(super) fn to_svg(&self, title: &str) -> String {
        let Self {
            width,
            height,
            markup,
        } = self;
        let title = escaped(title);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">
<title>{title}</title>
<rect width="{width}" height="{height}" rx="8" fill="#fff"/>
{markup}</svg>
"##
        )
    }
}

/// Text without the characters that XML cannot hold, even escaped.
fn printable(text: &str) -> String {
    let is_forbidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
}

/// Text that is safe in an element or an attribute, of HTML or of SVG.
pub(super) fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Printable text of at most `length` characters, since nothing wraps in SVG.
pub(super) fn shortened(text: &str, length: usize) -> String {
    ::console::truncate_str(&printable(text), length, "…").into()
}
