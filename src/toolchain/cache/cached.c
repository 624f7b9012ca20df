#include "toolchain/cache/cached.h"

#include <string.h>

#include "toolchain/cache/claim.h"
#include "toolchain/cache/dependencies.h"
#include "toolchain/cache/disk.h"
#include "toolchain/headers/copies.h"

/* Of all the library's sources, which decide how a request becomes code. */
extern const char gantry_source_digest[];

/* How long to wait for another's compile. Few take longer, and its process may be stopped in a debugger. */
enum { PATIENCE_MS = 60000 };

typedef struct job {
    const gantry_compiler *compiler;
    const gantry_compile_request *asked;
    gantry_survey survey;
    /* What the compiler gets. */
    gantry_compile_request request;
    gantry_source source;
    gantry_buffer text, copies;
} job;

static gantry_status prepare(job *work, gantry_snapshot *files) {
    GANTRY_TRY(gantry_survey_make(work->compiler, work->asked, files, &work->survey));
    work->request = *work->asked;
    work->request.headers = "";
    if (work->survey.file_count == 1) return GANTRY_OK;
    GANTRY_TRY(gantry_header_copies_make(&work->survey, &work->text, &work->copies));
    work->source = *work->asked->source;
    work->source.data = gantry_buffer_text(&work->text);
    work->source.size = work->text.size;
    work->request.source = &work->source;
    work->request.headers = gantry_buffer_text(&work->copies);
    return GANTRY_OK;
}

static void add_list(gantry_hash *hash, const char *const *list) {
    for (; *list; list++) gantry_hash_add_text(hash, *list);
    gantry_hash_add_text(hash, NULL);
}

static void add_request(gantry_hash *hash, const gantry_compile_request *request) {
    const gantry_source *source = request->source;
    gantry_hash_add_text(hash, source->path); /* it shows in __FILE__, the log and debug information */
    gantry_hash_add_field(hash, source->data, source->size);
    gantry_hash_add_field(hash, request->headers, gantry_header_copies_size(request->headers));
    add_list(hash, source->defines);
    add_list(hash, source->include_directories);
    gantry_hash_add_number(hash, request->format);
    gantry_hash_add_text(hash, request->architecture);
    gantry_hash_add_number(hash, request->flags);
    gantry_hash_add_number(hash, request->check);
    add_list(hash, request->options);
    gantry_hash_add_text(hash, request->instance);
}

static gantry_status make_key(const job *work, gantry_digest *key) {
    gantry_buffer identity = {0};
    gantry_status status = work->compiler->identify(&work->request, &identity);
    if (status == GANTRY_OK) status = gantry_buffer_check(&identity);

    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_text(&hash, gantry_source_digest);
    gantry_hash_add_field(&hash, identity.data, identity.size);
    add_request(&hash, &work->request);
    gantry_hash_add_field(&hash, &work->survey.content, sizeof work->survey.content);
    *key = gantry_hash_finish(&hash);
    gantry_buffer_free(&identity);
    return status;
}

static bool load(const gantry_digest *key, gantry_compiled *compiled) {
    compiled->from_cache =
        gantry_disk_cache_load(key, compiled) && gantry_dependencies_hold(&compiled->parts[GANTRY_PART_DEPENDENCIES]);
    if (!compiled->from_cache) gantry_compiled_free(compiled);
    return compiled->from_cache;
}

static bool are_equal(const gantry_digest *a, const gantry_digest *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* Gives the digests of the files as they are now. */
static gantry_status survey_again(const job *work, gantry_survey *now) {
    gantry_snapshot *files = gantry_snapshot_create();
    if (!files) return GANTRY_FAIL_MEMORY();
    gantry_status status = gantry_survey_make(work->compiler, work->asked, files, now);
    gantry_arena_free(&now->arena);
    gantry_snapshot_release(files);
    return status;
}

/* `key` is NULL if the result is not to be stored. */
static gantry_status compile(const job *work, const gantry_digest *key, gantry_compiled *compiled) {
    const gantry_survey *loaded = &work->survey;
    gantry_survey before, after;
    if (loaded->needs_originals) GANTRY_TRY(survey_again(work, &before));
    if (loaded->needs_originals && !are_equal(&before.content, &loaded->content))
        return GANTRY_FAIL(INVALID_PROGRAM,
                           "%s: its headers have changed since it was loaded, and the compiler must read them for "
                           "itself; load it again",
                           work->asked->source->path);

    struct timespec started = {0};
    clock_gettime(CLOCK_REALTIME, &started);
    GANTRY_TRY(work->compiler->compile(&work->request, compiled));

    /* If a file changed meanwhile, the key may not be that of what the compiler saw. */
    if (key && survey_again(work, &after) == GANTRY_OK && are_equal(&after.content, &loaded->content) &&
        (!loaded->needs_originals || are_equal(&after.stamps, &before.stamps)) &&
        gantry_dependencies_record(&compiled->parts[GANTRY_PART_DEPENDENCIES], started))
        gantry_disk_cache_store(key, compiled);
    return GANTRY_OK;
}

static gantry_status load_or_compile(const job *work, gantry_compiled *compiled) {
    if (work->request.flags & GANTRY_PROGRAM_NO_CACHE || work->survey.is_partial) return compile(work, NULL, compiled);
    gantry_digest key;
    GANTRY_TRY(make_key(work, &key));
    if (load(&key, compiled)) return GANTRY_OK;

    gantry_claim claim;
    gantry_claim_begin(&key, PATIENCE_MS, &claim);
    gantry_status status = load(&key, compiled) ? GANTRY_OK : compile(work, &key, compiled);
    gantry_claim_end(&claim);
    return status;
}

gantry_status gantry_compile_cached(const gantry_compiler *compiler, const gantry_compile_request *request,
                                    gantry_compiled *compiled) {
    gantry_snapshot *files = request->files ? gantry_snapshot_retain(request->files) : gantry_snapshot_create();
    if (!files) return GANTRY_FAIL_MEMORY();
    job work = {.compiler = compiler, .asked = request};
    gantry_status status = prepare(&work, files);
    if (status == GANTRY_OK) status = load_or_compile(&work, compiled);
    compiled->has_unknown_headers = work.survey.is_partial;
    gantry_buffer_free(&work.text);
    gantry_buffer_free(&work.copies);
    gantry_arena_free(&work.survey.arena);
    gantry_snapshot_release(files);
    return status;
}

void gantry_compiled_free(gantry_compiled *compiled) {
    for (int i = 0; i < GANTRY_PART_COUNT; i++) gantry_buffer_free(&compiled->parts[i]);
    compiled->from_cache = false;
}
