#include "plan/arguments.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"

#define TYPE(name) (1U << GANTRY_TYPE_##name)

#define INTEGERS (TYPE(SIGNED) | TYPE(UNSIGNED))
#define POINTERS (TYPE(POINTER) | TYPE(SPAN))
#define VALUES (TYPE(UNKNOWN) | INTEGERS | TYPE(FLOAT) | TYPE(BFLOAT) | POINTERS | TYPE(STRUCT))

/* The types of argument that each type of parameter takes. Signedness may differ, as it may in a call in C, and an
 * address may come as an integer, as drivers give it. A float is never taken for an integer, or the other way. */
static const uint32_t accepted_types[] = {
    [GANTRY_TYPE_UNKNOWN] = VALUES,
    [GANTRY_TYPE_SIGNED] = TYPE(UNKNOWN) | INTEGERS,
    [GANTRY_TYPE_UNSIGNED] = TYPE(UNKNOWN) | INTEGERS,
    [GANTRY_TYPE_FLOAT] = TYPE(UNKNOWN) | TYPE(FLOAT),
    [GANTRY_TYPE_POINTER] = TYPE(UNKNOWN) | POINTERS | TYPE(UNSIGNED),
    [GANTRY_TYPE_STRUCT] = VALUES,
    [GANTRY_TYPE_LOCAL] = TYPE(LOCAL),
    [GANTRY_TYPE_BFLOAT] = TYPE(UNKNOWN) | TYPE(BFLOAT),
};

static const char *const type_names[] = {"a value",   "an integer", "an unsigned integer", "a floating-point number",
                                         "a pointer", "a struct",   "local memory",        "a bfloat16",
                                         "a pointer"};

enum { MAX_ALIGNMENT = 128 };

/* What a native kernel takes besides. Its caller may lack the kernel's types: C has no 16-bit floats, and a driver's
 * handle is an integer on one side and a pointer on the other. */
static uint32_t stand_in_types(const gantry_kernel_facts *facts, const gantry_parameter_facts *parameter) {
    if (facts->kind != GANTRY_KERNEL_NATIVE || parameter->type == GANTRY_TYPE_LOCAL) return 0;
    if (parameter->type == GANTRY_TYPE_BFLOAT) return TYPE(STRUCT) | INTEGERS | TYPE(FLOAT);
    if (parameter->type == GANTRY_TYPE_FLOAT) return TYPE(STRUCT) | (parameter->size == 2 ? INTEGERS : 0);
    return TYPE(STRUCT) | INTEGERS | POINTERS;
}

static __attribute__((noinline)) bool suits_otherwise(const gantry_kernel_facts *facts,
                                                      const gantry_parameter_facts *parameter, const gantry_arg *arg) {
    uint32_t types = accepted_types[parameter->type] | stand_in_types(facts, parameter);
    if (arg->type > GANTRY_TYPE_SPAN || !(types >> arg->type & 1)) return false;
    return arg->size == parameter->size && arg->value && (arg->type != GANTRY_TYPE_SPAN || arg->size == sizeof(void *));
}

static inline bool suits(const gantry_kernel_facts *facts, uint32_t place, const gantry_arg *arg) {
    const gantry_parameter_facts *parameter = &facts->parameters[place];
    if (arg->type > GANTRY_TYPE_LOCAL || !(accepted_types[parameter->type] >> arg->type & 1))
        return suits_otherwise(facts, parameter, arg);
    if (arg->type == GANTRY_TYPE_LOCAL) return !arg->value && (arg->size || place + 1 == facts->scratch_parameter);
    return arg->size == parameter->size && arg->value;
}

static __attribute__((cold, noinline)) gantry_status refuse(const gantry_kernel_facts *facts, uint32_t place,
                                                            uint32_t index, const gantry_arg *arg) {
    const gantry_parameter_facts *parameter = &facts->parameters[place];
    if (parameter->type == GANTRY_TYPE_LOCAL)
        return GANTRY_FAIL(
            ARGUMENT_MISMATCH,
            "argument %" PRIu32
            " of kernel '%s' is local memory; give it a size above 0 and no value, as GANTRY_ARG_LOCAL does",
            index, facts->name);
    if (arg->type == GANTRY_TYPE_SPAN && arg->size != sizeof(void *))
        return GANTRY_FAIL(INVALID_ARGUMENT, "argument %" PRIu32 " is a span, whose size must be that of its pointer",
                           index);
    if (arg->type > GANTRY_TYPE_SPAN)
        return GANTRY_FAIL(INVALID_ARGUMENT, "argument %" PRIu32 " has the unknown type %" PRIu32, index, arg->type);
    if (!arg->value && arg->type != GANTRY_TYPE_LOCAL)
        return GANTRY_FAIL(INVALID_ARGUMENT, "argument %" PRIu32 " has no value; for a null pointer, give its address",
                           index);
    return GANTRY_FAIL(ARGUMENT_MISMATCH,
                       "argument %" PRIu32 " is %s of %" PRIu32 " bytes, but kernel '%s' takes %s of %" PRIu32
                       " bytes%s%s",
                       index, type_names[arg->type], arg->size, facts->name, type_names[parameter->type],
                       parameter->size, *parameter->name ? " for " : "", parameter->name);
}

