/* gantry-lower IN OUT [ARCHITECTURE], which `gantry lower` runs, so that it needs no LLVM and outlives LLVM's crashes.
 *
 * OUT is only a name, for its extension. The answer goes to standard output, as fields that each end with a NUL. With
 * exit status 1 they are a reason and a message. With 0 they are each kernel's symbol and then its fact, an empty
 * field, and after that the output file's bytes. */
#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "emit.h"
#include "machine.h"
#include "model/facts.h"
#include "pass.h"

static const char *input_path;

static void add_field(gantry_buffer *answer, const char *text) {
    gantry_buffer_append(answer, text, strlen(text) + 1);
}

static int answer_with_failure(void) {
    const char *message = gantry_last_error()->message;
    int length = (int)strlen(message);
    while (length > 0 && message[length - 1] == '\n') length--;
    dprintf(STDOUT_FILENO, "%s%c%.*s%c", gantry_last_error()->reason, 0, length, message, 0);
    return EXIT_FAILURE;
}

/* LLVM can't go on after either kind of error, and would otherwise print it and exit or abort. */
static void on_fatal_error(const char *message) {
    gantry_error_record(GANTRY_REASON_INVALID_PROGRAM, 0, "LLVM rejects %s: %s", input_path, message);
    _exit(answer_with_failure());
}

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused) {
    (void)unused;
    char *message = LLVMGetDiagInfoDescription(diagnostic);
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError) on_fatal_error(message);
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSWarning) fprintf(stderr, "gantry: warning: %s\n", message);
    LLVMDisposeMessage(message);
}

static gantry_status parse(LLVMContextRef context, const gantry_buffer *content, LLVMModuleRef *module) {
    LLVMMemoryBufferRef bytes = LLVMCreateMemoryBufferWithMemoryRange(content->data, content->size, input_path, true);
    char *message = NULL;
    gantry_status status = GANTRY_OK;
    if (LLVMParseIRInContext2(context, bytes, module, &message))
        status = GANTRY_FAIL(INVALID_PROGRAM, "%s is not LLVM IR: %s", input_path, message);
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(bytes);
    return status;
}

static gantry_status verify(LLVMModuleRef module, const char *complaint) {
    char *message = NULL;
    gantry_status status = GANTRY_OK;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        status = GANTRY_FAIL(INVALID_PROGRAM, "%s %s: %s", input_path, complaint, message);
    LLVMDisposeMessage(message);
    return status;
}

static gantry_status list_kernels(LLVMModuleRef module, gantry_buffer *answer) {
    LOWER_EACH_FUNCTION(function, module) {
        if (!lower_is_kernel(function)) continue;
        gantry_fact fact;
        GANTRY_TRY(lower_read_marker(function, &fact));
        add_field(answer, lower_name(function));
        add_field(answer, fact == GANTRY_FACT_YES ? "yes" : fact == GANTRY_FACT_NO ? "no" : "unknown");
    }
    add_field(answer, "");
    return gantry_buffer_check(answer);
}

static gantry_status transform(LLVMModuleRef module, const lower_format *format, const char *architecture,
                               gantry_buffer *answer) {
    const lower_target *target;
    GANTRY_TRY(verify(module, "is not valid IR"));
    GANTRY_TRY(lower_target_find(module, &target));
    if (architecture) GANTRY_TRY(lower_set_architecture(module, target, architecture));
    GANTRY_TRY(lower_module(module));
    GANTRY_TRY(verify(module, "is not valid IR once lowered"));
    GANTRY_TRY(list_kernels(module, answer));
    return lower_emit(module, target, format, answer);
}

static gantry_status lower_file(const char *output_path, const char *architecture, gantry_buffer *answer) {
    const lower_format *format;
    GANTRY_TRY(lower_format_find(output_path, &format));
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, NULL);
    gantry_buffer content = {0};
    LLVMModuleRef module;
    gantry_status status = gantry_file_read(input_path, GANTRY_MAX_BINARY_BYTES, &content);
    if (status == GANTRY_OK) status = parse(context, &content, &module);
    if (status == GANTRY_OK) status = transform(module, format, architecture, answer);
    LLVMContextDispose(context);
    gantry_buffer_free(&content);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4) {
        fputs("This program is a part of `gantry lower`. Try 'gantry lower --help'.\n", stderr);
        return 2;
    }
    input_path = argv[1];
    LLVMInstallFatalErrorHandler(on_fatal_error);
    gantry_buffer answer = {0};
    int status = EXIT_SUCCESS;
    if (lower_file(argv[2], argv[3], &answer) != GANTRY_OK)
        status = answer_with_failure();
    else if (!gantry_file_write_descriptor(STDOUT_FILENO, answer.data, answer.size))
        status = 2;
    gantry_buffer_free(&answer);
    return status;
}
