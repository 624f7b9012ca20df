#include "backend/common/entries.h"

#include "base/buffer.h"
#include "plan/residency.h"

gantry_status gantry_entries_open(gantry_kernel_facts *facts, gantry_entry_opener *open, void *function) {
    gantry_kernel_facts found[GANTRY_ENTRY_COUNT];
    for (gantry_entry entry = 0; entry < gantry_entry_count(facts->kind); entry++) {
        gantry_buffer symbol = {0};
        if (facts->kind != GANTRY_KERNEL_NATIVE) gantry_buffer_format(&symbol, "gantry_%s_", gantry_entry_name(entry));
        gantry_buffer_append_text(&symbol, facts->symbol);
        found[entry] = *facts;
        gantry_status status = symbol.failed ? GANTRY_FAIL_MEMORY() : open(function, entry, symbol.data, &found[entry]);
        gantry_buffer_free(&symbol);
        GANTRY_TRY(status);
    }
    gantry_residency_merge_entries(found, facts);
    return GANTRY_OK;
}
