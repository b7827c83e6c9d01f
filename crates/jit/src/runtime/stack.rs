//! What the collector must know of the machine: where the stack ends, and what the registers hold.

use std::arch::asm;

/// Whether [`registers`] is written for this processor. Elsewhere memory is reclaimed only between positions.
pub const CAN_SCAN: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// An address below all that the calling function and its callers keep on the stack.
#[inline(always)]
pub fn pointer() -> usize {
    let address: usize;
    // SAFETY: it only copies a register.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!("mov {}, rsp", out(reg) address, options(nomem, preserves_flags));
    }
    // SAFETY: it only copies a register.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!("mov {}, sp", out(reg) address, options(nomem, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        address = std::ptr::from_ref(std::hint::black_box(&mut 0u8.clone())).addr();
    }
    address
}

/// The registers in which a caller may keep a value across a call, in any of this processor's conventions.
#[inline(always)]
pub fn registers() -> [usize; 28] {
    let mut saved = [0; 28];
    // SAFETY: it writes 28 words, into `saved`.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], rsi", "mov [rax + 24], rdi",
            "mov [rax + 32], r12", "mov [rax + 40], r13", "mov [rax + 48], r14", "mov [rax + 56], r15",
            "movups [rax + 64], xmm6", "movups [rax + 80], xmm7", "movups [rax + 96], xmm8",
            "movups [rax + 112], xmm9", "movups [rax + 128], xmm10", "movups [rax + 144], xmm11",
            "movups [rax + 160], xmm12", "movups [rax + 176], xmm13", "movups [rax + 192], xmm14",
            "movups [rax + 208], xmm15",
            in("rax") saved.as_mut_ptr(),
            options(nostack, preserves_flags),
        );
    }
    // SAFETY: it writes 20 words, into `saved`.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "stp x29, x30, [x0, 80]",
            "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]", "stp d12, d13, [x0, 128]", "stp d14, d15, [x0, 144]",
            in("x0") saved.as_mut_ptr(),
            options(nostack, preserves_flags),
        );
    }
    saved
}

/// Runs `inner` in a frame of its own, so that all that it holds is below the caller's [`pointer()`].
#[inline(never)]
pub fn below<T>(inner: impl FnOnce() -> T) -> T {
    inner()
}
