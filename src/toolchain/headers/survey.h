/* Every file of the user's that a vendor's compiler could include for a request, found without running it. */
#ifndef GANTRY_TOOLCHAIN_HEADERS_SURVEY_H
#define GANTRY_TOOLCHAIN_HEADERS_SURVEY_H

#include "toolchain/compiler.h"

/* A place where one file names another. */
typedef struct gantry_inclusion {
    size_t start, end; /* of the name, with its quotes or brackets */
    uint32_t file;
    bool is_neighbour; /* it was found beside its includer */
} gantry_inclusion;

typedef struct gantry_surveyed_file {
    const char *path, *data;
    size_t size;
    gantry_inclusion *inclusions;
    uint32_t inclusion_count;
} gantry_surveyed_file;

typedef struct gantry_survey {
    gantry_arena arena;
    gantry_surveyed_file *files; /* the source, and then its headers */
    uint32_t file_count;
    /* There may be more: a macro names a header, options come from a file, or a header can't be read. */
    bool is_partial;
    /* The compiler must find the headers for itself: the survey is partial, or the place where a header is found
     * matters, as for a system folder or #include_next. */
    bool needs_originals;
    gantry_digest content; /* which of the files exist, and what they hold */
    gantry_digest stamps;
} gantry_survey;

/* Those from which GCC takes folders. The list ends with NULL. */
extern const char *const gantry_folder_variables[];

/* Follows every include, whatever conditions surround it, into every folder where it could be found. A header that is
 * in none of them belongs to the compiler. The caller frees the survey's arena either way. */
gantry_status gantry_survey_make(const gantry_compiler *compiler, const gantry_compile_request *request,
                                 gantry_snapshot *snapshot, gantry_survey *survey);

/* Brings into the request's snapshot the headers that portable source could include for any target. */
gantry_status gantry_survey_portable(const gantry_compile_request *request);

#endif
