/* Kernels that test the language themselves. Each item's verdict is the line of its first claim that was false, or -1.
 * `zero` is an argument, so that what depends on it is computed by the device. */
#include <gantry/kernel.h>

/* clang-format off */

GANTRY_FUNCTION void judge(int32_t *verdict, bool holds, int32_t line) {
    if (*verdict <= 0) *verdict = holds ? -1 : line;
}

#define SURE(...) judge(&verdicts[item.id[0]], (__VA_ARGS__), __LINE__)
#define CLAIMS(name) GANTRY_KERNEL void name(gantry_item item, int32_t zero, int32_t *verdicts)
#define GROUP_CLAIMS(name) GANTRY_KERNEL void name(gantry_group_item item, int32_t zero, int32_t *verdicts)
#define IS(T, value) _Generic(value, T : true, default : false)

#ifdef DOUBLES

CLAIMS(doubles) {
    gantry_f64x4 wide = (gantry_f64x4)(gantry_f32x4){1, 2, 3, 4 + zero} / 3;
    SURE(wide.w == 4.0 / 3 && _Alignof(gantry_f64x4) == 32 && sqrt((gantry_f64x2){9, 16 + zero}).y == 4);
    SURE(IS(double, sqrt(zero)) && IS(double, gantry_min(1.0f, 2.0)) && IS(double, (gantry_f16)1 + 1.0));
    SURE(gantry_bit_cast(uint64_t, 1.0 + zero) == 0x3ff0000000000000);
    SURE((int64_t)1e300 == INT64_MAX && (uint8_t)-1.0 == 0 && (gantry_f16)(1 + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10);
}

#else

/* ---- Numbers ----------------------------------------------------------------------------------------------------- */

#define FMA_4(x) fma(fma(fma(fma(x, 1.0f, 1.0f), 1.0f, 1.0f), 1.0f, 1.0f), 1.0f, 1.0f)

/* The first of each pair is folded by Gantry. */
#define TWICE(claim) SURE(claim(0)), SURE(claim(zero))
#define WRAPS(z) INT32_MAX + (z + 1) == INT32_MIN && (INT64_MAX + z) * 2 == -2 && -(INT32_MIN + z) < 0
#define SHIFTS(z) 1 << (33 + z) == 2 && -8 >> (z + 65) == -4 && 1L << (z - 1) == INT64_MIN && -1 << (z + 1) == -2
#define DIVIDES(z) (INT32_MIN + z) / -1 == INT32_MIN && INT64_MIN / (z - 1) == INT64_MIN && INT32_MIN % (z - 1) == 0
#define SATURATES(z) (int32_t)(3e9f + z) == INT32_MAX && (uint16_t)(z - 1.5f) == 0 && (int8_t)(NAN + z) == 0
#define ROUNDS(z) (gantry_f16)(2049 + z) == 2048 && (gantry_bf16)(259 + z) == 260 && (gantry_f16)(65520 + z) == INFINITY

CLAIMS(numbers) {
    TWICE(WRAPS), TWICE(SHIFTS), TWICE(DIVIDES), TWICE(SATURATES), TWICE(ROUNDS);
    int32_t most = INT32_MAX - zero, least = INT32_MIN + zero;
    SURE(++most < 0 && (least -= 1) > 0 && (least *= 2) == -2 && (most /= zero - 1) == INT32_MIN);
    uint8_t byte = 200 + zero;
    SURE((byte *= 1.5f) == 255 && (char)byte < 0);
    SURE(FMA_4(FMA_4(FMA_4(FMA_4(FMA_4((float)zero))))) == 20);
    SURE(abs(UINT64_MAX - zero) == UINT64_MAX && labs(zero - 5) == 5 && signbit(zero - 1.0f) == 1);
    SURE(!signbit((float)(int32_t)(zero - 0.5f)) && !signbit((float)(int64_t)(zero - 0.5f)));
    SURE(IS(float, gantry_min(1, 2.0f)) && IS(uint64_t, gantry_max(1, 2UL)) && IS(int, gantry_clz(2UL)));
    SURE(gantry_bit_cast(uint32_t, 1.0f + zero) == 0x3f800000 && gantry_bit_cast(float, zero + 0x40000000) == 2);
}

CLAIMS(halves) {
    gantry_f16 a = 2048 + zero, b = 1;
    gantry_bf16 c = 256 + zero, table[2] = {1.5f, -zero};
    SURE(IS(float, a + b) && IS(float, -c) && IS(float, sqrt(c)) && sizeof a == 2 && _Alignof(gantry_bf16) == 2);
    SURE(a + b == 2049 && (a += b) == 2048 && c++ == 256 && c == 256 && --c == 255 && table[zero] * 2 == 3);
    SURE(gantry_bit_cast(uint16_t, b) == 0x3c00 && gantry_bit_cast(gantry_bf16, (uint16_t)(0x4040 + zero)) == 3);
    b = -(float)zero;
    SURE(!b && b == 0 && signbit(b) && (a ? 1 : 0) && gantry_max(a, c) == 2048);
}

/* ---- Vectors ----------------------------------------------------------------------------------------------------- */

GANTRY_FUNCTION gantry_f32x4 reversed(gantry_f32x4 v) {
    return (gantry_f32x4){v.w, v.z, v.y, v.x};
}

#define HOLDS(v, a, b, c, d) ((v).x == (a) && (v).y == (b) && (v).z == (c) && (v).w == (d))

CLAIMS(vectors) {
    gantry_f32x4 v = {1, 2, 3, 4 + zero}, part = {.y = 5};
    gantry_i32x4 n = {zero - 8, 7, INT32_MAX, INT32_MIN};
    SURE(sizeof v == 16 && _Alignof(gantry_f32x4) == 16 && _Alignof(gantry_f16x2) == 4 && _Alignof(gantry_u32x2) == 8);
    SURE(HOLDS(v * reversed(v) - 1, 3, 5, 5, 3) && HOLDS(12 / v + part, 12, 11, 4, 3) && HOLDS(-v, -1, -2, -3, -4));
    SURE(HOLDS(n + 1, -7, 8, INT32_MIN, INT32_MIN + 1) && HOLDS(n / (zero - 1), 8, -7, -INT32_MAX, INT32_MIN));
    SURE(HOLDS(n >> 33, -4, 3, INT32_MAX / 2, INT32_MIN / 2) && HOLDS((~n & 3 | 8) ^ n % 2, 11, 9, 9, 11));
    SURE(HOLDS((gantry_u32x4)(3 - v), 2, 1, 0, 0));
    SURE(HOLDS((gantry_f32x4)zero, 0, 0, 0, 0));
    SURE(HOLDS((gantry_i32x4)(v * 0x1p29f), 1 << 29, 1 << 30, 3 << 29, INT32_MAX));
    SURE(HOLDS(sqrt(v * v), 1, 2, 3, 4) && HOLDS(fma(v, v, 1), 2, 5, 10, 17));
    SURE(HOLDS(gantry_clamp(n, -1, 9), -1, 7, 9, -1));
    int32_t calls = 0;
    gantry_f32x4 pair[2] = {v, v};
    pair[calls++] += 1;
    pair[1].z *= 2;
    SURE(calls == 1 && HOLDS(pair[0], 2, 3, 4, 5) && HOLDS(zero ? v : pair[1], 1, 2, 6, 4));
    gantry_bf16x4 narrow = v + 256;
    gantry_f16x2 two = {1, 2 + zero};
    SURE(HOLDS(narrow, 256, 258, 260, 260) && (two * two).y == 4 && gantry_bit_cast(uint32_t, two) == 0x40003c00);
}

typedef struct scaling {
    char before;
    gantry_f16 scale;
    gantry_f32x4 shift;
} scaling;

GANTRY_KERNEL void move_vectors(gantry_item item, gantry_bf16 first, gantry_u32x2 pair, gantry_f32x4 four, scaling how,
                                const gantry_f16x4 *in, float *out) {
    ((gantry_f32x4 *)out)[item.id[0]] = (gantry_f32x4)in[item.id[0]] * how.scale + how.shift + four + pair.y + first;
}

/* ---- C ----------------------------------------------------------------------------------------------------------- */

GANTRY_FUNCTION int32_t next(int32_t *counter) {
    return ++*counter;
}

GANTRY_FUNCTION int32_t digits(int32_t a, int32_t b, int32_t c) {
    return 100 * a + 10 * b + c;
}

CLAIMS(order) {
    int32_t n = zero, row[4] = {0};
    SURE(digits(next(&n), next(&n), next(&n)) == 123 && next(&n) - next(&n) == -1);
    SURE(n + next(&n) == 11 && digits(n, n++, n) == 667 && gantry_min(n++, n++) == 7);
    n = zero;
    int32_t list[] = {next(&n), next(&n)};
    SURE(list[0] == 1 && list[1] == 2 && (n++ || n++) && n == 3);
    n = zero + 1;
    row[n++] = n++;
    SURE(row[1] == 0 && row[2] == 1 && n == 3);
}

typedef struct bits {
    uint32_t low : 3, : 2;
    int32_t middle : 5;
    bool flag : 1;
    uint64_t wide : 40;
    int8_t : 0;
    uint8_t last : 7;
} bits;

static const bits fixed_bits = {7, -16, true, 0xfedcba9876, 100};

CLAIMS(bit_fields) {
    bits b = {.middle = zero - 3, .wide = UINT64_MAX - zero}, copy = fixed_bits, *p = &b;
    SURE(sizeof b == 8 && b.low == 0 && b.middle == -3 && b.wide == 0xffffffffff && b.low - 1 < 0);
    SURE((p->low = 9 + zero) == 1 && (b.middle += 19) == -16 && b.middle-- == -16 && b.middle == 15);
    SURE((b.flag = 2 + zero) == 1 && ++b.wide == 0 && b.last == 0 && b.low == 1);
    SURE(copy.middle == -16 && copy.wide == 0xfedcba9876 && gantry_bit_cast(uint64_t, copy) >> 56 == 100);

    typedef enum { NORTH, EAST, SOUTH, WEST } heading;
    struct {
        heading way : 2;
        enum { BACK = -1, FORTH = 1 } step : 2;
    } walk = {WEST, BACK};
    SURE(walk.way == WEST && walk.step == BACK && (walk.way = SOUTH + zero) == SOUTH && walk.way - 3 < 0);
}

typedef struct point {
    int32_t x, y;
    union {
        float weight;
        uint32_t word;
    };
} point;

GANTRY_FUNCTION int32_t sum(const int32_t *values, int32_t count) {
    int32_t total = 0;
    while (count--) total += values[count];
    return total;
}

GANTRY_FUNCTION int32_t twice(int32_t x) {
    return 2 * x;
}

GANTRY_FUNCTION int32_t negated(int32_t x) {
    return -x;
}

static int32_t (*const operations[])(int32_t) = {twice, negated, NULL};

GANTRY_FUNCTION int32_t apply(int32_t operation(int32_t), int32_t x) {
    return operation ? (*operation)(x) : x;
}

CLAIMS(plain_c) {
    point *p = &(point){.y = 2, .x = zero + 1, .weight = 1}, points[3] = {[2].y = 5, [0] = *p};
    SURE(p->word == 0x3f800000 && points[zero].y == 2 && points[2].y == 5 && points[1].word == 0);
    SURE(sum((int32_t[]){1, 2, zero + 3}, 3) == 6 && "text"[zero + 1] == 'e' && sizeof 'a' == 4);
    SURE(operations[zero](4) == 8 && apply(operations[zero + 1], 4) == -4 && apply(operations[zero + 2], 4) == 4);
    SURE(operations[zero] == twice && operations[zero] != &negated);
    void *anything = points;
    point *back = anything;
    enum colour { RED, GREEN } colour = zero;
    SURE(back->x == 1 && ++colour == GREEN && ({ int32_t inner = zero + 2; inner * inner; }) == 4);

    int32_t rounds = 0;
    if (!zero) goto inside;
    int32_t skipped = 1;
    for (point q = {0}; rounds < 3; rounds += skipped) {
    inside:
        q.x = skipped = 2;
    }
    switch (zero) {
        int32_t late;
    case 0: late = 5; __attribute__((fallthrough));
    case 1: rounds += late;
    }
    SURE(rounds == 9);

    char *word = zero ? NULL : zero ? "no" : "yes", *rest = "text" + zero + 1;
    SURE(word[0] == 'y' && rest[0] == 'e' && _Generic("text", char * : 1, const char * : 0));
    static const int8_t digits[] = {[0 ... 5] = -1, 7, [2] = 0};
    SURE(sizeof digits == 7 && digits[zero] == -1 && digits[zero + 2] == 0 && digits[zero + 5] == -1 && digits[6] == 7);
    gantry_item made = {{zero + 1, 2}, .size[2] = 6};
    SURE(made.id[zero] == 1 && made.id[2] == 0 && made.size[2] == 6 && ilogb(0.0F * zero) == FP_ILOGB0);
}

typedef struct class {
    int32_t new, this, private;
} class;

GANTRY_FUNCTION int32_t kernel(class namespace) {
    int32_t operator = namespace.new, and = namespace.this, threadIdx = namespace.private, uint = 4, image2d_t = 5;
    return operator + and + threadIdx + uint + image2d_t;
}

GANTRY_FUNCTION float rsqrt(float x) {
    return x + 1;
}

CLAIMS(names) {
    int32_t local = 1, __global = zero + 2, gantry_f16x2 = 3, gantry_popcount = 6;
    SURE(kernel((class){local, __global, gantry_f16x2}) == 15 && rsqrt(gantry_popcount) == 7);
}

/* ---- Pointers and local variables -------------------------------------------------------------------------------- */

static const int32_t squares[] = {0, 1, 4, 9};

__attribute__((noinline)) GANTRY_FUNCTION uint32_t store_and_load(float *real, uint32_t *word) {
    *word = 0;
    *real = 1;
    return *word;
}

GANTRY_FUNCTION uint32_t store_and_load_inline(GANTRY_GLOBAL float *real, GANTRY_GLOBAL uint32_t *word) {
    *word = 0;
    *real = 2;
    return *word;
}

/* Each item has two words of its own, after the verdicts. Groups have 70 items. */
#define WORDS (verdicts + item.size[0] + 2 * item.id[0])

GROUP_CLAIMS(pointers) {
    GANTRY_LOCAL int32_t shared[2 * 70], counts[2];
    int32_t own[2] = {1, 2}, *mine = &shared[2 * item.local_id[0]];
    mine[0] = 3, mine[1] = 4, WORDS[0] = 5, WORDS[1] = 6;
    const int32_t *all[] = {own, mine, WORDS, squares + 2, NULL}, expected[] = {3, 7, 11, 13};
    for (int32_t i = zero; all[i]; i++) SURE(sum(all[i], 2) == expected[i]);
    SURE(all[zero + 1] == mine && all[zero] != all[1] && all[zero + 3] - squares == 2);
    SURE(*(GANTRY_LOCAL const int32_t *)all[zero + 1] == 3 && *(const int32_t *)(uintptr_t)all[zero + 1] == 3);

    memcpy(mine, squares + zero + 1, sizeof own), memmove((char *)mine + 1, mine, 4 + zero);
    memset(WORDS, 1, sizeof own + zero), memcpy(own, WORDS, sizeof own);
    SURE(mine[0] == 0x101 && mine[1] == 0 && own[1] == 0x01010101);
    SURE(store_and_load((float *)WORDS, (uint32_t *)WORDS + zero) == 0x3f800000);
    SURE(store_and_load_inline((float *)WORDS, (uint32_t *)WORDS + zero) == 0x40000000);

    if (item.local_id[0] < 2) counts[item.local_id[0]] = 0;
    gantry_group_barrier(item);
    int32_t *targets[] = {counts, WORDS + 1};
    for (int32_t i = zero; i < 2 + zero; i++) gantry_atomic_add(targets[i], 1), gantry_atomic_or(targets[i] + !i, 2);
    gantry_group_barrier(item);
    SURE(gantry_atomic_load(targets[zero]) == 70 && counts[1] == 2 && WORDS[1] == 0x01010102);

    float *real = (float *)(zero ? own : WORDS);
    gantry_atomic_store(real, 0), gantry_atomic_min(real, -(float)zero);
    SURE(signbit(gantry_atomic_max(real, zero)) && !signbit(gantry_atomic_min(real, NAN)) && *real == 0);
}

GANTRY_FUNCTION int32_t read_twice(gantry_group_item item, GANTRY_GLOBAL int32_t *restrict own,
                                   GANTRY_GLOBAL const int32_t *restrict other) {
    int32_t before = *other;
    gantry_group_barrier(item);
    *own = 7;
    gantry_group_barrier(item);
    return *other - before;
}

GROUP_CLAIMS(fresh_after_barriers) {
    SURE(read_twice(item, WORDS, WORDS + (item.local_id[0] % 2 ? -2 : 2)) == 7);
}

/* Each call has the same array. */
GANTRY_FUNCTION int32_t mirror(gantry_group_item item, int32_t value) {
    GANTRY_LOCAL int32_t row[70];
    gantry_group_barrier(item);
    row[item.local_id[0]] = value;
    gantry_group_barrier(item);
    return row[69 - item.local_id[0]];
}

GROUP_CLAIMS(local_variables) {
    GANTRY_LOCAL char odd[3];
    GANTRY_LOCAL gantry_f32x4 tile[7][10];
    GANTRY_LOCAL point chosen;
    _Alignas(64) GANTRY_LOCAL uint64_t aligned;
    int32_t id = item.local_id[0], group = item.group_id[0], *scratch = gantry_scratch(item);
    tile[id / 10][id % 10] = (gantry_f32x4)(id + group);
    scratch[id] = -id;
    if (id < 3) odd[id] = id + 1;
    if (id == 69) chosen = (point){group, id}, aligned = UINT64_MAX;
    SURE(mirror(item, id) == 69 - id && mirror(item, mirror(item, group + id)) == group + id);
    SURE(gantry_group_reduce_add(item, id) == 69 * 35 && gantry_group_scan_add(item, 1) == id + 1);
    SURE(tile[id % 7][id / 7].w == id % 7 * 10 + id / 7 + group && scratch[69 - id] == id - 69);
    SURE(odd[id % 3] == id % 3 + 1 && chosen.x == group && chosen.y == 69 && aligned == UINT64_MAX);
    SURE((uintptr_t)&aligned % 64 == 0 && (uintptr_t)tile % 16 == 0 && gantry_scratch_size(item) == 70 * 4);
}

/* All items set it alike, and then one adds to it. */
#define SHARED_TOTAL(T)                                              \
    GANTRY_LOCAL T total;                                            \
    total = 0;                                                       \
    gantry_group_barrier(item);                                      \
    for (int32_t round = 0; round < 4; round++) {                    \
        SURE(total == round * 5);                                    \
        gantry_group_barrier(item);                                  \
        if (item.local_id[0] == 5u + zero) total += item.local_id[0]; \
        gantry_group_barrier(item);                                  \
    }

GROUP_CLAIMS(local_word) {
    SHARED_TOTAL(int32_t)
}

GROUP_CLAIMS(local_byte) {
    SHARED_TOTAL(int8_t)
}

/* ---- Variables at file scope ------------------------------------------------------------------------------------- */

enum { WIDTH = 4 };
GANTRY_CONSTANT int32_t weights[WIDTH] = {1, 2, 3, 4}, bias = 10, length = 2;
static GANTRY_CONSTANT int32_t folded = 100;
int32_t history[length + 1];
static uint32_t launches;
struct cursor {
    const int32_t *weight;
    int32_t *place;
    const char *name;
} cursor = {&weights[1], history + 1, "cursor"};

GANTRY_FUNCTION int32_t weigh(uint64_t index) {
    return weights[index] * folded + bias;
}

GANTRY_KERNEL void use_variables(gantry_item item, int32_t *results) {
    results[item.id[0]] = weigh(item.id[0]);
    if (item.id[0]) return;
    *cursor.place++ = *cursor.weight++ + (cursor.name[launches] == "cu"[launches] ? 0 : 1000);
    gantry_atomic_add(&launches, 1);
}

/* ---- Vendors' own code ------------------------------------------------------------------------------------------- */

#if defined(GANTRY_TARGET_CUDA)
template <int n> __device__ unsigned shifted(unsigned x) {
    asm("shl.b32 %0, %0, %1;" : "+r"(x) : "n"(n));
    return x;
}
#elif defined(GANTRY_TARGET_CPU)
GANTRY_FUNCTION int32_t factorial(int32_t n) {
    return n ? n * factorial(n - 1) : 1;
}
#endif

GROUP_CLAIMS(vendors) {
    uint32_t one = zero + 1;
    gantry_f16 half = one;
#if defined(GANTRY_TARGET_CUDA) || defined(GANTRY_TARGET_HIP)
    float4 four = make_float4(1, 2, 3, twice(one));
    SURE(__brev(one) == 1u << 31 && threadIdx.x == item.local_id[0] && four.w == 2 && fdividef(half, 2) == 0.5f);
#endif
#if defined(GANTRY_TARGET_CUDA)
    uint16_t doubled;
    asm("add.f16 %0, %1, %1;" : "=h"(doubled) : "h"(half));
    SURE(shifted<WIDTH>(one) == 16 && doubled == 0x4000);
#elif defined(GANTRY_TARGET_HIP)
    SURE(__builtin_amdgcn_readfirstlane(one) == 1);
#elif defined(GANTRY_TARGET_OPENCL) || defined(GANTRY_TARGET_LEVEL_ZERO)
    uint4 four = (uint4)(1, 2, 3, twice(one));
    SURE(rotate(one, 31u) == 1u << 31 && get_local_id(0) == item.local_id[0] && four.s3 == 2 && sign(half) == 1);
#elif defined(GANTRY_TARGET_CPU)
    long double precise = one + 0x1p-60L;
    SURE(factorial(4 + one) == 120 && precise > 1 && __builtin_parity(one) && __builtin_powif(half, 2) == 1);
#else
    SURE(false);
#endif
}

#endif
