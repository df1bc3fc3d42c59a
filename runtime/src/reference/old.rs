//! The rules that are the old era's own, in `f64`.

use orogen_frontend::density::graph::{BinaryKind, NodeId, RarityMapper, Slide, Slides};

use super::math::{clerp, fdiv, jmax, jmin};
use super::walk::{Step, Visit, Walk};

impl Walk<'_> {
    pub(super) fn old_binary(
        &mut self,
        this: &Visit,
        kind: BinaryKind,
        left: NodeId,
        right: NodeId,
    ) -> Step<f64> {
        let no_constant = self.constant(left).is_none() && self.constant(right).is_none();
        let a = self.child(this, left)?;
        Ok(match kind {
            BinaryKind::Add => a + self.child(this, right)?,
            BinaryKind::Mul if no_constant && a == 0.0 => 0.0,
            BinaryKind::Mul => a * self.child(this, right)?,
            BinaryKind::Min if a < self.range(right)[0] => a,
            BinaryKind::Min => jmin(a, self.child(this, right)?),
            BinaryKind::Max if a > self.range(right)[1] => a,
            BinaryKind::Max => jmax(a, self.child(this, right)?),
            // No old version has these two.
            BinaryKind::Sub => a - self.child(this, right)?,
            BinaryKind::Div => a / self.child(this, right)?,
        })
    }
}

pub(super) fn gradient(heights: [i32; 2], [from_value, to_value]: [f64; 2], y: i32) -> f64 {
    let [from_y, to_y] = heights.map(f64::from);
    clerp((f64::from(y) - from_y) / (to_y - from_y), from_value, to_value)
}

pub(super) fn rarity(mapper: RarityMapper, input: f64) -> f64 {
    let (thresholds, rarities): (&[f64], &[f64]) = match mapper {
        RarityMapper::Type1 => (&[-0.5, 0.0, 0.5], &[0.75, 1.0, 1.5, 2.0]),
        RarityMapper::Type2 => (&[-0.75, -0.5, 0.5, 0.75], &[0.5, 0.75, 1.0, 2.0, 3.0]),
    };
    rarities[thresholds.iter().position(|&threshold| input < threshold).unwrap_or(thresholds.len())]
}

pub(super) fn slide(slides: &Slides, v: f64, y: i32) -> f64 {
    let pull = |slide: &Slide, v: f64, u: f64| match slide.size {
        ..=0 => v,
        size => clerp((u - f64::from(slide.offset)) / f64::from(size), slide.target, v),
    };
    let cell = slides.cell_height;
    let j = f64::from((y / cell).wrapping_sub(fdiv(slides.min_y, cell)));
    pull(&slides.bottom, pull(&slides.top, v, f64::from(fdiv(slides.height, cell)) - j), j)
}
