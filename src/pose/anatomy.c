#include "pose/anatomy.h"

#include "core/name_parts.h"
#include "pose/joints.h"

// Of the rig's size.
#define SHORTEST_BONE 1e-4f
#define MIDLINE_WIDTH 0.02f
#define SOLE_DEPTH 0.01f
// Of the height of its joints.
#define FOOT_ZONE 0.12f
// Of a bone's own length.
#define MOST_SIDEWAYS 0.15f
#define STEEP_DROP 0.8f
// Of a leg's length.
#define USUAL_ANKLE_HEIGHT 0.07f

enum { MOST_REST_LEGS = 256 };

// Zero for a root.
static snw_vec3 bone_to(const snw_skeleton *skeleton, int32_t joint) {
    int32_t parent = snw_parent_of(skeleton, joint);
    if (parent == SNW_NONE)
        return (snw_vec3){0};
    return snw_vec3_sub(snw_rest_position(skeleton, joint), snw_rest_position(skeleton, parent));
}

static float reach_through(const snw_skeleton *skeleton, int32_t joint) {
    return snw_vec3_length(bone_to(skeleton, joint)) + skeleton->reach[joint];
}

typedef struct joint_survey {
    int32_t child_count; // that are not at the joint itself
    int32_t last_child;
    int32_t main_child;  // or SNW_NONE
    int32_t lowest;      // of the joint and all below it
    int32_t ankle_count; // likewise
    int32_t side;
    int32_t leg; // that it is the top of, or SNW_NONE
    bool is_named_foot;
} joint_survey;

// Whether a joint may be where its parent's bone ends. The chest's ends at the neck, though the arms reach farther.
// Names tell that in any pose, so the shape is only for a rig without sides.
static bool continues_parent(const snw_skeleton *skeleton, const joint_survey *joints, bool has_sides, int32_t joint) {
    int32_t parent = snw_parent_of(skeleton, joint);
    if (has_sides)
        return joints[parent].side != SNW_NONE || joints[joint].side == SNW_NONE;
    snw_vec3 left = snw_left_vector(skeleton->data.axes, skeleton->body.front);
    if (fabsf(snw_vec3_dot(snw_rest_position(skeleton, parent), left)) >= MIDLINE_WIDTH * skeleton->data.extent)
        return true;
    snw_vec3 bone = bone_to(skeleton, joint);
    return fabsf(snw_vec3_dot(bone, left)) < MOST_SIDEWAYS * snw_vec3_length(bone);
}

static void survey_joints(const snw_skeleton *skeleton, joint_survey *joints) {
    int32_t count = skeleton->data.joint_count;
    bool has_sides = false;
    for (int32_t j = 0; j < count; j++) {
        snw_name_parts name = snw_split_name(skeleton->data.joints[j].name);
        joints[j] = (joint_survey){.main_child = SNW_NONE,
                                   .lowest = j,
                                   .side = name.side,
                                   .leg = SNW_NONE,
                                   .is_named_foot = name.side != SNW_NONE && snw_word_in(name.word, " foot ankle ")};
        has_sides |= name.side != SNW_NONE;
    }
    for (int32_t j = count - 1; j >= 0; j--) {
        if (joints[j].child_count == 1)
            joints[j].main_child = joints[j].last_child;
        if (snw_parent_of(skeleton, j) == SNW_NONE)
            continue;
        joint_survey *parent = &joints[snw_parent_of(skeleton, j)];
        if (snw_rest_height(skeleton, joints[j].lowest) < snw_rest_height(skeleton, parent->lowest))
            parent->lowest = joints[j].lowest;
        if (snw_vec3_length(bone_to(skeleton, j)) <= SHORTEST_BONE * skeleton->data.extent)
            continue;
        parent->child_count++;
        parent->last_child = j;
        if (!continues_parent(skeleton, joints, has_sides, j))
            continue;
        if (parent->main_child == SNW_NONE || reach_through(skeleton, j) >= reach_through(skeleton, parent->main_child))
            parent->main_child = j;
    }
}

// A bone with nothing to point at goes on as the one that leads to it.
static snw_vec3 find_axis(const snw_skeleton *skeleton, int32_t joint, int32_t main_child, const snw_matrix *shown) {
    if (main_child != SNW_NONE)
        return snw_vec3_normalize(skeleton->data.joints[main_child].rest.translation);
    snw_vec3 direction = snw_up_vector(skeleton->data.axes);
    int32_t parent = snw_parent_of(skeleton, joint);
    if (parent != SNW_NONE) {
        snw_vec3 bone = snw_vec3_sub(snw_matrix_position(&shown[joint]), snw_matrix_position(&shown[parent]));
        if (snw_vec3_length(bone) > SHORTEST_BONE * skeleton->data.extent)
            direction = snw_vec3_normalize(bone);
    }
    snw_matrix inward = snw_inverse_of(&shown[joint]);
    snw_vec3 axis = snw_vec3_normalize(snw_matrix_vector(&inward, direction));
    return snw_is_usable_vector(axis) ? axis : (snw_vec3){0};
}

