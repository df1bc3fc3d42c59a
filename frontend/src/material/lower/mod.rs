//! From rules to a kernel.
//!
//! The kernel answers for a *stretch*: up to 64 heights of one unbroken run of ground, as the bits of a word. Within
//! a run, every test of height, depth or water holds either from some height up or below it, so it is a few
//! instructions for the whole stretch. The set of blocks that still want an answer is threaded through the rules in
//! order. A condition narrows it, a branch skips what no block reaches, and a rule that answers takes its blocks out.
//! Whatever needs the world is an [`Ask`], which the kernel puts to the code that runs it.

mod conditions;
mod names;
mod reach;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use orogen_ir::{AskId, BitsOp, Dag, Expr, Function, InputId, Kernel, LimitExceeded, Options, Query, Type};
use rustc_hash::FxHashMap;

use self::names::Names;
use self::reach::{Reach, reaches};
use super::{Bands, BiomeSet, Condition, Gradient, Material, NoiseThreshold, Rule, RuleId, Test, VeinId};
use crate::block::BlockId;
use crate::density::graph::NoiseId;
use crate::limits::Limits;
use crate::terrain::TerrainGraph;

/// A rule as a kernel, and what its inputs and asks mean. Its result is the blocks that got no answer.
#[derive(Debug)]
pub struct Lowered {
    /// The kernel.
    pub kernel: Kernel,
    /// The inputs that describe a stretch.
    pub inputs: Inputs,
    /// The inputs that say what a chunk lacks. Each may always be true, which only costs time.
    pub gates: Vec<(InputId, Gate)>,
    /// The asks.
    pub asks: PrimaryMap<AskId, Ask>,
}

/// The inputs that describe a stretch. Bit `i` of a set is the block `i` above `bottom`.
#[derive(Clone, Copy, Debug)]
pub struct Inputs {
    /// The blocks that want an answer.
    pub blocks: InputId,
    /// The y of bit 0, which need not be in the run.
    pub bottom: InputId,
    /// The stone depth from the floor that bit 0 would have. It falls by one for each bit.
    pub from_floor: InputId,
    /// Likewise from the ceiling. It rises by one for each bit.
    pub from_ceiling: InputId,
    /// Whether no fluid lies between the run and the air over it.
    pub is_dry: InputId,
    /// Otherwise, one above the highest such fluid.
    pub water: InputId,
    /// The column's surface depth.
    pub depth: InputId,
    /// The lowest y of the column that counts as above the preliminary surface.
    pub surface_floor: InputId,
}

/// A mask that may be false only if the chunk has no block of some kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// A block in one of these biomes.
    Biomes(BiomeSet),
    /// A block in this vein.
    Vein(VeinId),
}

/// What the kernel asks of a set of blocks, which may be empty. For an empty set, any answer will do but
/// a set that is not empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    /// Makes them this state. Gives the empty set.
    Paint(BlockId),
    /// Makes each the band of its height. Gives the empty set.
    PaintBands(Bands),
    /// Places this vein. Gives the blocks that are not in it.
    PaintVein(VeinId),
    /// Gives those that are in one of these biomes.
    InBiomes(BiomeSet),
    /// Gives those where it is cold enough to snow.
    Cold,
    /// Gives those whose draw passes. All are between the gradient's ends.
    Draw(Gradient),
    /// Gives those where a 3D noise is between the thresholds.
    InRange(NoiseThreshold),
    /// Gives the noise of the column as an `f64`.
    ColumnNoise(NoiseId),
    /// Gives an `i32`: what this noise adds to a stone depth in the column, if it adds the number at +1.
    SecondaryDepth(NoiseId, i32),
    /// Gives a mask: whether the column is steep.
    Steep,
}

/// Compiles `material`, which is that of `terrain`.
///
/// # Errors
/// If it comes to too many instructions.
pub fn lower(
    material: &Material,
    terrain: &TerrainGraph,
    prune: bool,
    limits: &Limits,
) -> Result<Lowered, LimitExceeded> {
    let names = Names { material, terrain };
    let mut dag = Dag::default();
    let inputs = declare_inputs(&mut dag);
    let mut lowering = Lowering {
        material,
        reaches: reaches(&material.rules, names.biome_count()),
        names,
        pending: dag.input(inputs.blocks),
        is_tested: true,
        dag,
        inputs,
        gates: Vec::new(),
        gate_inputs: FxHashMap::default(),
        asks: PrimaryMap::new(),
    };
    lowering.run(material.root);
    let Lowering { dag, pending, gates, asks, .. } = lowering;
    let options = Options { query: Query::Point, prune, max_instructions: limits.instruction_count };
    let kernel = orogen_ir::compile(Function::new(dag, vec![pending]), &options).map_err(|_| {
        let place = &material.rules.rules[material.root].place;
        LimitExceeded::new("instruction_count", limits.instruction_count, format!("the rule at {place}"))
    })?;
    Ok(Lowered { kernel, inputs, gates, asks })
}

fn declare_inputs(dag: &mut Dag) -> Inputs {
    let mut declare = |name: &str, ty| dag.declare_input(name, ty);
    Inputs {
        blocks: declare("blocks", Type::Bits),
        bottom: declare("bottom", Type::I32),
        from_floor: declare("from_floor", Type::I32),
        from_ceiling: declare("from_ceiling", Type::I32),
        is_dry: declare("is_dry", Type::Mask),
        water: declare("water", Type::I32),
        depth: declare("depth", Type::I32),
        surface_floor: declare("surface_floor", Type::I32),
    }
}

