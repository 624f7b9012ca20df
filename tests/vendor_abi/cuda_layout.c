#ifdef ABI_OWN
#include "backend/cuda/vendor_types.h"
#else
#include <cuda.h>
#include <nvrtc.h>
#endif

#include "abi.h"

const abi_measure ABI_LAYOUT[] = {
    ABI_TYPE(CUresult),
    ABI_TYPE(CUdevice),
    ABI_TYPE(CUdevice_attribute),
    ABI_TYPE(CUfunction_attribute),
    ABI_TYPE(CUjit_option),
    ABI_TYPE(CUlaunchAttributeID),
    ABI_TYPE(CUstreamCaptureMode),
    ABI_TYPE(CUstreamCaptureStatus),
    ABI_TYPE(CUdevResourceType),
    ABI_TYPE(nvrtcResult),
    ABI_TYPE(CUmemAllocationType),
    ABI_TYPE(CUmemAllocationHandleType),
    ABI_TYPE(CUmemLocationType),
    ABI_TYPE(CUmemPool_attribute),
    ABI_TYPE(CUdeviceptr),
    ABI_TYPE(cuuint64_t),
    ABI_VALUE(__builtin_types_compatible_p(CUhostFn, void (*)(void *))),

    ABI_TYPE(CUcontext),
    ABI_TYPE(CUgreenCtx),
    ABI_TYPE(CUstream),
    ABI_TYPE(CUevent),
    ABI_TYPE(CUmemoryPool),
    ABI_TYPE(CUmodule),
    ABI_TYPE(CUfunction),
    ABI_TYPE(CUgraph),
    ABI_TYPE(CUgraphExec),
    ABI_TYPE(CUgraphNode),
    ABI_TYPE(CUuserObject),
    ABI_TYPE(nvrtcProgram),
    ABI_VALUE(CU_STREAM_PER_THREAD),

    ABI_TYPE(CUlaunchAttribute),
    ABI_FIELD(CUlaunchAttribute, id),
    ABI_FIELD(CUlaunchAttribute, value),
    ABI_FIELD(CUlaunchAttribute, value.cooperative),
    ABI_FIELD(CUlaunchAttribute, value.programmaticStreamSerializationAllowed),
    ABI_FIELD(CUlaunchAttribute, value.clusterDim.x),
    ABI_FIELD(CUlaunchAttribute, value.clusterDim.y),
    ABI_FIELD(CUlaunchAttribute, value.clusterDim.z),

    ABI_TYPE(CUlaunchConfig),
    ABI_FIELD(CUlaunchConfig, gridDimX),
    ABI_FIELD(CUlaunchConfig, gridDimY),
    ABI_FIELD(CUlaunchConfig, gridDimZ),
    ABI_FIELD(CUlaunchConfig, blockDimX),
    ABI_FIELD(CUlaunchConfig, blockDimY),
    ABI_FIELD(CUlaunchConfig, blockDimZ),
    ABI_FIELD(CUlaunchConfig, sharedMemBytes),
    ABI_FIELD(CUlaunchConfig, hStream),
    ABI_FIELD(CUlaunchConfig, attrs),
    ABI_FIELD(CUlaunchConfig, numAttrs),

    ABI_TYPE(CUDA_KERNEL_NODE_PARAMS_v2),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, func),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, gridDimX),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, gridDimY),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, gridDimZ),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, blockDimX),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, blockDimY),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, blockDimZ),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, sharedMemBytes),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, kernelParams),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, extra),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, kern),
    ABI_FIELD(CUDA_KERNEL_NODE_PARAMS_v2, ctx),

    ABI_TYPE(CUmemPoolProps),
    ABI_FIELD(CUmemPoolProps, allocType),
    ABI_FIELD(CUmemPoolProps, handleTypes),
    ABI_FIELD(CUmemPoolProps, location),
    ABI_FIELD(CUmemPoolProps, location.type),
    ABI_FIELD(CUmemPoolProps, location.id),

    ABI_ROOMY_TYPE(CUdevResource),
    ABI_FIELD(CUdevResource, type),
    ABI_FIELD(CUdevResource, sm.smCount),
    {0},
};
