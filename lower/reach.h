/* What each function of a module can reach, through any chain of calls. */
#ifndef LOWER_REACH_H
#define LOWER_REACH_H

#include "base/name_index.h"
#include "base/reach.h"
#include "target.h"

enum {
    LOWER_REACHES_PLACEHOLDER = 1 << 0, /* or what an earlier lowering made of it */
    LOWER_REACHES_OWN_SCRATCH = 1 << 1, /* an unsized external local array, such as `extern __shared__` gives */
    LOWER_REACHES_UNSEEN = 1 << 2       /* code that isn't in the module */
};

typedef struct lower_node {
    gantry_vertex vertex; /* its edges lead to its callers */
    LLVMValueRef function;
    bool is_pointer_target; /* a call through a pointer is taken to call each of these */
} lower_node;

/* Lives in the arena that it was found with. */
typedef struct lower_reach {
    lower_node *nodes; /* the module's functions in order, then `pointer` */
    uint32_t function_count;
    lower_node *pointer; /* stands for whatever a call through a pointer calls */
    gantry_name_index numbers;
} lower_reach;

/* Takes time linear in the module's size. */
gantry_status lower_reach_find(LLVMModuleRef module, const lower_target *target, gantry_arena *arena,
                               lower_reach *reach);

#endif
