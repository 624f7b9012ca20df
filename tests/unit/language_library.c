/* Which of the language's functions a program is given. The conformance suite runs them. */
#include <stdio.h>
#include <string.h>

#include "language/functions.h"
#include "language/library.h"
#include "support/test.h"

/* Lasts until the next call. */
static const char *functions_for(const gantry_dialect *dialect, uint32_t sub_group_size, const char *program) {
    static gantry_buffer unit;
    gantry_buffer_free(&unit);
    EXPECT_OK(gantry_library_write(dialect, sub_group_size, program, "", &unit));
    return gantry_buffer_text(&unit);
}

/* Only the first line of a definition starts with a mark. */
static int count_definitions(const char *text, const char *name) {
    int count = 0;
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *line = at;
        while (line > text && line[-1] != '\n') line--;
        count += (*line == 'G' || *line == '_') && at[strlen(name)] == '(' && !memchr(line, '{', (size_t)(at - line));
    }
    return count;
}

static void expect_defined(const char *name) {
    int spaces = strstr(name, "_atomic_") ? 2 : 1;
    if (count_definitions(functions_for(&gantry_cpu_dialect, 32, name), name) != 1 ||
        count_definitions(functions_for(&gantry_cuda_dialect, 32, name), name) != 1 ||
        count_definitions(functions_for(&gantry_hip_dialect, 64, name), name) != 1 ||
        count_definitions(functions_for(&gantry_opencl_dialect, 32, name), name) != spaces ||
        count_definitions(functions_for(&gantry_opencl_dialect, 1, name), name) != spaces)
        FAIL("a dialect lacks %s, or has it twice", name);
}

TEST(each_dialect_has_each_function_of_the_table) {
    static const char *const suffixes[] = {"", "_i32", "_u32", "_i64", "_u64", "_f32", "_f64"};
    static const int ranges[][2] = {[GANTRY_FOR_ONE] = {0, 1},
                                    [GANTRY_FOR_EACH] = {1, 7},
                                    [GANTRY_FOR_INTEGERS] = {1, 5},
                                    [GANTRY_FOR_REALS] = {5, 7}};
    const gantry_function_row *row;
    for (size_t i = 0; (row = gantry_functions_get(i)); i++) {
        for (int type = ranges[row->types][0]; !row->is_native && type < ranges[row->types][1]; type++) {
            char name[64];
            snprintf(name, sizeof name, "gantry_%s%s", row->stem, suffixes[type]);
            expect_defined(name);
        }
    }
}

TEST(a_program_gets_only_what_it_names_and_that_once) {
    const char *text = functions_for(&gantry_cuda_dialect, 32,
                                     "gantry_group_reduce_min_f32(item, 1); gantry_group_reduce_add_f32(item, 2);");
    EXPECT_EQUAL(count_definitions(text, "gantry_group_barrier"), 1);
    EXPECT_CONTAINS(text, "float gantry_group_reduce_min_f32(gantry_group_item item, float value)");
    EXPECT(!strstr(text, "_f64") && !strstr(text, "_max_") && !strstr(text, "gantry_grid_") && !strstr(text, "atomic"));
}

TEST(a_dialect_replaces_the_librarys_function) {
    const char *text = functions_for(&gantry_cpu_dialect, 32, "gantry_group_reduce_add_i32");
    EXPECT(strstr(text, "gantry_cpu_library_.reduce") && !strstr(text, "partials"));
}
