/* The core's pool, over a layer that counts memory, rations it, and can make every event look incomplete. */
#include "core/pool.h"

#include <stdio.h>
#include <unistd.h>

#include "backend/common/layer.h"
#include "base/heap.h"
#include "support/test.h"
#include "unit/cpu_fixture.h"

static struct watch {
    uint64_t held_bytes, budget, latest_bytes;
    int allocations, follows, queries;
    bool busy, capturing, refuses_events;
} watch;

static gantry_device *device;
static gantry_queue *first, *second;

enum { BYTES = 4096 };

/* A block begins with its size. */
static gantry_status counted_allocate(void *layer, gantry_memory_kind kind, uint64_t bytes, void **pointer) {
    if (bytes > watch.budget - watch.held_bytes) return GANTRY_FAIL(OUT_OF_MEMORY, "over budget");
    GANTRY_TRY(gantry_layer_forward.memory_allocate(layer, kind, bytes, pointer));
    *(uint64_t *)*pointer = watch.latest_bytes = bytes;
    watch.held_bytes += bytes;
    watch.allocations++;
    return GANTRY_OK;
}

static gantry_status counted_free(void *layer, gantry_memory_kind kind, void *pointer) {
    watch.held_bytes -= *(uint64_t *)pointer;
    return gantry_layer_forward.memory_free(layer, kind, pointer);
}

static gantry_status counted_follow(void *queue, void *event, bool takes_fault) {
    watch.follows++;
    return gantry_layer_forward.event_follow(queue, event, takes_fault);
}

static gantry_status staged_is_complete(void *event, bool *complete) {
    watch.queries++;
    *complete = !watch.busy;
    return gantry_layer_forward.event_wait(event);
}

static gantry_status staged_record(void *queue, void **event) {
    return watch.refuses_events ? GANTRY_FAIL_MEMORY() : gantry_layer_forward.event_record(queue, event);
}

static bool staged_is_capturing(void *queue) {
    (void)queue;
    return watch.capturing;
}

static gantry_backend *add_layer(void) {
    gantry_layer *layer = gantry_heap_allocate(1, sizeof *layer);
    EXPECT(layer);
    gantry_layer_insert(layer, sizeof(gantry_layer_handle), &device->backend, &device->backend_device);
    return &layer->table;
}

/* A second layer, which changes nothing, lies on top, so all of this is forwarded too. */
static void begin(uint64_t budget, const gantry_pool_functions *driver_pool) {
    watch = (struct watch){.budget = budget};
    EXPECT_OK(gantry_device_open("cpu", &device));
    gantry_backend *table = add_layer();
    table->memory_allocate = counted_allocate;
    table->memory_free = counted_free;
    table->event_follow = counted_follow;
    table->event_is_complete = staged_is_complete;
    table->event_record = staged_record;
    table->queue_is_capturing = staged_is_capturing;
    table->pool = driver_pool;
    table->queue_free = NULL;
    add_layer();
    EXPECT_OK(gantry_queue_create(device, &first));
    EXPECT_OK(gantry_queue_create(device, &second));
}

static void end(void) {
    gantry_queue_release(first);
    gantry_queue_release(second);
    gantry_device_release(device);
    EXPECT_EQUAL(watch.held_bytes, 0);
}

static char *allocate(gantry_queue *queue, uint64_t bytes) {
    void *memory;
    EXPECT_OK(gantry_queue_allocate(queue, bytes, &memory));
    return memory;
}

static char *allocate_and_free(gantry_queue *queue, uint64_t bytes) {
    char *memory = allocate(queue, bytes);
    EXPECT_OK(gantry_queue_free(queue, memory));
    return memory;
}

TEST(a_block_is_large_enough_and_wastes_little) {
    begin(UINT64_MAX, NULL);
    for (uint64_t step = 1; step < 1 << 22; step *= 2) {
        for (uint64_t bytes = 8 * step; bytes <= 16 * step; bytes += bytes % step ? step - 1 : 1) {
            char *memory = allocate_and_free(first, bytes);
            EXPECT(watch.latest_bytes >= bytes);
            EXPECT(watch.latest_bytes - bytes < 256 || watch.latest_bytes - bytes < bytes / 8);
            EXPECT(allocate_and_free(first, watch.latest_bytes) == memory);
            EXPECT_OK(gantry_memory_trim(device));
            EXPECT_EQUAL(watch.held_bytes, 0);
        }
    }
    end();
}

