//! The node types that read the position.

use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::function::Builder;

impl Builder<'_> {
    pub(super) fn leaf(&mut self) -> Value {
        if self.dice.oddly(6) {
            return self.singular();
        }
        match self.dice.weighted(&[5, 14, 14, 3, 4, 2, 1, 2, 1, 1, 1]) {
            0 => self.dice.value().into(),
            1 => self.gradient(),
            2 => self.noise(),
            3 => {
                let kind = self.dice.pick(&["shift", "shift_a", "shift_b"]);
                json!({"type": kind, if self.modern() { "noise" } else { "argument" }: self.noise_id()})
            }
            4 => json!({"type": self.dice.pick(&["beardifier", "blend_alpha", "blend_offset"])}),
            5 => self.blended_noise(),
            6 => json!({"type": if self.modern() { "end_outer_islands" } else { "end_islands" }}),
            7 if self.modern() => json!({
                "type": "distance_to_point",
                "point": ([(); 3].map(|()| self.dice.coordinate())),
                "metric": self.dice.pick(&["euclidean", "euclidean_squared", "manhattan", "chebyshev"]),
            }),
            8 => self.value_noise(0),
            9 => self.host("t:leaf"),
            _ => {
                let field = if self.modern() { "value" } else { "argument" };
                json!({"type": "minecraft:constant", field: self.dice.value()})
            }
        }
    }

    /// A function that is a zero, an infinity or NaN in places, or everywhere.
    fn singular(&mut self) -> Value {
        let half = self.dice.pick(&[8, 64, 1024]);
        let axis = self.dice.pick(&["y", "x", "z"]);
        let mut node = self.ramp(axis, [-half, half], [-half, half].map(f64::from));
        let (zero, partial) = (self.dice.pick(&[0.0, -0.0]), self.dice.pick(&["sqrt", "log"]));
        match self.dice.below(5) {
            0 => self.binary("mul", zero, node),
            1 if self.modern() => self.unary(partial, node),
            1 => self.ramp("y", [0, 0], [-1.0, 1.0]),
            2 if self.modern() => self.unary("reciprocal", node),
            2 if self.pack.game >= GameVersion::V1_21_11 => self.unary("invert", node),
            3 => self.binary(if self.modern() { "sub" } else { "min" }, node.clone(), node),
            _ => {
                // The largest finite value lies inside the ramp, in both eras.
                node = self.binary("mul", node, if self.modern() { 2000 } else { 800 });
                (0..if self.modern() { 2 } else { 4 }).fold(node, |node, _| self.unary("cube", node))
            }
        }
    }

    fn gradient(&mut self) -> Value {
        let axis = self.dice.pick(&["y", "x", "z", "y"]);
        let (from, mut to) = (self.dice.coordinate(), self.dice.coordinate());
        if from == to && (self.modern() || !self.dice.awkward) {
            to ^= 8;
        }
        let values = [self.dice.value(), self.dice.value()];
        let mut node = self.ramp(axis, [from, to], values);
        if self.modern() && self.dice.one_in(2) {
            node["tiling"] = self.dice.pick(&["repeat", "mirrored_repeat", "clamp_to_edge"]).into();
        }
        node
    }

    /// A clamped gradient. The old era has them on y alone.
    pub(super) fn ramp(&self, axis: &str, [from, to]: [i32; 2], [from_value, to_value]: [f64; 2]) -> Value {
        let mut node = if self.modern() {
            json!({"type": "gradient", "axis": axis, "from_coordinate": from, "to_coordinate": to})
        } else {
            let [from, to] = [from, to].map(|y| y.clamp(-4064, 4062));
            json!({"type": "y_clamped_gradient", "from_y": from, "to_y": to})
        };
        (node["from_value"], node["to_value"]) = (from_value.into(), to_value.into());
        node
    }

    pub(super) fn noise_id(&mut self) -> String {
        let index = self.dice.below(self.pack.noises.len());
        self.pack.noises.keys().nth(index).cloned().unwrap_or_default()
    }

    fn scale(&mut self) -> f64 {
        if self.dice.oddly(8) {
            return self.dice.pick(&[-0.0, 1e-300, 1e9, -3e17, 1e30, 1e300]);
        }
        self.dice.pick(&[1.0, 0.0, 0.25, 0.67, 0.0, 0.75, 2.0, 8.0, 1500.0, -1.3, 0.01, 25.0])
    }

    pub(super) fn noise(&mut self) -> Value {
        json!({"type": "noise", "noise": self.noise_id(), "xz_scale": self.scale(), "y_scale": self.scale()})
    }

    pub(super) fn shifted_noise(&mut self, size: usize) -> Value {
        let mut node = self.noise();
        if !self.modern() {
            node["type"] = "shifted_noise".into();
        }
        for (field, shift) in ["shift_x", "shift_y", "shift_z"].into_iter().zip(self.split::<3>(size)) {
            match self.dice.below(4) {
                0 if self.modern() => {}
                0 | 1 => node[field] = self.dice.pick(&[0.0, 0.0, -0.0]).into(),
                _ => node[field] = shift,
            }
        }
        node
    }

    pub(super) fn blended_noise(&mut self) -> Value {
        let mut node = json!({"type": "old_blended_noise"});
        if self.pack.game != GameVersion::V1_18_2 {
            self.dice.sampling(&mut node);
            node["smear_scale_multiplier"] = self.dice.pick(&[8.0, 4.0, 1.0, 2.7]).into();
        }
        node
    }

    pub(super) fn value_noise(&mut self, size: usize) -> Value {
        let mut node = json!({
            "type": "orogen:value_noise",
            "name": self.dice.pick(&["a", "b"]),
            "period": self.dice.pick(&[16.0, 1.0, 7.3, 0.5, 300.0]),
        });
        for field in ["shift_x", "shift_z"] {
            if size > 0 && !self.dice.one_in(3) {
                node[field] = self.function(size / 2);
            }
        }
        node
    }

    pub(super) fn host(&mut self, kind: &str) -> Value {
        let axes = self.dice.pick(&["xyz", "xz", "y", "", "x", "yz"]);
        let (narrow, bounded) = self.dice.pick(&[(false, true), (true, true), (false, false), (true, false)]);
        json!({"type": kind, "axes": axes, "narrow": narrow, "bounded": bounded})
    }
}
