/* What toolchain/types/signatures.c asks a GPU's compiler with, after the user's text.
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

/* A parameter's code, and then its fields' words, which have bit 3 set as no code has. */
template <class gantry_T, unsigned gantry_N = gantry_fields_<gantry_T>::gantry_value_.gantry_count_,
          unsigned long long... gantry_W>
struct gantry_spelt_
    : gantry_spelt_<gantry_T, gantry_N - 1,
                    gantry_fields_<gantry_T>::gantry_value_.gantry_words_[gantry_N - 1] * 16ULL + 8, gantry_W...> {};
template <class gantry_T, unsigned long long... gantry_W> struct gantry_spelt_<gantry_T, 0, gantry_W...> {
    typedef gantry_codes_<gantry_code_<gantry_T>::gantry_value_, gantry_W...> gantry_type_;
};

template <class gantry_First, class...> struct gantry_joined_ { typedef gantry_First gantry_type_; };
template <unsigned long long... gantry_A, unsigned long long... gantry_B, class... gantry_Rest>
struct gantry_joined_<gantry_codes_<gantry_A...>, gantry_codes_<gantry_B...>, gantry_Rest...>
    : gantry_joined_<gantry_codes_<gantry_A..., gantry_B...>, gantry_Rest...> {};

struct gantry_reader_ {
    template <class... gantry_P>
    static __device__
        typename gantry_joined_<gantry_codes_<>, typename gantry_spelt_<gantry_P>::gantry_type_...>::gantry_type_ *
        gantry_read_(void (*)(gantry_P...));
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
