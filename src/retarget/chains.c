// Two creatures have more than a humanoid's roles: tails, ears, wings, further legs, and the bones of a paw. Those are
// paired as chains, by where they start and which way they go, and then joint for joint along their length.
#include "retarget/retarget.h"

#include "pose/pose.h"
#include "retarget/survey.h"

#include <string.h>

enum { MOST_CHAINS = 64, MOST_CHAIN_JOINTS = 64 };

// Two chains are alike above this, on a scale where the cosine of the angle between them is the most.
#define LEAST_LIKENESS 0.0f

// The longest way down from a joint that leaves the roles. Its measures are those of a body of one size and facing.
typedef struct body_chain {
    int32_t start;
    int32_t anchor; // the role that it hangs from, with the hips for all of the trunk
    int32_t side;   // or SNW_NONE
    snw_vec3 direction;
    float along; // where it starts, from 0 at the hind legs to 1 at the forelegs
    float length;
    snw_name_parts name;
    bool is_paired;
} body_chain;

typedef struct chain_list {
    const snw_humanoid *body;
    snw_survey survey;
    body_chain chains[MOST_CHAINS];
    int32_t count;
} chain_list;

static snw_vec3 facing_place(const snw_humanoid *body, int32_t joint) {
    snw_quat to_front = snw_quat_from_axis_angle(body->up, -body->facing);
    return snw_quat_rotate(to_front, snw_matrix_position(&body->matrices[joint]));
}

// By joint: the role that it is or hangs from, or SNW_NONE. `leads_to_role` is set for those that are above one too.
static void find_anchors(const snw_humanoid *body, int32_t *anchors, bool *leads_to_role) {
    const snw_skeleton *skeleton = body->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        anchors[j] = snw_role_of_joint(body, j);
        for (int32_t above = j; anchors[j] != SNW_NONE && above != SNW_NONE; above = snw_parent_of(skeleton, above))
            leads_to_role[above] = true;
        if (anchors[j] == SNW_CHEST || anchors[j] == SNW_NECK)
            anchors[j] = SNW_HIPS;
        if (anchors[j] == SNW_NONE && parent != SNW_NONE)
            anchors[j] = anchors[parent];
    }
}

static body_chain measure_chain(const chain_list *list, int32_t start, int32_t anchor) {
    const snw_humanoid *body = list->body;
    const snw_joint_facts *own = &list->survey.joints[start];
    snw_vec3 place = facing_place(body, start);
    snw_vec3 tip = facing_place(body, own->tip);
    snw_vec3 hip = facing_place(body, snw_part(body, SNW_LEFT, SNW_UPPER_LEG));
    snw_vec3 shoulder = facing_place(body, snw_part(body, SNW_LEFT, SNW_UPPER_ARM));
    float back = SNW_MAX(snw_vec3_distance(hip, shoulder), body->leg_length);
    body_chain chain = {.start = start,
                        .anchor = anchor,
                        .side = SNW_NONE,
                        .name = snw_split_name(snw_surveyed_name(&list->survey, start)),
                        .direction = snw_direction(place, tip),
                        .along = snw_vec3_dot(snw_vec3_sub(place, hip), body->front) / back,
                        .length = own->reach / body->leg_length};
    if (own->twin != SNW_NONE) {
        snw_vec3 from_twin = snw_vec3_sub(tip, facing_place(body, list->survey.joints[own->twin].tip));
        chain.side = snw_vec3_dot(from_twin, body->left) > 0 ? SNW_LEFT : SNW_RIGHT;
    }
    return chain;
}

// A jaw and a nose are too much alike to be told apart, so a head gives only what comes in pairs.
static bool starts_chain(const snw_survey *s, int32_t joint, int32_t anchor) {
    const snw_joint_facts *own = &s->joints[joint];
    if (anchor == SNW_NONE || own->reach == 0 || own->name.is_helper || snw_is_bare(s, joint))
        return false;
    return anchor != SNW_HEAD || own->twin != SNW_NONE;
}

static bool list_chains(chain_list *list, const snw_humanoid *body, snw_arena *arena) {
    list->body = body;
    int32_t *anchors = SNW_NEW(arena, int32_t, body->skeleton->data.joint_count);
    bool *leads_to_role = SNW_NEW(arena, bool, body->skeleton->data.joint_count);
    if (arena->failed || !snw_survey_rig(&list->survey, body->skeleton, &(snw_witnesses){0}, arena))
        return false;
    find_anchors(body, anchors, leads_to_role);
    for (int32_t j = 0; j < list->survey.count && list->count < MOST_CHAINS; j++) {
        int32_t parent = list->survey.joints[j].parent;
        bool leaves_roles = parent != SNW_NONE && leads_to_role[parent] && !leads_to_role[j];
        if (leaves_roles && starts_chain(&list->survey, j, anchors[j]))
            list->chains[list->count++] = measure_chain(list, j, anchors[j]);
    }
    return true;
}

