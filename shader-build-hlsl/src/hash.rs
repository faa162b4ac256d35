//! The hash map of the compiler. Its keys are small ids, for which the standard hasher is needlessly slow.

pub type HashMap<K, V> = rustc_hash::FxHashMap<K, V>;
