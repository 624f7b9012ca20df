/* gantry_fields_<T>::gantry_value_ lists the fields of the struct that a parameter is or points to, for
 * formats/cxx/type.c. This follows type_codes.cuh, and keeps its rules.
 *
 * A plain aggregate is initialized, in a constant expression, from objects that convert to anything, and each
 * conversion notes its type. Offsets follow from the types, and are believed only if they give the struct's size. */

namespace gantry_cuda {

enum { gantry_max_fields_ = 32, gantry_max_members_ = 64, gantry_max_depth_ = 8, gantry_max_struct_bytes_ = 4096 };

/* Each word is a run of values of one type. The unused ones are 0. */
struct gantry_field_list_ {
    unsigned gantry_words_[gantry_max_fields_];
    unsigned gantry_count_;
};

template <class gantry_T, unsigned gantry_Depth = 0, class = void> struct gantry_fields_of_ {
    static constexpr gantry_field_list_ gantry_value_ = {};
};
template <class gantry_T> struct gantry_fields_ : gantry_fields_of_<gantry_T> {};
template <class gantry_T>
struct gantry_fields_<gantry_T *> : gantry_fields_of_<typename gantry_bare_<gantry_T>::gantry_type_> {};

#if __cplusplus >= 201703L
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

template <bool> struct gantry_enable_;
template <> struct gantry_enable_<true> { typedef void gantry_type_; };
template <bool gantry_Holds> using gantry_if_ = typename gantry_enable_<gantry_Holds>::gantry_type_;

struct gantry_walk_ {
    gantry_field_list_ gantry_list_;
    unsigned gantry_end_, gantry_widest_; /* of the members so far, and of their alignments */
    bool gantry_is_doubtful_;

    /* A word has 13 bits for the run's bytes, 12 for its offset, 2 for the log of a value's size and 3 for its kind. */
    __host__ __device__ constexpr void gantry_add_(unsigned gantry_word_) {
        unsigned gantry_count_ = gantry_list_.gantry_count_;
        unsigned gantry_last_ = gantry_count_ ? gantry_list_.gantry_words_[gantry_count_ - 1] : 0;
        if ((gantry_word_ & 7) && (gantry_word_ & 0x1ffff) == (gantry_last_ & 0x1ffff) + (gantry_last_ >> 17 << 5))
            gantry_list_.gantry_words_[gantry_count_ - 1] += gantry_word_ >> 17 << 17;
        else if (gantry_count_ < gantry_max_fields_)
            gantry_list_.gantry_words_[gantry_list_.gantry_count_++] = gantry_word_;
        else
            gantry_is_doubtful_ = true;
    }

