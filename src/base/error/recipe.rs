//! The boards that a recipe asks for cannot be made.

use super::mistakes;

mistakes! {
    /// The boards that a recipe asks for cannot be made.
    RecipeError {
    }
}
