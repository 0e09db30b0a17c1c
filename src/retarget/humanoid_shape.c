// Finding limbs without names: they are the pairs of like branches that leave one joint.
#include "retarget/humanoid.h"

enum { LONGEST_CHILDREN = 6, LIMB_JOINTS = 3 };

// As shares of a branch's length: how long its twin must be, how far a leg must drop from its start to its tip, and how
// far over the legs an arm must start.
#define LEAST_TWIN_LENGTH 0.9f
#define LEAST_LEG_DROP 0.4f
#define LEAST_ARM_RISE 0.1f

// The longest way down from a joint.
typedef struct branch {
    float length; // with the bone above the joint
    int32_t joint_count;
    int32_t tip;
    int32_t children[LONGEST_CHILDREN]; // longest first
    int32_t child_count;
} branch;

typedef struct shape_search {
    const snw_skeleton *skeleton;
    branch *branches; // by joint
} shape_search;

// The joints that two like branches start at, or SNW_NONE.
typedef struct branch_pair {
    int32_t starts[2];
} branch_pair;

static float bone_above(const snw_skeleton *skeleton, int32_t joint) {
    return snw_rest_distance(skeleton, joint, snw_parent_of(skeleton, joint));
}

// One step of an insertion sort, in which the shortest may fall off the end.
static void add_child(branch *branches, int32_t parent, int32_t child) {
    branch *b = &branches[parent];
    int32_t at = b->child_count;
    b->child_count = SNW_MIN(at + 1, LONGEST_CHILDREN);
    for (; at > 0 && branches[b->children[at - 1]].length < branches[child].length; at--)
        if (at < LONGEST_CHILDREN)
            b->children[at] = b->children[at - 1];
    if (at < LONGEST_CHILDREN)
        b->children[at] = child;
}

static void measure_branches(const shape_search *s) {
    for (int32_t j = s->skeleton->data.joint_count - 1; j >= 0; j--) {
        branch *own = &s->branches[j];
        branch below = {.tip = j};
        if (own->child_count > 0)
            below = s->branches[own->children[0]];
        own->joint_count = below.joint_count + 1;
        own->tip = below.tip;
        int32_t parent = snw_parent_of(s->skeleton, j);
        if (parent != SNW_NONE) {
            own->length = below.length + bone_above(s->skeleton, j);
            add_child(s->branches, parent, j);
        }
    }
}

static bool are_alike(const branch *longer, const branch *shorter) {
    if (longer->joint_count < LIMB_JOINTS || longer->joint_count != shorter->joint_count)
        return false;
    return shorter->length > LEAST_TWIN_LENGTH * longer->length;
}

#define NO_SCORE (-SNW_MAX_MAGNITUDE)

// Legs drop far, and end low.
static float score_as_leg(const shape_search *s, int32_t start) {
    float tip_height = snw_rest_height(s->skeleton, s->branches[start].tip);
    float drop = snw_rest_height(s->skeleton, start) - tip_height;
    return drop > LEAST_LEG_DROP * s->branches[start].length ? drop - tip_height : NO_SCORE;
}

// Arms are long, and start over the legs.
static float score_as_arm(const shape_search *s, int32_t start, const branch_pair *legs) {
    float length = s->branches[start].length;
    float least_height = snw_rest_height(s->skeleton, legs->starts[0]) + LEAST_ARM_RISE * length;
    return snw_rest_height(s->skeleton, start) > least_height ? length : NO_SCORE;
}

// Finds the arms if it is given the legs, and the legs if that is NULL.
static branch_pair best_pair(const shape_search *s, const branch_pair *legs) {
    branch_pair best = {.starts = {SNW_NONE, SNW_NONE}};
    float best_score = NO_SCORE;
    for (int32_t j = 0; j < s->skeleton->data.joint_count; j++) {
        const branch *fork = &s->branches[j];
        for (int32_t first = 0; first < fork->child_count; first++) {
            for (int32_t second = first + 1; second < fork->child_count; second++) {
                int32_t a = fork->children[first];
                int32_t b = fork->children[second];
                if (!are_alike(&s->branches[a], &s->branches[b]))
                    continue;
                float score = legs ? score_as_arm(s, a, legs) : score_as_leg(s, a);
                if (score > best_score) {
                    best = (branch_pair){.starts = {a, b}};
                    best_score = score;
                }
            }
        }
    }
    return best;
}

// The limb proper is the longest two bones in a row. A branch may also have a shoulder before them, and fingers after.
static snw_limb pick_limb(const shape_search *s, int32_t start) {
    const branch *branches = s->branches;
    snw_limb best = {0};
    float best_product = -1;
    for (int32_t root = start; branches[root].joint_count >= LIMB_JOINTS; root = branches[root].children[0]) {
        int32_t middle = branches[root].children[0];
        int32_t end = branches[middle].children[0];
        float product = bone_above(s->skeleton, middle) * bone_above(s->skeleton, end);
        if (product > best_product) {
            best = (snw_limb){.root = root, .middle = middle, .end = end};
            best_product = product;
        }
    }
    return best;
}

// Feet point forward. Without any, a slight bias toward the axes' own front decides.
static snw_vec3 left_of_legs(const shape_search *s, const branch_pair *legs) {
    snw_axes axes = s->skeleton->data.axes;
    snw_vec3 front = snw_vec3_scale(snw_front_vector(axes), 1e-3f * s->branches[legs->starts[0]].length);
    for (int32_t i = 0; i < 2; i++) {
        int32_t ankle = pick_limb(s, legs->starts[i]).end;
        snw_vec3 tip = snw_rest_position(s->skeleton, s->branches[ankle].tip);
        front = snw_vec3_add(front, snw_vec3_sub(tip, snw_rest_position(s->skeleton, ankle)));
    }
    return snw_left_vector(axes, front);
}

static void assign_pair(const shape_search *s, const branch_pair *pair, int32_t first_part, snw_vec3 left,
                        snw_humanoid *body) {
    bool has_named_limb =
        snw_part(body, SNW_LEFT, first_part) != SNW_NONE || snw_part(body, SNW_RIGHT, first_part) != SNW_NONE;
    if (has_named_limb || pair->starts[0] == SNW_NONE)
        return;
    snw_limb first = pick_limb(s, pair->starts[0]);
    snw_limb second = pick_limb(s, pair->starts[1]);
    snw_vec3 across =
        snw_vec3_sub(snw_rest_position(s->skeleton, first.root), snw_rest_position(s->skeleton, second.root));
    int32_t first_side = snw_vec3_dot(across, left) > 0 ? SNW_LEFT : SNW_RIGHT;
    snw_set_limb(body, first_side, first_part, first);
    snw_set_limb(body, 1 - first_side, first_part, second);
}

bool snw_find_limbs_by_shape(snw_humanoid *body, snw_arena *arena) {
    const shape_search s = {.skeleton = body->skeleton,
                            .branches = SNW_NEW(arena, branch, body->skeleton->data.joint_count)};
    if (!s.branches)
        return false;
    measure_branches(&s);
    branch_pair legs = best_pair(&s, NULL);
    if (legs.starts[0] == SNW_NONE)
        return true;
    branch_pair arms = best_pair(&s, &legs);
    snw_vec3 left = left_of_legs(&s, &legs);
    assign_pair(&s, &legs, SNW_UPPER_LEG, left, body);
    assign_pair(&s, &arms, SNW_UPPER_ARM, left, body);
    return true;
}
