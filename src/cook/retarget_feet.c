// Keeping contacts on other legs. A planted foot's pivot moves as the source's does, scaled; the foot clears the floor
// as the source's does; and the hips come down wherever a leg would not reach.
//
// Unlike foot planting at run time, this sees the whole clip. So it can centre each correction on its contact, and
// begin to ease toward one before the foot lands.
#include "cook/retarget_feet.h"

#include "pose/motion.h"

#define MOST_REACH 0.995f    // of a leg's length, as a knee snaps when it straightens fully
#define EASING_SECONDS 0.15f // over which the hips go down before a key that needs it, and up after
#define FLAT_HEIGHT 0.015f   // of a leg's length: a planted foot is flat if both its points are this near their floors
#define SWING_HEIGHT 0.03f   // of a leg's length: the most that a sole is lifted for its own sake
#define LOWEST_STANCE 0.4f   // of a leg's length: a hip that is this far over its ankle stands on it
#define MOST_LEVELLING 0.45f // radians

enum { LEVELLING_KEYS = 64 }; // at most about this many show how a foot lies

// The target's leg at one key before IK, with root motion applied.
typedef struct leg_key {
    snw_vec3 hip;
    snw_vec3 points[SNW_FOOT_POINTS];
    float length;
    float sole;      // its height over the ground
    snw_vec3 offset; // from its ankle to the goal
    bool is_held;
} leg_key;

typedef struct goal_search {
    const snw_retargeter *retargeter;
    const snw_clip *clip;
    const snw_footfalls *falls; // the source's
    snw_pose *from, *to;
    leg_key *legs[2]; // by side and key
    snw_vec3 up;
} goal_search;

static void retarget_key(const goal_search *s, int32_t key) {
    snw_clip_sample(s->clip, s->falls->times[key], s->from);
    snw_retarget_body(s->retargeter, s->from, s->to);
}

static snw_matrix target_root(const goal_search *s, int32_t key) {
    snw_motion motion = snw_clip_root_motion(s->clip, s->falls->times[key]);
    return snw_motion_matrix(snw_retargeter_motion(s->retargeter, motion), s->retargeter->target.skeleton->data.axes);
}

// How high the source's foot is, at the target's size.
static float scaled_clearance(const goal_search *s, int32_t side, int32_t key) {
    float lowest = SNW_MAX_MAGNITUDE;
    for (int32_t point = snw_first_ground_point(&s->retargeter->source); point < SNW_FOOT_POINTS; point++)
        lowest = SNW_MIN(lowest, snw_foot_clearance(s->falls, side, key, point, s->up));
    return lowest * s->retargeter->ratio;
}

// Levelling

static bool stands_flat(const goal_search *s, int32_t side, int32_t key) {
    if (!s->falls->keys[side][key].is_planted)
        return false;
    float highest = FLAT_HEIGHT * s->retargeter->source.leg_length;
    return snw_foot_clearance(s->falls, side, key, SNW_AT_ANKLE, s->up) < highest &&
           snw_foot_clearance(s->falls, side, key, SNW_AT_TOES, s->up) < highest;
}

static snw_vec3 up_within(const snw_matrix *matrix, snw_vec3 up) {
    return snw_quat_rotate(snw_quat_inverse(snw_rotation_of(matrix)), up);
}

// The foot, or the toes, which may be SNW_NONE.
static int32_t joint_at_point(const snw_humanoid *body, int32_t side, int32_t point) {
    return snw_part(body, side, point == SNW_AT_ANKLE ? SNW_FOOT : SNW_TOES);
}

// The rest pose of a source without a mesh need not stand flat, so the clip itself must show how its feet do. Rigs that
// go by name have been found to stand alike, if the source stands at all.
static bool needs_levelling(const snw_retargeter *r, int32_t side) {
    int32_t foot = snw_part(&r->source, side, SNW_FOOT);
    if (foot == SNW_NONE || r->is_own_rig)
        return false;
    return r->by_role ? r->source.skeleton->radius[foot] == 0 : !r->source.is_level;
}

static snw_quat find_levelling(const goal_search *s, int32_t side, int32_t point) {
    const snw_retargeter *r = s->retargeter;
    int32_t joint = joint_at_point(&r->target, side, point);
    if (joint == SNW_NONE || !needs_levelling(r, side))
        return snw_quat_identity();
    int32_t flat_count = 0;
    for (int32_t k = 0; k < s->falls->count; k++)
        flat_count += stands_flat(s, side, k);
    int32_t stride = flat_count / LEVELLING_KEYS + 1;
    snw_vec3 usual_up = {0};
    for (int32_t k = 0, seen = 0; k < s->falls->count; k++) {
        if (!stands_flat(s, side, k) || seen++ % stride != 0)
            continue;
        retarget_key(s, k);
        snw_matrix model = snw_pose_model_matrix(s->to, joint);
        usual_up = snw_vec3_add(usual_up, up_within(&model, s->up));
    }
    snw_vec3 flat_up = up_within(&r->target.matrices[joint], s->up);
    return snw_limit_turn(snw_quat_between(flat_up, usual_up), MOST_LEVELLING);
}

