#include "formats/marker.h"

#include <string.h>

#include "base/text.h"

static gantry_status add_if_prefixed(gantry_name_index *kernels, gantry_arena *arena, const char *prefix,
                                     const char *name, size_t length) {
    size_t skipped = strlen(prefix);
    uint32_t number;
    if (length <= skipped || memcmp(name, prefix, skipped) != 0) return GANTRY_OK;
    return gantry_name_index_add(kernels, arena, name + skipped, length - skipped, &number);
}

gantry_status gantry_markers_add(gantry_markers *markers, gantry_arena *arena, const char *name, size_t length) {
    GANTRY_TRY(add_if_prefixed(&markers->yes, arena, GANTRY_MARKER_YES, name, length));
    return add_if_prefixed(&markers->no, arena, GANTRY_MARKER_NO, name, length);
}

gantry_fact gantry_markers_find(const gantry_markers *markers, const char *symbol) {
    size_t length = strlen(symbol);
    uint32_t number;
    if (gantry_name_index_find(&markers->yes, symbol, length, &number)) return GANTRY_FACT_YES;
    return gantry_name_index_find(&markers->no, symbol, length, &number) ? GANTRY_FACT_NO : GANTRY_FACT_UNKNOWN;
}

void gantry_markers_apply(const gantry_markers *markers, gantry_program_facts *facts) {
    for (uint32_t i = 0; i < facts->kernel_count; i++) {
        gantry_kernel_facts *kernel = &facts->kernels[i];
        gantry_fact marked = gantry_markers_find(markers, kernel->symbol);
        if (marked != GANTRY_FACT_UNKNOWN && kernel->uses_scratch != GANTRY_FACT_YES) kernel->uses_scratch = marked;
    }
}

gantry_status gantry_markers_apply_elf(const gantry_elf_file *file, gantry_arena *temporary,
                                       gantry_program_facts *facts) {
    gantry_markers markers = {0};
    size_t unread_bytes = file->source->size; /* symbols can share one long name, and must not cost more for it */
    for (uint32_t i = 0; i < file->symbol_count; i++) {
        const char *name = file->symbols[i].name;
        if (!gantry_starts_with(name, GANTRY_MARKER_YES) && !gantry_starts_with(name, GANTRY_MARKER_NO)) continue;
        size_t length = strlen(name);
        if (length > unread_bytes) return GANTRY_ELF_DAMAGED(file, "its parts overlap");
        unread_bytes -= length;
        GANTRY_TRY(gantry_markers_add(&markers, temporary, name, length));
    }
    gantry_markers_apply(&markers, facts);
    return GANTRY_OK;
}