static bool is_ankle(const snw_skeleton *skeleton, const snw_anatomy *anatomy, int32_t joint) {
    int32_t parent = snw_parent_of(skeleton, joint);
    if (parent == SNW_NONE || snw_rest_height(skeleton, joint) > anatomy->foot_height)
        return false;
    return snw_rest_height(skeleton, parent) > anatomy->foot_height;
}

// A leg goes up as far as its side's name does, or without names until it meets another.
static int32_t find_leg_top(const snw_skeleton *skeleton, const snw_anatomy *anatomy, const joint_survey *joints,
                            int32_t ankle) {
    int32_t top = ankle;
    for (int32_t j = snw_parent_of(skeleton, top); snw_parent_of(skeleton, j) != SNW_NONE;
         j = snw_parent_of(skeleton, j)) {
        bool is_own =
            joints[ankle].side == SNW_NONE ? joints[j].ankle_count == 1 : joints[j].side == joints[ankle].side;
        if (!is_own || snw_rest_height(skeleton, j) <= anatomy->foot_height)
            break;
        top = j;
    }
    return top;
}

static snw_rest_leg measure_rest_leg(const snw_skeleton *skeleton, const joint_survey *joints, int32_t top,
                                     int32_t ankle) {
    snw_rest_leg leg = {.top = top, .swing = snw_parent_of(skeleton, ankle), .ankle = ankle};
    if (leg.swing != top)
        leg.swing = snw_parent_of(skeleton, leg.swing);
    snw_vec3 up = snw_up_vector(skeleton->data.axes);
    for (int32_t j = leg.swing; j != top; j = snw_parent_of(skeleton, j)) {
        snw_vec3 bone = bone_to(skeleton, j);
        if (-snw_vec3_dot(bone, up) > STEEP_DROP * snw_vec3_length(bone))
            leg.swing = snw_parent_of(skeleton, j);
    }
    leg.sole = joints[ankle].lowest;
    float on_floor = snw_rest_height(skeleton, leg.sole) + SOLE_DEPTH * skeleton->data.extent;
    while (leg.sole != ankle && snw_rest_height(skeleton, snw_parent_of(skeleton, leg.sole)) <= on_floor)
        leg.sole = snw_parent_of(skeleton, leg.sole);
    return leg;
}

// `needs_side` leaves out a tail or a cloak that hangs to the floor.
static void find_legs(const snw_skeleton *skeleton, joint_survey *joints, bool needs_side, snw_anatomy *anatomy) {
    for (int32_t j = 0; j < skeleton->data.joint_count && anatomy->leg_count < MOST_REST_LEGS; j++) {
        if (!is_ankle(skeleton, anatomy, j) || (needs_side && joints[j].side == SNW_NONE))
            continue;
        int32_t top = find_leg_top(skeleton, anatomy, joints, j);
        if (top == j) // a control on the floor, with no bone of its own
            continue;
        snw_rest_leg leg = measure_rest_leg(skeleton, joints, top, j);
        if (joints[top].leg == SNW_NONE) {
            joints[top].leg = anatomy->leg_count;
            anatomy->legs[anatomy->leg_count++] = leg;
        }
        // A joint that twists the shin may be as low as an ankle, but no foot hangs from it.
        snw_rest_leg *known = &anatomy->legs[joints[top].leg];
        if (snw_rest_height(skeleton, leg.sole) < snw_rest_height(skeleton, known->sole))
            *known = leg;
    }
}

// The top of the leg that ends in a joint which is named as a foot, or SNW_NONE if there is no such leg.
static int32_t top_of_named_leg(const snw_skeleton *skeleton, const joint_survey *joints, int32_t foot) {
    if (!joints[foot].is_named_foot)
        return SNW_NONE;
    int32_t top = foot;
    int32_t bones = 0;
    int32_t above = snw_parent_of(skeleton, top);
    for (; above != SNW_NONE && joints[above].side == joints[foot].side; above = snw_parent_of(skeleton, top)) {
        if (joints[above].is_named_foot)
            return SNW_NONE;
        top = above;
        bones++;
    }
    return bones >= 2 && above != SNW_NONE ? top : SNW_NONE;
}

// Some files rest in a frame of a run or a jump.
static bool has_foot_in_the_air(const snw_skeleton *skeleton, const joint_survey *joints) {
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t top = top_of_named_leg(skeleton, joints, j);
        if (top != SNW_NONE && joints[top].leg == SNW_NONE)
            return true;
    }
    return false;
}

