//! Generates every function of a plan.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{
    AbiParam, ExtFuncData, ExternalName, FuncRef, Signature, UserExternalName, UserFuncName, types,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_codegen::{CodegenError, Context};
use cranelift_entity::PrimaryMap;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use orogen_ir::{StageId, TreeId};
use orogen_runtime::plan::Plan;
use orogen_runtime::{CompileError, Listing};
use rustc_hash::FxHashMap;

use crate::object::{FunctionId, Object};
use crate::stage::Uses;
use crate::target::{self, WORD};
use crate::{spline, stage};

/// A larger kernel is left to the interpreter. Cranelift would take over ten seconds, and its code would run from
/// main memory.
const MAX_KERNEL_STEPS: usize = 1_000_000;

/// Starting and ending a function takes Cranelift as long as this many steps do.
const STAGE_STEPS: usize = 16;

/// The functions of a plan, which cannot run yet.
pub(crate) struct Generated {
    /// What they were generated from. The code holds the addresses of its sites.
    pub plan: Arc<Plan>,
    pub object: Object,
    pub stages: PrimaryMap<StageId, FunctionId>,
    /// The code holds their addresses too.
    pub spline_tables: Vec<Box<[f32]>>,
    /// The listing, if one was asked for.
    pub text: String,
}

/// What a function computes.
#[derive(Clone)]
enum Body {
    Steps { stage: StageId, steps: Range<usize> },
    Spline { tree: TreeId, operands: usize },
}

/// Declares the functions that generated code calls.
pub(crate) struct Callees {
    convention: CallConv,
    bodies: PrimaryMap<FunctionId, Body>,
    /// Those that are still to be generated.
    pending: Vec<FunctionId>,
    splines: FxHashMap<TreeId, FunctionId>,
}

impl Callees {
    /// The signature of stages and of the runtime's trampoline: three words, and no result.
    pub fn three_words(&self) -> Signature {
        let mut signature = Signature::new(self.convention);
        signature.params.extend([AbiParam::new(WORD); 3]);
        signature
    }

    fn signature(&self, function: FunctionId) -> Signature {
        let Body::Spline { operands, .. } = self.bodies[function] else { return self.three_words() };
        let mut signature = Signature::new(self.convention);
        signature.params.resize(operands, AbiParam::new(types::F32));
        signature.returns.push(AbiParam::new(types::F32));
        signature
    }

    fn declare(&mut self, body: Body) -> FunctionId {
        let function = self.bodies.push(body);
        self.pending.push(function);
        function
    }

    fn import(&self, function: FunctionId, builder: &mut FunctionBuilder<'_>) -> FuncRef {
        let signature = builder.import_signature(self.signature(function));
        let name = builder.func.declare_imported_user_function(UserExternalName::new(0, function.as_u32()));
        // A callee that is not colocated is called by its absolute address, in the same way on every CPU.
        builder.import_function(ExtFuncData {
            name: ExternalName::user(name),
            signature,
            colocated: false,
            patchable: false,
        })
    }

    /// A function that runs some steps of a stage, and takes what the stage takes.
    pub fn steps(
        &mut self,
        builder: &mut FunctionBuilder<'_>,
        stage: StageId,
        steps: Range<usize>,
    ) -> FuncRef {
        let function = self.declare(Body::Steps { stage, steps });
        self.import(function, builder)
    }

    /// A function from a spline's operands to its value.
    pub fn spline(&mut self, builder: &mut FunctionBuilder<'_>, tree: TreeId, operands: usize) -> FuncRef {
        if !self.splines.contains_key(&tree) {
            let function = self.declare(Body::Spline { tree, operands });
            self.splines.insert(tree, function);
        }
        self.import(self.splines[&tree], builder)
    }
}

