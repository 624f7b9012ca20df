/* The fields of a struct that a kernel takes or points to. */
#include "language/analysis/analysis.h"

enum { MAX_FIELDS = 256, MAX_DEPTH = 16 };

/* Its names are the reader's. */
typedef struct field_list {
    gantry_field_facts fields[MAX_FIELDS];
    uint32_t count;
} field_list;

static bool has_fields(gantry_c_type type) {
    return gantry_type_is_record(type, GANTRY_RECORD_STRUCT) || gantry_type_is_record(type, GANTRY_RECORD_VECTOR);
}

/* False past a limit. */
static bool add_members(field_list *list, const gantry_bare_type *record, uint64_t start, int depth) {
    if (depth > MAX_DEPTH) return false;
    for (uint32_t index = 0; index < record->member_count; index++) {
        const gantry_member *member = &record->members[index];
        gantry_c_type element = gantry_type_element(member->type);
        uint64_t offset = start + member->offset, size = element.bare->size,
                 count = size ? member->type.bare->size / size : 0;
        if (has_fields(element)) {
            for (uint64_t i = 0; i < count; i++)
                if (!add_members(list, element.bare, offset + i * size, depth + 1)) return false;
            continue;
        }
        if (list->count == MAX_FIELDS) return false;
        bool is_union = gantry_type_has(element, GANTRY_SHAPE_RECORD);
        list->fields[list->count++] = (gantry_field_facts){
            depth == 0 && member->name ? member->name->word->text : "", (uint32_t)offset, (uint32_t)size,
            (uint32_t)count, is_union ? GANTRY_TYPE_UNKNOWN : gantry_type_public(element)};
    }
    return true;
}

bool gantry_analysis_describe_fields(const gantry_analysis *analysis, const gantry_token *at, gantry_c_type type,
                                     gantry_parameter_facts *parameter) {
    if (!has_fields(type) || type.bare->obstacle || type.bare->size > UINT32_MAX) return true;
    field_list list;
    list.count = 0;
    bool listed = add_members(&list, type.bare, 0, 0);
    if (!gantry_reader_spend(analysis->reader, at, list.count, list.count * sizeof *list.fields)) return false;
    if (!listed || !list.count) return true;

    gantry_field_facts *kept = gantry_arena_allocate(analysis->arena, list.count, sizeof *kept);
    for (uint32_t i = 0; kept && i < list.count; i++) {
        kept[i] = list.fields[i];
        if (!(kept[i].name = gantry_analysis_keep_text(analysis, kept[i].name))) kept = NULL;
    }
    if (!kept) gantry_reader_record_memory(analysis->reader);
    parameter->fields = kept;
    parameter->field_count = list.count;
    return kept != NULL;
}
