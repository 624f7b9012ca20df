/* `full` on CUDA: modules whose PTX is rewritten as they load, and the state that their launches need. */
#include <alloca.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/objects.h"
#include "base/numbers.h"
#include "check/ptx/checks.h"
#include "check/ptx/sites.h"

/* Growing waits for the device, so the first size should serve most programs. */
enum { FIRST_SPAN_CAPACITY = 1024 };

typedef struct checked_program {
    gantry_source source;
    gantry_arena arena;
    gantry_ptx_module original;
    gantry_buffer text;
    gantry_ptx_checked needs;
    CUfunction flush;
} checked_program;

typedef struct queue_state {
    CUdeviceptr address; /* of a gantry_ptx_check_state, with room for so many spans */
    uint64_t span_capacity, span_generation;
    bool has_spans; /* of that generation */
} queue_state;

/* The checked text is also what variants for large grids are made from. */
static gantry_status module_load(void *device, const gantry_artifact *artifact, void **module, void *program) {
    checked_program *self = program;
    self->source = gantry_artifact_ptx(artifact);
    if (!self->source.size)
        return GANTRY_FAIL(UNSUPPORTED, "%s has no PTX, so 'full' can't check it; give source or PTX, or use 'guards'",
                           artifact->path);
    GANTRY_TRY(gantry_ptx_parse(&self->source, &self->arena, &self->original));
    GANTRY_TRY(gantry_ptx_checks_add(&self->original, &self->text, &self->needs));
    gantry_source text = {.path = artifact->path, .data = self->text.data, .size = self->text.size};
    GANTRY_TRY(gantry_cuda_module_load_checked(device, artifact, &text, module));
    const gantry_cuda_module *loaded = *module;
    CUresult result = GANTRY_CUDA_IN(
        loaded->device->context, gantry_cu.cuModuleGetFunction(&self->flush, loaded->handle, GANTRY_PTX_FLUSH_KERNEL));
    return gantry_cuda_check(result, "load a checked program");
}

static void program_close(void *program) {
    checked_program *self = program;
    gantry_buffer_free(&self->text);
    gantry_arena_free(&self->arena);
}

static void describe_site(const void *program, uint64_t site, gantry_buffer *place) {
    gantry_ptx_site_describe(&((const checked_program *)program)->original, site, place);
}

/* ---- Launches ---------------------------------------------------------------------------------------------------- */

static CUresult make_room(queue_state *kept, uint64_t span_count) {
    if (kept->address && span_count <= kept->span_capacity) return CUDA_SUCCESS;
    uint64_t capacity = gantry_max(FIRST_SPAN_CAPACITY, 2 * span_count);
    CUdeviceptr larger;
    CUresult result = gantry_cu.cuMemAlloc_v2(&larger, sizeof(gantry_ptx_check_state) + capacity * sizeof(gantry_span));
    if (result) return result;
    if (kept->address) gantry_cu.cuMemFree_v2(kept->address);
    kept->address = larger;
    kept->span_capacity = capacity;
    kept->has_spans = false;
    return CUDA_SUCCESS;
}

/* The driver has taken ordinary host memory by the time that a copy from it returns. */
static CUresult send(gantry_cuda_queue *queue, const gantry_ptx_check_state *state, const gantry_launch_check *check) {
    queue_state *kept = check->queue_state;
    CUresult result = make_room(kept, check->span_count);
    if (!result) result = gantry_cu.cuMemcpyAsync(kept->address, (CUdeviceptr)state, sizeof *state, queue->stream);
    if (result || !check->span_count || (kept->has_spans && kept->span_generation == check->generation)) return result;
    result = gantry_cu.cuMemcpyAsync(kept->address + sizeof *state, (CUdeviceptr)check->spans,
                                     check->span_count * sizeof *check->spans, queue->stream);
    kept->has_spans = !result;
    kept->span_generation = check->generation;
    return result;
}

