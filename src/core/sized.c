#include "core/sized.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"

/* Outside these, the size was left unset. */
enum { MIN_STRUCT_BYTES = 8, MAX_STRUCT_BYTES = 4096 };

static gantry_status read_size(const char *type, const void *theirs, uint32_t *size) {
    if (!theirs) return GANTRY_FAIL(INVALID_ARGUMENT, "the %s is NULL", type);
    memcpy(size, theirs, sizeof *size);
    if (*size >= MIN_STRUCT_BYTES && *size <= MAX_STRUCT_BYTES && *size % 4 == 0) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT, "%s.struct_size is %" PRIu32 "; start from GANTRY_INIT(%s)", type, *size,
                       type);
}

gantry_status gantry_sized_read(const char *type, const void *theirs, void *ours, size_t our_size) {
    uint32_t size;
    GANTRY_TRY(read_size(type, theirs, &size));
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i])
            return GANTRY_FAIL(INVALID_ARGUMENT, "the %s sets a field at byte %zu that Gantry %s doesn't know", type, i,
                               gantry_version());
    memcpy(ours, theirs, gantry_min(size, our_size));
    if (size < our_size) memset((char *)ours + size, 0, our_size - size);
    return GANTRY_OK;
}

gantry_status gantry_sized_write(const char *type, const void *ours, size_t our_size, void *theirs) {
    uint32_t size;
    GANTRY_TRY(read_size(type, theirs, &size));
    memset(theirs, 0, size);
    memcpy(theirs, ours, gantry_min(size, our_size));
    memcpy(theirs, &size, sizeof size);
    return GANTRY_OK;
}

gantry_status gantry_sized_check_reserved(const char *type, uint32_t reserved) {
    if (reserved == 0) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT, "%s.reserved is %" PRIu32 ", and must be 0", type, reserved);
}
