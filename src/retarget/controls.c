// Bones that only an engine reads: IK bones that stand in for hands and feet, and the root bone.
#include "retarget/retarget.h"

#include "retarget/meaning.h"

#include <string.h>

// In leg lengths: an IK bone whose name does not say what it follows lies this near to that.
#define CONTROL_DISTANCE 0.03f

// This bounds the work, since each one is placed through all the joints above it.
enum { MOST_CONTROLS = 32 };

static bool word_ends_with(const char *word, const char *end) {
    size_t length = strlen(word);
    return length >= strlen(end) && strcmp(word + length - strlen(end), end) == 0;
}

// A leg may end in a joint of its own, beside a control that hangs from the root and is named just "Foot.L". This is
// the hand or the foot that such a joint rests on, or SNW_NONE.
static int32_t find_named_leader(const snw_humanoid *body, int32_t joint) {
    snw_meaning name = snw_meaning_of(body->skeleton->data.joints[joint].name);
    bool is_hand = snw_may_mean(&name, SNW_IN_ARM, SNW_AT_END);
    if (name.side == SNW_NONE || name.is_tip || !(is_hand || snw_may_mean(&name, SNW_IN_LEG, SNW_AT_END)))
        return SNW_NONE;
    snw_limb limb = snw_get_limb(body, name.side, is_hand ? SNW_UPPER_ARM : SNW_UPPER_LEG);
    if (limb.end == SNW_NONE ||
        snw_rest_distance(body->skeleton, joint, limb.end) > CONTROL_DISTANCE * body->leg_length)
        return SNW_NONE;
    return snw_is_below(body->skeleton, joint, limb.root) ? SNW_NONE : limb.end;
}

// The hand, foot or toes that a joint stands in for, or SNW_NONE. Unreal's "ik_hand_gun" is known by its place.
static int32_t find_leader(const snw_humanoid *body, int32_t joint) {
    static const struct {
        int32_t part;
        const char *words;
    } leaders[] = {{SNW_HAND, " ikhand handik "}, {SNW_FOOT, " ikfoot footik "}, {SNW_TOES, " iktoe toeik "}};
    snw_name_parts name = snw_split_name(body->skeleton->data.joints[joint].name);
    if (strncmp(name.word, "ik", 2) != 0 && !word_ends_with(name.word, "ik"))
        return find_named_leader(body, joint);
    if (word_ends_with(name.word, "root")) // which only holds the others, though it may lie by a foot
        return SNW_NONE;
    int32_t nearest = SNW_NONE;
    float least = CONTROL_DISTANCE * body->leg_length;
    for (int32_t i = 0; i < (int32_t)SNW_COUNT_OF(leaders); i++) {
        for (int32_t side = 0; side < 2; side++) {
            int32_t leader = snw_part(body, side, leaders[i].part);
            if (leader == SNW_NONE)
                continue;
            if (name.side == side && snw_word_in(name.word, leaders[i].words))
                return leader;
            float distance = snw_rest_distance(body->skeleton, joint, leader);
            if (distance < least) {
                least = distance;
                nearest = leader;
            }
        }
    }
    return nearest;
}

bool snw_find_controls(snw_retargeter *r) {
    const snw_humanoid *body = &r->target;
    const snw_skeleton *skeleton = body->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count && r->control_count < MOST_CONTROLS; j++) {
        int32_t leader = find_leader(body, j);
        if (leader == SNW_NONE || !snw_is_spare(r, j) || snw_carries_role(body, j) || snw_is_below(skeleton, j, leader))
            continue;
        snw_control *control = SNW_PUSH(&r->arena, snw_control, r->controls, r->control_count);
        if (!control)
            return false;
        // The rest pose has both where they belong, whereas a bind pose leaves out bones without skin.
        snw_matrix leader_rest = snw_shown_matrix(&skeleton->rest, leader);
        snw_matrix inward = snw_inverse_of(&leader_rest);
        snw_matrix rest = snw_shown_matrix(&skeleton->rest, j);
        *control = (snw_control){.joint = j, .leader = leader, .offset = snw_matrix_mul(&inward, &rest)};
        snw_derive_joint(r, j);
    }
    return true;
}

void snw_place_controls(const snw_retargeter *r, snw_pose *pose) {
    for (int32_t i = 0; i < r->control_count; i++) {
        const snw_control *control = &r->controls[i];
        snw_matrix leader = snw_shown_matrix(pose, control->leader);
        snw_matrix model = snw_matrix_mul(&leader, &control->offset);
        snw_set_model_rotation(pose, control->joint, snw_rotation_of(&model));
        snw_place_joint(pose, control->joint, snw_matrix_position(&model));
    }
}

int32_t snw_find_root_bone(const snw_humanoid *body) {
    const snw_skeleton *skeleton = body->skeleton;
    for (int32_t j = snw_parent_of(skeleton, body->joints[SNW_HIPS]); j != SNW_NONE; j = snw_parent_of(skeleton, j)) {
        snw_name_parts name = snw_split_name(skeleton->data.joints[j].name);
        if (word_ends_with(name.word, "root") || snw_word_in(name.word, " rootmotion reference trajectory "))
            return j;
    }
    return SNW_NONE;
}
