#include "model/amd.h"

#include <string.h>

#include "base/numbers.h"

static const struct {
    const char *name, *processors;
} families[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx942 gfx950"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"},
};

static bool has_word(const char *list, const char *separator, const char *word, size_t length) {
    for (size_t step; *list; list += step + (list[step] != '\0')) {
        step = strcspn(list, separator);
        if (step == length && memcmp(list, word, length) == 0) return true;
    }
    return false;
}

bool gantry_amd_target_is_among(const char *target, const char *processors) {
    return has_word(processors, " ", target, strcspn(target, ":"));
}

int gantry_amd_target_fit(const char *target, const char *device) {
    enum { FAMILY = 1, PROCESSOR = 1000 };
    size_t length = strcspn(target, ":");
    int fit = length == strcspn(device, ":") && memcmp(target, device, length) == 0 ? PROCESSOR : 0;
    for (size_t i = 0; i < GANTRY_COUNT_OF(families); i++)
        if (gantry_amd_target_is_among(target, families[i].name) &&
            gantry_amd_target_is_among(device, families[i].processors))
            fit = FAMILY;
    for (target += length; fit && *target; target += length) {
        length = strcspn(++target, ":");
        if (has_word(device, ":", target, length))
            fit++;
        else if (length && memmem(device, strlen(device), target - 1, length))
            fit = 0; /* the same name, with the other sign */
    }
    return fit;
}
