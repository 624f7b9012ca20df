/* What the C library's headers give, and needs the compiler's help. */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

#ifndef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif

#ifndef INFINITY
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#endif

#ifndef HUGE_VAL
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#endif

/* Folding leaves constants beside && and ||. */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

#define GANTRY_ALIASES_ __attribute__((may_alias))
