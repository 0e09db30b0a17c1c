// The witness of symmetry: which joint is the same as another, on the other side.
//
// Lengths are compared and places are not, since a rig may rest in mid-stride.
#include "retarget/survey.h"

// By how much of their length the branches of two twins may differ, and a length that is as good as none, in rig sizes.
#define MOST_TWIN_DIFFERENCE 0.2f
#define NEGLIGIBLE_LENGTH 0.02f

// This bounds the work under a joint with very many children.
enum { MOST_SIBLINGS_TRIED = 64 };

static void make_twins(snw_survey *s, int32_t a, int32_t b) {
    if (a == SNW_NONE || b == SNW_NONE || a == b)
        return;
    if (s->joints[a].twin != SNW_NONE || s->joints[b].twin != SNW_NONE)
        return;
    s->joints[a].twin = b;
    s->joints[b].twin = a;
}

static void pair_by_name(snw_survey *s, int32_t joint, snw_arena *arena) {
    const char *name = snw_surveyed_name(s, joint);
    if (snw_skeleton_find_joint(s->skeleton, name) != joint) // its namesake is the one that the name means
        return;
    const char *other = snw_other_side_name(name, arena);
    if (other && other != name)
        make_twins(s, joint, snw_skeleton_find_joint(s->skeleton, other));
}

static float length_difference(const snw_survey *s, float a, float b) {
    return fabsf(a - b) / (SNW_MAX(a, b) + NEGLIGIBLE_LENGTH * s->size);
}

// From 0 for two that are just alike. They can be twins up to MOST_TWIN_DIFFERENCE.
static float unlikeness(const snw_survey *s, const snw_joint_facts *a, const snw_joint_facts *b) {
    bool have_sides = a->name.side != SNW_NONE && b->name.side != SNW_NONE;
    if (have_sides && a->name.side == b->name.side)
        return 1;
    if (!snw_mean_the_same(&a->name, &b->name) || (!have_sides && a->name.region == SNW_IN_TRUNK))
        return 1;
    float of_bones = length_difference(s, a->bone, b->bone);
    float of_branches = length_difference(s, a->bone + a->reach, b->bone + b->reach);
    // Like names on opposite sides count for more than lengths, which a prop in one hand upsets.
    const float trust_in_names = 0.1f;
    if (have_sides && a->name.region != SNW_NO_REGION)
        return trust_in_names * (of_bones + of_branches);
    // A tail may be as long as a spine, but has far fewer joints.
    const int32_t room_for_props = 4;
    if (SNW_MAX(a->below, b->below) > 3 * SNW_MIN(a->below, b->below) / 2 + room_for_props)
        return 1;
    return SNW_MAX(of_bones, of_branches);
}

// Among `first` and the siblings that follow it.
static int32_t most_alike(const snw_survey *s, int32_t joint, int32_t first) {
    int32_t best = SNW_NONE;
    float least = MOST_TWIN_DIFFERENCE;
    int32_t other = first;
    for (int32_t i = 0; i < MOST_SIBLINGS_TRIED && other != SNW_NONE; i++) {
        float difference = unlikeness(s, &s->joints[joint], &s->joints[other]);
        if (other != joint && s->joints[other].twin == SNW_NONE && difference < least) {
            least = difference;
            best = other;
        }
        other = s->joints[other].next_sibling;
    }
    return best;
}

// Twins hang from twins, or from one joint. Each must be the other's best match.
static void pair_by_shape(snw_survey *s, int32_t joint) {
    int32_t parent = s->joints[joint].parent;
    if (parent == SNW_NONE || s->joints[joint].twin != SNW_NONE)
        return;
    const int32_t parents[] = {s->joints[parent].twin, parent};
    for (int32_t i = 0; i < SNW_COUNT_OF(parents); i++) {
        int32_t other = parents[i] != SNW_NONE ? most_alike(s, joint, s->joints[parents[i]].first_child) : SNW_NONE;
        if (other != SNW_NONE && most_alike(s, other, s->joints[parent].first_child) == joint)
            make_twins(s, joint, other);
    }
}

static void find_twin_fork(snw_survey *s, int32_t joint) {
    snw_joint_facts *own = &s->joints[joint];
    if (own->twin == SNW_NONE || own->parent == SNW_NONE)
        return;
    const snw_joint_facts *parent = &s->joints[own->parent];
    if (parent->twin != SNW_NONE && parent->twin == s->joints[own->twin].parent) {
        own->fork = parent->fork;
        own->lead = parent->lead + own->bone;
        return;
    }
    own->fork = snw_common_ancestor(s->skeleton, joint, own->twin);
    // The fork may be a root on the floor, so the way starts from between the two.
    own->lead = snw_apart(s, joint, own->twin) / 2;
}

void snw_survey_twins(snw_survey *survey, snw_arena *arena) {
    for (int32_t part = 0; part < SNW_SIDE_ROLES; part++)
        make_twins(survey, survey->stated[snw_role(SNW_LEFT, part)], survey->stated[snw_role(SNW_RIGHT, part)]);
    for (int32_t j = 0; j < survey->count; j++)
        pair_by_name(survey, j, arena);
    for (int32_t j = 0; j < survey->count; j++)
        pair_by_shape(survey, j);
    for (int32_t j = 0; j < survey->count; j++)
        find_twin_fork(survey, j);
}
