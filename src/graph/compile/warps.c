// Checking the clips' warps, and choosing the pace at which each makes its correction.
#include "graph/compile/compiler.h"

#include "asset/clip.h"
#include "core/ticks.h"
#include "pose/motion.h"

#include <string.h>

typedef struct warp_key {
    char text[40];
} warp_key;

static warp_key key_of_warp(int32_t index, const char *member) {
    warp_key key;
    snw_format(key.text, sizeof key.text, "warps[%d]%s", index, member);
    return key;
}

// A library's clips name the parameters of whichever graph plays them.
static void check_warp_target(snw_graph_builder *builder, const snw_record *record, snw_value target, warp_key key) {
    const snw_graph *graph = builder->graph;
    if (!snw_is_usable_vector(target.literal))
        snw_fault(&builder->faults, record, key.text, "it is NaN or too large");
    if (!target.param || graph->info.layer_count == 0)
        return;
    int32_t param = snw_resolve_name(builder, &graph->param_names, target.param, "parameter", record, key.text);
    if (param != SNW_NONE && graph->params[param].info.type != SNW_PARAM_VEC3)
        snw_fault(&builder->faults, record, key.text, "parameter \"%s\" is not a vector", target.param);
}

// Of a time that was typed with two decimals.
#define WARP_ROUNDING 0.005f

static void check_warp_window(snw_graph_builder *builder, const snw_record *record, int32_t index) {
    const snw_warp *warp = &record->clip.warps[index];
    float length = record->clip.clip->info.duration;
    bool has_times = warp->time >= 0 && warp->time < length && warp->duration >= 2 * WARP_ROUNDING;
    if (!has_times || !(warp->time + warp->duration <= length + WARP_ROUNDING))
        snw_fault(&builder->faults, record, key_of_warp(index, "").text,
                  "it runs from %g to %g s, but must last 0.01 s or more, and lie within the clip's %g s",
                  (double)warp->time, (double)(warp->time + warp->duration), (double)length);
}

static void check_warp_overlaps(snw_graph_builder *builder, const snw_record *record, int32_t index) {
    const snw_warp *warp = &record->clip.warps[index];
    for (int32_t i = 0; i < index; i++) {
        const snw_warp *other = &record->clip.warps[i];
        float shared = SNW_MIN(warp->time + warp->duration, other->time + other->duration);
        shared -= SNW_MAX(warp->time, other->time);
        bool both_move = snw_is_value_given(warp->to) && snw_is_value_given(other->to);
        bool both_turn = snw_is_value_given(warp->face) && snw_is_value_given(other->face);
        if (shared > WARP_ROUNDING && (both_move || both_turn))
            snw_fault(&builder->faults, record, key_of_warp(index, "").text,
                      "it overlaps warp %d, and both have a \"%s\"", i, both_move ? "to" : "face");
    }
}

static void check_clip_warps(snw_graph_builder *builder, const snw_record *record) {
    const snw_graph_clip_desc *desc = &record->clip;
    if (desc->warp_count > SNW_MAX_WINDOWS) {
        snw_fault_limit(&builder->faults, record, "warps", SNW_MAX_WINDOWS);
        return;
    }
    for (int32_t i = 0; i < desc->warp_count; i++) {
        const snw_warp *warp = &desc->warps[i];
        if (!snw_is_value_given(warp->to) && !snw_is_value_given(warp->face))
            snw_fault(&builder->faults, record, key_of_warp(i, "").text, "it needs a \"to\" or a \"face\"");
        snw_check_range(builder, warp->limit, (snw_value_range){0, SNW_MAX_MAGNITUDE}, record,
                        key_of_warp(i, ".limit").text);
        check_warp_target(builder, record, warp->to, key_of_warp(i, ".to"));
        check_warp_target(builder, record, warp->face, key_of_warp(i, ".face"));
        check_warp_overlaps(builder, record, i);
        if (desc->clip)
            check_warp_window(builder, record, i);
    }
}

static bool names_param(const char *name, const snw_param *param) {
    return name && strcmp(name, param->info.name) == 0;
}

static bool is_read_by_a_modifier(const snw_graph *graph, const snw_param *param) {
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        const snw_modifier_desc *desc = graph->public_records[i].modifier;
        if (!desc)
            continue;
        if (names_param(desc->target.param, param) || names_param(desc->pole.param, param))
            return true;
        for (int32_t t = 0; t < desc->target_count; t++)
            if (names_param(desc->targets[t].point.param, param))
                return true;
    }
    return false;
}

