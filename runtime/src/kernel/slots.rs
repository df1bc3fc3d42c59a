//! Gives each value of a stage a place in the arena.

use cranelift_entity::SecondaryMap;
use orogen_ir::{Along, Inst, Op, Stage, Type, Value};
use rustc_hash::FxHashMap;

use super::arena::Masks;
use crate::LANES;

/// Where a value lives. One with lanes is a vector after another, or for a mask 32 `u16` words. One without
/// is a single number, a byte that is 0 or 1 for a mask, or two doubles for bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// In bytes from the start of the arena.
    pub offset: u32,
    /// Whether it is one vector that stands for all.
    pub repeats: bool,
}

/// Cuts up an arena.
#[derive(Default)]
pub(super) struct Allocator {
    /// The bytes given out so far. Offsets are meaningless once this passes `u32::MAX`.
    pub size: u64,
    /// Each constant fills a vector, so that it serves with lanes and without.
    pub constants: FxHashMap<(Type, u64), Slot>,
}

impl Allocator {
    fn take(&mut self, bytes: usize, repeats: bool) -> Slot {
        let offset = self.size.next_multiple_of(bytes.min(64) as u64);
        self.size = offset + bytes as u64;
        Slot { offset: offset as u32, repeats }
    }

    pub fn masks(&mut self) -> Slot {
        self.take(size_of::<Masks>(), false)
    }

    fn lanes(&mut self, ty: Type, repeats: bool, capacity: usize) -> Slot {
        let vector = LANES * if ty == Type::F64 { 8 } else { 4 };
        match ty {
            Type::Mask => self.masks(),
            _ if repeats => self.take(vector, true),
            // The odd line keeps slots from falling on the same cache sets.
            _ => self.take(vector * capacity + 64, false),
        }
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Slot {
        if let Some(&slot) = self.constants.get(&(ty, bits)) {
            return slot;
        }
        let slot = self.lanes(ty, true, 1);
        self.constants.insert((ty, bits), slot);
        slot
    }

    /// The slots of a stage's values. `last_read[value]` is the last instruction before or at which it is read.
    ///
    /// A slot is reused only for the same type, so a lane that a guard skipped holds a plausible number.
    pub fn assign(
        &mut self,
        stage: &Stage,
        capacity: usize,
        last_read: &SecondaryMap<Value, Option<Value>>,
    ) -> SecondaryMap<Value, Slot> {
        let repeats = repeating(stage);
        let mut dying = SecondaryMap::<Value, Vec<Value>>::new();
        let mut kept = SecondaryMap::<Value, bool>::new();
        stage.results.iter().for_each(|&result| kept[result] = true);

        let mut slots = SecondaryMap::<Value, Slot>::with_capacity(stage.insts.len());
        let mut free = FxHashMap::<(Type, bool), Vec<Slot>>::default();
        for (value, inst) in &stage.insts {
            let mut dead = std::mem::take(&mut dying[value]);
            slots[value] = match inst.op {
                Op::Constant(bits) => self.constant(inst.ty, bits),
                _ if !inst.lanes => self.take(16, false),
                Op::Param(_) => self.lanes(inst.ty, false, capacity),
                Op::Splat if repeats[value] && stage.insts[inst.args[0]].op.constant().is_some() => {
                    slots[inst.args[0]]
                }
                _ => {
                    let fits = |other: &Value| stage.insts[*other].ty == inst.ty && !repeats[*other];
                    let shared = in_place(inst).iter().filter(|arg| fits(arg)).find_map(|arg| {
                        dead.iter().position(|other| other == arg).map(|place| dead.swap_remove(place))
                    });
                    if !kept[value] {
                        match last_read[value] {
                            Some(reader) => dying[reader].push(value),
                            None => dead.push(value),
                        }
                    }
                    (shared.map(|other| slots[other]))
                        .or_else(|| free.get_mut(&(inst.ty, repeats[value]))?.pop())
                        .unwrap_or_else(|| self.lanes(inst.ty, repeats[value], capacity))
                }
            };
            for other in dead {
                free.entry((stage.insts[other].ty, repeats[other])).or_default().push(slots[other]);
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
            Op::Import(export) => export.along == Along::Heights,
            _ => false,
        };
        repeats[value] = same && inst.ty != Type::Mask;
        if matches!(inst.op, Op::Noise(_) | Op::Islands | Op::ValueNoise(_)) {
            inst.args.iter().for_each(|&arg| repeats[arg] = false);
        }
    }
    repeats
}
