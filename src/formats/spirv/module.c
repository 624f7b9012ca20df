/* A module's header and the instructions that describe ids: names, decorations, entry points and their modes. */
#include "formats/spirv/module.h"

#include <string.h>

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, BOUND_WORD = 3 };

enum {
    OP_NAME = 5,
    OP_STRING = 7,
    OP_EXT_INST_IMPORT = 11,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_DECORATE = 71,
    OP_GROUP_DECORATE = 74,
    OP_EXECUTION_MODE_ID = 331
};

enum { ADDRESSING_32 = 1, ADDRESSING_64 = 2, MODEL_KERNEL = 6 };
enum { MODE_LOCAL_SIZE = 17, MODE_SUB_GROUP_SIZE = 35, MODE_LOCAL_SIZE_ID = 38, MODE_MAX_GROUP_SIZE = 5893 };
enum { LINKAGE_EXPORT = 0 };
enum {
    DECORATION_PACKED = 10,
    DECORATION_CONSTANT = 22,
    DECORATION_PARAMETER = 38,
    DECORATION_LINKAGE = 41,
    DECORATION_ALIGNMENT = 44
};
enum { PARAMETER_SIGN_EXTENDED = 1, PARAMETER_BY_VALUE = 2, PARAMETER_NO_WRITE = 6 };

gantry_spirv_entity *gantry_spirv_find(const gantry_spirv_module *module, uint32_t id) {
    uint32_t number;
    return gantry_name_index_find(&module->ids, &id, sizeof id, &number) ? module->entities[number] : NULL;
}

gantry_status gantry_spirv_need(const gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t count) {
    return at.count >= count ? GANTRY_OK : GANTRY_SPIRV_DAMAGED(module, "an instruction lacks an operand");
}

/* Ids are looked up and not used as indices, since a small file may declare a huge bound. */
gantry_status gantry_spirv_mention(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                   gantry_spirv_entity **entity) {
    GANTRY_TRY(gantry_spirv_need(module, at, word + 1));
    const uint32_t *id = &at.words[word];
    if (*id == 0 || *id >= module->bound) return GANTRY_SPIRV_DAMAGED(module, "an id is out of bounds");
    *entity = gantry_spirv_find(module, *id);
    if (*entity) return GANTRY_OK;

    uint32_t number = module->ids.count;
    *entity = gantry_arena_allocate(module->arena, 1, sizeof **entity);
    module->entities = gantry_arena_grow(module->arena, module->entities, number, sizeof(gantry_spirv_entity *));
    if (!*entity || !module->entities) return GANTRY_FAIL_MEMORY();
    module->entities[number] = *entity;
    return gantry_name_index_add(&module->ids, module->arena, id, sizeof *id, &number);
}

gantry_status gantry_spirv_define(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                  gantry_spirv_kind kind, gantry_spirv_entity **entity) {
    GANTRY_TRY(gantry_spirv_mention(module, at, word, entity));
    if ((*entity)->kind != GANTRY_SPIRV_UNDEFINED) return GANTRY_SPIRV_DAMAGED(module, "an id is defined twice");
    (*entity)->kind = kind;
    return GANTRY_OK;
}

/* A string's first character is its first word's lowest byte, whatever the byte order. */
static gantry_status read_string(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                 const char **string) {
    GANTRY_TRY(gantry_spirv_need(module, at, word + 1));
    size_t room = (size_t)(at.count - word) * sizeof *at.words;
    char *text = gantry_arena_allocate(module->arena, room, 1);
    if (!text) return GANTRY_FAIL_MEMORY();
    *string = text;
    for (size_t i = 0; i < room; i++) {
        text[i] = (char)(at.words[word + i / 4] >> i % 4 * 8);
        if (!text[i]) return GANTRY_OK;
    }
    return GANTRY_SPIRV_DAMAGED(module, "a string has no end");
}

