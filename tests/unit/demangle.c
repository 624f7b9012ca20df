#include "formats/cxx/demangle.h"

#include "base/buffer.h"
#include "support/damage.h"

/* A NULL name stands for the symbol itself. */
static void expect_name(const char *symbol, const char *name) {
    gantry_arena arena = {0};
    gantry_kernel_facts kernel = {0};
    EXPECT_OK(gantry_kernel_facts_set_symbol(&kernel, &arena, symbol, strlen(symbol)));
    EXPECT_TEXT(kernel.symbol, symbol);
    EXPECT_TEXT(kernel.name, name ? name : symbol);
    gantry_arena_free(&arena);
}

TEST(functions_and_namespaces) {
    expect_name("saxpy", "saxpy");
    expect_name("_Z5saxpyfPKfPf", "saxpy");
    expect_name("_ZL5saxpyv", "saxpy");
    expect_name("__nv_static_21__306025cb_4_n_cu_keep__Z5saxpyPi", "saxpy");
    expect_name("_ZN4blas2l15saxpyEv", "blas::l1::saxpy");
    expect_name("_ZN4blasL5saxpyEv", "blas::saxpy");
    expect_name("_ZN37_GLOBAL__N__6f3c2d1a_4_k_cu_1a2b3c4d51kEv", "k");
}

TEST(template_arguments) {
    expect_name("_ZN4blas5scaleIfLi4EEEvPT_", "blas::scale<float, 4>");
    expect_name("_Z1kILb1ELb0ELin3ELm8EEvv", "k<true, false, -3, 8>");
    expect_name("_Z1kIjxaEvv", "k<unsigned int, long long, signed char>");
    expect_name("_Z1kIPKfKPiRVKdEvv", "k<const float*, int* const, const volatile double&>");
    expect_name("_Z1kI6__halfL4mode2EEvv", "k<__half, (mode)2>");
    expect_name("_Z1kISt4plusIiEEvv", "k<std::plus<int>>");
    expect_name("_Z1kIiJfdEEvv", "k<int, float, double>");
    expect_name("_Z1kIiJEEvv", "k<int>");
}

TEST(back_references) {
    expect_name("_Z1kIPfS0_Evv", "k<float*, float*>");
    expect_name("_ZN1n1kINS_3addIfEENS1_IiEES2_EEvv", "n::k<n::add<float>, n::add<int>, n::add<float>>");
    expect_name("_Z1kI3boxIiES0_IS1_ES2_Evv", "k<box<int>, box<box<int>>, box<box<int>>>");
    expect_name("_Z1kIPK4cellS0_S1_S2_Evv", "k<const cell*, cell, const cell, const cell*>");
    expect_name("_ZN12_GLOBAL__N_11kINS_4cellEEEvv", "k<cell>");
}

TEST(what_is_not_understood_keeps_its_symbol) {
    expect_name("_Z1kIZ4mainEUliE_EvT_", NULL); /* a lambda */
    expect_name("_Z1kIPFviEEvv", NULL);         /* a pointer to a function */
    expect_name("_Z1kILf3f800000EEvv", NULL);
    expect_name("_Z1kB3tagv", NULL);
    expect_name("_Z1kIS5_Evv", NULL);
    expect_name("_Z99999999999999999999999k", NULL);
    expect_name("_Z1k", NULL);
}

TEST(deep_or_exploding_names_keep_their_symbol) {
    gantry_buffer symbol = {0};
    gantry_buffer_append_text(&symbol, "_Z1kI");
    for (int i = 0; i < 1000000; i++) gantry_buffer_append_text(&symbol, "P");
    gantry_buffer_append_text(&symbol, "iEvv");
    expect_name(gantry_buffer_text(&symbol), NULL);

    gantry_buffer_truncate(&symbol, strlen("_Z1kI"));
    gantry_buffer_append_text(&symbol, "4pairIiiE");
    for (const char *c = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *c; c++)
        gantry_buffer_format(&symbol, "S0_IS%c_S%c_E", *c, *c);
    gantry_buffer_append_text(&symbol, "Evv");
    expect_name(gantry_buffer_text(&symbol), NULL);
    gantry_buffer_free(&symbol);
}

static gantry_status read_symbol(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    static gantry_kernel_facts kernel;
    *facts = (gantry_program_facts){.kernels = &kernel, .kernel_count = 1};
    return gantry_kernel_facts_set_symbol(&kernel, arena, source->data, source->size);
}

TEST(a_damaged_symbol_still_gives_a_name) {
    static const char symbol[] = "_ZN1n1kINS_3addIPVKfEENS1_IJiLb1ELin3EEEEKS4_St4plusIS3_EL4mode2EEEvv";
    EXPECT_EQUAL(damage_truncate(read_symbol, symbol, strlen(symbol)), strlen(symbol));
    EXPECT_EQUAL(damage_mutate(read_symbol, symbol, strlen(symbol), 20000), 20000);
}

/* For each parameter, of 8 bytes: the letter of its type or of what it points to, in capitals if that is const. */
static void expect_types(const char *symbol, const char *expected) {
    gantry_arena arena = {0};
    gantry_parameter_facts parameters[8];
    gantry_kernel_facts kernel = {.parameters = parameters, .parameter_count = (uint32_t)strlen(expected)};
    for (size_t i = 0; expected[i]; i++) parameters[i] = (gantry_parameter_facts){.size = 8};
    EXPECT_OK(gantry_kernel_facts_set_symbol(&kernel, &arena, symbol, strlen(symbol)));
    EXPECT_OK(gantry_kernel_facts_read_symbol_types(&kernel, &arena));
    char found[9] = {0};
    for (size_t i = 0; expected[i]; i++) {
        const char *letters = parameters[i].read_only == GANTRY_FACT_YES ? "VIUFPS_B"
                              : parameters[i].type                       ? "viufps_b"
                                                                         : "?";
        found[i] = letters[parameters[i].type == GANTRY_TYPE_POINTER ? parameters[i].element_type : parameters[i].type];
    }
    EXPECT_TEXT(found, expected);
    gantry_arena_free(&arena);
}

TEST(types_of_parameters) {
    expect_types("_Z1kPKfPfS0_S1_dm", "FfFffu");
    expect_types("_Z1krPVKiPKPfPPKf", "IPp");
    expect_types("_Z1kPDF16_PDF16bPKu6__bf16S3_P6__half", "fbBBf");
    expect_types("_ZN1a1kEPNS_1sEPKS0_P6float2PSt4byte", "vVsu");
    expect_types("_Z1kP15HIP_vector_typeIfLj4EEPS_IfLj3EE", "sv");
}

TEST(types_from_template_arguments) {
    expect_types("_Z1kIfLi4EjEvPKT_PT1_PS0_", "Fuf");
    expect_types("_Z1kIPfEvPKT_S1_", "Pf");
    expect_types("_Z1kIJfiEEvDpPKT_Pd", "FIf");
    expect_types("_Z1kIJEEvDpT_Pd", "f");
    expect_types("_Z1kI1sEvPNT_4typeEPi", "vi");
}

TEST(a_symbol_that_disagrees_with_the_binary_gives_no_types) {
    expect_types("_Z1kPfPf", "???");
    expect_types("_Z1kPfPfPf", "??");
    expect_types("_Z1kPfi", "??");
    expect_types("_Z1kPfM1si", "??");
    expect_types("_Z1kIfEvPT0_", "?");
}
