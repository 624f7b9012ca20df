#include "core/program.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/heap.h"
#include "core/registry.h"
#include "core/sized.h"
#include "formats/amd/offload_bundle.h"
#include "model/nvidia.h"
#include "toolchain/detect.h"
#include "toolchain/source_facts.h"
#include "tune/store/store.h"

/* On the GPU itself, its driver does this. */
static gantry_status check_planned_architecture(const gantry_program *program, const gantry_build *build) {
    const char *wanted = program->request.architecture, *target = build->facts.target;
    if (target && !gantry_amd_target_fit(target, wanted))
        return GANTRY_FAIL(UNSUPPORTED, "%s is for %s, but %s stands for %s", program->source.path, target,
                           program->device->facts.name, wanted);
    uint32_t found = build->facts.architecture;
    bool is_cubin = program->request.format == GANTRY_FORMAT_CUBIN || build->compiled.parts[GANTRY_PART_BINARY].size;
    if (!found || gantry_cuda_runs_on(found, is_cubin, gantry_cuda_architecture(wanted))) return GANTRY_OK;
    return GANTRY_FAIL(UNSUPPORTED, "%s is for sm_%" PRIu32 ", but %s stands for %s", program->source.path, found,
                       program->device->facts.name, wanted);
}

/* The compilers mangle some names differently, such as those of static kernels. */
static const gantry_kernel_facts *find_twin(const gantry_program_facts *others, const gantry_kernel_facts *kernel) {
    const gantry_kernel_facts *namesake = NULL;
    uint32_t namesakes = 0;
    for (const gantry_kernel_facts *other = others->kernels; other < others->kernels + others->kernel_count; other++) {
        if (strcmp(other->symbol, kernel->symbol) == 0) return other;
        if (strcmp(other->name, kernel->name) == 0) namesake = other, namesakes++;
    }
    return namesakes == 1 ? namesake : NULL;
}

/* Where a profile runs its GPU's source, the GPU's own compiler tells what each kernel would take, if it is there. */
static gantry_status take_real_resources(const gantry_device *device, gantry_compile_request request,
                                         gantry_program_facts *facts) {
    if (!(device->facts.planned_formats >> request.format & 1)) return GANTRY_OK;
    request.architecture = device->facts.planned_architecture;
    request.device = NULL;
    gantry_build real = {0};
    gantry_status status = gantry_build_make(gantry_registry_compiler(&request), 0, &request, &real);
    for (uint32_t i = 0; status == GANTRY_OK && i < facts->kernel_count; i++) {
        gantry_kernel_facts *kernel = &facts->kernels[i];
        const gantry_kernel_facts *twin = find_twin(&real.facts, kernel);
        if (!twin || !twin->registers) continue;
        kernel->registers = twin->registers;
        kernel->barriers = twin->barriers;
        kernel->has_own_barrier |= twin->barriers != 0;
        kernel->static_local_bytes = twin->static_local_bytes;
    }
    gantry_build_free(&real);
    return status == GANTRY_ERROR_MEMORY ? status : GANTRY_OK;
}

static gantry_status load_module(const gantry_program *program, const char *instance, gantry_module *module) {
    const gantry_device *device = program->device;
    gantry_build *build = &module->build;
    gantry_compile_request request = program->request;
    request.instance = instance;
    const gantry_compiler *compiler =
        program->is_runnable ? device->backend->compiler : gantry_registry_compiler(&request);
    GANTRY_TRY(gantry_build_make(compiler, device ? device->facts.limits.sub_group_size : 0, &request, build));
    GANTRY_TRY(gantry_source_facts_add(compiler, &request, &build->facts));
    GANTRY_TRY(gantry_kernel_index_make(&build->facts, &build->arena, &module->index));
    module->functions = gantry_arena_allocate(&build->arena, build->facts.kernel_count, sizeof *module->functions);
    if (!module->functions) return GANTRY_FAIL_MEMORY();
    if (!program->is_runnable) return device ? check_planned_architecture(program, build) : GANTRY_OK;
    GANTRY_TRY(take_real_resources(device, request, &build->facts));

    /* A compiler that is older than the device gives only assembly, which the driver finishes. */
    const gantry_buffer *content = &program->content, *parts = build->compiled.parts;
    if (parts[GANTRY_PART_BINARY].size || parts[GANTRY_PART_ASSEMBLY].size)
        content = parts[GANTRY_PART_BINARY].size ? &parts[GANTRY_PART_BINARY] : &parts[GANTRY_PART_ASSEMBLY];
    gantry_module_image image = {program->source.path, request.format, gantry_buffer_text(content), content->size,
                                 .facts = &build->facts};
    const gantry_buffer *assembly = request.format == GANTRY_FORMAT_PTX ? content : &parts[GANTRY_PART_ASSEMBLY];
    image.assembly = (gantry_source){.path = image.path, .data = gantry_buffer_text(assembly), .size = assembly->size};
    void *loaded;
    GANTRY_TRY(device->backend->module_load(device->backend_device, &image, &loaded));
    module->backend_module = loaded;
    return GANTRY_OK;
}

