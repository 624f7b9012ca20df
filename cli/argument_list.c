#include "argument_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "failure.h"
#include "npy.h"

bool argument_list_parse(const char *const *words, uint32_t count, argument_list *list) {
    /* One spare, so that `args` is never NULL: the planner checks arguments only if it is set. */
    *list = (argument_list){.arguments = calloc(count + 1, sizeof *list->arguments),
                            .outputs = calloc(count + 1, sizeof *list->outputs),
                            .args = calloc(count + 1, sizeof *list->args)};
    if (!list->arguments || !list->outputs || !list->args) return FAIL_MEMORY();
    list->count = count;
    for (uint32_t i = 0; i < count; i++) {
        kernel_argument *argument = &list->arguments[i];
        if (!argument_parse(words[i], argument)) return false;
        const void *value = argument->type == GANTRY_TYPE_LOCAL ? NULL : &argument->value;
        list->args[i] = (gantry_arg){value, argument->size, argument->type};
    }
    return true;
}

static bool prepare_output(argument_list *list, uint32_t index) {
    output_file *output = &list->outputs[index];
    if (!output_prepare(output, list->arguments[index].output_path)) return false;
    for (uint32_t earlier = 0; earlier < index; earlier++)
        if (output_is_same_file(&list->outputs[earlier], output))
            return FAIL_USAGE("two arguments would be written to '%s'", output->path);
    return true;
}

bool argument_list_prepare_outputs(argument_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->arguments[i].output_path && !prepare_output(list, i)) return false;
    return true;
}

bool argument_list_load(argument_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        kernel_argument *argument = &list->arguments[i];
        if (argument->type != GANTRY_TYPE_POINTER) continue;
        if (!(argument->input_path ? npy_read(argument->input_path, &argument->array)
                                   : array_allocate(&argument->array)))
            return false;
    }
    return true;
}

static bool is_float(uint32_t type) {
    return type == GANTRY_TYPE_FLOAT || type == GANTRY_TYPE_BFLOAT;
}

/* Signs don't count. Bytes and structs can stand for anything. A 16-bit float may come as its bits, and go to an
 * integer, but not to the other kind of float. */
static bool elements_suit(const element_type *type, const gantry_parameter_info *parameter) {
    uint32_t wanted = parameter->element_type, given = type->scalar_type;
    bool wants_integer = wanted == GANTRY_TYPE_SIGNED || wanted == GANTRY_TYPE_UNSIGNED;
    if (parameter->element_size <= 1 || !(is_float(wanted) || wants_integer)) return true;
    if (type->size != parameter->element_size) return false;
    return is_float(wanted) == is_float(given) ? wants_integer || wanted == given : type->size == 2;
}

static bool check_elements(const kernel_argument *argument, const char *kernel, uint32_t place,
                           const gantry_parameter_info *parameter) {
    static const char *const kinds[] = {[GANTRY_TYPE_SIGNED] = "i",
                                        [GANTRY_TYPE_UNSIGNED] = "u",
                                        [GANTRY_TYPE_FLOAT] = "f",
                                        [GANTRY_TYPE_BFLOAT] = "bf"};
    if (elements_suit(argument->array.type, parameter)) return true;
    char name[128];
    if (*parameter->name)
        snprintf(name, sizeof name, "'%.100s'", parameter->name);
    else
        snprintf(name, sizeof name, "%" PRIu32, place);
    const char *advice =
        argument->input_path ? "convert it with NumPy's astype, or keep its bits with view" : "give that type";
    return FAIL("argument_mismatch", "'%s' holds %s, but parameter %s of kernel '%s' points to %s%" PRIu32 "; %s",
                argument->input_path ? argument->input_path : argument->output_path, argument->array.type->name, name,
                kernel, kinds[parameter->element_type], 8 * parameter->element_size, advice);
}

bool argument_list_check_elements(const argument_list *list, gantry_kernel *kernel) {
    gantry_kernel_info info = GANTRY_INIT(gantry_kernel_info);
    if (!succeeded(gantry_kernel_get_info(kernel, &info))) return false;
    for (uint32_t i = 0, place = 0; i < list->count; i++, place++) {
        gantry_parameter_info parameter = GANTRY_INIT(gantry_parameter_info);
        if (!succeeded(gantry_kernel_get_parameter(kernel, place, &parameter))) return false;
        /* The pointer to local memory that scratch fills has no argument. */
        bool is_left_out = parameter.type == GANTRY_TYPE_LOCAL && list->count < info.parameter_count;
        if (is_left_out && !succeeded(gantry_kernel_get_parameter(kernel, ++place, &parameter))) return false;
        const kernel_argument *argument = &list->arguments[i];
        if (argument->type == GANTRY_TYPE_POINTER && !check_elements(argument, info.name, place, &parameter))
            return false;
    }
    return true;
}

bool argument_list_upload(argument_list *list, gantry_device *device, gantry_queue *queue) {
    static const uint8_t zero = 0;
    list->device = device;
    for (uint32_t i = 0; i < list->count; i++) {
        kernel_argument *argument = &list->arguments[i];
        size_t bytes = argument->array.bytes;
        if (bytes == 0) continue;
        if (!succeeded(gantry_memory_allocate(device, GANTRY_MEMORY_DEVICE, bytes, &argument->value.pointer)))
            return false;
        void *memory = argument->value.pointer;
        if (!succeeded(argument->input_path ? gantry_queue_copy(queue, memory, argument->array.data, bytes)
                                            : gantry_queue_fill(queue, memory, &zero, sizeof zero, bytes)))
            return false;
    }
    return true;
}

static bool write_output(kernel_argument *argument, output_file *output, gantry_queue *queue) {
    host_array *array = &argument->array;
    if (array->bytes > 0 && !succeeded(gantry_queue_copy(queue, array->data, argument->value.pointer, array->bytes)))
        return false;
    if (!succeeded(gantry_queue_wait(queue))) return false;
    FILE *file = output_open(output);
    if (!file) return false;
    npy_write(file, array);
    return output_close(output, file);
}

bool argument_list_save(argument_list *list, gantry_queue *queue) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->arguments[i].output_path && !write_output(&list->arguments[i], &list->outputs[i], queue))
            return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (!output_commit(&list->outputs[i])) return false;
    return true;
}

void argument_list_free(argument_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        kernel_argument *argument = &list->arguments[i];
        /* The device's memory goes first: freeing it waits for any copy that still reads the host's. */
        if (list->device && argument->type == GANTRY_TYPE_POINTER)
            gantry_memory_free(list->device, argument->value.pointer);
        output_free(&list->outputs[i]);
        argument_free(argument);
    }
    free(list->arguments);
    free(list->outputs);
    free(list->args);
}