    /* Anything but a number, a vector or a struct with known fields is one field of no kind. */
    template <class gantry_T, unsigned gantry_Depth> __host__ __device__ constexpr void gantry_add_member_() {
        constexpr unsigned long long gantry_type_ = gantry_value_code_<gantry_T>::gantry_value_;
        constexpr unsigned gantry_count_ = gantry_type_ >> 12 & 7, gantry_bytes_ = sizeof(gantry_T);
        constexpr unsigned gantry_own_ = gantry_type_ >> (gantry_count_ ? 8 : 4) & 7;
        constexpr unsigned gantry_size_ = gantry_bytes_ / (gantry_count_ ? gantry_count_ : 1);
        constexpr unsigned gantry_log_ = (gantry_size_ > 1) + (gantry_size_ > 2) + (gantry_size_ > 4);
        constexpr gantry_field_list_ gantry_inner_ = gantry_fields_of_<gantry_T, gantry_Depth>::gantry_value_;
        unsigned gantry_at_ = (gantry_end_ + alignof(gantry_T) - 1) & ~(alignof(gantry_T) - 1);
        gantry_end_ = gantry_at_ + gantry_bytes_;
        if (gantry_widest_ < alignof(gantry_T)) gantry_widest_ = alignof(gantry_T);
        if (__is_empty(gantry_T)) gantry_is_doubtful_ = true; /* it may take no room */
        for (unsigned gantry_i_ = 0; gantry_i_ != gantry_inner_.gantry_count_; gantry_i_++)
            gantry_add_(gantry_inner_.gantry_words_[gantry_i_] + (gantry_at_ << 5));
        if (!gantry_inner_.gantry_count_)
            gantry_add_(gantry_bytes_ << 17 | gantry_at_ << 5 | gantry_log_ << 3 |
                        (gantry_own_ == gantry_struct_ ? 0 : gantry_own_));
    }
};

/* An array can't be returned, so each of its elements takes one of these. */
template <unsigned gantry_Depth> struct gantry_any_ {
    gantry_walk_ *gantry_state_;
    template <class gantry_T, class = decltype(gantry_T{})> __host__ __device__ constexpr operator gantry_T() {
        gantry_state_->gantry_add_member_<gantry_T, gantry_Depth>();
        return gantry_T{};
    }
};

template <class gantry_T, class... gantry_M, class = decltype(gantry_T{gantry_M{}...})>
__host__ __device__ constexpr gantry_field_list_ gantry_walk_members_() {
    gantry_walk_ gantry_state_ = {{}, 0, 1, false};
    (void)gantry_T{gantry_M{&gantry_state_}...};
    bool gantry_fits_ = gantry_state_.gantry_widest_ <= alignof(gantry_T) &&
                        gantry_state_.gantry_end_ <= sizeof(gantry_T) &&
                        sizeof(gantry_T) - gantry_state_.gantry_end_ < gantry_state_.gantry_widest_;
    return gantry_fits_ && !gantry_state_.gantry_is_doubtful_ ? gantry_state_.gantry_list_ : gantry_field_list_{};
}

/* Lists nothing where a member can't be made in a constant expression. */
template <class gantry_T, class, class... gantry_M> struct gantry_walked_ : gantry_fields_of_<void> {};
template <class gantry_T, class... gantry_M>
struct gantry_walked_<gantry_T, gantry_if_<gantry_walk_members_<gantry_T, gantry_M...>().gantry_count_ != 0>,
                      gantry_M...> {
    static constexpr gantry_field_list_ gantry_value_ = gantry_walk_members_<gantry_T, gantry_M...>();
};

/* Adds initializers for as long as the struct takes them. */
template <class gantry_T, class gantry_Any, class, class... gantry_M> struct gantry_filled_ {
    typedef gantry_walked_<gantry_T, void, gantry_M...> gantry_type_;
};
template <class gantry_T, class gantry_Any, class... gantry_M>
struct gantry_filled_<gantry_T, gantry_Any,
                      decltype(gantry_if_<(sizeof...(gantry_M) < gantry_max_members_)>(),
                               void(gantry_T{gantry_M{}..., gantry_Any{}})),
                      gantry_M...> : gantry_filled_<gantry_T, gantry_Any, void, gantry_M..., gantry_Any> {};

/* Making any other type would run the user's code, which need not compile. A vector's code already tells its fields. */
template <class gantry_T, class = void> struct gantry_is_plain_ : gantry_number_<0> {};
template <class gantry_T>
struct gantry_is_plain_<gantry_T, gantry_if_<(sizeof(gantry_T) <= gantry_max_struct_bytes_ && __is_class(gantry_T))>>
    : gantry_number_<__is_aggregate(gantry_T) && __is_pod(gantry_T) &&
                     (gantry_value_code_<gantry_T>::gantry_value_ & 0x7070) == gantry_struct_ << 4> {};

template <class gantry_T, unsigned gantry_Depth>
struct gantry_fields_of_<gantry_T, gantry_Depth,
                         gantry_if_<(gantry_Depth < gantry_max_depth_ && gantry_is_plain_<gantry_T>::gantry_value_)>>
    : gantry_filled_<gantry_T, gantry_any_<gantry_Depth + 1>, void>::gantry_type_ {};

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#endif

} // namespace gantry_cuda
