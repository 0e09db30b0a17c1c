// Measuring the features of each frame of a match node's takes.
#include "cook/match_index.h"

#include "cook/take.h"
#include "pose/motion.h"

// What a weight of 1 multiplies each group by. Lengths are in legs, so that they suit a character of any size.
#define PATH_SCALE 4.8f
#define FACING_SCALE 3.6f
#define POSITION_SCALE 5.0f
#define VELOCITY_SCALE 2.0f

// No jump goes to a frame that has less than this left to play, or less than half of a short take.
#define LEAST_PLAYABLE (SNW_TICKS_PER_SECOND * 4 / 10)

typedef struct measuring {
    snw_graph_builder *builder;
    const snw_matcher *matcher;
    snw_match_index *index;
    snw_capture capture; // of the first take, for its rig
    snw_ground_axes ground;
    int32_t joints[SNW_MAX_MATCHED_JOINTS];
    snw_match_frames frames;
} measuring;

static void choose_joints(measuring *m, const snw_node_desc *desc) {
    const snw_capture *c = &m->capture;
    int32_t count = desc->joint_count;
    for (int32_t i = 0; i < count; i++)
        m->joints[i] = snw_skeleton_find_joint(m->builder->graph->skeleton, desc->joints[i]);
    if (count == 0)
        m->joints[count++] = c->hips;
    for (int32_t side = 0; side < 2 && desc->joint_count == 0 && snw_has_legs(&c->roles); side++)
        m->joints[count++] = snw_part(&c->roles, side, SNW_FOOT);
    if (desc->joint_count == 0 && count == 1)
        snw_caution(
            &m->builder->faults, m->matcher->machine->node->record,
            "the rig has no two legs that could be found, so only \"%s\" is matched; list its feet in \"joints\"",
            c->rig->joints[c->hips].name);
    m->index->joint_count = count;
}

static void choose_scales(measuring *m, const snw_node_desc *desc) {
    const snw_capture *c = &m->capture;
    snw_match_index *index = m->index;
    index->leg_length = snw_has_legs(&c->roles) ? snw_leg_length(&c->roles) : c->rig->extent / 2;
    index->leg_length = SNW_MAX(index->leg_length, 1 / SNW_MAX_MAGNITUDE);
    index->scales[SNW_MATCH_PATH] = PATH_SCALE / index->leg_length;
    index->scales[SNW_MATCH_FACINGS] = FACING_SCALE;
    index->scales[SNW_MATCH_POSITIONS] = POSITION_SCALE / index->leg_length;
    index->scales[SNW_MATCH_VELOCITIES] = VELOCITY_SCALE / index->leg_length;
    for (int32_t group = 0; desc->match_weights && group < SNW_MATCH_FEATURE_GROUPS; group++)
        index->scales[group] *= desc->match_weights[group];
}

static void write_vector(const measuring *m, snw_vec3 v, float scale, float *features) {
    snw_ground level = snw_to_ground(&m->ground, v);
    features[0] = level.ahead * scale;
    features[1] = level.aside * scale;
    features[2] = snw_vec3_dot(v, m->capture.up) * scale;
}

// The chosen joints at one frame, over the root.
typedef struct joint_places {
    snw_vec3 places[SNW_MAX_MATCHED_JOINTS];
    int64_t ticks;
} joint_places;

static joint_places sample_joints(const measuring *m, const snw_timed_clip *clip, int64_t ticks) {
    joint_places sample = {.ticks = snw_clamp_ticks(ticks, 0, clip->length)};
    snw_clip_sample(clip->clip, (float)snw_seconds(sample.ticks), m->capture.pose);
    for (int32_t j = 0; j < m->index->joint_count; j++)
        sample.places[j] = snw_joint_position(m->capture.pose, m->joints[j]);
    return sample;
}

static snw_vec3 place_from(const snw_timed_clip *clip, int64_t ticks, const joint_places *sample, int32_t joint) {
    snw_motion root = {0};
    snw_add_path_motion(&root, &clip->root_path, (double)ticks, (double)sample->ticks, 1);
    return snw_motion_then(root, (snw_motion){sample->places[joint], 0}, clip->owner->skeleton->data.axes).translation;
}

