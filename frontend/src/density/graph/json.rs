//! A parsed graph as JSON again.
//!
//! Every value comes from the graph. A node's origin only settles what the graph does not record: how a type
//! or a number was spelt, and whether a default was written out.

use std::fmt::Write;

use super::fields::Field;
use super::{Era, Graph, Node, NodeId, Spline, SplineId, UnaryKind};
use crate::source::json::{Value, is_standard_number};

/// Deeper levels are indented no further, which keeps the text linear in the size of the graph.
const DEEPEST_INDENT: usize = 64;

enum Piece<'a> {
    Text(String),
    Node(NodeId),
    Spline(SplineId, Option<Value<'a>>),
    Object(Vec<(&'a str, Self)>),
    List(Vec<Self>),
}

enum Task<'a> {
    /// A value, with what goes before it on its line.
    Write(String, Piece<'a>),
    Close(char),
}

impl Graph {
    /// A parsed node as indented JSON. A reference stays an id.
    pub fn to_json(&self, root: NodeId) -> String {
        let (mut out, mut depth) = (String::new(), 0);
        let mut tasks = vec![Task::Write(String::new(), Piece::Node(root))];
        while let Some(task) = tasks.pop() {
            let (label, piece) = match task {
                Task::Write(label, Piece::Node(node)) => (label, self.node_piece(node)),
                Task::Write(label, Piece::Spline(spline, written)) => {
                    (label, self.spline_piece(spline, written))
                }
                Task::Write(label, piece) => (label, piece),
                Task::Close(bracket) => {
                    depth -= 1;
                    new_line(&mut out, depth);
                    out.push(bracket);
                    continue;
                }
            };
            if depth > 0 {
                out.push_str(if out.ends_with(['{', '[']) { "" } else { "," });
                new_line(&mut out, depth);
            }
            out.push_str(&label);
            let (open, close, inside): (_, _, Vec<_>) = match piece {
                Piece::Object(members) => (
                    '{',
                    '}',
                    members.into_iter().map(|(key, piece)| Task::Write(string(key) + ": ", piece)).collect(),
                ),
                Piece::List(items) => {
                    ('[', ']', items.into_iter().map(|item| Task::Write(String::new(), item)).collect())
                }
                Piece::Text(text) => {
                    out.push_str(&text);
                    continue;
                }
                Piece::Node(_) | Piece::Spline(..) => unreachable!("both were expanded above"),
            };
            out.push(open);
            depth += 1;
            tasks.push(Task::Close(close));
            tasks.extend(inside.into_iter().rev());
        }
        out
    }

    fn node_piece(&self, id: NodeId) -> Piece<'_> {
        let (node, written) = (&self.nodes[id], self.origin(id).map(|origin| origin.value()));
        let member = |key: &str| written?.get(key);
        let mut fields = node.fields().into_vec();
        let Field::Word(mut name) = fields.remove(0).1 else { unreachable!("the first field is the type") };
        match *node {
            Node::Constant(value) if member("type").is_none() => {
                return number(value, self.era == Era::Modern, written);
            }
            Node::Reference { ref id, .. } => return spelt_id(id, written),
            Node::Host { ref children, .. } => return self.host_piece(name, children, written),
            Node::TerrainShaperSpline { inputs, limits, .. } => {
                fields.truncate(1);
                fields.extend(
                    ["continentalness", "erosion", "weirdness"].into_iter().zip(inputs.map(Field::from)),
                );
                fields.extend(["min_value", "max_value"].into_iter().zip(limits.map(Field::from)));
            }
            Node::Noise { shift: [Some(_), ..], .. } if self.era == Era::Old => name = "shifted_noise",
            Node::Unary(UnaryKind::Reciprocal, _) if self.era == Era::Old => name = "invert",
            // These take the rest from the noise settings.
            Node::Interpolated { .. } | Node::Slide { .. } if self.era == Era::Old => fields.truncate(1),
            Node::BlendedNoise(noise) if noise.cell.is_some() => fields.clear(),
            Node::Gradient(_) if member("tiling").is_none() => {
                fields.retain(|field| *field != ("tiling", Field::Word("clamp_to_edge")));
            }
            _ => {}
        }

        let full_name = if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") };
        let mut members = vec![("type", spelt_id(&full_name, member("type")))];
        let is_single = self.era == Era::Modern
            && !matches!(node, Node::Noise { .. } | Node::BlendedNoise(_) | Node::ValueNoise { .. });
        let key_of = |name| self.key(node, name);
        for run in fields.chunk_by(|a, b| key_of(a.0) == key_of(b.0)) {
            let key = key_of(run[0].0);
            if matches!(key, "point" | "thresholds" | "functions") {
                let mut items = member(key).into_iter().flat_map(Value::items);
                let list = run.iter().filter_map(|field| self.field_piece(field.1, is_single, items.next()));
                members.push((key, Piece::List(list.collect())));
            } else {
                members.extend(self.field_piece(run[0].1, is_single, member(key)).map(|piece| (key, piece)));
            }
        }
        Piece::Object(members)
    }

    /// The JSON key of the field that [`Node::fields`] calls `name`.
    fn key(&self, node: &Node, name: &'static str) -> &'static str {
        match (name, node) {
            ("x" | "y" | "z", _) => "point",
            _ if self.era == Era::Modern => name,
            ("left", _) => "argument1",
            ("right", _) => "argument2",
            (
                _,
                Node::Clamp { .. }
                | Node::RangeChoice { .. }
                | Node::IntervalSelect { .. }
                | Node::WeirdScaledSampler { .. },
            ) => name,
            ("input" | "value", _) | (_, Node::Shift(..)) => "argument",
            _ => name,
        }
    }

    fn field_piece<'a>(
        &self,
        field: Field<'_>,
        is_single: bool,
        written: Option<Value<'a>>,
    ) -> Option<Piece<'a>> {
        Some(match field {
            Field::Absent | Field::Identity(_) => return None,
            Field::Number(bits) => number(f64::from_bits(bits), is_single, written),
            Field::Integer(value) => Piece::Text(value.to_string()),
            Field::Word(word) => Piece::Text(string(word)),
            Field::Child(child) => Piece::Node(child),
            Field::Noise(noise) => spelt_id(&self.noises[noise].id, written),
            Field::Spline(spline) => Piece::Spline(spline, written),
        })
    }

    fn spline_piece<'a>(&self, id: SplineId, written: Option<Value<'a>>) -> Piece<'a> {
        let (coordinate, points) = match self.splines[id] {
            Spline::Constant(value) => return number(value.into(), true, written),
            Spline::Multipoint { coordinate, ref points } => (coordinate, points),
        };
        let mut written = written.and_then(|spline| spline.get("points")).into_iter().flat_map(Value::items);
        let points = points.iter().map(|point| {
            let written = written.next();
            let member = |key| written?.get(key);
            Piece::Object(vec![
                ("location", number(point.location.into(), true, member("location"))),
                ("value", Piece::Spline(point.value, member("value"))),
                ("derivative", number(point.derivative.into(), true, member("derivative"))),
            ])
        });
        Piece::Object(vec![
            ("coordinate", Piece::Node(coordinate)),
            ("points", Piece::List(points.collect())),
        ])
    }

    /// Only the host knows what its fields mean, so they are repeated as they were written.
    fn host_piece<'a>(&'a self, type_id: &str, children: &[NodeId], written: Option<Value<'a>>) -> Piece<'a> {
        let mut members = vec![("type", Piece::Text(string(type_id)))];
        for (key, value) in written.into_iter().flat_map(Value::members).filter(|member| member.0 != "type") {
            let is_here = |child: &&NodeId| {
                self.origin(**child).is_some_and(|origin| origin.value().key() == Some(key))
            };
            let piece = match children.iter().find(is_here) {
                Some(&child) => Piece::Node(child),
                None => Piece::Text(value.to_serde().unwrap_or_default().to_string()),
            };
            members.push((key, piece));
        }
        Piece::Object(members)
    }
}

fn new_line(out: &mut String, depth: usize) {
    let _ = write!(out, "\n{:1$}", "", 2 * depth.min(DEEPEST_INDENT));
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `id`, without its namespace if it was written so.
fn spelt_id<'a>(id: &str, written: Option<Value<'_>>) -> Piece<'a> {
    let short = id.strip_prefix("minecraft:").filter(|&short| written.and_then(Value::as_str) == Some(short));
    Piece::Text(string(short.unwrap_or(id)))
}

/// `value`, in the digits that were written if they still mean exactly that.
fn number<'a>(value: f64, is_single: bool, written: Option<Value<'_>>) -> Piece<'a> {
    let read =
        |written: Value<'_>| if is_single { written.as_f32().map(f64::from) } else { written.as_f64() };
    let same = written.filter(|&written| read(written).map(f64::to_bits) == Some(value.to_bits()));
    Piece::Text(match same.and_then(Value::as_digits).filter(|digits| is_standard_number(digits)) {
        Some(digits) => digits.to_owned(),
        None if value.is_infinite() => format!("{}e999", value.signum()),
        None if is_single => format!("{:?}", value as f32),
        None => format!("{value:?}"),
    })
}
