//! The choice between `--resume` and `--restart`.

/// What becomes of an interrupted run whose output a new run is to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnfinishedRun {
    /// It is an error if there is one with any rows.
    #[default]
    Refuse,
    /// The new run goes on from where it stopped.
    Resume,
    /// It is discarded.
    Restart,
}

/// clap derives only a flag for each field, and here two flags make one value.
#[cfg(feature = "cli")]
mod flags {
    use clap::{ArgMatches, Args, Command, Error, FromArgMatches};

    use super::UnfinishedRun;

    #[derive(Args)]
    struct Flags {
        /// Continue an interrupted run that was writing to FILE, if there is one
        #[arg(long, requires = "file")]
        resume: bool,
        /// Discard an interrupted run that was writing to FILE, and start again
        #[arg(long, requires = "file", conflicts_with = "resume")]
        restart: bool,
    }

    impl Args for UnfinishedRun {
        fn augment_args(command: Command) -> Command {
            Flags::augment_args(command)
        }

        fn augment_args_for_update(command: Command) -> Command {
            Flags::augment_args_for_update(command)
        }
    }

    impl FromArgMatches for UnfinishedRun {
        fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
            Ok(match Flags::from_arg_matches(matches)? {
                Flags { resume: true, .. } => Self::Resume,
                Flags { restart: true, .. } => Self::Restart,
                Flags { .. } => Self::Refuse,
            })
        }

        fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
            *self = Self::from_arg_matches(matches)?;
            Ok(())
        }
    }
}
