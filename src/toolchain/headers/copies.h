/* Giving a vendor's compiler copies of the user's headers, under names that nothing else has. It then reads what the
 * program's snapshot holds, whatever became of the files, and its own order of search plays no part. Each copy names
 * its original for messages, and has no byte-order mark, which NVRTC refuses.
 *
 * A list of copies is a name and a text for each, all ending with a NUL, and then an empty name. */
#ifndef GANTRY_TOOLCHAIN_HEADERS_COPIES_H
#define GANTRY_TOOLCHAIN_HEADERS_COPIES_H

#include "base/work_folder.h"
#include "toolchain/headers/survey.h"

/* Appends the source's text, with its includes renamed, and the list. Where the survey needs the originals, only those
 * with a byte-order mark are copied, and those that lead to them. */
gantry_status gantry_header_copies_make(const gantry_survey *survey, gantry_buffer *text, gantry_buffer *copies);

/* With the empty name. */
size_t gantry_header_copies_size(const char *copies);

gantry_status gantry_header_copies_write(const char *copies, const gantry_work_folder *folder);

/* As NVRTC and hiprtc take headers. */
typedef struct gantry_header_arrays {
    int count;
    const char **names, **texts;
} gantry_header_arrays;

/* Gives the copies, after a header of one same text for each of `stand_ins`, which ends with NULL. */
gantry_status gantry_header_copies_list(const char *copies, const char *const *stand_ins, const char *stand_in_text,
                                        gantry_arena *arena, gantry_header_arrays *arrays);

#endif
