//! Searches that ran out of time where no row can say so.

use super::mistakes;
use crate::base::OptionName::{Depth, Effort, TimeLimit, To};
use crate::base::{Message, message};

mistakes! {
    /// A search reached the time limit where the output has no way to say so.
    TimeLimitError {
        /// A judge's text has no words for a case that was given up. It `may_approximate` if the
        /// job is `solve` with no effort.
        InJudgeText { file: String, case: u64, status: &'static str, may_approximate: bool } => {
            let mut message = message!(
                "{file}: case {case} is {status}, which judge text cannot say: raise ",
                TimeLimit
            );
            if *may_approximate {
                message.push(message!(", give up optimality with ", Effort.set_to("auto")));
            }
            message!(message, " or use ", To.set_to("csv"))
        },
        /// No board of a depth was found.
        AtDepth { shape: String, depth: u32 } => message!(
            "no {shape} board of depth {depth} was found in time: raise ", TimeLimit, ", or lower ", Depth
        ),
        /// The distance of a game's board was not found.
        InGame { shape: String } => message!(
            "the distance of a {shape} board was not found in time: raise ", TimeLimit,
            ", or choose the reward manhattan or sparse, which need no search"
        ),
        /// A checker cannot rule on a case whose optimum is unknown.
        InChecker { case: u64, detail: Message } => message!("case {case}: ", detail),
    }
}
