#include "viewer/model/reasons.h"

#include "sinew/crowd.h"

#include <stdlib.h>

void reasons_free(reason_list *list) {
    free(list->transitions);
    free(list->clauses);
    *list = (reason_list){0};
}

bool reasons_prepare(reason_list *list, snw_world *world, snw_instance instance) {
    int32_t count = snw_graph_data(snw_get_graph(world, instance))->transition_count;
    *list = (reason_list){.transitions = calloc((size_t)count + 1, sizeof *list->transitions)};
    for (; list->transitions && list->count < count; list->count++) {
        transition_reason *reason = &list->transitions[list->count];
        *reason = (transition_reason){.answer.size = sizeof reason->answer, .first_clause = list->clause_count};
        snw_explain_transition(world, instance, list->count, 0, &reason->answer, NULL, 0);
        list->clause_count += reason->answer.clause_count;
    }
    list->clauses = calloc((size_t)list->clause_count + 1, sizeof *list->clauses);
    return list->transitions && list->clauses;
}

void reasons_ask(reason_list *list, snw_world *world, snw_instance instance, float dt) {
    snw_set_visible(world, instance, true);
    list->was_asleep = snw_get_index(world, instance) == SNW_NONE;
    for (int32_t i = 0; i < list->count; i++) {
        transition_reason *reason = &list->transitions[i];
        snw_explain_transition(world, instance, i, dt, &reason->answer, list->clauses + reason->first_clause,
                               list->clause_count - reason->first_clause);
        if (list->was_asleep)
            reason->answer.verdict = SNW_VERDICT_OTHER_STATE;
    }
}
