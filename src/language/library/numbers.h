/* Each type's bits and operations, and the atomics that follow from compare-and-swap. */

GANTRY_INLINE_ W gantry_bits_T(T value) {
    union {
        T value;
        W bits;
    } both = {value};
    return both.bits;
}

GANTRY_INLINE_ T gantry_from_bits_T(W bits) {
    union {
        W bits;
        T value;
    } both = {bits};
    return both.value;
}

/* clang-format off */
GANTRY_INLINE_ T gantry_add_I(T a, T b) { return (T)((W)a + (W)b); }
GANTRY_INLINE_ T gantry_add_F(T a, T b) { return a + b; }
GANTRY_INLINE_ T gantry_min_I(T a, T b) { return b < a ? b : a; }
GANTRY_INLINE_ T gantry_max_I(T a, T b) { return b > a ? b : a; }
GANTRY_INLINE_ T gantry_and_I(T a, T b) { return a & b; }
GANTRY_INLINE_ T gantry_or_I(T a, T b) { return a | b; }
GANTRY_INLINE_ T gantry_xor_I(T a, T b) { return a ^ b; }

/* A value that changes no result of which `any` is a part. */
GANTRY_INLINE_ T gantry_neutral_add_T(T any) { return -(T)0; }
GANTRY_INLINE_ T gantry_neutral_OP_T(T any) { return any; }

GANTRY_INLINE_ T gantry_atomic_sub_I(SPACE T *pointer, T value) { return gantry_atomic_add_T(pointer, (T)-(W)value); }
GANTRY_INLINE_ T gantry_atomic_sub_F(SPACE T *pointer, T value) { return gantry_atomic_add_T(pointer, -value); }
GANTRY_INLINE_ T gantry_atomic_OP_T(SPACE T *pointer, T value) { return gantry_update_OP_T(pointer, value); }
/* clang-format on */

/* A NaN is passed over, and -0 is less than +0, so that no order of operands changes the result. */
GANTRY_INLINE_ T gantry_min_F(T a, T b) {
    T either = ((b < a) | gantry_isnan_T(a)) ? b : a;
    return a == b ? gantry_from_bits_T(gantry_bits_T(a) | gantry_bits_T(b)) : either;
}

GANTRY_INLINE_ T gantry_max_F(T a, T b) {
    T either = ((b > a) | gantry_isnan_T(a)) ? b : a;
    return a == b ? gantry_from_bits_T(gantry_bits_T(a) & gantry_bits_T(b)) : either;
}

GANTRY_INLINE_ T gantry_update_OP_T(SPACE T *pointer, T value) {
    W seen = *(volatile SPACE W *)pointer, expected;
    do {
        expected = seen;
        W wanted = gantry_bits_T(gantry_OP_T(gantry_from_bits_T(expected), value));
        seen = gantry_atomic_compare_exchange_W((SPACE W *)pointer, expected, wanted);
    } while (seen != expected);
    return gantry_from_bits_T(seen);
}