// Such a pose says nothing of how a foot stands, so it is taken to stand as a person's does.
static void find_named_legs(const snw_skeleton *skeleton, const joint_survey *joints, snw_anatomy *anatomy) {
    anatomy->leg_count = 0;
    float ankle_height = 0;
    for (int32_t j = 0; j < skeleton->data.joint_count && anatomy->leg_count < MOST_REST_LEGS; j++) {
        int32_t top = top_of_named_leg(skeleton, joints, j);
        if (top == SNW_NONE)
            continue;
        snw_rest_leg *leg = &anatomy->legs[anatomy->leg_count++];
        *leg = measure_rest_leg(skeleton, joints, top, j);
        leg->sole = joints[j].main_child == SNW_NONE ? j : joints[j].main_child;
        ankle_height = USUAL_ANKLE_HEIGHT * snw_swinging_length(skeleton, leg, skeleton->rest_matrices);
    }
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        anatomy->clearances[j] = ankle_height;
    for (int32_t i = 0; i < anatomy->leg_count; i++)
        anatomy->clearances[anatomy->legs[i].sole] = 0;
}

static void find_fork_and_hips(const snw_skeleton *skeleton, snw_anatomy *anatomy) {
    int32_t fork = anatomy->leg_count > 0 ? snw_parent_of(skeleton, anatomy->legs[0].top) : SNW_NONE;
    for (int32_t i = 1; i < anatomy->leg_count && fork != SNW_NONE; i++)
        fork = snw_common_ancestor(skeleton, fork, snw_parent_of(skeleton, anatomy->legs[i].top));
    anatomy->fork = fork;
    anatomy->hips = fork;
    if (fork == SNW_NONE) {
        anatomy->leg_count = 0;
        return;
    }
    for (int32_t j = fork; j != SNW_NONE && snw_rest_height(skeleton, j) > anatomy->foot_height;
         j = snw_parent_of(skeleton, j))
        anatomy->hips = j;
}

static void find_stance(const snw_skeleton *skeleton, joint_survey *joints, snw_anatomy *anatomy) {
    float bottom = skeleton->body.bottom;
    float top = bottom;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        top = SNW_MAX(top, snw_rest_height(skeleton, j));
    anatomy->foot_height = bottom + FOOT_ZONE * (top - bottom);
    // The lowest joint is inside a sole, unless the rest pose is not on the floor at all.
    bool rests_on_floor = bottom >= 0 && bottom <= FOOT_ZONE * (top - bottom);
    float ground = rests_on_floor ? 0 : bottom;
    for (int32_t j = skeleton->data.joint_count - 1; j >= 0; j--) {
        // A foot's joints touch the floor as they do at rest. A knee or the hips touch it as an ankle would, so a body
        // that kneels or lies stays on it too.
        anatomy->clearances[j] = SNW_MIN(snw_rest_height(skeleton, j), anatomy->foot_height) - ground;
        joints[j].ankle_count += is_ankle(skeleton, anatomy, j);
        if (snw_parent_of(skeleton, j) != SNW_NONE)
            joints[snw_parent_of(skeleton, j)].ankle_count += joints[j].ankle_count;
    }
    find_legs(skeleton, joints, true, anatomy);
    if (anatomy->leg_count == 0)
        find_legs(skeleton, joints, false, anatomy);
    if (has_foot_in_the_air(skeleton, joints))
        find_named_legs(skeleton, joints, anatomy);
    find_fork_and_hips(skeleton, anatomy);
}

float snw_swinging_length(const snw_skeleton *skeleton, const snw_rest_leg *leg, const snw_matrix *models) {
    float length = 0;
    for (int32_t j = leg->ankle; j != leg->swing; j = snw_parent_of(skeleton, j))
        length += snw_vec3_distance(snw_matrix_position(&models[j]),
                                    snw_matrix_position(&models[snw_parent_of(skeleton, j)]));
    return length;
}

snw_anatomy snw_find_anatomy(const snw_skeleton *skeleton, snw_arena *arena) {
    int32_t count = skeleton->data.joint_count;
    snw_anatomy anatomy = {.axes = SNW_NEW(arena, snw_vec3, count),
                           .clearances = SNW_NEW(arena, float, count),
                           .legs = SNW_NEW(arena, snw_rest_leg, count)};
    snw_arena temporary = snw_arena_make(&arena->allocator);
    joint_survey *joints = SNW_NEW(&temporary, joint_survey, count);
    snw_matrix *shown = SNW_NEW(&temporary, snw_matrix, count);
    arena->failed |= temporary.failed;
    if (!arena->failed) {
        survey_joints(skeleton, joints);
        snw_shown_matrices(&skeleton->rest, shown);
        for (int32_t j = 0; j < count; j++)
            anatomy.axes[j] = find_axis(skeleton, j, joints[j].main_child, shown);
        find_stance(skeleton, joints, &anatomy);
    }
    snw_arena_free(&temporary);
    return anatomy;
}
