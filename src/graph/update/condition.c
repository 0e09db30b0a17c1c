// Testing a condition. Its terms work on a stack of floats, where a truth is 0 or 1.
#include "graph/condition.h"

#include "core/assert.h"
#include "sinew/limits.h"

// Each level of brackets leaves at most three values waiting: for its "or", its "and" and its comparison.
enum { MOST_WAITING = 3 * SNW_MAX_NESTING + 4 };

static bool apply_operator(snw_term_kind kind, float left, float right) {
    switch (kind) {
    case SNW_TERM_AND:
        return left != 0 && right != 0;
    case SNW_TERM_OR:
        return left != 0 || right != 0;
    case SNW_TERM_LESS:
        return left < right;
    case SNW_TERM_AT_MOST:
        return left <= right;
    case SNW_TERM_GREATER:
        return left > right;
    case SNW_TERM_AT_LEAST:
        return left >= right;
    case SNW_TERM_EQUAL:
        return left == right;
    case SNW_TERM_UNEQUAL:
        return left != right;
    case SNW_TERM_VALUE:
    case SNW_TERM_NOT:
        break;
    }
    SNW_ASSERT(kind != SNW_TERM_VALUE && kind != SNW_TERM_NOT); // these take fewer than two values
    return false;
}

bool snw_condition_holds(const snw_condition *condition, const float *params) {
    float waiting[MOST_WAITING];
    int32_t count = 0;
    float top = 1;
    for (int32_t i = 0; i < condition->count; i++) {
        const snw_term *term = &condition->terms[i];
        if (term->kind == SNW_TERM_VALUE) {
            SNW_ASSERT(count < MOST_WAITING);
            waiting[count++] = top;
            top = snw_operand_value(term->value, params);
        } else if (term->kind == SNW_TERM_NOT) {
            top = top == 0 ? 1.0f : 0.0f;
        } else if (count > 0) {
            float left = waiting[--count];
            top = apply_operator(term->kind, left, top) ? 1.0f : 0.0f;
        }
    }
    return top != 0;
}
