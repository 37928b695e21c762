//! Distance tables cannot be built or stored as asked.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// Distance tables cannot be built or stored as asked.
    TablesError {
        /// No folder is known for them.
        NoCache => message!("there is no cache folder: set SLIDEMILL_CACHE"),
        /// The puzzle has no tile, or too many cells for any table.
        NoTables { shape: String, max_cells: usize } =>
            message!("{shape} has no tables: they need a tile, and at most {max_cells} cells"),
        /// A goal with repeated tiles has too many boards, even in fewer colours.
        NoColourTables { shape: String } =>
            message!("this {shape} goal has no tables: it has too many boards, even in fewer colours"),
    }
}
