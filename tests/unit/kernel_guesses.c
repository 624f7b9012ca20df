/* A kernel that is guessed costs no second compile. */
#include "toolchain/types/kernel_guesses.h"

#include <string.h>

#include "support/test.h"

static void expect_guesses(const char *text, const char *expected) {
    static const char *const none[] = {NULL}, *const defines[] = {"NAME=given", NULL};
    gantry_source source = {"k.cu", text, strlen(text), defines, none};
    gantry_compile_request request = {&source, GANTRY_FORMAT_CUDA,
                                      .headers = "copy.h\0#pragma once\nMAKE(in_header)\n#include \"copy.h\"\n\0"};
    gantry_buffer names = {0};
    EXPECT_OK(gantry_kernels_guess(&request, &names));
    EXPECT_TEXT(gantry_buffer_text(&names), expected);
    gantry_buffer_free(&names);
}

TEST(declarations_in_any_scope) {
    expect_guesses("extern \"C\" { __global__ void __launch_bounds__(64) a(int *) { void inner(); } }\n"
                   "namespace x::y { namespace { void __global__\n\n\n\n\n\n\n\n\n\n\n b() noexcept(true); } }\n"
                   "using namespace x; struct s { void member(); }; extern \"C\" __global__ void c() {}",
                   "a\nx::y::b\nc\n");
}

TEST(what_is_no_kernel) {
    expect_guesses("template <class T> __global__ void a(T) {} __device__ void b() {} void *c(); typedef void d(int);\n"
                   "void s::e() {} void operator delete(void *);\n#if 0\n__global__ void f();\n#endif\n",
                   "");
}

TEST(the_users_macros_and_headers) {
    expect_guesses("#include <cuda_fp16.h>\n#define MAKE(n) __global__ void k_##n() {}\nMAKE(one)\n"
                   " # include \"copy.h\"\n#ifndef CUDA_VERSION\n#error old\n#endif\n__global__ void NAME() {}",
                   "k_one\nk_in_header\ngiven\n");
}

TEST(text_that_only_a_compiler_can_preprocess) {
    expect_guesses("#if VENDORS_MACRO(1)\n#endif\n__global__ void k() {}", "k\n");
}
