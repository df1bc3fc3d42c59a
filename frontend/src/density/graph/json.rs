//! A parsed graph as JSON again.
//!
//! Every value comes from the graph. A node's origin only settles what the graph does not record: how a type
//! or a number was spelt, and whether a default was written out.

use std::fmt::Write;

use super::{Era, Graph, Node, NodeId, Spline, SplineId};
use crate::density::schema::contents::Content;
use crate::density::schema::{Holds, Presence};
use crate::source::json::{Value, is_standard_number};
use crate::source::pack::full_id;

/// Deeper levels are indented no further, which keeps the text linear in the size of the graph.
const DEEPEST_INDENT: usize = 64;

/// The float type that a number is read as.
#[derive(Clone, Copy)]
enum Precision {
    Single,
    Double,
}

/// A JSON value. Nodes and splines are expanded only when their turn comes, which avoids recursion.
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
        let mut out = String::new();
        let mut depth = 0;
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
        let node = &self.nodes[id];
        let written = self.origin(id).map(|origin| origin.value());
        let member = |key: &str| written?.get(key);
        if let Node::Reference { id, .. } = node {
            return spelt_id(id, written);
        }
        if let Node::Host { type_id, children, .. } = node {
            return self.host_piece(type_id, children, written);
        }
        if let (&Node::Constant(value), None) = (node, member("type")) {
            return number(value, self.precision(Holds::Value), written);
        }

        let contents = node.contents();
        let known = node.type_in(self.era);
        let type_id = known.map_or(contents.type_id, |known| known.name.id);
        let mut members = vec![("type", spelt_id(&full_id(type_id), member("type")))];
        // 1.18.2 takes this node's fields from the noise settings.
        if matches!(node, Node::BlendedNoise(noise) if noise.cell.is_some()) {
            return Piece::Object(members);
        }
        for (field, entries) in contents.by_field() {
            if known.is_some_and(|known| field.presence(known, self.era) == Presence::Unused) {
                continue;
            }
            let key = field.key(self.era);
            let precision = self.precision(field.holds);
            let first = entries[0].content;
            if matches!(field.holds, Holds::Functions | Holds::Values | Holds::Point) {
                let mut items = member(key).into_iter().flat_map(Value::items);
                let list =
                    entries.iter().filter_map(|entry| self.piece(entry.content, precision, items.next()));
                members.push((key, Piece::List(list.collect())));
            } else if member(key).is_some() || !is_default(field.holds, first) {
                members.extend(self.piece(first, precision, member(key)).map(|piece| (key, piece)));
            }
        }
        Piece::Object(members)
    }

    fn precision(&self, holds: Holds) -> Precision {
        let follows_era = matches!(holds, Holds::Value | Holds::Values);
        if follows_era && self.era == Era::Modern { Precision::Single } else { Precision::Double }
    }

    fn piece<'a>(
        &self,
        content: Content<'_>,
        precision: Precision,
        written: Option<Value<'a>>,
    ) -> Option<Piece<'a>> {
        Some(match content {
            Content::Absent | Content::Identity(_) => return None,
            Content::Number(bits) => number(f64::from_bits(bits), precision, written),
            Content::Integer(value) => Piece::Text(value.to_string()),
            Content::Word(word) => Piece::Text(string(word)),
            Content::Child(child) | Content::Expanded(child) => Piece::Node(child),
            Content::Noise(noise) => spelt_id(&self.noises[noise].id, written),
            Content::Spline(spline) => Piece::Spline(spline, written),
        })
    }

    fn spline_piece<'a>(&self, id: SplineId, written: Option<Value<'a>>) -> Piece<'a> {
        let (coordinate, points) = match self.splines[id] {
            Spline::Constant(value) => return number(value.into(), Precision::Single, written),
            Spline::Multipoint { coordinate, ref points } => (coordinate, points),
        };
        let mut written = written.and_then(|spline| spline.get("points")).into_iter().flat_map(Value::items);
        let points = points.iter().map(|point| {
            let written = written.next();
            let member = |key| written?.get(key);
            Piece::Object(vec![
                ("location", number(point.location.into(), Precision::Single, member("location"))),
                ("value", Piece::Spline(point.value, member("value"))),
                ("derivative", number(point.derivative.into(), Precision::Single, member("derivative"))),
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

fn is_default(holds: Holds, content: Content<'_>) -> bool {
    matches!(holds, Holds::Word { default: Some(word) } if content == Content::Word(word))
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
fn number<'a>(value: f64, precision: Precision, written: Option<Value<'_>>) -> Piece<'a> {
    let read = |written: Value<'_>| match precision {
        Precision::Single => written.as_f32().map(f64::from),
        Precision::Double => written.as_f64(),
    };
    let same = written.filter(|&written| read(written).map(f64::to_bits) == Some(value.to_bits()));
    Piece::Text(match same.and_then(Value::as_digits).filter(|digits| is_standard_number(digits)) {
        Some(digits) => digits.to_owned(),
        // JSON has no infinity, but a number that is too large is read as one.
        None if value.is_infinite() => format!("{}e999", value.signum()),
        None => match precision {
            Precision::Single => format!("{:?}", value as f32),
            Precision::Double => format!("{value:?}"),
        },
    })
}
