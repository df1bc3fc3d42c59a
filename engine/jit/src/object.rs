//! The machine code of a plan's functions, one after another.
//!
//! Cranelift's `JITModule` would do this, but it writes every function to the host's `log` at the level INFO, and has
//! no way to be quiet. Generated functions refer only to each other, by absolute addresses, so linking is short.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::{ExternalName, Function};
use cranelift_codegen::{CompiledCode, FinalizedRelocTarget};
use cranelift_entity::{SecondaryMap, entity_impl};
use orogen_runtime::CompileError;

/// What every function starts at a multiple of: a cache line, which is more than any of its constants asks for.
pub(crate) const ALIGNMENT: usize = 64;

/// A generated function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FunctionId(u32);
entity_impl!(FunctionId, "u0:");

/// Eight bytes of the code that must hold an address.
struct Relocation {
    at: usize,
    target: FunctionId,
    addend: i64,
}

#[derive(Default)]
pub(crate) struct Object {
    code: Vec<u8>,
    starts: SecondaryMap<FunctionId, usize>,
    relocations: Vec<Relocation>,
}

impl Object {
    /// Appends what Cranelift made of `function`.
    pub fn add(
        &mut self,
        id: FunctionId,
        function: &Function,
        compiled: &CompiledCode,
    ) -> Result<(), CompileError> {
        assert!(compiled.buffer.alignment as usize <= ALIGNMENT, "a function asks for more alignment");
        let start = self.code.len().next_multiple_of(ALIGNMENT);
        self.code.resize(start, 0);
        self.code.extend(compiled.code_buffer());
        self.starts[id] = start;
        for relocation in compiled.buffer.relocs() {
            let (Reloc::Abs8, &FinalizedRelocTarget::ExternalName(ExternalName::User(name))) =
                (relocation.kind, &relocation.target)
            else {
                return Err(CompileError::Unsupported(format!(
                    "on this CPU the code would need {relocation:?}"
                )));
            };
            self.relocations.push(Relocation {
                at: start + relocation.offset as usize,
                target: FunctionId::from_u32(function.params.user_named_funcs()[name].index),
                addend: relocation.addend,
            });
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.code.len()
    }

    /// Where a function starts, in bytes.
    pub fn start(&self, id: FunctionId) -> usize {
        self.starts[id]
    }

    /// The code as it must be to run at the address `base`.
    pub fn link(&mut self, base: usize) -> &[u8] {
        for &Relocation { at, target, addend } in &self.relocations {
            let address = ((base + self.starts[target]) as u64).wrapping_add_signed(addend);
            self.code[at..][..size_of::<u64>()].copy_from_slice(&address.to_le_bytes());
        }
        &self.code
    }
}