static gantry_status prepare(gantry_cuda_queue *queue, const gantry_cuda_function *function,
                             const gantry_launch_plan *plan, const gantry_launch_check *check) {
    const gantry_limits *limits = &queue->device->facts.limits;
    const gantry_ptx_checked *needs = &((const checked_program *)check->program)->needs;
    gantry_ptx_check_state state = {
        .launch = check->launch,
        .log = (uintptr_t)check->log,
        .span_count = check->span_count,
        .static_bytes = gantry_round_up(function->facts->static_local_bytes, needs->scratch_alignment) +
                        (needs->uses_reserve ? limits->unit.local_reserve : 0),
        .unbounded = check->unbounded || needs->unbounded,
        .flags =
            GANTRY_FINDING_HAS_ITEM | (function->facts->kind == GANTRY_KERNEL_RANGE ? 0 : GANTRY_FINDING_HAS_GROUP)};
    if (plan->needs_grid_state) {
        GANTRY_TRY(gantry_cuda_grid_state_find(queue, &state.grid_state));
        state.grid_state_bytes = gantry_plan_grid_state_bytes(limits);
    }
    return gantry_cuda_check(GANTRY_CUDA_IN(queue->device->context, send(queue, &state, check)), "prepare checks");
}

static int compare_with_span(const void *address, const void *span) {
    uint64_t at = *(const uint64_t *)address;
    return at < ((const gantry_span *)span)->zone_start ? -1 : at >= ((const gantry_span *)span)->zone_end;
}

/* Where two words share a place, a whole argument wins over a later part of one. */
static void list_likely_spans(const gantry_kernel_facts *facts, const gantry_arg *args,
                              const gantry_launch_check *check, gantry_ptx_check_argument *argument) {
    uint32_t hidden = facts->kind != GANTRY_KERNEL_NATIVE;
    for (uint32_t i = 0; check->span_count && i < facts->parameter_count; i++) {
        for (size_t at = 0; at + sizeof(uint64_t) <= args[i].size; at += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, (const char *)args[i].value + at, sizeof word);
            const gantry_span *span = bsearch(&word, check->spans, check->span_count, sizeof *span, compare_with_span);
            uint32_t index = gantry_ptx_likely_index(hidden + i, at);
            if (!span || span->start % GANTRY_PTX_WIDEST_ACCESS || (at && argument->likely[index].bytes)) continue;
            argument->likely[index].start = span->start;
            argument->likely[index].bytes = span->bytes;
        }
    }
}

static CUresult flush(gantry_cuda_queue *queue, const checked_program *program, queue_state *kept) {
    gantry_cuda_config config;
    gantry_cuda_configure(&config, queue->stream, (const uint32_t[]){1, 1, 1}, 0, NULL, false);
    return gantry_cu.cuLaunchKernelEx(&config.launch, program->flush, (void *[]){&kept->address}, NULL);
}

static gantry_status queue_launch(void *queue, void *function, const gantry_launch_plan *plan, const gantry_arg *args,
                                  const gantry_launch_check *check) {
    gantry_cuda_queue *on = queue;
    const gantry_cuda_function *self = function;
    queue_state *kept = check->queue_state;
    GANTRY_TRY(prepare(on, self, plan, check));
    gantry_ptx_check_argument argument = {.state = kept->address};
    list_likely_spans(self->facts, args, check, &argument);

    /* The planner has bounded the arguments' size, and so their number. */
    uint32_t count = self->facts->parameter_count;
    gantry_arg *all = alloca((count + 1) * sizeof *all);
    for (uint32_t i = 0; i < count; i++) all[i] = args[i];
    all[count] = (gantry_arg){.value = &argument, .size = sizeof argument};

    /* The state is read before a kernel waits for its predecessor. */
    gantry_launch_plan in_order = *plan;
    in_order.overlaps = false;
    GANTRY_TRY(gantry_cuda_queue_launch(queue, function, &in_order, all));
    return gantry_cuda_check(GANTRY_CUDA_IN(on->device->context, flush(on, check->program, kept)),
                             "collect a launch's findings");
}

static void queue_close(void *queue, void *state) {
    CUdeviceptr address = ((queue_state *)state)->address;
    if (address) GANTRY_CUDA_IN(((gantry_cuda_queue *)queue)->device->context, gantry_cu.cuMemFree_v2(address));
}

const gantry_full_checks gantry_cuda_checks = {.program_bytes = sizeof(checked_program),
                                               .queue_bytes = sizeof(queue_state),
                                               .argument_bytes = sizeof(gantry_ptx_check_argument) +
                                                                 sizeof(uint64_t), /* it may need padding before it */
                                               .module_load = module_load,
                                               .program_close = program_close,
                                               .queue_launch = queue_launch,
                                               .queue_close = queue_close,
                                               .describe_site = describe_site};