void snw_level_feet(const snw_retargeter *r, const snw_foot_goals *goals, snw_pose *pose) {
    const snw_humanoid *body = &r->target;
    for (int32_t side = 0; side < 2; side++) {
        if (!needs_levelling(r, side))
            continue;
        // Both are read first, since turning the foot turns the toes.
        snw_matrix before[SNW_FOOT_POINTS];
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++)
            before[point] = snw_pose_model_matrix(pose, joint_at_point(body, side, point));
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++) {
            int32_t joint = joint_at_point(body, side, point);
            if (joint == SNW_NONE)
                continue;
            snw_quat level = snw_quat_mul(snw_rotation_of(&before[point]), goals->levelling[side][point]);
            snw_set_model_rotation(pose, joint, level);
        }
    }
}

static void read_legs(const goal_search *s, int32_t key) {
    const snw_humanoid *body = &s->retargeter->target;
    snw_matrix root = target_root(s, key);
    snw_pose_model_matrices(s->to, s->to->scratch);
    for (int32_t side = 0; side < 2; side++) {
        snw_limb joints = snw_get_limb(body, side, SNW_UPPER_LEG);
        leg_key *leg = &s->legs[side][key];
        const snw_matrix *matrices = s->to->scratch;
        leg->hip = snw_matrix_point(&root, snw_matrix_position(&matrices[joints.root]));
        snw_vec3 knee = leg->hip;
        if (joints.middle != SNW_NONE)
            knee = snw_matrix_point(&root, snw_matrix_position(&matrices[joints.middle]));
        snw_read_foot(body, side, s->to, &root, leg->points);
        leg->length = snw_vec3_distance(leg->hip, knee) + snw_vec3_distance(knee, leg->points[SNW_AT_ANKLE]);
        const snw_flesh_region *sole = &s->retargeter->target_flesh.regions[SNW_LEFT_SOLE + side];
        float root_height = snw_vec3_dot(snw_matrix_position(&root), s->up);
        leg->sole = snw_region_height(sole, matrices, s->up, SNW_MAX_MAGNITUDE) + root_height;
    }
}

// Along the ground

// The keys are walked in steps from 0 to `last`. A loop's walk starts at a key where the foot is about to land, and
// wraps from its last key to its second, so that a contact across the seam is one contact.
typedef struct key_walk {
    int32_t first_key;
    int32_t last;
} key_walk;

static int32_t key_at(key_walk walk, int32_t step) {
    int32_t key = walk.first_key + step;
    return key > walk.last ? key - walk.last : key;
}

static key_walk choose_walk(const snw_footfalls *falls, int32_t side) {
    int32_t last = falls->count - 1;
    if (falls->loops) {
        for (int32_t k = 1; k <= last; k++) {
            int32_t next = k < last ? k + 1 : 1;
            if (!falls->keys[side][k].is_planted && falls->keys[side][next].is_planted)
                return (key_walk){.first_key = k, .last = last};
        }
    }
    return (key_walk){.first_key = 0, .last = last};
}

// How much further than the target's pivot the source's moves, from the key before.
static snw_vec3 pivot_gap(const goal_search *s, int32_t side, int32_t key) {
    const snw_foot_key *source = s->falls->keys[side];
    const leg_key *target = s->legs[side];
    int32_t pivot = source[key].pivot;
    snw_motion source_move = {.translation = snw_vec3_sub(source[key].points[pivot], source[key - 1].points[pivot])};
    snw_vec3 wanted = snw_retargeter_motion(s->retargeter, source_move).translation;
    snw_vec3 target_move = snw_vec3_sub(target[key].points[pivot], target[key - 1].points[pivot]);
    return snw_across(snw_vec3_sub(wanted, target_move), s->up);
}

