/* The log, through which portable kernels print and report failed assertions. Each queue has its own. The library and
 * every device's compiler both read this file, so it includes nothing.
 *
 * A kernel that uses the log has three more parameters after its own: the counters, the log and the launch's tag. */
#ifndef GANTRY_MODEL_LOG_H
#define GANTRY_MODEL_LOG_H

enum {
    GANTRY_LOG_PARAMETERS = 3,
    GANTRY_LOG_WORDS = 4 << 20,   /* of 32 bits, in the ring */
    GANTRY_LOG_TEXT_BYTES = 1024, /* the most that is copied of one string */

    /* A tag holds the kernel's number, then the launch's, and then two flags. The second keeps the sanitizer from
     * taking it for an address. */
    GANTRY_TAG_LAUNCH_SHIFT = 20,
    GANTRY_TAG_QUIET_SHIFT = 62,
    GANTRY_TAG_MARK_SHIFT = 63
};

/* A record is these words; two for each value, the low one first; and then each string, padded to a word. A string's
 * value is its length, or all ones for a null pointer. A float has its bits in the low word, and all ones in the high
 * one. The record's size is written last, and is zero until then. */
enum { GANTRY_RECORD_SIZE, GANTRY_RECORD_KERNEL, GANTRY_RECORD_SITE, GANTRY_RECORD_VALUES };

/* These are in device memory, since atomics on the host's are slow or missing. All wrap, and none is ever cleared. */
typedef struct gantry_log_counters {
    uint32_t claimed;  /* words that items have room for, or are asking for */
    uint32_t reserved; /* words that have been given a place */
    uint32_t failures; /* an item that raises this may describe its failure */
    uint32_t dropped[2];
} gantry_log_counters;

/* This is in pinned memory where there is any, so it outlasts a fault that ends the device. The ring follows it. */
typedef struct gantry_log {
    uint32_t consumed, failures_seen; /* the host writes these */
    uint32_t has_dropped;
    uint32_t failures; /* written after those below, which describe the latest */
    uint64_t tag, site, item[3];
} gantry_log;

#endif
