//! The layouts that a back end has made.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::Result;

type Key = (u64, u64);
type Chain<T> = OnceLock<Box<Link<T>>>;

#[derive(Debug)]
struct Link<T> {
    key: Key,
    value: T,
    next: Chain<T>,
}

const CHAINS: usize = 256;

/// A map from fingerprints that only grows, so that a lookup, which every `bind` makes, needs no lock.
#[derive(Debug)]
pub(crate) struct Cache<T> {
    chains: [Chain<T>; CHAINS],
    adding: Mutex<()>,
}

impl<T> Cache<T> {
    pub fn new() -> Self {
        Cache { chains: [const { OnceLock::new() }; CHAINS], adding: Mutex::new(()) }
    }

    /// The place of `key`, which is empty if the key is new.
    #[inline]
    fn place(&self, key: Key) -> &Chain<T> {
        let mut place = &self.chains[key.0 as usize % CHAINS];
        while let Some(link) = place.get().filter(|link| link.key != key) {
            place = &link.next;
        }
        place
    }

    #[inline]
    pub fn get_or_create(&self, key: Key, create: impl FnOnce() -> Result<T>) -> Result<&T> {
        match self.place(key).get() {
            // Another thread may just have put another key in the empty place.
            Some(link) if link.key == key => Ok(&link.value),
            _ => self.add(key, create),
        }
    }

    #[cold]
    fn add(&self, key: Key, create: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _only_one = self.adding.lock().unwrap_or_else(PoisonError::into_inner);
        let place = self.place(key);
        if let Some(link) = place.get() {
            return Ok(&link.value);
        }
        let link = Box::new(Link { key, value: create()?, next: OnceLock::new() });
        Ok(&place.get_or_init(|| link).value)
    }

    #[cfg(feature = "ash")]
    pub fn values(&self) -> impl Iterator<Item = &T> {
        let links = self.chains.iter().flat_map(|chain| std::iter::successors(chain.get(), |link| link.next.get()));
        links.map(|link| &link.value)
    }
}