enum Task<'a> {
    Rule(RuleId),
    /// Rules in turn, of which two or more at the start may share a gate.
    Rules(&'a [RuleId]),
    /// Ends the rule under a condition, which took the blocks `held` out of `before`.
    Rejoin {
        before: Expr,
        held: Expr,
        entered: Expr,
    },
    /// Ends rules that had all of `before`, but were skipped unless `entered`.
    Leave {
        before: Expr,
        entered: Expr,
    },
}

struct Lowering<'a> {
    material: &'a Material,
    reaches: SecondaryMap<RuleId, Reach>,
    names: Names<'a>,
    dag: Dag,
    inputs: Inputs,
    /// The blocks that have got this far without an answer.
    pending: Expr,
    /// Whether the code here runs only if there are some.
    is_tested: bool,
    gates: Vec<(InputId, Gate)>,
    gate_inputs: FxHashMap<Gate, InputId>,
    asks: PrimaryMap<AskId, Ask>,
}

impl<'a> Lowering<'a> {
    fn run(&mut self, root: RuleId) {
        let mut tasks = vec![Task::Rule(root)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Rule(rule) => self.rule(rule, &mut tasks),
                Task::Rules(rules) => self.sequence(rules, &mut tasks),
                Task::Rejoin { before, held, entered } => {
                    let passed_over = self.dag.bits(BitsOp::AndNot, before, held);
                    self.pending = self.dag.bits(BitsOp::Or, passed_over, self.pending);
                    self.leave(before, entered);
                }
                Task::Leave { before, entered } => self.leave(before, entered),
            }
        }
    }

    fn rule(&mut self, id: RuleId, tasks: &mut Vec<Task<'a>>) {
        if self.reaches[id] == Reach::Nowhere {
            return;
        }
        match self.material.rules.rules[id].meaning {
            Rule::Block(block) => self.paint(Ask::Paint(block)),
            Rule::Bands(bands) => self.paint(Ask::PaintBands(bands)),
            Rule::Vein(vein) => {
                tasks.push(self.enter_gate(Gate::Vein(vein)));
                self.paint(Ask::PaintVein(vein));
            }
            Rule::Sequence(ref rules) => tasks.push(Task::Rules(rules)),
            Rule::Condition(condition, then) => {
                self.enter_condition(condition, tasks);
                tasks.push(Task::Rule(then));
            }
        }
    }

    /// Starts on the first of `rules`, or on all the first that need a biome, which one gate then skips together.
    fn sequence(&mut self, rules: &'a [RuleId], tasks: &mut Vec<Task<'a>>) {
        let Some(&first) = rules.first() else { return };
        if self.reaches[first] == Reach::Everywhere {
            return tasks.push(Task::Rule(first));
        }
        let (count, reach) = reach::gated_run(&self.reaches, rules);
        let (group, rest) = rules.split_at(count.max(1));
        tasks.push(Task::Rules(rest));
        if let (2.., Reach::Within(biomes)) = (count, reach) {
            tasks.push(self.enter_gate(Gate::Biomes(biomes)));
        }
        tasks.extend(group.iter().rev().copied().map(Task::Rule));
    }

    fn enter_condition(&mut self, condition: Condition, tasks: &mut Vec<Task<'a>>) {
        let before = self.pending;
        let held = match &self.material.rules.tests[condition.test].meaning {
            Test::Biome(biomes) if reach::biome_outcome(biomes, self.names.biome_count()).is_some() => return,
            Test::Biome(biomes) if !condition.is_inverted => {
                tasks.push(self.enter_gate(Gate::Biomes(biomes.clone())));
                self.ask(Ask::InBiomes(biomes.clone()), before)
            }
            test => self.narrow(test, condition.is_inverted),
        };
        let entered = self.dag.any(held);
        tasks.push(Task::Rejoin { before, held, entered });
        self.pending = held;
        self.is_tested = true;
    }

    fn enter_gate(&mut self, gate: Gate) -> Task<'a> {
        let mut entered = self.gate(gate);
        if !self.is_tested {
            let any = self.dag.any(self.pending);
            entered = self.dag.and(entered, any);
        }
        self.is_tested = true;
        Task::Leave { before: self.pending, entered }
    }

    fn leave(&mut self, before: Expr, entered: Expr) {
        let inside = self.dag.when(entered, self.pending);
        self.pending = self.dag.select(entered, inside, before);
        self.is_tested = false;
    }

    fn paint(&mut self, ask: Ask) {
        let before = self.pending;
        self.pending = self.ask(ask, before);
        if !self.is_tested {
            let entered = self.dag.any(before);
            self.leave(before, entered);
        }
        self.is_tested = false;
    }

    fn gate(&mut self, gate: Gate) -> Expr {
        let input = *self.gate_inputs.entry(gate).or_insert_with_key(|gate| {
            let input = self.dag.declare_input(self.names.gate(gate), Type::Mask);
            self.gates.push((input, gate.clone()));
            input
        });
        self.dag.input(input)
    }

    /// Each place has an ask of its own, so that none is hoisted out of the branch that needs it.
    fn ask(&mut self, ask: Ask, blocks: Expr) -> Expr {
        let ty = match ask {
            Ask::ColumnNoise(_) => Type::F64,
            Ask::SecondaryDepth(..) => Type::I32,
            Ask::Steep => Type::Mask,
            _ => Type::Bits,
        };
        let id = self.dag.declare_ask(self.names.ask(&ask));
        self.asks.push(ask);
        self.dag.ask(id, ty, blocks)
    }
}
