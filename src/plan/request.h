/* A launch description once it is checked for sense and merged with what the kernel requires. */
#ifndef GANTRY_PLAN_REQUEST_H
#define GANTRY_PLAN_REQUEST_H

#include "plan/plan.h"

typedef struct gantry_request {
    gantry_extent_kind kind;
    uint32_t dimensions;
    uint64_t size[3]; /* 1 in unused dimensions */
    uint64_t offset[3];
    uint32_t group_size[3];   /* zeros if the planner is to choose */
    uint32_t cluster_size[3]; /* ones without clusters */
    uint64_t scratch_bytes, scratch_bytes_per_item;
    uint64_t argument_local_bytes; /* that a group takes besides its scratch and its static local memory */
    uint32_t max_group_items;      /* gantry_max_group_items, which every step asks for */
    bool cooperative, clustered;
    bool padded; /* the range may be rounded up to whole groups */
    bool empty;
} gantry_request;

gantry_status gantry_request_read(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                  gantry_request *request);

static inline bool gantry_request_has_offset(const gantry_request *request) {
    return request->offset[0] || request->offset[1] || request->offset[2];
}

/* The scratch that a group of this many items gets. */
static inline uint64_t gantry_request_scratch(const gantry_request *request, uint64_t items) {
    return gantry_saturating_add(request->scratch_bytes,
                                 gantry_saturating_multiply(request->scratch_bytes_per_item, items));
}

/* All that a group takes besides scratch. */
static inline uint64_t gantry_request_other_local_bytes(const gantry_plan_context *context,
                                                        const gantry_request *request) {
    return gantry_saturating_add(context->facts->static_local_bytes, request->argument_local_bytes);
}

/* The largest range that fits after the offset. */
static inline uint64_t gantry_request_room(const gantry_plan_context *context, const gantry_request *request,
                                           int dimension) {
    uint64_t offset = request->offset[dimension];
    uint64_t end = offset && context->facts->kind == GANTRY_KERNEL_NATIVE && context->limits->max_native_id
                       ? context->limits->max_native_id
                       : UINT64_MAX;
    return end - gantry_min(offset, end);
}

/* The groups that cover the request's range in one dimension. */
static inline uint64_t gantry_request_groups(const gantry_request *request, int dimension, uint32_t group_size) {
    uint64_t groups = gantry_divide_up(request->size[dimension], group_size);
    return request->padded ? gantry_round_up(groups, request->cluster_size[dimension]) : groups;
}

/* Sizes as people write them, "256" or "32x8", for messages. */
typedef struct gantry_size_text {
    char text[64];
} gantry_size_text;
gantry_size_text gantry_size_format(const uint64_t size[3]);
gantry_size_text gantry_size_format_32(const uint32_t size[3]);

#endif
