// The builder's calls as a pack stores them. The same functions make the builder's own deep copies.
#include "graph/record.h"

#include "asset/avatar.h"
#include "graph/match/index.h"
#include "graph/modifiers/modifier.h"
#include "graph/nodes/node.h"

static void stream_value(snw_stream *stream, snw_value *value) {
    snw_stream_string(stream, &value->param);
    SNW_STREAM(stream, value->literal);
    snw_stream_bool(stream, &value->is_literal);
}

static void stream_param(snw_stream *stream, snw_param_desc *desc) {
    snw_stream_string(stream, &desc->name);
    SNW_STREAM(stream, desc->type);
    SNW_STREAM(stream, desc->value);
    SNW_STREAM(stream, desc->smoothing);
    if (stream->version >= SNW_GRAPH_V3)
        SNW_STREAM(stream, desc->hold);
}

static void stream_warps(snw_stream *stream, snw_graph_clip_desc *desc) {
    snw_warp *warps = snw_stream_list(stream, (void *)&desc->warps, &desc->warp_count, sizeof *warps);
    for (int32_t i = 0; i < desc->warp_count; i++) {
        SNW_STREAM(stream, warps[i].time);
        SNW_STREAM(stream, warps[i].duration);
        stream_value(stream, &warps[i].to);
        stream_value(stream, &warps[i].face);
        SNW_STREAM(stream, warps[i].limit);
    }
}

// The clips themselves are sections of their own, in the same order.
static void stream_graph_clip(snw_stream *stream, snw_graph_clip_desc *desc) {
    snw_stream_string(stream, &desc->name);
    snw_stream_string(stream, &desc->root_motion);
    SNW_STREAM(stream, desc->root_axes);
    SNW_STREAM(stream, desc->additive);
    snw_stream_string(stream, &desc->reference);
    SNW_STREAM(stream, desc->reference_time);
    if (stream->version >= SNW_GRAPH_V5) {
        stream_warps(stream, desc);
        stream_value(stream, &desc->velocity);
    }
}

static void stream_mask(snw_stream *stream, snw_graph_mask_desc *desc) {
    snw_stream_string(stream, &desc->name);
    snw_mask_entry *entries = snw_stream_list(stream, (void *)&desc->entries, &desc->entry_count, sizeof *entries);
    for (int32_t i = 0; i < desc->entry_count; i++) {
        snw_stream_string(stream, &entries[i].name);
        SNW_STREAM(stream, entries[i].weight);
        SNW_STREAM(stream, entries[i].feather);
    }
}

static void stream_layer(snw_stream *stream, snw_layer_desc *desc) {
    snw_stream_string(stream, &desc->name);
    snw_stream_string(stream, &desc->start);
    snw_stream_string(stream, &desc->mask);
    stream_value(stream, &desc->weight);
    stream_value(stream, &desc->speed);
    snw_stream_bool(stream, &desc->is_additive);
    snw_stream_bool(stream, &desc->in_model_space);
    SNW_STREAM(stream, desc->root_motion);
}

static void stream_node(snw_stream *stream, snw_node_desc *desc) {
    const char **const strings[] = {&desc->name, &desc->clip, &desc->x, &desc->y, &desc->mask, &desc->op, &desc->start};
    for (int32_t i = 0; i < SNW_COUNT_OF(strings); i++)
        snw_stream_string(stream, strings[i]);
    SNW_STREAM(stream, desc->at);
    SNW_STREAM(stream, desc->kind);
    SNW_STREAM(stream, desc->playback);
    SNW_STREAM(stream, desc->sync);
    stream_value(stream, &desc->speed);
    stream_value(stream, &desc->weight);
    if (stream->version >= SNW_GRAPH_V3) {
        snw_stream_string(stream, &desc->slot);
        SNW_STREAM(stream, desc->fade);
    }
    if (stream->version >= SNW_GRAPH_V4)
        stream_value(stream, &desc->phase);
    if (stream->version >= SNW_GRAPH_V5) {
        snw_stream_bool(stream, &desc->is_at_own_speed);
        snw_stream_bool(stream, &desc->match_speed);
    }
}

static void stream_match_settings(snw_stream *stream, snw_node_desc *desc) {
    stream_value(stream, &desc->move);
    stream_value(stream, &desc->face);
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++)
        snw_stream_string(stream, &desc->path[i]);
    const char **joints = snw_stream_list(stream, (void *)&desc->joints, &desc->joint_count, sizeof *joints);
    for (int32_t i = 0; i < desc->joint_count; i++)
        snw_stream_string(stream, &joints[i]);
    snw_stream_array(stream, (void *)&desc->match_weights, SNW_MATCH_FEATURE_GROUPS, sizeof(float));
    SNW_STREAM(stream, desc->response);
}

