/* The adapter's objects, and what its files share. They define the functions of ur_api.h under UR's own names. Null
 * handles and pointers are left to the loader's validation layer, as in every adapter. */
#ifndef GANTRY_UR_ADAPTER_H
#define GANTRY_UR_ADAPTER_H

#include <gantry.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* So a function that no file defines is NULL, and none is confused with the loader's of the same name. */
#define UR_APIEXPORT __attribute__((weak, visibility("hidden")))
#include <ur_api.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TRY(call)                                     \
    do {                                              \
        ur_result_t tried = (call);                   \
        if (tried != UR_RESULT_SUCCESS) return tried; \
    } while (0)

static inline uint32_t saturate_32(uint64_t value) {
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
}

/* ---- Errors ------------------------------------------------------------------------------------------------------ */

/* Each keeps a message for the user, and gives the result to return. */
ur_result_t fail(ur_result_t result, const char *format, ...) __attribute__((format(printf, 2, 3)));
ur_result_t fail_with_gantrys_error(ur_result_t result);
ur_result_t translate_gantrys_error(void);

static inline ur_result_t check(gantry_status status) {
    return status == GANTRY_OK ? UR_RESULT_SUCCESS : translate_gantrys_error();
}

/* ---- Answers to the GetInfo functions ---------------------------------------------------------------------------- */

typedef struct answer {
    size_t room;
    void *value;
    size_t *size;
} answer;

ur_result_t answer_bytes(answer to, const void *value, size_t size);
ur_result_t answer_text(answer to, const char *text);
#define ANSWER(to, Type, ...) answer_bytes(to, &(Type){__VA_ARGS__}, sizeof(Type))

/* ---- Objects ----------------------------------------------------------------------------------------------------- */

/* Begins every handle. The loader finds a handle's adapter through its first word. */
typedef struct object {
    const void *tables;
    atomic_uint references;
} object;

const void *adapter_tables(void);

/* Zeroed, with one reference; NULL if there is no memory. */
void *object_create(size_t size);
ur_result_t object_retain(object *self);

/* Gives true for the last reference. */
bool object_release(object *self);

/* Each device is a platform of its own, since Gantry's objects belong to one device. Both last as long as the process.
 */
struct ur_platform_handle_t_ {
    object object;
    ur_device_handle_t device;
};

struct ur_device_handle_t_ {
    object object;
    struct ur_platform_handle_t_ platform;
    ur_backend_t backend;
    gantry_device *handle;
    gantry_device_info info;
};

struct ur_context_handle_t_ {
    object object;
    ur_device_handle_t device;
    gantry_queue *uploads; /* gives buffers their first contents */
    pthread_mutex_t lock;
    void *allocations; /* a tree of <search.h> */
};

void context_free_allocations(ur_context_handle_t context);

struct ur_mem_handle_t_ {
    object object;
    ur_context_handle_t context;
    ur_mem_handle_t parent; /* which owns `data`, for a sub-buffer */
    ur_mem_flags_t flags;
    char *data;
    size_t size;
    char *host;               /* the caller's memory, where the buffer is mapped; or NULL */
    struct mapping *mappings; /* under the context's lock */
};

static inline bool buffer_holds(ur_mem_handle_t buffer, size_t offset, size_t size) {
    return offset <= buffer->size && size <= buffer->size - offset;
}

struct ur_program_handle_t_ {
    object object;
    ur_context_handle_t context;
    void *image;
    size_t image_bytes;
    bool is_il;
    pthread_mutex_t lock; /* guards the rest */
    ur_program_build_status_t status;
    ur_program_binary_type_t type;
    char *options, *log;
    gantry_program *built; /* never replaced */
};

/* For NVIDIA's GPUs, DPC++ gives a kernel that reads its ids a twin, whose last parameter is the offset. */
#define TWIN_SUFFIX "_with_offset"

typedef struct parameter {
    char *value;
    uint32_t local_bytes; /* on CUDA, where the argument is then an offset into scratch */
} parameter;

struct ur_kernel_handle_t_ {
    object object;
    ur_program_handle_t program;
    ur_device_handle_t device;
    gantry_program *source;
    gantry_kernel *handle;
    gantry_kernel_info info;
    char *name;
    pthread_mutex_t lock; /* guards the rest */
    parameter *parameters;
    gantry_arg *args;       /* with room for the twin's */
    uint32_t scratch_bytes; /* on CUDA, where it came as an argument */
    bool knows_twin;
    gantry_kernel *twin;
};

/* ---- Queues and events ------------------------------------------------------------------------------------------- */

/* Every queue runs in order, which is one of the orders that an out-of-order queue allows. Its commands are numbered
 * from 1. */
struct ur_queue_handle_t_ {
    object object;
    ur_context_handle_t context;
    ur_queue_flags_t flags;
    gantry_queue *handle;
    gantry_event *epoch; /* where it profiles: an event, and the host's time for it */
    uint64_t epoch_time;
    pthread_mutex_t lock; /* guards the rest, and its events' `end` */
    uint64_t queued, finished, marked;
    gantry_event *marker;      /* follows the command `marked` */
    ur_event_handle_t pending; /* the last command's event, while it has no `end` */
};

/* SYCL asks for an event with each command, and drops most at once. So one gets an event of Gantry's only when it is
 * needed: when it is polled, when another queue follows it, or when it is still alive as the next command comes. */
struct ur_event_handle_t_ {
    object object;
    ur_queue_handle_t queue;
    ur_command_t type;
    uint64_t number;
    gantry_event *end;   /* NULL while it is pending, or if it was known to be complete by then */
    gantry_event *start; /* where the queue profiles */
    uint64_t submit_time;
};

typedef struct command {
    ur_queue_handle_t queue;
    ur_command_t type;
    uint32_t wait_count;
    const ur_event_handle_t *waits;
    ur_event_handle_t *event; /* NULL if none is wanted */
    bool blocking;
    ur_event_handle_t made;
} command;

/* Between these two the caller has the queue to itself, and gives Gantry the work. The second must follow if the first
 * succeeds; it takes the work's result. */
ur_result_t command_begin(command *self);
ur_result_t command_end(command *self, ur_result_t result);

/* Whole commands: one that only keeps its place in the order, and a copy. */
ur_result_t command_pass(command self);
ur_result_t command_copy(command self, void *destination, const void *source, size_t size);

/* Gives the event that tells when this one is complete, or NULL if it is already. */
ur_result_t event_resolve(ur_event_handle_t event, gantry_event **end);

uint64_t host_nanoseconds(void);

#endif
