/* Running checked items, their barriers, and their findings. */
#include "check/cpu/watch.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "toolchain/host/cuda/device/abi.h"

/* Few kernels poll so often unless they wait, perhaps for an item that was ended. */
enum { MAX_HOPELESS_POLLS = 1 << 16 };

/* NULL while the thread runs no kernel, as in a program's destructors. */
static _Thread_local gantry_cpu_watch *running_watch;

/* ---- Findings ---------------------------------------------------------------------------------------------------- */

static int compare_items(const gantry_finding *left, const gantry_finding *right) {
    int order = 0;
    for (int d = 2; d >= 0 && !order; d--) order = gantry_compare(left->group[d], right->group[d]);
    for (int d = 2; d >= 0 && !order; d--) order = gantry_compare(left->item[d], right->item[d]);
    return order;
}

/* Counts a fault. Of those of one kind at one site it keeps the earliest item's, however the threads took turns. */
static void add_finding(gantry_cpu_tally *tally, const gantry_finding *finding) {
    pthread_mutex_lock(&tally->mutex);
    gantry_finding *kept = tally->findings, *end = kept + tally->count;
    while (kept < end && (kept->kind != finding->kind || kept->site != finding->site)) kept++;
    if (kept < tally->findings + GANTRY_CPU_TALLY_FINDINGS) {
        uint64_t count = kept->count + 1;
        if (kept == end || compare_items(finding, kept) < 0) *kept = *finding;
        kept->count = count;
        tally->count += kept == end;
    }
    pthread_mutex_unlock(&tally->mutex);
}

/* The first gives the error its reason, so causes come before their effects: a barrier that was missed makes races. */
static int rank(const gantry_finding *finding) {
    return finding->kind == GANTRY_FINDING_UNWRITTEN ? 2 : finding->kind == GANTRY_FINDING_RACE;
}

static int compare_findings(const void *left, const void *right) {
    const gantry_finding *first = left, *second = right;
    return rank(first) != rank(second) ? rank(first) - rank(second) : gantry_compare(first->site, second->site);
}

/* Writes the findings to the queue's log, once the launch has ended. Items run in order, so one side of a race often
 * reads what the other has yet to write. That is not a second fault. */
static void publish_findings(gantry_cpu_tally *tally, const gantry_launch_check *check) {
    qsort(tally->findings, tally->count, sizeof *tally->findings, compare_findings);
    gantry_finding *slot = check->log, *end = slot + GANTRY_LOG_FINDINGS;
    bool raced = false;
    for (const gantry_finding *finding = tally->findings; finding < tally->findings + tally->count; finding++) {
        raced |= finding->kind == GANTRY_FINDING_RACE;
        while (slot < end && __atomic_load_n(&slot->launch, __ATOMIC_ACQUIRE)) slot++;
        if (slot == end || (raced && finding->kind == GANTRY_FINDING_UNWRITTEN)) return;
        memcpy(&slot->address, &finding->address, sizeof *slot - offsetof(gantry_finding, address));
        __atomic_store_n(&slot->launch, check->launch, __ATOMIC_RELEASE);
    }
}

static void split_index(uint64_t index, const uint64_t size[3], uint64_t id[3]) {
    id[0] = index % size[0];
    id[1] = index / size[0] % size[1];
    id[2] = index / size[0] / size[1];
}

void gantry_cpu_watch_report(const gantry_cpu_watch *watch, const void *frame, uint32_t item, gantry_finding finding) {
    const gantry_cpu_launch *launch = watch->checker->launch;
    const uint32_t *group_size = launch->grid.group_size;
    finding.site = gantry_cpu_checked_program_find_site(gantry_cpu_watch_program(watch), frame);
    finding.flags |= GANTRY_FINDING_HAS_ITEM | (watch->group ? GANTRY_FINDING_HAS_GROUP : 0);
    if (watch->group) {
        split_index(item, (const uint64_t[]){group_size[0], group_size[1], group_size[2]}, finding.item);
        for (int d = 0; d < 3; d++) finding.group[d] = watch->group->view.id[d];
    } else {
        split_index(watch->index, launch->grid.size, finding.item);
        for (int d = 0; d < 3; d++) finding.item[d] += launch->grid.offset[d];
    }
    add_finding(&watch->checker->tally, &finding);
}

