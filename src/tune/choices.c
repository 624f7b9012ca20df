#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "tune/search.h"

enum { MAX_COMBINATIONS = 4096 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

static uint32_t count_values(const char *choice) {
    uint32_t count = 1;
    for (; *choice; choice++) count += *choice == ',';
    return count;
}

/* Gives the length of its longest define. */
static gantry_status check_choice(const char *choice, size_t *longest) {
    size_t name = strspn(choice, NAME_CHARACTERS);
    bool good = name > 0 && (*choice < '0' || *choice > '9') && choice[name] == '=';
    for (const char *at = choice; *at; at++) good &= (unsigned char)*at > ' ';
    *longest = 0;
    for (const char *value = choice + name; good && *value;) {
        size_t length = strcspn(++value, ",");
        good = length > 0;
        *longest = gantry_max(*longest, name + 1 + length);
        value += length;
    }
    if (good) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT, "'%s' is not a choice of values, such as TILE=8,16,32, with no spaces",
                       choice);
}

gantry_status gantry_choices_count(const char *const *choices, uint32_t *count) {
    uint64_t combinations = 1, bytes = 0;
    *count = 0;
    for (size_t i = 0; choices && choices[i]; i++) {
        size_t longest, name = strcspn(choices[i], "=");
        GANTRY_TRY(check_choice(choices[i], &longest));
        for (size_t j = 0; j < i; j++)
            if (strncmp(choices[i], choices[j], name + 1) == 0)
                return GANTRY_FAIL(INVALID_ARGUMENT, "%.*s has two lists of values", (int)name, choices[i]);
        combinations *= count_values(choices[i]);
        bytes += longest + 1;
        if (combinations > MAX_COMBINATIONS)
            return GANTRY_FAIL(INVALID_ARGUMENT, "the values make more than %d combinations", MAX_COMBINATIONS);
        if (bytes > GANTRY_TUNING_DEFINES_BYTES)
            return GANTRY_FAIL(INVALID_ARGUMENT, "a combination of values is longer than %d characters",
                               GANTRY_TUNING_DEFINES_BYTES - 1);
        *count = (uint32_t)combinations;
    }
    return GANTRY_OK;
}

void gantry_choices_get(const char *const *choices, uint32_t index, char defines[GANTRY_TUNING_DEFINES_BYTES]) {
    for (size_t used = 0; *choices; choices++, used = strlen(defines)) {
        uint32_t count = count_values(*choices);
        size_t name = strcspn(*choices, "=");
        const char *value = *choices + name + 1;
        for (uint32_t skipped = 0; skipped < index % count; skipped++) value += strcspn(value, ",") + 1;
        index /= count;
        snprintf(defines + used, GANTRY_TUNING_DEFINES_BYTES - used, "%s%.*s=%.*s", used ? " " : "", (int)name,
                 *choices, (int)strcspn(value, ","), value);
    }
}
