// Parses a condition such as "attack and not (speed > 2 or falling)" into postfix terms.
//
//   or         = and { ("or" | "||") and }
//   and        = not { ("and" | "&&") not }
//   not        = ("not" | "!") not | comparison
//   comparison = value [ ("<" | "<=" | ">" | ">=" | "==" | "!=") value ]
//   value      = "(" or ")" | "true" | "false" | number | call | parameter | curve
//   call       = "abs(" or ")" | "window(" name ")" | "state(" [ layer "," ] name ")" | "time()"
#include "graph/compile/compiler.h"

#include "core/number.h"

#include <string.h>

typedef enum value_type { TYPE_FAULTY, TYPE_NUMBER, TYPE_TRUTH } value_type;

typedef struct condition_parser {
    snw_graph_builder *builder;
    snw_faults *faults;
    snw_machine *machine;
    const snw_record *record;
    snw_condition *out;
    const char *text;
    const char *next;
    const char *end;
    const char *last_param; // of the comparison in hand
    int32_t depth;
    bool has_stopped; // at a fault of syntax, after which nothing more is reported
} condition_parser;

static value_type parse_or(condition_parser *parser);

static bool is_name_character(char c) {
    return c && !strchr(" \t\r\n()<>=!&|", c);
}

static void skip_spaces(condition_parser *parser) {
    parser->next += strspn(parser->next, " \t\r\n");
}

static bool accept(condition_parser *parser, const char *token) {
    skip_spaces(parser);
    size_t length = strlen(token);
    if (parser->has_stopped || strncmp(parser->next, token, length) != 0)
        return false;
    bool begins_a_longer_name = is_name_character(token[0]) && is_name_character(parser->next[length]);
    if (begins_a_longer_name)
        return false;
    parser->next += length;
    return true;
}

static value_type expected(condition_parser *parser, const char *wanted) {
    if (!parser->has_stopped)
        snw_fault(parser->faults, parser->record, "when", "expected %s at character %d of \"%.200s\"", wanted,
                  (int)(parser->next - parser->text) + 1, parser->text);
    parser->has_stopped = true;
    return TYPE_FAULTY;
}

static void add_term(condition_parser *parser, snw_term term) {
    snw_term *added = SNW_PUSH(&parser->builder->graph->arena, snw_term, parser->out->terms, parser->out->count);
    if (added)
        *added = term;
}

static void add_literal(condition_parser *parser, float value) {
    add_term(parser, (snw_term){.kind = SNW_TERM_VALUE, .value = snw_literal_operand(value)});
}

// Where the parser was when a clause began.
typedef struct clause_start {
    const char *text;
    int32_t term;
    int32_t clause;
} clause_start;

static clause_start begin_clause(condition_parser *parser) {
    skip_spaces(parser);
    return (clause_start){.text = parser->next, .term = parser->out->count, .clause = parser->out->clause_count};
}

// It goes before the clauses that have ended since it began, which are inside it. Returns `type`.
static value_type end_clause(condition_parser *parser, clause_start start, value_type type) {
    snw_condition *out = parser->out;
    if (!SNW_PUSH(&parser->builder->graph->arena, snw_written_clause, out->clauses, out->clause_count))
        return type;
    for (int32_t i = out->clause_count - 1; i > start.clause; i--) {
        out->clauses[i] = out->clauses[i - 1];
        out->clauses[i].depth++;
    }
    const char *end = parser->next;
    while (end > start.text && strchr(" \t\r\n", end[-1]))
        end--;
    out->clauses[start.clause] = (snw_written_clause){.start = (int32_t)(start.text - parser->text),
                                                      .length = (int32_t)(end - start.text),
                                                      .first_term = start.term,
                                                      .term_count = out->count - start.term,
                                                      .is_number = type == TYPE_NUMBER};
    return type;
}

static value_type parse_param(condition_parser *parser) {
    snw_graph *graph = parser->builder->graph;
    const char *start = parser->next;
    while (is_name_character(*parser->next))
        parser->next++;
    const char *name = snw_arena_text(&graph->arena, start, (size_t)(parser->next - start));
    parser->last_param = name;
    if (!name)
        return TYPE_FAULTY;
    int32_t curve_at = snw_read_curve(parser->builder, name);
    if (curve_at != SNW_NONE) {
        add_term(parser, (snw_term){.kind = SNW_TERM_VALUE, .value = {.at = curve_at}});
        return TYPE_NUMBER;
    }
    int32_t index = snw_resolve_param(parser->builder, name, parser->record, "when");
    if (index == SNW_NONE)
        return TYPE_FAULTY;
    const snw_param *param = &graph->params[index];
    if (param->info.type == SNW_PARAM_VEC3) {
        snw_fault(parser->faults, parser->record, "when", "parameter \"%s\" is a vector, which a condition cannot test",
                  name);
        return TYPE_FAULTY;
    }
    add_term(parser, (snw_term){.kind = SNW_TERM_VALUE, .value = {.at = param->target_at}});
    parser->out->reads_a_trigger |= param->info.type == SNW_PARAM_TRIGGER;
    return param->info.type == SNW_PARAM_FLOAT ? TYPE_NUMBER : TYPE_TRUTH;
}

