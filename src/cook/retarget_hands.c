// Placing the hands. The same angles on other arms would part hands that clap or hold one thing, and would sink them
// into a belly that the source does not have.
#include "cook/retarget_contacts.h"

#include "retarget/stance.h"

// In arm lengths: the most that each hand is moved to meet the other or to keep in step, and down to the floor.
#define MOST_HAND_SHIFT 0.4f
#define MOST_LOWERING 0.12f

// In arm lengths from the wrist.
#define PALM_DISTANCE 0.15f

// Of an arm's length, as an elbow snaps when it straightens fully.
#define MOST_ARM_REACH 0.995f

// In radians.
#define MOST_CURL 0.7f // in each round
#define PALM_LEAN 0.25f

// The lowest finger changes as a hand bends, so one round is not enough.
enum { CURLING_ROUNDS = 2 };

// An arm is nearly straight between these shares of its length.
#define BENT_ARM 0.8f
#define STRAIGHT_ARM 0.95f

// Reach, the belly, the floor and the other hand each move a goal in turn, and settle within this many rounds.
enum { HAND_ROUNDS = 6 };

typedef struct hand_goal {
    snw_vec3 shoulder, wrist;
    snw_vec3 to_palm;
    float reach;
    float stiffness; // how far it swings whole, as the elbow of a straight arm would jump at any change of its span
    float lowest;    // height of the wrist that keeps the hand out of the floor
    snw_vec3 place;  // for the wrist
} hand_goal;

static hand_goal read_arm(const snw_humanoid *body, const snw_matrix *matrices, int32_t side, float arm_length) {
    snw_limb arm = snw_get_limb(body, side, SNW_UPPER_ARM);
    hand_goal hand = {.shoulder = snw_matrix_position(&matrices[arm.root]),
                      .wrist = snw_limb_end(body, matrices, side, SNW_UPPER_ARM)};
    snw_vec3 elbow = arm.middle != SNW_NONE ? snw_matrix_position(&matrices[arm.middle]) : hand.shoulder;
    float length = snw_vec3_distance(hand.shoulder, elbow) + snw_vec3_distance(elbow, hand.wrist);
    hand.reach = SNW_MAX(MOST_ARM_REACH * length, snw_vec3_distance(hand.shoulder, hand.wrist));
    if (!body->is_creature) // whose forelegs are meant to fold
        hand.stiffness =
            snw_ramp(snw_vec3_distance(hand.shoulder, hand.wrist), BENT_ARM * length, STRAIGHT_ARM * length);
    hand.place = hand.wrist;
    if (arm.end != SNW_NONE) {
        snw_quat turn = snw_quat_mul(snw_rotation_of(&matrices[arm.end]), snw_to_frame(body, arm.end));
        hand.to_palm = snw_vec3_scale(snw_quat_rotate(turn, snw_outward(body, side)), PALM_DISTANCE * arm_length);
    }
    return hand;
}

static snw_vec3 step_into_reach(const hand_goal *hand, float meeting) {
    snw_vec3 span = snw_vec3_sub(hand->place, hand->shoulder);
    float length = snw_vec3_length(span);
    float change = snw_vec3_distance(hand->wrist, hand->shoulder) - length;
    change = SNW_MIN(change * hand->stiffness * (1 - meeting), hand->reach - length);
    return snw_vec3_scale(snw_vec3_normalize(span), change);
}

static snw_vec3 step_out_of_belly(const snw_retargeter *r, const snw_matrix *matrices, const hand_goal *hand) {
    const snw_belly *belly = &r->target_flesh.belly;
    snw_vec3 step = snw_leave_belly(&r->target, belly, matrices, hand->place);
    snw_vec3 palm = snw_vec3_add(snw_vec3_add(hand->place, step), hand->to_palm);
    return snw_vec3_add(step, snw_leave_belly(&r->target, belly, matrices, palm));
}

// The other hand goes along by a share of the step.
static void move_hand(hand_goal hands[2], int32_t side, snw_vec3 step, float share) {
    hands[side].place = snw_vec3_add(hands[side].place, step);
    hands[1 - side].place = snw_add_scaled(hands[1 - side].place, step, share);
}

