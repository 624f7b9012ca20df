/* C's statements and operators. */
#define LARGER(a, b)                    \
    ({                                  \
        __typeof__(a) x = (a), y = (b); \
        x > y ? x : y;                  \
    })

static int twice(int n) {
    return 2 * n;
}
__attribute__((noinline)) static int negate(int n) {
    return -n;
}
static int (*const operations[])(int) = {twice, &negate};

GANTRY_KERNEL void control(gantry_item item, int n, int *restrict out, volatile unsigned char *bytes) {
    if (n < 0) goto done;
    int values[3] = {n++, --n, n ?: 1}, *end = values + 3;
    switch (n % 4) {
    case 0: do { *out++ = operations[n & 1](n / -1);
        case 1 + 1: continue;
        } while (n >>= 1);
        break;
    default: n = LARGER(n, end - values), bytes[n] ^= ~n || !out;
    }
#pragma unroll 2
    for (int *at = values; at != end; at++)
        while (*at && sizeof *at >= 4u) *at -= (int)(float)(long)at;
    memcpy(out, values, sizeof values);
done:
    if (memcmp(out, "ab", 2)) __builtin_trap();
}