GANTRY_LAUNCH_PATH gantry_status gantry_arguments_check(const gantry_kernel_facts *facts, const gantry_arg *args,
                                                        uint32_t count) {
    uint32_t fewest = facts->parameter_count - (facts->scratch_parameter && !facts->hides_scratch_parameter);
    if (count != facts->parameter_count && count != fewest)
        return GANTRY_FAIL(ARGUMENT_MISMATCH, "kernel '%s' takes %" PRIu32 " argument%s%s, not %" PRIu32, facts->name,
                           fewest, fewest == 1 ? "" : "s",
                           fewest < facts->parameter_count ? " besides its scratch" : "", count);
    if (count && !args) return GANTRY_FAIL(INVALID_ARGUMENT, "arg_count is %" PRIu32 ", but args is NULL", count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = gantry_arguments_parameter(facts, count, i);
        if (!suits(facts, place, &args[i])) return refuse(facts, place, i, &args[i]);
    }
    return GANTRY_OK;
}

gantry_status gantry_arguments_check_one(const gantry_kernel_facts *facts, uint32_t count, uint32_t index,
                                         const gantry_arg *arg) {
    if (index >= count)
        return GANTRY_FAIL(ARGUMENT_MISMATCH, "argument %" PRIu32 " of a launch of kernel '%s', which has %" PRIu32,
                           index, facts->name, count);
    uint32_t place = gantry_arguments_parameter(facts, count, index);
    return suits(facts, place, arg) ? GANTRY_OK : refuse(facts, place, index, arg);
}

/* A type's alignment divides its size. */
static uint64_t alignment_of(const gantry_limits *limits, const gantry_parameter_facts *parameter) {
    uint32_t bits = parameter->element_size | MAX_ALIGNMENT;
    return gantry_max(bits & -bits, gantry_max(limits->local_argument_alignment, 1));
}

gantry_local_arguments gantry_arguments_measure(const gantry_limits *limits, const gantry_kernel_facts *facts,
                                                const gantry_arg *args, uint32_t count) {
    gantry_local_arguments result = {0};
    uint64_t end = facts->static_local_bytes;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = gantry_arguments_parameter(facts, count, i);
        if (args[i].type != GANTRY_TYPE_LOCAL) continue;
        if (place + 1 == facts->scratch_parameter)
            result.scratch_bytes = args[i].size;
        else
            end = gantry_saturating_add(gantry_round_up(end, alignment_of(limits, &facts->parameters[place])),
                                        args[i].size);
    }
    /* Scratch is aligned too, whether it comes next or alone. */
    if (facts->scratch_parameter)
        end = gantry_round_up(end, facts->hides_scratch_parameter
                                       ? MAX_ALIGNMENT
                                       : alignment_of(limits, &facts->parameters[facts->scratch_parameter - 1]));
    result.other_bytes = end - facts->static_local_bytes;
    return result;
}

void gantry_arguments_bind(const gantry_kernel_facts *facts, const gantry_launch_plan *plan, const gantry_arg *args,
                           uint32_t count, gantry_arg *bound) {
    for (uint32_t i = 0; i < count; i++) bound[gantry_arguments_parameter(facts, count, i)] = args[i];
    /* Drivers take no size of 0, which a kernel that was declared not to use its scratch may have. */
    if (facts->scratch_parameter)
        bound[facts->scratch_parameter - 1] =
            (gantry_arg)GANTRY_ARG_LOCAL((uint32_t)gantry_max(plan->shape.scratch_bytes, 1));
}

void gantry_argument_keep(const gantry_arg *given, void *room, gantry_arg *kept) {
    size_t bytes = given->type == GANTRY_TYPE_SPAN ? sizeof(gantry_memory_span) : given->size;
    *kept = (gantry_arg){memcpy(room, given->value, bytes), given->size, given->type};
}
