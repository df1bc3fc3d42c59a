//! Ranges and boxes of climates, as packs write them.

use std::ops::RangeInclusive;

use crate::biome::{PARAMETERS, Region, Span, quantise};
use crate::load::report::Report;
use crate::source::json::Value;

const ENDS: RangeInclusive<f64> = -2.0..=2.0;
const OFFSETS: RangeInclusive<f64> = 0.0..=1.0;

impl Report {
    /// An object with a range for each parameter, and an offset.
    pub(super) fn region(&mut self, value: Value<'_>) -> Option<Region> {
        let object = self.object(value)?;
        let written = PARAMETERS.map(|(name, _)| self.field(object, name).and_then(|span| self.span(span)));
        let offset = self.single_at(object, "offset", OFFSETS);
        let mut spans = [Span::default(); 6];
        for (span, written) in spans.iter_mut().zip(written) {
            *span = written?;
        }
        Some(Region { spans, offset: quantise(offset?) as i32 })
    }

    /// One number, a list of two, or an object with `min` and `max`.
    pub(super) fn span(&mut self, value: Value<'_>) -> Option<Span> {
        let [min, max] = if value.is_object() {
            ["min", "max"].map(|end| self.single_at(value, end, ENDS))
        } else if value.is_array() {
            let Ok(ends) = <[_; 2]>::try_from(self.list(value)?) else {
                return self.invalid(
                    value,
                    "must have exactly two numbers",
                    "write `[min, max]`, or one number",
                );
            };
            ends.map(|end| self.single(end, ENDS))
        } else {
            [self.single(value, ENDS); 2]
        };
        let (min, max) = (min?, max?);
        if min > max {
            return self.invalid(
                value,
                "has its minimum above its maximum",
                &format!("write `[{max}, {min}]`"),
            );
        }
        Some(Span::new(quantise(min) as i32, quantise(max) as i32))
    }
}
