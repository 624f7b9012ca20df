/* The Python package's own declarations, against DLPack's header as PyTorch ships it. Their names differ, so one file
 * can have both. */
#include "../../python/src/dlpack.h"

#include <ATen/dlpack.h>

#include <stddef.h>

#include "support/test.h"

static void expect_same(const char *name, uint64_t own, uint64_t real) {
    if (own != real) FAIL("%s is %llu, not %llu", name, (unsigned long long)real, (unsigned long long)own);
}

#define SAME(own, real) expect_same(#real, own, real)
#define TYPE(own, real) SAME(sizeof(own), sizeof(real)), SAME(_Alignof(own), _Alignof(real))
#define FIELD(own, field, real, its)                 \
    SAME(offsetof(own, field), offsetof(real, its)), \
        SAME(sizeof(__typeof__(((own *)0)->field)), sizeof(__typeof__(((real *)0)->its)))

TEST(constants) {
    SAME(DLPACK_MAJOR, DLPACK_MAJOR_VERSION);
    SAME(DLPACK_READ_ONLY, DLPACK_FLAG_BITMASK_READ_ONLY);
    SAME(DLPACK_CPU, kDLCPU);
    SAME(DLPACK_CUDA, kDLCUDA);
    SAME(DLPACK_CUDA_HOST, kDLCUDAHost);
    SAME(DLPACK_ROCM, kDLROCM);
    SAME(DLPACK_ROCM_HOST, kDLROCMHost);
    SAME(DLPACK_OTHER_DEVICE, kDLExtDev);
    SAME(DLPACK_CUDA_MANAGED, kDLCUDAManaged);
    SAME(DLPACK_INT, kDLInt);
    SAME(DLPACK_UINT, kDLUInt);
    SAME(DLPACK_FLOAT, kDLFloat);
    SAME(DLPACK_OPAQUE, kDLOpaqueHandle);
    SAME(DLPACK_BFLOAT, kDLBfloat);
    SAME(DLPACK_COMPLEX, kDLComplex);
    SAME(DLPACK_BOOL, kDLBool);
}

TEST(layout) {
    TYPE(dlpack_device, DLDevice);
    FIELD(dlpack_device, type, DLDevice, device_type);
    FIELD(dlpack_device, index, DLDevice, device_id);
    TYPE(dlpack_tensor, DLTensor);
    FIELD(dlpack_tensor, data, DLTensor, data);
    FIELD(dlpack_tensor, device, DLTensor, device);
    FIELD(dlpack_tensor, dimensions, DLTensor, ndim);
    FIELD(dlpack_tensor, code, DLTensor, dtype.code);
    FIELD(dlpack_tensor, bits, DLTensor, dtype.bits);
    FIELD(dlpack_tensor, lanes, DLTensor, dtype.lanes);
    FIELD(dlpack_tensor, shape, DLTensor, shape);
    FIELD(dlpack_tensor, strides, DLTensor, strides);
    FIELD(dlpack_tensor, byte_offset, DLTensor, byte_offset);
    TYPE(dlpack_unversioned, DLManagedTensor);
    FIELD(dlpack_unversioned, tensor, DLManagedTensor, dl_tensor);
    FIELD(dlpack_unversioned, context, DLManagedTensor, manager_ctx);
    FIELD(dlpack_unversioned, release, DLManagedTensor, deleter);
    TYPE(dlpack_versioned, DLManagedTensorVersioned);
    FIELD(dlpack_versioned, major, DLManagedTensorVersioned, version.major);
    FIELD(dlpack_versioned, minor, DLManagedTensorVersioned, version.minor);
    FIELD(dlpack_versioned, context, DLManagedTensorVersioned, manager_ctx);
    FIELD(dlpack_versioned, release, DLManagedTensorVersioned, deleter);
    FIELD(dlpack_versioned, flags, DLManagedTensorVersioned, flags);
    FIELD(dlpack_versioned, tensor, DLManagedTensorVersioned, dl_tensor);
    TYPE(dlpack_exchange, DLPackExchangeAPI);
    FIELD(dlpack_exchange, major, DLPackExchangeAPI, header.version.major);
    FIELD(dlpack_exchange, minor, DLPackExchangeAPI, header.version.minor);
    FIELD(dlpack_exchange, older, DLPackExchangeAPI, header.prev_api);
    FIELD(dlpack_exchange, allocate, DLPackExchangeAPI, managed_tensor_allocator);
    FIELD(dlpack_exchange, export_owned, DLPackExchangeAPI, managed_tensor_from_py_object_no_sync);
    FIELD(dlpack_exchange, import, DLPackExchangeAPI, managed_tensor_to_py_object_no_sync);
    FIELD(dlpack_exchange, export_borrowed, DLPackExchangeAPI, dltensor_from_py_object_no_sync);
    FIELD(dlpack_exchange, get_stream, DLPackExchangeAPI, current_work_stream);
}

/* The functions that the package calls, with DLPack's names for the types that `layout` matches. */
TEST(signatures) {
    EXPECT(__builtin_types_compatible_p(DLPackManagedTensorFromPyObjectNoSync,
                                        int (*)(void *, DLManagedTensorVersioned **)));
    EXPECT(__builtin_types_compatible_p(DLPackDLTensorFromPyObjectNoSync, int (*)(void *, DLTensor *)));
    EXPECT(__builtin_types_compatible_p(DLPackCurrentWorkStream, int (*)(DLDeviceType, int32_t, void **)));
}
