/* The SPIR-V reader, on modules that are assembled here. tests/drivers/level_zero reads a real compiler's. */
#include "formats/native.h"
#include "support/damage.h"

enum { NAME = 5, STRING = 7, MEMORY_MODEL = 14, ENTRY_POINT, EXECUTION_MODE, INT = 21, FLOAT, VECTOR, IMAGE = 25 };
enum { ARRAY = 28, STRUCT = 30, POINTER = 32, CONSTANT = 43, EXPRESSION = 52, FUNCTION = 54, PARAMETER, END, CALL };
enum { VARIABLE = 59, LOAD = 61, DECORATE = 71, GROUP_DECORATE = 74, BARRIER = 224, ATOMIC_LOAD = 227, LABEL = 248 };
enum { LOCAL = 4, GLOBAL = 5, PRIVATE = 7 };

/* Ids that every module has, and the first that is free. */
enum { BYTE = 1, WORD, REAL, DOUBLE, ONE, TWO, THREE, KERNEL, FREE = 20 };

static uint32_t words[1 << 20];
static size_t count;
static uint32_t next_id;
static gantry_arena arena;
static gantry_program_facts facts;

static void emit(uint32_t opcode, const uint32_t *operands, size_t operand_count, const char *text) {
    size_t text_words = text ? strlen(text) / 4 + 1 : 0;
    words[count++] = (uint32_t)(1 + operand_count + text_words) << 16 | opcode;
    for (size_t i = 0; i < operand_count; i++) words[count++] = operands[i];
    memset(&words[count], 0, text_words * 4);
    if (text) memcpy(&words[count], text, strlen(text));
    count += text_words;
}
#define OP_TEXT(opcode, text, ...) emit(opcode, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / 4, text)
#define OP(opcode, ...) OP_TEXT(opcode, NULL, __VA_ARGS__)
#define TYPE(opcode, ...) (OP(opcode, next_id, __VA_ARGS__), next_id++)

static void begin_module(void) {
    memcpy(words, (uint32_t[]){0x07230203, 0x10000, 0, UINT32_MAX, 0}, 20);
    count = 5, next_id = FREE;
    OP(MEMORY_MODEL, 2, 2);
    OP_TEXT(ENTRY_POINT, "k", 6, KERNEL);
    OP(INT, BYTE, 8, 0), OP(INT, WORD, 32, 0), OP(FLOAT, REAL, 32), OP(FLOAT, DOUBLE, 64);
    OP(CONSTANT, WORD, ONE, 1), OP(CONSTANT, WORD, TWO, 2), OP(CONSTANT, WORD, THREE, 3);
}

static void begin_function(uint32_t id) {
    OP(FUNCTION, 0, id, 0, 0);
}

static void end_function(void) {
    OP(LABEL, next_id++);
    emit(END, NULL, 0, NULL);
}

static uint32_t parameter(uint32_t type) {
    OP(PARAMETER, type, next_id);
    return next_id++;
}

static void by_value(uint32_t type) {
    uint32_t pointer = TYPE(POINTER, PRIVATE, type);
    OP(DECORATE, next_id, 38, 2);
    parameter(pointer);
}

static uint32_t local_variable(uint32_t type) {
    uint32_t pointer = TYPE(POINTER, LOCAL, type);
    OP(VARIABLE, pointer, next_id, LOCAL);
    return next_id++;
}

static gantry_status read_module(void) {
    gantry_arena_free(&arena);
    return gantry_spirv_read(&(gantry_source){.path = "k.spv", .data = (char *)words, .size = count * 4}, &arena,
                             &facts);
}

