// The witnesses that a skeleton holds by itself: its table of roles, its names, its tree and its proportions.
#include "retarget/survey.h"

#include <string.h>

int32_t snw_next_below(const snw_survey *survey, int32_t joint, int32_t top) {
    if (survey->joints[joint].first_child != SNW_NONE)
        return survey->joints[joint].first_child;
    return snw_next_beside(survey, joint, top);
}

int32_t snw_next_beside(const snw_survey *survey, int32_t joint, int32_t top) {
    for (; joint != top; joint = survey->joints[joint].parent)
        if (survey->joints[joint].next_sibling != SNW_NONE)
            return survey->joints[joint].next_sibling;
    return SNW_NONE;
}

int32_t snw_child_toward(const snw_skeleton *skeleton, int32_t ancestor, int32_t joint) {
    while (joint != SNW_NONE && snw_parent_of(skeleton, joint) != ancestor)
        joint = snw_parent_of(skeleton, joint);
    return joint;
}

// Of two joints that claim one role, the first has it.
static void read_stated_role(snw_survey *s, int32_t joint) {
    const char *const *roles = s->skeleton->data.roles;
    int32_t role = roles && roles[joint] ? snw_role_of_name(roles[joint]) : SNW_NONE;
    if (role == SNW_NONE || s->stated[role] != SNW_NONE)
        return;
    s->stated[role] = joint;
    s->joints[joint].stated = role;
}

// "upperarm02" below "upperarm01", or "HipPart1" below "Hip". But "leg2" below "leg1" may be the next bone.
static bool repeats_parent(const snw_survey *s, int32_t joint) {
    const snw_meaning *own = &s->joints[joint].name;
    int32_t parent = s->joints[joint].parent;
    bool may_be_next_bone = own->first == SNW_AT_ROOT && own->last == SNW_AT_MIDDLE;
    if (own->region == SNW_NO_REGION || may_be_next_bone || s->joints[parent].name.is_helper)
        return false;
    snw_name_parts name = snw_split_name(snw_surveyed_name(s, joint));
    snw_name_parts above = snw_split_name(snw_surveyed_name(s, parent));
    bool starts_alike = above.word[0] && strncmp(name.word, above.word, strlen(above.word)) == 0;
    return starts_alike && snw_mean_the_same(own, &s->joints[parent].name);
}

static void survey_joint(snw_survey *s, int32_t joint) {
    snw_joint_facts *own = &s->joints[joint];
    *own = (snw_joint_facts){.name = snw_meaning_of(snw_surveyed_name(s, joint)),
                             .stated = SNW_NONE,
                             .parent = snw_parent_of(s->skeleton, joint),
                             .first_child = SNW_NONE,
                             .heir = SNW_NONE,
                             .tip = joint,
                             .place = snw_rest_position(s->skeleton, joint),
                             .twin = SNW_NONE,
                             .fork = SNW_NONE};
    read_stated_role(s, joint);
    if (own->parent == SNW_NONE)
        return;
    const snw_joint_facts *parent = &s->joints[own->parent];
    own->depth = parent->depth + 1;
    own->bone = snw_apart(s, joint, own->parent);
    own->repeats = repeats_parent(s, joint);
    // A whole rig may hang from a node that is named after its outfit.
    own->is_on_extra = (parent->is_on_extra && parent->depth > 2) || own->name.region == SNW_IN_EXTRAS;
    own->is_on_head =
        parent->is_on_head || parent->stated == SNW_HEAD || snw_means(&parent->name, SNW_IN_TRUNK, SNW_AT_HEAD);
}

// A control or a prop at the end of a branch may lie anywhere, and does not lengthen it.
static bool lengthens_branch(const snw_joint_facts *joint) {
    return !joint->name.is_helper || joint->heir != SNW_NONE;
}

static void link_to_parent(snw_survey *s, int32_t joint) {
    snw_joint_facts *own = &s->joints[joint];
    if (own->below > 1) // "Arm_Top" is the upper arm, though "Head_Top" is a tip
        own->name.is_tip = false;
    if (own->parent == SNW_NONE) {
        own->next_sibling = SNW_NONE;
        return;
    }
    snw_joint_facts *parent = &s->joints[own->parent];
    own->next_sibling = parent->first_child;
    parent->first_child = joint;
    parent->below += own->below + 1;
    if (lengthens_branch(own) && own->bone + own->reach >= parent->reach) {
        parent->reach = own->bone + own->reach;
        parent->heir = joint;
        parent->tip = own->tip;
    }
}

bool snw_survey_rig(snw_survey *survey, const snw_skeleton *skeleton, const snw_witnesses *witnesses,
                    snw_arena *arena) {
    *survey = (snw_survey){.skeleton = skeleton,
                           .joints = SNW_NEW(arena, snw_joint_facts, skeleton->data.joint_count),
                           .count = skeleton->data.joint_count,
                           .size = skeleton->data.extent,
                           .up = snw_up_vector(skeleton->data.axes)};
    if (!survey->joints)
        return false;
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        survey->stated[role] = SNW_NONE;
    for (int32_t j = 0; j < survey->count; j++)
        survey_joint(survey, j);
    for (int32_t j = survey->count - 1; j >= 0; j--)
        link_to_parent(survey, j);
    snw_survey_twins(survey, arena);
    snw_survey_skin(survey, witnesses->model);
    snw_survey_motion(survey, witnesses->clip, arena);
    return !arena->failed;
}
