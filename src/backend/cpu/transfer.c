#include "backend/cpu/transfer.h"

#include <string.h>

#include "base/numbers.h"

enum { BLOCK_BYTES = 256 << 10 };

static void fill(char *destination, uint64_t bytes, const gantry_cpu_transfer *transfer) {
    char pattern[sizeof transfer->pattern];
    memcpy(pattern, transfer->pattern, sizeof pattern);
    if (memcmp(pattern, pattern + 1, sizeof pattern - 1) == 0) {
        memset(destination, pattern[0], bytes);
        return;
    }
    for (; bytes >= sizeof pattern; bytes -= sizeof pattern, destination += sizeof pattern)
        memcpy(destination, pattern, sizeof pattern);
    memcpy(destination, pattern, bytes);
}

static void run_blocks(void *context, uint32_t thread, uint64_t first, uint64_t count) {
    (void)thread;
    const gantry_cpu_transfer *transfer = context;
    uint64_t start = first * BLOCK_BYTES, bytes = gantry_min(count * BLOCK_BYTES, transfer->bytes - start);
    if (transfer->source)
        memcpy(transfer->destination + start, transfer->source + start, bytes);
    else
        fill(transfer->destination + start, bytes, transfer);
}

void gantry_cpu_transfer_run(gantry_cpu_transfer *transfer, gantry_cpu_team *team) {
    gantry_cpu_loop loop = {.run = run_blocks,
                            .context = transfer,
                            .units = gantry_divide_up(transfer->bytes, BLOCK_BYTES),
                            .kind = (uintptr_t)run_blocks};
    gantry_cpu_team_split(team, &loop);
}
