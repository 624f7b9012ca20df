/* C that some device's own language reserves, defines or forbids. checks/language.c has the same structs. */
#include <gantry/kernel.h>

typedef struct float4 {
    float x, y, z, w;
} float4;

GANTRY_FUNCTION float dot(float4 a, float4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

GANTRY_FUNCTION int32_t clamp(int32_t value) {
    return value > 100 ? 100 : value;
}

GANTRY_CONSTANT int32_t select[2] = {3, -4};

GANTRY_KERNEL void normalize(gantry_item item, float4 local, int32_t global, GANTRY_GLOBAL int32_t *kernel) {
    int32_t half = global / 2, constant = select[1], step = clamp(global), length = (int32_t)dot(local, local);
    kernel[0] = half + constant;
    kernel[1] = step;
    kernel[2] = length;
    kernel[3] = abs(constant) - 5 < 0;
}

typedef struct view {
    bool negated;
    size_t count;
    GANTRY_GLOBAL const int32_t *values;
} view;

/* `places` points to a pointer to the result. */
GANTRY_KERNEL void sum_view(gantry_item item, bool doubled, view input, size_t start,
                            GANTRY_GLOBAL int32_t *GANTRY_GLOBAL *places) {
    int32_t sum = 0;
    for (size_t i = start; i < input.count; i++) sum += input.values[i];
    **places = (input.negated ? -sum : sum) * (doubled ? 2 : 1);
}

/* Each result is the size of a call's type, and then its value. */
GANTRY_KERNEL void mixed_maths(gantry_item item, int32_t n, float x, double y, GANTRY_GLOBAL double *results) {
    int exponent;
#define RECORD(call) *results++ = sizeof(call), *results++ = (double)call;
    RECORD(sqrt(n))
    RECORD(fmax(x, n))
    RECORD(fmin(x, y)) RECORD(fabsf(y)) RECORD(ldexp(x, n)) RECORD(lround(x)) RECORD(frexp(y, &exponent))
}

/* NVIDIA's compiler refuses these initializers as they stand. */
int32_t cube[3][5][5], *within = &cube[0][4][2];
void *bytes = (char *)cube + 5;
union {
    int32_t narrow : 2;
    uint32_t wide : 19;
    struct {
        int32_t low : 3, high : 9;
    } both;
} fields[] = {{-2}, {.wide = 77}, {.both = {3, 9}}};

/* C++ would not copy this. */
struct holder {
    volatile struct { int32_t value; } one, two[2];
} held = {{4}, {{5}, {6}}};

GANTRY_FUNCTION struct holder copy_held(void) {
    return held;
}

GANTRY_KERNEL void first_values(gantry_item item, GANTRY_GLOBAL int32_t *results) {
    results[0] = within - cube[0][0];
    results[1] = (char *)bytes - (char *)cube;
    results[2] = fields[0].narrow;
    results[3] = fields[1].wide;
    results[4] = fields[2].both.low;
    results[5] = fields[2].both.high;
    results[6] = memcmp("a\e", "a\033", 3) == 0 && memcmp(results, results + 1, sizeof *results) > 0;
    results[7] = copy_held().one.value + held.two[1].value;
}