static void unload_module(const gantry_program *program, gantry_module *module) {
    if (module->backend_module) {
        const gantry_backend *backend = program->device->backend;
        for (uint32_t i = 0; i < module->build.facts.kernel_count; i++)
            if (module->functions[i]) backend->function_close(module->functions[i]);
        backend->module_unload(module->backend_module);
    }
    gantry_build_free(&module->build);
}

gantry_status gantry_program_add_instance(gantry_program *program, const char *instance, gantry_module **module) {
    gantry_module *added = gantry_heap_allocate(1, sizeof *added);
    if (!added) return GANTRY_FAIL_MEMORY();
    added->instance = gantry_kernel_name_squeeze(&added->build.arena, instance);
    gantry_status status = added->instance ? load_module(program, instance, added) : GANTRY_FAIL_MEMORY();
    if (status != GANTRY_OK) {
        unload_module(program, added);
        gantry_heap_free(added);
        return status;
    }
    added->next = program->first.next;
    program->first.next = *module = added;
    return GANTRY_OK;
}

static const char *const *copy_list(gantry_arena *arena, const char *const *list) {
    size_t count = 0;
    while (list && list[count]) count++;
    const char **copy = gantry_arena_allocate(arena, count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = gantry_arena_copy(arena, list[i], strlen(list[i]));
        if (!copy[i]) return NULL;
    }
    return copy;
}

static gantry_status take_options(gantry_program *program, const char *path, const gantry_program_options *given) {
    gantry_program_options options = {0};
    if (given) GANTRY_TRY(GANTRY_SIZED_READ(gantry_program_options, given, &options));
    GANTRY_TRY(gantry_sized_check_reserved("gantry_program_options", options.reserved));
    uint32_t unknown =
        options.flags & ~(uint32_t)(GANTRY_PROGRAM_FAST_MATH | GANTRY_PROGRAM_NO_FMA | GANTRY_PROGRAM_NO_CACHE);
    if (unknown) return GANTRY_FAIL(INVALID_ARGUMENT, "unknown program flags 0x%" PRIx32, unknown);
    if (options.format >= GANTRY_FORMAT_COUNT)
        return GANTRY_FAIL(INVALID_ARGUMENT, "unknown program format %" PRIu32, options.format);

    gantry_arena *arena = &program->arena;
    gantry_source *source = &program->source;
    *source = (gantry_source){gantry_arena_copy(arena, path, strlen(path)), gantry_buffer_text(&program->content),
                              program->content.size, copy_list(arena, options.defines),
                              copy_list(arena, options.include_directories)};
    program->request = (gantry_compile_request){
        .source = source,
        .format = (gantry_format)options.format,
        .flags = options.flags,
        .check = program->device && program->device->checked ? program->device->check : GANTRY_CHECK_DEFAULT,
        .options = copy_list(arena, options.compiler_options)};
    bool copied = source->path && source->defines && source->include_directories && program->request.options;
    return copied ? GANTRY_OK : GANTRY_FAIL_MEMORY();
}

static gantry_status aim_at_device(gantry_program *program) {
    const gantry_device_facts *facts = &program->device->facts;
    gantry_compile_request *request = &program->request;
    program->is_runnable = facts->formats >> request->format & 1;
    if (!program->is_runnable && !(facts->planned_formats >> request->format & 1))
        return GANTRY_FAIL(UNSUPPORTED, "%s: %s doesn't run %s", program->source.path, facts->name,
                           gantry_formats[request->format].name);
    request->architecture = program->is_runnable ? facts->architecture : facts->planned_architecture;
    request->device = program->is_runnable ? program->device->bare_device : NULL;
    return GANTRY_OK;
}

