//! Tables that are computed at picked blocks of their space, one to a lane.

use std::ops::Range;

use orogen_ir::{Along, TableId};

use super::routines::for_float;
use super::spaces::Spaces;
use super::{Frame, Outcome, tables};
use crate::lanes::{LANES, lanes_below};

/// Some blocks of a space, in the order in which they were picked.
#[derive(Default)]
pub(crate) struct Picks {
    /// The index of each one's column, x fastest.
    columns: Vec<u32>,
    heights: Vec<u32>,
    /// Those that a stage is running on.
    batch: Range<usize>,
}

impl Picks {
    pub(super) fn clear(&mut self) {
        self.columns.clear();
        self.heights.clear();
    }

    /// Picks some heights of a column.
    #[inline(always)]
    pub fn add(&mut self, column: usize, heights: Range<u32>) {
        for height in heights {
            self.columns.push(column as u32);
            self.heights.push(height);
        }
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// The column or the height of each lane of the batch.
    #[inline(always)]
    pub(super) fn batch(&self, along: Along) -> &[u32] {
        match along {
            Along::Columns => &self.columns[self.batch.clone()],
            Along::Heights => &self.heights[self.batch.clone()],
        }
    }
}

/// Computes a table at the picks that it lacks. Its other values mean nothing.
pub(super) fn compute(frame: &mut Frame<'_>, id: TableId) -> Outcome {
    let definition = &frame.plan.kernel().tables[id];
    let layout = frame.plan.stage(definition.stage);
    let result = layout.results[0];
    let picked = frame.scratch.spaces[definition.space].picks.len();
    if frame.scratch.spaces[id].picks_done == 0 {
        tables::make_room(frame, id)?;
    }
    while let first = frame.scratch.spaces[id].picks_done
        && first < picked
    {
        let lanes = (picked - first).min(layout.capacity * LANES);
        let vectors = lanes.div_ceil(LANES);
        frame.scratch.spaces[definition.space].picks.batch = first..first + lanes;
        frame.arena().set(layout.mask, lanes_below(lanes));
        frame.run(definition.stage, vectors, lanes)?;

        let Spaces { spaces, tables, .. } = &mut frame.scratch.spaces;
        let picks = &spaces[definition.space].picks;
        let places = picks.batch(Along::Columns).iter().zip(picks.batch(Along::Heights));
        let table = &mut tables[id];
        for_float!(result.ty, T => {
            let values = frame.scratch.arena.vectors::<T>(result.slot);
            for (lane, (&column, &height)) in places.enumerate() {
                let value: T = values.lane(lane / LANES, lane % LANES);
                table.values[column as usize * table.stride + height as usize] = Into::<f64>::into(value);
            }
        });
        table.picks_done += lanes;
    }
    Ok(())
}
