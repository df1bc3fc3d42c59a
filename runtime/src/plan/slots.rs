//! Gives each value of a stage a place in the arena.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use orogen_ir::{Along, InputId, Inst, Kernel, Op, Param, Role, Stage, Type, Value};
use rustc_hash::FxHashMap;

use super::Constant;
use crate::lanes::{LANES, Masks};

/// What the arena and every slot of vectors start at a multiple of: a cache line, and the widest register.
pub(crate) const ALIGNMENT: usize = 64;

/// The slot of a value without lanes has room for the largest, which is the two doubles of bounds.
const SCALAR_SIZE: usize = 2 * size_of::<f64>();

/// Where a value lives. One with lanes is a vector after another, or for a mask 32 `u16` words. One without
/// is a single number, a byte that is 0 or 1 for a mask, or two doubles for bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// In bytes from the start of the arena.
    pub offset: u32,
    /// Whether it is one vector that stands for all.
    pub repeats: bool,
}

/// What values with lanes must have in common to take turns in a slot. The type is part of it, so that a lane
/// which a guard skipped holds a plausible number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    ty: Type,
    repeats: bool,
}

/// Cuts up an arena.
#[derive(Default)]
pub(super) struct Allocator {
    size: u64,
    /// By type and bits.
    constants: FxHashMap<(Type, u64), Slot>,
    pub inputs: PrimaryMap<InputId, Slot>,
}

impl Allocator {
    /// Starts with the slots of a kernel's inputs.
    pub fn new(kernel: &Kernel) -> Self {
        let mut this = Self::default();
        this.inputs = kernel.pool.inputs.keys().map(|_| this.take(SCALAR_SIZE)).collect();
        this
    }

    /// The bytes given out so far. Offsets are meaningless once this passes `u32::MAX`.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn constants(&self) -> impl Iterator<Item = Constant> {
        self.constants.iter().map(|(&(ty, bits), &slot)| Constant { slot, ty, value: f64::from_bits(bits) })
    }

    fn take(&mut self, bytes: usize) -> Slot {
        let offset = self.size.next_multiple_of(bytes.min(ALIGNMENT) as u64);
        self.size = offset + bytes as u64;
        Slot { offset: offset as u32, repeats: false }
    }

    /// A new slot for the masks of a batch.
    pub fn mask(&mut self) -> Slot {
        self.take(size_of::<Masks>())
    }

    fn lanes(&mut self, kind: Kind, capacity: usize) -> Slot {
        let vector = match kind.ty {
            Type::Mask => return self.mask(),
            Type::F32 | Type::I32 => LANES * size_of::<f32>(),
            Type::F64 | Type::Bounds | Type::Bits => LANES * size_of::<f64>(),
        };
        if kind.repeats {
            return Slot { repeats: true, ..self.take(vector) };
        }
        // A cache picks the set for an address by its low bits, so slots whose size was a power of two would
        // compete for the same few sets. One more cache line after each spreads them out.
        self.take(vector * capacity + ALIGNMENT)
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Slot {
        if let Some(&slot) = self.constants.get(&(ty, bits)) {
            return slot;
        }
        let slot = self.lanes(Kind { ty, repeats: true }, 1);
        self.constants.insert((ty, bits), slot);
        slot
    }

    /// The slots of a stage's values. `last_read[value]` is the last instruction before or at which it is read.
    ///
    /// Only values with lanes that the stage computes share slots. The rest are few or small.
    pub fn assign(
        &mut self,
        stage: &Stage,
        capacity: usize,
        last_read: &SecondaryMap<Value, Option<Value>>,
    ) -> SecondaryMap<Value, Slot> {
        let repeats = repeating(stage);
        let kind = |value: Value| Kind { ty: stage.insts[value].ty, repeats: repeats[value] };
        let mut is_result = SecondaryMap::<Value, bool>::new();
        stage.results.iter().for_each(|&result| is_result[result] = true);

        // For each instruction, the values that are not read after it.
        let mut dying = SecondaryMap::<Value, Vec<Value>>::new();
        let mut free = FxHashMap::<Kind, Vec<Slot>>::default();
        let mut slots = SecondaryMap::<Value, Slot>::with_capacity(stage.insts.len());
        for (value, inst) in &stage.insts {
            let mut dead = std::mem::take(&mut dying[value]);
            slots[value] = match inst.op {
                Op::Constant(bits) => self.constant(inst.ty, bits),
                Op::Param(Param::Input(input)) => self.inputs[input],
                _ if !inst.lanes => self.take(SCALAR_SIZE),
                Op::Param(_) => self.lanes(Kind { ty: inst.ty, repeats: false }, capacity),
                Op::Splat if repeats[value] && stage.insts[inst.args[0]].op.constant().is_some() => {
                    slots[inst.args[0]]
                }
                _ => {
                    let mut fitting = in_place(inst).iter().filter(|&&arg| kind(arg) == kind(value));
                    let overwritten = fitting.find_map(|arg| dead.iter().position(|other| other == arg));
                    let slot = match overwritten {
                        Some(index) => slots[dead.swap_remove(index)],
                        None => (free.get_mut(&kind(value)).and_then(Vec::pop))
                            .unwrap_or_else(|| self.lanes(kind(value), capacity)),
                    };
                    match last_read[value] {
                        _ if is_result[value] => {}
                        Some(reader) => dying[reader].push(value),
                        None => dead.push(value),
                    }
                    slot
                }
            };
            for other in dead {
                free.entry(kind(other)).or_default().push(slots[other]);
            }
        }
        slots
    }
}

/// The operands whose slot an instruction may write its result over.
fn in_place(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Select => &inst.args[1..],
        Op::CacheStore(_) => &inst.args[..1],
        op if op.is_elementwise() => &inst.args,
        _ => &[],
    }
}

/// Which values are the same in every vector, and are read only by routines that can take them so.
fn repeating(stage: &Stage) -> SecondaryMap<Value, bool> {
    let mut repeats = SecondaryMap::with_capacity(stage.insts.len());
    for (value, inst) in &stage.insts {
        let same = match inst.op {
            Op::Splat => true,
            Op::Import(export) => export.along == Along::Heights && matches!(stage.role, Role::Blocks(_)),
            _ => false,
        };
        repeats[value] = same && inst.ty != Type::Mask;
        if takes_slices(inst.op) {
            inst.args.iter().for_each(|&arg| repeats[arg] = false);
        }
    }
    repeats
}

/// Whether an operation's routine borrows its operands as slices of vectors, which cannot repeat.
pub(super) fn takes_slices(op: Op) -> bool {
    matches!(op, Op::Noise(_) | Op::Islands | Op::ValueNoise(_))
}