static void stream_matching(snw_stream *stream, snw_record *record) {
    snw_node_desc *desc = &record->node;
    SNW_STREAM(stream, desc->tag);
    SNW_STREAM(stream, desc->skip_count);
    snw_stream_array(stream, (void *)&desc->skips, desc->skip_count, sizeof(snw_skip));
    snw_stream_require(stream, desc->skip_count <= 0 || desc->skips);
    if (desc->kind == SNW_NODE_MATCH || stream->mode == SNW_STREAM_COPY) {
        stream_match_settings(stream, desc);
        snw_stream_match_index(stream, &record->match_index);
    }
}

static void stream_transition(snw_stream *stream, snw_transition_desc *desc) {
    snw_stream_string(stream, &desc->from);
    snw_stream_string(stream, &desc->to);
    snw_stream_string(stream, &desc->when);
    stream_value(stream, &desc->at);
    SNW_STREAM(stream, desc->fade);
    SNW_STREAM(stream, desc->offset);
    SNW_STREAM(stream, desc->curve);
    snw_stream_bool(stream, &desc->is_inertial);
    snw_stream_bool(stream, &desc->sync);
    if (stream->version >= SNW_GRAPH_V3)
        SNW_STREAM(stream, desc->restart);
}

static void stream_full_body(snw_stream *stream, snw_modifier_desc *desc) {
    snw_modifier_target *targets =
        snw_stream_list(stream, (void *)&desc->targets, &desc->target_count, sizeof *targets);
    for (int32_t i = 0; i < desc->target_count; i++) {
        stream_value(stream, &targets[i].point);
        snw_stream_string(stream, &targets[i].socket);
        stream_value(stream, &targets[i].weight);
    }
    snw_stream_array(stream, (void *)&desc->body, 1, sizeof *desc->body);
}

static void stream_modifier(snw_stream *stream, snw_modifier_desc *desc) {
    SNW_STREAM(stream, desc->kind);
    const char **joints = snw_stream_list(stream, (void *)&desc->joints, &desc->joint_count, sizeof *joints);
    for (int32_t i = 0; i < desc->joint_count; i++)
        snw_stream_string(stream, &joints[i]);
    stream_value(stream, &desc->weight);
    stream_value(stream, &desc->target);
    stream_value(stream, &desc->pole);
    snw_vec3 *const vectors[] = {&desc->bend, &desc->forward, &desc->offset, &desc->gravity};
    for (int32_t i = 0; i < SNW_COUNT_OF(vectors); i++)
        SNW_STREAM(stream, *vectors[i]);
    float *const numbers[] = {&desc->softness,       &desc->max_angle,  &desc->max_joint_angle, &desc->frequency,
                              &desc->damping,        &desc->max_step,   &desc->max_tilt,        &desc->max_slide,
                              &desc->contact_height, &desc->settle_time};
    for (int32_t i = 0; i < SNW_COUNT_OF(numbers); i++)
        SNW_STREAM(stream, *numbers[i]);
    SNW_STREAM(stream, desc->iterations);
    snw_stream_bool(stream, &desc->keep_end_rotation);
    snw_stream_bool(stream, &desc->never_lock);
    SNW_STREAM(stream, desc->limit_count);
    snw_stream_array(stream, (void *)&desc->limits, desc->limit_count, sizeof(snw_joint_limit));
    snw_stream_require(stream, desc->limit_count <= 0 || desc->limits);
    if (stream->version >= SNW_GRAPH_V3) {
        snw_stream_string(stream, &desc->target_socket);
        snw_stream_bool(stream, &desc->match_rotation);
        snw_stream_bool(stream, &desc->in_world_space);
        SNW_STREAM(stream, desc->rotation_in_socket);
    }
    if (stream->version >= SNW_GRAPH_V4) {
        stream_value(stream, &desc->align);
        SNW_STREAM(stream, desc->leg_count);
        snw_stream_array(stream, (void *)&desc->leg_joint_counts, desc->leg_count, sizeof(int32_t));
        snw_stream_array(stream, (void *)&desc->sole_heights, desc->leg_count, sizeof(float));
    }
    if (desc->kind == SNW_MODIFIER_SPRINGS || stream->mode == SNW_STREAM_COPY)
        snw_stream_spring_groups(stream, &desc->spring_groups, &desc->spring_group_count);
    if (snw_takes_body(desc) || stream->mode == SNW_STREAM_COPY)
        stream_full_body(stream, desc);
}

static void stream_socket(snw_stream *stream, snw_socket_desc *desc) {
    snw_stream_string(stream, &desc->name);
    snw_stream_string(stream, &desc->joint);
    SNW_STREAM(stream, desc->translation);
    SNW_STREAM(stream, desc->rotation);
}

static void stream_set(snw_stream *stream, snw_set_desc *desc) {
    snw_stream_string(stream, &desc->name);
    snw_clip_swap *swaps = snw_stream_list(stream, (void *)&desc->swaps, &desc->swap_count, sizeof *swaps);
    for (int32_t i = 0; i < desc->swap_count; i++) {
        snw_stream_string(stream, &swaps[i].clip);
        snw_stream_string(stream, &swaps[i].with);
    }
}

