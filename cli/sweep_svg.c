/* A sweep as a heat map: the darker a cell, the more items are resident. */
#include <inttypes.h>
#include <string.h>

#include "output.h"
#include "sweep.h"

enum { LEFT = 96, TOP = 104, CELL_WIDTH = 80, CELL_HEIGHT = 38, MARGIN = 16, MIN_COLUMNS = 7, FOOTER = 36 };

/* A name may hold any bytes, and XML takes neither controls nor broken UTF-8. */
static void write_escaped(FILE *file, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text >= ' ' && *text <= '~' ? *text : '?', file);
    }
}

static void write_text(FILE *file, uint32_t x, uint32_t y, const char *attributes, const char *text) {
    fprintf(file, "<text x=\"%" PRIu32 "\" y=\"%" PRIu32 "\" %s>", x, y, attributes);
    write_escaped(file, text);
    fputs("</text>\n", file);
}

static int blend(int empty, int full, double fullness) {
    return empty + (int)((full - empty) * fullness);
}

static void write_cell(FILE *file, uint32_t x, uint32_t y, const sweep_cell *cell, double fullness) {
    fprintf(file, "<g transform=\"translate(%" PRIu32 " %" PRIu32 ")\" fill=\"%s\">", x, y,
            fullness > 0.6 ? "white"
            : cell->groups ? "#111"
                           : "#777");
    fprintf(file, "<rect width=\"%d\" height=\"%d\" rx=\"3\" fill=\"#%02x%02x%02x\"/>", CELL_WIDTH - 2, CELL_HEIGHT - 2,
            blend(240, 8, fullness), blend(244, 69, fullness), blend(248, 148, fullness));
    char count[16];
    snprintf(count, sizeof count, "%" PRIu32, cell->groups);
    write_text(file, CELL_WIDTH / 2 - 1, 16, "font-weight=\"bold\"", count);
    write_text(file, CELL_WIDTH / 2 - 1, 30, "font-size=\"10\"", gantry_resource_name(cell->limited_by));
    fputs("</g>\n", file);
}

static void write_grid(FILE *file, const residency_sweep *sweep) {
    write_text(file, LEFT, TOP - 28, "fill=\"#555\"", "Bytes of scratch for each group");
    write_text(file, LEFT - 10, TOP - 8, "fill=\"#555\" text-anchor=\"end\"", "Group size");
    fputs("<g text-anchor=\"middle\">\n", file);
    for (uint32_t column = 0; column < sweep->column_count; column++)
        write_text(file, LEFT + column * CELL_WIDTH + CELL_WIDTH / 2, TOP - 8, "", sweep->scratch[column].label);
    for (uint32_t i = 0; i < sweep->row_count; i++) {
        const sweep_row *row = &sweep->rows[i];
        uint32_t y = TOP + i * CELL_HEIGHT;
        write_text(file, LEFT - 10, y + 22, "text-anchor=\"end\"", row->label);
        for (uint32_t column = 0; column < sweep->column_count; column++)
            write_cell(file, LEFT + column * CELL_WIDTH, y, &row->cells[column], sweep_fullness(sweep, row, column));
    }
    fputs("</g>\n", file);
}

static void write_svg(FILE *file, const residency_sweep *sweep) {
    const launch_target *target = sweep->target;
    uint32_t width = LEFT + (sweep->column_count > MIN_COLUMNS ? sweep->column_count : MIN_COLUMNS) * CELL_WIDTH;
    uint32_t bottom = TOP + sweep->row_count * CELL_HEIGHT;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%" PRIu32 "\" height=\"%" PRIu32 "\" "
            "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            width + MARGIN, bottom + FOOTER);
    write_text(file, MARGIN, 28, "font-size=\"16\" font-weight=\"bold\"", target->kernel_info.name);

    char line[160];
    snprintf(line, sizeof line, "Resident groups on %s, and what limits them%s", target->device_info.name,
             target->kernel_info.registers ? "" : ". Registers are unknown, and not counted");
    write_text(file, MARGIN, 48, "", line);
    write_grid(file, sweep);
    snprintf(line, sizeof line, "The darker a cell, the more items are resident: %" PRIu64 " at most.",
             sweep->most_items);
    write_text(file, LEFT, bottom + 20, "fill=\"#555\"", line);
    fputs("</svg>\n", file);
}

bool sweep_save_svg(const residency_sweep *sweep, const char *path) {
    output_file output;
    FILE *file = output_prepare(&output, path) ? output_open(&output) : NULL;
    if (file) write_svg(file, sweep);
    bool ok = file && output_close(&output, file) && output_commit(&output);
    output_free(&output);
    return ok;
}
