//! Answers cannot be found in their input, or paired with their cases.

use super::mistakes;

mistakes! {
    /// Answers cannot be found in their input, or paired with their cases.
    AnswersError {
    }
}
