// Target warps. Played as it is from here on, a clip would miss its target by some offset. Each step makes up its share
// of that offset, and the step that ends the window makes up all that is left.
//
//                      . - o  the target, where the window ends
//               . - '      ^
//        . - '             | the offset
//   x -------------------> '  the clip's own way
//
// The offset is worked out afresh from the placement in every step. So a warp has no state of its own, a target may
// move, and whatever else has moved the root, such as a fade, is made up for too.
//
// The layers blend their root motion as usual, and the clips that have warps lay a track beside it. At the end the root
// takes the track, and what the blend has beyond that is taken to have come evenly. That holds as long as no machine
// changes, so the update is run in parts between such changes.
#include "graph/update/warp.h"

#include "graph/nodes/node.h"
#include "graph/update/machine.h"
#include "graph/update/shot.h"

bool snw_member_may_warp(const snw_step *step, const snw_span *span, const snw_member *member, const uint8_t *tree) {
    const snw_clock *clock = member->clock;
    if (!span->moves_root || span->is_cancelled || member != &clock->members[snw_playhead_in(clock, tree)->leader])
        return false;
    float weight = 0;
    for (int32_t m = 0; m < clock->member_count; m++)
        weight += snw_member_weight(&clock->members[m], tree);
    return weight * span->weight * step->animator.graph->layers[step->layer].mask_at_root >= 0.5f;
}

bool snw_is_cancelled(const snw_graph *graph, const snw_fade_stack *stack, int32_t index) {
    if (index < stack->count - 2)
        return true;
    snw_playing playing = snw_playing_at(graph, stack, index);
    if (playing.state->is_shot)
        return snw_shot_in(playing.tree)->stage != SNW_SHOT_ENDING;
    return !snw_entry_is(snw_current_entry(stack), SNW_ENTRY_ON_PHASE);
}

// A target as seen from where the update began. Returns false if the graph has no such vector, or keeps no placement.
static bool read_warp_target(const snw_step *step, snw_value target, bool is_point, snw_vec3 *out) {
    const snw_graph *graph = step->animator.graph;
    if (!step->warping)
        return false;
    snw_vec3 in_world = target.literal;
    if (target.param) {
        int32_t index = snw_name_table_find(&graph->param_names, target.param);
        if (index == SNW_NONE || graph->params[index].info.type != SNW_PARAM_VEC3)
            return false;
        in_world = snw_point_value((snw_point_operand){.at = graph->params[index].value_at}, step->params);
    }
    const snw_matrix *placement = snw_placement(&step->animator);
    snw_matrix to_model;
    if (!snw_matrix_invert(placement, &to_model))
        return false;
    if (is_point) // far from the world's origin, subtracting first keeps the precision
        in_world = snw_vec3_scale(snw_vec3_sub(in_world, snw_matrix_position(placement)), 1 / step->warping->stride);
    *out = snw_matrix_vector(&to_model, in_world);
    return snw_is_usable_vector(*out);
}

// A part of a pass in which no window opens or closes.
typedef struct warp_piece {
    const snw_warp_pass *pass;
    int64_t from;
    int64_t to;
    const snw_timed_warp *mover; // the warp that has the position, or NULL
    const snw_timed_warp *turner;
} warp_piece;

static warp_piece find_warp_piece(const snw_warp_pass *pass, int64_t from) {
    warp_piece piece = {.pass = pass, .from = from, .to = pass->to};
    for (int32_t i = 0; i < pass->clip->warp_count; i++) {
        const snw_timed_warp *warp = &pass->clip->warps[i];
        if (warp->end <= from)
            continue;
        bool is_open = warp->start <= from;
        piece.to = SNW_MIN(piece.to, is_open ? warp->end : warp->start);
        if (is_open && warp->moves)
            piece.mover = warp;
        if (is_open && warp->turns)
            piece.turner = warp;
    }
    return piece;
}

static double warp_pass_time(const snw_warp_pass *pass, int64_t tick) {
    return pass->start + (double)(tick - pass->from) * pass->per_tick;
}

static snw_motion own_motion(const warp_piece *piece, double from, double to) {
    snw_motion motion = {0};
    snw_add_path_motion(&motion, &piece->pass->clip->root_path, from, to, 1);
    return motion;
}

static double correction_left(const snw_timed_warp *warp, snw_warp_channel channel, double tick) {
    double place = (tick - (double)warp->start) / (double)(warp->end - warp->start) * SNW_WARP_PIECES;
    int32_t index = SNW_MIN((int32_t)place, SNW_WARP_PIECES - 1);
    const float *left = &warp->left[channel][index];
    return left[0] + (left[1] - left[0]) * (place - index);
}

