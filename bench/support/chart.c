#include "support/chart.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/check.h"

/* The scale is logarithmic, so that twice as fast and twice as slow are bars of one length. */
enum { MAX_BARS = 256, WIDTH = 900, ROW = 16, TOP = 44, AXIS = 640, PER_DOUBLING = 100, MAX_DOUBLINGS = 2 };

static struct bar {
    const char *suite;
    char label[160];
    double ratio;
} bars[MAX_BARS];
static int bar_count;

void chart_add(const char *suite, const char *measure, const char *baseline, double ratio) {
    if (bar_count == MAX_BARS || !(ratio > 0)) return;
    struct bar *added = &bars[bar_count++];
    added->suite = suite;
    added->ratio = ratio;
    snprintf(added->label, sizeof added->label, "%s / %s", measure, baseline);
}

static void write_text(FILE *file, double x, int y, const char *attributes, const char *text) {
    fprintf(file, "<text x=\"%.0f\" y=\"%d\" %s>", x, y, attributes);
    for (; *text; text++) {
        if (strchr("<>&", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
    fputs("</text>\n", file);
}

static void write_bar(FILE *file, int index) {
    const struct bar *bar = &bars[index];
    int y = TOP + ROW * index;
    double length = PER_DOUBLING * fmin(fabs(log2(bar->ratio)), MAX_DOUBLINGS);
    if (index == 0 || bar->suite != bar[-1].suite) write_text(file, 8, y + 11, "font-weight=\"bold\"", bar->suite);
    write_text(file, AXIS - MAX_DOUBLINGS * PER_DOUBLING - 8, y + 11, "text-anchor=\"end\"", bar->label);
    fprintf(file, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
            bar->ratio < 1 ? AXIS - length : AXIS, y + 2, length, ROW - 4, bar->ratio < 1 ? "#2b7bba" : "#d9730d");
    char figure[32];
    snprintf(figure, sizeof figure, "%.2f", bar->ratio);
    write_text(file, AXIS + 4 + (bar->ratio < 1 ? 0 : length), y + 11, "", figure);
}

static void write_chart(FILE *file) {
    static const char *const marks[] = {"1/4", "1/2", "1", "2", "4"};
    int height = TOP + ROW * bar_count + 8;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
            "font-size=\"11\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, height);
    write_text(file, AXIS, 16, "text-anchor=\"middle\" font-weight=\"bold\"", "Gantry's cost over the baseline's");
    for (int i = 0; i <= 2 * MAX_DOUBLINGS; i++) {
        int x = AXIS + (i - MAX_DOUBLINGS) * PER_DOUBLING;
        write_text(file, x, TOP - 8, "text-anchor=\"middle\"", marks[i]);
        fprintf(file, "<path d=\"M%d %dV%d\" stroke=\"%s\"/>\n", x, TOP - 4, height - 4, x == AXIS ? "#444" : "#ddd");
    }
    for (int i = 0; i < bar_count; i++) write_bar(file, i);
    fputs("</svg>\n", file);
}

void chart_finish(const char *path) {
    if (path) {
        FILE *file = fopen(path, "w");
        if (!file) FAIL("cannot write %s: %s", path, strerror(errno));
        write_chart(file);
        if (ferror(file) || fclose(file) != 0) FAIL("cannot write %s: %s", path, strerror(errno));
    }
    bar_count = 0;
}