// In the last round each hand goes its own way, since it is better that they part than that one is inside the body.
static void settle_hands(const snw_retargeter *r, const snw_matrix *matrices, float meeting, hand_goal hands[2]) {
    for (int32_t round = 1; round <= HAND_ROUNDS; round++) {
        float share = round < HAND_ROUNDS ? meeting : 0;
        bool has_moved = false;
        for (int32_t side = 0; side < 2; side++) {
            snw_vec3 inward = step_into_reach(&hands[side], meeting);
            move_hand(hands, side, inward, share);
            snw_vec3 outward = step_out_of_belly(r, matrices, &hands[side]);
            float depth = hands[side].lowest - snw_vec3_dot(snw_vec3_add(hands[side].place, outward), r->target.up);
            outward = snw_add_scaled(outward, r->target.up, SNW_MAX(depth, 0));
            move_hand(hands, side, outward, share);
            has_moved |= !snw_is_zero_vector(inward) || !snw_is_zero_vector(outward);
        }
        if (!has_moved)
            return;
    }
}

// The way from the wrist to the middle of the hand's flesh, leaning toward the palm, which is how a wrist bends best.
static snw_vec3 curling_direction(const snw_retargeter *r, const snw_matrix *matrices, int32_t side) {
    const snw_humanoid *body = &r->target;
    const snw_flesh_region *forearm = &r->target_flesh.regions[SNW_LEFT_FOREARM + side];
    snw_limb arm = snw_get_limb(body, side, SNW_UPPER_ARM);
    int32_t last = snw_last_joint(arm);
    snw_vec3 wrist = snw_limb_end(body, matrices, side, SNW_UPPER_ARM);
    snw_vec3 sum = {0};
    for (const snw_lump *lump = forearm->lumps; lump != SNW_END(forearm->lumps, forearm->lump_count); lump++)
        if (lump->joint == arm.end || snw_is_below(body->skeleton, lump->joint, last))
            sum = snw_vec3_add(sum, snw_vec3_sub(snw_matrix_point(&matrices[lump->joint], lump->centre), wrist));
    snw_quat turn = snw_quat_mul(snw_rotation_of(&matrices[last]), snw_to_frame(body, last));
    return snw_vec3_normalize(snw_add_scaled(snw_vec3_normalize(sum), snw_quat_rotate(turn, body->up), -PALM_LEAN));
}

// Bends a wrist whose fingers hang through the floor, which shows less than moving the arm does. Without a joint for
// the hand, the fingers bend. False if there was no need.
static bool curl_hand(const snw_retargeter *r, const snw_touches *touches, int32_t side, float arm_length,
                      snw_pose *pose) {
    const snw_humanoid *body = &r->target;
    const snw_matrix *matrices = pose->scratch;
    snw_touch touch = touches->forearms[side];
    float floor = touches->floor + touch.least;
    float lowest = snw_region_height(&r->target_flesh.regions[SNW_LEFT_FOREARM + side], matrices, body->up, floor);
    snw_vec3 wrist = snw_limb_end(body, matrices, side, SNW_UPPER_ARM);
    float wrist_height = snw_vec3_dot(wrist, body->up);
    if (body->is_creature || !(lowest < floor) || !(lowest < wrist_height))
        return false;
    snw_vec3 direction = curling_direction(r, matrices, side);
    float sunk_share = SNW_MIN((floor - lowest) / (wrist_height - lowest), 1);
    float rise = SNW_MAX(-snw_vec3_dot(direction, body->up), 0) * sunk_share;
    snw_quat curl = snw_lifting_turn(direction, body->up, rise * (1 - touch.weight), MOST_CURL);
    snw_limb arm = snw_get_limb(body, side, SNW_UPPER_ARM);
    int32_t last = snw_last_joint(arm);
    for (int32_t j = last; j < body->skeleton->data.joint_count; j++) {
        bool is_finger = arm.end == SNW_NONE && snw_parent_of(body->skeleton, j) == last &&
                         snw_vec3_distance(snw_matrix_position(&matrices[j]), wrist) < PALM_DISTANCE * arm_length;
        if (j == arm.end || is_finger)
            snw_turn_in_model(pose, j, curl);
    }
    return true;
}

// An arm that hangs through the floor could clear it by swinging out. This is the level part of that swing.
static snw_vec3 step_aside(const snw_humanoid *body, const snw_matrix *matrices, int32_t side, const hand_goal *hand) {
    snw_vec3 span = snw_vec3_sub(hand->wrist, hand->shoulder);
    float drop = -snw_vec3_dot(span, body->up);
    float allowed = SNW_MAX(snw_vec3_dot(hand->shoulder, body->up) - hand->lowest, 0);
    if (!(allowed < drop))
        return (snw_vec3){0};
    snw_vec3 level = snw_across(span, body->up);
    float width = sqrtf(SNW_MAX(snw_length_squared(span) - allowed * allowed, 0));
    float extra = width - snw_vec3_length(level);
    // It goes on the way that it leans, and round the outside as it swings past the body.
    snw_vec3 outward =
        snw_vec3_scale(snw_toward_left(body, matrices, SNW_UPPER_ARM), side == SNW_LEFT ? extra : -extra);
    snw_vec3 heading = snw_vec3_normalize(snw_vec3_add(level, snw_across(outward, body->up)));
    return snw_vec3_sub(snw_vec3_scale(heading, width), level);
}

