//! The route that draws a cross-section.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use orogen_draw::section::Column;
use serde::Deserialize;

use super::App;
use super::pictures::{in_turn, png};
use super::request::{Failure, parsed};
use super::scene::Parameters;
use crate::args::Coords;
use crate::draw::section::{self, Subject};
use crate::draw::{Source, world_of};

/// The most columns that a picture has, which is about as wide as a screen.
const MOST_COLUMNS: u32 = 2048;

/// Holds the y of the lowest block in the picture that is not air and one above the highest, or nothing.
const FILLED_HEADER: &str = "orogen-filled";

/// A part of a line. The line takes one step for each block along its longer axis, as in `section-frame.js`.
#[derive(Deserialize)]
pub struct Line {
    #[serde(deserialize_with = "parsed")]
    from: Coords<2>,
    #[serde(deserialize_with = "parsed")]
    to: Coords<2>,
    /// The steps at which the part starts and ends. Without them it is the whole line.
    first: Option<u32>,
    last: Option<u32>,
}

impl Line {
    /// Evenly spaced columns from one end of the part to the other, one for each step if there is room.
    fn columns(&self) -> Vec<[i32; 2]> {
        let from = self.from.0;
        let to = self.to.0;
        let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).max(1);
        let last = self.last.unwrap_or(steps).min(steps);
        let first = self.first.unwrap_or(0).min(last);
        let gaps = (last - first).clamp(1, MOST_COLUMNS - 1);
        let column = |gap: u32| {
            let step =
                f64::from(first) + (f64::from(last - first) * f64::from(gap) / f64::from(gaps)).round();
            [0, 1].map(|axis| {
                let length = f64::from(to[axis]) - f64::from(from[axis]);
                // Halves go up, as they do in JavaScript.
                (f64::from(from[axis]) + length * step / f64::from(steps) + 0.5).floor() as i32
            })
        };
        (0..=gaps).map(column).collect()
    }
}

/// A row for each block of the world's height. It is in real blocks, or bare rock if the later steps have never loaded.
pub async fn section(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(line): Query<Line>,
) -> Result<Response, Failure> {
    in_turn(app, parameters, move |scene| {
        let workbench = scene.workbench();
        let subject = match workbench.terrain(&scene.choice).value() {
            Some(terrain) => Subject::Blocks(scene.chunks(terrain)),
            None => Subject::Substances(Source::Fill(scene.filler(&workbench.fill(&scene.choice).usable()?))),
        };
        let world = world_of(&workbench.dimension(&scene.choice).usable()?, None)?;
        let columns = section::columns(subject, &world, &line.columns(), world.height, &|_| ())?;

        let filled = columns.iter().filter_map(Column::filled);
        let filled = filled.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
        let y = |up: usize| world.min_y + up as i32;
        let filled =
            filled.map(|filled| format!("{},{}", y(filled.start), y(filled.end))).unwrap_or_default();
        let picture = orogen_draw::section::draw(&columns, world.height);
        Ok(([(FILLED_HEADER, filled)], png(&picture)).into_response())
    })
    .await
}
