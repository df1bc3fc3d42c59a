//! The `filter` of a `pack.mcmeta`, which hides files of earlier packs.

use regex_lite::{Regex, RegexBuilder};

use super::id::{Registry, split};
use crate::diagnostic::Diagnostic;
use crate::source::json::Value;

/// With `COMPILED_SIZE`, this bounds the memory that a filter takes.
const PATTERNS: usize = 2048;
const COMPILED_SIZE: usize = 128 << 10;

#[derive(Default)]
pub(super) struct Filter(Vec<Pattern>);

/// An absent expression matches everything.
struct Pattern {
    namespace: Option<Regex>,
    path: Option<Regex>,
}

impl Filter {
    /// Reads the list `filter.block`. A pattern that cannot be read hides nothing.
    pub fn parse(block: Value<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let mut patterns = Vec::new();
        for (index, entry) in block.items().enumerate() {
            if index == PATTERNS {
                return Err(
                    entry.error("bad-filter", format!("a filter may have at most {PATTERNS} patterns"))
                );
            }
            match Pattern::parse(entry) {
                Ok(pattern) => patterns.push(pattern),
                Err(warning) => warnings.push(warning),
            }
        }
        Ok(Self(patterns))
    }

    /// About how many steps matching takes for each character of a file's name.
    pub fn cost(&self) -> u64 {
        let expressions = self.0.iter().flat_map(|pattern| [&pattern.namespace, &pattern.path]);
        expressions.map(|regex| regex.as_ref().map_or(0, |regex| regex.as_str().len() as u64) + 1).sum()
    }

    /// Whether some pattern is found in the namespace of the file for `id`, and some pattern in the path below it.
    /// As in the game, the two need not be the same pattern.
    pub fn hides(&self, registry: Registry, id: &str) -> bool {
        let (namespace, path) = split(id);
        let path = format!("{}/{path}.json", registry.folder());
        let found = |regex: &Option<Regex>, text| regex.as_ref().is_none_or(|regex| regex.is_match(text));
        self.0.iter().any(|pattern| found(&pattern.namespace, namespace))
            && self.0.iter().any(|pattern| found(&pattern.path, &path))
    }
}

impl Pattern {
    fn parse(entry: Value<'_>) -> Result<Self, Diagnostic> {
        let ignored = |value: Value<'_>, why: &str| {
            value.warning("bad-filter", format!("this pattern hides nothing: {why}"))
        };
        let expression = |value: Value<'_>| {
            let text = value.as_str().ok_or_else(|| ignored(value, "expected a regular expression"))?;
            let regex = RegexBuilder::new(text).size_limit(COMPILED_SIZE).build();
            regex.map_err(|error| ignored(value, &error.to_string()))
        };
        if !entry.is_object() {
            return Err(ignored(entry, "expected an object with `namespace` or `path`"));
        }
        Ok(Self {
            namespace: entry.get("namespace").map(expression).transpose()?,
            path: entry.get("path").map(expression).transpose()?,
        })
    }
}