TEST(an_allocation_is_found_at_the_size_asked_for) {
    begin(UINT64_MAX, NULL);
    void *plain;
    gantry_memory_span span;
    EXPECT_OK(gantry_memory_allocate(device, GANTRY_MEMORY_PINNED, 100, &plain));
    EXPECT(gantry_memory_find(device, (char *)plain + 99, &span) && span.pointer == plain && span.bytes == 100);
    EXPECT(!gantry_memory_find(device, (char *)plain + 100, &span));
    EXPECT_OK(gantry_memory_free(device, plain));

    char *freed = allocate_and_free(first, 1000);
    EXPECT(!gantry_memory_find(device, freed, &span));
    EXPECT(allocate(first, 900) == freed);
    EXPECT(gantry_memory_find(device, freed + 899, &span) && span.pointer == freed && span.bytes == 900);
    EXPECT(!gantry_memory_find(device, freed + 900, &span));
    EXPECT_OK(gantry_memory_free(device, freed));
    end();
}

TEST(only_the_same_queue_reuses_a_busy_block) {
    begin(UINT64_MAX, NULL);
    watch.busy = true;
    char *block = allocate_and_free(first, BYTES), *other = allocate(second, BYTES);
    EXPECT(other != block);
    EXPECT(allocate_and_free(first, BYTES) == block);
    watch.busy = false;
    EXPECT(allocate_and_free(second, BYTES) == block);
    EXPECT_OK(gantry_queue_free(second, other));
    EXPECT_EQUAL(watch.follows, 0);
    end();
}

TEST(a_queue_that_lags_neither_grows_the_pool_nor_slows_a_call) {
    enum { ROUNDS = 1000 };
    begin(UINT64_MAX, NULL);
    watch.busy = true;
    for (int i = 0; i < ROUNDS; i++) EXPECT_OK(gantry_queue_free(second, allocate(first, BYTES)));
    EXPECT_EQUAL(watch.allocations, GANTRY_POOL_MAX_BUSY_BLOCKS);
    EXPECT_EQUAL(watch.follows, ROUNDS - GANTRY_POOL_MAX_BUSY_BLOCKS);

    char *blocks[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) blocks[i] = allocate(second, BYTES);
    for (int i = 0; i < ROUNDS; i++) EXPECT_OK(gantry_queue_free(second, blocks[i]));
    watch.queries = 0;
    EXPECT(allocate_and_free(first, BYTES) == blocks[0]);
    EXPECT_EQUAL(watch.queries, GANTRY_POOL_MAX_BUSY_BLOCKS);
    end();
}

TEST(a_released_queue_leaves_its_blocks_to_others) {
    begin(UINT64_MAX, NULL);
    char *blocks[3];
    for (int i = 0; i < 3; i++) blocks[i] = allocate(second, BYTES);
    for (int i = 0; i < 3; i++) EXPECT_OK(gantry_queue_free(second, blocks[i]));
    gantry_queue_release(second);
    second = NULL;
    EXPECT(allocate(first, BYTES) == blocks[0]);
    EXPECT(allocate_and_free(first, BYTES) == blocks[1]);
    EXPECT_OK(gantry_queue_free(first, blocks[0]));
    end();
}

TEST(running_out_of_memory_trims_and_retries) {
    enum { BUDGET = 100000 };
    begin(BUDGET, NULL);
    void *memory;
    allocate_and_free(first, BUDGET / 2);
    allocate_and_free(first, BUDGET * 3 / 4);
    EXPECT_OK(gantry_memory_allocate(device, GANTRY_MEMORY_DEVICE, BUDGET, &memory));
    EXPECT_OK(gantry_memory_free(device, memory));

    /* Its class is over the budget. The block must then not be taken for one of that class. */
    allocate_and_free(first, BUDGET - 1);
    EXPECT_ERROR(gantry_queue_allocate(first, BUDGET + 1, &memory), "out_of_memory");
    EXPECT(!memory);
    end();
}

TEST(a_free_that_fails_leaves_the_allocation_live) {
    begin(UINT64_MAX, NULL);
    void *block = allocate(first, BYTES), *refused;
    watch.refuses_events = true;
    EXPECT_ERROR(gantry_queue_free(first, block), "out_of_memory");
    watch.refuses_events = false;
    watch.capturing = true;
    EXPECT_ERROR(gantry_queue_free(first, block), "unsupported", "capture");
    EXPECT_ERROR(gantry_queue_allocate(first, BYTES, &refused), "unsupported", "capture");
    watch.capturing = false;
    EXPECT_OK(gantry_queue_free(first, block));
    end();
}

