//! The hash tables of the compiler. Most keys are small ids, for which the standard hasher is needlessly slow.

pub type HashMap<K, V> = rustc_hash::FxHashMap<K, V>;
pub type HashSet<T> = rustc_hash::FxHashSet<T>;
