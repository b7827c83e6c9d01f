//! Turns a finished Cranelift function into code that can be called.

use std::mem::ManuallyDrop;
use std::sync::{Arc, OnceLock};

use cranelift_codegen::ir::{AbiParam, Function, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use mexlab_model::{Error, Result};

use crate::runtime::abi::{Entry, Site};
use crate::runtime::{Context, Heap, Run, V};

pub struct Code {
    entry: Entry,
    /// The number of the routine that it runs, and how many arguments that takes.
    pub routine: Option<(usize, usize)>,
    /// Of a generator, how many values it keeps while suspended.
    pub frame: Option<usize>,
    module: ManuallyDrop<JITModule>,
    _pointed_at: (Vec<Arc<Site>>, Heap),
}

// SAFETY: the module is touched only when the code is dropped, and the rest never changes.
unsafe impl Sync for Code {}

fn failure(reason: impl std::fmt::Display) -> Error {
    Error::limit(format!("the rules cannot be compiled for this machine: {reason}"))
}

fn isa(optimise: bool) -> Result<OwnedTargetIsa> {
    static ISAS: [OnceLock<Result<OwnedTargetIsa>>; 2] = [OnceLock::new(), OnceLock::new()];
    let build = || {
        if cfg!(not(all(target_pointer_width = "64", target_endian = "little"))) {
            return Err(failure("it is not 64-bit and little-endian"));
        }
        let mut flags = settings::builder();
        let chosen = [
            ("opt_level", if optimise { "speed" } else { "none" }),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("unwind_info", "false"),
            ("is_pic", "false"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        chosen.into_iter().try_for_each(|(name, value)| flags.set(name, value)).map_err(failure)?;
        cranelift_native::builder().map_err(failure)?.finish(settings::Flags::new(flags)).map_err(failure)
    };
    ISAS[usize::from(optimise)].get_or_init(build).clone()
}

pub fn frontend_config() -> Result<TargetFrontendConfig> {
    Ok(isa(true)?.frontend_config())
}

/// An empty function with the signature of [`Entry`].
pub fn function() -> Result<Function> {
    let mut function = Function::new();
    function.signature.call_conv = isa(true)?.default_call_conv();
    function.signature.params.extend([AbiParam::new(types::I64); 4]);
    function.signature.returns.push(AbiParam::new(types::I64));
    Ok(function)
}

impl Code {
    pub(super) fn new(
        function: Function,
        optimise: bool,
        routine: Option<(usize, usize)>,
        frame: Option<usize>,
        sites: Vec<Arc<Site>>,
        literals: Heap,
    ) -> Result<Code> {
        let isa = isa(optimise && function.dfg.num_blocks() < 10_000)?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let id = module.declare_anonymous_function(&function.signature).map_err(failure)?;
        let mut context = cranelift_codegen::Context::for_function(function);
        module.define_function(id, &mut context).map_err(|error| failure(format!("{error:?}")))?;
        module.finalize_definitions().map_err(failure)?;
        // SAFETY: the function has this signature, in the platform's C convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Ok(Code { entry, routine, frame, module: ManuallyDrop::new(module), _pointed_at: (sites, literals) })
    }

    pub fn address(&self) -> usize {
        (self.entry as *const ()).expose_provenance()
    }

    /// # Safety
    /// The code is no generator's. `subject` is what its [`super::Unit`] takes, and `arguments` has a value for each
    /// parameter, which is an integer where the unit says so.
    #[inline]
    pub unsafe fn run(&self, cx: &mut Context, subject: *mut (), arguments: &[V]) -> Run<V> {
        // SAFETY: the caller's promise.
        unsafe {
            let tag = (self.entry)(cx, subject.expose_provenance() as i64, arguments.as_ptr(), arguments.len());
            cx.outcome(tag)
        }
    }

    /// Goes on from `state` with `generator`.
    ///
    /// # Safety
    /// The record was made for this code, and holds what the code saved for this state.
    #[inline]
    pub unsafe fn resume(&self, cx: &mut Context, state: i64, generator: V) -> Run<V> {
        // SAFETY: the caller's promise.
        unsafe {
            let tag = (self.entry)(cx, state, generator.pointer(), generator.size());
            cx.outcome(tag)
        }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: running the code borrows `self`, so none is running, and the module is not used again.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() };
    }
}
