//! A spline as native code: one piece for each curve, which finds its segment without branching and jumps
//! straight to the curves that give that segment's ends.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, JumpTableData, MemFlagsData, Value, types};
use cranelift_frontend::FunctionBuilder;
use orogen_ir::{Curve, Knot, KnotValue, SplineTree};

use crate::target::{REGISTER_BYTES, WORD};

/// Up to this many sorted knots are all compared at once. Others are bisected, as the game does.
const MAX_COMPARED: usize = 16;

/// The locations that one comparison takes.
const COMPARED: usize = REGISTER_BYTES as usize / size_of::<f32>();

/// The most branch targets and operands in a spline's function. The register allocator's memory grows with their
/// product, so a larger spline is left to the runtime's routine. The largest in real packs have a fraction of either.
const MAX_TARGETS: usize = 2048;
const MAX_OPERANDS: usize = 64;

/// The tables never change, and are aligned only as `f32`s.
const TABLE: MemFlagsData = MemFlagsData::new().with_notrap().with_readonly();

/// The columns of a curve's table, in their order there. It has a row for each rank.
#[derive(Clone, Copy)]
enum Column {
    /// The location of the segment's first knot, or of the end knot that the curve extends.
    Location,
    Width,
    /// The slopes at the two knots, times the width and its negation. Beyond an end, `Leaving` is the slope.
    Leaving,
    Arriving,
    /// The values at the two knots, where those are constants.
    From,
    To,
}

const ROW: usize = 6;

/// Where a curve's two tables start, in bytes.
#[derive(Clone, Copy)]
struct Offsets {
    locations: i32,
    rows: i32,
}

/// Whether a spline of so many operands is small enough to have a function.
pub(crate) fn is_compiled(tree: &SplineTree, operands: usize) -> bool {
    // For each curve, its targets with those of the curves in it, which are generated in line.
    let mut targets = Vec::with_capacity(tree.curves.len());
    for curve in &tree.curves {
        let own = if curve.knots.iter().any(is_computed) { 1 + curve.knots.len() } else { 1 };
        let inner = curve.knots.iter().map(|knot| match knot.value {
            KnotValue::Curve(inner) => targets[inner as usize],
            KnotValue::Constant(_) | KnotValue::Operand(_) => 0,
        });
        let total = inner.fold(own, usize::saturating_add);
        targets.push(total);
    }
    operands <= MAX_OPERANDS && targets[tree.root() as usize] <= MAX_TARGETS
}

fn is_computed(knot: &Knot) -> bool {
    !matches!(knot.value, KnotValue::Constant(_))
}

/// Fills the function that `builder` has begun. Gives the tables, which must outlive the code.
pub(crate) fn lower(builder: &mut FunctionBuilder<'_>, tree: &SplineTree, operands: &[Value]) -> Box<[f32]> {
    let mut data = Vec::new();
    let offsets: Vec<_> = tree.curves.iter().map(|curve| tabulate(curve, &mut data)).collect();
    let data: Box<[f32]> = data.into();
    let base = builder.ins().iconst(WORD, data.as_ptr().expose_provenance() as i64);
    let value = Lowering { b: builder, tree, operands, offsets: &offsets, base }.curve(tree.root());
    builder.ins().return_(&[value]);
    data
}

/// Appends a curve's locations and its rows.
fn tabulate(curve: &Curve, data: &mut Vec<f32>) -> Offsets {
    let knots = &curve.knots;
    let locations = data.len();
    data.extend(knots.iter().map(|knot| knot.location));
    // No coordinate is below the padding.
    data.resize(locations + knots.len().next_multiple_of(COMPARED), f32::NEG_INFINITY);
    let rows = data.len();
    let constant = |knot: &Knot| if let KnotValue::Constant(value) = knot.value { value } else { 0.0 };
    let end = |knot: &Knot| [knot.location, 0.0, knot.derivative, 0.0, constant(knot), 0.0];
    data.extend(end(&knots[0]));
    for [knot, next] in knots.array_windows() {
        let width = next.location - knot.location;
        data.extend([
            knot.location,
            width,
            knot.derivative * width,
            -next.derivative * width,
            constant(knot),
            constant(next),
        ]);
    }
    data.extend(end(&knots[knots.len() - 1]));
    let bytes = |index: usize| (index * size_of::<f32>()) as i32;
    Offsets { locations: bytes(locations), rows: bytes(rows) }
}

