#include "asset/avatar.h"

#include "asset/skeleton.h"
#include "core/error.h"
#include "core/number.h"
#include "sinew/limits.h"

// Storing

void snw_stream_spring_groups(snw_stream *stream, const snw_spring_group **groups, int32_t *count) {
    snw_spring_group *items = snw_stream_list(stream, (void *)groups, count, sizeof *items);
    for (int32_t i = 0; i < *count; i++) {
        snw_spring_group *group = &items[i];
        SNW_STREAM(stream, group->strand_count);
        snw_stream_array(stream, (void *)&group->strands, group->strand_count, sizeof(snw_strand));
        SNW_STREAM(stream, group->collider_count);
        snw_stream_array(stream, (void *)&group->colliders, group->collider_count, sizeof(snw_collider));
        snw_stream_bool(stream, &group->has_center);
        SNW_STREAM(stream, group->center);
    }
}

static void stream_expression(snw_stream *stream, snw_expression *expression) {
    SNW_STREAM(stream, expression->channel);
    SNW_STREAM(stream, expression->morph_count);
    snw_stream_array(stream, (void *)&expression->morphs, expression->morph_count, sizeof(snw_expression_morph));
    SNW_STREAM(stream, expression->kind);
    SNW_STREAM(stream, expression->overrides);
    snw_stream_bool(stream, &expression->is_binary);
}

void snw_stream_avatar(snw_stream *stream, const snw_avatar_desc **avatar) {
    snw_avatar_desc item = *avatar ? **avatar : (snw_avatar_desc){.size = sizeof item};
    snw_stream_spring_groups(stream, &item.spring_groups, &item.spring_group_count);
    snw_expression *expressions =
        snw_stream_list(stream, (void *)&item.expressions, &item.expression_count, sizeof *expressions);
    for (int32_t i = 0; i < item.expression_count; i++)
        stream_expression(stream, &expressions[i]);
    snw_stream_array(stream, (void *)&item.look_at, 1, sizeof(snw_look_at));
    if (stream->mode != SNW_STREAM_WRITE)
        *avatar = SNW_COPY(stream->arena, snw_avatar_desc, &item, 1);
}

// Checking

static bool is_among(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

static bool is_none_or_among(int32_t index, int32_t count) {
    return index == SNW_NONE || is_among(index, count);
}

static bool are_amounts(const float *values, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!snw_is_usable(values[i]) || values[i] < 0)
            return false;
    return true;
}

static bool check_strand(const snw_strand *strand, int32_t index, int32_t joint_count, snw_error *error) {
    if (!is_among(strand->root, joint_count) || !is_none_or_among(strand->tip, joint_count))
        return snw_fail(error, SNW_ERROR_DATA, "strand %d is from joint %d to joint %d, but there are %d", index,
                        strand->root, strand->tip, joint_count);
    const float amounts[] = {strand->frequency, strand->damping, strand->drag, strand->max_angle, strand->radius};
    if (!are_amounts(amounts, SNW_COUNT_OF(amounts)) || !SNW_ALL_USABLE(strand->end) ||
        !SNW_ALL_USABLE(strand->gravity))
        return snw_fail(error, SNW_ERROR_DATA, "strand %d has a setting that is negative, NaN or too large", index);
    return true;
}

static bool check_collider(const snw_collider *collider, int32_t index, int32_t joint_count, snw_error *error) {
    if (!is_among(collider->joint, joint_count))
        return snw_fail(error, SNW_ERROR_DATA, "collider %d is on joint %d, but there are %d", index, collider->joint,
                        joint_count);
    if ((unsigned)collider->shape > SNW_COLLIDER_INSIDE_CAPSULE)
        return snw_fail(error, SNW_ERROR_DATA, "collider %d has a shape that is not known", index);
    if (!are_amounts(&collider->radius, 1) || !SNW_ALL_USABLE(collider->offset) || !SNW_ALL_USABLE(collider->end) ||
        !SNW_ALL_USABLE(collider->normal))
        return snw_fail(error, SNW_ERROR_DATA,
                        "collider %d has a negative radius, or a number that is NaN or too large", index);
    if (collider->shape == SNW_COLLIDER_PLANE && snw_is_zero_vector(snw_vec3_normalize(collider->normal)))
        return snw_fail(error, SNW_ERROR_DATA, "collider %d is a plane without a normal", index);
    return true;
}

static bool check_spring_group(const snw_spring_group *group, int32_t joint_count, snw_error *error) {
    if (!snw_check_array(group->strands, group->strand_count, SNW_MAX_JOINTS, "strands", error) ||
        !snw_check_array(group->colliders, group->collider_count, SNW_MAX_COLLIDERS, "colliders", error))
        return false;
    if (group->has_center && !is_among(group->center, joint_count))
        return snw_fail(error, SNW_ERROR_DATA, "its centre is joint %d, but there are %d", group->center, joint_count);
    for (int32_t i = 0; i < group->strand_count; i++)
        if (!check_strand(&group->strands[i], i, joint_count, error))
            return false;
    for (int32_t i = 0; i < group->collider_count; i++)
        if (!check_collider(&group->colliders[i], i, joint_count, error))
            return false;
    return true;
}

