// By role, what has no role: a jaw, a tail or a prop that both rigs name alike, and any joint's keyed scale.
//
// An extra moves from its own rest pose as its source does from its own, so one that the clip leaves alone stays put.
#include "retarget/retarget.h"

#include "core/error.h"

#include <string.h>

// A scale within this share of its rest value is only rounding.
#define LEAST_SWELLING 1e-4f

typedef struct extra_place {
    int32_t anchor; // the role that it is, or hangs from, or SNW_NONE
    bool is_busy;   // it has a role, carries one that is no finger's, or has been given other work
} extra_place;

// Rigs disagree on where the hips end and the chest begins, and likewise the neck and the head.
static int32_t anchor_of_role(int32_t role) {
    if (role == SNW_CHEST)
        return SNW_HIPS;
    return role == SNW_NECK ? SNW_HEAD : role;
}

// NULL if the arena fails.
static extra_place *find_extra_places(const snw_humanoid *body, snw_arena *arena) {
    const snw_skeleton *skeleton = body->skeleton;
    extra_place *places = SNW_NEW(arena, extra_place, skeleton->data.joint_count);
    if (!places)
        return NULL;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        places[j].anchor = SNW_NONE;
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        int32_t joint = body->joints[role];
        if (joint == SNW_NONE)
            continue;
        places[joint] = (extra_place){.anchor = anchor_of_role(role), .is_busy = true};
        for (; joint != SNW_NONE && snw_part_of_role(role) < SNW_FINGERS; joint = snw_parent_of(skeleton, joint))
            places[joint].is_busy = true;
    }
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        if (places[j].anchor == SNW_NONE && snw_parent_of(skeleton, j) != SNW_NONE)
            places[j].anchor = places[snw_parent_of(skeleton, j)].anchor;
    return places;
}

// The same for "Tail1" and "DEF-tail.001", and for "LeftEye" and "eye.L". NULL for a name without a word, or if the
// arena fails.
static const char *loose_name(const char *name, snw_arena *arena) {
    snw_name_parts parts = snw_split_name(name);
    if (!parts.word[0])
        return NULL;
    const char *bare = snw_without_namespace(name);
    size_t end = strlen(bare);
    while (end > 0 && !strchr("0123456789", bare[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && strchr("0123456789", bare[start - 1]))
        start--;
    while (start < end && bare[start] == '0')
        start++;
    char key[sizeof parts.word + 32];
    snw_format(key, sizeof key, "%s %d %.*s", parts.word, parts.side, (int)SNW_MIN(end - start, 9), bare + start);
    return snw_arena_string(arena, key);
}

// "Bone.003" may be anything in each of two rigs.
static bool has_telling_name(const char *name) {
    for (const char *c = name; *c; c++)
        if ((uint8_t)*c >= 0x80)
            return true;
    return snw_split_name(name).word[0] != 0;
}

typedef struct extra_search {
    snw_retargeter *retargeter;
    snw_arena scratch;
    extra_place *sources, *targets;
    snw_name_table loose_names; // of the source
    bool *has_namesake;         // by joint of the source
    bool is_one_family;         // the rigs name their limbs alike
} extra_search;

static int32_t find_like_named(extra_search *s, int32_t joint) {
    const snw_retargeter *r = s->retargeter;
    const char *name = r->target.skeleton->data.joints[joint].name;
    if (r->namesakes[joint] != SNW_NONE)
        return s->is_one_family || has_telling_name(name) ? r->namesakes[joint] : SNW_NONE;
    int32_t source = snw_name_table_find(&s->loose_names, loose_name(name, &s->scratch));
    return source != SNW_NONE && !s->has_namesake[source] ? source : SNW_NONE;
}

// Outside the body, it must hang from its source's parent's counterpart, or it would travel twice or not at all.
static bool hang_alike(const extra_search *s, snw_joint_pair pair) {
    const snw_retargeter *r = s->retargeter;
    if (s->sources[pair.source].anchor != s->targets[pair.target].anchor)
        return false;
    if (s->targets[pair.target].anchor != SNW_NONE)
        return true;
    int32_t source_parent = snw_parent_of(r->source.skeleton, pair.source);
    int32_t parent = snw_parent_of(r->target.skeleton, pair.target);
    if (parent == SNW_NONE || source_parent == SNW_NONE)
        return parent == source_parent;
    return r->drives[parent].source == source_parent;
}

static snw_matrix reference_parent(const snw_humanoid *body, int32_t joint) {
    int32_t parent = snw_parent_of(body->skeleton, joint);
    return parent != SNW_NONE ? body->matrices[parent] : snw_matrix_identity();
}

// From the source's reference pose to the target's, around a pair of joints.
static snw_matrix between_references(const snw_retargeter *r, snw_joint_pair pair, float scale) {
    snw_quat turn = snw_turn_between(r->source.frames[pair.source], r->target.frames[pair.target]);
    return snw_matrix_from_transform((snw_transform){.rotation = turn, .scale = {scale, scale, scale}});
}

snw_matrix snw_axes_in_source(const snw_retargeter *r, snw_joint_pair pair) {
    snw_matrix across = between_references(r, pair, 1);
    snw_matrix source = snw_matrix_mul(&across, &r->source.matrices[pair.source]);
    snw_matrix axes = snw_matrix_identity();
    for (int32_t row = 0; row < 3; row++)
        for (int32_t column = 0; column < 3; column++)
            axes.m[row][column] =
                snw_vec3_dot(snw_vec3_normalize(snw_matrix_column(&source, row)),
                             snw_vec3_normalize(snw_matrix_column(&r->target.matrices[pair.target], column)));
    return axes;
}

static void drive_extra(snw_retargeter *r, snw_joint_pair pair) {
    snw_matrix across = between_references(r, pair, r->ratio);
    snw_matrix source_parent = reference_parent(&r->source, pair.source);
    snw_matrix parent = reference_parent(&r->target, pair.target);
    snw_matrix inward = snw_inverse_of(&parent);
    across = snw_matrix_mul(&across, &source_parent);
    r->drives[pair.target] = (snw_drive){.source = pair.source,
                                         .is_extra = true,
                                         .axes = snw_axes_in_source(r, pair),
                                         .between_parents = snw_matrix_mul(&inward, &across)};
}

static bool prepare_extra_search(extra_search *s, const snw_map_choices *choices) {
    const snw_retargeter *r = s->retargeter;
    const snw_skeleton_desc *source = &r->source.skeleton->data;
    s->sources = find_extra_places(&r->source, &s->scratch);
    s->targets = find_extra_places(&r->target, &s->scratch);
    s->has_namesake = SNW_NEW(&s->scratch, bool, source->joint_count);
    for (int32_t j = 0; j < source->joint_count && !s->scratch.failed; j++) {
        const char *key = loose_name(source->joints[j].name, &s->scratch);
        if (key && !s->sources[j].is_busy)
            snw_name_table_add(&s->loose_names, &s->scratch, key, j);
    }
    if (s->scratch.failed)
        return false;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++)
        if (r->namesakes[j] != SNW_NONE)
            s->has_namesake[r->namesakes[j]] = true;
    // A map's pair stands, but one that would have been found anyway is an extra like any other.
    for (int32_t i = 0; i < choices->pair_count; i++) {
        snw_joint_pair pair = choices->pairs[i];
        if (pair.target != SNW_NONE && pair.source != SNW_NONE && find_like_named(s, pair.target) == pair.source)
            continue;
        if (pair.source != SNW_NONE)
            s->sources[pair.source].is_busy = true;
        if (pair.target != SNW_NONE)
            s->targets[pair.target].is_busy = true;
    }
    return true;
}

static bool search_extras(extra_search *s, snw_map_choices *choices) {
    snw_retargeter *r = s->retargeter;
    if (!prepare_extra_search(s, choices))
        return false;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++) {
        if (s->targets[j].is_busy || r->drives[j].is_derived)
            continue;
        snw_joint_pair pair = {.source = find_like_named(s, j), .target = j};
        if (pair.source == SNW_NONE || s->sources[pair.source].is_busy || !hang_alike(s, pair))
            continue;
        if (r->drives[j].source == SNW_NONE) { // so that the map shows it
            snw_joint_pair *added = SNW_PUSH(&r->arena, snw_joint_pair, choices->pairs, choices->pair_count);
            if (!added)
                return false;
            *added = pair;
        }
        s->sources[pair.source].is_busy = true;
        drive_extra(r, pair);
    }
    return !s->scratch.failed;
}

