/* Copies and fills. */
#include "adapter.h"

enum { MAX_PATTERN_BYTES = 16 };

ur_result_t command_copy(command self, void *destination, const void *source, size_t size) {
    TRY(command_begin(&self));
    if (destination == source) size = 0;
    return command_end(&self, check(gantry_queue_copy(self.queue->handle, destination, source, size)));
}

ur_result_t urEnqueueUSMMemcpy(ur_queue_handle_t queue, bool blocking, void *destination, const void *source,
                               size_t size, uint32_t wait_count, const ur_event_handle_t *waits,
                               ur_event_handle_t *event) {
    command copy = {queue, UR_COMMAND_USM_MEMCPY, wait_count, waits, event, blocking};
    return command_copy(copy, destination, source, size);
}

ur_result_t urEnqueueMemBufferRead(ur_queue_handle_t queue, ur_mem_handle_t buffer, bool blocking, size_t offset,
                                   size_t size, void *destination, uint32_t wait_count, const ur_event_handle_t *waits,
                                   ur_event_handle_t *event) {
    if (!buffer_holds(buffer, offset, size)) return UR_RESULT_ERROR_INVALID_SIZE;
    command copy = {queue, UR_COMMAND_MEM_BUFFER_READ, wait_count, waits, event, blocking};
    return command_copy(copy, destination, buffer->data + offset, size);
}

ur_result_t urEnqueueMemBufferWrite(ur_queue_handle_t queue, ur_mem_handle_t buffer, bool blocking, size_t offset,
                                    size_t size, const void *source, uint32_t wait_count,
                                    const ur_event_handle_t *waits, ur_event_handle_t *event) {
    if (!buffer_holds(buffer, offset, size)) return UR_RESULT_ERROR_INVALID_SIZE;
    command copy = {queue, UR_COMMAND_MEM_BUFFER_WRITE, wait_count, waits, event, blocking};
    return command_copy(copy, buffer->data + offset, source, size);
}

ur_result_t urEnqueueMemBufferCopy(ur_queue_handle_t queue, ur_mem_handle_t from, ur_mem_handle_t to,
                                   size_t from_offset, size_t to_offset, size_t size, uint32_t wait_count,
                                   const ur_event_handle_t *waits, ur_event_handle_t *event) {
    if (!buffer_holds(from, from_offset, size) || !buffer_holds(to, to_offset, size))
        return UR_RESULT_ERROR_INVALID_SIZE;
    command copy = {queue, UR_COMMAND_MEM_BUFFER_COPY, wait_count, waits, event};
    return command_copy(copy, to->data + to_offset, from->data + from_offset, size);
}

/* ---- Rectangles -------------------------------------------------------------------------------------------------- */

/* One end of a copy. A pitch of 0 leaves no gap. */
typedef struct side {
    char *data;
    size_t size;
    ur_rect_offset_t origin;
    size_t row_pitch, slice_pitch;
} side;

/* Adds `count` steps to `place`, unless that overflows. */
static bool advance(size_t *place, size_t count, size_t step) {
    size_t bytes;
    return !__builtin_mul_overflow(count, step, &bytes) && !__builtin_add_overflow(*place, bytes, place);
}

/* Settles the pitches, and moves `data` to the origin. Gives false if the region doesn't fit. */
static bool locate(side *self, ur_rect_region_t region) {
    if (!self->row_pitch) self->row_pitch = region.width;
    if (!self->slice_pitch && !advance(&self->slice_pitch, region.height, self->row_pitch)) return false;
    size_t start = self->origin.x, end = region.width;
    bool fits = advance(&start, self->origin.y, self->row_pitch) &&
                advance(&start, self->origin.z, self->slice_pitch) &&
                advance(&end, region.height - 1, self->row_pitch) &&
                advance(&end, region.depth - 1, self->slice_pitch) && advance(&end, 1, start) && end <= self->size;
    if (fits) self->data += start;
    return fits;
}

static ur_result_t copy_rows(gantry_queue *queue, const side *to, const side *from, ur_rect_region_t region) {
    if (to->row_pitch == region.width && from->row_pitch == region.width)
        region = (ur_rect_region_t){region.width * region.height, 1, region.depth};
    if (region.height == 1 && to->slice_pitch == region.width && from->slice_pitch == region.width)
        region = (ur_rect_region_t){region.width * region.depth, 1, 1};
    for (size_t z = 0; z < region.depth; z++)
        for (size_t y = 0; y < region.height; y++)
            TRY(check(gantry_queue_copy(queue, to->data + z * to->slice_pitch + y * to->row_pitch,
                                        from->data + z * from->slice_pitch + y * from->row_pitch, region.width)));
    return UR_RESULT_SUCCESS;
}

static ur_result_t copy_rectangle(command self, side to, side from, ur_rect_region_t region) {
    if (!region.width || !region.height || !region.depth) return command_pass(self);
    if (!locate(&to, region) || !locate(&from, region)) return UR_RESULT_ERROR_INVALID_SIZE;
    TRY(command_begin(&self));
    return command_end(&self, copy_rows(self.queue->handle, &to, &from, region));
}

ur_result_t urEnqueueMemBufferReadRect(ur_queue_handle_t queue, ur_mem_handle_t buffer, bool blocking,
                                       ur_rect_offset_t origin, ur_rect_offset_t host_origin, ur_rect_region_t region,
                                       size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                       size_t host_slice_pitch, void *host, uint32_t wait_count,
                                       const ur_event_handle_t *waits, ur_event_handle_t *event) {
    return copy_rectangle((command){queue, UR_COMMAND_MEM_BUFFER_READ_RECT, wait_count, waits, event, blocking},
                          (side){host, SIZE_MAX, host_origin, host_row_pitch, host_slice_pitch},
                          (side){buffer->data, buffer->size, origin, row_pitch, slice_pitch}, region);
}

