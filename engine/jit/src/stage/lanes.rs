//! Instructions with lanes that are not part of a fused loop, and the masks of guards.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Register, types};
use orogen_ir::{Op, Type, Value};
use orogen_runtime::LANES;
use orogen_runtime::plan::{Site, Slot};

use super::{Lowering, When};
use crate::arithmetic::{TRUSTED, vector_type};
use crate::spline;
use crate::target::{REGISTER_BYTES, WORD};

impl Lowering<'_, '_> {
    /// The offsets of the registers that hold the words of a mask which the stage can use.
    fn mask_parts(&self) -> impl Iterator<Item = i32> + use<> {
        (0..(size_of::<u16>() * self.layout.capacity) as i32).step_by(REGISTER_BYTES as usize)
    }

    fn load_mask(&mut self, slot: Slot, part: i32) -> Register {
        self.b.ins().load(types::I16X8, TRUSTED, self.arena, slot.offset as i32 + part)
    }

    /// Sets the inner mask of a guard, and gives whether it has any lane.
    pub(super) fn narrow(&mut self, condition: Slot, outer: Slot, inner: Slot) -> Register {
        let mut any = None;
        for part in self.mask_parts() {
            let condition = self.load_mask(condition, part);
            let outer = self.load_mask(outer, part);
            let lanes = self.b.ins().band(condition, outer);
            self.b.ins().store(TRUSTED, lanes, self.arena, inner.offset as i32 + part);
            any = Some(any.map_or(lanes, |any| self.b.ins().bor(any, lanes)));
        }
        self.b.ins().vany_true(any.expect("a stage has room for a vector"))
    }

    /// One instruction on its own.
    pub(super) fn single(&mut self, site: &Site) {
        let inst = &self.stage.insts[site.value];
        let out = self.layout.slots[site.value];
        match inst.op {
            _ if !inst.lanes => self.call(site),
            Op::Not | Op::And | Op::Or | Op::Select | Op::Splat if inst.ty == Type::Mask => {
                self.logic(site.value)
            }
            Op::Splat if out.repeats => {
                let ty = vector_type(inst.ty);
                let number = self.scalar(inst.args[0]);
                let vector = self.b.ins().splat(ty, number);
                for part in 0..(LANES as u32 / ty.lane_count()) as i32 {
                    self.b.ins().store(
                        TRUSTED,
                        vector,
                        self.arena,
                        out.offset as i32 + REGISTER_BYTES * part,
                    );
                }
            }
            // The side that shares the result's slot needs no copy.
            Op::Select if !self.stage.insts[inst.args[0]].lanes => {
                match [1, 2].map(|side| self.layout.slots[inst.args[side]] == out) {
                    [false, false] => self.call(site),
                    [then_is_there, _] => {
                        let condition = self.scalar(inst.args[0]);
                        let when = if then_is_there { When::Fails } else { When::Holds };
                        self.only(when, condition, |this| this.call(site));
                    }
                }
            }
            Op::Spline(tree)
                if spline::is_compiled(&self.plan.kernel().pool.splines[tree], inst.args.len()) =>
            {
                self.each_lane(site)
            }
            _ => self.call(site),
        }
    }

    fn logic(&mut self, value: Value) {
        let inst = &self.stage.insts[value];
        let out = self.offset(value);
        // A condition without lanes, in every bit.
        let everywhere = matches!(inst.op, Op::Select | Op::Splat).then(|| {
            let condition = self.scalar(inst.args[0]);
            let word = self.b.ins().bmask(types::I16, condition);
            self.b.ins().splat(types::I16X8, word)
        });
        for part in self.mask_parts() {
            let operands = inst.args.iter().skip(everywhere.iter().len());
            let operands: Vec<_> =
                operands.map(|&arg| self.load_mask(self.layout.slots[arg], part)).collect();
            let result = match (inst.op, everywhere) {
                (Op::Select, Some(condition)) => self.b.ins().bitselect(condition, operands[0], operands[1]),
                (_, Some(condition)) => condition,
                (Op::Not, _) => self.b.ins().bnot(operands[0]),
                (Op::And, _) => self.b.ins().band(operands[0], operands[1]),
                _ => self.b.ins().bor(operands[0], operands[1]),
            };
            self.b.ins().store(TRUSTED, result, self.arena, out + part);
        }
    }

    /// Applies an instruction on `f32`s to each lane of its mask in turn.
    fn each_lane(&mut self, site: &Site) {
        let [vector, lane, work, next, done] = [(); 5].map(|()| self.b.create_block());
        let index = self.b.append_block_param(vector, WORD);
        let rest = self.b.append_block_param(lane, WORD);
        let zero = self.b.ins().iconst(WORD, 0);
        self.b.ins().jump(vector, &[zero.into()]);

        self.b.switch_to_block(vector);
        let word = self.element(index, size_of::<u16>());
        let word = self.b.ins().uload16(WORD, TRUSTED, word, site.mask.offset as i32);
        self.b.ins().jump(lane, &[word.into()]);

        self.b.switch_to_block(lane);
        self.b.ins().brif(rest, work, &[], next, &[]);

        self.b.switch_to_block(work);
        let within = self.b.ins().ctz(rest);
        let first = self.b.ins().ishl_imm_u(index, i64::from(LANES.ilog2()));
        let overall = self.b.ins().iadd(first, within);
        let in_batch = self.element(overall, size_of::<f32>());
        let in_vector = self.element(within, size_of::<f32>());
        let operand = |&arg: &Value| {
            let slot = self.layout.slots[arg];
            self.b.ins().load(
                types::F32,
                TRUSTED,
                if slot.repeats { in_vector } else { in_batch },
                slot.offset as i32,
            )
        };
        let args: Vec<_> = self.stage.insts[site.value].args.iter().map(operand).collect();
        let result = self.apply(site.value, &args);
        let out = self.offset(site.value);
        self.b.ins().store(TRUSTED, result, in_batch, out);
        let lower = self.b.ins().iadd_imm_s(rest, -1);
        let rest = self.b.ins().band(rest, lower);
        self.b.ins().jump(lane, &[rest.into()]);

        self.b.switch_to_block(next);
        let index = self.b.ins().iadd_imm_s(index, 1);
        let more = self.b.ins().icmp(IntCC::UnsignedLessThan, index, self.vectors);
        self.b.ins().brif(more, vector, &[index.into()], done, &[]);
        self.b.switch_to_block(done);
    }

    /// The start of the arena, moved on by `index` elements of `size` bytes, which is a power of two.
    pub fn element(&mut self, index: Register, size: usize) -> Register {
        let offset = self.b.ins().ishl_imm_u(index, i64::from(size.ilog2()));
        self.b.ins().iadd(self.arena, offset)
    }
}
