/* C's maths functions, which follow their arguments' types, each with its shape. They are for native source and
 * vendor's code. */
#ifndef GANTRY_MATHS_
/* clang-format off */
#define GANTRY_MATHS_(X) \
    X(ONE, acos) X(ONE, acosh) X(ONE, asin) X(ONE, asinh) X(ONE, atan) X(ONE, atanh) X(ONE, cbrt) X(ONE, ceil) \
    X(ONE, cos) X(ONE, cosh) X(ONE, erf) X(ONE, erfc) X(ONE, exp) X(ONE, exp2) X(ONE, expm1) X(ONE, fabs) \
    X(ONE, floor) X(ONE, lgamma) X(ONE, log) X(ONE, log10) X(ONE, log1p) X(ONE, log2) X(ONE, logb) X(ONE, nearbyint) \
    X(ONE, rint) X(ONE, round) X(ONE, sin) X(ONE, sinh) X(ONE, sqrt) X(ONE, tan) X(ONE, tanh) X(ONE, tgamma) \
    X(ONE, trunc) X(TWO, atan2) X(TWO, copysign) X(TWO, fdim) X(TWO, fmax) X(TWO, fmin) X(TWO, fmod) X(TWO, hypot) \
    X(TWO, nextafter) X(TWO, pow) X(TWO, remainder) X(THREE, fma) X(TO_INT, ilogb) X(TO_LONG, llrint) \
    X(TO_LONG, llround) X(TO_LONG, lrint) X(TO_LONG, lround) X(WITH_INT, ldexp) X(WITH_INT, scalbn) \
    X(WITH_EXPONENT, frexp) X(WITH_WHOLE, modf) X(WITH_QUOTIENT, remquo)
/* clang-format on */
#endif
