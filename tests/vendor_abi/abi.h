/* What every vendor's test shares: tables that a back end's lists expand into, and the checks of those tables. */
#ifndef TESTS_VENDOR_ABI_ABI_H
#define TESTS_VENDOR_ABI_ABI_H

#include <stdbool.h>

#include "support/test.h"

/* Each table ends with an entry of zeros. These two are expanded after the vendor's headers. */

typedef struct abi_constant {
    const char *name;
    long long own, real;
} abi_constant;
#define ABI_CONSTANT(name, value) {#name, (long long)(value), (long long)(name)},

typedef struct abi_symbol {
    const char *name;
    const char *declared_name; /* differs where the header turns the name into that of a later version */
    bool same_type;
} abi_symbol;
#define ABI_QUOTE(name) #name
#define ABI_SYMBOL(need, result, name, parameters) \
    {#name, ABI_QUOTE(name), __builtin_types_compatible_p(__typeof__(name), result parameters)},

/* The two sets of types share their names, so one file of measures is compiled against each in turn. */
typedef struct abi_measure {
    const char *expression;
    uint64_t value;
    bool may_be_larger;
} abi_measure;

#ifdef ABI_OWN
#define ABI_LAYOUT abi_own_layout
#else
#define ABI_LAYOUT abi_real_layout
#endif
extern const abi_measure abi_own_layout[], abi_real_layout[];

/* clang-format off */
#define ABI_VALUE(expression) {#expression, (uint64_t)(expression), false}
#define ABI_TYPE(type) ABI_VALUE(sizeof(type)), ABI_VALUE(_Alignof(type))
#define ABI_FIELD(type, field) ABI_VALUE(offsetof(type, field)), ABI_VALUE(sizeof(((type *)0)->field))

/* A struct that only the driver writes, and that Gantry declares with room to spare. */
#define ABI_ROOMY_TYPE(type) {"sizeof(" #type ")", sizeof(type), true}, {"_Alignof(" #type ")", _Alignof(type), true}
/* clang-format on */

void abi_expect_constants(const abi_constant *constants);

/* Each has the header's type, and the library at `path` exports it. */
void abi_expect_symbols(const abi_symbol *symbols, const char *path);

void abi_expect_same_layout(void);

/* The layout names every type and field that the header at `path` declares, but for padding: `room` and `hidden`. */
void abi_expect_complete_layout(const char *path);

#endif
