// Finding limbs without names: they are the pairs of like branches that leave one joint.
#include "retarget/humanoid.h"

enum { LONGEST_CHILDREN = 6 };

// The longest way down from a joint.
typedef struct branch {
    float length;
    int32_t joint_count, tip;
    int32_t children[LONGEST_CHILDREN], child_count; // longest first
} branch;

typedef struct limb_pair {
    int32_t first[2];
    float score;
} limb_pair;

static float bone_above(const snw_skeleton *skeleton, int32_t joint) {
    return snw_vec3_distance(snw_rest_position(skeleton, joint),
                             snw_rest_position(skeleton, snw_parent_of(skeleton, joint)));
}

static void rank_child(branch *branches, int32_t parent, int32_t child) {
    branch *b = &branches[parent];
    int32_t at = b->child_count;
    b->child_count = SNW_MIN(at + 1, LONGEST_CHILDREN);
    for (; at > 0 && branches[b->children[at - 1]].length < branches[child].length; at--)
        if (at < LONGEST_CHILDREN)
            b->children[at] = b->children[at - 1];
    if (at < LONGEST_CHILDREN)
        b->children[at] = child;
}

static void measure_branches(const snw_skeleton *skeleton, branch *branches) {
    for (int32_t j = skeleton->data.joint_count - 1; j >= 0; j--) {
        branch *b = &branches[j];
        const branch *longest = b->child_count ? &branches[b->children[0]] : &(branch){.tip = j};
        b->joint_count = longest->joint_count + 1;
        b->tip = longest->tip;
        if (snw_parent_of(skeleton, j) != SNW_NONE) {
            b->length = longest->length + bone_above(skeleton, j);
            rank_child(branches, snw_parent_of(skeleton, j), j);
        }
    }
}

static bool are_alike(const branch *a, const branch *b) {
    return a->joint_count >= 3 && a->joint_count == b->joint_count && b->length > 0.9f * a->length;
}

static float rest_height(const snw_skeleton *skeleton, int32_t joint) {
    return snw_vec3_dot(snw_rest_position(skeleton, joint), snw_up_vector(skeleton->data.axes));
}

// Legs are the long pair that reaches lowest. Arms are the longest pair that starts over `legs`.
static limb_pair best_pair(const snw_skeleton *skeleton, const branch *branches, const limb_pair *legs) {
    limb_pair best = {{SNW_NONE, SNW_NONE}, -SNW_MAX_MAGNITUDE};
    for (const branch *fork = branches; fork < branches + skeleton->data.joint_count; fork++) {
        for (int32_t i = 0; i < fork->child_count * fork->child_count; i++) {
            int32_t first = i / fork->child_count, second = i % fork->child_count;
            int32_t a = fork->children[first], b = fork->children[second];
            if (first >= second || !are_alike(&branches[a], &branches[b]))
                continue;
            float drop = rest_height(skeleton, a) - rest_height(skeleton, branches[a].tip);
            float score = legs ? branches[a].length : drop - rest_height(skeleton, branches[a].tip);
            bool fits = legs ? rest_height(skeleton, a) > rest_height(skeleton, legs->first[0]) + 0.1f * score
                             : drop > 0.4f * branches[a].length;
            if (fits && score > best.score)
                best = (limb_pair){{a, b}, score};
        }
    }
    return best;
}

// The limb proper is the longest two bones in a row.
static void pick_limb(const snw_skeleton *skeleton, const branch *branches, int32_t joint, int32_t *limb) {
    for (float best = -1; branches[joint].joint_count >= 3; joint = branches[joint].children[0]) {
        int32_t middle = branches[joint].children[0], end = branches[middle].children[0];
        float upper = bone_above(skeleton, middle), lower = bone_above(skeleton, end);
        if (upper * lower > best)
            best = upper * lower, limb[0] = joint, limb[1] = middle, limb[2] = end;
    }
}

// Feet point forward. Without any, the character is taken to face front.
static snw_vec3 left_of_legs(const snw_skeleton *skeleton, const branch *branches, const limb_pair *legs) {
    snw_axes axes = skeleton->data.axes;
    snw_vec3 front = snw_vec3_scale(snw_front_vector(axes), 1e-3f * branches[legs->first[0]].length);
    for (int32_t i = 0; i < 2; i++) {
        int32_t limb[3] = {0};
        pick_limb(skeleton, branches, legs->first[i], limb);
        front = snw_vec3_add(front, snw_vec3_sub(snw_rest_position(skeleton, branches[limb[2]].tip),
                                                 snw_rest_position(skeleton, limb[2])));
    }
    return snw_left_vector(axes, front);
}

static void assign_pair(snw_humanoid *body, const branch *branches, const limb_pair *pair, int32_t part,
                        snw_vec3 left) {
    const snw_skeleton *skeleton = body->skeleton;
    if (pair->first[0] == SNW_NONE || snw_part(body, SNW_LEFT, part) >= 0 || snw_part(body, SNW_RIGHT, part) >= 0)
        return;
    int32_t limbs[2][3] = {{0}};
    for (int32_t i = 0; i < 2; i++)
        pick_limb(skeleton, branches, pair->first[i], limbs[i]);
    snw_vec3 across = snw_vec3_sub(snw_rest_position(skeleton, limbs[0][0]), snw_rest_position(skeleton, limbs[1][0]));
    int32_t first_side = snw_vec3_dot(across, left) > 0 ? SNW_LEFT : SNW_RIGHT;
    for (int32_t i = 0; i < 3; i++) {
        body->joints[snw_role(first_side, part + i)] = limbs[0][i];
        body->joints[snw_role(1 - first_side, part + i)] = limbs[1][i];
    }
}

bool snw_find_limbs_by_shape(snw_humanoid *body, snw_arena *arena) {
    const snw_skeleton *skeleton = body->skeleton;
    branch *branches = SNW_NEW(arena, branch, skeleton->data.joint_count);
    if (!branches)
        return false;
    measure_branches(skeleton, branches);
    limb_pair legs = best_pair(skeleton, branches, NULL);
    if (legs.first[0] == SNW_NONE)
        return true;
    limb_pair arms = best_pair(skeleton, branches, &legs);
    snw_vec3 left = left_of_legs(skeleton, branches, &legs);
    assign_pair(body, branches, &legs, SNW_UPPER_LEG, left);
    assign_pair(body, branches, &arms, SNW_UPPER_ARM, left);
    return true;
}
