#include "core/registry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "core/object.h"
#include "core/sized.h"

/* Best first. */
static const struct registered {
    const char *name;
    const gantry_backend *backend;
} backends[] = {
    {"cuda", &gantry_cuda_backend},     {"hip", &gantry_hip_backend}, {"level-zero", &gantry_level_zero_backend},
    {"opencl", &gantry_opencl_backend}, {"cpu", &gantry_cpu_backend},
};

/* Intel's compiler comes first, since it starts no driver, and the SPIR-V that it gives tells more. */
static const gantry_compiler *find_opencl_c_compiler(const gantry_compile_request *request) {
    gantry_buffer identity = {0};
    gantry_status status = gantry_level_zero_spirv_compiler.identify(request, &identity);
    gantry_buffer_free(&identity);
    return status == GANTRY_OK ? &gantry_level_zero_spirv_compiler : gantry_opencl_backend.compiler;
}

const gantry_compiler *gantry_registry_compiler(const gantry_compile_request *request) {
    switch (request->format) {
    case GANTRY_FORMAT_CUDA: return &gantry_cuda_compiler;
    case GANTRY_FORMAT_HIP: return &gantry_hip_compiler;
    case GANTRY_FORMAT_OPENCL: return find_opencl_c_compiler(request);
    default: return NULL;
    }
}

static gantry_status describe(const struct registered *registered, uint32_t index, gantry_device_address *address) {
    *address = (gantry_device_address){registered->name, registered->backend, index, .facts = {.name = ""}};
    return registered->backend->device_describe(index, &address->facts);
}

/* An absent back end has one entry, which says why. */
static uint32_t count_entries(const struct registered *registered) {
    uint32_t count;
    return registered->backend->device_count(&count) == GANTRY_OK ? count : 1;
}

gantry_status gantry_device_count_entries(uint32_t *count) {
    GANTRY_REQUIRE_OUTPUT(count);
    for (size_t i = 0; i < GANTRY_COUNT_OF(backends); i++) *count += count_entries(&backends[i]);
    return GANTRY_OK;
}

static gantry_device_entry make_entry(const struct registered *registered, uint32_t index) {
    gantry_device_entry entry = GANTRY_INIT(gantry_device_entry);
    gantry_device_address address = {0};
    uint32_t count;
    entry.available =
        registered->backend->device_count(&count) == GANTRY_OK && describe(registered, index, &address) == GANTRY_OK;
    snprintf(entry.name, sizeof entry.name, "%s", address.backend ? address.facts.name : registered->name);
    snprintf(entry.description, sizeof entry.description, "%s",
             entry.available ? address.facts.description : gantry_last_error()->message);
    return entry;
}

gantry_status gantry_device_get_entry(uint32_t index, gantry_device_entry *entry) {
    uint32_t first = 0;
    for (size_t i = 0; i < GANTRY_COUNT_OF(backends); i++) {
        uint32_t count = count_entries(&backends[i]);
        if (index - first < count) {
            gantry_device_entry found = make_entry(&backends[i], index - first);
            return GANTRY_SIZED_WRITE(gantry_device_entry, &found, entry);
        }
        first += count;
    }
    return GANTRY_FAIL(INVALID_ARGUMENT, "device entry %" PRIu32 " of %" PRIu32, index, first);
}

/* Counts the back end's devices that can be the default, and stops with `address` at the one of number `wanted`. */
static uint32_t count_candidates(const struct registered *registered, uint32_t wanted, gantry_device_address *address) {
    uint32_t count, found = 0;
    if (registered->backend->device_count(&count) != GANTRY_OK) return 0;
    for (uint32_t index = 0; index < count && found <= wanted; index++)
        found += describe(registered, index, address) == GANTRY_OK && !address->facts.on_cpu && !address->facts.profile;
    return found;
}

enum { MAX_DIGITS = 9 };