/// The plan's functions, with their text if a listing is asked for. For Cranelift's IR there is only the text.
pub(crate) fn generate(plan: &Arc<Plan>, listing: Option<Listing>) -> Result<Generated, CompileError> {
    let target = target::host()?;
    let steps: usize =
        plan.kernel().stages.keys().map(|stage| plan.stage(stage).steps.len() + STAGE_STEPS).sum();
    if steps > MAX_KERNEL_STEPS {
        return Err(CompileError::Unsupported("the kernel is too large to be worth compiling".to_owned()));
    }
    let mut generator = Generator {
        target,
        listing,
        callees: Callees {
            convention: target.default_call_conv(),
            bodies: PrimaryMap::new(),
            pending: Vec::new(),
            splines: FxHashMap::default(),
        },
        context: Context::new(),
        builder: FunctionBuilderContext::new(),
        out: Generated {
            plan: Arc::clone(plan),
            object: Object::default(),
            stages: PrimaryMap::new(),
            spline_tables: Vec::new(),
            text: String::new(),
        },
    };
    for stage in plan.kernel().stages.keys() {
        let uses = Uses::new(plan, stage);
        let entry = generator.callees.declare(Body::Steps { stage, steps: 0..plan.stage(stage).steps.len() });
        generator.out.stages.push(entry);
        while let Some(function) = generator.callees.pending.pop() {
            generator.write(function, &uses);
            generator.emit(function)?;
        }
    }
    Ok(generator.out)
}

struct Generator {
    target: &'static dyn TargetIsa,
    listing: Option<Listing>,
    callees: Callees,
    context: Context,
    builder: FunctionBuilderContext,
    out: Generated,
}

impl Generator {
    /// Writes a function in Cranelift's IR. `uses` are those of the stage that it is for.
    fn write(&mut self, function: FunctionId, uses: &Uses) {
        self.context.clear();
        self.context.func.signature = self.callees.signature(function);
        self.context.func.name = UserFuncName::user(0, function.as_u32());

        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let params = builder.block_params(entry).to_vec();
        let plan = &*self.out.plan;
        match self.callees.bodies[function].clone() {
            Body::Steps { stage, steps } => {
                stage::lower(&mut builder, &mut self.callees, plan, stage, uses, &params, steps);
            }
            Body::Spline { tree, .. } => {
                let tables = spline::lower(&mut builder, &plan.kernel().pool.splines[tree], &params);
                self.out.spline_tables.push(tables);
            }
        }
        builder.seal_all_blocks();
        builder.finalize(self.target.frontend_config());
    }

    /// Turns the function that was just written into machine code, or into text.
    fn emit(&mut self, function: FunctionId) -> Result<(), CompileError> {
        let text = &mut self.out.text;
        // Writing to a string cannot fail.
        if self.listing.is_some() {
            let _ = match &self.callees.bodies[function] {
                Body::Steps { stage, steps } => writeln!(text, "; {function}: {stage}, steps {steps:?}"),
                Body::Spline { tree, operands } => {
                    writeln!(text, "; {function}: {tree}, of {operands} operands")
                }
            };
        }
        if self.listing == Some(Listing::Clif) {
            let _ = writeln!(text, "{}", self.context.func.display());
            return Ok(());
        }
        self.context.set_disasm(self.listing == Some(Listing::Asm));
        self.context
            .compile(self.target, &mut ControlPlane::default())
            .map_err(|error| classify(error.inner))?;
        let compiled = self.context.compiled_code().expect("the function has just been compiled");
        if let Some(assembly) = &compiled.vcode {
            let _ = writeln!(text, "{assembly}");
        }
        self.out.object.add(function, &self.context.func, compiled)
    }
}

fn classify(error: CodegenError) -> CompileError {
    match error {
        CodegenError::Unsupported(_) | CodegenError::ImplLimitExceeded | CodegenError::CodeTooLarge => {
            CompileError::Unsupported(format!("Cranelift cannot compile the kernel: {error}"))
        }
        error => CompileError::Bug(format!("Cranelift failed: {error:?}")),
    }
}
