/* Range reductions, as library/accumulators.h takes them. */
#include <inttypes.h>

#include "language/output/writer.h"

void gantry_write_reduction(gantry_writer *writer, const gantry_expression *call) {
    gantry_write(writer, "(");
    gantry_write_effect(writer, call->operands[0], GANTRY_BINDS_ASSIGNMENT);
    GANTRY_WRITE(writer, ", %s(gantry_here, gantry_slot + %d, (GANTRY_GLOBAL %s *)", call->function->name,
                 call->first_reduction,
                 gantry_writer_name_type(writer, gantry_type_unqualified(call->operands[2]->type)));
    gantry_begin_pointer_conversion(writer, GANTRY_SPACE_ANY, GANTRY_SPACE_GLOBAL);
    gantry_write_expression(writer, call->operands[1], GANTRY_BINDS_PREFIX, false);
    gantry_end_pointer_conversion(writer, GANTRY_SPACE_ANY, GANTRY_SPACE_GLOBAL);
    gantry_write(writer, ", ");
    gantry_write_expression(writer, call->operands[2], GANTRY_BINDS_ASSIGNMENT, false);
    gantry_write(writer, "))");
}

/* Each function is named in full, since the library is searched for the names that a program's text has. */
void gantry_write_reduction_list(gantry_writer *writer, const gantry_symbol *kernel) {
    const gantry_body *body = kernel->body;
    GANTRY_WRITE(writer, "\n#define gantry_reductions_%s(X)", kernel->name->word->text);
    for (uint32_t i = 0; i < body->reduction_count; i++) {
        const char *kind = body->reductions[i].call->function->name + strlen("gantry_reduce_");
        GANTRY_WRITE(writer, " X(%" PRIu32 ", %d, gantry_open_%s, gantry_close_%s, gantry_settle_%s)", i,
                     !(body->reductions[i].inputs & GANTRY_UNSTEADY), kind, kind, kind);
    }
    gantry_write(writer, "\n");
}
