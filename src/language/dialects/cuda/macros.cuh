/* The C library's macros that need the compiler's help. */
#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif

#ifndef INFINITY
#define INFINITY __INFINITY__
#define NAN __NAN__
#endif

#ifndef HUGE_VAL
#define HUGE_VAL ((double)__INFINITY__)
#define HUGE_VALF __INFINITY__
#endif

/* NVIDIA's compiler assumes nothing from types. */
#define GANTRY_ALIASES_

/* A function that may end with no value gets one, which may be out of reach. */
#pragma nv_diag_suppress code_is_unreachable