// Holds the foot from step `start` to `end`, as near as it can be on average to where it is without IK. The offset also
// takes out the height at which the source hovers, as a capture's floor is seldom level.
static void hold_contact(const goal_search *s, int32_t side, key_walk walk, int32_t start, int32_t end) {
    snw_vec3 offset = {0};
    snw_vec3 sum = {0};
    for (int32_t step = start + 1; step <= end; step++) {
        offset = snw_vec3_add(offset, pivot_gap(s, side, key_at(walk, step)));
        sum = snw_vec3_add(sum, offset);
    }
    offset = snw_vec3_scale(sum, -1 / (float)(end - start + 1));
    for (int32_t step = start; step <= end; step++) {
        int32_t key = key_at(walk, step);
        if (step > start)
            offset = snw_vec3_add(offset, pivot_gap(s, side, key));
        s->legs[side][key].offset = snw_add_scaled(offset, s->up, -scaled_clearance(s, side, key));
        s->legs[side][key].is_held = true;
    }
}

static void hold_contacts(const goal_search *s, int32_t side, key_walk walk) {
    int32_t start = 0;
    while (start < walk.last) {
        int32_t end = start;
        while (end < walk.last && s->falls->keys[side][key_at(walk, end + 1)].is_planted)
            end++;
        if (end > start)
            hold_contact(s, side, walk, start, end);
        start = end + 1; // the foot is up over that step
    }
}

// Eases the offset from one contact's end to the next one's start.
static void bridge_swings(leg_key *legs, key_walk walk) {
    int32_t start = 0;
    while (start < walk.last) {
        int32_t end = start + 1;
        while (end < walk.last && !legs[key_at(walk, end)].is_held)
            end++;
        snw_vec3 from = legs[key_at(walk, start)].offset;
        snw_vec3 to = legs[key_at(walk, end)].offset;
        for (int32_t step = start + 1; step < end; step++) {
            float u = (float)(step - start) / (float)(end - start);
            legs[key_at(walk, step)].offset = snw_vec3_lerp(from, to, snw_smoothstep(u));
        }
        start = end;
    }
}

static void remove_slide(const goal_search *s, int32_t side) {
    key_walk walk = choose_walk(s->falls, side);
    leg_key *legs = s->legs[side];
    hold_contacts(s, side, walk);
    bridge_swings(legs, walk);
    if (walk.first_key > 0) { // the walk passed over key 0, which in a loop is the last one again
        legs[0].offset = legs[walk.last].offset;
        legs[0].is_held = legs[walk.last].is_held;
    }
}

// Heights

// How far the foot must rise to clear the floor as the source's does. A sole that hangs lower than the joints need only
// stay out of the floor, or big feet would be lifted all through the swing.
static float foot_rise(const goal_search *s, int32_t side, int32_t key) {
    const snw_humanoid *body = &s->retargeter->target;
    const leg_key *leg = &s->legs[side][key];
    float wanted = SNW_MAX(scaled_clearance(s, side, key) + snw_vec3_dot(leg->offset, s->up), 0);
    float lowest = SNW_MAX_MAGNITUDE;
    for (int32_t point = snw_first_ground_point(body); point < SNW_FOOT_POINTS; point++)
        lowest = SNW_MIN(lowest, snw_vec3_dot(leg->points[point], s->up) - body->floors[side][point]);
    float swing_height = SWING_HEIGHT * body->leg_length;
    float for_sole = SNW_MIN(wanted, swing_height) - leg->sole;
    float for_joints = wanted - lowest;
    // A paw's last joint with a role may be well up the leg, so near the floor only its mesh can say where it is.
    if (body->is_creature && s->retargeter->target_flesh.regions[SNW_LEFT_SOLE + side].is_from_mesh)
        for_joints = for_sole + (for_joints - for_sole) * snw_smoothstep(SNW_MIN(wanted / (4 * swing_height), 1));
    return SNW_MAX(for_sole, for_joints);
}

typedef struct mean_rise {
    double sum;
    int32_t count;
} mean_rise;

// Returns the mean rise of the planted feet, by which the whole body stands too low. Those of a body that lies down
// count only if it never stands, as they rise by the thickness of its calves.
static float raise_feet(const goal_search *s) {
    mean_rise standing = {0};
    mean_rise lying = {0};
    for (int32_t k = 0; k < s->falls->count; k++) {
        for (int32_t side = 0; side < 2; side++) {
            leg_key *leg = &s->legs[side][k];
            float rise = foot_rise(s, side, k);
            leg->offset = snw_add_scaled(snw_across(leg->offset, s->up), s->up, rise);
            if (!leg->is_held)
                continue;
            float height = snw_vec3_dot(snw_vec3_sub(leg->hip, leg->points[SNW_AT_ANKLE]), s->up);
            mean_rise *mean = height > LOWEST_STANCE * leg->length ? &standing : &lying;
            mean->sum += (double)rise;
            mean->count++;
        }
    }
    mean_rise mean = standing.count > 0 ? standing : lying;
    return mean.count > 0 ? (float)(mean.sum / mean.count) : 0;
}

