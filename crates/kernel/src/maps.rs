//! The hash maps in which the checker remembers things.

use rustc_hash::FxHashMap;

/// A table with room for a typical declaration.
pub(crate) fn table<K, V>() -> FxHashMap<K, V> {
    FxHashMap::with_capacity_and_hasher(896, Default::default())
}

/// A table is between half full and full, so it is counted at twice the size of its entries.
pub(crate) fn bytes_of<K, V>(table: &FxHashMap<K, V>) -> usize {
    2 * table.len() * size_of::<(K, V)>()
}
