// Conditions such as "attack and not (speed > 2 or falling)": compiling them to postfix terms, and testing them.
#include "graph/compile.h"

#include "core/number.h"

#include <string.h>

typedef enum value_type { TYPE_FAULTY, TYPE_NUMBER, TYPE_TRUTH } value_type;

typedef struct parser {
    snw_graph_builder *builder;
    const snw_record *record;
    snw_condition *out;
    const char *text, *next, *end;
    const char *last_param;
    int32_t depth;
    bool stopped;
} parser;

static value_type parse_or(parser *p);

static bool is_name_character(char c) {
    return c && !strchr(" \t\r\n()<>=!&|", c);
}

static void skip_spaces(parser *p) {
    p->next += strspn(p->next, " \t\r\n");
}

static bool accept(parser *p, const char *token) {
    skip_spaces(p);
    size_t length = strlen(token);
    if (p->stopped || strncmp(p->next, token, length) != 0 ||
        (is_name_character(token[0]) && is_name_character(p->next[length])))
        return false;
    p->next += length;
    return true;
}

static value_type stop(parser *p, const char *wanted) {
    if (!p->stopped)
        snw_fault(p->builder, p->record, "when", "expected %s at character %d of \"%.200s\"", wanted,
                  (int)(p->next - p->text) + 1, p->text);
    p->stopped = true;
    return TYPE_FAULTY;
}

static void emit_term(parser *p, snw_term_kind kind, int32_t slot, float literal) {
    snw_term *term = SNW_PUSH(&p->builder->graph->arena, snw_term, p->out->terms, p->out->count);
    if (term)
        *term = (snw_term){kind, {slot, literal}};
}

static value_type parse_param(parser *p) {
    snw_graph *graph = p->builder->graph;
    const char *start = p->next;
    while (is_name_character(*p->next))
        p->next++;
    const char *name = p->last_param = snw_arena_text(&graph->arena, start, (size_t)(p->next - start));
    int32_t index =
        name ? snw_resolve_name(p->builder, &graph->param_names, name, "parameter", p->record, "when") : SNW_NONE;
    if (index == SNW_NONE)
        return TYPE_FAULTY;
    const snw_param *param = &graph->params[index];
    if (param->info.type == SNW_PARAM_VEC3) {
        snw_fault(p->builder, p->record, "when", "parameter \"%s\" is a vector, which a condition cannot test", name);
        return TYPE_FAULTY;
    }
    emit_term(p, SNW_TERM_VALUE, param->target, 0);
    return param->info.type == SNW_PARAM_FLOAT ? TYPE_NUMBER : TYPE_TRUTH;
}

static value_type parse_value(parser *p) {
    if (accept(p, "(")) {
        value_type type = parse_or(p);
        return accept(p, ")") ? type : stop(p, "\")\"");
    }
    bool is_true = accept(p, "true");
    if (is_true || accept(p, "false")) {
        emit_term(p, SNW_TERM_VALUE, SNW_NONE, is_true ? 1.0f : 0.0f);
        return TYPE_TRUTH;
    }
    double number;
    const char *after = snw_parse_number(p->next, p->end, '.', &number);
    if (after && !is_name_character(*after) && fabs(number) <= SNW_MAX_MAGNITUDE) {
        p->next = after;
        emit_term(p, SNW_TERM_VALUE, SNW_NONE, (float)number);
        snw_note_range(p->builder, p->last_param, (float)number * 1.5f);
        return TYPE_NUMBER;
    }
    return !p->stopped && is_name_character(*p->next) ? parse_param(p) : stop(p, "a parameter or a number");
}