struct Lowering<'a, 'b> {
    b: &'a mut FunctionBuilder<'b>,
    tree: &'a SplineTree,
    operands: &'a [Value],
    offsets: &'a [Offsets],
    base: Value,
}

/// The address of a row, less a constant offset.
#[derive(Clone, Copy)]
struct Row(Value, i32);

impl Lowering<'_, '_> {
    fn load(&mut self, Row(address, offset): Row, column: Column) -> Value {
        self.b.ins().load(types::F32, TABLE, address, offset + size_of::<f32>() as i32 * column as i32)
    }

    fn block(&mut self, params: usize) -> Block {
        let block = self.b.create_block();
        for _ in 0..params {
            self.b.append_block_param(block, types::F32);
        }
        block
    }

    fn curve(&mut self, index: u32) -> Value {
        let curve = &self.tree.curves[index as usize];
        let Offsets { locations, rows } = self.offsets[index as usize];
        let coordinate = self.operands[curve.coordinate as usize];
        let count = curve.knots.len() as i64;
        let rank = match curve.sorted && curve.knots.len() <= MAX_COMPARED {
            true => self.count(curve, locations, coordinate),
            false => self.bisect(curve, locations, coordinate),
        };
        let offset = self.b.ins().imul_imm_u(rank, (ROW * size_of::<f32>()) as i64);
        let row = Row(self.b.ins().iadd(self.base, offset), rows);
        let [from, to] = self.ends(curve, rank, row);
        let location = self.load(row, Column::Location);
        let along = self.b.ins().fsub(coordinate, location);

        let between = self.block(0);
        let done = self.block(1);
        let segment = self.b.ins().iadd_imm_s(rank, -1);
        let inside = self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, segment, count - 1);
        let flat = [&curve.knots[0], &curve.knots[curve.knots.len() - 1]].map(|knot| knot.derivative == 0.0);
        if flat == [true; 2] {
            self.b.ins().brif(inside, between, &[], done, &[from.into()]);
        } else {
            let beyond = self.block(0);
            self.b.ins().brif(inside, between, &[], beyond, &[]);
            self.b.switch_to_block(beyond);
            let slope = self.load(row, Column::Leaving);
            let rise = self.b.ins().fmul(slope, along);
            let value = self.b.ins().fadd(from, rise);
            match flat {
                [false, false] => self.b.ins().jump(done, &[value.into()]),
                [true, _] => self.b.ins().brif(rank, done, &[value.into()], done, &[from.into()]),
                _ => self.b.ins().brif(rank, done, &[from.into()], done, &[value.into()]),
            };
        }
        self.b.switch_to_block(between);
        let value = self.blend(row, along, from, to);
        self.b.ins().jump(done, &[value.into()]);
        self.b.switch_to_block(done);
        self.b.block_params(done)[0]
    }

    /// The rank among sorted knots: all of them, less those above the coordinate.
    fn count(&mut self, curve: &Curve, locations: i32, coordinate: Value) -> Value {
        let coordinates = self.b.ins().splat(types::F32X4, coordinate);
        let mut rank = self.b.ins().iconst(WORD, curve.knots.len() as i64);
        for group in 0..curve.knots.len().div_ceil(COMPARED) as i32 {
            let locations =
                self.b.ins().load(types::F32X4, TABLE, self.base, locations + REGISTER_BYTES * group);
            let above = self.b.ins().fcmp(FloatCC::LessThan, coordinates, locations);
            let bits = self.b.ins().vhigh_bits(WORD, above);
            let count = self.b.ins().popcnt(bits);
            rank = self.b.ins().isub(rank, count);
        }
        rank
    }

    fn bisect(&mut self, curve: &Curve, locations: i32, coordinate: Value) -> Value {
        let again = self.block(0);
        let found = self.block(0);
        let [first, length] = [(); 2].map(|()| self.b.append_block_param(again, WORD));
        let whole =
            [0, curve.knots.len() as i64].map(|value| BlockArg::from(self.b.ins().iconst(WORD, value)));
        self.b.ins().jump(again, &whole);

        self.b.switch_to_block(again);
        let b = &mut *self.b;
        let half = b.ins().ushr_imm_u(length, 1);
        let middle = b.ins().iadd(first, half);
        let offset = b.ins().ishl_imm_u(middle, i64::from(size_of::<f32>().ilog2()));
        let address = b.ins().iadd(self.base, offset);
        let location = b.ins().load(types::F32, TABLE, address, locations);
        let below = b.ins().fcmp(FloatCC::LessThan, coordinate, location);
        let after = b.ins().iadd_imm_s(middle, 1);
        let upper = b.ins().isub(length, half);
        let rest = b.ins().iadd_imm_s(upper, -1);
        let first = b.ins().select(below, first, after);
        let length = b.ins().select(below, half, rest);
        b.ins().brif(length, again, &[first.into(), length.into()], found, &[]);
        b.switch_to_block(found);
        first
    }

    /// The values at the segment's two knots. Beyond an end, the first is the value at that end.
    ///
    /// Each knot that is not a constant has a block. It runs on into the next knot's if it is the first of the two.
    fn ends(&mut self, curve: &Curve, rank: Value, row: Row) -> [Value; 2] {
        let constants = [Column::From, Column::To].map(|column| self.load(row, column));
        if !curve.knots.iter().any(is_computed) {
            return constants;
        }
        let blocks: Vec<_> =
            curve.knots.iter().map(|knot| is_computed(knot).then(|| self.block(1))).collect();
        let known = self.block(2);
        let block_of = |knot: usize| blocks.get(knot).copied().flatten();
        let [from, to] = constants.map(BlockArg::from);
        let mut target =
            |rank: usize| match block_of(rank.saturating_sub(1)).or(block_of(rank).filter(|_| rank > 0)) {
                Some(block) => self.b.func.dfg.block_call(block, &[from]),
                None => self.b.func.dfg.block_call(known, &[from, to]),
            };
        let (targets, last): (Vec<_>, _) =
            ((0..blocks.len()).map(&mut target).collect(), target(blocks.len()));
        let table = self.b.create_jump_table(JumpTableData::new(last, &targets));
        let index = self.b.ins().ireduce(types::I32, rank);
        self.b.ins().br_table(index, table);

        for (number, knot) in curve.knots.iter().enumerate() {
            let Some(block) = blocks[number] else { continue };
            self.b.switch_to_block(block);
            let value = match knot.value {
                KnotValue::Curve(inner) => self.curve(inner),
                KnotValue::Operand(operand) => self.operands[operand as usize],
                KnotValue::Constant(value) => self.b.ins().f32const(value),
            };
            let is_second = self.b.ins().icmp_imm_u(IntCC::Equal, rank, number as i64);
            let as_second =
                [if number == 0 { value } else { self.b.block_params(block)[0] }.into(), value.into()];
            match block_of(number + 1) {
                Some(next) => self.b.ins().brif(is_second, known, &as_second, next, &[value.into()]),
                None => self.b.ins().brif(is_second, known, &as_second, known, &[value.into(), to]),
            };
        }
        self.b.switch_to_block(known);
        [0, 1].map(|end| self.b.block_params(known)[end])
    }

    /// As [`Knot::blend`], where `along` is the distance from the first knot.
    fn blend(&mut self, row: Row, along: Value, from: Value, to: Value) -> Value {
        let [width, leaving, arriving] =
            [Column::Width, Column::Leaving, Column::Arriving].map(|c| self.load(row, c));
        let b = &mut *self.b;
        let t = b.ins().fdiv(along, width);
        let rise = b.ins().fsub(to, from);
        let one = b.ins().f32const(1.0);
        let p = b.ins().fsub(leaving, rise);
        let q = b.ins().fadd(arriving, rise);
        let lerp = |b: &mut FunctionBuilder<'_>, start: Value, change: Value| {
            let part = b.ins().fmul(t, change);
            b.ins().fadd(start, part)
        };
        let rest = b.ins().fsub(one, t);
        let turn = b.ins().fsub(q, p);
        let chord = lerp(b, from, rise);
        let bend = lerp(b, p, turn);
        let arch = b.ins().fmul(t, rest);
        let bulge = b.ins().fmul(arch, bend);
        b.ins().fadd(chord, bulge)
    }
}
