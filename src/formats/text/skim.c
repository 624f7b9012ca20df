#include "formats/text/skim.h"

#include "base/numbers.h"
#include "base/text.h"

enum { MAX_RAW_DELIMITER_BYTES = 16 };

/* From here on, the text lacks this many bytes of the data. */
typedef struct join {
    size_t place, dropped;
} join;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

/* The bytes of a backslash that continues its line, up to and with the line's end; else 0. */
static size_t measure_continuation(const char *data, size_t size) {
    size_t length = 1;
    while (length < size && (data[length] == ' ' || data[length] == '\t' || data[length] == '\r')) length++;
    return length < size && data[length] == '\n' ? length + 1 : 0;
}

/* The copy has no NUL but its last, and no line end but '\n', so that the rest can use string functions. */
gantry_status gantry_skimmer_begin(gantry_skimmer *skimmer, const char *data, size_t size) {
    *skimmer = (gantry_skimmer){.at_line_start = true};
    char *copy = gantry_buffer_extend(&skimmer->text, size);
    if (!copy) return GANTRY_FAIL_MEMORY();
    size_t length = 0, dropped = 0;
    for (size_t i = size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size;) {
        if (i - length != dropped) gantry_buffer_append(&skimmer->joins, &(join){length, i - length}, sizeof(join));
        dropped = i - length;
        size_t step = (size_t)gantry_min(strcspn(data + i, "\\\r"), size - i);
        memcpy(copy + length, data + i, step);
        length += step;
        if (step == 0 && data[i] == '\\') step = measure_continuation(data + i, size - i);
        if (step == 0) copy[length++] = (char)(data[i] == '\0' ? ' ' : data[i] == '\r' ? '\n' : data[i]);
        i += step ? step : 1;
    }
    gantry_buffer_truncate(&skimmer->text, length);
    skimmer->cursor = copy;
    return gantry_buffer_check(&skimmer->joins);
}

size_t gantry_skimmer_offset(const gantry_skimmer *skimmer, const char *at) {
    const join *joins = (const join *)(const void *)skimmer->joins.data;
    size_t place = (size_t)(at - skimmer->text.data), before = 0;
    for (size_t end = skimmer->joins.size / sizeof *joins; before < end;) {
        size_t middle = before + (end - before) / 2;
        if (joins[middle].place <= place)
            before = middle + 1;
        else
            end = middle;
    }
    return place + (before ? joins[before - 1].dropped : 0);
}

/* Just past the first `mark`, or the end of the text. */
static const char *skip_past(const char *at, const char *mark) {
    size_t length = strlen(mark);
    for (; *at; at++)
        if (*at == *mark && strncmp(at, mark, length) == 0) return at + length;
    return at;
}

/* Blanks and comments, as far as the end of the line. */
static const char *skip_blanks(const char *at) {
    for (;;) {
        if (is_blank(*at))
            at++;
        else if (at[0] == '/' && at[1] == '*')
            at = skip_past(at + 2, "*/");
        else if (at[0] == '/' && at[1] == '/')
            while (*at && *at != '\n') at++;
        else
            return at;
    }
}

/* A literal ends with its line at the latest: text under #if 0 may hold a lone apostrophe. */
static const char *skip_literal(const char *at) {
    char quote = *at++;
    for (; *at && *at != '\n' && *at != quote; at++)
        if (at[0] == '\\' && at[1] && at[1] != '\n') at++;
    return *at == quote ? at + 1 : at;
}

/* From the quote of R"delimiter( ... )delimiter". */
static const char *skip_raw_literal(const char *at) {
    char mark[MAX_RAW_DELIMITER_BYTES + 3] = ")";
    for (size_t i = 1; i <= MAX_RAW_DELIMITER_BYTES + 1 && at[i] > ' '; i++) {
        if (at[i] == '(') {
            mark[i] = '"';
            return skip_past(at + i + 1, mark);
        }
        mark[i] = at[i];
    }
    return skip_literal(at);
}

static gantry_skim_token take(gantry_skimmer *skimmer, gantry_skim_kind kind, const char *start, const char *end) {
    skimmer->cursor = end;
    return (gantry_skim_token){kind, start, (size_t)(end - start)};
}

