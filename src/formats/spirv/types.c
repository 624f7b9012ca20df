/* Types and integer constants. SPIR-V for OpenCL states no offsets: its types are laid out as OpenCL C's are, and a
 * compiler spells out any other padding as members. */
#include "base/numbers.h"
#include "formats/spirv/module.h"

enum {
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT = 43,
    OP_CONSTANT_NULL = 46,
    OP_SPEC_CONSTANT = 50, /* Gantry specialises nothing, so it keeps its default */
    OP_TYPE_UNTYPED_POINTER = 4417
};

static const struct {
    uint32_t opcode;
    const char *name;
} opaque_types[] = {{25, "an image"}, {26, "a sampler"},      {27, "an image"}, {34, "an event"},
                    {35, "an event"}, {37, "a device queue"}, {38, "a pipe"}};

gantry_status gantry_spirv_type_at(gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word,
                                   gantry_spirv_entity **type) {
    GANTRY_TRY(gantry_spirv_mention(module, at, word, type));
    if ((*type)->kind == GANTRY_SPIRV_TYPE || (*type)->kind == GANTRY_SPIRV_UNDEFINED) return GANTRY_OK;
    return GANTRY_SPIRV_DAMAGED(module, "an id stands for a type but is none");
}

static void set_layout(gantry_spirv_entity *type, gantry_type kind, uint64_t size, uint64_t alignment) {
    type->type = kind;
    type->size = size;
    type->alignment = gantry_saturate_32(gantry_max(alignment, 1));
}

static gantry_status read_number(gantry_spirv_module *module, gantry_spirv_instruction at, gantry_spirv_entity *type) {
    GANTRY_TRY(gantry_spirv_need(module, at, 3));
    uint32_t bits = at.words[2], bytes = bits == 8 || bits == 16 || bits == 32 || bits == 64 ? bits / 8 : 0;
    set_layout(type, at.opcode == OP_TYPE_INT ? GANTRY_TYPE_UNSIGNED : GANTRY_TYPE_FLOAT, bytes, bytes);
    return GANTRY_OK;
}

static gantry_status read_vector(gantry_spirv_module *module, gantry_spirv_instruction at, gantry_spirv_entity *type) {
    gantry_spirv_entity *element;
    GANTRY_TRY(gantry_spirv_need(module, at, 4));
    GANTRY_TRY(gantry_spirv_type_at(module, at, 2, &element));
    uint64_t bytes = gantry_saturating_multiply(element->size, at.words[3] == 3 ? 4 : at.words[3]);
    set_layout(type, GANTRY_TYPE_STRUCT, bytes, bytes);
    return GANTRY_OK;
}

static gantry_status read_array(gantry_spirv_module *module, gantry_spirv_instruction at, gantry_spirv_entity *type) {
    gantry_spirv_entity *element, *length;
    GANTRY_TRY(gantry_spirv_type_at(module, at, 2, &element));
    GANTRY_TRY(gantry_spirv_mention(module, at, 3, &length));
    uint64_t count = length->kind == GANTRY_SPIRV_CONSTANT ? length->size : 0;
    set_layout(type, GANTRY_TYPE_STRUCT, gantry_saturating_multiply(element->size, count), element->alignment);
    return GANTRY_OK;
}

static gantry_status read_struct(gantry_spirv_module *module, gantry_spirv_instruction at, gantry_spirv_entity *type) {
    uint64_t end = 0, largest = 1;
    bool known = true;
    for (uint32_t word = 2; word < at.count; word++) {
        gantry_spirv_entity *member;
        GANTRY_TRY(gantry_spirv_type_at(module, at, word, &member));
        uint64_t alignment = type->flags & GANTRY_SPIRV_PACKED ? 1 : gantry_max(member->alignment, 1);
        end = gantry_saturating_add(gantry_round_up(end, alignment), member->size);
        largest = gantry_max(largest, alignment);
        known &= member->size != 0;
    }
    set_layout(type, GANTRY_TYPE_STRUCT, known ? gantry_round_up(end, largest) : 0, largest);
    return GANTRY_OK;
}

/* A pointer that was declared ahead is defined a second time, with what it points to. */
static gantry_status read_pointer(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *type;
    GANTRY_TRY(gantry_spirv_need(module, at, 3));
    GANTRY_TRY(gantry_spirv_mention(module, at, 1, &type));
    if (type->type != GANTRY_TYPE_POINTER || type->of)
        GANTRY_TRY(gantry_spirv_define(module, at, 1, GANTRY_SPIRV_TYPE, &type));
    set_layout(type, GANTRY_TYPE_POINTER, module->pointer_bytes, module->pointer_bytes);
    type->storage = at.words[2];
    return at.opcode == OP_TYPE_POINTER ? gantry_spirv_type_at(module, at, 3, &type->of) : GANTRY_OK;
}

static gantry_status read_constant(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *constant;
    GANTRY_TRY(gantry_spirv_define(module, at, 2, GANTRY_SPIRV_CONSTANT, &constant));
    constant->size = (at.count > 3 ? at.words[3] : 0) | (at.count > 4 ? (uint64_t)at.words[4] << 32 : 0);
    return GANTRY_OK;
}

typedef gantry_status type_reader(gantry_spirv_module *, gantry_spirv_instruction, gantry_spirv_entity *);

static gantry_status define_type(gantry_spirv_module *module, gantry_spirv_instruction at, type_reader *read) {
    gantry_spirv_entity *type;
    GANTRY_TRY(gantry_spirv_define(module, at, 1, GANTRY_SPIRV_TYPE, &type));
    return read(module, at, type);
}

gantry_status gantry_spirv_read_type(gantry_spirv_module *module, gantry_spirv_instruction at) {
    switch (at.opcode) {
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT: return define_type(module, at, read_number);
    case OP_TYPE_VECTOR: return define_type(module, at, read_vector);
    case OP_TYPE_ARRAY: return define_type(module, at, read_array);
    case OP_TYPE_STRUCT: return define_type(module, at, read_struct);
    case OP_TYPE_POINTER:
    case OP_TYPE_FORWARD_POINTER:
    case OP_TYPE_UNTYPED_POINTER: return read_pointer(module, at);
    case OP_CONSTANT:
    case OP_CONSTANT_NULL:
    case OP_SPEC_CONSTANT: return read_constant(module, at);
    default: break;
    }
    for (size_t i = 0; i < GANTRY_COUNT_OF(opaque_types); i++) {
        if (opaque_types[i].opcode != at.opcode) continue;
        gantry_spirv_entity *type;
        GANTRY_TRY(gantry_spirv_define(module, at, 1, GANTRY_SPIRV_TYPE, &type));
        type->opaque = opaque_types[i].name;
    }
    return GANTRY_OK;
}
