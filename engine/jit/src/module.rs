//! Sets Cranelift up, and generates every function of a plan.

use std::ops::Range;
use std::sync::OnceLock;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, FuncRef, Signature, Type, UserFuncName, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleError, default_libcall_names};
use orogen_ir::{StageId, TreeId};
use orogen_runtime::Listing;
use orogen_runtime::kernel::Plan;
use rustc_hash::FxHashMap;

use crate::native::{Memory, Unfinished};
use crate::stage::Uses;
use crate::{spline, stage};

/// The type of addresses and of counts.
pub(crate) const WORD: Type = types::I64;

fn host() -> Result<OwnedTargetIsa, String> {
    if cfg!(not(all(target_pointer_width = "64", target_endian = "little"))) {
        return Err("the JIT needs a 64-bit little-endian CPU".to_owned());
    }
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("sse4.1") {
        return Err("the JIT needs SSE4.1".to_owned());
    }
    let mut flags = settings::builder();
    let chosen = [
        // Kernels are optimised already, and Cranelift's own pass would double the time to compile them.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
    ];
    chosen
        .into_iter()
        .try_for_each(|(name, value)| flags.set(name, value))
        .map_err(|error| error.to_string())?;
    let target = cranelift_native::builder()
        .map_err(|reason| format!("Cranelift cannot target this CPU: {reason}"))?;
    target.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}

/// A function that is declared and still to be generated.
enum Pending {
    Steps(StageId, Range<usize>),
    Spline(TreeId, usize),
}

/// Declares the functions that generated code calls.
pub(crate) struct Callees {
    memory: Memory,
    pending: Vec<(FuncId, Pending)>,
    splines: FxHashMap<TreeId, FuncId>,
}

impl Callees {
    /// The signature of stages and of the runtime's routines: three words, and no result.
    pub fn three_words(&mut self) -> Signature {
        let mut signature = self.memory.module().make_signature();
        signature.params.extend([AbiParam::new(WORD); 3]);
        signature
    }

    fn declare(&mut self, signature: &Signature, pending: Pending) -> FuncId {
        let declared = self.memory.module().declare_anonymous_function(signature);
        let function = declared.expect("an anonymous function cannot clash with another");
        self.pending.push((function, pending));
        function
    }

    fn declare_steps(&mut self, stage: StageId, steps: Range<usize>) -> FuncId {
        let signature = self.three_words();
        self.declare(&signature, Pending::Steps(stage, steps))
    }

    fn import(&mut self, function: FuncId, builder: &mut FunctionBuilder<'_>) -> FuncRef {
        let callee = self.memory.module().declare_func_in_func(function, builder.func);
        // The system may map two functions further apart than a near call reaches.
        builder.func.dfg.ext_funcs[callee].colocated = false;
        callee
    }

    /// A function that runs some steps of a stage, and takes what the stage takes.
    pub fn steps(
        &mut self,
        builder: &mut FunctionBuilder<'_>,
        stage: StageId,
        steps: Range<usize>,
    ) -> FuncRef {
        let function = self.declare_steps(stage, steps);
        self.import(function, builder)
    }

    /// A function from a spline's operands to its value.
    pub fn spline(&mut self, builder: &mut FunctionBuilder<'_>, tree: TreeId, operands: usize) -> FuncRef {
        if !self.splines.contains_key(&tree) {
            let mut signature = self.memory.module().make_signature();
            signature.params.resize(operands, AbiParam::new(types::F32));
            signature.returns.push(AbiParam::new(types::F32));
            let function = self.declare(&signature, Pending::Spline(tree, operands));
            self.splines.insert(tree, function);
        }
        self.import(self.splines[&tree], builder)
    }
}

pub(crate) struct Generator<'a> {
    plan: &'a Plan,
    callees: Callees,
    context: Context,
    builder: FunctionBuilderContext,
    /// Those of the last stage that was generated. The parts of a stage follow one another.
    uses: Option<(StageId, Uses)>,
    data: Vec<Box<[f32]>>,
    listing: Option<Listing>,
    text: String,
}

impl<'a> Generator<'a> {
    /// The plan's functions, and their text if a listing is asked for.
    pub fn generate(plan: &'a Plan, listing: Option<Listing>) -> Result<(Unfinished, String), String> {
        static HOST: OnceLock<Result<OwnedTargetIsa, String>> = OnceLock::new();
        let module =
            JITModule::new(JITBuilder::with_isa(HOST.get_or_init(host).clone()?, default_libcall_names()));
        let mut this = Self {
            plan,
            context: module.make_context(),
            callees: Callees {
                memory: Memory::new(module),
                pending: Vec::new(),
                splines: FxHashMap::default(),
            },
            builder: FunctionBuilderContext::new(),
            uses: None,
            data: Vec::new(),
            listing,
            text: String::new(),
        };
        let define = |stage: StageId| {
            let entry = this.callees.declare_steps(stage, 0..plan.stage(stage).steps.len());
            while let Some((function, pending)) = this.callees.pending.pop() {
                this.define(function, pending)?;
            }
            Ok(entry)
        };
        let stages = plan.kernel().stages.keys().map(define).collect::<Result<_, String>>()?;
        Ok((Unfinished { memory: this.callees.memory, stages, data: this.data }, this.text))
    }

    fn define(&mut self, function: FuncId, pending: Pending) -> Result<(), String> {
        let module = self.callees.memory.module();
        module.clear_context(&mut self.context);
        self.context.func.signature = module.declarations().get_function_decl(function).signature.clone();
        self.context.func.name = UserFuncName::user(0, function.as_u32());
        self.context.set_disasm(self.listing == Some(Listing::Asm));
        let target = module.target_config();

        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let params = builder.block_params(entry).to_vec();
        match &pending {
            Pending::Steps(id, steps) => {
                self.uses.take_if(|(stage, _)| stage != id);
                let (_, uses) = self.uses.get_or_insert_with(|| (*id, Uses::new(self.plan, *id)));
                stage::lower(&mut builder, &mut self.callees, self.plan, *id, uses, &params, steps.clone());
            }
            Pending::Spline(tree, _) => {
                self.data.push(spline::lower(&mut builder, &self.plan.kernel().pool.splines[*tree], &params));
            }
        }
        builder.seal_all_blocks();
        builder.finalize(target);

        if self.listing.is_some() {
            self.text += &match pending {
                Pending::Steps(stage, steps) => {
                    format!("; u0:{}: {stage}, steps {steps:?}\n", function.as_u32())
                }
                Pending::Spline(tree, operands) => {
                    format!("; u0:{}: {tree}, of {operands} operands\n", function.as_u32())
                }
            };
        }
        if self.listing == Some(Listing::Clif) {
            self.text += &format!("{}\n", self.context.func.display());
            return Ok(());
        }
        self.callees.memory.module().define_function(function, &mut self.context).map_err(
            |error| match error {
                ModuleError::Allocation { err } => format!("the system refused memory for code ({err})"),
                error => format!("Cranelift failed: {error:?}"),
            },
        )?;
        if let Some(assembly) = self.context.compiled_code().and_then(|code| code.vcode.as_ref()) {
            self.text += &format!("{assembly}\n");
        }
        Ok(())
    }
}