static bool accept_number(condition_parser *parser) {
    const float slider_margin = 1.5f; // so that a slider can pass the number
    double number;
    const char *after = snw_parse_number(parser->next, parser->end, '.', &number);
    if (!after || is_name_character(*after) || fabs(number) > SNW_MAX_MAGNITUDE)
        return false;
    parser->next = after;
    add_literal(parser, (float)number);
    snw_widen_slider(parser->builder, parser->last_param, (float)number * slider_margin);
    return true;
}

// Takes a function's name and its opening bracket. Without the bracket, the name is a parameter's.
static bool accept_call(condition_parser *parser, const char *name) {
    const char *start = parser->next;
    if (accept(parser, name) && accept(parser, "("))
        return true;
    parser->next = start;
    return false;
}

// All up to one of `stops`, without the spaces around it. NULL if that is nothing.
static const char *parse_argument(condition_parser *parser, const char *stops) {
    skip_spaces(parser);
    const char *start = parser->next;
    size_t length = strcspn(start, stops);
    parser->next += length;
    while (length > 0 && strchr(" \t\r\n", start[length - 1]))
        length--;
    if (length == 0) {
        expected(parser, "a name");
        return NULL;
    }
    return snw_arena_text(&parser->builder->graph->arena, start, length);
}

static value_type parse_abs(condition_parser *parser) {
    if (parse_or(parser) == TYPE_TRUTH)
        snw_fault(parser->faults, parser->record, "when", "\"abs\" needs a number, in \"%.200s\"", parser->text);
    add_term(parser, (snw_term){.kind = SNW_TERM_ABS});
    return TYPE_NUMBER;
}

static value_type parse_window(condition_parser *parser) {
    const char *name = parse_argument(parser, ")");
    if (!name)
        return TYPE_FAULTY;
    snw_check_window(parser->builder, name, parser->record);
    add_term(parser, (snw_term){.kind = SNW_TERM_WINDOW, .window = snw_id_of(name)});
    parser->builder->graph->layers_watch_layers = true;
    parser->out->reads_the_states = true;
    return TYPE_TRUTH;
}

static value_type parse_state(condition_parser *parser) {
    const char *layer = NULL;
    const char *name = parse_argument(parser, ",)");
    if (name && *parser->next == ',') {
        parser->next++;
        layer = name;
        name = parse_argument(parser, ")");
    }
    if (!name)
        return TYPE_FAULTY;
    int32_t state = snw_resolve_state(parser->builder, layer, name, parser->record);
    add_term(parser, (snw_term){.kind = SNW_TERM_STATE, .state = state});
    parser->builder->graph->layers_watch_layers = true;
    parser->out->reads_the_states = true;
    return TYPE_TRUTH;
}

static value_type parse_time(condition_parser *parser) {
    add_term(parser, (snw_term){.kind = SNW_TERM_TIME});
    parser->machine->has_timers = true;
    parser->out->reads_the_states = true;
    return TYPE_NUMBER;
}

static value_type parse_value(condition_parser *parser) {
    if (accept(parser, "(")) {
        value_type type = parse_or(parser);
        return accept(parser, ")") ? type : expected(parser, "\")\"");
    }
    clause_start start = begin_clause(parser);
    static const struct {
        const char *name;
        value_type (*parse)(condition_parser *);
    } calls[] = {{"abs", parse_abs}, {"window", parse_window}, {"state", parse_state}, {"time", parse_time}};
    for (int32_t i = 0; i < SNW_COUNT_OF(calls); i++) {
        if (accept_call(parser, calls[i].name)) {
            snw_record *records = parser->builder->graph->records;
            records[parser->record - records].calls_functions = true;
            value_type type = calls[i].parse(parser);
            return accept(parser, ")") ? end_clause(parser, start, type) : expected(parser, "\")\"");
        }
    }
    bool is_true = accept(parser, "true");
    if (is_true || accept(parser, "false")) {
        add_literal(parser, is_true ? 1.0f : 0.0f);
        return end_clause(parser, start, TYPE_TRUTH);
    }
    if (accept_number(parser))
        return TYPE_NUMBER;
    if (parser->has_stopped || !is_name_character(*parser->next))
        return expected(parser, "a parameter or a number");
    return end_clause(parser, start, parse_param(parser));
}

