/* What compile/type_probes.c asks a GPU's compiler with, after the user's text.
 *
 * A name that is qualified by a namespace is looked for in what that namespace uses only if it has none of its own. So
 * a stand-in lets this text name what the user may not have declared. */

namespace gantry_stand_ins_ {
struct __half;
struct __nv_bfloat16;
struct __hip_bfloat16;
struct hip_bfloat16;
} // namespace gantry_stand_ins_
using namespace gantry_stand_ins_;

namespace gantry_cuda {

template <class gantry_T>
struct gantry_half_kind_<gantry_T, decltype(void(sizeof(gantry_T)))>
    : gantry_number_<gantry_same_<gantry_T, ::__half>::gantry_value_ ? gantry_float_
                     : gantry_same_<gantry_T, ::__nv_bfloat16>::gantry_value_ ||
                             gantry_same_<gantry_T, ::__hip_bfloat16>::gantry_value_ ||
                             gantry_same_<gantry_T, ::hip_bfloat16>::gantry_value_
                         ? gantry_bfloat_
                         : gantry_none_> {};
#ifdef __clang__
GANTRY_KIND_(_Float16, gantry_float_)
#endif

template <unsigned long long...> struct gantry_codes_;
struct gantry_reader_ {
    template <class... gantry_P>
    static __device__ gantry_codes_<gantry_code_<gantry_P>::gantry_value_...> *gantry_read_(void (*)(gantry_P...));
};

} // namespace gantry_cuda

/* An instance's symbol is the answer. A function, unlike a variable, takes no memory on the device. */
template <unsigned long long, class> __device__ __attribute__((used)) void gantry_answer_() {}

/* A name that is no one function's gives void in place of codes. */
#define GANTRY_PROBE_(number, ...)                                                              \
    template <class gantry_T>                                                                   \
    __device__ auto gantry_probe_##number(int)->decltype(gantry_T::gantry_read_(&__VA_ARGS__)); \
    template <class gantry_T> __device__ void gantry_probe_##number(long);                      \
    template __device__ void gantry_answer_<number, decltype(gantry_probe_##number<gantry_cuda::gantry_reader_>(0))>();
