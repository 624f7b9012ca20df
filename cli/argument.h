/* One kernel argument as it is typed: f32=2.5, in=x.npy, out=y.npy:u32:1000, inout=old.npy:new.npy or local=4K. */
#ifndef CLI_ARGUMENT_H
#define CLI_ARGUMENT_H

#include "array.h"

typedef struct kernel_argument {
    gantry_type type; /* GANTRY_TYPE_POINTER for an array */
    uint32_t size;
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
        void *pointer; /* an array's place on the device */
    } value;
    char *input_path, *output_path; /* an array has one or both */
    host_array array;               /* parsing sets the type and shape of one with no input */
} kernel_argument;

/* Reads no file. Free the argument whether or not this succeeds. */
bool argument_parse(const char *word, kernel_argument *argument);
void argument_free(kernel_argument *argument);

#endif
