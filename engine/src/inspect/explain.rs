//! Why a function has its value at one block.

use std::collections::HashMap;

use orogen_frontend::density::graph::{BinaryKind, Graph, Mode, Node, NodeId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::density::lower::own_costs;
use orogen_frontend::density::range::Range;
use orogen_runtime::{Survey, Trace};

use super::outline::{Link, Part, outline};
use super::reference_program;
use crate::{Error, Function, Volume};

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
    pub range: Option<Range>,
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
    let graph = function.0.program.graph();
    let root = function.0.root;
    let options = function.0.program.options();
    let seed = function.0.own_seed.unwrap_or(seed);
    let trace = Trace::record(graph, root, seed, block, &options.limits)?;
    let parts = outline(graph, &function.0.named, [(name.to_owned(), root)]);

    // The function itself comes first, so that no branch which it passes over can use up its work.
    let roots = [root].into_iter().chain(parts.iter().map(|part| part.root)).collect();
    let values = &Survey::new(graph, roots, seed, &options.limits).as_points(block)[1..];
    let ranges = graph.ranges(HookSet::default());
    let costs = own_costs(graph);

    let row = |Use { part: index, depth, read, repeat }| {
        let part = &parts[index];
        let range = ranges[part.root];
        let own = if repeat { &[] } else { &part.nodes[..] };
        let own_cost =
            own.iter().fold(0.0, |sum, &node| sum + trace.computed[node] as f64 * costs[node] as f64);
        let location = graph.location(part.root);
        Row {
            name: part.name.clone(),
            value: values[index],
            range: (!range.is_none()).then_some(range),
            branches: own.iter().filter_map(|&node| branch(graph, &trace, node)).collect(),
            cost: own_cost,
            own_cost,
            pack: location.as_ref().and_then(|at| at.pack.clone()),
            file: location.map(|at| at.file),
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
    let program = reference_program(graph.clone(), &options.limits)?;
    let mut context = program.seed(seed).context();
    let mut volume_value = [0.0];
    let volume = Volume::new(block, [1; 3], [1; 3])?;
    program.sampler(function.0.in_chunk, Mode::Cell).fill(&mut context, &volume.0, &mut volume_value)?;
    Ok(Explanation { rows, volume_value: volume_value[0], first_nan })
}

/// The part to start from: the last one, unless that is only another way to name a file.
fn top(graph: &Graph, parts: &[Part]) -> usize {
    let last = &parts[parts.len() - 1];
    let same = |part: &Part| match &graph.nodes()[last.root] {
        Node::Reference { id, .. } if **id == part.name => graph.origin(last.root).is_none(),
        _ => part.root == last.root,
    };
    parts.iter().position(same).unwrap_or(parts.len() - 1)
}

/// A place of a part in the tree.
struct Use {
    part: usize,
    depth: usize,
    /// Whether the part above needed it.
    read: bool,
    /// Whether it is unfolded in another place.
    repeat: bool,
}

/// Unfolds each part once: where it is first read, or if it never is, where it is first named.
fn tree(parts: &[Part], top: usize, trace: &Trace) -> Vec<Use> {
    // A part that is only a reference is passed through without being asked.
    let follows = |part: &Part, node: NodeId| trace.asked[node] > 0 || node == part.root;
    let mut ever_read = vec![false; parts.len()];
    ever_read[top] = true;
    for (index, part) in parts.iter().enumerate().rev() {
        for &Link { node, target } in &part.references {
            ever_read[target] |= ever_read[index] && follows(part, node);
        }
    }

    let mut uses = Vec::new();
    let mut unfolded = vec![false; parts.len()];
    let mut stack = vec![Use { part: top, depth: 0, read: true, repeat: false }];
    while let Some(Use { part: index, depth, read, .. }) = stack.pop() {
        let repeat = unfolded[index] || read != ever_read[index];
        uses.push(Use { part: index, depth, read, repeat });
        if repeat {
            continue;
        }
        unfolded[index] = true;
        let part = &parts[index];
        let first_child = stack.len();
        // A part that is named several times gets one place, and counts as read if any of them was.
        let mut places = HashMap::new();
        for &Link { node, target } in &part.references {
            let place = *places.entry(target).or_insert_with(|| {
                stack.push(Use { part: target, depth: depth + 1, read: false, repeat: false });
                stack.len() - 1
            });
            stack[place].read |= read && follows(part, node);
        }
        stack[first_child..].reverse();
    }
    uses
}

/// Adds each row's cost to the row above it, and makes all of them shares of the whole.
fn share_costs(rows: &mut [Row]) {
    // At each depth, the cost of the rows whose parent is still to come.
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

fn branch(graph: &Graph, trace: &Trace, node: NodeId) -> Option<Branch> {
    let mut taken = match graph.nodes()[node] {
        // These may read both sides, so what counts is which gave the result.
        Node::Binary(BinaryKind::Min | BinaryKind::Max, left, right) => {
            counts(graph, &[left, right], |side| trace.won[side])
        }
        _ => counts(graph, &graph.branches(node), |child| trace.asked[child]),
    };
    taken.retain(|&(_, count)| count > 0);
    if taken.is_empty() {
        return None;
    }
    Some(Branch { kind: graph.type_id(node)?, path: super::path_of(graph, node), taken })
}

/// Each child's field, as its file spells it, with its count.
fn counts(graph: &Graph, children: &[NodeId], count: impl Fn(NodeId) -> u64) -> Vec<(String, u64)> {
    let field = |child| super::path_of(graph, child).rsplit('.').next().unwrap_or_default().to_owned();
    children.iter().map(|&child| (field(child), count(child))).collect()
}
