/* A launch's arguments, and the way of their arrays from files to the device and back. */
#ifndef CLI_ARGUMENT_LIST_H
#define CLI_ARGUMENT_LIST_H

#include "argument.h"
#include "output.h"

typedef struct argument_list {
    uint32_t count;
    kernel_argument *arguments;
    output_file *outputs;  /* one for each argument; zeros where it has none */
    gantry_arg *args;      /* as the launch takes them; arrays are null pointers until they are uploaded */
    gantry_device *device; /* that holds the arrays */
} argument_list;

/* Free the list whether or not this succeeds. */
bool argument_list_parse(const char *const *words, uint32_t count, argument_list *list);

/* Checks that each output could be written. It must come before saving. */
bool argument_list_prepare_outputs(argument_list *list);

/* Reads each input. */
bool argument_list_load(argument_list *list);

/* Refuses an array, once loaded, whose elements aren't of the kind and size that the kernel's parameter points to. */
bool argument_list_check_elements(const argument_list *list, gantry_kernel *kernel);

/* Queues copies of the arrays to the device, which must outlive the list. */
bool argument_list_upload(argument_list *list, gantry_device *device, gantry_queue *queue);

/* Fetches the outputs, and replaces their files once all are written. */
bool argument_list_save(argument_list *list, gantry_queue *queue);

void argument_list_free(argument_list *list);

#endif
