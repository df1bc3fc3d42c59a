//! The walk over functions and the files that they name, on a stack of its own.
//!
//! Every task that is started leaves exactly one [`Part`] on the stack of results. One with children first
//! schedules its own finish and then those children, whose parts the finish takes off again.

use std::sync::Arc;

use super::Built;
use super::splines::Shaper;
use crate::density::graph::{Node, NodeId, SplineId};
use crate::density::schema::Type;
use crate::diagnostic::wording::quoted;
use crate::load::NamedFunction;
use crate::load::loader::{Loader, Progress};
use crate::source::json::{Place, Value};
use crate::source::pack::Registry;

/// A piece of work that is still to be done.
pub(crate) enum Task {
    /// What a slot holds: a number, an id or an object.
    Function(Place),
    /// With a shaper, its coordinates are words for that shaper's inputs.
    Spline(Place, Option<Shaper>),
    /// A child that needs no work.
    Ready(Part),
    /// Makes the value at `place` out of the parts that its children left.
    Finish { place: Place, children: usize, finish: Finish },
    /// Ends the file of the last function in the chain.
    Close(Place),
}

impl Task {
    pub fn function(value: Value<'_>) -> Self {
        Self::Function(value.place())
    }
}

/// What to make of a task's children.
pub(crate) enum Finish {
    Reference(Arc<str>),
    Node(Type),
    Host(Arc<str>),
    Spline,
    Shaper(Shaper),
    /// The children were read only for their errors.
    Fail,
}

/// The result of a task.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Node(NodeId),
    Spline(SplineId),
    /// An optional slot that is empty.
    Absent,
    Failed,
}

impl Part {
    pub fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    pub fn spline(self) -> Option<SplineId> {
        if let Self::Spline(spline) = self { Some(spline) } else { None }
    }
}

impl From<Option<NodeId>> for Part {
    fn from(node: Option<NodeId>) -> Self {
        node.map_or(Self::Failed, Self::Node)
    }
}

/// What a task comes to.
pub(crate) enum Step {
    Done(Part),
    /// These children, and then this finish.
    Needs(Vec<Task>, Finish),
    /// The whole of the file that was just opened.
    File(Place),
}

const FAILED: Step = Step::Done(Part::Failed);

/// What asking for a function file comes to.
enum Opened {
    /// The file's value, which is still to be parsed.
    New(Place),
    /// It was parsed before, or it cannot be.
    Known(Option<NodeId>),
}

