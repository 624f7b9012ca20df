/* A program keeps its image until it is built. Gantry has no linker, so compiling only notes the options, and a link
 * takes one program. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

static ur_result_t create(ur_context_handle_t context, const void *image, size_t size, bool is_il,
                          ur_program_handle_t *program) {
    if (size == 0) return UR_RESULT_ERROR_INVALID_SIZE;
    ur_program_handle_t made = object_create(sizeof *made);
    void *copy = malloc(size);
    if (!made || !copy) {
        free(made);
        free(copy);
        return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    urContextRetain(made->context = context);
    made->image = memcpy(copy, image, size);
    made->image_bytes = size;
    made->is_il = is_il;
    pthread_mutex_init(&made->lock, NULL);
    *program = made;
    return UR_RESULT_SUCCESS;
}

/* What the properties say of kernels, Gantry reads from the image. */
ur_result_t urProgramCreateWithIL(ur_context_handle_t context, const void *image, size_t size,
                                  const ur_program_properties_t *properties, ur_program_handle_t *program) {
    return create(context, image, size, true, program);
}

ur_result_t urProgramCreateWithBinary(ur_context_handle_t context, uint32_t count, ur_device_handle_t *devices,
                                      size_t *sizes, const uint8_t **images, const ur_program_properties_t *properties,
                                      ur_program_handle_t *program) {
    if (count != 1 || devices[0] != context->device) return UR_RESULT_ERROR_INVALID_DEVICE;
    return create(context, images[0], sizes[0], false, program);
}

ur_result_t urProgramRetain(ur_program_handle_t program) {
    return object_retain(&program->object);
}

ur_result_t urProgramRelease(ur_program_handle_t program) {
    if (!object_release(&program->object)) return UR_RESULT_SUCCESS;
    gantry_program_release(program->built);
    pthread_mutex_destroy(&program->lock);
    urContextRelease(program->context);
    free(program->options);
    free(program->log);
    free(program->image);
    free(program);
    return UR_RESULT_SUCCESS;
}

static ur_result_t replace_text(char **kept, const char *text) {
    char *copy = strdup(text ? text : "");
    if (!copy) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    free(*kept);
    *kept = copy;
    return UR_RESULT_SUCCESS;
}

/* SYCL puts the log in its exception. Gantry takes no options for a binary, and says so there. */
static ur_result_t build_locked(ur_program_handle_t program, const char *options) {
    TRY(replace_text(&program->options, options));
    bool has_options = program->options[strspn(program->options, " ")];
    if (program->built) return has_options ? UR_RESULT_ERROR_INVALID_OPERATION : UR_RESULT_SUCCESS;
    gantry_program_options given = {sizeof given,
                                    .compiler_options = (const char *[]){has_options ? options : NULL, NULL}};
    gantry_program *built;
    if (gantry_program_create(program->context->device->handle, "the SYCL program", program->image,
                              program->image_bytes, &given, &built) != GANTRY_OK) {
        program->status = UR_PROGRAM_BUILD_STATUS_ERROR;
        TRY(replace_text(&program->log, gantry_last_error()->message));
        return UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE;
    }
    program->built = built;
    program->status = UR_PROGRAM_BUILD_STATUS_SUCCESS;
    program->type = UR_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return replace_text(&program->log, "");
}

ur_result_t urProgramBuild(ur_context_handle_t context, ur_program_handle_t program, const char *options) {
    pthread_mutex_lock(&program->lock);
    ur_result_t result = build_locked(program, options);
    pthread_mutex_unlock(&program->lock);
    return result;
}

ur_result_t urProgramCompile(ur_context_handle_t context, ur_program_handle_t program, const char *options) {
    pthread_mutex_lock(&program->lock);
    ur_result_t result = replace_text(&program->options, options);
    program->status = UR_PROGRAM_BUILD_STATUS_SUCCESS;
    program->type = UR_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    pthread_mutex_unlock(&program->lock);
    return result;
}

/* A program that fails is still given, for its log. */
ur_result_t urProgramLink(ur_context_handle_t context, uint32_t count, const ur_program_handle_t *parts,
                          const char *options, ur_program_handle_t *program) {
    *program = NULL;
    if (count != 1) return fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "several programs can't be linked at run time");
    ur_program_handle_t part = parts[0];
    char *all;
    pthread_mutex_lock(&part->lock);
    int length = asprintf(&all, "%s %s", part->options ? part->options : "", options ? options : "");
    pthread_mutex_unlock(&part->lock);
    if (length < 0) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    ur_result_t result = create(context, part->image, part->image_bytes, part->is_il, program);
    if (result == UR_RESULT_SUCCESS) result = urProgramBuild(context, *program, all);
    free(all);
    return result == UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE ? UR_RESULT_ERROR_PROGRAM_LINK_FAILURE : result;
}