static snw_vec3 ankle_goal(const leg_key *leg) {
    return snw_vec3_add(leg->points[SNW_AT_ANKLE], leg->offset);
}

// The most that the hips may rise before a planted foot is out of reach. Vast if no height would help.
static float highest_lift(const goal_search *s, const leg_key *leg) {
    if (!leg->is_held)
        return SNW_MAX_MAGNITUDE;
    float animated_reach = snw_vec3_distance(leg->hip, leg->points[SNW_AT_ANKLE]);
    float reach = SNW_MAX(MOST_REACH * leg->length, animated_reach);
    snw_vec3 goal_to_hip = snw_vec3_sub(leg->hip, ankle_goal(leg));
    float upright_squared = reach * reach - snw_length_squared(snw_across(goal_to_hip, s->up));
    if (!(upright_squared > 0))
        return SNW_MAX_MAGNITUDE;
    return sqrtf(upright_squared) - snw_vec3_dot(goal_to_hip, s->up);
}

// Lowers the hips to `lift` at one key, and eases them back to `usual` over the keys on one side of it. `direction` is
// 1 or -1. In a loop the dip may go round the seam, once.
static void dip_hips(const snw_footfalls *falls, int32_t key, int32_t direction, float lift, float usual,
                     snw_foot_goal *goals) {
    int32_t last = falls->count - 1;
    float centre = falls->times[key];
    bool may_wrap = falls->loops;
    for (int32_t k = key;; k += direction) {
        if (k < 0 || k > last) {
            if (!may_wrap)
                return;
            may_wrap = false;
            k = k < 0 ? last : 0;
            centre -= (float)direction * falls->times[last];
        }
        float distance = fabsf(falls->times[k] - centre) / EASING_SECONDS;
        if (distance >= 1)
            return;
        float dipped = lift + (usual - lift) * snw_smoothstep(distance);
        goals[k].lift = SNW_MIN(goals[k].lift, dipped);
    }
}

static void lift_hips(const goal_search *s, float usual, snw_foot_goal *goals) {
    for (int32_t k = 0; k < s->falls->count; k++)
        goals[k].lift = usual;
    for (int32_t k = 0; k < s->falls->count; k++) {
        for (int32_t side = 0; side < 2; side++) {
            float lift = highest_lift(s, &s->legs[side][k]);
            if (lift < usual) {
                dip_hips(s->falls, k, -1, lift, usual, goals);
                dip_hips(s->falls, k, 1, lift, usual, goals);
            }
        }
    }
}

// Legs without knees cannot take up any difference, so the body rides on whichever foot is lower.
static void ride_on_feet(const goal_search *s, snw_foot_goal *goals) {
    for (int32_t k = 0; k < s->falls->count; k++) {
        float left = snw_vec3_dot(s->legs[SNW_LEFT][k].offset, s->up);
        float right = snw_vec3_dot(s->legs[SNW_RIGHT][k].offset, s->up);
        goals[k].lift = SNW_MAX(left, right);
    }
}

bool snw_find_foot_goals(const snw_retargeter *r, const snw_clip *clip, const snw_footfalls *falls, snw_pose *from,
                         snw_pose *to, snw_arena *arena, snw_foot_goals *out) {
    goal_search s = {.retargeter = r, .clip = clip, .falls = falls, .from = from, .to = to, .up = r->target.up};
    out->keys = SNW_NEW(arena, snw_foot_goal, falls->count);
    for (int32_t side = 0; side < 2; side++)
        s.legs[side] = SNW_NEW(arena, leg_key, falls->count);
    if (arena->failed)
        return false;
    for (int32_t side = 0; side < 2; side++)
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++)
            out->levelling[side][point] = find_levelling(&s, side, point);
    for (int32_t k = 0; k < falls->count; k++) {
        retarget_key(&s, k);
        snw_level_feet(r, out, to);
        read_legs(&s, k);
    }
    for (int32_t side = 0; side < 2; side++)
        remove_slide(&s, side);
    float usual_lift = raise_feet(&s);
    if (snw_has_both(&r->target, SNW_LOWER_LEG))
        lift_hips(&s, usual_lift, out->keys);
    else
        ride_on_feet(&s, out->keys);
    for (int32_t k = 0; k < falls->count; k++) {
        snw_matrix root = target_root(&s, k);
        snw_matrix to_model = snw_inverse_of(&root);
        for (int32_t side = 0; side < 2; side++)
            out->keys[k].ankles[side] = snw_matrix_point(&to_model, ankle_goal(&s.legs[side][k]));
    }
    return true;
}