/* Innermost first. Slurm often starts one mpirun, torchrun or Flux on a node, and all their processes inherit its
 * number. */
static const char *const rank_variables[] = {
    "LOCAL_RANK",                 /* torchrun */
    "OMPI_COMM_WORLD_LOCAL_RANK", /* Open MPI */
    "MV2_COMM_WORLD_LOCAL_RANK",  /* MVAPICH */
    "MPI_LOCALRANKID",            /* MPICH */
    "PALS_LOCAL_RANKID",          /* HPE's mpiexec */
    "FLUX_TASK_LOCAL_ID",
    "JSM_NAMESPACE_LOCAL_RANK", /* IBM's jsrun */
    "SLURM_LOCALID",
};

/* This process's number among those that a launcher started on this node, or 0 if none announces one. */
static gantry_status find_local_rank(uint32_t *rank) {
    *rank = 0;
    for (size_t i = 0; i < GANTRY_COUNT_OF(rank_variables); i++) {
        const char *text = getenv(rank_variables[i]);
        if (!text || !*text || strcmp(text, "-1") == 0) continue; /* PyTorch's scripts write -1 for "none" */
        size_t digits = strspn(text, "0123456789");
        if (text[digits] || digits > MAX_DIGITS)
            return GANTRY_FAIL(DEVICE_NOT_FOUND, "%s is '%s', which is not a local rank; unset it, or name a device",
                               rank_variables[i], text);
        *rank = (uint32_t)strtoul(text, NULL, 10);
        break;
    }
    return GANTRY_OK;
}

/* Ranks share devices where there are too few, as when a launcher shows each process only its own. */
static bool find_for_rank(const struct registered *registered, uint32_t rank, gantry_device_address *address) {
    uint32_t found = count_candidates(registered, rank, address);
    return found > rank || (found > 0 && count_candidates(registered, rank % found, address) > rank % found);
}

/* The back end's name alone stands for its first device. */
static gantry_status find_in(const struct registered *registered, const char *name, gantry_device_address *address) {
    uint32_t count;
    if (registered->backend->device_count(&count) != GANTRY_OK)
        return GANTRY_FAIL_WITH_CODE(DEVICE_NOT_FOUND, gantry_last_error()->vendor_code, "no device '%s': %s", name,
                                     gantry_last_error()->message);
    char names[256] = "";
    for (uint32_t index = 0; index < count; index++) {
        gantry_status status = describe(registered, index, address);
        if (strcmp(name, address->facts.name) == 0 || strcmp(name, registered->name) == 0) return status;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", index ? ", " : "", address->facts.name);
    }
    return GANTRY_FAIL(DEVICE_NOT_FOUND, "no device '%s'; this back end has %s", name, names);
}

gantry_status gantry_registry_find(const char *name, gantry_device_address *address) {
    size_t length = strcspn(name, ":");
    for (size_t i = 0; i < GANTRY_COUNT_OF(backends); i++)
        if (strlen(backends[i].name) == length && strncmp(name, backends[i].name, length) == 0)
            return find_in(&backends[i], name, address);
    return GANTRY_FAIL(DEVICE_NOT_FOUND, "no device '%s'; names look like cpu, cpu:h100 and cuda:0", name);
}

gantry_status gantry_registry_find_default(const char *preferred, gantry_device_address *address) {
    if (preferred && strchr(preferred, ':')) return gantry_registry_find(preferred, address);
    uint32_t rank;
    GANTRY_TRY(find_local_rank(&rank));
    for (size_t i = 0; i < GANTRY_COUNT_OF(backends); i++)
        if ((!preferred || strcmp(preferred, backends[i].name) == 0) && find_for_rank(&backends[i], rank, address))
            return GANTRY_OK;
    if (preferred) return gantry_registry_find(preferred, address);
    return GANTRY_FAIL(DEVICE_NOT_FOUND, "no device can be used: %s", gantry_last_error()->message);
}