// Of the offset that there is at the start of a piece, the share that is made up by a later tick.
static float correction_share(const warp_piece *piece, const snw_timed_warp *warp, snw_warp_channel channel,
                              double tick) {
    double before = correction_left(warp, channel, (double)piece->from);
    return before > 0 ? (float)(1 - correction_left(warp, channel, tick) / before) : 1;
}

static void tell_of_miss(snw_step *step, const warp_piece *piece, const snw_timed_warp *warp) {
    if (piece->to == warp->end)
        snw_post_event(step, SNW_EVENT_INSTANT, SNW_WARP_MISSED, &warp->missed, piece->pass->state,
                       warp_pass_time(piece->pass, piece->to), 1);
}

// How much farther than its clip the root must turn, the shorter way. Returns false if there is no way to face.
static bool find_turn_offset(snw_step *step, const warp_piece *piece, float yaw, float *out) {
    const snw_timed_warp *warp = piece->turner;
    const snw_skeleton *skeleton = step->animator.graph->skeleton;
    snw_axes axes = skeleton->data.axes;
    snw_vec3 face;
    if (!read_warp_target(step, warp->desc->face, false, &face)) {
        if (!warp->moves) // or else its `to` will tell
            tell_of_miss(step, piece, warp);
        return false;
    }
    yaw += own_motion(piece, (double)piece->from, (double)warp->end).yaw;
    snw_vec3 front = snw_turn_about_up(skeleton->body.front, yaw, axes);
    float ahead = snw_vec3_dot(face, front);
    float aside = snw_vec3_dot(face, snw_vec3_cross(snw_up_vector(axes), front));
    if (ahead == 0 && aside == 0)
        return false;
    *out = snw_atan2(aside, ahead);
    return true;
}

// Where the target is from where the clip would end, if it were played from `root`. Returns false if it is ignored.
static bool find_travel_offset(snw_step *step, const warp_piece *piece, snw_motion root, snw_vec3 *out) {
    const snw_timed_warp *warp = piece->mover;
    snw_vec3 target;
    if (read_warp_target(step, warp->desc->to, true, &target)) {
        snw_append_motion(&root, own_motion(piece, (double)piece->from, (double)warp->end),
                          step->animator.graph->skeleton->data.axes);
        *out = snw_vec3_sub(target, root.translation);
        if (snw_vec3_length(*out) <= warp->limit)
            return true;
    }
    tell_of_miss(step, piece, warp);
    return false;
}

// With nowhere to be, the root goes the clip's way as it turns. That is an arc, which is taken in short lines.
static snw_vec3 travel_while_turning(const warp_piece *piece, float yaw, float turn_offset, snw_axes axes) {
    const snw_timed_warp *warp = piece->turner;
    double ticks = (double)(piece->to - piece->from);
    int32_t count = 1 + (int32_t)(ticks / (double)(warp->end - warp->start) * 2 * SNW_WARP_PIECES);
    snw_vec3 travel = {0, 0, 0};
    for (int32_t i = 0; i < count; i++) {
        double from = (double)piece->from + ticks * i / count;
        double to = (double)piece->from + ticks * (i + 1) / count;
        snw_motion own = own_motion(piece, from, to);
        float turned = turn_offset * correction_share(piece, warp, SNW_WARP_TURN, (from + to) / 2);
        travel = snw_vec3_add(travel, snw_turn_about_up(own.translation, yaw + turned, axes));
        yaw += own.yaw;
    }
    return travel;
}

// Returns the share of a channel's offset that a piece makes up, and notes that it has.
static float absorb_offset(snw_warping *warping, const warp_piece *piece, const snw_timed_warp *warp,
                           snw_warp_channel channel) {
    float share = correction_share(piece, warp, channel, (double)piece->to);
    float *absorbed = &warping->track.absorbed[channel];
    *absorbed += ((float)(warping->track.until - warping->start) - *absorbed) * share;
    warping->track.is_bent = true;
    return share;
}

static snw_vec3 scale_ground_and_height(snw_vec3 v, float ground, float height, snw_axes axes) {
    snw_vec3 up = snw_up_vector(axes);
    return snw_add_scaled(snw_vec3_scale(snw_across(v, up), ground), up, snw_vec3_dot(v, up) * height);
}

