#include "backend/cpu/context.h"

/* The switches save what a callee must preserve, but for the floating-point modes, which kernels can't change. */

#define BEGIN_SWITCH                               \
    ".pushsection .text\n"                         \
    ".globl gantry_cpu_context_switch\n"           \
    ".hidden gantry_cpu_context_switch\n"          \
    ".type gantry_cpu_context_switch, %function\n" \
    ".p2align 4\n"                                 \
    "gantry_cpu_context_switch:\n"
#define END_SWITCH ".size gantry_cpu_context_switch, . - gantry_cpu_context_switch\n.popsection\n"

#if defined(__x86_64__) && !defined(GANTRY_CPU_USE_UCONTEXT)

struct gantry_cpu_context {
    uint64_t r15, r14, r13, r12, rbx, rbp;
    void (*resume_at)(uint64_t value);
    uint64_t no_caller; /* where a new context's `start` finds its return address */
};

/* It ends with a jump. A return would be predicted to go to the barrier that this item has just reached, but the next
 * item is still at the one before. */
/* clang-format off */
__asm__(BEGIN_SWITCH
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "mov %rdx, %rax\n"
        "mov %rdx, %rdi\n"
        "pop %rcx\n"
        "jmp *%rcx\n"
        END_SWITCH);
/* clang-format on */

#elif defined(__aarch64__) && !defined(GANTRY_CPU_USE_UCONTEXT)

struct gantry_cpu_context {
    uint64_t x19_to_x29[11];
    void (*resume_at)(uint64_t value);
    uint64_t d8_to_d15[8];
};

/* clang-format off */
__asm__(BEGIN_SWITCH
        "hint 34\n" /* a landing pad, where branch targets are checked */
        "sub sp, sp, 160\n"
        "stp x19, x20, [sp, 0];   stp x21, x22, [sp, 16];  stp x23, x24, [sp, 32]\n"
        "stp x25, x26, [sp, 48];  stp x27, x28, [sp, 64];  stp x29, x30, [sp, 80]\n"
        "stp d8, d9, [sp, 96];    stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
        "mov x9, sp\n"
        "str x9, [x0]\n"
        "mov sp, x1\n"
        "ldp x19, x20, [sp, 0];   ldp x21, x22, [sp, 16];  ldp x23, x24, [sp, 32]\n"
        "ldp x25, x26, [sp, 48];  ldp x27, x28, [sp, 64];  ldp x29, x30, [sp, 80]\n"
        "ldp d8, d9, [sp, 96];    ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"
        "add sp, sp, 160\n"
        "mov x0, x2\n"
        "ret\n"
        END_SWITCH);
/* clang-format on */

#elif !defined(GANTRY_CPU_USE_UCONTEXT)
#define GANTRY_CPU_USE_UCONTEXT
#endif

#ifndef GANTRY_CPU_USE_UCONTEXT

gantry_cpu_context *gantry_cpu_context_make(char *stack, size_t stack_bytes, void (*start)(uint64_t value)) {
    gantry_cpu_context *context = (gantry_cpu_context *)(stack + stack_bytes) - 1;
    *context = (gantry_cpu_context){.resume_at = start};
    return context;
}

#else

#include <ucontext.h>

/* This works anywhere, at the price of a system call in each switch. */
struct gantry_cpu_context {
    ucontext_t state;
    void (*start)(uint64_t value);
    uint64_t value;
};

/* makecontext passes only ints. */
GANTRY_CPU_ON_FIBER static void start_context(unsigned high, unsigned low) {
    const gantry_cpu_context *context = (const gantry_cpu_context *)(uintptr_t)((uint64_t)high << 32 | low);
    context->start(context->value);
}

gantry_cpu_context *gantry_cpu_context_make(char *stack, size_t stack_bytes, void (*start)(uint64_t value)) {
    gantry_cpu_context *context = (gantry_cpu_context *)(stack + stack_bytes) - 1;
    getcontext(&context->state);
    context->state.uc_stack = (stack_t){.ss_sp = stack, .ss_size = stack_bytes - sizeof *context};
    context->state.uc_link = NULL;
    context->start = start;
    uint64_t address = (uintptr_t)context;
    makecontext(&context->state, (void (*)(void))start_context, 2, (unsigned)(address >> 32), (unsigned)address);
    return context;
}

GANTRY_CPU_ON_FIBER uint64_t gantry_cpu_context_switch(gantry_cpu_context **suspended, gantry_cpu_context *resumed,
                                                       uint64_t value) {
    gantry_cpu_context self = {0};
    *suspended = &self;
    resumed->value = value;
    swapcontext(&self.state, &resumed->state);
    return self.value;
}

#endif