static gantry_status read_name(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *named;
    GANTRY_TRY(gantry_spirv_mention(module, at, 1, &named));
    return read_string(module, at, 2, &named->name);
}

static gantry_status keep_string(gantry_spirv_module *module, gantry_spirv_instruction at) {
    const char *string;
    GANTRY_TRY(read_string(module, at, 2, &string));
    return GANTRY_ARENA_APPEND(module->arena, module->strings, module->string_count, string);
}

static gantry_status read_import(gantry_spirv_module *module, gantry_spirv_instruction at) {
    const char *name;
    gantry_spirv_entity *library;
    GANTRY_TRY(read_string(module, at, 2, &name));
    if (strcmp(name, "OpenCL.std") != 0) return GANTRY_OK;
    return gantry_spirv_define(module, at, 1, GANTRY_SPIRV_OPENCL_LIBRARY, &library);
}

static gantry_status fail_shader(const gantry_spirv_module *module) {
    return GANTRY_FAIL(INVALID_PROGRAM, "%s is SPIR-V for a graphics API; kernels need OpenCL's kind of SPIR-V",
                       module->source->path);
}

static gantry_status read_memory_model(gantry_spirv_module *module, gantry_spirv_instruction at) {
    GANTRY_TRY(gantry_spirv_need(module, at, 3));
    if (at.words[1] != ADDRESSING_32 && at.words[1] != ADDRESSING_64) return fail_shader(module);
    module->pointer_bytes = at.words[1] == ADDRESSING_32 ? 4 : 8;
    return GANTRY_OK;
}

static gantry_status read_entry_point(gantry_spirv_module *module, gantry_spirv_instruction at) {
    module->entry_points =
        gantry_arena_grow(module->arena, module->entry_points, module->entry_point_count, sizeof *module->entry_points);
    if (!module->entry_points) return GANTRY_FAIL_MEMORY();
    gantry_spirv_entry_point *entry = &module->entry_points[module->entry_point_count++];
    GANTRY_TRY(gantry_spirv_mention(module, at, 2, &entry->function));
    return at.words[1] == MODEL_KERNEL ? read_string(module, at, 3, &entry->name) : fail_shader(module);
}

static gantry_status read_mode(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *function;
    GANTRY_TRY(gantry_spirv_need(module, at, 3));
    GANTRY_TRY(gantry_spirv_mention(module, at, 1, &function));
    switch (at.words[2]) {
    case MODE_LOCAL_SIZE:
    case MODE_LOCAL_SIZE_ID:
        function->required = &at.words[3];
        function->required_by_id = at.words[2] == MODE_LOCAL_SIZE_ID;
        return gantry_spirv_need(module, at, 6);
    case MODE_MAX_GROUP_SIZE: function->max = &at.words[3]; return gantry_spirv_need(module, at, 6);
    case MODE_SUB_GROUP_SIZE:
        GANTRY_TRY(gantry_spirv_need(module, at, 4));
        function->sub_group_size = at.words[3];
        return GANTRY_OK;
    default: return GANTRY_OK;
    }
}

static uint32_t parameter_flag(uint32_t attribute) {
    switch (attribute) {
    case PARAMETER_SIGN_EXTENDED: return GANTRY_SPIRV_SIGNED;
    case PARAMETER_BY_VALUE: return GANTRY_SPIRV_BY_VALUE;
    case PARAMETER_NO_WRITE: return GANTRY_SPIRV_NO_WRITE;
    default: return 0;
    }
}