static bool can_compare(snw_term_kind kind, value_type left, value_type right) {
    if (left == TYPE_FAULTY || right == TYPE_FAULTY) // that has been reported
        return true;
    if (kind == SNW_TERM_EQUAL || kind == SNW_TERM_UNEQUAL)
        return left == right;
    return left == TYPE_NUMBER && right == TYPE_NUMBER;
}

static value_type parse_comparison(condition_parser *parser) {
    static const struct {
        const char *token;
        snw_term_kind kind;
    } comparisons[] = {{"<=", SNW_TERM_AT_MOST}, {">=", SNW_TERM_AT_LEAST}, {"==", SNW_TERM_EQUAL},
                       {"!=", SNW_TERM_UNEQUAL}, {"<", SNW_TERM_LESS},      {">", SNW_TERM_GREATER}};
    parser->last_param = NULL;
    clause_start start = begin_clause(parser);
    value_type left = parse_value(parser);
    for (int32_t i = 0; i < SNW_COUNT_OF(comparisons); i++) {
        if (!accept(parser, comparisons[i].token))
            continue;
        value_type right = parse_value(parser);
        if (!can_compare(comparisons[i].kind, left, right))
            snw_fault(parser->faults, parser->record, "when", "\"%s\" needs a number on each side, in \"%.200s\"",
                      comparisons[i].token, parser->text);
        add_term(parser, (snw_term){.kind = comparisons[i].kind});
        return end_clause(parser, start, TYPE_TRUTH);
    }
    return left;
}

static void need_truth(condition_parser *parser, value_type type) {
    if (type == TYPE_NUMBER && !parser->has_stopped)
        snw_fault(parser->faults, parser->record, "when",
                  "a number is not true or false, in \"%.200s\"; compare it, as in \"%s > 0\"", parser->text,
                  parser->last_param ? parser->last_param : "speed");
}

static value_type parse_not(condition_parser *parser) {
    parser->depth++;
    if (parser->depth > SNW_MAX_NESTING && !parser->has_stopped) {
        snw_fault_limit(parser->faults, parser->record, "brackets and \"not\"s inside one another", SNW_MAX_NESTING);
        parser->has_stopped = true;
    }
    value_type type = TYPE_TRUTH;
    clause_start start = begin_clause(parser);
    if (accept(parser, "not") || accept(parser, "!")) {
        need_truth(parser, parse_not(parser));
        add_term(parser, (snw_term){.kind = SNW_TERM_NOT});
        end_clause(parser, start, type);
    } else {
        type = parse_comparison(parser);
    }
    parser->depth--;
    return type;
}

// One or more operands, joined by an operator that is written as a word or as a sign.
static value_type parse_joined(condition_parser *parser, value_type (*parse_operand)(condition_parser *),
                               const char *word, const char *sign, snw_term_kind kind) {
    clause_start start = begin_clause(parser);
    value_type type = parse_operand(parser);
    bool is_joined = false;
    while (accept(parser, word) || accept(parser, sign)) {
        need_truth(parser, type);
        need_truth(parser, parse_operand(parser));
        add_term(parser, (snw_term){.kind = kind});
        type = TYPE_TRUTH;
        is_joined = true;
    }
    return is_joined ? end_clause(parser, start, type) : type;
}

static value_type parse_and(condition_parser *parser) {
    return parse_joined(parser, parse_not, "and", "&&", SNW_TERM_AND);
}

static value_type parse_or(condition_parser *parser) {
    return parse_joined(parser, parse_and, "or", "||", SNW_TERM_OR);
}

void snw_compile_condition(snw_graph_builder *builder, snw_machine *machine, const snw_record *record,
                           snw_condition *out) {
    const char *text = record->transition.when;
    condition_parser parser = {.builder = builder,
                               .faults = &builder->faults,
                               .machine = machine,
                               .record = record,
                               .out = out,
                               .text = text,
                               .next = text,
                               .end = text + strlen(text)};
    value_type type = parse_or(&parser);
    skip_spaces(&parser);
    if (*parser.next == '=')
        expected(&parser, "\"==\"");
    else if (*parser.next)
        expected(&parser, "\"and\", \"or\" or a comparison");
    need_truth(&parser, type);
}
