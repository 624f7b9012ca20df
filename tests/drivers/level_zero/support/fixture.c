#include "fixture.h"

enum { MAX_OWNED = 16 };

struct fixture fixture;

static struct owned {
    gantry_kernel *kernels[MAX_OWNED];
    gantry_queue *queues[MAX_OWNED];
    void *memory[MAX_OWNED];
    unsigned kernels_count, queues_count, memory_count;
} owned;

#define OWN(list, value) (EXPECT(owned.list##_count < MAX_OWNED), owned.list[owned.list##_count++] = (value))

void fixture_open(void) {
    fixture = (struct fixture){.info = GANTRY_INIT(gantry_device_info)};
    owned = (struct owned){0};
    EXPECT_OK(gantry_device_open("level-zero:0", &fixture.device));
    EXPECT_OK(gantry_device_get_info(fixture.device, &fixture.info));
    fixture.queue = create_queue();
}

/* Kernels go first, while their launches may still be pending. */
void fixture_close(void) {
    while (owned.kernels_count) gantry_kernel_release(owned.kernels[--owned.kernels_count]);
    while (owned.memory_count) EXPECT_OK(gantry_memory_free(fixture.device, owned.memory[--owned.memory_count]));
    gantry_device_release(fixture.device);
    while (owned.queues_count) gantry_queue_release(owned.queues[--owned.queues_count]);
    fixture.device = NULL;
}

static gantry_kernel *load_kernel(const char *path, const char *name) {
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_load(fixture.device, path, NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, name, &kernel));
    gantry_program_release(program);
    return OWN(kernels, kernel);
}

gantry_kernel *portable_kernel(const char *name) {
    return load_kernel(KERNELS "portable.c", name);
}

gantry_kernel *native_kernel(const char *name) {
    return load_kernel(KERNELS "native.cl", name);
}

gantry_queue *create_queue(void) {
    gantry_queue *queue;
    EXPECT_OK(gantry_queue_create(fixture.device, &queue));
    return OWN(queues, queue);
}

void *allocate_memory(gantry_memory_kind kind, uint64_t bytes) {
    void *pointer;
    EXPECT_OK(gantry_memory_allocate(fixture.device, kind, bytes, &pointer));
    return OWN(memory, pointer);
}

uint32_t count_resident(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    uint32_t groups;
    EXPECT_OK(gantry_kernel_max_cooperative_groups(NULL, kernel, launch, &groups));
    return groups;
}
