# The end of the OpenCL C prelude, which changes what names mean for the user's text. A macro can't define macros, so
# it is written here.

# Wraps each of C's functions with `wrapper`, from device/maths.cl. NAME:OTHER is one that OpenCL C calls OTHER. In
# `arguments`, @ is a cast to the type of `sum`, or to float for the twin whose name ends in f.
macro(gantry_opencl_c_maths wrapper parameters sum arguments)
  string(REPLACE "@" "(GANTRY_REAL_(${sum}))" of_own_type "${arguments}")
  string(REPLACE "@" "(float)" of_float "${arguments}")
  foreach(pair ${ARGN})
    string(REGEX REPLACE ":.*" "" name ${pair})
    string(REGEX REPLACE ".*:" "" other ${pair})
    string(APPEND wrappers "GANTRY_EACH_REAL_(GANTRY_${wrapper}_, gantry_${name}, ${other})\n")
    string(APPEND macros "#undef ${name}\n#define ${name}(${parameters}) gantry_${name}(${of_own_type})\n"
                         "#undef ${name}f\n#define ${name}f(${parameters}) gantry_${name}(${of_float})\n")
  endforeach()
endmacro()

function(gantry_write_opencl_c_names output)
  set(wrappers "")
  set(macros "#undef abs\n#define abs(x) gantry_abs(x)\n")
  string(APPEND macros "#define labs(x) gantry_abs((long)(x))\n#define llabs(x) gantry_abs((long)(x))\n")
  gantry_opencl_c_maths(OF_ONE "x" "x" "@(x)"
    acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor lgamma log log10 log1p log2
    logb nearbyint:rint rint round sin sinh sqrt tan tanh tgamma trunc)
  gantry_opencl_c_maths(OF_TWO "x, y" "(x) + (y)" "@(x), @(y)"
    atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder)
  gantry_opencl_c_maths(OF_THREE "x, y, z" "(x) + (y) + (z)" "@(x), @(y), @(z)" fma)
  gantry_opencl_c_maths(TO_INT "x" "x" "@(x)" ilogb)
  gantry_opencl_c_maths(TO_LONG "x" "x" "@(x)" lrint:rint llrint:rint lround:round llround:round)
  gantry_opencl_c_maths(WITH_INT "x, n" "x" "@(x), (int)(n)" ldexp scalbn:ldexp)
  gantry_opencl_c_maths(WITH_EXPONENT "x, part" "x" "@(x), part" frexp)
  gantry_opencl_c_maths(WITH_WHOLE "x, part" "x" "@(x), part" modf)
  gantry_opencl_c_maths(WITH_QUOTIENT "x, y, part" "(x) + (y)" "@(x), @(y), part" remquo)

  # What OpenCL C reserves or defines, and C leaves to the user.
  set(taken
    global local constant private generic kernel read_only write_only read_write uniform pipe vec_step half quad
    complex imaginary uchar ushort uint ulong event_t sampler_t queue_t ndrange_t clk_event_t reserve_id_t image1d_t
    image2d_t image3d_t MAXFLOAT M_PI_F M_E_F
    get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id
    get_global_offset barrier mem_fence prefetch printf
    acospi asinpi atanpi atan2pi cospi sinpi tanpi exp10 fract mad maxmag minmag nan pown powr rootn rsqrt sincos
    abs_diff add_sat sub_sat hadd rhadd clamp clz ctz mad_hi mad_sat mad24 mul24 mul_hi max min rotate upsample popcount
    degrees radians mix step smoothstep sign cross dot distance length normalize fast_distance fast_length
    fast_normalize isequal isnotequal isordered any all select bitselect shuffle shuffle2)
  foreach(operation add sub xchg inc dec cmpxchg min max and or xor load store exchange init)
    list(APPEND taken atomic_${operation} atom_${operation})
  endforeach()
  foreach(type char uchar short ushort int uint long ulong float double half)
    list(APPEND taken as_${type} convert_${type} ${type}2 ${type}3 ${type}4 ${type}8 ${type}16)
  endforeach()
  foreach(name ${taken})
    string(APPEND macros "#undef ${name}\n#define ${name} gantry_user_${name}\n")
  endforeach()
  file(GENERATE OUTPUT "${output}" CONTENT "${wrappers}${macros}")
endfunction()
