#include "check/cpu/tally.h"

#include <stdlib.h>
#include <string.h>

static int compare(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static int compare_items(const gantry_finding *left, const gantry_finding *right) {
    int order = 0;
    for (int d = 2; d >= 0 && !order; d--) order = compare(left->group[d], right->group[d]);
    for (int d = 2; d >= 0 && !order; d--) order = compare(left->item[d], right->item[d]);
    return order;
}

void gantry_cpu_tally_add(gantry_cpu_tally *tally, const gantry_finding *finding) {
    pthread_mutex_lock(&tally->mutex);
    gantry_finding *kept = tally->findings, *end = kept + tally->count;
    while (kept < end && (kept->kind != finding->kind || kept->site != finding->site)) kept++;
    if (kept < tally->findings + GANTRY_CPU_TALLY_FINDINGS) {
        uint64_t count = kept->count + 1;
        if (kept == end || compare_items(finding, kept) < 0) *kept = *finding;
        kept->count = count;
        tally->count += kept == end;
    }
    pthread_mutex_unlock(&tally->mutex);
}

/* The first gives the error its reason, so causes come before their effects: a barrier that was missed makes races. */
static int rank(const gantry_finding *finding) {
    return finding->kind == GANTRY_FINDING_UNWRITTEN ? 2 : finding->kind == GANTRY_FINDING_RACE;
}

static int compare_findings(const void *left, const void *right) {
    const gantry_finding *first = left, *second = right;
    return rank(first) != rank(second) ? rank(first) - rank(second) : compare(first->site, second->site);
}

/* Items run in order, so one side of a race often reads what the other has yet to write. That is not a second fault. */
void gantry_cpu_tally_publish(gantry_cpu_tally *tally, const gantry_launch_check *check) {
    qsort(tally->findings, tally->count, sizeof *tally->findings, compare_findings);
    gantry_finding *slot = check->log, *end = slot + GANTRY_LOG_FINDINGS;
    bool raced = false;
    for (const gantry_finding *finding = tally->findings; finding < tally->findings + tally->count; finding++) {
        raced |= finding->kind == GANTRY_FINDING_RACE;
        while (slot < end && __atomic_load_n(&slot->launch, __ATOMIC_ACQUIRE)) slot++;
        if (slot == end || (raced && finding->kind == GANTRY_FINDING_UNWRITTEN)) return;
        memcpy(&slot->address, &finding->address, sizeof *slot - offsetof(gantry_finding, address));
        __atomic_store_n(&slot->launch, check->launch, __ATOMIC_RELEASE);
    }
}
