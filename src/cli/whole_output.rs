//! The options of the commands that write a page, a picture or a few figures in one piece.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::base::Result;
use crate::base::error::ReportError;
use crate::run::Destination;

/// The destination for `-o`, which has no file for standard output.
pub(super) fn destination(file: Option<PathBuf>) -> Destination {
    Destination {
        file: file.filter(|file| file.as_os_str() != "-"),
        ..Destination::default()
    }
}

/// The format that is `asked` for, or else the one in the file's name, or else the default.
pub(super) fn format<F: ValueEnum + Default>(
    destination: &Destination,
    asked: Option<F>,
) -> Result<F> {
    if let Some(format) = asked {
        return Ok(format);
    }
    let Some(extension) = destination.extension() else {
        return Ok(F::default());
    };
    let name = match extension.as_str() {
        "htm" => "html",
        "txt" => "text",
        name => name,
    };
    match F::from_str(name, true) {
        Ok(format) => Ok(format),
        Err(_) => {
            let known = names::<F>();
            Err(ReportError::UnknownExtension { extension, known }.into())
        }
    }
}

/// The name of each format, as `--to` takes it.
fn names<F: ValueEnum>() -> Vec<String> {
    F::value_variants()
        .iter()
        .filter_map(F::to_possible_value)
        .map(|value| value.get_name().into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, ValueEnum)]
    enum Format {
        #[default]
        Svg,
        Html,
    }

    fn format_of(file: &str) -> Result<Format> {
        format(&destination(Some(file.into())), None)
    }

    #[test]
    fn an_extension_names_the_format_and_is_refused_as_it_was_written() {
        assert_eq!(format_of("page").unwrap(), Format::Svg);
        assert_eq!(format_of("page.HTM.gz").unwrap(), Format::Html);
        assert_eq!(
            format_of("page.txt").unwrap_err().to_string(),
            "there is no .txt output: choose from svg, html with --to"
        );
    }
}
