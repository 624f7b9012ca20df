/* The .npy files that `gantry run` reads and writes. */
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/support/arrays.h"
#include "cli/support/spawn.h"

/* This kernel changes nothing, so an inout array comes back as it was read. */
#define LEAVE "run samples.c leave --range 1 "
#define ROUND_TRIP LEAVE "inout=in.npy:out.npy"

static const uint8_t counting[24] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,
                                     13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24};
static const uint8_t zeros[24];

static int count_files(void) {
    DIR *directory = opendir(test_directory());
    EXPECT(directory);
    int count = -2; /* for . and .. */
    while (readdir(directory)) count++;
    closedir(directory);
    return count;
}

TEST(every_type_is_made_and_kept) {
    static const char *const types[][2] = {
        {"i8", "|i1"},  {"i16", "<i2"}, {"i32", "<i4"},  {"i64", "<i8"}, {"u8", "|u1"},  {"u16", "<u2"}, {"u32", "<u4"},
        {"u64", "<u8"}, {"f16", "<f2"}, {"bf16", "<V2"}, {"f32", "<f4"}, {"f64", "<f8"}, {"bool", "|b1"}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const char *descr = types[i][1];
        size_t bytes = 3 * (size_t)(descr[2] - '0');
        EXPECT_RUNS(formatted(LEAVE "out=out.npy:%s:3", types[i][0]));
        EXPECT_ARRAY("out.npy", descr, "(3,)", zeros, bytes);
        write_array("in.npy", descr, "(3,)", counting, bytes);
        EXPECT_RUNS(ROUND_TRIP);
        EXPECT_ARRAY("out.npy", descr, "(3,)", counting, bytes);
    }
}

TEST(every_shape_is_kept) {
    static const struct {
        const char *shape;
        size_t bytes;
    } shapes[] = {{"()", 2}, {"(0,)", 0}, {"(3, 0, 2)", 0}, {"(2, 1, 3, 2)", 24}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        write_array("in.npy", "<u2", shapes[i].shape, counting, shapes[i].bytes);
        EXPECT_RUNS(ROUND_TRIP);
        EXPECT_ARRAY("out.npy", "<u2", shapes[i].shape, counting, shapes[i].bytes);
    }
    EXPECT_RUNS("run samples.c leave --range 0 out=out.npy:f32:0");
    EXPECT_ARRAY("out.npy", "<f4", "(0,)", zeros, 0);
}

TEST(every_version_and_spelling_of_the_header) {
    for (int version = 1; version <= 3; version++) {
        write_array_with_header("in.npy", version, "{\"shape\":(2L, 3L,),\"fortran_order\" : False, \"descr\":\"=u2\"}",
                                counting, 12);
        EXPECT_RUNS(ROUND_TRIP);
        EXPECT_ARRAY("out.npy", "<u2", "(2, 3)", counting, 12);
    }
}

TEST(big_endian_is_swapped) {
    const uint32_t values[] = {0x01020304, 0x05060708};
    write_array("in.npy", ">u4", "(2,)", counting, 8);
    EXPECT_RUNS("run samples.c copy --range 8 in=in.npy out=out.npy:u32:2");
    EXPECT_ARRAY("out.npy", "<u4", "(2,)", values, sizeof values);
}

TEST(fortran_order_reaches_the_kernel_in_c_order) {
    const uint16_t stored[] = {111, 211, 121, 221, 131, 231, 112, 212, 122, 222, 132, 232};
    const uint16_t seen[] = {111, 112, 121, 122, 131, 132, 211, 212, 221, 222, 231, 232};
    write_array_with_header("in.npy", 1, "{'descr': '<u2', 'fortran_order': True, 'shape': (2, 3, 2), }", stored, 24);
    EXPECT_RUNS("run samples.c copy --range 24 in=in.npy out=out.npy:u16:12");
    EXPECT_ARRAY("out.npy", "<u2", "(12,)", seen, sizeof seen);
}

