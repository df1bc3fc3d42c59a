//! Lists the public items of the `orogen` crate from rustdoc's JSON.
//!
//! Rustdoc does not describe what a crate re-exports from another, so those items are looked up in their own
//! crates. Paths inside Orogen are cut to their last name, because moving a type breaks nobody.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use public_api::PublicItem;
use regex_lite::Regex;
use serde_json::Value;

use crate::compare::Listing;

const FACADE: &str = "orogen";

/// Traits that the compiler implements and that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

/// The modules before a name, in Orogen or elsewhere.
static MODULES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(orogen\w*|std|core|alloc)::([a-z_0-9]+::)*").expect("it is valid"));

pub fn public_api(json_folder: &Path) -> Result<Listing> {
    let facade = Crate::read(json_folder, FACADE)?;
    let mut others: HashMap<String, Crate> = HashMap::new();
    let mut listing = Listing::new();
    for item in facade.items.iter().filter(|item| facade.is_in_a_module(item)) {
        let path = public_path(item).with_context(|| format!("cannot find the path in `{item}`"))?;
        // Another project's crate is listed by its name alone.
        let is_ours =
            |definition: &&Value| definition[0].as_str().is_some_and(|name| name.starts_with(FACADE));
        let Some(definition) = facade.reexported(item).filter(is_ours) else {
            listing.extend(facade.lines(&path, item));
            continue;
        };
        let name = definition[0].as_str().context("a path starts with a crate")?;
        if !others.contains_key(name) {
            others.insert(name.to_owned(), Crate::read(json_folder, name)?);
        }
        let home = &others[name];
        let item = home.defined_at(definition).with_context(|| format!("cannot find {path} in {name}"))?;
        listing.extend(home.lines(&path, item));
    }
    Ok(listing)
}

/// The path by which users name an item of the facade.
fn public_path(item: &PublicItem) -> Option<String> {
    let text = item.to_string();
    let path = &text[text.find(&format!("{FACADE}::"))?..];
    let end = path.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':')).unwrap_or(path.len());
    Some(path[..end].trim_end_matches(':').to_owned())
}

/// One crate's documentation, both raw and as text.
struct Crate {
    json: Value,
    items: Vec<PublicItem>,
}

impl Crate {
    fn read(json_folder: &Path, name: &str) -> Result<Self> {
        let path = json_folder.join(format!("{name}.json"));
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let api = public_api::Builder::from_rustdoc_json(&path)
            .omit_blanket_impls(true)
            .include_function_parameter_names(false)
            .build()?;
        Ok(Self { json: serde_json::from_str(&text)?, items: api.into_items().collect() })
    }

    /// What rustdoc says of an item: an object whose one key is the kind of item.
    fn details(&self, id: u32) -> &Value {
        &self.json["index"][id.to_string()]["inner"]
    }

    fn is(&self, id: u32, kind: &str) -> bool {
        self.details(id).get(kind).is_some()
    }

    fn is_in_a_module(&self, item: &PublicItem) -> bool {
        let is_module = |id| self.is(id, "module");
        !is_module(item.id().0) && item.parent_id().is_some_and(|parent| is_module(parent.0))
    }

    /// The path at which another crate defines what this item re-exports.
    fn reexported(&self, item: &PublicItem) -> Option<&Value> {
        let target = self.details(item.id().0).get("use")?["id"].as_u64()?;
        self.json["paths"][target.to_string()].get("path")
    }

    fn defined_at(&self, path: &Value) -> Option<&PublicItem> {
        self.items.iter().find(|item| self.json["paths"][item.id().0.to_string()]["path"] == *path)
    }

    /// The lines of an item and of all that belongs to it.
    fn lines(&self, path: &str, item: &PublicItem) -> Vec<String> {
        let mut lines = Vec::new();
        let mut pending = vec![item];
        while let Some(item) = pending.pop() {
            let id = item.id().0;
            let implemented = self.details(id)["impl"]["trait"]["path"].as_str();
            if implemented.is_some_and(|name| UNSTABLE_TRAITS.iter().any(|unstable| name.ends_with(unstable)))
            {
                continue;
            }
            let text = MODULES.replace_all(&item.to_string(), "").into_owned();
            let says_nothing = self.is(id, "impl") && implemented.is_none() || text.starts_with("impl !");
            if !says_nothing {
                lines.push(format!("{path} | {}{text}", self.label(id)));
            }
            // The methods of an implemented trait follow from the trait.
            let follows = |child: &PublicItem| implemented.is_some() && self.is(child.id().0, "function");
            let children = self.items.iter().filter(|child| child.parent_id() == Some(item.id()));
            pending.extend(children.filter(|child| !follows(child)));
        }
        lines
    }

    /// Marks the kinds of item that can break a program by being added.
    fn label(&self, id: u32) -> &'static str {
        if self.is(id, "variant") {
            "variant "
        } else if self.is(id, "struct_field") {
            "field "
        } else if self.details(id)["function"]["has_body"] == false {
            "required "
        } else {
            ""
        }
    }
}
