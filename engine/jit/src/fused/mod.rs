//! A run of arithmetic on lanes as one loop. Each turn takes 8 lanes, which is one byte of a mask.

mod cost;

use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Type as Machine, Value as Register, types};
use orogen_ir::{Op, Type, Value};
use orogen_runtime::plan::Step;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::cost::{is_cheaper, run_from};
use crate::arithmetic::{self, TRUSTED, bitcast, repeated, vector_type};
use crate::stage::Lowering;
use crate::target::{REGISTER_BYTES, WORD};

/// The lanes of one turn.
const TURN: u32 = u8::BITS;
/// The turns that a vector takes.
const TURNS: u32 = orogen_runtime::LANES as u32 / TURN;

/// The number of parts of a mask that is one integer, with a bit for each lane.
const AS_BITS: usize = 1;

/// A turn's lanes of one value: two registers of 32-bit lanes, or four of 64-bit ones. A mask is in either of those
/// forms, with every bit of a lane set or clear, or else is one integer with a bit for each lane.
type Parts = SmallVec<[Register; 4]>;

fn values<'a>(stage: &Lowering<'a, '_>, run: Range<usize>) -> impl Iterator<Item = Value> + use<'a> {
    stage.layout.steps[run].iter().filter_map(|step| match step {
        Step::Run(site) => Some(site.value),
        _ => None,
    })
}

pub(crate) fn lower(stage: &mut Lowering<'_, '_>, run: Range<usize>) {
    let body = stage.b.create_block();
    let done = stage.b.create_block();
    let turn = stage.b.append_block_param(body, WORD);
    let zero = stage.b.ins().iconst(WORD, 0);
    let turns = stage.b.ins().ishl_imm_u(stage.vectors, i64::from(TURNS.ilog2()));
    stage.b.ins().jump(body, &[zero.into()]);

    stage.b.switch_to_block(body);
    let turn_of_vector = stage.b.ins().band_imm_u(turn, i64::from(TURNS - 1));
    let in_batch = Bases::new(stage, turn);
    let in_vector = Bases::new(stage, turn_of_vector);
    let bytes = stage.b.ins().iadd(stage.arena, turn);
    let computed = values(stage, run.clone());
    let mut body_of = Turn { stage, in_batch, in_vector, bytes, known: FxHashMap::default() };
    for value in computed {
        let parts = body_of.compute(value);
        if body_of.stage.uses.outlives(value, run.end) {
            body_of.store(value, &parts);
        }
        body_of.known.insert(value, parts);
    }
    let next = stage.b.ins().iadd_imm_s(turn, 1);
    let more = stage.b.ins().icmp(IntCC::UnsignedLessThan, next, turns);
    stage.b.ins().brif(more, body, &[next.into()], done, &[]);
    stage.b.switch_to_block(done);
}

/// Where a turn's lanes are, less their slot's offset.
#[derive(Clone, Copy)]
struct Bases {
    /// For lanes of 32 bits.
    narrow: Register,
    /// For lanes of 64 bits.
    wide: Register,
}

impl Bases {
    fn new(stage: &mut Lowering<'_, '_>, turn: Register) -> Self {
        let narrow = stage.element(turn, TURN as usize * size_of::<f32>());
        let wide = stage.element(turn, TURN as usize * size_of::<f64>());
        Self { narrow, wide }
    }
}

struct Turn<'s, 'a, 'b> {
    stage: &'s mut Lowering<'a, 'b>,
    in_batch: Bases,
    /// For a slot that repeats one vector.
    in_vector: Bases,
    /// For masks.
    bytes: Register,
    known: FxHashMap<Value, Parts>,
}