bool snw_check_spring_settings(const snw_spring_group *groups, int32_t count, int32_t joint_count, snw_error *error) {
    if (!snw_check_array(groups, count, SNW_MAX_SPRING_GROUPS, "groups of springs", error))
        return false;
    int32_t strand_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!check_spring_group(&groups[i], joint_count, error)) {
            if (count > 1)
                snw_error_prefix(error, "group %d of the springs", i);
            return false;
        }
        strand_count += groups[i].strand_count;
    }
    return snw_check_array(groups, strand_count, SNW_MAX_JOINTS, "strands", error);
}

static bool check_strand_chain(const snw_skeleton *skeleton, const snw_strand *strand, snw_error *error) {
    const snw_joint *joints = skeleton->data.joints;
    if (strand->tip == strand->root && snw_is_zero_vector(strand->end))
        return snw_fail(error, SNW_ERROR_DATA, "\"%s\" is both the root and the tip of a strand, so it needs an end",
                        joints[strand->root].name);
    if (strand->tip != SNW_NONE && snw_chain_length(skeleton, strand->root, strand->tip) == 0)
        return snw_fail(error, SNW_ERROR_DATA, "not a strand: \"%s\" is not below \"%s\"", joints[strand->tip].name,
                        joints[strand->root].name);
    return true;
}

bool snw_check_spring_groups(const snw_skeleton *skeleton, const snw_spring_group *groups, int32_t count,
                             snw_error *error) {
    if (!snw_check_spring_settings(groups, count, skeleton->data.joint_count, error))
        return false;
    for (int32_t g = 0; g < count; g++)
        for (int32_t i = 0; i < groups[g].strand_count; i++)
            if (!check_strand_chain(skeleton, &groups[g].strands[i], error))
                return false;
    return true;
}

static bool is_sound_expression(const snw_expression *expression, int32_t channel_count) {
    if (!is_among(expression->channel, channel_count) || (unsigned)expression->kind > SNW_EXPRESSION_OTHER)
        return false;
    for (int32_t kind = 0; kind < SNW_EXPRESSION_OTHER; kind++)
        if ((unsigned)expression->overrides[kind] > SNW_OVERRIDE_BLEND)
            return false;
    for (int32_t i = 0; i < expression->morph_count; i++)
        if (!is_among(expression->morphs[i].channel, channel_count) || !snw_is_usable(expression->morphs[i].weight))
            return false;
    return true;
}

static bool check_expressions(const snw_avatar_desc *avatar, int32_t channel_count, snw_error *error) {
    if (!snw_check_array(avatar->expressions, avatar->expression_count, SNW_MAX_CHANNELS, "expressions", error))
        return false;
    for (int32_t i = 0; i < avatar->expression_count; i++) {
        const snw_expression *expression = &avatar->expressions[i];
        if (!snw_check_array(expression->morphs, expression->morph_count, SNW_MAX_CHANNELS, "morphs of an expression",
                             error))
            return false;
        if (!is_sound_expression(expression, channel_count))
            return snw_fail(error, SNW_ERROR_DATA,
                            "expression %d has a channel, a kind or an override that does not exist, or a weight that "
                            "is NaN or too large",
                            i);
    }
    return true;
}

static bool check_look_at(const snw_look_at *look, const snw_skeleton_desc *rig, snw_error *error) {
    bool exist = is_among(look->head, rig->joint_count);
    for (int32_t i = 0; i < SNW_COUNT_OF(look->eyes); i++)
        exist &= is_none_or_among(look->eyes[i], rig->joint_count);
    for (int32_t i = 0; i < SNW_COUNT_OF(look->channels); i++)
        exist &= is_none_or_among(look->channels[i], rig->channel_count);
    if (!exist)
        return snw_fail(error, SNW_ERROR_DATA, "the look-at has a joint or a channel that does not exist");
    const float amounts[] = {look->inner.input, look->inner.output, look->outer.input, look->outer.output,
                             look->up.input,    look->up.output,    look->down.input,  look->down.output};
    if (!are_amounts(amounts, SNW_COUNT_OF(amounts)) || !SNW_ALL_USABLE(look->offset) || !SNW_ALL_USABLE(look->front))
        return snw_fail(error, SNW_ERROR_DATA,
                        "the look-at has a negative range, or a number that is NaN or too large");
    if (snw_is_zero_vector(snw_vec3_normalize(snw_left_vector(rig->axes, look->front))))
        return snw_fail(error, SNW_ERROR_DATA, "the look-at needs a front, along the ground");
    return true;
}

