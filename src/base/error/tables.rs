//! Distance tables cannot be built or stored as asked.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// Distance tables cannot be built or stored as asked.
    TablesError {
        /// No folder is known for them.
        NoCache => message!("there is no cache folder: set SLIDEMILL_CACHE"),
    }
}
