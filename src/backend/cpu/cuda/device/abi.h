/* What the library and a program compiled from CUDA source know of each other, beyond ../../device/abi.h. */
#ifndef GANTRY_BACKEND_CPU_CUDA_DEVICE_ABI_H
#define GANTRY_BACKEND_CPU_CUDA_DEVICE_ABI_H

enum { GANTRY_CPU_WARP_SIZE = 32 };

typedef enum gantry_cpu_warp_operation {
    GANTRY_CPU_WARP_SYNC,
    GANTRY_CPU_WARP_SHUFFLE, /* gives the value of the lane that `operand` names */
    GANTRY_CPU_WARP_BALLOT,  /* gives the lanes whose value is not 0 */
    GANTRY_CPU_WARP_MATCH,   /* gives the lanes whose value is the caller's */
    GANTRY_CPU_WARP_ACTIVE   /* has no mask; gives the lanes that are at the source line in `operand` */
} gantry_cpu_warp_operation;

/* It stays on the lane's stack while the lane waits. */
typedef struct gantry_cpu_warp_call {
    uint64_t value;
    gantry_cpu_warp_operation operation;
    uint32_t mask, operand;
    uint32_t turns; /* that it has waited; starts at 0 */
} gantry_cpu_warp_call;

typedef enum gantry_cpu_cuda_kind {
    GANTRY_CPU_CUDA_VOID,
    GANTRY_CPU_CUDA_SIGNED,
    GANTRY_CPU_CUDA_UNSIGNED,
    GANTRY_CPU_CUDA_FLOAT,
    GANTRY_CPU_CUDA_POINTER,
    GANTRY_CPU_CUDA_STRUCT
} gantry_cpu_cuda_kind;

typedef struct gantry_cpu_cuda_parameter {
    uint32_t size, offset, kind;
    uint32_t element_size, element_kind, element_is_const; /* of what a pointer points to */
} gantry_cpu_cuda_parameter;

/* Each kernel's code names one, which is how kernels are told from other functions. Its parameters follow it. */
typedef struct gantry_cpu_cuda_signature {
    gantry_cpu_entry entry; /* calls the grid's `kernel` */
    uint32_t bound_items, parameter_count;
} gantry_cpu_cuda_signature;

#endif