static value_type parse_comparison(parser *p) {
    static const struct {
        const char *token;
        snw_term_kind kind;
    } comparisons[] = {{"<=", SNW_TERM_AT_MOST}, {">=", SNW_TERM_AT_LEAST}, {"==", SNW_TERM_EQUAL},
                       {"!=", SNW_TERM_UNEQUAL}, {"<", SNW_TERM_LESS},      {">", SNW_TERM_GREATER}};
    p->last_param = NULL;
    value_type left = parse_value(p);
    for (int32_t i = 0; i < SNW_COUNT_OF(comparisons); i++) {
        if (!accept(p, comparisons[i].token))
            continue;
        value_type right = parse_value(p);
        bool orders = comparisons[i].kind < SNW_TERM_EQUAL;
        if (left != TYPE_FAULTY && right != TYPE_FAULTY && (left != right || (orders && left == TYPE_TRUTH)))
            snw_fault(p->builder, p->record, "when", "\"%s\" needs a number on each side, in \"%.200s\"",
                      comparisons[i].token, p->text);
        emit_term(p, comparisons[i].kind, SNW_NONE, 0);
        return TYPE_TRUTH;
    }
    return left;
}

static void need_truth(parser *p, value_type type) {
    if (type == TYPE_NUMBER && !p->stopped)
        snw_fault(p->builder, p->record, "when",
                  "a number is not true or false, in \"%.200s\"; compare it, as in \"%s > 0\"", p->text,
                  p->last_param ? p->last_param : "speed");
}

static value_type parse_not(parser *p) {
    if (++p->depth > SNW_MAX_NESTING && !p->stopped) {
        snw_fault_limit(p->builder, p->record, "brackets and \"not\"s inside one another", SNW_MAX_NESTING);
        p->stopped = true;
    }
    value_type type = TYPE_TRUTH;
    if (accept(p, "not") || accept(p, "!")) {
        need_truth(p, parse_not(p));
        emit_term(p, SNW_TERM_NOT, SNW_NONE, 0);
    } else {
        type = parse_comparison(p);
    }
    p->depth--;
    return type;
}

static value_type parse_chain(parser *p, value_type (*operand)(parser *), const char *word, const char *sign,
                              snw_term_kind kind) {
    value_type type = operand(p);
    while (accept(p, word) || accept(p, sign)) {
        need_truth(p, type);
        need_truth(p, operand(p));
        emit_term(p, kind, SNW_NONE, 0);
        type = TYPE_TRUTH;
    }
    return type;
}

static value_type parse_and(parser *p) {
    return parse_chain(p, parse_not, "and", "&&", SNW_TERM_AND);
}

static value_type parse_or(parser *p) {
    return parse_chain(p, parse_and, "or", "||", SNW_TERM_OR);
}

void snw_compile_condition(snw_graph_builder *b, const snw_record *record, snw_condition *out) {
    const char *text = record->transition.when;
    parser p = {.builder = b, .record = record, .out = out, .text = text, .next = text, .end = text + strlen(text)};
    value_type type = parse_or(&p);
    skip_spaces(&p);
    if (*p.next)
        stop(&p, *p.next == '=' ? "\"==\"" : "\"and\", \"or\" or a comparison");
    need_truth(&p, type);
}

static bool apply_term(snw_term_kind kind, float a, float b) {
    switch (kind) {
    case SNW_TERM_AND:
        return a != 0 && b != 0;
    case SNW_TERM_OR:
        return a != 0 || b != 0;
    case SNW_TERM_LESS:
        return a < b;
    case SNW_TERM_AT_MOST:
        return a <= b;
    case SNW_TERM_GREATER:
        return a > b;
    case SNW_TERM_AT_LEAST:
        return a >= b;
    case SNW_TERM_EQUAL:
        return a == b;
    default:
        return a != b;
    }
}

bool snw_condition_holds(const snw_condition *condition, const float *params) {
    // Each level of brackets leaves at most three values waiting: for its "or", its "and" and its comparison.
    float waiting[3 * SNW_MAX_NESTING + 4], top = 1;
    int32_t count = 0;
    for (int32_t i = 0; i < condition->count; i++) {
        const snw_term *term = &condition->terms[i];
        if (term->kind == SNW_TERM_VALUE) {
            waiting[count++] = top;
            top = snw_operand_value(term->value, params);
        } else if (term->kind == SNW_TERM_NOT) {
            top = top == 0 ? 1.0f : 0.0f;
        } else if (count > 0) {
            top = apply_term(term->kind, waiting[--count], top) ? 1.0f : 0.0f;
        }
    }
    return top != 0;
}
