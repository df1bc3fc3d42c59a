//! Reading the shapes of caves and canyons.

use std::ops::RangeInclusive;

use super::providers::{FINITE, Written};
use crate::carver::{Canyon, Cave, FloatProvider, IntProvider};
use crate::density::graph::Era;
use crate::load::fields::POSITIVE;
use crate::load::report::Report;
use crate::source::json::Value;

/// The fields of a cave that the old era has in its code.
pub(super) struct CaveHabits {
    count: IntProvider,
    thickness: FloatProvider,
    weird_thickness_bias: bool,
    start_vertical_radius_multiplier: FloatProvider,
}

impl CaveHabits {
    pub const OLD_CAVE: Self = Self {
        count: IntProvider::Biased { min: 0, max: 14, draws: 3 },
        thickness: FloatProvider::Trapezoid { min: 0.0, max: 3.0, plateau: 1.0 },
        weird_thickness_bias: true,
        start_vertical_radius_multiplier: FloatProvider::Constant(1.0),
    };
    pub const OLD_NETHER_CAVE: Self = Self {
        count: IntProvider::Biased { min: 0, max: 9, draws: 3 },
        thickness: FloatProvider::Trapezoid { min: 0.0, max: 6.0, plateau: 2.0 },
        weird_thickness_bias: false,
        start_vertical_radius_multiplier: FloatProvider::Constant(5.0),
    };
}

impl Report {
    /// 26.3's, from the carver's own fields.
    pub(super) fn cave_habits(&mut self, fields: Value<'_>) -> Option<CaveHabits> {
        let count = self.int_provider_at(fields, "count", Written::Integers).and_then(|count| {
            if count.least() >= 0 {
                return Some(count);
            }
            self.invalid(fields.get("count")?, "must never be below 0", "raise its lower end")
        });
        let thickness = self.float_provider_within(fields, "thickness", 0.0..=f32::MAX);
        let bias =
            self.optional(fields, "weird_thickness_bias").map_or(Some(false), |flag| self.boolean(flag));
        let start = match self.optional(fields, "start_vertical_radius_multiplier") {
            Some(value) => self.float_provider(value),
            None => Some(FloatProvider::Constant(1.0)),
        };
        Some(CaveHabits {
            count: count?,
            thickness: thickness?,
            weird_thickness_bias: bias?,
            start_vertical_radius_multiplier: start?,
        })
    }

    /// `habits` is `None` if they had errors.
    pub(super) fn cave(&mut self, fields: Value<'_>, habits: Option<CaveHabits>) -> Option<Cave> {
        let room_key = if self.game.era() == Era::Old { "yScale" } else { "room_vertical_radius_multiplier" };
        let horizontal = self.float_provider_at(fields, "horizontal_radius_multiplier");
        let vertical = self.float_provider_at(fields, "vertical_radius_multiplier");
        let room = self.float_provider_at(fields, room_key);
        let floor_level = self.float_provider_within(fields, "floor_level", -1.0..=1.0);
        let CaveHabits { count, thickness, weird_thickness_bias, start_vertical_radius_multiplier } = habits?;
        Some(Cave {
            count,
            horizontal_radius_multiplier: horizontal?,
            vertical_radius_multiplier: vertical?,
            start_vertical_radius_multiplier,
            room_vertical_radius_multiplier: room?,
            floor_level: floor_level?,
            thickness,
            weird_thickness_bias,
        })
    }

    pub(super) fn canyon(&mut self, fields: Value<'_>) -> Option<Canyon> {
        let vertical_rotation = self.float_provider_at(fields, "vertical_rotation");
        let shape = self.section(fields, "shape")?;
        let y_scale = match self.game.era() {
            Era::Old => self.float_provider_at(fields, "yScale"),
            Era::Modern => self.float_provider_at(shape, "y_scale"),
        };
        let thickness = self.float_provider_at(shape, "thickness");
        let distance_factor = self.float_provider_at(shape, "distance_factor");
        let horizontal_radius_factor = self.float_provider_at(shape, "horizontal_radius_factor");
        let width_smoothness = self.integer_at(shape, "width_smoothness", POSITIVE);
        let default_factor = self.single_at(shape, "vertical_radius_default_factor", FINITE);
        let center_factor = self.single_at(shape, "vertical_radius_center_factor", FINITE);
        Some(Canyon {
            vertical_rotation: vertical_rotation?,
            y_scale: y_scale?,
            thickness: thickness?,
            distance_factor: distance_factor?,
            horizontal_radius_factor: horizontal_radius_factor?,
            width_smoothness: width_smoothness?,
            vertical_radius_default_factor: default_factor?,
            vertical_radius_center_factor: center_factor?,
        })
    }

    fn float_provider_within(
        &mut self,
        fields: Value<'_>,
        key: &str,
        allowed: RangeInclusive<f32>,
    ) -> Option<FloatProvider> {
        let provider = self.float_provider_at(fields, key)?;
        let range = provider.range();
        let rule = if range.start() < allowed.start() {
            format!("must never be below {}", allowed.start())
        } else if range.end() > allowed.end() {
            format!("must never be above {}", allowed.end())
        } else {
            return Some(provider);
        };
        self.invalid(fields.get(key)?, &rule, "narrow its range")
    }
}
