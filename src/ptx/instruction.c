#include "ptx/instruction.h"

#include <stdlib.h>

/* A declaration ends at a semicolon, but .loc and .file only at the end of their line. */
static void skip_directive(gantry_ptx_lexer *lexer) {
    const char *end = lexer->token.text + strcspn(lexer->token.text, ";\n");
    do gantry_ptx_take(lexer);
    while (!gantry_ptx_at_end(lexer) && lexer->token.text <= end);
}

static void take_operands(gantry_ptx_lexer *lexer, gantry_ptx_instruction *instruction) {
    gantry_ptx_operand next = {0};
    uint32_t nesting = 0;
    while (!gantry_ptx_at_end(lexer) && !gantry_ptx_accept(lexer, ";")) {
        next.token = gantry_ptx_take(lexer);
        if (next.token.kind == GANTRY_PTX_PUNCTUATION) {
            char mark = *next.token.text;
            if (mark == '[' || mark == ']') next.in_address = mark == '[';
            if (mark == '[' || mark == '{' || mark == '(') nesting++;
            if ((mark == ']' || mark == '}' || mark == ')') && nesting) nesting--;
            if (mark == ',' && !nesting) next.position++;
            continue;
        }
        if (lexer->token.kind == GANTRY_PTX_DIRECTIVE && lexer->token.text == next.token.text + next.token.length)
            next.token.length += gantry_ptx_take(lexer).length;
        if (instruction->operand_count < GANTRY_PTX_MAX_OPERANDS)
            instruction->operands[instruction->operand_count++] = next;
    }
}

static void take_statement(gantry_ptx_lexer *lexer, gantry_ptx_instruction *instruction) {
    instruction->opcode = gantry_ptx_take(lexer);
    instruction->modifier_count = instruction->operand_count = 0;
    instruction->is_label = gantry_ptx_accept(lexer, ":");
    if (instruction->is_label) return;
    while (lexer->token.kind == GANTRY_PTX_DIRECTIVE) {
        gantry_ptx_token modifier = gantry_ptx_take(lexer);
        if (instruction->modifier_count < GANTRY_PTX_MAX_MODIFIERS)
            instruction->modifiers[instruction->modifier_count++] = modifier;
    }
    take_operands(lexer, instruction);
}

bool gantry_ptx_take_instruction(gantry_ptx_lexer *lexer, uint32_t *depth, gantry_ptx_instruction *instruction) {
    while (*depth && !gantry_ptx_at_end(lexer)) {
        if (lexer->token.kind == GANTRY_PTX_NAME) {
            take_statement(lexer, instruction);
            return true;
        }
        if (lexer->token.kind == GANTRY_PTX_DIRECTIVE) {
            skip_directive(lexer);
        } else if (gantry_ptx_accept(lexer, "@")) {
            gantry_ptx_accept(lexer, "!");
            gantry_ptx_take(lexer);
        } else {
            gantry_ptx_token mark = gantry_ptx_take(lexer);
            if (gantry_ptx_is(mark, "{")) ++*depth;
            if (gantry_ptx_is(mark, "}")) --*depth;
        }
    }
    return false;
}

bool gantry_ptx_has_modifier(const gantry_ptx_instruction *instruction, const char *modifier) {
    size_t length = strlen(modifier);
    for (uint32_t i = 0; i < instruction->modifier_count; i++) {
        gantry_ptx_token token = instruction->modifiers[i];
        if (token.length >= length && memcmp(token.text, modifier, length) == 0 &&
            (token.length == length || token.text[length] == ':'))
            return true;
    }
    return false;
}

uint32_t gantry_ptx_size_factor(gantry_ptx_token modifier) {
    if (gantry_ptx_is(modifier, ".bf16")) return 2;
    if (gantry_ptx_is(modifier, ".f16x2") || gantry_ptx_is(modifier, ".bf16x2")) return 4;
    if (modifier.length < 3 || modifier.length > 5 || !strchr("vbsuf", modifier.text[1])) return 1;
    uint32_t number = (uint32_t)strtoul(modifier.text + 2, NULL, 10);
    if (!number || number > 128) return 1;
    return modifier.text[1] == 'v' ? number : (number + 7) / 8;
}

uint32_t gantry_ptx_access_bytes(const gantry_ptx_instruction *instruction) {
    uint32_t bytes = 1;
    for (uint32_t i = 0; i < instruction->modifier_count && bytes <= 128; i++)
        bytes *= gantry_ptx_size_factor(instruction->modifiers[i]);
    return bytes;
}
