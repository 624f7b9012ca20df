#include "model/format.h"

#include <elf.h>

enum { MACHINE_INTEL_GPU = 205 }; /* older C libraries lack EM_INTELGT */

const gantry_format_traits gantry_formats[] = {
    [GANTRY_FORMAT_AUTO] = {"unknown format"},
    [GANTRY_FORMAT_PORTABLE] = {"portable source", {".c"}, .is_source = true},
    [GANTRY_FORMAT_CUDA] = {"CUDA source", {".cu", ".cuh"}, .is_source = true, .has_templates = true},
    [GANTRY_FORMAT_PTX] = {"PTX", {".ptx"}},
    [GANTRY_FORMAT_CUBIN] = {"cubin", {".cubin"}, .elf_machine = EM_CUDA},
    [GANTRY_FORMAT_FATBIN] = {"fatbin", {".fatbin"}, {"\x50\xed\x55\xba"}},
    [GANTRY_FORMAT_OPENCL] = {"OpenCL C", {".cl"}, .is_source = true},
    [GANTRY_FORMAT_SPIRV] = {"SPIR-V", {".spv"}, {"\x03\x02\x23\x07", "\x07\x23\x02\x03"}},
    [GANTRY_FORMAT_HIP] = {"HIP source", {".hip"}, .is_source = true, .has_templates = true},
    [GANTRY_FORMAT_CODE_OBJECT] = {"AMD code object",
                                   {".hsaco", ".co"},
                                   {"__CLANG_OFFLOAD_BUNDLE__", "CCOB"},
                                   EM_AMDGPU},
    [GANTRY_FORMAT_ZEBIN] = {"zebin", .elf_machine = MACHINE_INTEL_GPU},
};
