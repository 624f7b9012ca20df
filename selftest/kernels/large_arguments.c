/* 3,072 bytes of arguments. It has a file to itself, as a device's compiler may refuse the whole program. */
#include <gantry/kernel.h>

typedef struct table {
    uint32_t words[766];
} table;

GANTRY_KERNEL void copy_table(gantry_item item, table input, GANTRY_GLOBAL uint32_t *output) {
    output[item.id[0]] = input.words[item.id[0]];
}