// The clip's way is laid out at the heading that it will end with. So the offset keeps its direction through a turn,
// and one long step ends where many short ones do.
static void bend_piece(snw_step *step, snw_warp_track *track, const warp_piece *piece) {
    snw_axes axes = step->animator.graph->skeleton->data.axes;
    snw_motion own = own_motion(piece, (double)piece->from, (double)piece->to);
    snw_append_motion(&track->unbent, own, axes);
    track->until = warp_pass_time(piece->pass, piece->to);

    float turn_offset = 0;
    bool turns = piece->turner && find_turn_offset(step, piece, track->root.yaw, &turn_offset);
    snw_motion aligned = {.translation = track->root.translation, .yaw = track->root.yaw + turn_offset};
    snw_vec3 travel = snw_turn_about_up(own.translation, aligned.yaw, axes);
    snw_vec3 offset;
    if (piece->mover && find_travel_offset(step, piece, aligned, &offset)) {
        float ground = absorb_offset(step->warping, piece, piece->mover, SNW_WARP_GROUND);
        float height = absorb_offset(step->warping, piece, piece->mover, SNW_WARP_HEIGHT);
        travel = snw_vec3_add(travel, scale_ground_and_height(offset, ground, height, axes));
    } else if (turns) {
        travel = travel_while_turning(piece, track->root.yaw, turn_offset, axes);
    }
    track->root.translation = snw_vec3_add(track->root.translation, travel);
    track->root.yaw += own.yaw;
    if (turns)
        track->root.yaw += turn_offset * absorb_offset(step->warping, piece, piece->turner, SNW_WARP_TURN);
}

static void start_warp_track(snw_warping *warping) {
    warping->track = (snw_warp_track){.root = warping->root, .until = warping->start};
}

void snw_drop_warps(snw_warping *warping) {
    start_warp_track(warping);
    warping->bent = warping->track;
}

void snw_bend_pass(snw_step *step, const snw_warp_pass *pass) {
    const double rounding = 1e-6;
    snw_warping *warping = step->warping;
    snw_warp_track unused = {.until = 0}; // a graph that cannot warp only tells of what it misses
    snw_warp_track *track = warping ? &warping->track : &unused;
    if (warping && pass->start < track->until - rounding) // it plays beside the last clip, and not after it
        start_warp_track(warping);
    for (int64_t from = pass->from; from < pass->to;) {
        warp_piece piece = find_warp_piece(pass, from);
        bend_piece(step, track, &piece);
        from = piece.to;
    }
    if (warping && track->is_bent)
        warping->bent = *track;
}

void snw_end_warp_part(snw_step *step, snw_motion motion, int64_t ticks) {
    snw_warping *warping = step->warping;
    snw_axes axes = step->animator.graph->skeleton->data.axes;
    const snw_warp_track *track = &warping->bent;
    float kept[SNW_WARP_CHANNELS] = {1, 1, 1};
    for (int32_t c = 0; track->is_bent && ticks > 0 && c < SNW_WARP_CHANNELS; c++)
        kept[c] = snw_clamp(1 - track->absorbed[c] / (float)snw_seconds(ticks), 0, 1);

    snw_add_motion(&motion, track->unbent, -1);
    snw_vec3 beyond = snw_turn_about_up(motion.translation, track->root.yaw - track->unbent.yaw, axes);
    beyond = scale_ground_and_height(beyond, kept[SNW_WARP_GROUND], kept[SNW_WARP_HEIGHT], axes);
    warping->root.translation = snw_vec3_add(track->root.translation, beyond);
    warping->root.yaw = track->root.yaw + motion.yaw * kept[SNW_WARP_TURN];
    warping->start += snw_seconds(ticks);
    snw_drop_warps(warping);
}

// `limit` and the result are in ticks of what the machine is in.
static int64_t until_machine_changes(const snw_step *step, const snw_fade_stack *stack, int64_t limit) {
    const snw_graph *graph = step->animator.graph;
    const int64_t whole = SNW_MIN(snw_rate_peek(stack->rate, limit), SNW_LONGEST_STEP);
    snw_split split = {.ticks = whole};
    if (!snw_is_one_part(&step->animator, stack, whole))
        snw_find_split(step, stack, whole, &split);
    for (int32_t e = 0; e < stack->count; e++) {
        if (snw_entry_is(&stack->entries[e], SNW_ENTRY_FROZEN))
            continue;
        snw_playing playing = snw_playing_at(graph, stack, e);
        for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
            split.ticks = until_machine_changes(step, inner.stack, split.ticks);
    }
    return split.ticks == whole ? limit : SNW_MIN(snw_rate_reach(stack->rate, split.ticks, limit), limit);
}

int64_t snw_find_warp_part(const snw_step *step, int64_t limit) {
    const snw_graph *graph = step->animator.graph;
    int64_t ticks = limit;
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (graph->layers[i].moves_root)
            ticks = until_machine_changes(step, snw_layer_stack(&step->animator, i), ticks);
    return SNW_MIN(SNW_MAX(ticks, 1), limit);
}
