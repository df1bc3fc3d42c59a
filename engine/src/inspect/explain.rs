//! Why a function has its value at one block.

use std::collections::HashMap;

use orogen_frontend::density::graph::{BinaryKind, Graph, Mode, Node, NodeId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::density::noise::BlendedStacks;
use orogen_runtime::Trace;

use super::outline::{Part, outline};
use super::reference_program;
use crate::{Error, Function, Volume};

/// The cost of an octave of noise, where any other node costs 1.
const OCTAVE: f64 = 20.0;

/// The named functions under a function, at one block.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The tree, each function before those that it refers to. The first is the function itself.
    pub rows: Vec<Row>,
    /// The function's value at the block when that is read as a volume, which is what makes terrain.
    pub volume_value: f64,
    /// The first node to give NaN.
    pub first_nan: Option<FirstNan>,
}

/// One use of a named function.
#[derive(Clone, Debug)]
pub struct Row {
    /// How many references lead to it.
    pub depth: usize,
    /// Its id, or the name that it was loaded by.
    pub name: String,
    /// The pack that holds its file.
    pub pack: Option<String>,
    /// The file's path in that pack.
    pub file: Option<String>,
    /// Its value at the block itself, unless reading that goes past a limit.
    pub value: Option<f64>,
    /// The range that the game declares for it, if any.
    pub range: Option<[f64; 2]>,
    /// Whether the function above needed it.
    pub read: bool,
    /// Whether its cost, branches and children are in another row.
    pub repeat: bool,
    /// Its share of the work, from 0 to 1, with the rows under it.
    pub cost: f64,
    /// The same without the rows under it.
    pub own_cost: f64,
    /// The choices that its own nodes made.
    pub branches: Vec<Branch>,
}

/// A node that chose among its children.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The node's type.
    pub kind: &'static str,
    /// Its JSON path in its file.
    pub path: String,
    /// Each field that it chose, and how often: under an `interpolated`, it chooses at every corner.
    pub taken: Vec<(String, u64)>,
}

/// Where NaN came from.
#[derive(Clone, Debug)]
pub struct FirstNan {
    /// The name of the function that holds the node.
    pub function: String,
    /// The node's JSON path in its file.
    pub path: String,
    /// The block that it was reading, which may be a corner of a cell.
    pub block: [i32; 3],
}

/// Follows a point read of `function`, which was loaded as `name`.
pub fn explain(function: &Function, name: &str, seed: i64, block: [i32; 3]) -> Result<Explanation, Error> {
    let (graph, root) = (function.0.program.graph(), function.0.root);
    let options = function.0.program.options();
    let trace = Trace::record(graph, root, seed, block, &options.limits)?;
    let parts = outline(graph, &function.0.named, [(name.to_owned(), root)]);

    let program = reference_program(graph.clone(), &options.limits)?;
    let mut context = program.seed(seed).context();
    let mut value = |part: &Part| program.sampler(part.root, Mode::Bare).sample(&mut context, block).ok();
    let values: Vec<_> = parts.iter().map(&mut value).collect();
    let ranges = graph.ranges(HookSet::default());

    let row = |Use { part: index, depth, read, repeat }| {
        let (part, range) = (&parts[index], ranges[parts[index].root]);
        let own = if repeat { &[] } else { &part.nodes[..] };
        let own_cost =
            own.iter().fold(0.0, |sum, &node| sum + trace.computed[node] as f64 * cost(graph, node));
        let (pack, file) = super::file_of(graph, part.root);
        Row {
            name: part.name.clone(),
            value: values[index],
            range: (!range.lo.is_nan()).then_some([range.lo, range.hi]),
            branches: own.iter().filter_map(|&node| branch(graph, &trace, node)).collect(),
            cost: own_cost,
            own_cost,
            pack,
            file,
            depth,
            read,
            repeat,
        }
    };
    let mut rows: Vec<_> = tree(&parts, top(graph, &parts), &trace).into_iter().map(row).collect();
    share_costs(&mut rows);

    let first_nan = trace.first_nan.and_then(|(node, block)| {
        let part = parts.iter().find(|part| part.nodes.contains(&node))?;
        Some(FirstNan { function: part.name.clone(), path: super::path_of(graph, node), block })
    });
    let mut volume_value = [0.0];
    let volume = Volume::new(block, [1; 3], [1; 3])?;
    program.sampler(function.0.in_chunk, Mode::Cell).fill(&mut context, &volume.0, &mut volume_value)?;
    Ok(Explanation { rows, volume_value: volume_value[0], first_nan })
}

