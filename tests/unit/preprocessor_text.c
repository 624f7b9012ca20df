/* Text as people save it, and as a device's compiler gets it. */
#include "preprocessor_support.h"

#define EXPECT_EMITTED(source, expected) (EXPECT_OK(read_text(source)), EXPECT_TEXT(last.text.data, expected))

TEST(tokens_keep_their_lines_and_columns) {
    EXPECT_EMITTED("/* a\n */ int  x=1; // b\n\n#define A\n    y->z+=.5e+3f;",
                   "#line 2 \"k.c\"\n    int  x=1;\n\n\n    y->z+=.5e+3f;\n");
    EXPECT_EMITTED("a\n\n\n\n\n\n\n\n\n\n\nb", "#line 1 \"k.c\"\na\n#line 12\nb\n");
    EXPECT_EMITTED("", "");
}

TEST(a_macro_stands_where_it_is_used_and_its_arguments_where_they_are) {
    EXPECT_EMITTED("#define SET(a, b) a = b;\nSET(x,\n    y) z",
                   "#line 2 \"k.c\"\n    x =\n    y\n#line 2\n;\n       z\n");
}

TEST(no_line_directive_splits_the_arguments_of_a_devices_macro) {
    EXPECT_EMITTED("#define F(a, b) pow(b, a)\nF(x,\ny)", "#line 2 \"k.c\"\npow(\ny, x)\n");
}

TEST(every_line_ending_counts_once) {
    EXPECT_EMITTED("a\r\nb\rc\n#define D \\\r\n d\r\nD // e\rf", "#line 1 \"k.c\"\na\nb\nc\n\n\nd\nf\n");
}

TEST(splices_join_anything) {
    EXPECT_TOKENS("#def\\\nine A 1\\ \n2\nA \"a\\\nb\" // c\\\nd\n/\\\n* e *\\\n/ __LINE__", "12 \"ab\" 9");
    EXPECT_EMITTED("a \\\n  b", "#line 1 \"k.c\"\na\n  b\n");
}

TEST(comments_and_literals_hide_each_other) {
    EXPECT_TOKENS("#define L no\n#define u8 no\n\"/*\" '\"' /* \" */ \"\\\"//\" L'L' u8\"L\" a/**/b",
                  "\"/*\" '\"' \"\\\"//\" L'L' u8\"L\" a b");
    EXPECT_TOKENS("/* a */ # /* b\n */ define A /* c\n */ 1\nA", "1");
}

TEST(digraphs) {
    EXPECT_TOKENS("%:define J(a, b) a %:%: b\n<% J(x, y) }", "<% xy }");
}

TEST(encodings) {
    EXPECT_TOKENS("\xef\xbb\xbf#define A 1\n/* caf\xe9 */ A // \xff\ncaf\xc3\xa9", "1 caf\xc3\xa9");
    EXPECT_ERROR(read_source((gantry_source){.data = "\xff\xfei\0", .size = 4}), "invalid_program", "k.c:1:", "UTF-16");
    EXPECT_ERROR(read_source((gantry_source){.data = "\0i\0n", .size = 4}), "invalid_program", "k.c:1:", "UTF-16");
    EXPECT_ERROR(read_source((gantry_source){.data = "int\n\0", .size = 5}), "invalid_program", "k.c:2:", "NUL");
}

TEST(unclosed_text_is_refused) {
    EXPECT_REFUSED("\n/* a\n\n", "k.c:2:", "this comment is never closed");
    EXPECT_REFUSED("\n\"a\n\"", "k.c:2:", "this quote is never closed");
    EXPECT_REFUSED("'\\", "k.c:1:", "this quote is never closed");
}

TEST(paths_are_escaped) {
    EXPECT_OK(read_source((gantry_source){.path = "a b/\"c\\\xc3\xa9\n.c", .data = "x"}));
    EXPECT_TEXT(last.text.data, "#line 1 \"a b/\\\"c\\\\\\303\\251\\012.c\"\nx\n");
}

TEST(each_file_names_itself) {
    test_write_file("it's \xc3\xa9\\n.h", "\nb");
    EXPECT_OK(read_source(
        (gantry_source){.path = test_write_file("k.c", ""), .data = "a\n#include \"it's \xc3\xa9\\n.h\"\nc"}));
    EXPECT_CONTAINS(last.text.data, "/k.c\"\na\n#line 2 \"");
    EXPECT_CONTAINS(last.text.data, "/it's \\303\\251\\\\n.h\"\nb\n#line 3 \"");
    EXPECT_CONTAINS(last.text.data, "/k.c\"\nc\n");
}
