#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/sized.h"
#include "toolchain/cache/disk.h"
#include "tune/store/store.h"

typedef struct entry_kind {
    const gantry_folder_place *place;
    const char *suffix; /* of the name, after a digest */
    const char *magic;  /* at the start of the content */
} entry_kind;

static const entry_kind compiled = {&gantry_cache_place, "", GANTRY_CACHE_MAGIC};
static const entry_kind tuned = {&gantry_tuning_place, GANTRY_TUNING_SUFFIX, GANTRY_TUNING_HEADING};

static gantry_status visit_entries(const entry_kind *kind, DIR *listing, bool remove, gantry_folder_info *info) {
    for (const struct dirent *file; (file = readdir(listing));) {
        struct stat status;
        if (!gantry_private_folder_is_named(file->d_name, kind->suffix) ||
            !gantry_private_folder_begins_with(dirfd(listing), file->d_name, kind->magic, &status))
            continue;
        if (remove && unlinkat(dirfd(listing), file->d_name, 0) != 0 && errno != ENOENT)
            return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot delete %s/%s: %s", info->path, file->d_name,
                                         strerror(errno));
        info->entries++;
        info->bytes += (uint64_t)status.st_size;
    }
    return GANTRY_OK;
}

static gantry_status survey(const entry_kind *kind, bool remove, gantry_folder_info *result) {
    gantry_folder_info info = {0};
    GANTRY_TRY(GANTRY_SIZED_WRITE(gantry_folder_info, &info, result)); /* a bad struct deletes nothing */
    gantry_buffer path = {0};
    bool named = gantry_private_folder_find(kind->place, &path);
    gantry_status status = gantry_buffer_check(&path);
    snprintf(info.path, sizeof info.path, "%s", gantry_buffer_text(&path));
    gantry_buffer_free(&path);
    GANTRY_TRY(status);

    DIR *listing = named ? gantry_private_folder_list(kind->place) : NULL;
    info.ignored = !named || (!listing && errno != ENOENT);
    if (listing) {
        status = visit_entries(kind, listing, remove, &info);
        closedir(listing);
    }
    return status == GANTRY_OK ? GANTRY_SIZED_WRITE(gantry_folder_info, &info, result) : status;
}

gantry_status gantry_cache_get_info(gantry_folder_info *info) {
    return survey(&compiled, false, info);
}

gantry_status gantry_tuning_get_info(gantry_folder_info *info) {
    return survey(&tuned, false, info);
}

gantry_status gantry_cache_clear(gantry_folder_info *removed) {
    gantry_folder_info unwanted = GANTRY_INIT(gantry_folder_info);
    return survey(&compiled, true, removed ? removed : &unwanted);
}
