//! An unfinished run cannot be taken up or replaced.

use super::mistakes;

mistakes! {
    /// An unfinished run cannot be taken up or replaced.
    ResumeError {
    }
}
