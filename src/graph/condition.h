// Values that a graph takes from an instance's parameters, and the conditions that are made of them.
#ifndef SNW_GRAPH_CONDITION_H
#define SNW_GRAPH_CONDITION_H

#include "sinew/event.h"
#include "sinew/maths.h"

// One of the instance's floats, or a literal where `at` is SNW_NONE.
typedef struct snw_operand {
    int32_t at;
    float literal;
} snw_operand;

static inline snw_operand snw_literal_operand(float value) {
    return (snw_operand){.at = SNW_NONE, .literal = value};
}

static inline float snw_operand_value(snw_operand operand, const float *params) {
    return operand.at == SNW_NONE ? operand.literal : params[operand.at];
}

typedef struct snw_value_range {
    float low;
    float high;
} snw_value_range;

// Three of the floats in a row, or a literal.
typedef struct snw_point_operand {
    int32_t at;
    snw_vec3 literal;
} snw_point_operand;

static inline snw_vec3 snw_point_value(snw_point_operand point, const float *params) {
    if (point.at == SNW_NONE)
        return point.literal;
    return (snw_vec3){params[point.at], params[point.at + 1], params[point.at + 2]};
}

typedef enum snw_term_kind {
    // These take no value,
    SNW_TERM_VALUE,
    SNW_TERM_WINDOW,
    SNW_TERM_STATE,
    SNW_TERM_TIME,
    // these one,
    SNW_TERM_NOT,
    SNW_TERM_ABS,
    // and these two.
    SNW_TERM_AND,
    SNW_TERM_OR,
    SNW_TERM_LESS,
    SNW_TERM_AT_MOST,
    SNW_TERM_GREATER,
    SNW_TERM_AT_LEAST,
    SNW_TERM_EQUAL,
    SNW_TERM_UNEQUAL,
} snw_term_kind;

typedef struct snw_term {
    snw_term_kind kind;
    snw_operand value;
    int32_t state;
    snw_name_id window;
} snw_term;

static inline int32_t snw_values_taken(snw_term_kind kind) {
    if (kind < SNW_TERM_NOT)
        return 0;
    return kind < SNW_TERM_AND ? 1 : 2;
}

// A part of a condition's text, and the terms that it became. snw_clause gives their order.
typedef struct snw_written_clause {
    int32_t start;
    int32_t length;
    int32_t first_term;
    int32_t term_count;
    int32_t depth;
    bool is_number;
} snw_written_clause;

// In postfix order. With no terms it always holds.
typedef struct snw_condition {
    snw_term *terms;
    int32_t count;
    bool reads_a_trigger;
    bool reads_the_states; // their time, their windows or which are current, all of which a transition can change
    snw_written_clause *clauses;
    int32_t clause_count;
} snw_condition;

// A range of one of the instance's floats. graph/compile/guards.c explains it.
typedef struct snw_guard {
    int32_t at;
    float low;
    float high;
} snw_guard;

#endif
