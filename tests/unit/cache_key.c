/* What makes the compile cache hit or miss. */
#include <sys/stat.h>
#include <unistd.h>

#include "support/fake_compiler.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The library is linked statically, so this stands in for the digest of its sources. */
char gantry_source_digest[] = "a";

/* Tests name their folders by relative paths. */
static void begin(const char *text) {
    fake_begin(text);
    EXPECT(chdir(test_directory()) == 0);
}

TEST(every_input_is_part_of_the_key) {
    begin("int a;");
    EXPECT_MISS_THEN_HIT();
    fake_set_text("int b;");
    EXPECT_MISS_THEN_HIT();
    fake.identity = "fake 1.1";
    EXPECT_MISS_THEN_HIT();
    fake.source.path = "other.cu";
    EXPECT_MISS_THEN_HIT();
    fake.source.defines = LIST("A", "B");
    EXPECT_MISS_THEN_HIT();
    fake.source.defines = LIST("AB");
    EXPECT_MISS_THEN_HIT();
    fake.source.include_directories = fake.source.defines;
    fake.source.defines = fake.request.options;
    EXPECT_MISS_THEN_HIT();
    fake.request.format = GANTRY_FORMAT_HIP;
    EXPECT_MISS_THEN_HIT();
    fake.request.architecture = "sm_90";
    EXPECT_MISS_THEN_HIT();
    fake.request.flags = GANTRY_PROGRAM_FAST_MATH;
    EXPECT_MISS_THEN_HIT();
    fake.request.options = LIST("-G");
    EXPECT_MISS_THEN_HIT();
    fake.request.instance = "scale<float>";
    EXPECT_MISS_THEN_HIT();
}

TEST(no_cache_neither_writes_nor_reads) {
    begin("int a;");
    fake.request.flags = GANTRY_PROGRAM_NO_CACHE;
    EXPECT_UNCACHED();
    EXPECT(access(fake.cache, F_OK) != 0);
    fake.request.flags = 0;
    EXPECT_MISS_THEN_HIT();
    fake.request.flags = GANTRY_PROGRAM_NO_CACHE;
    EXPECT_UNCACHED();
}

TEST(failures_are_reported_every_time) {
    begin("#error");
    gantry_artifact compiled = {0};
    for (int i = 0; i < 2; i++) {
        EXPECT_ERROR(gantry_build(&fake_compiler, &fake.request, &compiled), "invalid_program", "an error");
        gantry_artifact_free(&compiled);
    }
    fake.identity = NULL;
    EXPECT_ERROR(gantry_build(&fake_compiler, &fake.request, &compiled), "compiler_not_found");
}

/* Whether the entry follows a header's creation, and then its content. */
static bool depends_on(const char *header) {
    fake_hits();
    EXPECT(fake_hits());
    test_write_file(header, "int a;");
    if (fake_hits()) return false;
    test_write_file(header, "int b;");
    EXPECT_MISS_THEN_HIT();
    test_write_file(header, "int b;");
    EXPECT(fake_hits());
    return true;
}

TEST(an_edit_to_an_included_file_rebuilds) {
    begin("#include \"parts/outer.h\"\n#include <cooperative_groups.h>");
    test_write_file("source/parts/outer.h", "#include \"inner.h\"\n#include \"beside_source.h\"");
    EXPECT(depends_on("source/parts/inner.h"));
    EXPECT(depends_on("source/beside_source.h"));
    EXPECT(!depends_on("source/unrelated.h"));
}

TEST(includes_are_found_however_they_are_written) {
    begin("\xef\xbb\xbf#include\"a.h\"\r\n"
          "#if 0\nit's /* no comment\n /* */ # /* */ inc\\\nlude /* */ <b.h>\n#endif\n"
          "#if defined(__has_include) && __has_include (<c.h>)\n"
          "auto s = \"/*\", r = R\"x(\n\" /* )x\";\n#include_next <d.h>\n%:import \"e.h\"\n"
          "// #include \"f.h\"\n/*\n#include WHAT\n*/");
    EXPECT(depends_on("source/a.h"));
    EXPECT(depends_on("source/b.h"));
    EXPECT(depends_on("source/c.h"));
    EXPECT(depends_on("source/d.h"));
    EXPECT(depends_on("source/e.h"));
    EXPECT(!depends_on("source/f.h"));
}

TEST(folders_and_headers_come_from_options_too) {
    begin("#include <a.h>");
    fake.source.include_directories = LIST("listed");
    fake.request.options =
        LIST("-Ijoined", "-I", "apart", "--include-path=long", "-include", "b.h", "--pre-include=c.h");
    EXPECT(depends_on("long/a.h"));
    EXPECT(depends_on("apart/a.h"));
    EXPECT(depends_on("joined/a.h"));
    EXPECT(depends_on("listed/a.h"));
    EXPECT(depends_on("b.h"));
    EXPECT(depends_on("long/c.h"));
}

TEST(portable_source_depends_on_the_headers_that_its_macros_name) {
    begin("#define WHAT \"a.h\"\n#include WHAT");
    fake.request.format = GANTRY_FORMAT_PORTABLE;
    fake.request.options = LIST("-include", "b.h");
    test_write_file("source/a.h", "");
    EXPECT(depends_on("source/a.h"));
    EXPECT(depends_on("b.h"));
    EXPECT(!depends_on("source/unrelated.h"));
}

TEST(a_cycle_of_includes_ends) {
    begin("#include \"a.h\"");
    test_write_file("source/a.h", "#include \"../source/a.h\"\n#include \"./a.h\"\n#include \"b.h\"");
    EXPECT(depends_on("source/b.h"));
}

TEST(a_linked_header_has_neighbours_in_each_folder) {
    begin("#include \"one/a.h\"\n#include \"two/a.h\"");
    test_write_file("source/one/a.h", "#include \"b.h\"");
    EXPECT(mkdir("source/two", 0700) == 0 && symlink("../one/a.h", "source/two/a.h") == 0);
    EXPECT(depends_on("source/two/b.h"));
}

TEST(what_cannot_be_known_is_not_cached) {
    begin("#include \"a.h\"");
    test_write_file("source/a.h", "#include HEADER");
    EXPECT_UNCACHED();
    fake_set_text("#if __has_include(HEADER)");
    EXPECT_UNCACHED();
    fake_set_text("#include \"pipe\"");
    EXPECT(mkfifo("source/pipe", 0600) == 0);
    EXPECT_UNCACHED();
    fake_set_text("int a;");
    fake.request.options = LIST("@options.txt");
    EXPECT_UNCACHED();
    fake.request.options = LIST("-I\"my headers\"");
    EXPECT_UNCACHED();
}

static void edit_header(void) {
    test_write_file("source/a.h", "int edited;");
}

/* As an editor or git does: a new file takes the old one's place. */
static void restore_header(void) {
    EXPECT(rename(test_write_file("source/new.h", "int a;"), "source/a.h") == 0);
}

/* With a copy of the header, the compiler could not have seen an edit that was undone. */
TEST(a_header_that_changes_during_the_compile_stores_nothing) {
    begin("#include_next \"a.h\"");
    restore_header();
    fake.meanwhile = edit_header;
    EXPECT(!fake_hits());
    restore_header();
    fake.meanwhile = restore_header;
    EXPECT_UNCACHED();
    fake.meanwhile = NULL;
    EXPECT_MISS_THEN_HIT();
}

TEST(any_change_to_the_library_is_part_of_the_key) {
    begin("int a;");
    EXPECT_MISS_THEN_HIT();
    gantry_source_digest[0]++;
    EXPECT_MISS_THEN_HIT();
}