static void stream_proportions(snw_stream *stream, snw_proportions_desc *desc) {
    snw_stream_string(stream, &desc->name);
    snw_joint_proportions *joints = snw_stream_list(stream, (void *)&desc->joints, &desc->joint_count, sizeof *joints);
    for (int32_t i = 0; i < desc->joint_count; i++) {
        snw_stream_string(stream, &joints[i].joint);
        SNW_STREAM(stream, joints[i].length);
        SNW_STREAM(stream, joints[i].width);
        SNW_STREAM(stream, joints[i].size);
    }
}

// Returns false for a kind that does not exist.
static bool stream_desc(snw_stream *stream, snw_record *record) {
    switch (record->kind) {
    case SNW_RECORD_PARAM:
        stream_param(stream, &record->param);
        return true;
    case SNW_RECORD_CLIP:
        stream_graph_clip(stream, &record->clip);
        return true;
    case SNW_RECORD_MASK:
        stream_mask(stream, &record->mask);
        return true;
    case SNW_RECORD_LAYER:
        stream_layer(stream, &record->layer);
        return true;
    case SNW_RECORD_NODE:
        stream_node(stream, &record->node);
        if (stream->version >= SNW_GRAPH_V5)
            stream_matching(stream, record);
        return true;
    case SNW_RECORD_TRANSITION:
        stream_transition(stream, &record->transition);
        return true;
    case SNW_RECORD_MODIFIER:
        stream_modifier(stream, &record->modifier);
        return true;
    case SNW_RECORD_SOCKET:
        stream_socket(stream, &record->socket);
        return true;
    case SNW_RECORD_SET:
        stream_set(stream, &record->set);
        return true;
    case SNW_RECORD_PROPORTIONS:
        stream_proportions(stream, &record->proportions);
        return true;
    }
    return false;
}

void snw_stream_record(snw_stream *stream, snw_record *record) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    SNW_STREAM(stream, record->kind);
    SNW_STREAM(stream, record->parent);
    if (stream->mode == SNW_STREAM_COPY) // a pack has no use for the places in a file that is gone
        snw_stream_string(stream, &record->any.where);
    snw_stream_require(stream, stream_desc(stream, record));
    snw_stream_end_record(stream, bounds);
}

static uint32_t node_version(const snw_node_desc *desc) {
    uint32_t version = snw_find_node_type(snw_kind_of_node(desc))->pack_version;
    if (snw_is_value_given(desc->phase))
        version = SNW_MAX(version, SNW_GRAPH_V4);
    if (desc->is_at_own_speed || desc->match_speed)
        version = SNW_MAX(version, SNW_GRAPH_V5);
    return version;
}

static uint32_t graph_clip_version(const snw_graph_clip_desc *desc) {
    bool has_velocity = desc->velocity.is_literal || !snw_is_zero_vector(desc->velocity.literal);
    return desc->warp_count > 0 || has_velocity ? SNW_GRAPH_V5 : SNW_GRAPH_V1;
}

static uint32_t modifier_version(const snw_modifier_desc *desc) {
    uint32_t version = snw_find_modifier_type(desc->kind)->pack_version;
    if (desc->target_socket || desc->match_rotation || desc->in_world_space)
        version = SNW_MAX(version, SNW_GRAPH_V3);
    if (snw_is_value_given(desc->align) || desc->leg_count != 0)
        version = SNW_MAX(version, SNW_GRAPH_V4);
    return version;
}

static uint32_t record_version(const snw_record *record) {
    switch (record->kind) {
    case SNW_RECORD_PARAM:
        return record->param.hold > 0 ? SNW_GRAPH_V3 : SNW_GRAPH_V1;
    case SNW_RECORD_NODE:
        return node_version(&record->node);
    case SNW_RECORD_TRANSITION:
        return record->transition.restart == SNW_YES || record->calls_functions ? SNW_GRAPH_V3 : SNW_GRAPH_V1;
    case SNW_RECORD_MODIFIER:
        return modifier_version(&record->modifier);
    case SNW_RECORD_SET:
        return SNW_GRAPH_V3;
    case SNW_RECORD_PROPORTIONS:
        return SNW_GRAPH_V4;
    case SNW_RECORD_CLIP:
        return graph_clip_version(&record->clip);
    case SNW_RECORD_MASK:
    case SNW_RECORD_LAYER:
    case SNW_RECORD_SOCKET:
        break;
    }
    return SNW_GRAPH_V1;
}

uint32_t snw_records_version(const snw_record *records, int32_t count) {
    uint32_t version = 1;
    bool is_library = true;
    for (int32_t i = 0; i < count; i++) {
        is_library &= records[i].kind != SNW_RECORD_LAYER;
        uint32_t own = record_version(&records[i]);
        version = SNW_MAX(version, own);
    }
    return is_library ? SNW_MAX(version, SNW_GRAPH_V3) : version;
}
