/* The markers that lowering leaves in a binary, since function attributes reach none. A marker is an exported variable
 * whose name is one of these prefixes and then a kernel's symbol; its value means nothing. docs/lowering.md has more.
 */
#ifndef GANTRY_FORMATS_MARKER_H
#define GANTRY_FORMATS_MARKER_H

#include "base/name_index.h"
#include "formats/elf/file.h"

#define GANTRY_MARKER_YES "__gantry_scratch_yes_"
#define GANTRY_MARKER_NO "__gantry_scratch_no_"

/* Starts zeroed, and points to the names that it is given. */
typedef struct gantry_markers {
    gantry_name_index yes, no;
} gantry_markers;

/* Ignores a name that is no marker's. */
gantry_status gantry_markers_add(gantry_markers *markers, gantry_arena *arena, const char *name, size_t length);

/* What the markers say of the kernel with this symbol. */
gantry_fact gantry_markers_find(const gantry_markers *markers, const char *symbol);

/* Completes each kernel's `uses_scratch`. No marker takes back a yes that the code itself shows. */
void gantry_markers_apply(const gantry_markers *markers, gantry_program_facts *facts);

/* The same from a file's symbols. `temporary` is for the work alone. */
gantry_status gantry_markers_apply_elf(const gantry_elf_file *file, gantry_arena *temporary,
                                       gantry_program_facts *facts);

#endif
