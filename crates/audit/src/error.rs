//! Why a module cannot be summarised.

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] proofgraph_olean::Error),
    #[error("{0}")]
    Kernel(#[from] proofgraph_kernel::Error),
    #[error("it is too large to follow its steps and take its fingerprint")]
    TooLarge,
    #[error("two declarations print as `{0}`")]
    SameName(String),
    #[error("in `{0}`: {1}")]
    In(String, Box<Error>),
}

/// For a term that no reader would have given, such as one with a variable that nothing binds.
pub(crate) const MALFORMED: Error = Error::Kernel(proofgraph_kernel::Error::Malformed);
