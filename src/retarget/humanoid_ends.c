// Limbs that do not end in a joint of their own: a foot that hangs from the root, or no foot at all.
#include "retarget/survey.h"

// This bounds the work, since each one is compared with every joint.
enum { MOST_STRAYS = 64 };

// In leg lengths: how near to the body a stray must lie, and how far from its parent.
#define STRAY_DISTANCE 0.3f

// From a limb's last joint to where its bone ends, in model space at rest.
static snw_vec3 last_bone(const snw_survey *s, snw_limb limb, int32_t first_part) {
    int32_t last = limb.middle != SNW_NONE ? limb.middle : limb.root;
    const snw_joint_facts *own = &s->joints[last];
    const snw_matrix *rest = &s->skeleton->rest_matrices[last];
    if (own->heir != SNW_NONE && s->joints[own->heir].bone > 0)
        return snw_vec3_sub(s->joints[own->heir].place, own->place);
    if (s->has_meshes && !snw_is_bare(s, last))
        return snw_vec3_scale(snw_vec3_sub(snw_centre_of_skin(s, last), own->place), 2);
    // A rig lays its bones along the same axis of each joint.
    if (limb.middle != SNW_NONE) {
        snw_matrix to_root = snw_inverse_of(&s->skeleton->rest_matrices[limb.root]);
        return snw_matrix_vector(rest, snw_matrix_point(&to_root, own->place));
    }
    if (first_part == SNW_UPPER_LEG) // down to the ground
        return snw_vec3_scale(s->up, -snw_vec3_dot(own->place, s->up));
    return own->twin != SNW_NONE ? snw_vec3_sub(own->place, s->joints[own->twin].place) : (snw_vec3){0};
}

void snw_find_tips(const snw_survey *survey, snw_humanoid *body) {
    for (int32_t i = 0; i < 4; i++) {
        int32_t side = i % 2;
        int32_t first_part = i < 2 ? SNW_UPPER_ARM : SNW_UPPER_LEG;
        snw_limb limb = snw_get_limb(body, side, first_part);
        if (limb.root == SNW_NONE || limb.end != SNW_NONE)
            continue;
        snw_matrix inward = snw_inverse_of(&survey->skeleton->rest_matrices[snw_last_joint(limb)]);
        body->tips[side][first_part == SNW_UPPER_LEG] = snw_matrix_vector(&inward, last_bone(survey, limb, first_part));
    }
}

// Above zero for a joint that could be the limb's end. An IK control is one if it moves the skin itself.
static float loose_end_points(const snw_survey *s, int32_t joint, snw_name_region region, snw_vec3 place,
                              float length) {
    const snw_joint_facts *own = &s->joints[joint];
    bool is_named = snw_means(&own->name, region, SNW_AT_END) || snw_part_of_role(own->stated) == SNW_FOOT;
    if (own->twin == SNW_NONE || own->name.is_tip || (!is_named && own->skin == 0))
        return 0;
    float miss = snw_vec3_distance(own->place, place) / length;
    float most_miss = is_named ? 0.7f : 0.35f;
    if (miss > most_miss)
        return 0;
    float for_name = is_named ? 1 : 0;
    float for_skin = snw_is_bare(s, joint) ? 0 : 2;
    return 1 - miss + for_name + for_skin;
}

static int32_t find_loose_end(const snw_survey *s, snw_limb limb, int32_t first_part) {
    snw_vec3 bone = last_bone(s, limb, first_part);
    if (limb.end != SNW_NONE)
        bone = snw_vec3_sub(s->joints[limb.end].place, s->joints[limb.middle].place);
    snw_vec3 place = snw_vec3_add(s->joints[limb.middle].place, bone);
    snw_name_region region = first_part == SNW_UPPER_LEG ? SNW_IN_LEG : SNW_IN_ARM;
    int32_t best = SNW_NONE;
    float most = 0;
    for (int32_t j = 0; j < s->count; j++) {
        float points = loose_end_points(s, j, region, place, snw_vec3_length(bone));
        if (!(points > most) || snw_apart(s, j, limb.middle) > snw_apart(s, s->joints[j].twin, limb.middle))
            continue;
        // It hangs from the trunk or from the root, and not from this or another limb.
        int32_t fork = s->joints[j].fork;
        bool hangs_apart = fork == SNW_NONE || snw_is_below(s->skeleton, limb.root, fork);
        int32_t shared = snw_common_ancestor(s->skeleton, j, limb.root);
        if (hangs_apart && shared == fork) {
            most = points;
            best = j;
        }
    }
    return best;
}