ur_result_t urEnqueueMemBufferWriteRect(ur_queue_handle_t queue, ur_mem_handle_t buffer, bool blocking,
                                        ur_rect_offset_t origin, ur_rect_offset_t host_origin, ur_rect_region_t region,
                                        size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                        size_t host_slice_pitch, void *host, uint32_t wait_count,
                                        const ur_event_handle_t *waits, ur_event_handle_t *event) {
    return copy_rectangle((command){queue, UR_COMMAND_MEM_BUFFER_WRITE_RECT, wait_count, waits, event, blocking},
                          (side){buffer->data, buffer->size, origin, row_pitch, slice_pitch},
                          (side){host, SIZE_MAX, host_origin, host_row_pitch, host_slice_pitch}, region);
}

ur_result_t urEnqueueMemBufferCopyRect(ur_queue_handle_t queue, ur_mem_handle_t from, ur_mem_handle_t to,
                                       ur_rect_offset_t from_origin, ur_rect_offset_t to_origin,
                                       ur_rect_region_t region, size_t from_row_pitch, size_t from_slice_pitch,
                                       size_t to_row_pitch, size_t to_slice_pitch, uint32_t wait_count,
                                       const ur_event_handle_t *waits, ur_event_handle_t *event) {
    return copy_rectangle((command){queue, UR_COMMAND_MEM_BUFFER_COPY_RECT, wait_count, waits, event},
                          (side){to->data, to->size, to_origin, to_row_pitch, to_slice_pitch},
                          (side){from->data, from->size, from_origin, from_row_pitch, from_slice_pitch}, region);
}

ur_result_t urEnqueueUSMMemcpy2D(ur_queue_handle_t queue, bool blocking, void *to, size_t to_pitch, const void *from,
                                 size_t from_pitch, size_t width, size_t height, uint32_t wait_count,
                                 const ur_event_handle_t *waits, ur_event_handle_t *event) {
    return copy_rectangle((command){queue, UR_COMMAND_USM_MEMCPY_2D, wait_count, waits, event, blocking},
                          (side){to, SIZE_MAX, .row_pitch = to_pitch},
                          (side){(char *)from, SIZE_MAX, .row_pitch = from_pitch},
                          (ur_rect_region_t){width, height, 1});
}

/* ---- Fills and hints --------------------------------------------------------------------------------------------- */

/* A pattern that Gantry doesn't take is written once, in pieces that it does, and then doubled by copies. */
static ur_result_t spread(gantry_queue *queue, char *start, const char *pattern, size_t pattern_size, size_t size) {
    size_t bits = (uintptr_t)start | pattern_size | MAX_PATTERN_BYTES;
    uint32_t piece = (uint32_t)(bits & -bits);
    if (piece == pattern_size || size == 0) return check(gantry_queue_fill(queue, start, pattern, piece, size));
    for (size_t done = 0; done < pattern_size; done += piece)
        TRY(check(gantry_queue_fill(queue, start + done, pattern + done, piece, piece)));
    for (size_t done = pattern_size; done < size; done *= 2)
        TRY(check(gantry_queue_copy(queue, start + done, start, done < size - done ? done : size - done)));
    return UR_RESULT_SUCCESS;
}

static ur_result_t fill(command self, void *start, const void *pattern, size_t pattern_size, size_t size) {
    if (pattern_size == 0 || size % pattern_size) return UR_RESULT_ERROR_INVALID_SIZE;
    TRY(command_begin(&self));
    return command_end(&self, spread(self.queue->handle, start, pattern, pattern_size, size));
}

ur_result_t urEnqueueUSMFill(ur_queue_handle_t queue, void *start, size_t pattern_size, const void *pattern,
                             size_t size, uint32_t wait_count, const ur_event_handle_t *waits,
                             ur_event_handle_t *event) {
    return fill((command){queue, UR_COMMAND_USM_FILL, wait_count, waits, event}, start, pattern, pattern_size, size);
}

ur_result_t urEnqueueMemBufferFill(ur_queue_handle_t queue, ur_mem_handle_t buffer, const void *pattern,
                                   size_t pattern_size, size_t offset, size_t size, uint32_t wait_count,
                                   const ur_event_handle_t *waits, ur_event_handle_t *event) {
    if (!buffer_holds(buffer, offset, size)) return UR_RESULT_ERROR_INVALID_SIZE;
    return fill((command){queue, UR_COMMAND_MEM_BUFFER_FILL, wait_count, waits, event}, buffer->data + offset, pattern,
                pattern_size, size);
}

ur_result_t urEnqueueUSMPrefetch(ur_queue_handle_t queue, const void *start, size_t size,
                                 ur_usm_migration_flags_t flags, uint32_t wait_count, const ur_event_handle_t *waits,
                                 ur_event_handle_t *event) {
    return command_pass((command){queue, UR_COMMAND_USM_PREFETCH, wait_count, waits, event});
}

ur_result_t urEnqueueUSMAdvise(ur_queue_handle_t queue, const void *start, size_t size, ur_usm_advice_flags_t advice,
                               ur_event_handle_t *event) {
    return command_pass((command){queue, UR_COMMAND_USM_ADVISE, .event = event});
}
