//! Why there is no answer.

use std::io;
use std::path::Path;

use ta_bes::InputError;

/// Why a file was not accepted, or a question not answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is ill formed.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A file may be well formed, but asks for something that this crate lacks.
    #[error(transparent)]
    Unsupported(InputError),
    /// A file cannot be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    /// A regular expression is ill formed, or too costly to match.
    #[error("cannot use the regular expression '{0}': {1}")]
    Pattern(String, String),
    /// States and transitions are numbered with 32 bits.
    #[error("there are more than 4 billion states, transitions or variables")]
    TooLarge,
    /// A [`TransitionSystem`](crate::TransitionSystem) gave up, for a reason of its own.
    #[error(transparent)]
    System(Box<dyn std::error::Error + Send + Sync>),
    /// The work was told to [stop](crate::TransitionSystem::until).
    #[error("the work was cancelled")]
    Cancelled,
    /// Another process of a distributed run was lost or gave up. The text names it.
    #[error("{0}")]
    Peer(String),
    /// An answer failed its own check. This is a bug.
    #[error("a bug in tacheck: {0}")]
    Bug(String),
}

impl Error {
    pub(crate) fn unreadable(path: &Path, error: io::Error) -> Self {
        Self::Unreadable(path.display().to_string(), error)
    }
}

impl From<ta_bes::Error<Error>> for Error {
    fn from(error: ta_bes::Error<Error>) -> Self {
        match error {
            ta_bes::Error::System(error) => error,
            ta_bes::Error::TooLarge => Self::TooLarge,
            ta_bes::Error::Cancelled => Self::Cancelled,
            ta_bes::Error::Peer(reason) => Self::Peer(reason),
            other => Self::Bug(other.to_string()),
        }
    }
}

/// A count or an index as it is stored. The largest numbers are kept free as marks.
pub(crate) fn narrow(number: usize) -> Result<u32, Error> {
    u32::try_from(number).ok().filter(|&number| number < u32::MAX - 1).ok_or(Error::TooLarge)
}
