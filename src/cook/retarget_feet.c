// Keeping contacts on other legs. A planted foot's pivot moves as the source's does, scaled; the foot clears the floor
// as the source's does; and the hips come down wherever a leg would not reach.
#include "cook/retarget_feet.h"

#include "sinew/clip_edit.h"
#include "sinew/ik.h"

#define MOST_REACH 0.995f // of a leg's length, as a knee snaps when it straightens fully
#define EASING_SECONDS 0.15f
#define FLAT_HEIGHT 0.015f   // of a leg's length
#define MOST_LEVELLING 0.45f // radians

// The target's leg at one key before IK, with root motion applied.
typedef struct leg_key {
    snw_vec3 hip, points[2];
    snw_vec3 offset; // from its ankle to the goal
    float length;
    float sole; // its height over the ground
    bool held;
} leg_key;

typedef struct foot_plan {
    const snw_retargeter *retargeter;
    const snw_footfalls *falls;
    leg_key *legs[2];
    snw_vec3 up;
} foot_plan;

static float ease(float u) {
    return u * u * (3 - 2 * u);
}

static snw_matrix target_root(const snw_retargeter *r, const snw_clip *clip, float seconds) {
    return snw_root_matrix(snw_retargeter_motion(r, snw_clip_root_motion(clip, seconds)),
                           r->target.skeleton->data.axes);
}

static void read_leg(const snw_humanoid *body, int32_t side, const snw_pose *pose, const snw_matrix *root,
                     leg_key *leg) {
    snw_vec3 knee = snw_matrix_point(root, snw_joint_position(pose, snw_part(body, side, SNW_LOWER_LEG)));
    leg->hip = snw_matrix_point(root, snw_joint_position(pose, snw_part(body, side, SNW_UPPER_LEG)));
    snw_read_foot(body, side, pose, root, leg->points);
    leg->length = snw_vec3_distance(leg->hip, knee) + snw_vec3_distance(knee, leg->points[0]);
}

static float source_clearance(const snw_footfalls *falls, int32_t side, int32_t key, int32_t point, snw_vec3 up) {
    return snw_vec3_dot(falls->keys[side][key].points[point], up) - falls->floors[side][point];
}

// How high the source's foot is, at the target's size.
static float scaled_clearance(const foot_plan *p, int32_t side, int32_t key) {
    float ankle = source_clearance(p->falls, side, key, 0, p->up),
          toes = source_clearance(p->falls, side, key, 1, p->up);
    return SNW_MIN(ankle, toes) * p->retargeter->ratio;
}

// How much further than the target's pivot the source's moves, from the key before.
static snw_vec3 pivot_gap(const foot_plan *p, int32_t side, int32_t key) {
    const snw_foot_key *from = &p->falls->keys[side][key];
    const leg_key *to = &p->legs[side][key];
    snw_vec3 moved = snw_vec3_sub(from->points[from->pivot], from[-1].points[from->pivot]);
    snw_vec3 wanted = snw_retargeter_motion(p->retargeter, (snw_motion){moved, 0}).translation;
    return snw_across(snw_vec3_sub(wanted, snw_vec3_sub(to->points[from->pivot], to[-1].points[from->pivot])), p->up);
}

// A loop is walked from a key where the foot is up, so that a contact across the seam is one contact.
typedef struct key_order {
    int32_t first, period;
} key_order;

static int32_t key_at(key_order order, int32_t step) {
    return order.first + step > order.period ? order.first + step - order.period : order.first + step;
}

static key_order order_keys(const snw_footfalls *falls, int32_t side) {
    key_order order = {0, falls->count - 1};
    for (int32_t k = 1; falls->loops && order.first == 0 && k < falls->count; k++)
        if (!falls->keys[side][k].planted && falls->keys[side][k % order.period + 1].planted)
            order.first = k;
    return order;
}

// Holds the foot from step `start` to `end`, as near as it can be on average to where it is without IK. The offset also
// takes out the height at which the source hovers, as a capture's floor is seldom level.
static void hold_contact(const foot_plan *p, int32_t side, key_order order, int32_t start, int32_t end) {
    leg_key *legs = p->legs[side];
    snw_vec3 offset = {0}, sum = {0};
    for (int32_t step = start + 1; step <= end; step++) {
        offset = snw_vec3_add(offset, pivot_gap(p, side, key_at(order, step)));
        sum = snw_vec3_add(sum, offset);
    }
    offset = snw_vec3_scale(sum, -1 / (float)(end - start + 1));
    for (int32_t step = start; step <= end; step++) {
        int32_t key = key_at(order, step);
        if (step > start)
            offset = snw_vec3_add(offset, pivot_gap(p, side, key));
        legs[key].offset = snw_add_scaled(offset, p->up, -scaled_clearance(p, side, key));
        legs[key].held = true;
    }
}