TEST(a_free_that_fails_on_a_checked_device_leaves_the_allocation_usable) {
    EXPECT_OK(gantry_device_open_with(
        "cpu", &(gantry_device_options){sizeof(gantry_device_options), GANTRY_CHECK_GUARDS}, &device));
    watch = (struct watch){0};
    add_layer()->event_record = staged_record;
    EXPECT_OK(gantry_queue_create(device, &first));
    second = NULL;
    void *block = allocate(first, BYTES);
    watch.refuses_events = true;
    EXPECT_ERROR(gantry_queue_free(first, block), "out_of_memory");
    watch.refuses_events = false;
    EXPECT_OK(gantry_queue_fill(first, block, "", 1, BYTES));
    EXPECT_OK(gantry_queue_free(first, block));
    end();
}

TEST(the_pool_holds_at_most_twice_the_peak) {
    enum { MIB = 1 << 20, LARGEST = 150 };
    begin(UINT64_MAX, NULL);
    for (uint64_t size = 1; size <= LARGEST; size++) {
        EXPECT_OK(gantry_memory_free(device, allocate(first, size * MIB / 4)));
        allocate_and_free(size % 2 ? first : second, size * MIB);
        EXPECT(watch.held_bytes <= 2 * size * MIB || watch.held_bytes <= GANTRY_POOL_FREE_REIN_BYTES);
    }
    /* Sizes that differ a little share a block, rather than push each other out. */
    int allocations = watch.allocations;
    for (uint64_t round = 0; round < 100; round++) allocate_and_free(first, (LARGEST - round % 4 * 16) * MIB);
    EXPECT(watch.allocations - allocations <= 2);
    end();
}

static uint64_t resident_mib(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return strtoull(strchr(line, ' '), NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) >> 20;
}

TEST(the_cpu_gives_memory_back_without_waiting) {
    cpu_fixture fixture = open_fixture("cpu", "1",
                                       "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL uint32_t *open) {"
                                       "while (!gantry_atomic_load_u32(open)) {} }");
    uint64_t before = resident_mib();
    EXPECT_OK(gantry_launch(fixture.queue, fixture.kernel,
                            &(gantry_launch_desc)GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(fixture.data))));
    for (uint64_t bytes = 1 << 20; bytes <= 150 << 20; bytes += 1 << 20) {
        void *block = allocate(fixture.queue, bytes);
        EXPECT_OK(gantry_queue_fill(fixture.queue, block, "x", 1, bytes));
        EXPECT_OK(gantry_queue_free(fixture.queue, block));
    }
    __atomic_store_n(fixture.data, 1, __ATOMIC_RELEASE);
    EXPECT_OK(gantry_queue_wait(fixture.queue));
    uint64_t grown = resident_mib() - before;
    close_fixture(&fixture);
#ifdef __SANITIZE_ADDRESS__
    test_skip("AddressSanitizer holds freed memory back");
#endif
    if (grown > 330) FAIL("%d MiB stay resident", (int)grown);
}

/* ---- A driver's pool, which holds what was freed against the budget until it is trimmed -------------------------- */

static uint64_t unused_bytes;

static gantry_status driver_create(void *layer, void **pool) {
    *pool = layer;
    return GANTRY_OK;
}

static gantry_status driver_allocate(void *pool, void *queue, uint64_t bytes, void **pointer) {
    EXPECT(((gantry_layer_handle *)queue)->layer == pool);
    return counted_allocate(pool, GANTRY_MEMORY_DEVICE, bytes, pointer);
}

static gantry_status driver_free(void *pool, void *queue, void *pointer) {
    EXPECT(((gantry_layer_handle *)queue)->layer == pool);
    unused_bytes += *(uint64_t *)pointer;
    return gantry_layer_forward.memory_free(pool, GANTRY_MEMORY_DEVICE, pointer);
}

static void driver_destroy(void *pool) {
    (void)pool;
    watch.held_bytes -= unused_bytes;
    unused_bytes = 0;
}

static gantry_status driver_trim(void *pool) {
    driver_destroy(pool);
    return GANTRY_OK;
}

TEST(a_drivers_pool_is_preferred_and_serves_a_capture) {
    static const gantry_pool_functions driver = {driver_create, driver_allocate, driver_free, driver_trim,
                                                 driver_destroy};
    begin(1500, &driver);
    watch.capturing = true;
    allocate_and_free(first, 1000);
    EXPECT_EQUAL(unused_bytes, 1000);
    allocate_and_free(first, 900);
    EXPECT_EQUAL(unused_bytes, 900);
    end();
}