static gantry_status settle_format(gantry_program *program) {
    gantry_compile_request *request = &program->request;
    const gantry_source *source = &program->source;
    if (request->format == GANTRY_FORMAT_AUTO) GANTRY_TRY(gantry_format_detect(source, &request->format));

    const char *format = gantry_formats[request->format].name;
    if (program->device) GANTRY_TRY(aim_at_device(program));
    if (gantry_formats[request->format].is_source) {
        if (source->size <= GANTRY_MAX_SOURCE_BYTES) return GANTRY_OK;
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is larger than the limit of %d bytes for source", source->path,
                           GANTRY_MAX_SOURCE_BYTES);
    }
    if (*source->defines || *source->include_directories || *request->options ||
        request->flags & ~(uint32_t)GANTRY_PROGRAM_NO_CACHE)
        return GANTRY_FAIL(UNSUPPORTED, "%s: %s is already compiled, and can't take build options", source->path,
                           format);
    return GANTRY_OK;
}

/* Source that a profile can't run is still planned, if its GPU's compiler takes it. Else the first failure stands. */
static gantry_status load_first_module(gantry_program *program) {
    gantry_status status = load_module(program, NULL, &program->first);
    if (status != GANTRY_ERROR_UNSUPPORTED && status != GANTRY_ERROR_NOT_FOUND && status != GANTRY_ERROR_PROGRAM)
        return status;
    if (!program->is_runnable || !(program->device->facts.planned_formats >> program->request.format & 1))
        return status;
    const char *message = gantry_last_error()->message;
    program->obstacle = gantry_arena_copy(&program->arena, message, strlen(message));
    if (!program->obstacle) return GANTRY_FAIL_MEMORY();

    unload_module(program, &program->first);
    program->first = (gantry_module){0};
    program->is_runnable = false;
    program->request.architecture = program->device->facts.planned_architecture;
    program->request.device = NULL;
    if (load_module(program, NULL, &program->first) == GANTRY_OK) return GANTRY_OK;
    if (status == GANTRY_ERROR_PROGRAM) return GANTRY_FAIL(INVALID_PROGRAM, "%s", program->obstacle);
    return status == GANTRY_ERROR_UNSUPPORTED ? GANTRY_FAIL(UNSUPPORTED, "%s", program->obstacle)
                                              : GANTRY_FAIL(COMPILER_NOT_FOUND, "%s", program->obstacle);
}

/* Tuning results must not outlive an edit to a header. Where those can't all be known, the code stands for them, if it
 * is code: some OpenCL drivers are given the source again. */
static void identify(gantry_program *program) {
    const gantry_compile_request *request = &program->request;
    const gantry_compiled *compiled = &program->first.build.compiled;
    const gantry_buffer *assembly = &compiled->parts[GANTRY_PART_ASSEMBLY];
    const gantry_buffer *code = assembly->size ? assembly : &compiled->parts[GANTRY_PART_BINARY];
    program->identity = gantry_tuning_identify_program(request, compiled->has_unknown_headers ? code : NULL);
    program->is_identified = !compiled->has_unknown_headers || request->format != GANTRY_FORMAT_OPENCL;
}

/* Takes `content`, whether or not it succeeds. `files` is NULL unless the program comes from another. */
static gantry_status make_program(gantry_device *device, const char *path, gantry_buffer *content,
                                  gantry_snapshot *files, const gantry_program_options *options,
                                  gantry_program **program) {
    gantry_program *made = gantry_object_create(sizeof *made);
    if (!made) {
        gantry_buffer_free(content);
        return GANTRY_FAIL_MEMORY();
    }
    pthread_mutex_init(&made->lock, NULL);
    made->content = *content;
    made->device = device;
    gantry_device_retain(device);

    gantry_status status = gantry_buffer_check(&made->content);
    if (status == GANTRY_OK) status = take_options(made, path, options);
    made->request.files = files ? gantry_snapshot_retain(files) : gantry_snapshot_create();
    if (status == GANTRY_OK) status = made->request.files ? settle_format(made) : GANTRY_FAIL_MEMORY();
    if (status == GANTRY_OK) status = load_first_module(made);
    if (status == GANTRY_OK && device) identify(made);
    if (status == GANTRY_OK)
        *program = made;
    else
        gantry_program_release(made);
    return status;
}

gantry_status gantry_program_load(gantry_device *device, const char *path, const gantry_program_options *options,
                                  gantry_program **program) {
    GANTRY_REQUIRE_OUTPUT(program);
    if (device) GANTRY_REQUIRE_HANDLE(device);
    GANTRY_REQUIRE(path);
    gantry_buffer content = {0};
    gantry_status status = gantry_file_read(path, GANTRY_MAX_BINARY_BYTES, &content);
    if (status == GANTRY_OK) return make_program(device, path, &content, NULL, options, program);
    gantry_buffer_free(&content);
    return status;
}

