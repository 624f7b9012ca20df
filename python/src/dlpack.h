/* The part of DLPack 1's binary interface that the binding uses. tests/vendor_abi holds it against the real header. */
#ifndef PYTHON_DLPACK_H
#define PYTHON_DLPACK_H

#include <stdint.h>

enum { DLPACK_MAJOR = 1, DLPACK_READ_ONLY = 1 << 0 };

enum {
    DLPACK_CPU = 1,
    DLPACK_CUDA = 2,
    DLPACK_CUDA_HOST = 3,
    DLPACK_ROCM = 10,
    DLPACK_ROCM_HOST = 11,
    DLPACK_OTHER_DEVICE = 12,
    DLPACK_CUDA_MANAGED = 13
};

enum {
    DLPACK_INT = 0,
    DLPACK_UINT = 1,
    DLPACK_FLOAT = 2,
    DLPACK_OPAQUE = 3,
    DLPACK_BFLOAT = 4,
    DLPACK_COMPLEX = 5,
    DLPACK_BOOL = 6
};

typedef struct dlpack_device {
    int32_t type, index;
} dlpack_device;

typedef struct dlpack_tensor {
    void *data;
    dlpack_device device;
    int32_t dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; /* in elements; NULL means row-major */
    uint64_t byte_offset;
} dlpack_tensor;

#define DLPACK_UNVERSIONED_CAPSULE "dltensor"
typedef struct dlpack_unversioned {
    dlpack_tensor tensor;
    void *context;
    void (*release)(struct dlpack_unversioned *self);
} dlpack_unversioned;

#define DLPACK_VERSIONED_CAPSULE "dltensor_versioned"
typedef struct dlpack_versioned {
    uint32_t major, minor;
    void *context;
    void (*release)(struct dlpack_versioned *self);
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;

/* A type's __dlpack_c_exchange_api__. Its functions return 0, or set a Python exception. */
#define DLPACK_EXCHANGE_CAPSULE "dlpack_exchange_api"
typedef struct dlpack_exchange {
    uint32_t major, minor;
    const struct dlpack_exchange *older;
    void (*allocate)(void);
    int (*export_owned)(void *object, dlpack_versioned **tensor);
    void (*import)(void);
    int (*export_borrowed)(void *object, dlpack_tensor *tensor); /* may be NULL */
    int (*get_stream)(int32_t device_type, int32_t device_index, void **stream);
} dlpack_exchange;

#endif
