// The list of modifier kinds, and running them in order.
#include "graph/modifiers/modifier.h"

#include "graph/rate.h"

#include <string.h>

extern const snw_modifier_type snw_two_bone_modifier, snw_aim_modifier, snw_chain_modifier, snw_spring_modifier,
    snw_feet_modifier;

// It has no default, so the build fails until a new kind is listed.
const snw_modifier_type *snw_find_modifier_type(snw_modifier_kind kind) {
    switch (kind) {
    case SNW_MODIFIER_TWO_BONE:
        return &snw_two_bone_modifier;
    case SNW_MODIFIER_AIM:
        return &snw_aim_modifier;
    case SNW_MODIFIER_CHAIN:
        return &snw_chain_modifier;
    case SNW_MODIFIER_SPRING:
        return &snw_spring_modifier;
    case SNW_MODIFIER_FEET:
        return &snw_feet_modifier;
    }
    return NULL;
}

void snw_history_reset(const snw_graph *graph, snw_history *history) {
    memset(history + 1, 0, (size_t)graph->history_size - sizeof *history);
}

void snw_history_shift_origin(const snw_graph *graph, snw_history *history, snw_vec3 offset) {
    history->world.m[0][3] += offset.x;
    history->world.m[1][3] += offset.y;
    history->world.m[2][3] += offset.z;
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *modifier = &graph->modifiers[i];
        if (modifier->type->shift_origin)
            modifier->type->shift_origin(modifier, (uint8_t *)history + modifier->history_at, offset);
    }
}

// A rollback that has not caught up, or a pose drawn less far ahead than the last, goes back in time. That counts as
// none.
static float seconds_since(uint64_t then, uint64_t now) {
    uint64_t ticks = now - then;
    if (ticks > INT64_MAX)
        return 0;
    return (float)snw_seconds(SNW_MIN((int64_t)ticks, SNW_LONGEST_STEP));
}

void snw_run_modifiers(const snw_graph *graph, snw_modifier_run *run, uint64_t age) {
    if (run->history) {
        run->seconds = seconds_since(run->history->posed_at, age);
        run->history->posed_at = age;
    }
    for (int32_t i = 0; i < graph->modifier_count; i++)
        graph->modifiers[i].type->solve(&graph->modifiers[i], run);
}

void snw_make_probes(const snw_graph *graph, const snw_modifier_run *run) {
    for (int32_t i = 0; i < graph->modifier_count; i++)
        if (graph->modifiers[i].type->probe)
            graph->modifiers[i].type->probe(&graph->modifiers[i], run);
}
