#include "tune/store/store.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"

enum {
    FORMAT_VERSION = 1,
    MAX_FILE_BYTES = 16 << 20,
    NAME_BYTES = GANTRY_DIGEST_TEXT_BYTES + sizeof GANTRY_TUNING_SUFFIX,
    CHECKSUM_DIGITS = 8
};

const gantry_folder_place gantry_tuning_place = {"GANTRY_TUNING_DIR", "XDG_DATA_HOME", ".local/share", "gantry/tuning"};

/* ---- A kernel's tunings ------------------------------------------------------------------------------------------ */

static bool is_for(const gantry_tuning *tuning, uint32_t units, gantry_size_class size_class) {
    return tuning->units == units && memcmp(&tuning->tuned.size_class, &size_class, sizeof size_class) == 0;
}

static bool has_group_size(const gantry_tuning *tuning, const uint32_t size[3]) {
    for (int d = 0; d < 3; d++)
        if (tuning->tuned.shape.group_size[d] != (size[d] ? size[d] : 1)) return false;
    return true;
}

static bool replaces(const gantry_tuning *added, const gantry_tuning *old) {
    return is_for(old, added->units, added->tuned.size_class) && old->size_given == added->size_given &&
           (!added->size_given || has_group_size(old, added->tuned.shape.group_size));
}

gantry_status gantry_tunings_add(gantry_tunings *tunings, const gantry_tuning *added) {
    gantry_tuning *items = gantry_heap_resize(tunings->items, (size_t)tunings->count + 1, sizeof *items);
    if (!items) return GANTRY_FAIL_MEMORY();
    uint32_t count = 0;
    for (uint32_t i = 0; i < tunings->count; i++)
        if (!replaces(added, &items[i])) items[count++] = items[i];
    items[count++] = *added;
    *tunings = (gantry_tunings){items, count};
    return GANTRY_OK;
}

const gantry_tuned_shape *gantry_tunings_find(const gantry_tunings *tunings, uint32_t units,
                                              const gantry_launch_desc *launch) {
    if (tunings->count == 0 || launch->extent.kind != GANTRY_EXTENT_RANGE) return NULL;
    gantry_size_class size_class = gantry_size_class_of(launch->extent.size);
    for (uint32_t i = tunings->count; i-- > 0;) {
        const gantry_tuning *tuning = &tunings->items[i];
        bool applies = launch->group_size[0] ? has_group_size(tuning, launch->group_size) : !tuning->size_given;
        if (applies && is_for(tuning, units, size_class)) return &tuning->tuned;
    }
    return NULL;
}

/* ---- Identities -------------------------------------------------------------------------------------------------- */

/* In sorted order, so that whoever writes the winning defines among their own finds the winning shape. */
static void add_set(gantry_hash *hash, const char *const *list) {
    const char *last = NULL;
    do {
        const char *next = NULL;
        for (const char *const *item = list; *item; item++)
            if ((!last || strcmp(*item, last) > 0) && (!next || strcmp(*item, next) < 0)) next = *item;
        gantry_hash_add_text(hash, last = next);
    } while (last);
}

gantry_digest gantry_tuning_identify_program(const gantry_compile_request *request, const gantry_artifact *artifact) {
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_field(&hash, request->source->data, request->source->size);
    add_set(&hash, request->source->defines);
    gantry_hash_add_number(&hash, request->flags & ~(uint32_t)GANTRY_PROGRAM_NO_CACHE);
    gantry_hash_add_list(&hash, request->options);
    if (request->check) gantry_hash_add_number(&hash, request->check); /* checked code has a speed of its own */
    gantry_snapshot_hash_record(&artifact->parts[GANTRY_PART_INPUTS], &hash);
    gantry_source code = gantry_artifact_ptx(artifact);
    if (!code.size) code = gantry_artifact_part(artifact, GANTRY_PART_CODE);
    if (artifact->has_unknown_headers) gantry_hash_add_field(&hash, code.data, code.size);
    return gantry_hash_finish(&hash);
}

