/* Structs that begin with their own size, from programs built against an older or a newer header. */
#ifndef GANTRY_CORE_SIZED_H
#define GANTRY_CORE_SIZED_H

#include "base/error.h"

/* Copies the caller's struct into ours. What it lacks is zero; what it has beyond ours must be zero. */
gantry_status gantry_sized_read(const char *type, const void *theirs, void *ours, size_t our_size);

/* Copies our struct into the caller's, keeping its size. What it has beyond ours becomes zero. */
gantry_status gantry_sized_write(const char *type, const void *ours, size_t our_size, void *theirs);

/* The same, checking that both pointers are to `type`. */
#define GANTRY_SIZED_READ(type, theirs, ours) \
    gantry_sized_read(#type, (const type *){theirs}, (type *){ours}, sizeof(type))
#define GANTRY_SIZED_WRITE(type, ours, theirs) \
    gantry_sized_write(#type, (const type *){ours}, sizeof(type), (type *){theirs})

/* Refuses a `reserved` field that isn't zero: a later version gives it a meaning. */
gantry_status gantry_sized_check_reserved(const char *type, uint32_t reserved);

#endif
