//! The user's own text for each case.

use super::{Framing, OwnRows, Writer};
use crate::base::Result;
use crate::columns::{RecordBatch, Template};
use crate::engine::solver::Status;
use crate::read::{Flaw, NamedColumns, Records, Table};

/// Writes results that are the template's [`batch_columns`](Template::batch_columns).
pub(crate) struct TemplateWriter {
    template: Template,
    own_columns: NamedColumns,
    /// How many lines each case must have, if the output is a shard.
    fixed_lines: Option<usize>,
}

impl TemplateWriter {
    /// A writer that leaves any own columns of the template empty.
    pub(crate) fn new(template: &Template) -> Self {
        Self {
            template: template.clone(),
            own_columns: NamedColumns::default(),
            fixed_lines: None,
        }
    }

    /// This writer for the input `name`, whose own columns are those of a `table` if it has any.
    /// It is an error if the template names another, or one whose values have no text.
    pub(crate) fn for_input(self, name: &str, table: Option<&Table>) -> Result<Self> {
        let names = self.template.own_names();
        let own_columns = NamedColumns::find(&names, table.map(Table::header), name)?;
        #[cfg(feature = "parquet")]
        if let Some(file) = table.and_then(Table::parquet) {
            let places = own_columns.places();
            super::parquet::check_has_text(file, |column| places.contains(&column))?;
        }
        Ok(Self {
            own_columns,
            ..self
        })
    }

    pub(crate) fn with_fixed_lines(self, fixed_lines: Option<usize>) -> Self {
        Self {
            fixed_lines,
            ..self
        }
    }
}

impl Writer for TemplateWriter {
    fn rows(&self, own: OwnRows, results: &RecordBatch) -> Vec<u8> {
        let own = match own {
            OwnRows::Of { records, places } => self.own_columns.texts(records, places),
            OwnRows::None | OwnRows::Joined(_) => RecordBatch::default(),
        };
        let texts = self.template.texts(results, &own);
        let mut out = Vec::with_capacity(texts.text_bytes() + texts.len());
        for row in 0..texts.len() {
            out.extend_from_slice(texts.bytes(row).unwrap_or_default());
            out.push(b'\n');
        }
        out
    }

    fn framing(&self) -> Framing {
        // Only shards are ever cut into their rows again.
        Framing::Lines {
            lines: self.fixed_lines.unwrap_or(1),
            separated: false,
        }
    }

    fn check(&self, own: &Records) -> Result<(), Flaw> {
        self.own_columns.check(own, self.fixed_lines.is_none())
    }

    fn has_words_for(&self, status: Status, _: Option<u32>) -> bool {
        self.template.has_text_for(status)
    }
}