static void make_parameters(void) {
    begin_module();
    OP_TEXT(STRING, "kernel_arg_type.k.a,b,c,float3,int,float*,int*,void*,", next_id);
    OP_TEXT(STRING, "kernel_arg_type_qual.k.,,,,,const,,,", next_id + 1);
    next_id += 2;
    OP(EXECUTION_MODE, KERNEL, 17, 8, 4, 1), OP(EXECUTION_MODE, KERNEL, 35, 16);
    OP(EXECUTION_MODE, KERNEL, 5893, 16, 4, 2);
    uint32_t bytes = TYPE(ARRAY, BYTE, THREE), triple = TYPE(VECTOR, REAL, 3), group = next_id++;
    uint32_t padded = TYPE(STRUCT, BYTE, DOUBLE, bytes), nested = TYPE(STRUCT, BYTE, triple);
    OP(DECORATE, group, 10), OP(GROUP_DECORATE, group, next_id);
    uint32_t packed = TYPE(STRUCT, BYTE, WORD);
    begin_function(KERNEL);
    by_value(padded), by_value(packed), by_value(nested), parameter(triple), parameter(WORD);
    uint32_t x = parameter(TYPE(POINTER, GLOBAL, REAL));
    OP_TEXT(NAME, "x", x);
    parameter(TYPE(POINTER, LOCAL, WORD)), parameter(TYPE(POINTER, GLOBAL, BYTE));
    end_function();
}

static void expect_parameters(void) {
    static const uint32_t sizes[] = {24, 5, 32, 16, 4, 8, 8, 8}, offsets[] = {0, 24, 32, 64, 80, 88, 96, 104};
    EXPECT_OK(read_module());
    const gantry_kernel_facts *kernel = facts.kernels;
    const gantry_parameter_facts *found = kernel->parameters;
    EXPECT_TEXT(kernel->name, "k");
    EXPECT_EQUAL(kernel->parameter_count, 8);
    for (int i = 0; i < 8; i++)
        EXPECT(found[i].size == sizes[i] && found[i].offset == offsets[i] && !found[i].unsupported);
    EXPECT(found[0].type == GANTRY_TYPE_STRUCT && found[4].type == GANTRY_TYPE_SIGNED);
    EXPECT_TEXT(found[5].name, "x");
    EXPECT(found[5].element_type == GANTRY_TYPE_FLOAT && found[5].read_only == GANTRY_FACT_YES);
    EXPECT(found[6].type == GANTRY_TYPE_LOCAL && found[6].element_size == 4 && kernel->scratch_parameter == 7);
    EXPECT(found[7].type == GANTRY_TYPE_POINTER && found[7].element_size == 0 && found[7].read_only == GANTRY_FACT_NO);
    EXPECT(memcmp(kernel->required_group_size, (uint32_t[]){8, 4, 1}, 12) == 0);
    EXPECT(kernel->sub_group_size == 16 && kernel->bound_group_items == 128);
}

TEST(parameters_and_bounds_in_either_byte_order) {
    make_parameters();
    expect_parameters();
    for (size_t i = 0; i < count; i++) words[i] = __builtin_bswap32(words[i]);
    expect_parameters();
}

TEST(local_memory_and_barriers_are_followed_through_calls) {
    begin_module();
    uint32_t helper = next_id++, other = next_id++, address = next_id++;
    OP_TEXT(ENTRY_POINT, "other", 6, other);
    uint32_t tile = local_variable(TYPE(ARRAY, DOUBLE, THREE)), single = local_variable(DOUBLE);
    OP(EXPRESSION, 0, address, 70, single, ONE);
    begin_function(KERNEL), OP(CALL, 0, next_id++, helper), OP(LOAD, 0, next_id++, tile), end_function();
    begin_function(helper), OP(BARRIER, TWO, TWO, TWO), OP(CALL, 0, next_id++, helper, tile, address), end_function();
    /* The last operand is a literal, and the barrier a sub-group's. */
    begin_function(other), OP(LOAD, 0, next_id++, ONE, 2, tile), OP(BARRIER, THREE, TWO, TWO), end_function();
    EXPECT_OK(read_module());
    EXPECT(facts.kernels[0].static_local_bytes == 32 && facts.kernels[0].barriers == 1);
    EXPECT(facts.kernels[1].static_local_bytes == 0 && facts.kernels[1].barriers == 0);
    EXPECT(facts.kernels[0].uses_scratch == GANTRY_FACT_NO && facts.kernels[0].uses_grid_barrier == GANTRY_FACT_NO);
}