static bool launch_has_ended_items(const gantry_cpu_watch *watch) {
    return atomic_load_explicit(&watch->checker->watcher.has_ended_items, memory_order_relaxed);
}

/* Never returns. */
GANTRY_CPU_ON_FIBER static void end_item(gantry_cpu_watch *watch) {
    watch->has_ended_items = true;
    atomic_store_explicit(&watch->checker->watcher.has_ended_items, true, memory_order_relaxed);
    if (!watch->group) _longjmp(*watch->escape, 1);
    gantry_cpu_group_services.finish(&watch->group->view);
}

/* ---- Barriers ---------------------------------------------------------------------------------------------------- */

/* Each of these items waits or has returned. Gives whether it found one that isn't where the first that waits is. */
static bool examine(const gantry_cpu_watch *watch, uint32_t first, uint32_t end, bool may_have_returned) {
    const gantry_cpu_fiber *fibers = watch->group->fibers;
    uint32_t leader = first;
    while (fibers[leader].state == GANTRY_CPU_FIBER_RETURNED) leader++;
    for (uint32_t item = first; item < end; item++) {
        bool returned = fibers[item].state == GANTRY_CPU_FIBER_RETURNED;
        if (returned ? may_have_returned : watch->stops[item].calls == watch->stops[leader].calls) continue;
        gantry_cpu_watch_report(
            watch, watch->stops[returned ? leader : item].frame, item,
            (gantry_finding){.kind = returned ? GANTRY_FINDING_RETURNED : GANTRY_FINDING_OTHER_BARRIER,
                             .other_item = leader});
        return true;
    }
    return false;
}

GANTRY_CPU_ON_FIBER static gantry_cpu_watch *arrive(const void *frame) {
    gantry_cpu_watch *watch = running_watch;
    watch->stops[gantry_cpu_watch_running_item(watch)] =
        (gantry_cpu_stop){frame, gantry_cpu_checked_program_hash_calls(gantry_cpu_watch_program(watch), frame)};
    return watch;
}

/* The first to go on from a collective finds the others as they were when it released them. A warp's lanes may meet
 * from different places, and without those that have returned. */
GANTRY_CPU_ON_FIBER static void go_on(gantry_cpu_watch *watch, gantry_cpu_scope scope) {
    const gantry_cpu_group *group = watch->group;
    if (watch->has_ended_items) end_item(watch);
    if (watch->sweep != group->sweeps) {
        watch->sweep = group->sweeps;
        watch->examined = 0;
        gantry_cpu_shadow_begin_sweep(&watch->shadow);
    }
    uint32_t item = gantry_cpu_watch_running_item(watch);
    if (item < watch->examined || (scope == GANTRY_CPU_SUB_GROUP && group->has_warps)) return;
    uint32_t size = scope == GANTRY_CPU_SUB_GROUP ? group->sub_group_size : group->item_count,
             first = item - item % size;
    watch->examined = (uint32_t)gantry_min(first + size, group->item_count);
    examine(watch, first, watch->examined, false);
}

/* ---- Services ---------------------------------------------------------------------------------------------------- */

GANTRY_CPU_ON_FIBER static void go_on_from_collective(gantry_cpu_watch *watch, gantry_cpu_scope scope,
                                                      bool is_barrier) {
    go_on(watch, scope);
    if (scope != GANTRY_CPU_SUB_GROUP)
        gantry_cpu_shadow_pass_group_barrier(&watch->shadow);
    else if (is_barrier)
        gantry_cpu_shadow_pass_sub_group_barrier(&watch->shadow, gantry_cpu_watch_running_item(watch), UINT64_MAX);
}

