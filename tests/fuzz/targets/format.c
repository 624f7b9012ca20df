#include "formats/text/skim.h"
#include "fuzz/harness.h"
#include "toolchain/detect.h"

/* The compile cache skims the same text for the headers that it names. */
gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)arena, (void)facts;
    gantry_skimmer skimmer;
    if (gantry_skimmer_begin(&skimmer, source->data, source->size) == GANTRY_OK)
        while (gantry_skimmer_next_header(&skimmer).kind != GANTRY_SKIM_END) continue;
    gantry_skimmer_free(&skimmer);
    gantry_format format;
    return gantry_format_detect(source, &format);
}