/// The part to start from: the last one, unless that is only another way to name a file.
fn top(graph: &Graph, parts: &[Part]) -> usize {
    let last = &parts[parts.len() - 1];
    let same = |part: &Part| match &graph.nodes[last.root] {
        Node::Reference { id, .. } if **id == part.name => super::file_of(graph, last.root).1.is_none(),
        _ => part.root == last.root,
    };
    parts.iter().position(same).unwrap_or(parts.len() - 1)
}

/// A place of a part in the tree.
struct Use {
    part: usize,
    depth: usize,
    read: bool,
    repeat: bool,
}

/// Unfolds each part once: where it is first read, or if it never is, where it is first named.
fn tree(parts: &[Part], top: usize, trace: &Trace) -> Vec<Use> {
    // A part that is only a reference is passed through without being asked.
    let follows = |part: &Part, node: NodeId| trace.asked[node] > 0 || node == part.root;
    let mut ever_read = vec![false; parts.len()];
    ever_read[top] = true;
    for (index, part) in parts.iter().enumerate().rev() {
        for &(node, target) in &part.references {
            ever_read[target] |= ever_read[index] && follows(part, node);
        }
    }

    let (mut uses, mut unfolded) = (Vec::new(), vec![false; parts.len()]);
    let mut stack = vec![(top, 0, true)];
    while let Some((index, depth, read)) = stack.pop() {
        let repeat = unfolded[index] || read != ever_read[index];
        uses.push(Use { part: index, depth, read, repeat });
        if repeat {
            continue;
        }
        unfolded[index] = true;
        let (part, first) = (&parts[index], stack.len());
        let mut places = HashMap::new();
        for &(node, target) in &part.references {
            let place = *places.entry(target).or_insert_with(|| {
                stack.push((target, depth + 1, false));
                stack.len() - 1
            });
            stack[place].2 |= read && follows(part, node);
        }
        stack[first..].reverse();
    }
    uses
}

/// Adds each row's cost to the row above it, and makes all of them shares of the whole.
fn share_costs(rows: &mut [Row]) {
    let mut below = vec![0.0; rows.len() + 1];
    for row in rows.iter_mut().rev() {
        row.cost += std::mem::take(&mut below[row.depth + 1]);
        below[row.depth] += row.cost;
    }
    for row in rows {
        row.cost /= below[0];
        row.own_cost /= below[0];
    }
}

fn cost(graph: &Graph, node: NodeId) -> f64 {
    let octaves = match graph.nodes[node] {
        Node::Noise { noise, .. } | Node::Shift(_, noise) | Node::WeirdScaledSampler { noise, .. } => {
            graph.noises[noise].stacks().iter().map(Vec::len).sum()
        }
        Node::BlendedNoise(_) => BlendedStacks::OCTAVES,
        // Each of 25 × 25 places may hold an island.
        Node::EndIslands | Node::EndOuterIslands => 625,
        Node::ValueNoise { .. } => 1,
        _ => 0,
    };
    1.0 + OCTAVE * octaves as f64
}

fn branch(graph: &Graph, trace: &Trace, node: NodeId) -> Option<Branch> {
    let (kind, mut taken): (_, Vec<(String, u64)>) = match graph.nodes[node] {
        Node::RangeChoice { when_in_range, when_out_of_range, .. } => {
            ("range_choice", counts(graph, &[when_in_range, when_out_of_range], |child| trace.asked[child]))
        }
        Node::IntervalSelect { ref functions, .. } => {
            ("interval_select", counts(graph, functions, |child| trace.asked[child]))
        }
        Node::Binary(kind @ (BinaryKind::Min | BinaryKind::Max), left, right) => {
            let kind = if kind == BinaryKind::Min { "min" } else { "max" };
            (kind, counts(graph, &[left, right], |child| trace.won[child]))
        }
        _ => return None,
    };
    taken.retain(|&(_, count)| count > 0);
    (!taken.is_empty()).then(|| Branch { kind, path: super::path_of(graph, node), taken })
}

/// Each child's field, as its file spells it, with its count.
fn counts(graph: &Graph, children: &[NodeId], count: impl Fn(NodeId) -> u64) -> Vec<(String, u64)> {
    let field = |child| super::path_of(graph, child).rsplit('.').next().unwrap_or_default().to_owned();
    children.iter().map(|&child| (field(child), count(child))).collect()
}
