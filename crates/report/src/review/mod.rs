//! Pairings of prose and Lean, and what the lock says of each.

mod hashes;
mod linked;
mod matching;
mod order;
mod pairing;
mod parts;
mod record;
mod reviews;
mod rewording;

pub use pairing::{Awaited, Drawn, Linked, Pairing, Review, unshowable};
pub use record::Signoff;
pub use reviews::Reviews;
pub use rewording::Earlier;