TEST(private_variables_count_for_each_call) {
    begin_module();
    uint32_t array = TYPE(ARRAY, DOUBLE, THREE), pointer = TYPE(POINTER, PRIVATE, array), callee = next_id++;
    begin_function(callee), OP(VARIABLE, pointer, next_id++, PRIVATE), end_function();
    begin_function(KERNEL), OP(VARIABLE, pointer, next_id++, PRIVATE);
    OP(CALL, 0, next_id++, callee), OP(CALL, 0, next_id++, callee), end_function();
    EXPECT_OK(read_module());
    EXPECT_EQUAL(facts.kernels[0].private_bytes, 3 * 24);
}

TEST(a_grid_barrier_is_known_only_where_it_shows) {
    begin_module(), begin_function(KERNEL), OP(BARRIER, ONE, ONE, ONE), end_function();
    EXPECT_OK(read_module());
    EXPECT_EQUAL(facts.kernels[0].uses_grid_barrier, GANTRY_FACT_YES);
    begin_module(), begin_function(KERNEL), OP(ATOMIC_LOAD, WORD, next_id++, ONE, ONE, ONE), end_function();
    EXPECT_OK(read_module());
    EXPECT_EQUAL(facts.kernels[0].uses_grid_barrier, GANTRY_FACT_UNKNOWN);
}

TEST(parameters_that_cannot_be_passed_are_named) {
    begin_module(), begin_function(KERNEL);
    parameter(TYPE(IMAGE, REAL, 1)), parameter(TYPE(38, 0)), by_value(TYPE(ARRAY, WORD, KERNEL)), end_function();
    EXPECT_OK(read_module());
    EXPECT_TEXT(facts.kernels[0].parameters[0].unsupported, "an image");
    EXPECT_TEXT(facts.kernels[0].parameters[1].unsupported, "a pipe");
    EXPECT_TEXT(facts.kernels[0].parameters[2].unsupported, "a value of unknown size");
}

TEST(many_kernels_over_one_long_chain_of_calls_leave_facts_unknown) {
    enum { LENGTH = 20000, FIRST = 100000 };
    begin_module();
    for (int i = 0; i < LENGTH; i++) OP_TEXT(ENTRY_POINT, "k", 6, KERNEL);
    begin_function(KERNEL), OP(CALL, 0, 0, FIRST), end_function();
    for (uint32_t i = 0; i < LENGTH; i++)
        begin_function(FIRST + i), OP(CALL, 0, 0, FIRST + (i + 1) % LENGTH), end_function();
    EXPECT_OK(read_module());
    EXPECT_EQUAL(facts.kernels[0].uses_grid_barrier, GANTRY_FACT_NO);
    EXPECT_EQUAL(facts.kernels[LENGTH].uses_grid_barrier, GANTRY_FACT_UNKNOWN);
}

TEST(damage_is_refused_with_its_cause) {
    begin_module();
    EXPECT_ERROR(read_module(), "invalid_program", "k.spv is damaged: a kernel has no code");
    OP(INT, WORD, 32, 0);
    EXPECT_ERROR(read_module(), "invalid_program", "defined twice");
    begin_module(), OP(INT, 0, 32, 0);
    EXPECT_ERROR(read_module(), "invalid_program", "out of bounds");
    begin_module(), OP(NAME, WORD, 0x61616161);
    EXPECT_ERROR(read_module(), "invalid_program", "a string has no end");
    begin_module(), begin_function(KERNEL), OP(CALL, 0, 0, WORD), end_function();
    EXPECT_ERROR(read_module(), "invalid_program", "called but not declared");
    begin_module(), OP(MEMORY_MODEL, 0, 1);
    EXPECT_ERROR(read_module(), "invalid_program", "graphics API");
}

TEST(cut_and_changed_files_are_read_safely) {
    make_parameters();
    /* A module that ends after its memory model is whole, and has no kernels. */
    EXPECT_EQUAL(damage_truncate(gantry_spirv_read, (char *)words, count * 4), 1);
    size_t taken = damage_mutate(gantry_spirv_read, (char *)words, count * 4, 20000);
    EXPECT(taken > 0 && taken < 20000);
}
