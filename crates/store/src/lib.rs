//! The state that outlasts a command: the user's cache, locks on folders, and hashes of files.

mod cache;
mod lock;
mod progress;
mod stamps;

pub use cache::{cache_folder, load, remove, save, state_folder};
pub use lock::{lock_dir, try_lock_dir};
pub use progress::{Progress, Quiet};
pub use stamps::{FileHashes, Stamp, StampedFile};