static void write_joint_features(const measuring *m, const snw_timed_clip *clip, const joint_places *before,
                                 const joint_places *now, const joint_places *after, float *features) {
    const snw_match_index *index = m->index;
    float per_second = (float)(1 / snw_seconds(after->ticks - before->ticks));
    for (int32_t j = 0; j < index->joint_count; j++) {
        snw_vec3 step = snw_vec3_sub(place_from(clip, now->ticks, after, j), place_from(clip, now->ticks, before, j));
        write_vector(m, now->places[j], index->scales[SNW_MATCH_POSITIONS], &features[SNW_FIRST_JOINT_FEATURE + 3 * j]);
        write_vector(m, step, per_second * index->scales[SNW_MATCH_VELOCITIES],
                     &features[snw_first_velocity_feature(index) + 3 * j]);
    }
    if (index->tag_count > 1)
        features[SNW_HEIGHT_FEATURE] *= SNW_TAGGED_HEIGHT_WEIGHT;
}

static void measure_take(const measuring *m, int32_t take) {
    const snw_graph *graph = m->builder->graph;
    const snw_matcher *matcher = m->matcher;
    const snw_timed_clip *clip = snw_take_clip(graph, matcher, take);
    int32_t tag = snw_take_node(matcher, take)->record->node.tag;
    joint_places now = sample_joints(m, clip, 0);
    joint_places before = now;
    for (int32_t frame = matcher->first_frames[take]; frame < matcher->first_frames[take + 1]; frame++) {
        joint_places after = sample_joints(m, clip, now.ticks + SNW_MATCH_FRAME);
        float *features = m->frames.features + (size_t)frame * (size_t)snw_feature_count(m->index);
        snw_trajectory trajectory = snw_take_trajectory(clip, &m->ground, now.ticks);
        snw_write_trajectory_features(m->index, &trajectory, features);
        write_joint_features(m, clip, &before, &now, &after, features);
        int64_t playable = snw_playable_ticks(graph, matcher, (snw_take_time){.take = take, .ticks = now.ticks});
        m->frames.tags[frame] = playable >= SNW_MIN(LEAST_PLAYABLE, clip->length / 2) ? tag : SNW_NONE;
        before = now;
        now = after;
    }
}

static bool check_frames(const measuring *m) {
    snw_faults *faults = &m->builder->faults;
    const snw_record *record = m->matcher->machine->node->record;
    if (!snw_are_usable(m->frames.features, (size_t)m->frames.count * (size_t)snw_feature_count(m->index))) {
        snw_fault(faults, record, "match", "its takes move too far for the size of the rig");
        return false;
    }
    bool has_frames[SNW_MAX_MATCH_TAGS] = {false};
    for (int32_t frame = 0; frame < m->frames.count; frame++)
        if (m->frames.tags[frame] != SNW_NONE)
            has_frames[m->frames.tags[frame]] = true;
    for (int32_t tag = 0; tag < m->index->tag_count; tag++) {
        if (!has_frames[tag]) {
            snw_fault(faults, record, "match", "no take has tag %d, or all that do are skipped", tag);
            return false;
        }
    }
    return true;
}

static bool cook_frames(measuring *m) {
    snw_graph *graph = m->builder->graph;
    const snw_matcher *matcher = m->matcher;
    const snw_node_desc *desc = &matcher->machine->node->record->node;
    snw_arena *scratch = &m->capture.arena;
    m->index->tag_count = matcher->tag_count;
    m->index->front = snw_rest_front(&m->capture);
    m->ground = snw_make_ground_axes(m->index->front, graph->skeleton->data.axes);
    choose_joints(m, desc);
    choose_scales(m, desc);

    int32_t count = matcher->first_frames[matcher->machine->state_count];
    m->frames = (snw_match_frames){
        .count = count,
        .features = snw_arena_allocate(scratch, (size_t)count, (size_t)snw_feature_count(m->index) * sizeof(float)),
        .tags = SNW_NEW(scratch, int32_t, count)};
    if (scratch->failed)
        return false;
    for (int32_t take = 0; take < matcher->machine->state_count; take++)
        measure_take(m, take);
    if (!check_frames(m))
        return false;
    snw_index_frames(m->index, &m->frames, &graph->arena, scratch);
    if (graph->arena.failed || scratch->failed)
        return false;
    snw_warn_of_poor_takes(m->builder, matcher, m->index);
    return true;
}

snw_match_index *snw_cook_match_index(snw_graph_builder *builder, const snw_matcher *matcher) {
    snw_graph *graph = builder->graph;
    measuring m = {.builder = builder, .matcher = matcher, .index = SNW_NEW(&graph->arena, snw_match_index, 1)};
    bool is_open = snw_open_capture(&m.capture, snw_take_clip(graph, matcher, 0)->clip, NULL);
    bool is_cooked = is_open && m.index && cook_frames(&m);
    graph->arena.failed |= !is_open || m.capture.arena.failed;
    snw_close_capture(&m.capture);
    return is_cooked ? m.index : NULL;
}