void snw_find_loose_ends(const snw_survey *survey, snw_humanoid *body) {
    const int32_t first_parts[] = {SNW_UPPER_LEG, SNW_UPPER_ARM};
    for (int32_t i = 0; i < SNW_COUNT_OF(first_parts); i++) {
        snw_limb limb = snw_get_limb(body, SNW_LEFT, first_parts[i]);
        if (limb.middle == SNW_NONE)
            continue;
        bool has_end = limb.end != SNW_NONE && !survey->joints[limb.end].name.is_tip && !snw_is_bare(survey, limb.end);
        int32_t end = has_end ? SNW_NONE : find_loose_end(survey, limb, first_parts[i]);
        bool is_no_better = end != SNW_NONE && limb.end != SNW_NONE && snw_is_bare(survey, end);
        if (end == SNW_NONE || is_no_better || snw_role_of_joint(body, end) != SNW_NONE)
            continue;
        body->joints[snw_role(SNW_LEFT, first_parts[i] + 2)] = end;
        body->joints[snw_role(SNW_RIGHT, first_parts[i] + 2)] = survey->joints[end].twin;
    }
}

// Roles that are out of order, which the check will refuse, could make a joint carry itself.
static void add_loose_joint(snw_humanoid *body, snw_arena *arena, snw_loose_joint loose) {
    for (int32_t j = loose.carrier; j != SNW_NONE; j = snw_carrier_of(body, j))
        if (j == loose.joint)
            return;
    snw_loose_joint *added = SNW_PUSH(arena, snw_loose_joint, body->loose, body->loose_count);
    if (added)
        *added = loose;
}

// A piece of the body that hangs from a far root: a spider's third foot, or the shoulder of a flattened control rig.
static bool is_stray(const snw_survey *s, const snw_humanoid *body, int32_t joint, float distance) {
    const snw_joint_facts *own = &s->joints[joint];
    if (own->skin == 0 || own->twin == SNW_NONE || own->parent == SNW_NONE || own->bone < distance)
        return false;
    bool hangs_from_root = snw_chain_length(s->skeleton, own->parent, body->joints[SNW_HIPS]) > 0;
    return hangs_from_root && s->joints[own->parent].skin == 0 && !snw_carries_role(body, joint);
}

// The nearest joint within `distance` that follows a role, or SNW_NONE.
static int32_t find_stray_carrier(const snw_survey *s, const snw_humanoid *body, int32_t stray, float distance) {
    int32_t hips = body->joints[SNW_HIPS];
    int32_t best = SNW_NONE;
    for (int32_t j = hips; j != SNW_NONE; j = snw_next_below(s, j, hips)) {
        if (snw_apart(s, j, stray) >= distance || snw_chain_length(s->skeleton, stray, j) > 0)
            continue;
        // A far pole target is in the tree of the body, but says nothing of it.
        if (snw_carries_role(body, j) || (s->joints[j].name.is_tip && !snw_is_bare(s, s->joints[j].parent))) {
            distance = snw_apart(s, j, stray);
            best = j;
        }
    }
    return best;
}

void snw_list_loose_joints(const snw_survey *survey, snw_humanoid *body, snw_arena *arena) {
    if (!snw_can_measure(body))
        return;
    for (int32_t role = SNW_HIPS + 1; role < SNW_ROLE_COUNT; role++) {
        int32_t joint = body->joints[role];
        int32_t carrier = body->joints[snw_filled_role_above(body, role)];
        if (joint != SNW_NONE && !snw_is_below(survey->skeleton, joint, carrier))
            add_loose_joint(body, arena, (snw_loose_joint){.joint = joint, .carrier = carrier});
    }
    float distance = STRAY_DISTANCE * snw_leg_length(body);
    int32_t tried = 0;
    for (int32_t j = 0; j < survey->count && tried < MOST_STRAYS; j++) {
        if (!is_stray(survey, body, j, distance))
            continue;
        tried++;
        int32_t carrier = find_stray_carrier(survey, body, j, distance);
        if (carrier != SNW_NONE)
            add_loose_joint(body, arena, (snw_loose_joint){.joint = j, .carrier = carrier, .turns = true});
    }
}