GANTRY_CPU_ON_FIBER static uint64_t reduce(gantry_cpu_group_view *view, gantry_cpu_scope scope, uint64_t value,
                                           gantry_cpu_combine *combine) {
    gantry_cpu_watch *watch = arrive(__builtin_frame_address(0));
    value = gantry_cpu_group_services.reduce(view, scope, value, combine);
    go_on_from_collective(watch, scope, !combine);
    return value;
}

GANTRY_CPU_ON_FIBER static uint64_t scan(gantry_cpu_group_view *view, gantry_cpu_scope scope, uint64_t value,
                                         gantry_cpu_combine *combine, uint64_t start) {
    gantry_cpu_watch *watch = arrive(__builtin_frame_address(0));
    value = gantry_cpu_group_services.scan(view, scope, value, combine, start);
    go_on_from_collective(watch, scope, false);
    return value;
}

GANTRY_CPU_ON_FIBER static uint64_t shuffle(gantry_cpu_group_view *view, uint64_t value, uint32_t lane) {
    gantry_cpu_watch *watch = arrive(__builtin_frame_address(0));
    value = gantry_cpu_group_services.shuffle(view, value, lane);
    go_on(watch, GANTRY_CPU_SUB_GROUP);
    return value;
}

/* Of a warp's operations, only __syncwarp orders memory. */
GANTRY_CPU_ON_FIBER static uint64_t join_warp(gantry_cpu_warp_call *call) {
    gantry_cpu_watch *watch = arrive(__builtin_frame_address(0));
    uint64_t value = gantry_cpu_group_services.warp(call);
    go_on(watch, GANTRY_CPU_SUB_GROUP);
    if (call->operation == GANTRY_CPU_WARP_SYNC)
        gantry_cpu_shadow_pass_sub_group_barrier(&watch->shadow, gantry_cpu_watch_running_item(watch), call->mask);
    return value;
}

GANTRY_CPU_ON_FIBER static void poll_memory(void) {
    gantry_cpu_watch *watch = running_watch;
    if (watch && launch_has_ended_items(watch) && watch->hopeless_polls++ >= MAX_HOPELESS_POLLS) end_item(watch);
    gantry_cpu_group_services.poll();
}

GANTRY_CPU_ON_FIBER static void check_access(const void *address, uint64_t bytes, uint32_t flags) {
    gantry_cpu_watch *watch = running_watch;
    if (!watch) return;
    if (!gantry_cpu_access_check(watch, __builtin_frame_address(0), (uintptr_t)address, bytes, flags)) end_item(watch);
    if (flags & GANTRY_CPU_ATOMIC && watch->group)
        gantry_cpu_shadow_fence(&watch->shadow, gantry_cpu_watch_running_item(watch), flags & GANTRY_CPU_RELEASES);
}

static gantry_cpu_services list_services(void) {
    gantry_cpu_services services = gantry_cpu_group_services;
    services.reduce = reduce;
    services.scan = scan;
    services.shuffle = shuffle;
    services.warp = join_warp;
    services.poll = poll_memory;
    services.access = check_access;
    services.allocated = gantry_cpu_blocks_add;
    services.freeing = gantry_cpu_blocks_remove;
    return services;
}

/* ---- Running ----------------------------------------------------------------------------------------------------- */

static uint64_t measure_watch(const gantry_cpu_launch *launch) {
    uint32_t items = (uint32_t)gantry_volume_32(launch->grid.group_size);
    uint64_t shadow =
        gantry_cpu_shadow_bytes(launch->grid.scratch_bytes, items, launch->function.facts->sub_group_size);
    return gantry_round_up(sizeof(gantry_cpu_watch) + items * sizeof(gantry_cpu_stop) + shadow, GANTRY_CPU_LINE_BYTES);
}

