#include "toolchain/host/cuda/rewrite.h"

#include <inttypes.h>

#include "base/numbers.h"
#include "toolchain/host/cuda/tokens.h"

/* ---- The parts of CUDA that don't run on the CPU ----------------------------------------------------------------- */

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

/* Fails with "unsupported", and names the first such part and its line. */
static gantry_status refuse_uncovered(const gantry_cpu_tokens *tokens) {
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

/* ---- Rewriting --------------------------------------------------------------------------------------------------- */

typedef const gantry_cpu_token *cursor;

typedef struct rewriter {
    gantry_buffer *output;
    const char *copied; /* the input before this has been dealt with */
    /* The opening brackets of parts of the declaration that is being read, or NULL. */
    cursor bounds, parameters, body;
    cursor spin_end;                /* closes the condition of a loop that has no body */
    gantry_cpu_declarator variable; /* the next of the declaration that is being read */
    bool is_constant, is_extern;    /* of that declaration */
} rewriter;

static bool is(cursor token, const char *text) {
    return gantry_skim_is(token->is, text);
}

static void copy_to(rewriter *state, const char *end) {
    gantry_buffer_append(state->output, state->copied, (size_t)(end - state->copied));
    state->copied = end;
}

static void replace(rewriter *state, cursor token, const char *text) {
    copy_to(state, token->is.text);
    gantry_buffer_append_text(state->output, text);
    state->copied += token->is.length;
}

static void insert_after(rewriter *state, cursor token, const char *text) {
    copy_to(state, token->is.text + token->is.length);
    gantry_buffer_append_text(state->output, text);
}

/* Writes what is between a pair of brackets on the current line, without default arguments. */
static void repeat_list(rewriter *state, cursor open) {
    cursor end = gantry_cpu_tokens_close(open), nested_end = open;
    bool in_default = false;
    for (cursor token = open + 1; token < end; token++) {
        if (token > nested_end) {
            if (is(token, "(") || is(token, "[") || is(token, "{")) nested_end = gantry_cpu_tokens_close(token);
            if (is(token, ",")) in_default = false;
            if (is(token, "=") && token[1].is.text[0] != '=' && !strchr("=!<>", token->is.text[-1])) in_default = true;
        }
        if (in_default) continue;
        if (token[-1].is.text + token[-1].is.length != token->is.text) gantry_buffer_append_text(state->output, " ");
        gantry_buffer_append(state->output, token->is.text, token->is.length);
    }
}

/* The parameters are the last parentheses before the body that belong to no keyword. */
static void find_kernel_parts(rewriter *state, cursor token) {
    cursor parameters = NULL;
    for (; token->is.length && !is(token, "{") && !is(token, ";"); token++) {
        if (!is(token, "(")) continue;
        cursor word = token - 1;
        if (!is(word, "__attribute__") && !is(word, "__launch_bounds__") && !is(word, "noexcept") &&
            !is(word, "decltype") && !is(word, "requires"))
            parameters = token;
        token = gantry_cpu_tokens_close(token);
    }
    state->parameters = parameters;
    state->body = parameters && is(token, "{") ? token : NULL;
}

/* The statement costs one instruction, and leaves a relocation from the kernel to its signature. */
static void name_signature(rewriter *state) {
    insert_after(state, state->body, " __asm__ volatile(\"\" : : \"r\"(&::gantry_cuda::signature<void(");
    repeat_list(state, state->parameters);
    gantry_buffer_append_text(state->output, ")");
    if (state->bounds) {
        gantry_buffer_append_text(state->output, ", ::gantry_cuda::bound(");
        repeat_list(state, state->bounds);
        gantry_buffer_append_text(state->output, ")");
    }
    gantry_buffer_append_text(state->output, ">::record));");
}

static cursor take_bounds(rewriter *state, cursor token) {
    state->bounds = token + 1;
    cursor end = gantry_cpu_tokens_close(state->bounds);
    for (; token <= end; token++) replace(state, token, "");
    return end;
}

static bool follows_extern(cursor token) {
    for (; token->is.length && !is(token, ";") && !is(token, "{") && !is(token, "}"); token--)
        if (is(token, "extern")) return true;
    return false;
}

/* A use of an extern thread_local would call its initialiser, which nothing defines. __thread has none. */
static cursor rewrite_shared(rewriter *state, cursor token) {
    if (is(token + 1, "extern")) {
        replace(state, token, "extern");
        token++;
    }
    replace(state, token, follows_extern(token) ? "__thread" : "thread_local");
    if (!is(token + 1, "alignas") || !is(token + 2, "(")) return token;
    cursor end = gantry_cpu_tokens_close(token + 2);
    replace(state, token + 1, "__attribute__((aligned(::gantry_cuda::alignment");
    replace(state, token + 2, "<");
    replace(state, end, ">())))");
    return end;
}

static bool is_built_in_index(cursor token) {
    if (!is(token + 1, ".")) return false;
    if (!is(token, "threadIdx") && !is(token, "blockIdx") && !is(token, "blockDim") && !is(token, "gridDim"))
        return false;
    return !is(token - 1, ".") && !gantry_cpu_tokens_spell(token - 2, "->") &&
           !gantry_cpu_tokens_spell(token - 2, "::");
}

/* A loop with no body may wait for a volatile variable, which no other item can change unless it gets a turn. */
static cursor rewrite_while(rewriter *state, cursor token) {
    cursor end = gantry_cpu_tokens_close(token + 1);
    if (state->spin_end || !(is(end + 1, ";") || (is(end + 1, "{") && is(end + 2, "}")))) return token;
    insert_after(state, token + 1, "(");
    state->spin_end = end;
    return token;
}

static void begin_variables(rewriter *state, cursor keyword) {
    replace(state, keyword, "");
    bool is_constant = is(keyword, "gantry_cuda_constant_");
    if (state->variable.name) {
        state->is_constant |= is_constant;
        return;
    }
    state->variable = gantry_cpu_declarator_first(keyword);
    state->is_constant = is_constant;
    state->is_extern = state->variable.name && follows_extern(state->variable.name);
}

/* The host may write it, so the compiler must neither drop it nor take its first value for granted. */
static gantry_status keep_variable(rewriter *state, gantry_cpu_cuda_names *names) {
    gantry_skim_token name = state->variable.name->is;
    copy_to(state, state->variable.end->is.text);
    if (!state->is_extern) gantry_buffer_append_text(state->output, " __attribute__((used)) ");
    state->variable = gantry_cpu_declarator_next(state->variable);
    const char *kept = gantry_arena_copy(names->arena, name.text, name.length);
    if (!kept) return GANTRY_FAIL_MEMORY();
    return gantry_name_index_add(state->is_constant ? &names->constant : &names->device, names->arena, kept,
                                 name.length, &(uint32_t){0});
}

/* Gives the last token that it dealt with. */
static cursor rewrite_word(rewriter *state, cursor token) {
    if (is(token, "__shared__")) return rewrite_shared(state, token);
    if (is(token, "__launch_bounds__") && is(token + 1, "(")) return take_bounds(state, token);
    if (is(token, "while") && token->is_users && is(token + 1, "(")) return rewrite_while(state, token);
    if (is(token, "gantry_cuda_kernel_")) {
        replace(state, token, "");
        find_kernel_parts(state, token);
    } else if (is(token, "gantry_cuda_device_") || is(token, "gantry_cuda_constant_")) {
        begin_variables(state, token);
    } else if (is(token, "__noinline__") && !is(token - 1, "(") && !is(token - 1, ",")) {
        /* A macro would also change the attribute of this name in the C++ library's headers. */
        replace(state, token, "__attribute__((noinline))");
    } else if (is_built_in_index(token)) {
        copy_to(state, token->is.text);
        gantry_buffer_append_text(state->output, "gantry_cuda::index(");
        insert_after(state, token, ")");
    }
    return token;
}

static gantry_status rewrite_tokens(const gantry_cpu_tokens *tokens, gantry_buffer *output,
                                    gantry_cpu_cuda_names *variables) {
    rewriter state = {.output = output, .copied = gantry_buffer_text(&tokens->skimmer.text)};
    for (cursor token = tokens->first; token < tokens->end; token++) {
        if (token->is.kind == GANTRY_SKIM_WORD) token = rewrite_word(&state, token);
        if (state.variable.name && token == state.variable.end) GANTRY_TRY(keep_variable(&state, variables));
        bool opens_body = state.body && token == state.body;
        if (opens_body) name_signature(&state);
        if (opens_body || is(token, ";")) state.bounds = NULL;
        if (state.spin_end && token == state.spin_end) {
            insert_after(&state, token, " && ::gantry_cuda::spin())");
            state.spin_end = NULL;
        }
    }
    copy_to(&state, tokens->end->is.text);
    return GANTRY_OK;
}

gantry_status gantry_cpu_cuda_rewrite(const gantry_buffer *preprocessed, gantry_buffer *rewritten,
                                      gantry_cpu_cuda_names *variables) {
    gantry_cpu_tokens tokens = {0};
    gantry_status status = gantry_cpu_tokens_read(preprocessed, &tokens);
    if (status == GANTRY_OK) status = refuse_uncovered(&tokens);
    if (status == GANTRY_OK) status = rewrite_tokens(&tokens, rewritten, variables);
    gantry_cpu_tokens_free(&tokens);
    GANTRY_TRY(status);
    return gantry_buffer_check(rewritten);
}
