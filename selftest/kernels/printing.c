/* printf and assert, with no header. checks/printing.c finds each assertion's line by its text. */

#define LIMIT 100

GANTRY_KERNEL void integers(gantry_item item, int32_t n, uint64_t wide) {
    printf("%d %i %u %o %x %X %c|%%\n", n, -n, -n, n, n, n, n);
    printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%.4d] [%*d] [%*d] [%.*d]\n", n, n, n, n, n, n, n, 4, n, -4, n, 3, n);
    printf("%hhd %hu %d %ld %llx %zu %jd %td\n", n + 100, -n, wide, -n, wide, item.size[0], wide, (int8_t)-n);
}

GANTRY_KERNEL void reals(gantry_item item, float x, float zero) {
    gantry_f16 half = x;
    gantry_bf16 brain = x;
    printf("%f %.2e %G %a %8.3f|%-+8.1lf|%.*f %g %g\n", x, x, x * 1e-10f, x, x, x, 0, x, half, brain);
    printf("%f %F %f %g\n", zero / zero, -x / zero, -(zero / zero), -zero);
}

GANTRY_KERNEL void doubles(gantry_item item, double x) {
    printf("%.17g %f\n", x / 3, -((x - x) / (x - x)));
}

GANTRY_KERNEL void strings(gantry_group_item item, GANTRY_GLOBAL const char *given, GANTRY_GLOBAL const char *none) {
    GANTRY_LOCAL char shared[3];
    char own[] = "own";
    for (int i = 0; i < 3; i++) shared[i] = (char)('a' + i);
    printf("%s [%5s] [%-5s] %.3s %.*s %s %s|%s %p\n", "literal", own, own, shared, 2, shared, __func__, "", none, none);
    printf("%s\n", given);
}

GANTRY_FUNCTION int noisy(int n) {
    printf("<%d>", n);
    return n;
}

GANTRY_KERNEL void nested(gantry_item item, int32_t n) {
    printf("%d %d %d\n", noisy(n), n++, noisy(n));
}

GANTRY_KERNEL void each(gantry_item item, uint32_t round) {
    printf("%u %lu %lu\n", round, item.id[0], item.id[0] * 3);
}

GANTRY_KERNEL void sums(gantry_group_item item) {
    uint32_t sum = gantry_group_reduce_add_u32(item, 1);
    if (item.local_id[0] == 0) printf("%u\n", sum);
    gantry_group_barrier(item);
}

GANTRY_KERNEL void flood(gantry_item item, GANTRY_GLOBAL const char *text, uint64_t failing) {
    printf("%s\n", text);
    assert(item.id[0] != failing);
}

GANTRY_FUNCTION uint32_t checked(uint32_t index) {
    assert(index < LIMIT && /* so it is safe */
           "in range");
    return index;
}

GANTRY_FUNCTION uint32_t twice_removed(uint32_t index) {
    return checked(index) + 0;
}

/* Items from `first_bad` on would write to the word after the others'. */
GANTRY_KERNEL void guarded(gantry_item item, GANTRY_GLOBAL uint32_t *data, uint32_t first_bad) {
    data[twice_removed(item.id[0] >= first_bad ? LIMIT : 0) ? LIMIT : item.id[0] % LIMIT] = 1;
}

GANTRY_KERNEL void in_group(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, uint64_t bad) {
    assert(item.id[1] != bad || item.id[0] != 5);
    uint32_t count = gantry_group_reduce_add_u32(item, 1);
    if (item.id[0] == 0 && item.id[1] == 0) *data = count;
}

GANTRY_KERNEL void in_grid(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, uint64_t bad) {
    assert(item.id[0] != bad);
    gantry_grid_barrier(item);
    if (item.id[0] == 0) *data = 1;
}

GANTRY_KERNEL void reducing(gantry_item item, GANTRY_GLOBAL float *sum, GANTRY_GLOBAL uint32_t *data, uint64_t bad) {
    uint32_t index = item.id[0] % 1000 == bad ? LIMIT : 0;
    twice_removed(index);
    if (index) *data = 1;
    gantry_reduce_add_f32(item, sum, 1.0f);
}

GANTRY_KERNEL void trapping(gantry_item item, GANTRY_GLOBAL uint32_t *data) {
    if (item.id[0] == 3) __builtin_trap();
    data[item.id[0]] = 1;
}