static void start_group(gantry_cpu_watcher *watcher, void *memory, gantry_cpu_group *group) {
    gantry_cpu_checker *checker = (gantry_cpu_checker *)watcher;
    gantry_cpu_watch *watch = memory;
    *watch = (gantry_cpu_watch){.checker = checker, .group = group, .stops = (gantry_cpu_stop *)(watch + 1)};
    gantry_cpu_shadow_start(&watch->shadow, watch->stops + group->item_count, checker->launch->grid.scratch_bytes,
                            group->item_count, group->sub_group_size);
}

/* Where the group diverges for a reason that the launch's findings give, it is finished. */
static void run_group(void *memory) {
    gantry_cpu_watch *watch = memory;
    gantry_cpu_group *group = watch->group;
    running_watch = watch;
    gantry_cpu_group_run(group);
    running_watch = NULL;
    if (group->state != GANTRY_CPU_GROUP_DIVERGED) return;
    if (!watch->has_ended_items && !examine(watch, 0, group->item_count, true)) return;
    group->state = GANTRY_CPU_GROUP_FINISHED;
    atomic_store_explicit(&watch->checker->watcher.has_ended_items, true, memory_order_relaxed);
}

static __attribute__((noinline)) void run_items(gantry_cpu_watch *watch, void *partials, uint64_t end) {
    const gantry_cpu_launch *launch = watch->checker->launch;
    jmp_buf escape;
    watch->escape = &escape;
    watch->stack_end = (uintptr_t)__builtin_frame_address(0);
    if (_setjmp(escape)) watch->index++;
    for (; watch->index < end; watch->index++)
        launch->function.entry->run_loop(&launch->grid, watch->checker->arguments, partials, watch->index, 1);
    watch->escape = NULL;
}

static void run_range(gantry_cpu_watcher *watcher, void *partials, uint64_t first, uint64_t count) {
    gantry_cpu_watch watch = {.checker = (gantry_cpu_checker *)watcher, .index = first};
    running_watch = &watch;
    run_items(&watch, partials, first + count);
    running_watch = NULL;
}

static void begin_launch(gantry_cpu_watcher *watcher, const gantry_cpu_launch *launch, const char *arguments,
                         uint64_t stack_stride) {
    gantry_cpu_checker *checker = (gantry_cpu_checker *)watcher;
    checker->launch = launch;
    checker->arguments = arguments;
    checker->stack_stride = stack_stride;
    pthread_mutex_init(&checker->tally.mutex, NULL);
}

static void end_launch(gantry_cpu_watcher *watcher) {
    gantry_cpu_checker *checker = (gantry_cpu_checker *)watcher;
    publish_findings(&checker->tally, &checker->check);
    pthread_mutex_destroy(&checker->tally.mutex);
}

static gantry_status queue_launch(void *queue, void *function, const gantry_launch_plan *plan, const gantry_arg *args,
                                  const gantry_launch_check *check) {
    gantry_cpu_checker *checker = check->launch_state;
    gantry_cpu_launch launch = gantry_cpu_launch_describe(function, plan);
    checker->watcher = (gantry_cpu_watcher){
        measure_watch(&launch), false, begin_launch, end_launch, start_group, run_group, run_range};
    checker->check = *check;
    return gantry_cpu_queue_launch_watched(queue, function, plan, args, &checker->watcher);
}

static gantry_status module_load(void *device, const gantry_artifact *artifact, void **module, void *program) {
    GANTRY_TRY(gantry_cpu_backend.module_load(device, artifact, module));
    gantry_cpu_services *services = gantry_cpu_module_services(*module);
    *services = list_services();
    return gantry_cpu_checked_program_read(artifact, services, program);
}

const gantry_full_checks gantry_cpu_checks = {.program_bytes = sizeof(gantry_cpu_checked_program),
                                              .launch_bytes = sizeof(gantry_cpu_checker),
                                              .module_load = module_load,
                                              .program_close = gantry_cpu_checked_program_close,
                                              .queue_launch = queue_launch,
                                              .describe_site = gantry_cpu_checked_program_describe_site};