static bool is_twin(const char *name) {
    size_t length = strlen(name), suffix = strlen(TWIN_SUFFIX);
    return length > suffix && strcmp(name + length - suffix, TWIN_SUFFIX) == 0;
}

/* Answers with their names, parted by semicolons, or with their number. */
static ur_result_t answer_kernels(ur_program_handle_t program, bool with_names, answer to) {
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    if (!program->built) return UR_RESULT_ERROR_INVALID_PROGRAM_EXECUTABLE;
    TRY(check(gantry_program_get_info(program->built, &info)));
    char *names = NULL;
    size_t length, count = 0;
    FILE *list = open_memstream(&names, &length);
    if (!list) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < info.kernel_count; i++) {
        const char *name;
        if (gantry_program_get_kernel_name(program->built, i, &name) == GANTRY_OK && !is_twin(name))
            fprintf(list, "%s%s", count++ ? ";" : "", name);
    }
    ur_result_t result = fclose(list) ? UR_RESULT_ERROR_OUT_OF_HOST_MEMORY
                         : with_names ? answer_text(to, names)
                                      : ANSWER(to, size_t, count);
    free(names);
    return result;
}

/* The value is a list with a place for each device's binary, which here is the image as it came. */
static ur_result_t answer_binaries(ur_program_handle_t program, answer to) {
    void **places = to.value;
    if (places && to.room < sizeof *places) return UR_RESULT_ERROR_INVALID_SIZE;
    if (places && *places) memcpy(*places, program->image, program->image_bytes);
    if (to.size) *to.size = sizeof *places;
    return UR_RESULT_SUCCESS;
}

static ur_result_t answer_locked(ur_program_handle_t program, ur_program_info_t query, answer to) {
    switch (query) {
    case UR_PROGRAM_INFO_REFERENCE_COUNT: return ANSWER(to, uint32_t, program->object.references);
    case UR_PROGRAM_INFO_CONTEXT: return ANSWER(to, ur_context_handle_t, program->context);
    case UR_PROGRAM_INFO_NUM_DEVICES: return ANSWER(to, uint32_t, 1);
    case UR_PROGRAM_INFO_DEVICES: return ANSWER(to, ur_device_handle_t, program->context->device);
    case UR_PROGRAM_INFO_IL: return answer_bytes(to, program->image, program->is_il ? program->image_bytes : 0);
    case UR_PROGRAM_INFO_BINARY_SIZES: return ANSWER(to, size_t, program->image_bytes);
    case UR_PROGRAM_INFO_BINARIES: return answer_binaries(program, to);
    case UR_PROGRAM_INFO_NUM_KERNELS: return answer_kernels(program, false, to);
    case UR_PROGRAM_INFO_KERNEL_NAMES: return answer_kernels(program, true, to);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}

ur_result_t urProgramGetInfo(ur_program_handle_t program, ur_program_info_t query, size_t room, void *value,
                             size_t *size) {
    pthread_mutex_lock(&program->lock);
    ur_result_t result = answer_locked(program, query, (answer){room, value, size});
    pthread_mutex_unlock(&program->lock);
    return result;
}

static ur_result_t answer_build_locked(ur_program_handle_t program, ur_program_build_info_t query, answer to) {
    switch (query) {
    case UR_PROGRAM_BUILD_INFO_STATUS: return ANSWER(to, ur_program_build_status_t, program->status);
    case UR_PROGRAM_BUILD_INFO_OPTIONS: return answer_text(to, program->options ? program->options : "");
    case UR_PROGRAM_BUILD_INFO_LOG: return answer_text(to, program->log ? program->log : "");
    case UR_PROGRAM_BUILD_INFO_BINARY_TYPE: return ANSWER(to, ur_program_binary_type_t, program->type);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}

ur_result_t urProgramGetBuildInfo(ur_program_handle_t program, ur_device_handle_t device, ur_program_build_info_t query,
                                  size_t room, void *value, size_t *size) {
    pthread_mutex_lock(&program->lock);
    ur_result_t result = answer_build_locked(program, query, (answer){room, value, size});
    pthread_mutex_unlock(&program->lock);
    return result;
}