impl Turn<'_, '_, '_> {
    fn base(&self, value: Value) -> Register {
        let bases = if self.stage.layout.slots[value].repeats { self.in_vector } else { self.in_batch };
        if self.stage.stage.insts[value].ty == Type::F64 { bases.wide } else { bases.narrow }
    }

    fn operand(&mut self, value: Value) -> Parts {
        if let Some(parts) = self.known.get(&value) {
            return parts.clone();
        }
        let inst = &self.stage.stage.insts[value];
        let offset = self.stage.offset(value);
        let base = self.base(value);
        let ty = vector_type(inst.ty);
        let arena = self.stage.arena;
        let b = &mut *self.stage.b;
        let count = (TURN / ty.lane_count()) as i32;
        let parts: Parts = match inst.ty {
            Type::Mask => [b.ins().uload8(WORD, TRUSTED, self.bytes, offset)].into_iter().collect(),
            // A constant's slot is full of it.
            _ if !inst.lanes => {
                return SmallVec::from_elem(b.ins().load(ty, TRUSTED, arena, offset), count as usize);
            }
            _ => (0..count)
                .map(|part| b.ins().load(ty, TRUSTED, base, offset + REGISTER_BYTES * part))
                .collect(),
        };
        self.known.insert(value, parts.clone());
        parts
    }

    fn store(&mut self, value: Value, parts: &Parts) {
        let offset = self.stage.offset(value);
        let base = self.base(value);
        if self.stage.stage.insts[value].ty == Type::Mask {
            let byte = self.reshape(parts, AS_BITS)[0];
            self.stage.b.ins().istore8(TRUSTED, byte, self.bytes, offset);
            return;
        }
        for (part, &register) in (0..).zip(parts) {
            self.stage.b.ins().store(TRUSTED, register, base, offset + REGISTER_BYTES * part);
        }
    }

    /// A mask in `count` parts.
    fn reshape(&mut self, mask: &Parts, count: usize) -> Parts {
        if mask.len() == count {
            return mask.clone();
        }
        let b = &mut *self.stage.b;
        let mut byte = mask[0];
        if mask.len() != AS_BITS {
            byte = b.ins().vhigh_bits(WORD, mask[0]);
            for (part, &lanes) in mask.iter().enumerate().skip(1) {
                let bits = b.ins().vhigh_bits(WORD, lanes);
                let bits = b.ins().ishl_imm_u(bits, (part * TURN as usize / mask.len()) as i64);
                byte = b.ins().bor(byte, bits);
            }
        }
        if count == AS_BITS {
            return SmallVec::from_elem(byte, AS_BITS);
        }
        let byte = b.ins().ireduce(types::I32, byte);
        let bytes = b.ins().splat(types::I32X4, byte);
        let ty = if count == 2 { types::I32X4 } else { types::I64X2 };
        let part = |part: usize| {
            // The bit of the lane that each 32 bits of this part belong to.
            let bits = (4 * part..4 * part + 4).flat_map(|word| (1u32 << (word * 2 / count)).to_le_bytes());
            let bits = repeated(b, types::I32X4, &bits.collect::<Vec<u8>>());
            let kept = b.ins().band(bytes, bits);
            let lanes = b.ins().icmp(IntCC::Equal, kept, bits);
            bitcast(b, ty, lanes)
        };
        (0..count).map(part).collect()
    }

    fn compute(&mut self, value: Value) -> Parts {
        let inst = &self.stage.stage.insts[value];
        if inst.op == Op::Splat {
            let ty = vector_type(inst.ty);
            let number = self.stage.scalar(inst.args[0]);
            return SmallVec::from_elem(
                self.stage.b.ins().splat(ty, number),
                (TURN / ty.lane_count()) as usize,
            );
        }
        let mut args: SmallVec<[Parts; 3]> = inst.args.iter().map(|&arg| self.operand(arg)).collect();
        match inst.op {
            Op::Convert => return self.convert(&args[0], vector_type(inst.ty)),
            Op::Select => args[0] = self.reshape(&args[0], args[1].len()),
            Op::And | Op::Or if args[0].len() != args[1].len() => {
                args = args.iter().map(|mask| self.reshape(mask, AS_BITS)).collect();
            }
            _ => {}
        }
        let b = &mut *self.stage.b;
        let part = |part: usize| {
            let arg = |index: usize| args[index][part];
            match inst.op {
                Op::Unary(op) => arithmetic::unary(b, op, arg(0)),
                Op::Binary(op) => arithmetic::binary(b, op, arg(0), arg(1)),
                Op::Compare(op) => arithmetic::compare(b, op, arg(0), arg(1)),
                Op::Int(op) => arithmetic::int(b, op, arg(0), arg(1)),
                Op::Select => arithmetic::select(b, arg(0), arg(1), arg(2)),
                Op::Not => b.ins().bnot(arg(0)),
                Op::And => b.ins().band(arg(0), arg(1)),
                Op::Or => b.ins().bor(arg(0), arg(1)),
                op => unreachable!("{op:?} cannot be fused"),
            }
        };
        (0..args[0].len()).map(part).collect()
    }

    fn convert(&mut self, from: &Parts, to: Machine) -> Parts {
        let b = &mut *self.stage.b;
        // Takes the 8-byte halves `low` and `high` of two registers, counted from 0 to 3.
        let halves = |b: &mut cranelift_frontend::FunctionBuilder<'_>,
                      [x, y]: [Register; 2],
                      [low, high]: [u8; 2]| {
            let ty = b.func.dfg.value_type(x);
            let order =
                b.func.dfg.immediates.push((8 * low..8 * low + 8).chain(8 * high..8 * high + 8).collect());
            let [x, y] = [x, y].map(|register| bitcast(b, types::I8X16, register));
            let shuffled = b.ins().shuffle(x, y, order);
            bitcast(b, ty, shuffled)
        };
        let mut parts = Parts::new();
        match (b.func.dfg.value_type(from[0]), to) {
            (types::I32X4, types::F32X4) => {
                parts.extend(from.iter().map(|&part| b.ins().fcvt_from_sint(to, part)))
            }
            (types::F64X2, _) => {
                for pair in from.chunks(2) {
                    let narrowed = [pair[0], pair[1]].map(|part| b.ins().fvdemote(part));
                    parts.push(halves(b, narrowed, [0, 2]));
                }
            }
            (ty, _) => {
                for &part in from {
                    for low in [part, halves(b, [part; 2], [1, 3])] {
                        parts.push(if ty == types::F32X4 {
                            b.ins().fvpromote_low(low)
                        } else {
                            let wide = b.ins().swiden_low(low);
                            b.ins().fcvt_from_sint(to, wide)
                        });
                    }
                }
            }
        }
        parts
    }
}