TEST(unreadable_arrays_name_the_cause) {
    static const char *const headers[][2] = {
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (7,)}", "24 of the 28 bytes of its data"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (1000000000000000,)}", "is truncated"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}", "too large to exist"},
        {"{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "pickled"},
        {"{'descr': '<c8', 'fortran_order': False, 'shape': (1,)}", "'<c8'"},
        {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", "structured"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", "damaged header"},
        {"{'descr': '<f4', 'shape': (1,)}", "damaged header"},
        {"{'descr': '<f4", "damaged header"},
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        write_array_with_header("in.npy", 1, headers[i][0], counting, sizeof counting);
        EXPECT_FAILS(ROUND_TRIP, "invalid_array", headers[i][1]);
    }
    EXPECT(truncate(path_of("in.npy"), 20) == 0);
    EXPECT_FAILS(ROUND_TRIP, "invalid_array", "10 of the 54 bytes of its header");
    write_array_with_header("in.npy", 4, "{}", counting, 0);
    EXPECT_FAILS(ROUND_TRIP, "invalid_array", "version 4.0");
}

TEST(other_files_are_told_apart) {
    static const char *const files[][2] = {
        {"", "empty"}, {"1,2,3\n4,5,6\n", "not a .npy file"}, {"PK\3\4", "savez"}, {"\x80\x04\x95", "pickle"}};
    EXPECT_FAILS(ROUND_TRIP, "file_not_found", "in.npy");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_bytes("in.npy", files[i][0], strlen(files[i][0]));
        EXPECT_FAILS(ROUND_TRIP, "invalid_array", files[i][1]);
    }
}

TEST(paths_may_hold_colons_and_spaces) {
    write_array("at 10:30.npy", "|u1", "(4,)", counting, 4);
    EXPECT_RUNS("run samples.c copy --range 4 'in=at 10:30.npy' out=a:b=c.npy:u8:4");
    EXPECT_ARRAY("a:b=c.npy", "|u1", "(4,)", counting, 4);
    EXPECT_RUNS(LEAVE "'inout=at 10:30.npy:at 10:45.npy'");
    EXPECT_ARRAY("at 10:45.npy", "|u1", "(4,)", counting, 4);
    write_bytes("at 10", "", 0);
    EXPECT_USAGE(LEAVE "'inout=at 10:30.npy:new.npy'", "several parts");
    EXPECT_FAILS(LEAVE "inout=x:y:z", "file_not_found", "x:y:z");
}

TEST(outputs_are_checked_before_the_launch) {
    /* Had this kernel run, the failure would be another. */
    test_write_file("folder/k.c",
                    "#include <gantry/kernel.h>\n"
                    "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL int *a, GANTRY_GLOBAL int *b) {\n"
                    "    __builtin_trap();\n"
                    "}\n");
    const char *line = "run folder/k.c k --range 1 out=a.npy:i32:1";
    EXPECT_FAILS(formatted("%s out=absent/b.npy:i32:1", line), "file_not_found", "cannot write 'absent/b.npy'");
    EXPECT_FAILS(formatted("%s out=folder:i32:1", line), "system_error", "it is a folder");
    EXPECT_USAGE(formatted("%s out=folder/../a.npy:i32:1", line), "two arguments");
    EXPECT_EQUAL(count_files(), 2); /* samples.c and the folder */
}

TEST(one_failed_output_leaves_the_others_as_they_were) {
    if (access("/dev/full", W_OK) != 0) test_skip("needs /dev/full");
    write_array("kept.npy", "|u1", "(4,)", counting, 4);
    EXPECT_FAILS("run samples.c copy --range 2 out=kept.npy:u8:2 out=/dev/full:u8:2", "system_error", "/dev/full");
    EXPECT_ARRAY("kept.npy", "|u1", "(4,)", counting, 4);
    EXPECT_EQUAL(count_files(), 2);
}

TEST(outputs_keep_links_and_modes) {
    struct stat status;
    write_bytes("real.npy", "", 0);
    EXPECT(chmod(path_of("real.npy"), 0640) == 0 && symlink("real.npy", path_of("link.npy")) == 0);
    mode_t old_mask = umask(022);
    EXPECT_RUNS("run samples.c copy --range 2 out=link.npy:u8:2 out=new.npy:u8:2");
    umask(old_mask);
    EXPECT_ARRAY("real.npy", "|u1", "(2,)", zeros, 2);
    EXPECT(stat(path_of("real.npy"), &status) == 0 && (status.st_mode & 0777) == 0640);
    EXPECT(stat(path_of("new.npy"), &status) == 0 && (status.st_mode & 0777) == 0644);
}