gantry_status gantry_program_create(gantry_device *device, const char *name, const void *data, uint64_t bytes,
                                    const gantry_program_options *options, gantry_program **program) {
    GANTRY_REQUIRE_OUTPUT(program);
    if (device) GANTRY_REQUIRE_HANDLE(device);
    GANTRY_REQUIRE(data);
    if (!name) name = "program";
    if (bytes > GANTRY_MAX_BINARY_BYTES)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is larger than the limit of %d bytes", name, GANTRY_MAX_BINARY_BYTES);
    gantry_buffer content = {0};
    gantry_buffer_append(&content, data, bytes);
    return make_program(device, name, &content, NULL, options, program);
}

static bool names_match(const char *define, const char *other) {
    size_t length = strcspn(define, "=");
    return length == strcspn(other, "=") && strncmp(define, other, length) == 0;
}

static const char **merge_defines(gantry_arena *arena, const char *const *own, const char *defines) {
    size_t own_count = 0, length = strlen(defines), count = 0;
    while (own[own_count]) own_count++;
    const char **merged = gantry_arena_allocate(arena, own_count + length + 1, sizeof *merged);
    char *words = gantry_arena_copy(arena, defines, length), *rest;
    if (!merged || !words) return NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) merged[count++] = word;
    for (size_t i = 0, new_count = count; i < own_count; i++) {
        bool replaced = false;
        for (size_t j = 0; j < new_count; j++) replaced |= names_match(own[i], merged[j]);
        if (!replaced) merged[count++] = own[i];
    }
    return merged;
}

static gantry_status derive(const gantry_program *program, gantry_device *device, const char *const *defines,
                            gantry_program **derived) {
    const gantry_source *source = &program->source;
    gantry_program_options options = {.struct_size = sizeof options,
                                      .flags = program->request.flags,
                                      .format = program->request.format,
                                      .defines = defines,
                                      .include_directories = source->include_directories,
                                      .compiler_options = program->request.options};
    gantry_buffer content = {0};
    gantry_buffer_append(&content, source->data, source->size);
    return make_program(device, source->path, &content, program->request.files, &options, derived);
}

gantry_status gantry_program_copy(gantry_program *program, gantry_device *device, gantry_program **copy) {
    GANTRY_REQUIRE_OUTPUT(copy);
    GANTRY_REQUIRE_HANDLE(program);
    if (device) GANTRY_REQUIRE_HANDLE(device);
    return derive(program, device, program->source.defines, copy);
}

gantry_status gantry_program_vary(const gantry_program *program, const char *defines, gantry_program **variant) {
    gantry_arena arena = {0};
    const char **merged = merge_defines(&arena, program->source.defines, defines);
    gantry_status status = merged ? derive(program, program->device, merged, variant) : GANTRY_FAIL_MEMORY();
    gantry_arena_free(&arena);
    GANTRY_TRY(status);
    (*variant)->varied = gantry_arena_copy(&(*variant)->arena, defines, strlen(defines));
    if ((*variant)->varied) return GANTRY_OK;
    gantry_program_release(*variant);
    return GANTRY_FAIL_MEMORY();
}

void gantry_program_retain(gantry_program *program) {
    gantry_object_retain(program);
}

void gantry_program_release(gantry_program *program) {
    if (!gantry_object_release(program)) return;
    for (gantry_module *module = program->first.next, *next; module; module = next) {
        next = module->next;
        unload_module(program, module);
        gantry_heap_free(module);
    }
    unload_module(program, &program->first);
    gantry_snapshot_release(program->request.files);
    gantry_buffer_free(&program->content);
    gantry_arena_free(&program->arena);
    pthread_mutex_destroy(&program->lock);
    gantry_device_release(program->device);
    gantry_heap_free(program);
}

gantry_status gantry_program_get_info(gantry_program *program, gantry_program_info *info) {
    GANTRY_REQUIRE_HANDLE(program);
    const gantry_build *build = &program->first.build;
    gantry_program_info result = {.format = program->request.format,
                                  .kernel_count = build->facts.kernel_count,
                                  .from_cache = build->compiled.from_cache,
                                  .log = gantry_buffer_text(&build->compiled.parts[GANTRY_PART_LOG])};
    return GANTRY_SIZED_WRITE(gantry_program_info, &result, info);
}
