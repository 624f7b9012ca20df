#include <inttypes.h>

#include "plan/plan.h"

#define TYPE(name) (1U << GANTRY_TYPE_##name)

/* The types of argument that each type of parameter takes. Signedness may differ, as it may in a call in C, and an
 * address may come as an integer, as drivers give it. A float is never taken for an integer, or the other way. */
static const uint32_t accepted_types[] = {
    [GANTRY_TYPE_UNKNOWN] = TYPE(UNKNOWN) | TYPE(SIGNED) | TYPE(UNSIGNED) | TYPE(FLOAT) | TYPE(POINTER) | TYPE(STRUCT),
    [GANTRY_TYPE_SIGNED] = TYPE(UNKNOWN) | TYPE(SIGNED) | TYPE(UNSIGNED),
    [GANTRY_TYPE_UNSIGNED] = TYPE(UNKNOWN) | TYPE(SIGNED) | TYPE(UNSIGNED),
    [GANTRY_TYPE_FLOAT] = TYPE(UNKNOWN) | TYPE(FLOAT),
    [GANTRY_TYPE_POINTER] = TYPE(UNKNOWN) | TYPE(POINTER) | TYPE(UNSIGNED),
    [GANTRY_TYPE_STRUCT] = TYPE(UNKNOWN) | TYPE(SIGNED) | TYPE(UNSIGNED) | TYPE(FLOAT) | TYPE(POINTER) | TYPE(STRUCT),
    [GANTRY_TYPE_LOCAL] = TYPE(LOCAL),
};

static const char *const type_names[] = {"a value",   "an integer", "an unsigned integer", "a floating-point number",
                                         "a pointer", "a struct",   "local memory"};

static bool suits(const gantry_parameter_facts *parameter, const gantry_arg *arg) {
    return arg->type <= GANTRY_TYPE_LOCAL && accepted_types[parameter->type] >> arg->type & 1 &&
           arg->size == parameter->size && arg->value;
}

static gantry_status refuse(const gantry_kernel_facts *facts, uint32_t index, const gantry_arg *arg) {
    const gantry_parameter_facts *parameter = &facts->parameters[index];
    if (arg->type > GANTRY_TYPE_LOCAL)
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

gantry_status gantry_plan_check_arguments(const gantry_kernel_facts *facts, const gantry_arg *args, uint32_t count) {
    if (count != facts->parameter_count)
        return GANTRY_FAIL(ARGUMENT_MISMATCH, "kernel '%s' takes %" PRIu32 " argument%s, not %" PRIu32, facts->name,
                           facts->parameter_count, facts->parameter_count == 1 ? "" : "s", count);
    if (count && !args) return GANTRY_FAIL(INVALID_ARGUMENT, "arg_count is %" PRIu32 ", but args is NULL", count);
    for (uint32_t i = 0; i < count; i++)
        if (!suits(&facts->parameters[i], &args[i])) return refuse(facts, i, &args[i]);
    return GANTRY_OK;
}

gantry_status gantry_plan_check_argument(const gantry_kernel_facts *facts, uint32_t index, const gantry_arg *arg) {
    if (index >= facts->parameter_count)
        return GANTRY_FAIL(ARGUMENT_MISMATCH, "argument %" PRIu32 " of kernel '%s', which takes %" PRIu32, index,
                           facts->name, facts->parameter_count);
    return suits(&facts->parameters[index], arg) ? GANTRY_OK : refuse(facts, index, arg);
}
