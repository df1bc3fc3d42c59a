//! Evaluation without recursion.
//!
//! A node's rule is an ordinary function that asks for its children with `?`. When an answer is not at
//! hand, the rule is abandoned and the child goes on a stack. The rule later runs again from its start, and
//! gets the answers that it has had so far in the same order. So a rule must do nothing but arithmetic until
//! it has asked its last question.

use std::sync::atomic::Ordering;

use cranelift_entity::SecondaryMap;
use orogen_frontend::axes::{Axes, Axis};
use orogen_frontend::density::graph::{Era, Graph, Node, NodeId, SplineId};
use orogen_frontend::density::range::Range;
use orogen_frontend::limits::LimitExceeded;
use rustc_hash::FxHashMap;

use super::Reference;
use super::place::Place;
use super::trace::Trace;
use crate::Error;
use crate::exec::Env;

/// Work between two looks at the cancellation flag.
const POLL_INTERVAL: u64 = 4096;

/// Values kept for other blocks: enough for the corners of several columns of cells in the tallest world.
const FAR_MEMO: usize = 1 << 15;

/// Why a rule gave no value.
pub(super) enum Stop {
    /// It needs a value that is now on top of the stack.
    Waiting,
    Failed(Box<Error>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

pub(super) type Step<T> = Result<T, Stop>;

/// A node that is being evaluated somewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Visit {
    pub node: NodeId,
    pub at: Place,
}

#[derive(Clone, Copy)]
struct Frame {
    visit: Visit,
    goal: Goal,
    /// Where its answers start in `Walk::answers`.
    answers: usize,
}

#[derive(Clone, Copy)]
enum Goal {
    /// The node's value, to be kept in this memo.
    Value(Option<Reach>),
    /// The value of one spline inside the node.
    Spline(SplineId),
}

/// Values wanted at the asker's own place are many and soon useless. They are kept apart so as not to crowd
/// out those wanted elsewhere, such as at corners.
#[derive(Clone, Copy)]
enum Reach {
    Near,
    Far,
}

/// One read.
pub(super) struct Walk<'a> {
    pub reference: &'a Reference,
    pub graph: &'a Graph,
    pub env: &'a Env<'a>,
    /// Is told what the read does, if anyone wants to know.
    pub trace: Option<Box<Trace>>,
    ranges: &'a SecondaryMap<NodeId, Range>,
    stack: Vec<Frame>,
    answers: Vec<f64>,
    /// The answer that the running rule gets next.
    cursor: usize,
    /// By [`Reach`]. These only save time, and are emptied when full.
    memos: [FxHashMap<Visit, f64>; 2],
    work: u64,
    work_before_sample: u64,
    next_poll: u64,
}

impl<'a> Walk<'a> {
    pub fn new(reference: &'a Reference, env: &'a Env<'a>) -> Self {
        Self {
            reference,
            graph: &reference.graph,
            env,
            trace: None,
            ranges: reference.ranges(env.hooks.present()),
            stack: Vec::new(),
            answers: Vec::new(),
            cursor: 0,
            memos: Default::default(),
            work: 0,
            work_before_sample: 0,
            next_poll: 0,
        }
    }

    /// One sample of the read.
    pub fn sample(&mut self, root: NodeId, at: Place) -> Result<f64, Error> {
        self.work_before_sample = self.work;
        self.run(self.enter(Axes::XYZ, root, at))
    }

    /// One of several samples at one place, which may read each other. `None` if it goes past a limit.
    pub fn shared_sample(&mut self, root: NodeId, at: Place) -> Option<f64> {
        let visit = self.enter(Axes::XYZ, root, at);
        if let Some(&value) = self.memos.iter().find_map(|memo| memo.get(&visit)) {
            return Some(value);
        }
        if self.work > self.env.limits.work_per_read {
            return None;
        }
        // A sample that failed has left its frames behind.
        self.stack.clear();
        self.answers.clear();
        let value = self.sample(root, at).ok()?;
        self.remember(Reach::Near, visit, value);
        // A parent with more axes than it has reads it at another place than its own.
        self.remember(Reach::Far, visit, value);
        Some(value)
    }

    /// The value of a child at its parent's place.
    pub fn child(&mut self, parent: &Visit, child: NodeId) -> Step<f64> {
        self.child_at(parent, child, parent.at)
    }

    /// The value of a child anywhere.
    pub fn child_at(&mut self, parent: &Visit, child: NodeId, at: Place) -> Step<f64> {
        if let Some(answer) = self.replay() {
            return Ok(answer);
        }
        self.trace.iter_mut().for_each(|trace| trace.ask(parent.node, child));
        if let Some(value) = self.constant(child) {
            return Ok(self.record(value));
        }
        let visit = self.enter(self.axes_above(parent.node), child, at);
        let reach = if visit.at == parent.at {
            self.reference.is_shared(visit.node).then_some(Reach::Near)
        } else {
            Some(Reach::Far)
        };
        match reach.and_then(|reach| self.memos[reach as usize].get(&visit)) {
            Some(&value) => Ok(self.record(value)),
            None => Err(self.push(visit, Goal::Value(reach))),
        }
    }

    /// The value of a spline inside `owner`.
    pub fn inner_spline(&mut self, owner: &Visit, spline: SplineId) -> Step<f64> {
        self.replay().ok_or_else(|| self.push(*owner, Goal::Spline(spline)))
    }

