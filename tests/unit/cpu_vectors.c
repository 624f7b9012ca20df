/* Vectorising changes no result. Each kernel is run split with full optimisation, and as a plain loop with none, and
 * the bits must agree. */
#include <stdio.h>

#include "base/numbers.h"
#include "base/process.h"
#include "unit/cpu_fixture.h"

enum { WIDTH = 1003, HEIGHT = 3, WORDS = 4 * WIDTH * HEIGHT };

static const char helpers[] =
    "typedef struct { uint32_t v[2]; } box;\n"
    "typedef struct { uint32_t x, y; } pair;\n"
    "GANTRY_FUNCTION uint32_t pick(uint32_t a, uint32_t i) { uint32_t own[2] = {i, a}; return own[a & 1]; }\n"
    "GANTRY_FUNCTION uint32_t look(box copy, uint32_t a) { return copy.v[a & 1]; }\n"
    "GANTRY_FUNCTION box fetch(const box *from) { return *from; }\n"
    "GANTRY_FUNCTION void put(uint32_t *to, uint32_t value) { *to = value; }\n";

/* `same` is `out` again. */
static const char kernel_format[] =
    "GANTRY_KERNEL void k%zu(gantry_item item, const uint32_t *in, uint32_t *out, uint32_t *same, int count) {\n"
    "uint64_t i = item.id[1] * item.size[0] + item.id[0]; uint32_t a = in[i]; float x = a / 5e9f, s = 0;\n%s }\n";

static const char *const bodies[] = {
    /* Private memory */
    "uint32_t own[2]; own[a & 1] = i, own[~a & 1] = 0; out[i] = own[a >> 1 & 1];",
    "uint32_t own[2] = {i, a}; out[i] = own[a & 1];",
    "uint32_t own[40]; for (int t = 0; t < 40; t++) own[t] = a * t; out[i] = own[a % 40];",
    "box own = {{i, a}}; out[i] = own.v[a & 1];",
    "union { uint32_t word; uint8_t bytes[4]; } own = {a}; out[i] = own.bytes[a & 3];",
    "out[i] = (uint32_t[]){i, a}[a & 1];",
    "uint32_t b = i; out[i] = *(a & 1 ? &a : &b);",
    "pair own = {i, a}; out[i] = ((uint32_t *)&own)[a & 1];",
    "out[i] = item.id[a & 1];",
    "out[i] = pick(a, i);",
    "out[i] = look(((const box *)in)[i], a);",
    "out[i] = fetch((const box *)in + i).v[a & 1];",
    /* The order of one item's accesses */
    "out[2 * i] = a; out[2 * i + 1] = same[2 * i] + 1;",
    "uint32_t b = out[2 * i]; same[2 * i + 1] = a; out[2 * i] = b + out[2 * i + 1];",
    "out[2 * i] = a; same[2 * i] = 2; out[2 * i + 1] = 3;",
    "put(out + 2 * i, a); put(out + 2 * i + 1, same[2 * i] + 1);",
    "uint32_t b = same[2 * i]; out[2 * i + 1] = a; same[2 * i] = b + same[2 * i + 1];",
    /* Kernels that can promise independence */
    "out[i] = a; same[i] += 3;",
    "out[2 * i] = a; same[2 * i + 1] += same[2 * i];",
    "((pair *)out)[i] = (pair){a, 5}; same[2 * i] += same[2 * i + 1];",
    "out[2 * i + 1] = a; ((pair *)same)[i] = (pair){7, same[2 * i + 1] + 1};",
    "for (int t = 0; t < count; t++) a = a * 3 + in[t]; out[i] += a; same[i] ^= a >> 1;",
    "for (int t = 0; t < count; t++) a = a * 3 + in[t]; put(out + i, a + same[i]);",
    "for (int t = 0; t < 100; t++) s = s * x + 1; out[i] = s * 1e6f / 64;",
    "for (int t = 0; t < count; t++) s = sqrtf(fmaf(s, x, 1)); out[i] = s * 1e7f;",
    "for (int t = 0; t < count; t++) a = (a ^ a >> 15) * 2654435761u; out[i] = a + same[i];",
    "for (int t = 0; t < 30; t++) a += in[i + t] * in[t]; out[i] = a;",
    "if (a & 1) return; if (a & 2) { out[i] = 1; return; } out[i] = same[i] + a;",
    "pair old = ((pair *)same)[i], next = {old.y, old.x + a}; ((pair *)out)[i] = next;",
};

static gantry_program *compile_all(gantry_device *device, const char *level, const char *opening) {
    gantry_buffer source = {0};
    gantry_buffer_append_text(&source, opening);
    gantry_buffer_append_text(&source, helpers);
    for (size_t i = 0; i < GANTRY_COUNT_OF(bodies); i++) gantry_buffer_format(&source, kernel_format, i, bodies[i]);
    gantry_program *program;
    EXPECT_OK(create_program(device, source.data, GANTRY_PROGRAM_NO_FMA, (const char *const[]){level, NULL}, &program));
    gantry_buffer_free(&source);
    return program;
}

static void run_body(cpu_fixture *fixture, gantry_program *program, size_t body, int count, uint32_t *out) {
    char name[32];
    snprintf(name, sizeof name, "k%zu", body);
    for (uint32_t i = 0; i < WORDS; i++) out[i] = i;
    gantry_kernel_release(fixture->kernel);
    EXPECT_OK(gantry_program_get_kernel(program, name, &fixture->kernel));
    EXPECT_OK(RUN(*fixture, GANTRY_RANGE(WIDTH, HEIGHT), GANTRY_ARGS(fixture->data, out, out, count)));
}

static void check_compiler(void) {
    cpu_fixture fixture = open_fixture("cpu", "2", NULL);
    gantry_program *plain = compile_all(fixture.device, "-O0", "#define GANTRY_CPU_FIBERS\n"),
                   *fast = compile_all(fixture.device, "-O3", "");
    uint32_t *expected = fixture.data + WORDS, *actual = expected + WORDS;
    for (uint32_t i = 0; i < WORDS; i++) fixture.data[i] = i * 2654435761U ^ i >> 3;
    for (size_t body = 0; body < GANTRY_COUNT_OF(bodies); body++) {
        for (int count = -20; count <= 20; count += 20) {
            run_body(&fixture, plain, body, count, expected);
            run_body(&fixture, fast, body, count, actual);
            if (memcmp(actual, expected, WORDS * sizeof *actual) != 0) FAIL("the results differ for: %s", bodies[body]);
        }
    }
    gantry_program_release(plain);
    gantry_program_release(fast);
    close_fixture(&fixture);
}

TEST(results_agree_with_the_default_compiler) {
    check_compiler();
}

TEST(results_agree_with_clang) {
    char path[PATH_MAX];
    if (!gantry_process_find("clang", path)) test_skip("clang is not installed");
    setenv("GANTRY_CC", path, 1);
    check_compiler();
    unsetenv("GANTRY_CC");
}