bool snw_drive_extras(snw_retargeter *r, snw_map_choices *choices) {
    int32_t thigh = snw_role(SNW_LEFT, SNW_UPPER_LEG);
    extra_search s = {.retargeter = r,
                      .scratch = snw_arena_make(&r->arena.allocator),
                      .is_one_family = r->namesakes[r->target.joints[thigh]] == r->source.joints[thigh]};
    bool has_memory = search_extras(&s, choices);
    snw_arena_free(&s.scratch);
    return has_memory;
}

void snw_move_extra(const snw_drive *drive, const snw_pose *source, int32_t joint, snw_pose *out) {
    snw_transform rest = source->skeleton->data.joints[drive->source].rest;
    snw_transform now = snw_pose_joint(source, drive->source);
    snw_transform local = out->skeleton->data.joints[joint].rest;
    snw_quat turn = snw_quat_mul(snw_quat_inverse(rest.rotation), now.rotation);
    snw_vec3 shift = snw_vec3_sub(now.translation, rest.translation);
    if (!snw_is_zero_vector(snw_quat_xyz(turn)))
        local.rotation = snw_quat_mul(local.rotation, snw_turn_within(&drive->axes, turn));
    local.translation = snw_vec3_add(local.translation, snw_matrix_vector(&drive->between_parents, shift));
    snw_pose_set_joint(out, joint, local);
}

// A rest scale is a matter of units, unless it hides the joint.
static snw_vec3 usual_scale(const snw_skeleton *skeleton, int32_t joint) {
    return skeleton->is_hidden[joint] ? (snw_vec3){1, 1, 1} : skeleton->data.joints[joint].rest.scale;
}

void snw_carry_scale(const snw_drive *drive, const snw_pose *source, int32_t joint, snw_pose *out) {
    snw_vec3 usual = usual_scale(source->skeleton, drive->source);
    snw_vec3 scale = snw_pose_joint(source, drive->source).scale;
    snw_vec3 change = snw_vec3_sub(scale, usual);
    bool is_usual = snw_largest_component(change) < LEAST_SWELLING * snw_largest_component(usual);
    if ((is_usual && !out->skeleton->is_hidden[joint]) || usual.x * usual.y * usual.z == 0)
        return;
    snw_vec3 factors = {scale.x / usual.x, scale.y / usual.y, scale.z / usual.z};
    // Each of the target's axes takes the factors of the source's that lie along it.
    float turned[3];
    for (int32_t i = 0; i < 3; i++) {
        snw_vec3 axis = snw_vec3_normalize(snw_matrix_column(&drive->axes, i));
        turned[i] = snw_vec3_dot(snw_scale_components(axis, axis), factors);
    }
    snw_transform local = snw_pose_joint(out, joint);
    local.scale = snw_scale_components(usual_scale(out->skeleton, joint), (snw_vec3){turned[0], turned[1], turned[2]});
    snw_pose_set_joint(out, joint, local);
}