// Eases the offset from one contact's end to the next one's start.
static void bridge_swings(leg_key *legs, key_order order) {
    for (int32_t start = 0, end; start < order.period; start = end) {
        for (end = start + 1; end < order.period && !legs[key_at(order, end)].held;)
            end++;
        snw_vec3 from = legs[key_at(order, start)].offset, to = legs[key_at(order, end)].offset;
        for (int32_t step = start + 1; step < end; step++)
            legs[key_at(order, step)].offset =
                snw_vec3_lerp(from, to, ease((float)(step - start) / (float)(end - start)));
    }
}

static void plan_slide(const foot_plan *p, int32_t side) {
    key_order order = order_keys(p->falls, side);
    leg_key *legs = p->legs[side];
    for (int32_t start = 0, end; start < order.period; start = end + (end == start)) {
        for (end = start; end < order.period && p->falls->keys[side][key_at(order, end + 1)].planted;)
            end++;
        if (end > start)
            hold_contact(p, side, order, start, end);
    }
    bridge_swings(legs, order);
    if (order.first > 0)
        legs[0].offset = legs[order.period].offset, legs[0].held = legs[order.period].held;
}

// How far the foot must rise for its lowest point to clear the floor as the source's does.
static float foot_rise(const foot_plan *p, int32_t side, int32_t key) {
    const leg_key *leg = &p->legs[side][key];
    float lowest = leg->sole, wanted = scaled_clearance(p, side, key) + snw_vec3_dot(leg->offset, p->up);
    for (int32_t point = 0; point < 2; point++) {
        float clearance = snw_vec3_dot(leg->points[point], p->up) - p->retargeter->target.floors[side][point];
        lowest = SNW_MIN(lowest, clearance);
    }
    return SNW_MAX(wanted, 0) - lowest;
}

// Returns the mean rise of the planted feet, by which the whole body stands too low.
static float plan_heights(const foot_plan *p) {
    double sum = 0;
    int32_t count = 0;
    for (int32_t i = 0; i < 2 * p->falls->count; i++) {
        leg_key *leg = &p->legs[i % 2][i / 2];
        float rise = foot_rise(p, i % 2, i / 2);
        leg->offset = snw_add_scaled(snw_across(leg->offset, p->up), p->up, rise);
        if (leg->held)
            sum += (double)rise, count++;
    }
    return count > 0 ? (float)(sum / count) : 0;
}

// The most that the hips may rise before a planted foot is out of reach.
static float highest_lift(const foot_plan *p, const leg_key *leg) {
    float straight = snw_vec3_distance(leg->hip, leg->points[0]), reach = SNW_MAX(MOST_REACH * leg->length, straight);
    snw_vec3 span = snw_vec3_sub(leg->hip, snw_vec3_add(leg->points[0], leg->offset)), across = snw_across(span, p->up);
    float room = reach * reach - snw_vec3_dot(across, across);
    return leg->held && room > 0 ? sqrtf(room) - snw_vec3_dot(span, p->up) : SNW_MAX_MAGNITUDE;
}

// Lowers the hips around one key by a smooth dip, which wraps around a loop.
static void dip_hips(const snw_footfalls *falls, int32_t key, float lift, float usual, snw_foot_goal *goals) {
    float duration = falls->times[falls->count - 1];
    for (int32_t direction = -1; direction <= 1; direction += 2) {
        float centre = falls->times[key];
        for (int32_t k = key, laps = 0; laps < 2; k += direction) {
            if (k < 0 || k == falls->count) {
                k = k < 0 ? falls->count - 1 : 0;
                centre -= (float)direction * duration;
                laps += falls->loops ? 1 : 2;
            }
            float distance = fabsf(falls->times[k] - centre) / EASING_SECONDS;
            if (distance >= 1 || laps >= 2)
                break;
            goals[k].lift = SNW_MIN(goals[k].lift, lift + (usual - lift) * ease(distance));
        }
    }
}

static void plan_hips(const foot_plan *p, float usual, snw_foot_goal *goals) {
    for (int32_t k = 0; k < p->falls->count; k++)
        goals[k].lift = usual;
    for (int32_t i = 0; i < 2 * p->falls->count; i++) {
        float lift = highest_lift(p, &p->legs[i % 2][i / 2]);
        if (lift < usual)
            dip_hips(p->falls, i / 2, lift, usual, goals);
    }
}

static bool stands_flat(const foot_plan *p, int32_t side, int32_t key) {
    float most = FLAT_HEIGHT * p->retargeter->source.leg_length;
    return p->falls->keys[side][key].planted && source_clearance(p->falls, side, key, 0, p->up) < most &&
           source_clearance(p->falls, side, key, 1, p->up) < most;
}

static snw_vec3 up_within(const snw_matrix *matrix, snw_vec3 up) {
    return snw_quat_rotate(snw_quat_inverse(snw_rotation_of(matrix)), up);
}

