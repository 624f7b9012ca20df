/* Vector types, with CUDA's alignments, and the built-in indices. */

/* clang-format off */
#define GANTRY_CUDA_VECTORS_(name, T)                                                                  \
    struct name##1 { T x; };                                                                           \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                                 \
    struct name##3 { T x, y, z; };                                                                     \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                      \
    constexpr name##1 make_##name##1(T x) { return {x}; }                                              \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                      \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                              \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
GANTRY_CUDA_VECTORS_(char, signed char) GANTRY_CUDA_VECTORS_(uchar, unsigned char)
GANTRY_CUDA_VECTORS_(short, short) GANTRY_CUDA_VECTORS_(ushort, unsigned short)
GANTRY_CUDA_VECTORS_(int, int) GANTRY_CUDA_VECTORS_(uint, unsigned)
GANTRY_CUDA_VECTORS_(long, long) GANTRY_CUDA_VECTORS_(ulong, unsigned long)
GANTRY_CUDA_VECTORS_(longlong, long long) GANTRY_CUDA_VECTORS_(ulonglong, unsigned long long)
GANTRY_CUDA_VECTORS_(float, float) GANTRY_CUDA_VECTORS_(double, double)
    /* clang-format on */

    namespace gantry_cuda {

/* An item's indices never change, so the compiler may ask once and keep the answers across barriers. */
#define GANTRY_CUDA_INDEX_ __attribute__((const, noinline)) GANTRY_CUDA_UNCHECKED_ inline

    GANTRY_CUDA_INDEX_ unsigned rank() {
        uint32_t item;
        gantry_cpu_library_.running(&item);
        return item;
    }

    GANTRY_CUDA_INDEX_ uint3 thread_index() {
        uint32_t item;
        const uint32_t *size = gantry_cpu_library_.running(&item)->grid->group_size;
        if (item < size[0]) return {item, 0, 0};
        return {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
    }

    GANTRY_CUDA_INDEX_ uint3 block_index() {
        const gantry_cpu_group_view *group = gantry_cpu_library_.running(nullptr);
        unsigned id[3];
        for (int d = 0; d < 3; d++) {
            uint64_t offset = group->grid->offset[d];
            id[d] = (unsigned)(group->id[d] + (offset ? offset / group->grid->group_size[d] : 0));
        }
        return {id[0], id[1], id[2]};
    }

    GANTRY_CUDA_INDEX_ uint3 block_size() {
        const uint32_t *size = gantry_cpu_library_.running(nullptr)->grid->group_size;
        return {size[0], size[1], size[2]};
    }

    GANTRY_CUDA_INDEX_ uint3 grid_size() {
        const uint64_t *count = gantry_cpu_library_.running(nullptr)->grid->group_count;
        return {(unsigned)count[0], (unsigned)count[1], (unsigned)count[2]};
    }

    template <uint3 (*Read)()> struct built_in {
        operator uint3() const {
            return Read();
        }
    };

    /* `blockDim.x` is rewritten as `index(blockDim).x`, which leaves a user's own variable of that name as it is. */
    template <uint3 (*Read)()> inline uint3 index(const built_in<Read> &) {
        return Read();
    }
    template <class T> constexpr T &index(T & variable) {
        return variable;
    }

} // namespace gantry_cuda

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
    template <uint3 (*Read)()> dim3(gantry_cuda::built_in<Read>) : dim3(Read()) {}
    constexpr operator uint3() const {
        return {x, y, z};
    }
};

constexpr gantry_cuda::built_in<gantry_cuda::thread_index> threadIdx{};
constexpr gantry_cuda::built_in<gantry_cuda::block_index> blockIdx{};
constexpr gantry_cuda::built_in<gantry_cuda::block_size> blockDim{};
constexpr gantry_cuda::built_in<gantry_cuda::grid_size> gridDim{};
constexpr int warpSize = GANTRY_CPU_WARP_SIZE;