// The layout of an instance cannot wait to see what its slots will play. A vector that no modifier reads can only be
// there for a library's warps.
static bool expects_library_warps(const snw_graph *graph) {
    for (int32_t i = 0; graph->info.slot_count > 0 && i < graph->info.param_count; i++)
        if (graph->params[i].info.type == SNW_PARAM_VEC3 && !is_read_by_a_modifier(graph, &graph->params[i]))
            return true;
    return false;
}

void snw_check_warps(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->clip_count; i++) {
        check_clip_warps(builder, graph->clips[i].record);
        graph->bends_root |= graph->clips[i].record->clip.warp_count > 0;
    }
    graph->bends_root |= expects_library_warps(graph);
    graph->keeps_placement |= graph->bends_root;
}

// A correction is made as the clip itself moves, so that feet which stand still in a wind-up do not slide, and a vault
// gains its height while it rises. `moved` is how far it has come by each step. Where that is small beside `slight`,
// the pace is `otherwise`.
static void pace_warp_channel(float *left, const float *moved, float slight, const float *otherwise) {
    float total = moved[SNW_WARP_PIECES];
    for (int32_t i = 0; i < SNW_WARP_PIECES; i++)
        left[i] = (total - moved[i] + slight * otherwise[i]) / (total + slight);
}

static void pace_warp(snw_timed_warp *warp, const snw_timed_clip *clip) {
    const snw_skeleton_desc *rig = &clip->owner->skeleton->data;
    const float slight_travel = 0.01f * rig->extent;
    const float slight_turn = 0.2f;
    snw_vec3 up = snw_up_vector(rig->axes);
    double piece = (double)(warp->end - warp->start) / SNW_WARP_PIECES;
    float moved[SNW_WARP_CHANNELS][SNW_WARP_PIECES + 1] = {{0}};
    float eased[SNW_WARP_PIECES];
    for (int32_t i = 0; i < SNW_WARP_PIECES; i++) {
        snw_motion step = {0};
        double from = (double)warp->start + piece * i;
        snw_add_path_motion(&step, &clip->root_path, from, from + piece, 1);
        moved[SNW_WARP_GROUND][i + 1] = moved[SNW_WARP_GROUND][i] + snw_vec3_length(snw_across(step.translation, up));
        moved[SNW_WARP_HEIGHT][i + 1] = moved[SNW_WARP_HEIGHT][i] + fabsf(snw_vec3_dot(step.translation, up));
        moved[SNW_WARP_TURN][i + 1] = moved[SNW_WARP_TURN][i] + fabsf(step.yaw);
        eased[i] = snw_smoothstep(1 - (float)i / SNW_WARP_PIECES);
    }
    pace_warp_channel(warp->left[SNW_WARP_GROUND], moved[SNW_WARP_GROUND], slight_travel, eased);
    pace_warp_channel(warp->left[SNW_WARP_HEIGHT], moved[SNW_WARP_HEIGHT], slight_travel, warp->left[SNW_WARP_GROUND]);
    pace_warp_channel(warp->left[SNW_WARP_TURN], moved[SNW_WARP_TURN], slight_turn, eased);
}

void snw_time_warps(snw_timed_clip *clip, const snw_graph_clip_desc *desc, snw_arena *arena) {
    const float usual_limit = 10 * clip->owner->skeleton->data.extent;
    snw_timed_warp *warps = desc->warp_count > 0 ? SNW_NEW(arena, snw_timed_warp, desc->warp_count) : NULL;
    if (!warps)
        return;
    for (int32_t i = 0; i < desc->warp_count; i++) {
        const snw_warp *own = &desc->warps[i];
        snw_timed_warp *warp = &warps[i];
        *warp = (snw_timed_warp){.desc = own,
                                 .start = snw_ticks(own->time),
                                 .end = SNW_MIN(snw_ticks(own->time) + snw_ticks(own->duration), clip->length),
                                 .limit = own->limit > 0 ? own->limit : usual_limit,
                                 .moves = snw_is_value_given(own->to),
                                 .turns = snw_is_value_given(own->face),
                                 .missed = clip->detail};
        warp->start = SNW_MIN(warp->start, warp->end);
        warp->missed.id = snw_id_of(SNW_WARP_MISSED);
        warp->missed.text = warp->moves ? own->to.param : own->face.param;
        warp->missed.number = (float)i;
        pace_warp(warp, clip);
    }
    clip->warps = warps;
    clip->warp_count = desc->warp_count;
}
