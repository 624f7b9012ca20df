/* A SPIR-V module's ids and what each stands for, as far as kernels' facts need. Reading checks every instruction's
 * length, and every id that it follows. */
#ifndef GANTRY_FORMATS_SPIRV_MODULE_H
#define GANTRY_FORMATS_SPIRV_MODULE_H

#include "base/name_index.h"
#include "base/reach.h"
#include "formats/marker.h"

typedef enum gantry_spirv_kind {
    GANTRY_SPIRV_UNDEFINED, /* only named so far, or of no interest */
    GANTRY_SPIRV_TYPE,
    GANTRY_SPIRV_CONSTANT,
    GANTRY_SPIRV_LOCAL_VARIABLE,
    GANTRY_SPIRV_EXPRESSION, /* a constant one, which may hold a variable's address */
    GANTRY_SPIRV_FUNCTION,
    GANTRY_SPIRV_PARAMETER,
    GANTRY_SPIRV_OPENCL_LIBRARY
} gantry_spirv_kind;

enum {
    GANTRY_SPIRV_CONSTANT_MEMORY = 0,
    GANTRY_SPIRV_LOCAL_MEMORY = 4,
    GANTRY_SPIRV_GLOBAL_MEMORY = 5,
    GANTRY_SPIRV_PRIVATE_MEMORY = 7
};

enum {
    GANTRY_SPIRV_PACKED = 1 << 0,
    GANTRY_SPIRV_BY_VALUE = 1 << 1,
    GANTRY_SPIRV_SIGNED = 1 << 2,
    GANTRY_SPIRV_NO_WRITE = 1 << 3,
    GANTRY_SPIRV_BUILT_IN = 1 << 4, /* a function that the driver supplies, and that waits for nobody */
    /* What a function's own body has. */
    GANTRY_SPIRV_BODY = 1 << 5,
    GANTRY_SPIRV_GROUP_BARRIER = 1 << 6,
    GANTRY_SPIRV_GRID_BARRIER = 1 << 7,
    GANTRY_SPIRV_MAY_WAIT = 1 << 8 /* an atomic, or a call or a barrier that can't be followed */
};

/* The mark of a parameter's vertex. */
enum { GANTRY_SPIRV_ATOMIC_TARGET = 1 };

typedef struct gantry_spirv_entity gantry_spirv_entity;

typedef struct gantry_spirv_link {
    gantry_spirv_entity *entity;
    struct gantry_spirv_link *next;
} gantry_spirv_link;

struct gantry_spirv_entity {
    /* Its edges lead to the functions, local variables and expressions that it uses; a parameter's, to those that are
     * passed for it. */
    gantry_vertex vertex;
    gantry_spirv_kind kind;
    uint32_t flags;
    const char *name;        /* or NULL */
    const char *exported_as; /* likewise */
    uint32_t alignment;
    uint64_t size; /* a type's, or 0 if it has none that is known; a constant's value; a function's variables' */

    gantry_type type;
    uint32_t storage;        /* a pointer's */
    const char *opaque;      /* "an image", for such a type */
    gantry_spirv_entity *of; /* what a pointer points to; a parameter's or a variable's type */

    gantry_spirv_link *parameters;  /* the last comes first */
    const uint32_t *required, *max; /* the operands of a kernel's execution modes, or NULL */
    bool required_by_id;
    uint32_t parameter_count, sub_group_size;

    gantry_spirv_entity *origin, *held; /* the parameter that a pointer points into, and that a variable's does */
};

typedef struct gantry_spirv_entry_point {
    const char *name;
    gantry_spirv_entity *function;
} gantry_spirv_entry_point;

/* All of it lives in the arena. */
typedef struct gantry_spirv_module {
    const gantry_source *source;
    gantry_arena *arena;
    uint32_t bound, pointer_bytes;
    gantry_name_index ids;
    gantry_spirv_entity **entities;
    gantry_spirv_entry_point *entry_points;
    const char **strings;
    uint32_t entry_point_count, string_count;
    gantry_markers markers;
    gantry_variable_facts *variables; /* those that it exports, as yet without names */
    uint32_t variable_count;
    struct gantry_spirv_call *calls;
    gantry_spirv_entity *function; /* the one being read */
} gantry_spirv_module;

/* Fails with "invalid_program" and the cause. */
gantry_status gantry_spirv_module_read(const gantry_source *source, gantry_arena *arena, gantry_spirv_module *module);

/* NULL for an id that nothing of interest has named. */
gantry_spirv_entity *gantry_spirv_find(const gantry_spirv_module *module, uint32_t id);

#define GANTRY_SPIRV_DAMAGED(module, cause) \
    GANTRY_FAIL(INVALID_PROGRAM, "%s is damaged: %s", (module)->source->path, cause)

/* ---- Between the files that read instructions ---------------------------------------------------------------------
 */

/* `words` are in the host's order, and begin with the opcode's own. */
typedef struct gantry_spirv_instruction {
    const uint32_t *words;
    uint32_t opcode, count;
} gantry_spirv_instruction;

/* Fails unless the instruction has `count` words or more. */
gantry_status gantry_spirv_need(const gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t count);

/* The entity that a word names, made if it is new. Defining it fails if something else has. */
gantry_status gantry_spirv_mention(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                   gantry_spirv_entity **entity);
gantry_status gantry_spirv_define(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                  gantry_spirv_kind kind, gantry_spirv_entity **entity);

/* The type that a word names. One that an unknown extension declares has no size. */
gantry_status gantry_spirv_type_at(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                   gantry_spirv_entity **type);

/* Each ignores the instructions that aren't its own. */
gantry_status gantry_spirv_read_type(gantry_spirv_module *module, gantry_spirv_instruction at);
gantry_status gantry_spirv_read_code(gantry_spirv_module *module, gantry_spirv_instruction at);
gantry_status gantry_spirv_follow_pointers(gantry_spirv_module *module, gantry_spirv_instruction at);

/* Once all are read, passes GANTRY_SPIRV_ATOMIC_TARGET on from each function to its callers. */
gantry_status gantry_spirv_find_atomic_targets(gantry_spirv_module *module);

#endif
