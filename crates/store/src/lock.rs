//! Keeping two commands out of one folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use proofgraph_model::{OnPath, Result};

use crate::progress::Progress;

/// Holds the folder until the result is dropped, unless another command holds it.
pub fn try_hold(folder: &Path) -> Result<Option<File>> {
    let file = File::open(folder).on("open", folder)?;
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// Like [`try_hold`], but waits until the folder is free or the work is cancelled.
pub fn hold(folder: &Path, progress: &dyn Progress) -> Result<File> {
    let mut notice = Some(format!("Waiting for another proofgraph in {}", folder.display()));
    loop {
        progress.go_on()?;
        if let Some(held) = try_hold(folder)? {
            return Ok(held);
        }
        notice.take().inspect(|notice| progress.announce(notice));
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
