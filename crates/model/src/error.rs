//! The reason why a command could not do its job, which ends it with exit status 2.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// Names the action and the file in a failure.
pub trait WithPath<T> {
    /// `action` completes "cannot …", as in `read` or `write`.
    fn with_path(self, action: &str, path: &Path) -> Result<T>;
}

impl<T, E: Display> WithPath<T> for Result<T, E> {
    fn with_path(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::new(format!("cannot {action} {}: {cause}", path.display())))
    }
}
