#include "ptx/traits.h"

#include "base/name_index.h"
#include "ptx/flow.h"

static bool has_unordered_load(const char *text, const char *end) {
    size_t size = (size_t)(end - text);
    return memmem(text, size, ".nc.", strlen(".nc.")) || memmem(text, size, "ldu.", strlen("ldu."));
}

/* A portable kernel's entry points are named gantry_<kind>_<kernel>. All are searched for early reads and the wait, and
 * the rest of its traits are those of the direct one. Most group kernels need no walk, which keeps loading them quick.
 */
static gantry_status read_portable(gantry_ptx_lexer *lexer, gantry_ptx_token name, const char *end,
                                   bool callees_read_early, bool is_first, gantry_kernel_facts *kernel) {
    bool is_wanted =
        kernel->kind == GANTRY_KERNEL_RANGE && strncmp(name.text, "gantry_direct_", strlen("gantry_direct_")) == 0;
    gantry_kernel_traits traits = {0};
    bool calls = memmem(name.text, (size_t)(end - name.text), "call", strlen("call"));
    if (is_wanted || has_unordered_load(name.text, end)) GANTRY_TRY(gantry_ptx_flow_read(lexer, &traits));
    traits.reads_early |= kernel->traits.reads_early || (calls && callees_read_early);
    bool awaits = memmem(name.text, (size_t)(end - name.text), "griddepcontrol.wait", strlen("griddepcontrol.wait"));
    traits.awaits_predecessor = awaits && (is_first || kernel->traits.awaits_predecessor);
    if (is_wanted) kernel->traits = traits;
    kernel->traits.reads_early = traits.reads_early;
    kernel->traits.awaits_predecessor = traits.awaits_predecessor;
    return GANTRY_OK;
}

static const char *find_next(const char *from, const char *end, const char *word) {
    const char *found = memmem(from, (size_t)(end - from), word, strlen(word));
    return found ? found : end;
}

static bool any_callee_reads_early(const char *text, const char *end) {
    for (text = find_next(text, end, ".func"); text < end; text = find_next(text, end, ".func")) {
        const char *start = text;
        text = find_next(start, end, ".entry");
        if (has_unordered_load(start, text)) return true;
    }
    return false;
}

static gantry_status read_entries(const gantry_source *ptx, const gantry_name_index *symbols, bool *is_seen,
                                  gantry_program_facts *facts) {
    const char *end = ptx->data + ptx->size;
    bool is_native = facts->kernels[0].kind == GANTRY_KERNEL_NATIVE;
    bool callees_read_early = !is_native && any_callee_reads_early(ptx->data, end);
    for (const char *entry = find_next(ptx->data, end, ".entry"); entry < end;) {
        gantry_source rest = {.path = ptx->path, .data = entry + strlen(".entry")};
        rest.size = (size_t)(end - rest.data);
        gantry_ptx_lexer lexer;
        gantry_ptx_lexer_begin(&lexer, &rest);
        gantry_ptx_token name = gantry_ptx_take(&lexer);
        const char *symbol = name.text, *name_end = name.text + name.length;
        for (int i = 0; !is_native && i < 2 && symbol < name_end; i++)
            symbol = find_next(symbol, name_end - 1, "_") + 1;

        uint32_t index;
        if (gantry_name_index_find(symbols, symbol, (size_t)(name_end - symbol), &index)) {
            gantry_kernel_facts *kernel = &facts->kernels[index];
            GANTRY_TRY(is_native ? gantry_ptx_flow_read(&lexer, &kernel->traits)
                                 : read_portable(&lexer, name, find_next(name_end, end, ".entry"), callees_read_early,
                                                 !is_seen[index], kernel));
            is_seen[index] = true;
        }
        entry = find_next(lexer.token.text, end, ".entry");
    }
    return GANTRY_OK;
}

gantry_status gantry_ptx_traits_read(const gantry_source *ptx, gantry_program_facts *facts) {
    gantry_arena arena = {0};
    gantry_name_index symbols = {0};
    gantry_status status = GANTRY_OK;
    for (uint32_t i = 0, number; status == GANTRY_OK && i < facts->kernel_count; i++)
        status = gantry_name_index_add(&symbols, &arena, facts->kernels[i].symbol, strlen(facts->kernels[i].symbol),
                                       &number);
    bool *is_seen = gantry_arena_allocate(&arena, facts->kernel_count, sizeof *is_seen);
    if (!is_seen) status = GANTRY_FAIL_MEMORY();
    /* A file that defines a kernel twice is for the driver to refuse. */
    if (status == GANTRY_OK && symbols.count && symbols.count == facts->kernel_count)
        status = read_entries(ptx, &symbols, is_seen, facts);
    gantry_arena_free(&arena);
    return status;
}