impl Loader<'_> {
    /// Parses the function in a slot.
    pub fn function(&mut self, value: Value<'_>) -> Option<NodeId> {
        self.run(vec![Task::function(value)])
    }

    /// Parses the function file `id`.
    pub fn function_file(&mut self, id: &str) -> Option<NodeId> {
        match self.open_function(id.into(), None) {
            Opened::New(root) => self.run(vec![Task::Close(root.clone()), Task::Function(root)]),
            Opened::Known(node) => node,
        }
    }

    fn run(&mut self, mut tasks: Vec<Task>) -> Option<NodeId> {
        let mut parts = Vec::new();
        while let Some(task) = tasks.pop() {
            if self.report.is_stopped() {
                return None;
            }
            let (step, place) = match task {
                Task::Ready(part) => {
                    parts.push(part);
                    continue;
                }
                Task::Close(root) => {
                    self.close_function(root.value(), parts.last()?.node());
                    continue;
                }
                Task::Function(place) => (self.start_function(place.value()), place),
                Task::Spline(place, shaper) => (self.start_spline(place.value(), shaper), place),
                Task::Finish { place, children, finish } => {
                    let first = parts.len() - children;
                    let step = self.finish(place.value(), finish, &parts[first..]);
                    parts.truncate(first);
                    (step, place)
                }
            };
            match step.unwrap_or(FAILED) {
                Step::Done(part) => parts.push(part),
                Step::Needs(children, finish) => {
                    tasks.push(Task::Finish { place, children: children.len(), finish });
                    tasks.extend(children.into_iter().rev());
                }
                Step::File(root) => {
                    let reference = Finish::Reference(self.report.chain.last()?.clone());
                    tasks.extend([
                        Task::Finish { place, children: 1, finish: reference },
                        Task::Close(root.clone()),
                        Task::Function(root),
                    ]);
                }
            }
        }
        parts.pop()?.node()
    }

    fn start_function(&mut self, value: Value<'_>) -> Option<Step> {
        self.grow(1, value)?;
        if value.as_digits().is_some() {
            let constant = Node::Constant(self.report.value(value)?);
            return Some(Step::Done(Part::Node(self.push(constant, value))));
        }
        if value.as_str().is_some() {
            return self.start_reference(value);
        }
        if !value.is_object() {
            return self.report.mismatch(value, "a number, an id or an object");
        }
        let name = self.type_name(value)?;
        // A host may have its own idea of a mod's type.
        let is_overridden =
            |known: &Type| known.name.is_from_mod() && self.packs.node_types().contains_key(known.name.id);
        match Type::find(name).filter(|known| !is_overridden(known)) {
            Some(known) => self.start_node(value, known),
            None => self.start_foreign(value, name),
        }
    }

    fn start_reference(&mut self, value: Value<'_>) -> Option<Step> {
        if value.parent().is_none() {
            let help = "wrap the id in a node that changes nothing, such as a cache";
            self.report.refused(value, "a file must hold a number or an object, not an id", help);
        }
        let id: Arc<str> = self.report.id(value)?.into();
        Some(match self.open_function(id.clone(), Some(value)) {
            Opened::New(root) => Step::File(root),
            Opened::Known(known) => {
                Step::Done(Part::Node(self.push(Node::Reference { id, target: known? }, value)))
            }
        })
    }

    /// Starts on the file `id` and gives its value, unless its result is already certain.
    fn open_function(&mut self, id: Arc<str>, named_at: Option<Value<'_>>) -> Opened {
        match (self.progress.get(&id), named_at) {
            (Some(&Progress::Done(node)), _) => return Opened::Known(node),
            (Some(&Progress::Open(start)), Some(at)) => {
                let cycle = self.report.chain_from(start).join(" -> ");
                let error = at.error("cycle", format!("{} refers to itself: {cycle} -> {id}", quoted(&id)));
                let help = "move what these functions share into a file that refers to none of them";
                return Opened::Known(self.report.fail(error.with_help(help)));
            }
            _ => {}
        }
        if !self.packs.contains(Registry::DensityFunction, &id) {
            return Opened::Known(self.absent(Registry::DensityFunction, &id, named_at));
        }
        self.progress.insert(id.clone(), Progress::Open(self.report.chain.len()));
        self.report.chain.push(id.clone());
        if let Some(file) = self.open(Registry::DensityFunction, &id, named_at) {
            return Opened::New(file.root().place());
        }
        self.report.chain.pop();
        self.progress.insert(id, Progress::Done(None));
        Opened::Known(None)
    }

    fn close_function(&mut self, root: Value<'_>, node: Option<NodeId>) {
        let Some(id) = self.report.chain.pop() else { return };
        if let Some(node) = node {
            self.functions.push(NamedFunction {
                id: id.to_string(),
                node,
                pack: root.document().pack().unwrap_or_default().into(),
                file: root.document().file().into(),
            });
        }
        self.progress.insert(id, Progress::Done(node));
    }

    fn finish(&mut self, value: Value<'_>, finish: Finish, parts: &[Part]) -> Option<Step> {
        let node = match finish {
            Finish::Fail => return None,
            Finish::Spline => return Some(Step::Done(Part::Spline(self.finish_spline(value, parts)?))),
            Finish::Node(known) => match self.finish_node(value, known, parts)? {
                Built::Node(node) => node,
                Built::Later(step) => return Some(step),
            },
            Finish::Reference(id) => Node::Reference { id, target: parts[0].node()? },
            Finish::Host(type_id) => self.host_node(value, type_id, parts)?,
            Finish::Shaper(shaper) => self.finish_shaper(value, shaper, parts[0].spline()?),
        };
        let node = self.push(node, value);
        Some(Step::Done((!parts.contains(&Part::Failed)).then_some(node).into()))
    }

    /// The task for the function in the field `key`, which must be there. One under the other era's name is read
    /// for its own errors.
    pub(super) fn slot(&mut self, object: Value<'_>, key: &str) -> Task {
        let written = self.report.field(object, key).or_else(|| self.report.under_other_name(object, key));
        written.map_or(Task::Ready(Part::Failed), Task::function)
    }
}
