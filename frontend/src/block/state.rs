//! Block states.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::InvalidChunk;

/// A block's id and properties, such as `minecraft:water[level=0]`. Cheap to clone.
///
/// Orogen has no table of blocks, so it does not know a block's default properties: `minecraft:water` and
/// `minecraft:water[level=0]` are different states with the same [`id`](Self::id).
#[derive(Clone)]
pub struct BlockState(Text);

/// The canonical form: the id with its namespace, then any properties in order of name.
#[derive(Clone)]
enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl BlockState {
    /// `minecraft:air`.
    pub const AIR: Self = built_in("minecraft:air");

    /// The state with this id and these properties. An id without a namespace gets `minecraft:`.
    ///
    /// # Errors
    /// If the id or a property has a character that the game does not allow, or a property is given twice.
    pub fn new<'a>(
        id: &str,
        properties: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, InvalidChunk> {
        let (namespace, path) = id.split_once(':').unwrap_or(("minecraft", id));
        if !is_word(namespace) || !path.split('/').all(is_word) {
            return Err(InvalidChunk(format!("{id:?} is not a block id")));
        }
        let mut properties: Vec<_> = properties.into_iter().collect();
        properties.sort_unstable();
        if let Some((name, value)) = properties.iter().find(|(name, value)| !is_word(name) || !is_word(value))
        {
            return Err(InvalidChunk(format!("{name:?} = {value:?} is not a property that {id} can have")));
        }
        if let Some(pair) = properties.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(InvalidChunk(format!("{id} has the property {} twice", pair[0].0)));
        }
        let mut text = format!("{namespace}:{path}");
        if !properties.is_empty() {
            let pairs: Vec<_> = properties.iter().map(|(name, value)| format!("{name}={value}")).collect();
            text = format!("{text}[{}]", pairs.join(","));
        }
        Ok(Self(Text::Shared(text.into())))
    }

    /// The id and properties as a command would have them. [`FromStr`] reads this back.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Static(text) => text,
            Text::Shared(text) => text,
        }
    }

    /// The id with its namespace.
    pub fn id(&self) -> &str {
        let text = self.as_str();
        text.split_once('[').map_or(text, |(id, _)| id)
    }

    /// The names and values of the properties, in order of name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let list = self.as_str()[self.id().len()..].trim_matches(['[', ']']);
        list.split(',').filter_map(|pair| pair.split_once('='))
    }

    /// Whether this is one of the game's three kinds of air.
    pub fn is_air(&self) -> bool {
        matches!(self.id(), "minecraft:air" | "minecraft:cave_air" | "minecraft:void_air")
    }

    /// Whether this is water or lava.
    pub fn is_fluid(&self) -> bool {
        matches!(self.id(), "minecraft:water" | "minecraft:lava")
    }

    /// Whether this is neither air nor a fluid.
    pub fn is_solid(&self) -> bool {
        !self.is_air() && !self.is_fluid()
    }
}

/// A state that the code names. `text` must be in canonical form.
pub const fn built_in(text: &'static str) -> BlockState {
    BlockState(Text::Static(text))
}

fn is_word(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'))
}

impl FromStr for BlockState {
    type Err = InvalidChunk;

    fn from_str(text: &str) -> Result<Self, InvalidChunk> {
        let Some((id, list)) = text.split_once('[') else { return Self::new(text, []) };
        let properties: Option<Vec<_>> = list
            .strip_suffix(']')
            .and_then(|list| list.split(',').map(|pair| pair.split_once('=')).collect());
        Self::new(id, properties.ok_or_else(|| InvalidChunk(format!("{text:?} is not a block state")))?)
    }
}

impl PartialEq for BlockState {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.as_str(), other.as_str()) || self.as_str() == other.as_str()
    }
}

impl Eq for BlockState {}

impl Hash for BlockState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
