/* printf and assert, on the log that model/log.h describes. The tree writes a printf as
 *
 *     gantry_log_open(here, words) ? (gantry_log_put(here, value), ..., gantry_log_close(here, site)) : 0 */

GANTRY_INLINE_ uint32_t gantry_log_count(GANTRY_GLOBAL uint32_t *counter, uint32_t value) {
    return gantry_atomic_add_u32(counter, value);
}

GANTRY_INLINE_ uint32_t gantry_log_raise(GANTRY_GLOBAL uint32_t *counter, uint32_t value) {
    return gantry_atomic_max_u32(counter, value);
}

GANTRY_INLINE_ uint32_t gantry_log_peek(GANTRY_GLOBAL uint32_t *word) {
    return *(volatile GANTRY_GLOBAL uint32_t *)word;
}

GANTRY_INLINE_ void gantry_log_publish(GANTRY_GLOBAL uint32_t *word, uint32_t value) {
    gantry_release_to_host();
    *(volatile GANTRY_GLOBAL uint32_t *)word = value;
}

/* For each item, before the kernel. `stopping` is what a failed assertion does to the item. */
GANTRY_INLINE_ void gantry_log_begin(gantry_context *here, GANTRY_GLOBAL void *counters, GANTRY_GLOBAL void *log,
                                     uint64_t tag, uint32_t stopping, uint64_t x, uint64_t y, uint64_t z) {
    here->counters = (GANTRY_GLOBAL gantry_log_counters *)counters;
    here->log = (GANTRY_GLOBAL gantry_log *)log;
    here->tag = tag;
    here->id[0] = x;
    here->id[1] = y;
    here->id[2] = z;
    here->stopping = stopping;
    here->is_returning = false;
}

/* ---- Printing ---------------------------------------------------------------------------------------------------- */

GANTRY_INLINE_ GANTRY_GLOBAL uint32_t *gantry_log_word(GANTRY_GLOBAL gantry_log *log, uint32_t place) {
    return (GANTRY_GLOBAL uint32_t *)(log + 1) + place % GANTRY_LOG_WORDS;
}

/* Gives the place of so many words, or all ones if they don't fit. Room is claimed before it is reserved, so a record
 * that is dropped leaves no gap in the ring. */
GANTRY_NEVER_INLINE_ uint64_t gantry_log_reserve(GANTRY_GLOBAL gantry_log_counters *counters,
                                                 GANTRY_GLOBAL gantry_log *log, uint32_t words) {
    uint32_t consumed = gantry_log_peek(&log->consumed);
    if (gantry_log_count(&counters->claimed, words) + words - consumed <= GANTRY_LOG_WORDS)
        return gantry_log_count(&counters->reserved, words);
    gantry_log_count(&counters->claimed, 0 - words);
    if (gantry_log_count(&counters->dropped[0], 1) == ~0u) gantry_log_count(&counters->dropped[1], 1);
    if (!gantry_log_peek(&log->has_dropped)) gantry_log_publish(&log->has_dropped, 1);
    return ~(uint64_t)0;
}

GANTRY_INLINE_ int gantry_log_open(gantry_context *here, uint32_t words) {
    if (here->tag >> GANTRY_TAG_QUIET_SHIFT & 1) return 0;
    uint64_t place = gantry_log_reserve(here->counters, here->log, GANTRY_RECORD_VALUES + words);
    here->record = (uint32_t)place;
    here->cursor = here->record + GANTRY_RECORD_VALUES;
    return place != ~(uint64_t)0;
}

GANTRY_INLINE_ void gantry_log_put(gantry_context *here, uint64_t value) {
    *gantry_log_word(here->log, here->cursor++) = (uint32_t)value;
    *gantry_log_word(here->log, here->cursor++) = (uint32_t)(value >> 32);
}

/* A float is told from a double by the high word, which no double but a NaN has. A double's NaN becomes a float's. */
GANTRY_INLINE_ uint64_t gantry_log_real_F(T value) {
    return sizeof(T) == 4   ? gantry_bits_T(value) | ~(uint64_t)0 << 32
           : value == value ? gantry_bits_T(value)
                            : ~(uint64_t)0;
}

/* A string's value. It is read before any room is reserved, so a bad pointer leaves no record unfinished. */
GANTRY_INLINE_ uint64_t gantry_log_measure(const void *text, int precision) {
    if (!text) return ~(uint64_t)0;
    uint32_t length = 0;
    while (length < GANTRY_LOG_TEXT_BYTES && length < (uint32_t)precision && ((const uint8_t *)text)[length]) length++;
    return length;
}

/* A null pointer's length wraps to none. */
GANTRY_INLINE_ uint32_t gantry_log_text_words(uint64_t length) {
    return (uint32_t)((length + 3) / 4);
}

GANTRY_INLINE_ void gantry_log_put_text(gantry_context *here, const void *text, uint64_t length) {
    for (uint32_t i = 0; i < gantry_log_text_words(length); i++) {
        uint32_t word = 0;
        for (uint32_t j = 0; j < 4 && 4 * i + j < length; j++)
            word |= (uint32_t)((const uint8_t *)text)[4 * i + j] << 8 * j;
        *gantry_log_word(here->log, here->cursor++) = word;
    }
}

GANTRY_INLINE_ int gantry_log_close(gantry_context *here, uint32_t site) {
    *gantry_log_word(here->log, here->record + GANTRY_RECORD_KERNEL) =
        (uint32_t)here->tag % (1u << GANTRY_TAG_LAUNCH_SHIFT);
    *gantry_log_word(here->log, here->record + GANTRY_RECORD_SITE) = site;
    gantry_log_publish(gantry_log_word(here->log, here->record), here->cursor - here->record);
    return 0;
}

/* ---- Failing ----------------------------------------------------------------------------------------------------- */

/* One item wins the right to describe its failure, until the host has seen that. */
GANTRY_NEVER_INLINE_ void gantry_log_describe_failure(GANTRY_GLOBAL gantry_log_counters *counters,
                                                      GANTRY_GLOBAL gantry_log *log, uint64_t tag, uint32_t site,
                                                      uint64_t x, uint64_t y, uint64_t z) {
    uint32_t number = gantry_log_peek(&log->failures_seen) + 1;
    if (gantry_log_raise(&counters->failures, number) >= number) return;
    log->tag = tag;
    log->site = site;
    log->item[0] = x;
    log->item[1] = y;
    log->item[2] = z;
    gantry_log_publish(&log->failures, number);
    gantry_release_to_host();
}

GANTRY_INLINE_ void gantry_stop(gantry_context *here) {
    if (here->stopping == GANTRY_STOPS_BY_ENDING_) gantry_end_item();
    here->is_returning = here->stopping == GANTRY_STOPS_BY_RETURNING_;
}

GANTRY_INLINE_ void gantry_log_fail(gantry_context *here, uint32_t site) {
    gantry_log_describe_failure(here->counters, here->log, here->tag, site, here->id[0], here->id[1], here->id[2]);
    gantry_stop(here);
}