// The rest pose of a source without a mesh need not stand flat, so the clip itself must show how its feet do.
static void find_levelling(const foot_plan *p, const snw_clip *clip, snw_pose *from, snw_pose *to,
                           snw_foot_goals *out) {
    const snw_retargeter *r = p->retargeter;
    for (int32_t i = 0; i < 4; i++) {
        int32_t side = i / 2, joint = snw_part(&r->target, side, SNW_FOOT + i % 2);
        bool trusted = !r->by_role || r->source.skeleton->radius[snw_part(&r->source, side, SNW_FOOT)] > 0;
        snw_vec3 sum = {0};
        for (int32_t k = 0; joint != SNW_NONE && !trusted && k < p->falls->count; k++) {
            if (!stands_flat(p, side, k))
                continue;
            snw_clip_sample(clip, p->falls->times[k], from);
            snw_retargeter_apply(r, from, to);
            snw_matrix model = snw_pose_model_matrix(to, joint);
            sum = snw_vec3_add(sum, up_within(&model, p->up));
        }
        snw_vec3 flat = joint != SNW_NONE ? up_within(&r->target.matrices[joint], p->up) : sum;
        out->levelling[side][i % 2] = snw_limit_turn(snw_quat_between(flat, sum), MOST_LEVELLING);
    }
}

static void level_feet(const snw_humanoid *body, const snw_foot_goals *goals, snw_pose *pose) {
    for (int32_t side = 0; side < 2; side++) {
        const int32_t *joints = &body->joints[snw_role(side, SNW_FOOT)];
        snw_matrix before[2] = {snw_pose_model_matrix(pose, joints[0]), snw_pose_model_matrix(pose, joints[1])};
        for (int32_t i = 0; i < 2 && joints[i] != SNW_NONE; i++)
            snw_set_model_rotation(pose, joints[i],
                                   snw_quat_mul(snw_rotation_of(&before[i]), goals->levelling[side][i]));
    }
}

static void read_legs(const foot_plan *p, int32_t key, const snw_matrix *root, snw_pose *pose) {
    snw_pose_model_matrices(pose, pose->scratch);
    for (int32_t side = 0; side < 2; side++) {
        read_leg(&p->retargeter->target, side, pose, root, &p->legs[side][key]);
        p->legs[side][key].sole =
            snw_sole_clearance(p->retargeter, side, pose->scratch) + snw_vec3_dot(snw_matrix_position(root), p->up);
    }
}

bool snw_plan_feet(const snw_retargeter *r, const snw_clip *clip, const snw_footfalls *falls, snw_pose *from,
                   snw_pose *to, snw_arena *arena, snw_foot_goals *out) {
    foot_plan p = {r, falls, {NULL, NULL}, r->target.up};
    out->keys = SNW_NEW(arena, snw_foot_goal, falls->count);
    for (int32_t side = 0; side < 2; side++)
        p.legs[side] = SNW_NEW(arena, leg_key, falls->count);
    if (arena->failed)
        return false;
    find_levelling(&p, clip, from, to, out);
    for (int32_t k = 0; k < falls->count; k++) {
        snw_matrix root = target_root(r, clip, falls->times[k]);
        snw_clip_sample(clip, falls->times[k], from);
        snw_retargeter_apply(r, from, to);
        level_feet(&r->target, out, to);
        read_legs(&p, k, &root, to);
    }
    for (int32_t side = 0; side < 2; side++)
        plan_slide(&p, side);
    plan_hips(&p, plan_heights(&p), out->keys);
    for (int32_t k = 0; k < falls->count; k++) {
        snw_matrix root = target_root(r, clip, falls->times[k]), to_model = snw_inverse_of(&root);
        for (int32_t side = 0; side < 2; side++)
            out->keys[k].ankles[side] =
                snw_matrix_point(&to_model, snw_vec3_add(p.legs[side][k].points[0], p.legs[side][k].offset));
    }
    return true;
}

void snw_reach_foot_goal(const snw_retargeter *r, const snw_foot_goals *goals, int32_t key, snw_pose *pose) {
    const snw_humanoid *body = &r->target;
    const snw_foot_goal *goal = &goals->keys[key];
    level_feet(body, goals, pose);
    snw_move_joint(pose, body->joints[SNW_HIPS], snw_vec3_scale(body->up, goal->lift));
    for (int32_t side = 0; side < 2; side++) {
        const int32_t *leg = &body->joints[snw_role(side, SNW_UPPER_LEG)];
        // The knee points to the thigh's front even where the animation locks it straight.
        snw_matrix to_thigh = snw_inverse_of(&body->matrices[leg[0]]);
        snw_vec3 front = snw_matrix_vector(&to_thigh, snw_quat_rotate(body->frames[leg[0]], body->front));
        snw_two_bone limb = {.root = leg[0], .middle = leg[1], .end = leg[2], .keep_end_rotation = true, .bend = front};
        snw_ik_two_bone(pose, &limb, goal->ankles[side], 1);
    }
}