static float chain_likeness(const body_chain *a, const body_chain *b) {
    if (a->is_paired || b->is_paired || a->anchor != b->anchor || a->side != b->side)
        return LEAST_LIKENESS;
    float likeness = snw_vec3_dot(a->direction, b->direction);
    likeness -= (1 - SNW_MIN(a->length, b->length) / SNW_MAX(a->length, b->length)) / 2;
    if (a->name.word[0] && strcmp(a->name.word, b->name.word) == 0) // one tail may curl up, and another hang down
        likeness += 1;
    return a->anchor == SNW_HIPS ? likeness - fabsf(a->along - b->along) : likeness;
}

// The joint whose bone lies at a share of a chain's length.
static int32_t joint_along(const snw_survey *s, int32_t start, float share) {
    const float past_rounding = 1.001f; // so that twins choose alike where a share falls on a joint
    float left_over = (1 - share) * s->joints[start].reach * past_rounding;
    int32_t joint = start;
    while (s->joints[s->joints[joint].heir].reach > left_over && s->joints[s->joints[joint].heir].heir != SNW_NONE)
        joint = s->joints[joint].heir;
    return joint;
}

static bool is_in_pairs(const snw_map_choices *choices, int32_t count, snw_joint_pair pair) {
    for (int32_t i = 0; i < count; i++)
        if (choices->pairs[i].target == pair.target || choices->pairs[i].source == pair.source)
            return true;
    return false;
}

typedef struct chain_search {
    snw_retargeter *retargeter;
    snw_map_choices *choices;
    const snw_clip *clip; // the source's, or NULL
    int32_t given_count;  // of the pairs, which the map has made
    chain_list source, target;
} chain_search;

// Each of the target's bones follows the source's that lies at its middle.
static void pair_along(const chain_search *search, int32_t source_start, int32_t start) {
    const snw_survey *s = &search->target.survey;
    snw_map_choices *choices = search->choices;
    int32_t joint = start;
    for (int32_t i = 0; i < MOST_CHAIN_JOINTS && s->joints[joint].heir != SNW_NONE; i++) {
        int32_t heir = s->joints[joint].heir;
        float share = 1 - (s->joints[joint].reach + s->joints[heir].reach) / (2 * s->joints[start].reach);
        snw_joint_pair pair = {.source = joint_along(&search->source.survey, source_start, share), .target = joint};
        joint = heir;
        if (is_in_pairs(choices, search->given_count, pair))
            continue;
        snw_joint_pair *added =
            SNW_PUSH(&search->retargeter->arena, snw_joint_pair, choices->pairs, choices->pair_count);
        if (added)
            *added = pair;
    }
}

// A tail may be modelled straight out and always carried low. Measured from rest, it would drive one that hangs already
// into the ground. So the source's is measured from its mean over the clip, and the target's keeps its own carriage.
static void settle_chain(const chain_search *search, int32_t start, snw_pose *pose) {
    enum { SAMPLES = 16 };
    snw_humanoid *source = &search->retargeter->source;
    const snw_joint_facts *joints = search->source.survey.joints;
    for (int32_t i = 0; i < SAMPLES; i++) {
        snw_clip_sample(search->clip, snw_clip_data(search->clip)->duration * (float)i / SAMPLES, pose);
        for (int32_t j = start; j != SNW_NONE; j = joints[j].heir) {
            snw_quat mean = snw_local_rotation(&source->reference, j);
            mean = snw_quat_slerp(mean, snw_local_rotation(pose, j), 1 / (float)(i + 1));
            snw_set_local_rotation(&source->reference, j, mean);
        }
    }
    snw_upright_matrices(source, &source->reference, source->matrices);
}

// False once no two are alike.
static bool pair_likest_chains(chain_search *search, snw_pose *scratch) {
    body_chain *source = NULL, *target = NULL;
    float most = LEAST_LIKENESS;
    for (int32_t a = 0; a < search->source.count; a++) {
        for (int32_t b = 0; b < search->target.count; b++) {
            float likeness = chain_likeness(&search->source.chains[a], &search->target.chains[b]);
            if (likeness > most) {
                most = likeness;
                source = &search->source.chains[a];
                target = &search->target.chains[b];
            }
        }
    }
    if (!source || !target)
        return false;
    source->is_paired = true;
    target->is_paired = true;
    pair_along(search, source->start, target->start);
    if (search->clip && source->anchor == SNW_HIPS && source->side == SNW_NONE)
        settle_chain(search, source->start, scratch);
    return true;
}

bool snw_match_chains(snw_retargeter *r, const snw_clip *clip, snw_map_choices *choices) {
    snw_arena scratch = snw_arena_make(&r->arena.allocator);
    chain_search *search = SNW_NEW(&scratch, chain_search, 1);
    void *bytes = snw_arena_allocate(&scratch, 1, snw_pose_bytes(r->source.skeleton));
    bool is_listed = bytes && search && list_chains(&search->source, &r->source, &scratch) &&
                     list_chains(&search->target, &r->target, &scratch);
    if (is_listed) {
        search->retargeter = r;
        search->choices = choices;
        search->given_count = choices->pair_count;
        search->clip = clip;
        snw_pose pose = snw_pose_over(r->source.skeleton, bytes, NULL);
        snw_pose_reset(&pose);
        while (pair_likest_chains(search, &pose))
            continue;
    }
    snw_arena_free(&scratch);
    return is_listed && !r->arena.failed;
}