bool snw_adopt_avatar(snw_skeleton *skeleton, snw_error *error) {
    snw_skeleton_desc *rig = &skeleton->data;
    if (!rig->avatar)
        return true;
    snw_avatar_desc avatar;
    if (!SNW_READ_DESC(snw_avatar_desc, &avatar, rig->avatar, error) ||
        !snw_check_spring_groups(skeleton, avatar.spring_groups, avatar.spring_group_count, error) ||
        !check_expressions(&avatar, rig->channel_count, error))
        return false;
    if (avatar.look_at && !check_look_at(avatar.look_at, rig, error))
        return false;
    avatar.size = sizeof avatar;
    const snw_avatar_desc *copy = &avatar;
    snw_stream copier = snw_stream_copier(&skeleton->arena);
    snw_stream_avatar(&copier, &copy);
    rig->avatar = copy;
    return !skeleton->arena.failed || snw_fail_memory(error);
}

// Renumbering

static void renumber_joint(int32_t *joint, const int32_t *joints) {
    if (*joint != SNW_NONE)
        *joint = joints[*joint];
}

static void renumber_spring_group(snw_arena *arena, snw_spring_group *group, const int32_t *joints) {
    snw_strand *strands = SNW_COPY(arena, snw_strand, group->strands, group->strand_count);
    snw_collider *colliders = SNW_COPY(arena, snw_collider, group->colliders, group->collider_count);
    for (int32_t i = 0; strands && i < group->strand_count; i++) {
        renumber_joint(&strands[i].root, joints);
        renumber_joint(&strands[i].tip, joints);
    }
    for (int32_t i = 0; colliders && i < group->collider_count; i++)
        renumber_joint(&colliders[i].joint, joints);
    if (group->has_center)
        renumber_joint(&group->center, joints);
    group->strands = strands;
    group->colliders = colliders;
}

const snw_spring_group *snw_renumber_spring_groups(snw_arena *arena, const snw_spring_group *groups, int32_t count,
                                                   const int32_t *joints) {
    snw_spring_group *copies = SNW_COPY(arena, snw_spring_group, groups, count);
    for (int32_t i = 0; copies && i < count; i++)
        renumber_spring_group(arena, &copies[i], joints);
    return arena->failed ? NULL : copies;
}

const snw_avatar_desc *snw_renumber_avatar(snw_arena *arena, const snw_avatar_desc *avatar, const int32_t *joints) {
    snw_avatar_desc copy = *avatar;
    copy.spring_groups = snw_renumber_spring_groups(arena, copy.spring_groups, copy.spring_group_count, joints);
    snw_look_at *look = copy.look_at ? SNW_COPY(arena, snw_look_at, copy.look_at, 1) : NULL;
    if (look) {
        renumber_joint(&look->head, joints);
        renumber_joint(&look->eyes[0], joints);
        renumber_joint(&look->eyes[1], joints);
    }
    copy.look_at = look;
    const snw_avatar_desc *kept = SNW_COPY(arena, snw_avatar_desc, &copy, 1);
    return arena->failed ? NULL : kept;
}

static void mark_joint(bool *is_used, int32_t joint) {
    if (joint != SNW_NONE)
        is_used[joint] = true;
}

void snw_mark_spring_joints(const snw_skeleton *skeleton, const snw_spring_group *groups, int32_t count,
                            bool *is_used) {
    for (int32_t g = 0; g < count; g++)
        for (int32_t i = 0; i < groups[g].strand_count; i++)
            is_used[groups[g].strands[i].root] |= groups[g].strands[i].tip == SNW_NONE;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        if (snw_parent_of(skeleton, j) != SNW_NONE)
            is_used[j] |= is_used[snw_parent_of(skeleton, j)];
    for (int32_t g = 0; g < count; g++) {
        const snw_spring_group *group = &groups[g];
        for (int32_t i = 0; i < group->strand_count; i++)
            mark_joint(is_used, group->strands[i].tip);
        for (int32_t i = 0; i < group->collider_count; i++)
            mark_joint(is_used, group->colliders[i].joint);
        if (group->has_center)
            mark_joint(is_used, group->center);
    }
}

void snw_mark_avatar_joints(const snw_skeleton *skeleton, bool *is_used) {
    const snw_avatar_desc *avatar = skeleton->data.avatar;
    if (!avatar)
        return;
    snw_mark_spring_joints(skeleton, avatar->spring_groups, avatar->spring_group_count, is_used);
    if (!avatar->look_at)
        return;
    mark_joint(is_used, avatar->look_at->head);
    mark_joint(is_used, avatar->look_at->eyes[0]);
    mark_joint(is_used, avatar->look_at->eyes[1]);
}
