/* Which of a PTX module's kernels can reach scratch or a grid barrier. The reader reports each declaration and body in
 * the order of the file, resolves once, and then asks about each kernel. */
#ifndef GANTRY_PTX_USES_H
#define GANTRY_PTX_USES_H

#include "base/name_index.h"
#include "ptx/lexer.h"

/* Starts zeroed, and points into the source. */
typedef struct gantry_ptx_uses {
    gantry_arena arena;
    gantry_name_index function_names, scratch_names;
    struct gantry_ptx_function *functions; /* by their number in `function_names` */
    bool imports_data;                     /* which may hold pointers to functions of another file */
    uint32_t pointer_marks;                /* all that a call through a pointer could reach */
} gantry_ptx_uses;

/* Takes a variable's declaration from just after .extern up to its name or size. */
gantry_status gantry_ptx_uses_read_extern(gantry_ptx_uses *uses, gantry_ptx_lexer *lexer);

/* Takes a function's body with its braces. `header` is a bookmark at or before its parameters. */
gantry_status gantry_ptx_uses_read_body(gantry_ptx_uses *uses, gantry_ptx_token name, bool is_kernel,
                                        gantry_ptx_lexer header, gantry_ptx_lexer *lexer);

/* A function that is declared here, whether or not it is defined later. */
gantry_status gantry_ptx_uses_declare(gantry_ptx_uses *uses, gantry_ptx_token name);
gantry_status gantry_ptx_uses_alias(gantry_ptx_uses *uses, gantry_ptx_token alias, gantry_ptx_token target);

/* Follows calls, in time linear in their number. */
gantry_status gantry_ptx_uses_resolve(gantry_ptx_uses *uses);

/* Sets `uses_scratch`, `uses_grid_barrier` and `grid` of the kernel with this `symbol`. */
void gantry_ptx_uses_describe(const gantry_ptx_uses *uses, gantry_kernel_facts *kernel);

void gantry_ptx_uses_free(gantry_ptx_uses *uses);

#endif