// Puts a hand on the floor if the source's is.
static void meet_floor(const snw_retargeter *r, const snw_touches *touches, const snw_matrix *matrices, int32_t side,
                       float arm_length, hand_goal *hand) {
    snw_vec3 up = r->target.up;
    snw_touch touch = touches->forearms[side];
    const snw_flesh_region *forearm = &r->target_flesh.regions[SNW_LEFT_FOREARM + side];
    float height = snw_region_height(forearm, matrices, up, touches->floor + arm_length / 2) - touches->floor;
    float rise = SNW_MAX(touch.height - height, -MOST_LOWERING * arm_length) * touch.weight;
    hand->place = snw_add_scaled(hand->place, up, rise);
    hand->lowest = snw_vec3_dot(hand->wrist, up) + touch.least - height;
    float swing = hand->stiffness * (1 - touch.weight);
    hand->place = snw_add_scaled(hand->place, step_aside(&r->target, matrices, side, hand), swing);
}

static snw_vec3 shoulder_to_paw(const snw_humanoid *body, const snw_flesh *flesh, const snw_matrix *matrices,
                                int32_t side) {
    return snw_vec3_sub(snw_matrix_position(&matrices[flesh->paws[side]]),
                        snw_part_place(body, matrices, side, SNW_UPPER_ARM));
}

// A creature travels by the length of its hind legs. A foreleg that is short for those must swing further, or its paw
// would slide.
static void match_stride(const snw_retargeter *r, const snw_matrix *matrices, int32_t side, hand_goal *hand) {
    float wanted = r->ratio * snw_vec3_length(shoulder_to_paw(&r->source, &r->source_flesh, r->source.matrices, side));
    float length = snw_vec3_length(shoulder_to_paw(&r->target, &r->target_flesh, r->target.matrices, side));
    if (!(length > 0))
        return;
    snw_vec3 stride = snw_across(shoulder_to_paw(&r->target, &r->target_flesh, matrices, side), r->target.up);
    snw_vec3 lacking = snw_vec3_scale(stride, wanted / length - 1);
    hand->place = snw_vec3_add(hand->place, snw_limit_length(lacking, MOST_HAND_SHIFT * hand->reach));
}

void snw_place_hands(const snw_retargeter *r, const snw_touches *touches, snw_pose *pose) {
    const snw_humanoid *body = &r->target;
    if (!snw_has_both(body, SNW_UPPER_ARM) || !snw_has_both(&r->source, SNW_UPPER_ARM))
        return;
    const snw_matrix *matrices = pose->scratch;
    float arm_length = snw_arm_length(body);
    for (int32_t side = 0; side < 2; side++)
        for (int32_t round = 0; round < CURLING_ROUNDS && curl_hand(r, touches, side, arm_length, pose); round++)
            snw_pose_model_matrices(pose, pose->scratch);
    hand_goal hands[2] = {read_arm(body, matrices, SNW_LEFT, arm_length),
                          read_arm(body, matrices, SNW_RIGHT, arm_length)};

    snw_vec3 lacking = snw_vec3_sub(touches->wrist_step, snw_vec3_sub(hands[SNW_LEFT].wrist, hands[SNW_RIGHT].wrist));
    snw_vec3 shift = snw_limit_length(snw_vec3_scale(lacking, 0.5f), MOST_HAND_SHIFT * arm_length);
    move_hand(hands, SNW_LEFT, snw_vec3_scale(shift, touches->meeting), -1);
    for (int32_t side = 0; side < 2; side++) {
        if (r->source.is_creature && body->is_creature)
            match_stride(r, matrices, side, &hands[side]);
        meet_floor(r, touches, matrices, side, arm_length, &hands[side]);
    }
    settle_hands(r, matrices, touches->meeting, hands);
    for (int32_t side = 0; side < 2; side++)
        if (snw_vec3_distance(hands[side].place, hands[side].wrist) > 1e-5f * arm_length)
            snw_reach_with_limb(body, side, SNW_UPPER_ARM, hands[side].place, pose);
}