static gantry_skim_token take_header(gantry_skimmer *skimmer) {
    const char *start = skip_blanks(skimmer->cursor);
    skimmer->expects_header = false;
    if (*start != '"' && *start != '<') return take(skimmer, GANTRY_SKIM_COMPUTED, start, start);
    const char *end = start + 1;
    while (*end && *end != '\n' && *end != (*start == '<' ? '>' : '"')) end++;
    gantry_skim_token header = take(skimmer, GANTRY_SKIM_HEADER, start + 1, end);
    if (*end && *end != '\n') skimmer->cursor++;
    return header;
}

static gantry_skim_token take_directive(gantry_skimmer *skimmer, const char *after_hash) {
    const char *start = skip_blanks(after_hash), *end = start;
    while (gantry_is_word_part(*end)) end++;
    gantry_skim_token name = take(skimmer, GANTRY_SKIM_DIRECTIVE, start, end);
    skimmer->includes_plainly = gantry_skim_is(name, "include") || gantry_skim_is(name, "import");
    skimmer->expects_header =
        skimmer->includes_plainly || gantry_skim_is(name, "include_next") || gantry_skim_is(name, "embed");
    return name;
}

static bool is_raw_prefix(gantry_skim_token word) {
    return gantry_skim_is(word, "R") || gantry_skim_is(word, "LR") || gantry_skim_is(word, "uR") ||
           gantry_skim_is(word, "UR") || gantry_skim_is(word, "u8R");
}

static gantry_skim_token take_word(gantry_skimmer *skimmer, const char *start) {
    const char *end = start;
    while (gantry_is_word_part(*end) || (*end == '\'' && gantry_is_digit(*start) && gantry_is_word_part(end[1])))
        end++; /* 1'000 */
    gantry_skim_token word = take(skimmer, GANTRY_SKIM_WORD, start, end);
    if (*end == '"' && is_raw_prefix(word)) return take(skimmer, GANTRY_SKIM_OTHER, start, skip_raw_literal(end));

    if (gantry_skim_is(word, "__has_include") || gantry_skim_is(word, "__has_include_next")) {
        skimmer->includes_plainly = gantry_skim_is(word, "__has_include");
        skimmer->cursor = skip_blanks(end);
        skimmer->expects_header = *skimmer->cursor == '('; /* not so in #ifdef __has_include */
        if (skimmer->expects_header) skimmer->cursor++;
    }
    return word;
}

gantry_skim_token gantry_skimmer_next(gantry_skimmer *skimmer) {
    if (skimmer->expects_header) return take_header(skimmer);
    const char *at = skip_blanks(skimmer->cursor);
    bool at_line_start = skimmer->at_line_start || *at == '\n';
    while (*at == '\n') at = skip_blanks(at + 1);
    skimmer->at_line_start = false;

    if (!*at) return take(skimmer, GANTRY_SKIM_END, at, at);
    if (at_line_start && at[0] == '#') return take_directive(skimmer, at + 1);
    if (at_line_start && at[0] == '%' && at[1] == ':') return take_directive(skimmer, at + 2);
    if (gantry_is_word_part(*at)) return take_word(skimmer, at);
    return take(skimmer, GANTRY_SKIM_OTHER, at, *at == '"' || *at == '\'' ? skip_literal(at) : at + 1);
}

/* Moves to the next token that could be a directive, a comment, a literal or __has_include. */
static void skip_plain_code(gantry_skimmer *skimmer) {
    const char *from = skimmer->cursor, *to = from + strcspn(from, "#%/\"'_");
    while (to > from && gantry_is_word_part(to[-1])) to--;
    const char *before_blanks = to;
    while (before_blanks > from && is_blank(before_blanks[-1])) before_blanks--;
    if (before_blanks > from) skimmer->at_line_start = before_blanks[-1] == '\n';
    skimmer->cursor = to;
}

gantry_skim_token gantry_skimmer_next_header(gantry_skimmer *skimmer) {
    while (!skimmer->expects_header) {
        skip_plain_code(skimmer);
        gantry_skim_token token = gantry_skimmer_next(skimmer);
        if (token.kind == GANTRY_SKIM_END) return token;
    }
    return take_header(skimmer);
}

void gantry_skimmer_free(gantry_skimmer *skimmer) {
    gantry_buffer_free(&skimmer->text);
    gantry_buffer_free(&skimmer->joins);
}
