//! Things that are loaded again after every save, and outlive a save that breaks them.

/// How many things of one kind are kept. It is more than a user goes back and forth between.
const KEPT: usize = 32;

/// The outcome of loading one thing again and again.
#[derive(Clone)]
pub struct Latest<T> {
    /// What the last load that succeeded gave.
    good: Option<Version<T>>,
    /// Why the last load failed, if it did.
    error: Option<String>,
    /// The revision of the last load.
    tried: u64,
}

#[derive(Clone)]
struct Version<T> {
    value: T,
    revision: u64,
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { good: None, error: None, tried: 0 }
    }
}

impl<T: Clone> Latest<T> {
    /// Calls `load`, unless that has been done at this revision of the files.
    pub fn refresh(&mut self, revision: u64, load: impl FnOnce() -> Result<T, String>) -> Self {
        if self.tried != revision {
            self.tried = revision;
            self.error = None;
            match load() {
                Ok(value) => self.good = Some(Version { value, revision }),
                Err(error) => self.error = Some(error),
            }
        }
        self.clone()
    }

    /// The last good value.
    pub fn value(&self) -> Option<&T> {
        self.good.as_ref().map(|good| &good.value)
    }

    /// The revision at which that was loaded.
    pub fn version(&self) -> Option<u64> {
        self.good.as_ref().map(|good| good.revision)
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub fn tried(&self) -> u64 {
        self.tried
    }

    /// The last good value, or the error if there has never been one.
    pub fn usable(self) -> anyhow::Result<T> {
        self.good.map(|good| good.value).ok_or_else(|| anyhow::Error::msg(self.error.unwrap_or_default()))
    }
}

/// Things of one kind by their keys, the most recently used last.
pub struct Shelf<K, T>(Vec<(K, Latest<T>)>);

impl<K, T> Default for Shelf<K, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Eq, T> Shelf<K, T> {
    /// The place for `key`. A new one may push out the one that has gone unused the longest.
    pub fn slot(&mut self, key: K) -> &mut Latest<T> {
        let known = self.0.iter().position(|(other, _)| *other == key);
        let slot = known.map_or_else(|| (key, Latest::default()), |index| self.0.remove(index));
        self.0.drain(..self.0.len().saturating_sub(KEPT - 1));
        let (_, latest) = self.0.push_mut(slot);
        latest
    }
}
