#include "compile/cached.h"

#include <string.h>

#include "compile/claim.h"
#include "compile/disk_cache.h"
#include "compile/includes.h"

/* How long to wait for another's compile. Few take longer, and its process may be stopped in a debugger. */
enum { PATIENCE_MS = 60000 };

static void add_list(gantry_hash *hash, const char *const *list) {
    for (; *list; list++) gantry_hash_add_text(hash, *list);
    gantry_hash_add_text(hash, NULL);
}

static void add_request(gantry_hash *hash, const gantry_compile_request *request) {
    const gantry_source *source = request->source;
    gantry_hash_add_text(hash, source->path); /* it shows in __FILE__, the log and debug information */
    gantry_hash_add_field(hash, source->data, source->size);
    add_list(hash, source->defines);
    add_list(hash, source->include_directories);
    gantry_hash_add_number(hash, request->format);
    gantry_hash_add_text(hash, request->architecture);
    gantry_hash_add_number(hash, request->flags);
    gantry_hash_add_number(hash, request->check);
    add_list(hash, request->options);
    gantry_hash_add_text(hash, request->instance);
}

static gantry_status make_key(const gantry_compiler *compiler, const gantry_compile_request *request,
                              const gantry_include_state *includes, gantry_digest *key) {
    gantry_buffer identity = {0};
    gantry_status status = compiler->identify(request, &identity);
    if (status == GANTRY_OK) status = gantry_buffer_check(&identity);

    /* Gantry's version stands for the way in which a back end turns a request into its compiler's options. */
    const uint32_t version[] = {GANTRY_VERSION_MAJOR, GANTRY_VERSION_MINOR, GANTRY_VERSION_PATCH};
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_field(&hash, version, sizeof version);
    gantry_hash_add_field(&hash, identity.data, identity.size);
    add_request(&hash, request);
    gantry_hash_add_field(&hash, &includes->content, sizeof includes->content);
    *key = gantry_hash_finish(&hash);
    gantry_buffer_free(&identity);
    return status;
}

static bool load(const gantry_digest *key, gantry_compiled *compiled) {
    compiled->from_cache = gantry_disk_cache_load(key, compiled);
    if (!compiled->from_cache) gantry_compiled_free(compiled);
    return compiled->from_cache;
}

static gantry_status compile_and_store(const gantry_compiler *compiler, const gantry_compile_request *request,
                                       const gantry_include_state *before, const gantry_digest *key,
                                       gantry_compiled *compiled) {
    GANTRY_TRY(compiler->compile(request, compiled));

    /* The compiler read the headers itself. If one changed meanwhile, the key may not be that of what it read. */
    gantry_include_state after;
    if (gantry_includes_survey(request, &after) && memcmp(before, &after, sizeof after) == 0)
        gantry_disk_cache_store(key, compiled);
    return GANTRY_OK;
}

gantry_status gantry_compile_cached(const gantry_compiler *compiler, const gantry_compile_request *request,
                                    gantry_compiled *compiled) {
    gantry_include_state includes;
    if (request->flags & GANTRY_PROGRAM_NO_CACHE || !gantry_includes_survey(request, &includes))
        return compiler->compile(request, compiled);

    gantry_digest key;
    GANTRY_TRY(make_key(compiler, request, &includes, &key));
    if (load(&key, compiled)) return GANTRY_OK;

    gantry_claim claim;
    gantry_claim_begin(&key, PATIENCE_MS, &claim);
    gantry_status status =
        load(&key, compiled) ? GANTRY_OK : compile_and_store(compiler, request, &includes, &key, compiled);
    gantry_claim_end(&claim);
    return status;
}

void gantry_compiled_free(gantry_compiled *compiled) {
    for (int i = 0; i < GANTRY_PART_COUNT; i++) gantry_buffer_free(&compiled->parts[i]);
    compiled->from_cache = false;
}