    /// As `child_at`, for a rule that has no other question left and may repeat this one without end. It
    /// recurses, once for each level of `Limits::region_nesting`.
    pub fn child_now(&mut self, parent: &Visit, child: NodeId, at: Place) -> Result<f64, Error> {
        self.trace.iter_mut().for_each(|trace| trace.ask(parent.node, child));
        self.run(self.enter(self.axes_above(parent.node), child, at))
    }

    /// The value of `node`, if it is what the game takes for a constant.
    pub fn constant(&self, node: NodeId) -> Option<f64> {
        match self.graph.nodes()[self.reference.inlined(node)] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The declared range of `node`. Both ends are NaN if it has none.
    pub fn range(&self, node: NodeId) -> [f64; 2] {
        [self.ranges[node].lo, self.ranges[node].hi]
    }

    /// Counts work done for `node`, and looks at the cancellation flag now and then.
    pub fn charge(&mut self, node: NodeId, work: u64) -> Result<(), Error> {
        self.work += work;
        let limits = self.env.limits;
        if self.work > limits.work_per_read {
            return Err(self.over("work_per_read", limits.work_per_read, node));
        }
        if self.work - self.work_before_sample > limits.work_per_sample {
            return Err(self.over("work_per_sample", limits.work_per_sample, node));
        }
        if self.work >= self.next_poll {
            self.next_poll = self.work + POLL_INTERVAL;
            if self.env.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                return Err(Error::Cancelled);
            }
        }
        Ok(())
    }

    /// One visit is about as much work as eight octaves, or as 64 thresholds.
    fn work_of(&self, node: NodeId) -> u64 {
        match self.graph.nodes()[node] {
            Node::Noise { noise, .. } | Node::Shift(_, noise) | Node::WeirdScaledSampler { noise, .. } => {
                1 + self.env.tables.noise(noise).len() as u64 / 8
            }
            Node::IntervalSelect { ref thresholds, .. } => 1 + thresholds.len() as u64 / 64,
            _ => 1,
        }
    }

    /// Blames the outermost scan in progress, which is what multiplies work, or else `node`.
    fn over(&self, limit: &'static str, value: u64, node: NodeId) -> Error {
        let mut nodes = self.stack.iter().map(|frame| frame.visit.node);
        let scan = nodes.find(|&node| matches!(self.graph.nodes()[node], Node::FindTopSurface { .. }));
        LimitExceeded::new(limit, value, self.graph.describe(scan.unwrap_or(node))).into()
    }

    /// The axes that the children of `parent` are sliced against. A cache's input is a root.
    fn axes_above(&self, parent: NodeId) -> Axes {
        match self.graph.nodes()[parent] {
            Node::Cache(..) => Axes::XYZ,
            _ => self.reference.axes[parent],
        }
    }

    /// Applies the game's two rewrites on the way down: references are inlined, and under 26.3 a node is
    /// sliced at 0 on each axis that its parent has and it lacks. The game spares constants and gradients,
    /// which cannot tell.
    fn enter(&self, above: Axes, node: NodeId, mut at: Place) -> Visit {
        let node = self.reference.inlined(node);
        if self.graph.era == Era::Modern {
            let own = self.reference.axes[node];
            for axis in Axis::ALL.into_iter().filter(|&axis| above.has(axis) && !own.has(axis)) {
                at = at.sliced(axis, 0);
            }
        }
        Visit { node, at }
    }

    fn run(&mut self, visit: Visit) -> Result<f64, Error> {
        let floor = self.stack.len();
        self.push(visit, Goal::Value(None));
        loop {
            let Frame { visit, goal, answers } = self.stack[self.stack.len() - 1];
            self.cursor = answers;
            let step = match goal {
                Goal::Value(_) => self.value(&visit),
                Goal::Spline(spline) => self.spline(&visit, spline).map(f64::from),
            };
            let value = match step {
                Ok(value) => value,
                Err(Stop::Waiting) => continue,
                Err(Stop::Failed(error)) => return Err(*error),
            };
            self.charge(visit.node, self.work_of(visit.node))?;
            if let Goal::Value(Some(reach)) = goal {
                self.remember(reach, visit, value);
            }
            if let (Some(trace), Goal::Value(_)) = (&mut self.trace, goal) {
                trace.finish(self.graph, &visit, &self.answers[answers..], value);
            }
            self.stack.pop();
            self.answers.truncate(answers);
            if self.stack.len() == floor {
                return Ok(value);
            }
            self.answers.push(value);
        }
    }

    fn push(&mut self, visit: Visit, goal: Goal) -> Stop {
        self.stack.push(Frame { visit, goal, answers: self.answers.len() });
        Stop::Waiting
    }

    fn replay(&mut self) -> Option<f64> {
        let answer = *self.answers.get(self.cursor)?;
        self.cursor += 1;
        Some(answer)
    }

    fn record(&mut self, answer: f64) -> f64 {
        self.answers.push(answer);
        self.cursor += 1;
        answer
    }

    fn remember(&mut self, reach: Reach, visit: Visit, value: f64) {
        // Room for the whole graph at one place is what keeps a DAG from being walked as a tree.
        let whole_graph = 2 * self.graph.nodes().len();
        let room = match reach {
            Reach::Near => whole_graph,
            Reach::Far => whole_graph + FAR_MEMO,
        };
        let memo = &mut self.memos[reach as usize];
        if memo.len() >= room {
            memo.clear();
        }
        memo.insert(visit, value);
    }
}
