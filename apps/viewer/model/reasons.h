// Why each transition of an instance fired in one update, or did not. They are asked for before it, and read after.
#ifndef VIEWER_MODEL_REASONS_H
#define VIEWER_MODEL_REASONS_H

#include "sinew/explain.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct transition_reason {
    snw_explanation answer;
    int32_t first_clause;
} transition_reason;

// Zeroed, it is empty.
typedef struct reason_list {
    transition_reason *transitions;
    snw_clause *clauses;
    int32_t count, clause_count;
    bool was_asleep; // so that none fired, and each verdict is SNW_VERDICT_OTHER_STATE
} reason_list;

// Makes room for those of an instance's graph. It fails only for memory.
bool reasons_prepare(reason_list *list, snw_world *world, snw_instance instance);

// It leaves the instance visible, which is how sleep is told from hiding.
void reasons_ask(reason_list *list, snw_world *world, snw_instance instance, float dt);
void reasons_free(reason_list *list);

#ifdef __cplusplus
}
#endif
#endif
