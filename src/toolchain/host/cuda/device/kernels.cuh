/* What the compiler deduces of a kernel's parameters, and the entry point that passes them. */

extern "C" thread_local char gantry_cuda_scratch_[];

namespace gantry_cuda {

/* Moves `end` past the parameter. */
template <class T> constexpr gantry_cpu_cuda_parameter describe(uint32_t &end) {
    static_assert(!std::is_reference<T>::value, "a kernel's parameter can't be a reference");
    uint32_t offset = (end + alignof(T) - 1) / alignof(T) * alignof(T);
    end = offset + sizeof(T);
    gantry_cpu_cuda_parameter parameter = {gantry_code_<T>::gantry_value_, sizeof(T), offset, {}};
    constexpr gantry_field_list_ fields = gantry_fields_<T>::gantry_value_;
    for (unsigned i = 0; i != fields.gantry_count_; i++) parameter.fields[i] = fields.gantry_words_[i];
    return parameter;
}

/* Calls the kernel once it has taken each of `Left` from the arguments. */
template <class Kernel, uint32_t End, class... Left> struct caller {
    template <class... Taken> GANTRY_CUDA_UNCHECKED_ static void call(gantry_cpu_group_view *group, Taken &...taken) {
        ((Kernel *)group->grid->kernel)(taken...);
    }
};
template <class Kernel, uint32_t End, class Next, class... Left> struct caller<Kernel, End, Next, Left...> {
    template <class... Taken> GANTRY_CUDA_UNCHECKED_ static void call(gantry_cpu_group_view *group, Taken &...taken) {
        constexpr uint32_t offset = (End + alignof(Next) - 1) / alignof(Next) * alignof(Next);
        alignas(Next) char next[sizeof(Next)];
        __builtin_memcpy(next, group->arguments + offset, sizeof next);
        caller<Kernel, offset + sizeof(Next), Left...>::call(group, taken..., *(Next *)next);
    }
};

template <class... Parameters> GANTRY_CUDA_UNCHECKED_ void run_item(gantry_cpu_group_view *group, uint32_t index) {
    if (index == 0 && (size_t)(gantry_cuda_scratch_ - (char *)group->scratch) > group->grid->scratch_bytes)
        fault("can't have __shared__ memory: this C++ compiler doesn't reach thread-local data by __tls_get_addr");
    caller<void(Parameters...), 0, Parameters...>::call(group);
    gantry_cpu_library_.finish(group);
}

template <size_t Count> struct signature_record {
    gantry_cpu_cuda_signature head;
    gantry_cpu_cuda_parameter parameters[Count + 1];
};

template <class... Parameters>
constexpr signature_record<sizeof...(Parameters)> make_record(uint32_t bound_items, uint32_t end = 0) {
    return {{{nullptr, run_item<Parameters...>}, bound_items, sizeof...(Parameters)}, {describe<Parameters>(end)...}};
}

/* Takes the arguments of __launch_bounds__. */
constexpr uint32_t bound(uint32_t items, uint32_t = 0, uint32_t = 0) {
    return items;
}

template <class Kernel, uint32_t BoundItems = 0> struct signature;
template <class... Parameters, uint32_t BoundItems> struct signature<void(Parameters...), BoundItems> {
    static constexpr signature_record<sizeof...(Parameters)> record = make_record<Parameters...>(BoundItems);
};

} // namespace gantry_cuda