static gantry_status read_decoration(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *target;
    const char *symbol;
    GANTRY_TRY(gantry_spirv_need(module, at, 3));
    GANTRY_TRY(gantry_spirv_mention(module, at, 1, &target));
    switch (at.words[2]) {
    case DECORATION_PACKED: target->flags |= GANTRY_SPIRV_PACKED; break;
    case DECORATION_CONSTANT: target->flags |= GANTRY_SPIRV_NO_WRITE; break;
    case DECORATION_PARAMETER:
        GANTRY_TRY(gantry_spirv_need(module, at, 4));
        target->flags |= parameter_flag(at.words[3]);
        break;
    case DECORATION_ALIGNMENT:
        GANTRY_TRY(gantry_spirv_need(module, at, 4));
        target->alignment = at.words[3];
        break;
    case DECORATION_LINKAGE:
        GANTRY_TRY(read_string(module, at, 3, &symbol));
        if (at.words[at.count - 1] == LINKAGE_EXPORT) target->exported_as = symbol;
        if (strstr(symbol, "__spirv_BuiltIn")) target->flags |= GANTRY_SPIRV_BUILT_IN;
        return gantry_markers_add(&module->markers, module->arena, symbol, strlen(symbol));
    default: break;
    }
    return GANTRY_OK;
}

static gantry_status read_group_decoration(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *group, *target;
    GANTRY_TRY(gantry_spirv_mention(module, at, 1, &group));
    for (uint32_t word = 2; word < at.count; word++) {
        GANTRY_TRY(gantry_spirv_mention(module, at, word, &target));
        target->flags |= group->flags;
        if (group->alignment) target->alignment = group->alignment;
    }
    return GANTRY_OK;
}

static gantry_status read_instruction(gantry_spirv_module *module, gantry_spirv_instruction at) {
    switch (at.opcode) {
    case OP_NAME: return read_name(module, at);
    case OP_STRING: return keep_string(module, at);
    case OP_EXT_INST_IMPORT: return read_import(module, at);
    case OP_MEMORY_MODEL: return read_memory_model(module, at);
    case OP_ENTRY_POINT: return read_entry_point(module, at);
    case OP_EXECUTION_MODE:
    case OP_EXECUTION_MODE_ID: return read_mode(module, at);
    case OP_DECORATE: return read_decoration(module, at);
    case OP_GROUP_DECORATE: return read_group_decoration(module, at);
    default: GANTRY_TRY(gantry_spirv_read_type(module, at)); return gantry_spirv_read_code(module, at);
    }
}

gantry_status gantry_spirv_module_read(const gantry_source *source, gantry_arena *arena, gantry_spirv_module *module) {
    *module = (gantry_spirv_module){.source = source, .arena = arena};
    size_t count = source->size / sizeof(uint32_t);
    if (count < HEADER_WORDS) return GANTRY_SPIRV_DAMAGED(module, "its header is cut short");
    if (source->size % sizeof(uint32_t)) return GANTRY_SPIRV_DAMAGED(module, "it ends in the middle of a word");
    uint32_t *words = gantry_arena_allocate(arena, count, sizeof *words);
    if (!words) return GANTRY_FAIL_MEMORY();
    memcpy(words, source->data, source->size);
    if (words[0] == __builtin_bswap32(MAGIC))
        for (size_t i = 0; i < count; i++) words[i] = __builtin_bswap32(words[i]);
    if (words[0] != MAGIC) return GANTRY_FAIL(INVALID_PROGRAM, "%s doesn't begin as SPIR-V does", source->path);
    module->bound = words[BOUND_WORD];

    for (size_t next = HEADER_WORDS; next < count;) {
        gantry_spirv_instruction at = {&words[next], words[next] & 0xffff, words[next] >> 16};
        if (at.count == 0) return GANTRY_SPIRV_DAMAGED(module, "an instruction has a length of 0");
        if (at.count > count - next) return GANTRY_SPIRV_DAMAGED(module, "an instruction is cut short");
        GANTRY_TRY(read_instruction(module, at));
        next += at.count;
    }
    if (module->function) return GANTRY_SPIRV_DAMAGED(module, "a function has no end");
    if (!module->pointer_bytes) return GANTRY_SPIRV_DAMAGED(module, "it has no memory model");
    return gantry_spirv_find_atomic_targets(module);
}
