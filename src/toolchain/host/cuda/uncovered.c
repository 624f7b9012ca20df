#include "toolchain/host/cuda/uncovered.h"

#include <inttypes.h>

#include "base/numbers.h"

/* Names that no program would give to something of its own. One that ends with * stands for all that begin so. */
static const struct {
    const char *part;
    const char *names[10];
} uncovered[] = {
    {"textures", {"cudaTextureObject_t", "tex1Dfetch", "tex1D", "tex2D", "tex3D", "tex2DLayered", "texCubemap"}},
    {"surfaces", {"cudaSurfaceObject_t", "surf1Dread", "surf1Dwrite", "surf2Dread", "surf2Dwrite", "surf3D*"}},
    {"tensor cores", {"nvcuda", "__hmma_*", "__imma_*"}},
    {"half-precision types", {"__half", "__half2*", "__float2half*", "__nv_bfloat16*", "__nv_fp8*"}},
    {"clusters", {"__cluster*", "this_cluster", "cluster_group"}},
    {"asynchronous copies", {"memcpy_async", "__pipeline_*"}},
    {"host code", {"cudaError_t", "cudaMalloc*", "cudaMemcpy*", "cudaDeviceSynchronize", "cudaStream_t"}},
};

static bool matches(gantry_skim_token word, const char *name) {
    size_t length = strcspn(name, "*");
    return (name[length] ? word.length >= length : word.length == length) && memcmp(word.text, name, length) == 0;
}

/* An empty statement only restrains the compiler, and means the same anywhere. */
static bool is_inline_ptx(const gantry_cpu_token *token) {
    if (!gantry_skim_is(token->is, "asm") && !gantry_skim_is(token->is, "__asm__") &&
        !gantry_skim_is(token->is, "__asm"))
        return false;
    while (token->is.kind == GANTRY_SKIM_WORD) token++;
    return !gantry_skim_is(token[1].is, "\"\"") || *token[2].is.text == '"';
}

static const char *find_part(const gantry_cpu_token *token) {
    if (!token->is_users) return NULL;
    if (is_inline_ptx(token)) return "inline PTX";
    if (gantry_cpu_tokens_spell(token, "<<<") && !gantry_skim_is(token[-1].is, "operator"))
        return "launches with <<< >>>, from host code or as dynamic parallelism";
    if (token->is.kind != GANTRY_SKIM_WORD) return NULL;
    for (size_t i = 0; i < GANTRY_COUNT_OF(uncovered); i++)
        for (const char *const *name = uncovered[i].names; *name; name++)
            if (**name == *token->is.text && matches(token->is, *name)) return uncovered[i].part;
    return NULL;
}

gantry_status gantry_cpu_cuda_refuse_uncovered(const gantry_cpu_tokens *tokens) {
    for (const gantry_cpu_token *token = tokens->first; token < tokens->end; token++) {
        const char *part = find_part(token);
        if (!part) continue;
        int shown = token->is.kind == GANTRY_SKIM_WORD ? (int)token->is.length : 0;
        return GANTRY_FAIL(UNSUPPORTED, "%.*s:%" PRIu32 ": %.*s%sCUDA source on the CPU can't have %s",
                           (int)token->file.length - 2, token->file.text + 1, token->line, shown, token->is.text,
                           shown ? ": " : "", part);
    }
    return GANTRY_OK;
}
