//! A report or a picture cannot be made.

use super::mistakes;

mistakes! {
    /// A report or a picture cannot be made.
    ReportError {
    }
}
