//! Node types that are not the game's: a host's own, a mod's, or a slip.

use std::sync::Arc;

use super::walk::{Finish, Part, Step, Task};
use crate::density::graph::Node;
use crate::density::schema::Type;
use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::load::loader::{Loader, Progress};
use crate::source::json::{SERDE_NESTING, Value};
use crate::source::pack::{Registry, full_id};

/// Keys that give away a file in the wrong folder, each with the folder that it belongs in.
const OTHER_FILES: [(&str, Registry); 3] = [
    ("firstOctave", Registry::Noise),
    ("base_octave", Registry::Noise),
    ("noise_router", Registry::NoiseSettings),
];

impl Loader<'_> {
    /// The field `type` of a function.
    pub(super) fn type_name<'v>(&mut self, object: Value<'v>) -> Option<&'v str> {
        if let Some(name) = object.get("type") {
            return self.report.string(name);
        }
        let help = match OTHER_FILES.iter().find(|(key, _)| object.get(key).is_some()) {
            Some((_, registry)) => format!("this looks like a file for the folder `{}`", registry.folder()),
            None if object.get("points").is_some() => {
                "wrap it: `{\"type\": \"spline\", \"spline\": ...}`".to_owned()
            }
            None => return self.report.missing(object, "type"),
        };
        self.report
            .fail(object.error("missing-field", "a density function needs the field `type`").with_help(help))
    }

    /// Starts on a node whose type has no row: asks for its children if a host registered it, or reports it.
    pub(super) fn start_foreign(&mut self, object: Value<'_>, name: &str) -> Option<Step> {
        let id = full_id(name);
        if let Some(registered) = self.packs.node_types().get(&id) {
            let children = registered.children().iter().map(|key| self.slot(object, key)).collect();
            return Some(Step::Needs(children, Finish::Host(id.into())));
        }
        let (namespace, path) = id.split_once(':')?;
        let known = Type::all().filter(|known| known.name.is_in(self.graph.era)).map(|known| known.name.id);
        let known = known.chain(self.packs.node_types().keys().map(String::as_str));
        let is_in_minecraft = nearest(namespace, ["minecraft"]).is_some();
        match nearest(if is_in_minecraft { path } else { &id }, known) {
            None if !is_in_minecraft => {
                let message =
                    format!("the node type {} is not the game's, and no host has registered it", quoted(&id));
                self.report.add(object.error("unregistered-type", message));
                self.foreign_types.insert(id);
            }
            likely => {
                let help = likely.map_or("docs/nodes.md lists the types".to_owned(), |likely| {
                    format!("did you mean `{likely}`?")
                });
                self.report.add(
                    object
                        .error("unknown-type", format!("unknown node type {}", quoted(name)))
                        .with_help(help),
                );
            }
        }
        Some(Step::Needs(self.likely_children(object), Finish::Fail))
    }

    /// What looks like a function inside a node of unknown type, so that the types in there are reported too.
    pub(super) fn likely_children(&self, object: Value<'_>) -> Vec<Task> {
        let is_type = |name: &str| Type::find(name).is_some() || !full_id(name).starts_with("minecraft:");
        let is_function = |value: &Value<'_>| match value.as_str() {
            Some(id) => {
                !matches!(self.progress.get(id), Some(Progress::Open(_)))
                    && id.contains(':')
                    && self.packs.contains(Registry::DensityFunction, id)
            }
            None => value.get("type").and_then(Value::as_str).is_some_and(is_type),
        };
        let members = object.members().filter(|(key, _)| !matches!(*key, "type" | "noise"));
        let values = members.flat_map(|(_, value)| std::iter::once(value).chain(value.items()));
        values.filter(is_function).map(Task::function).collect()
    }

    /// Has the host build a node from the fields that are not its children.
    pub(super) fn host_node(&mut self, object: Value<'_>, type_id: Arc<str>, parts: &[Part]) -> Option<Node> {
        let registered = self.packs.node_types().get(&*type_id)?;
        let slots = registered.children();
        let mut fields = serde_json::Map::new();
        for (key, value) in
            object.members().filter(|(key, _)| *key != "type" && !slots.iter().any(|slot| slot == key))
        {
            let rule = || format!("nests more than {SERDE_NESTING} levels deep");
            match value.to_serde().or_else(|| self.report.invalid(value, &rule(), "flatten it"))? {
                serde_json::Value::Null => fields.remove(key),
                value => fields.insert(key.to_owned(), value),
            };
        }
        let function = match registered.build(&fields) {
            Ok(function) => function,
            Err(why) => {
                return self.report.fail(object.error("host-node", format!("{}: {why}", quoted(&type_id))));
            }
        };
        let children = parts.iter().map(|part| part.node()).collect::<Option<_>>()?;
        Some(Node::Host { type_id, function, children })
    }

    /// Names all the unregistered types under each error about one.
    pub fn list_foreign_types(&mut self) {
        let help = format!(
            "the packs need a mod for {}; a program that embeds Orogen can register them",
            listed(&self.foreign_types, "and")
        );
        for error in self.report.errors_mut().iter_mut().filter(|error| error.code == "unregistered-type") {
            let at = error.location.as_ref();
            let other = at.and_then(|at| self.packs.other_overlay(at.pack.as_deref()?, &at.file));
            error.help = Some(match other {
                Some(other) => format!("try `--overlay {other}`, which replaces this file; otherwise {help}"),
                None => help.clone(),
            });
        }
    }
}