uint64_t gantry_tuning_identify_search(const gantry_launch_desc *launch, const gantry_tune_options *options) {
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_number(&hash, launch->extent.kind);
    gantry_hash_add_number(&hash, launch->flags);
    for (int d = 0; d < 3; d++) {
        gantry_hash_add_number(&hash, launch->group_size[d] ? launch->group_size[d] : launch->group_size[0] != 0);
        gantry_hash_add_number(&hash, launch->cluster_size[d] ? launch->cluster_size[d] : 1);
    }
    gantry_hash_add_number(&hash, launch->scratch_bytes);
    gantry_hash_add_number(&hash, launch->scratch_bytes_per_item);
    gantry_hash_add_list(&hash, options->define_choices);
    uint64_t tolerance;
    memcpy(&tolerance, &options->tolerance, sizeof tolerance);
    gantry_hash_add_number(&hash, tolerance);
    gantry_hash_add_number(&hash, options->float_size);
    gantry_digest digest = gantry_hash_finish(&hash);
    uint64_t search = 0;
    for (size_t i = 0; i < sizeof search; i++) search = search << 8 | digest.bytes[i];
    return search;
}

static void name_file(const gantry_tuning_key *key, char name[NAME_BYTES]) {
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_text(&hash, key->device->description);
    gantry_hash_add_text(&hash, key->device->architecture);
    gantry_hash_add_text(&hash, key->device->driver);
    gantry_hash_add_field(&hash, key->program, sizeof *key->program);
    gantry_hash_add_text(&hash, key->symbol);
    gantry_digest digest = gantry_hash_finish(&hash);
    gantry_digest_format(&digest, name);
    memcpy(name + GANTRY_DIGEST_TEXT_BYTES - 1, GANTRY_TUNING_SUFFIX, sizeof GANTRY_TUNING_SUFFIX);
}

/* ---- Lines ------------------------------------------------------------------------------------------------------- */

static void format_checksum(const char *text, char checksum[GANTRY_DIGEST_TEXT_BYTES]) {
    gantry_digest digest = gantry_digest_of(text, strlen(text));
    gantry_digest_format(&digest, checksum);
    checksum[CHECKSUM_DIGITS] = '\0';
}

static void append_record(gantry_buffer *text, const gantry_tuning_record *record) {
    const gantry_tuning *tuning = &record->tuning;
    const uint8_t *size = tuning->tuned.size_class.log2_size;
    const gantry_launch_shape *shape = &tuning->tuned.shape;
    const char *kind = tuning->size_given ? "items" : "shape";
    char line[2 * GANTRY_TUNING_DEFINES_BYTES], checksum[GANTRY_DIGEST_TEXT_BYTES];
    snprintf(line, sizeof line,
             "%s units=%" PRIu32 " class=%d,%d,%d search=%016" PRIx64 " group=%" PRIu32 ",%" PRIu32 ",%" PRIu32
             " items=%" PRIu32 " budget=%" PRIu64 " time=%" PRIu64 " untuned=%" PRIu64 " defines=%s",
             record->applies ? kind : "values", tuning->units, size[0], size[1], size[2], record->search,
             shape->group_size[0], shape->group_size[1], shape->group_size[2], shape->items_per_thread, record->budget,
             record->nanoseconds, record->untuned_nanoseconds, record->defines);
    format_checksum(line, checksum);
    gantry_buffer_format(text, "%s %s\n", checksum, line);
}

/* Each of these steps over what it reads. `*at` becomes NULL, and stays so, once the text is not as expected. */
static void expect(const char **at, const char *text) {
    if (*at) *at = strncmp(*at, text, strlen(text)) == 0 ? *at + strlen(text) : NULL;
}

static uint64_t read_number(const char **at, const char *label, int base, uint64_t most) {
    expect(at, label);
    /* strtoull would skip the end of a line that was cut short, and read the next one's checksum. */
    if (*at && !isxdigit((unsigned char)**at)) *at = NULL;
    if (!*at) return 0;
    char *end;
    uint64_t number = strtoull(*at, &end, base);
    *at = end > *at && number <= most ? end : NULL;
    return number;
}

static bool parse_record(const char *line, gantry_tuning_record *record) {
    char checksum[GANTRY_DIGEST_TEXT_BYTES];
    if (strcspn(line, " ") != CHECKSUM_DIGITS || !line[CHECKSUM_DIGITS]) return false;
    const char *at = line + CHECKSUM_DIGITS + 1;
    format_checksum(at, checksum);
    if (memcmp(line, checksum, CHECKSUM_DIGITS) != 0) return false;

    gantry_tuning *tuning = &record->tuning;
    gantry_launch_shape *shape = &tuning->tuned.shape;
    tuning->size_given = *at == 'i';
    record->applies = *at != 'v';
    expect(&at, !record->applies ? "values" : tuning->size_given ? "items" : "shape");
    tuning->units = (uint32_t)read_number(&at, " units=", 10, UINT32_MAX);
    for (int d = 0; d < 3; d++)
        tuning->tuned.size_class.log2_size[d] = (uint8_t)read_number(&at, d ? "," : " class=", 10, 64);
    record->search = read_number(&at, " search=", 16, UINT64_MAX);
    for (int d = 0; d < 3; d++) shape->group_size[d] = (uint32_t)read_number(&at, d ? "," : " group=", 10, UINT32_MAX);
    shape->items_per_thread = (uint32_t)read_number(&at, " items=", 10, UINT32_MAX);
    record->budget = read_number(&at, " budget=", 10, UINT64_MAX);
    record->nanoseconds = read_number(&at, " time=", 10, UINT64_MAX);
    record->untuned_nanoseconds = read_number(&at, " untuned=", 10, UINT64_MAX);
    expect(&at, " defines=");
    if (!at || strlen(at) >= sizeof record->defines) return false;
    memcpy(record->defines, at, strlen(at) + 1);
    return true;
}

/* Ends each line that it passes with a NUL. */
static bool next_record(gantry_buffer *content, size_t *offset, gantry_tuning_record *record) {
    while (*offset < content->size) {
        char *line = content->data + *offset, *end = memchr(line, '\n', content->size - *offset);
        if (!end) return false;
        *end = '\0';
        *offset += (size_t)(end - line) + 1;
        if (parse_record(line, record)) return true;
    }
    return false;
}

/* ---- Files ------------------------------------------------------------------------------------------------------- */

/* False, with nothing read, for a file of a later version. One whose heading is damaged still has good lines. */
static bool read_file(const gantry_tuning_key *key, gantry_buffer *content) {
    if (!key->program) return false;
    char name[NAME_BYTES];
    name_file(key, name);
    bool readable = gantry_private_folder_read(&gantry_tuning_place, name, MAX_FILE_BYTES, content);
    const char *at = gantry_buffer_text(content);
    if (readable && read_number(&at, GANTRY_TUNING_HEADING, 10, UINT64_MAX) <= FORMAT_VERSION) return true;
    gantry_buffer_free(content);
    return false;
}

gantry_status gantry_tuning_load(const gantry_tuning_key *key, gantry_tunings *tunings) {
    gantry_buffer content = {0};
    if (!read_file(key, &content)) return GANTRY_OK;
    gantry_tuning_record record;
    gantry_status status = GANTRY_OK;
    for (size_t offset = 0; status == GANTRY_OK && next_record(&content, &offset, &record);)
        if (record.applies) status = gantry_tunings_add(tunings, &record.tuning);
    gantry_buffer_free(&content);
    return status;
}

bool gantry_tuning_recall(const gantry_tuning_key *key, gantry_tuning_record *record) {
    gantry_buffer content = {0};
    if (!read_file(key, &content)) return false;
    gantry_tuning_record read;
    bool found = false;
    for (size_t offset = 0; next_record(&content, &offset, &read);) {
        if (read.search != record->search ||
            !is_for(&read.tuning, record->tuning.units, record->tuning.tuned.size_class))
            continue;
        *record = read;
        found = true;
    }
    gantry_buffer_free(&content);
    return found;
}

bool gantry_tuning_store(const gantry_tuning_key *key, const gantry_tuning_record *record) {
    if (!key->program) return false;
    char name[NAME_BYTES];
    name_file(key, name);
    /* Making the file first tells one that is new from one that can't be read, which must be left alone. */
    gantry_buffer content = {0}, text = {0};
    if (!gantry_private_folder_append(&gantry_tuning_place, name, "", 0) || !read_file(key, &content)) return false;

    const gantry_device_facts *device = key->device;
    if (content.size == 0)
        gantry_buffer_format(&text, GANTRY_TUNING_HEADING "%d\n# %s on %s, %s, %s\n", FORMAT_VERSION, key->symbol,
                             device->description, device->architecture, device->driver);
    else if (content.data[content.size - 1] != '\n')
        gantry_buffer_append_text(&text, "\n");
    append_record(&text, record);
    bool stored = !text.failed && content.size + text.size <= MAX_FILE_BYTES &&
                  gantry_private_folder_append(&gantry_tuning_place, name, text.data, text.size);
    gantry_buffer_free(&content);
    gantry_buffer_free(&text);
    return stored;
}
