// Giving roles to joints. Limbs are found by name, and the trunk from where the limbs meet.
#include "retarget/humanoid.h"

#include "core/error.h"
#include "sinew/ik.h"

#include <string.h>

typedef struct role_search {
    snw_humanoid *body;
    const snw_skeleton *skeleton;
    snw_name_parts *names;
} role_search;

// A vague word means one bone in one convention and the next in another, so only its place decides.
typedef struct limb_words {
    int32_t first_part;
    const char *root, *vague_root, *middle, *vague_middle, *end;
} limb_words;

static const limb_words limb_vocabulary[] = {
    {SNW_UPPER_ARM, " upperarm uparm armupper humerus shldr ", " arm shoulder ",
     " forearm lowerarm lowarm armlower elbow radius ", " arm ", " hand wrist "},
    {SNW_UPPER_LEG, " thigh upleg upperleg legupper femur ", " leg hip ",
     " shin calf knee lowerleg lowleg leglower tibia ", " leg ", " foot ankle "},
};

// The highest ancestor with one of `words`, or else the nearest with one of `vague`.
static int32_t named_ancestor(const role_search *s, int32_t joint, int32_t side, const char *words, const char *vague) {
    enum { MOST_STEPS = 16 };
    int32_t highest = SNW_NONE, nearest = SNW_NONE;
    for (int32_t step = 0; step < MOST_STEPS && joint >= 0 && (joint = snw_parent_of(s->skeleton, joint)) >= 0;
         step++) {
        if (s->names[joint].side != side)
            continue;
        if (snw_word_in(s->names[joint].word, words))
            highest = joint;
        if (nearest == SNW_NONE && snw_word_in(s->names[joint].word, vague))
            nearest = joint;
    }
    return highest != SNW_NONE ? highest : nearest;
}

// A control rig repeats the limb under like names, so the copy that moves vertices wins.
static void find_named_limb(const role_search *s, int32_t side, const limb_words *words) {
    int32_t *limb = &s->body->joints[snw_role(side, words->first_part)];
    for (int32_t end = 0; end < s->skeleton->data.joint_count; end++) {
        if (s->names[end].side != side || !snw_word_in(s->names[end].word, words->end))
            continue;
        int32_t middle = named_ancestor(s, end, side, words->middle, words->vague_middle);
        int32_t root = named_ancestor(s, middle, side, words->root, words->vague_root);
        if (root != SNW_NONE &&
            (limb[0] == SNW_NONE || (s->skeleton->radius[limb[1]] == 0 && s->skeleton->radius[middle] > 0)))
            limb[0] = root, limb[1] = middle, limb[2] = end;
    }
}

static int32_t named_descendant(const role_search *s, int32_t ancestor, const char *words) {
    for (int32_t j = ancestor + 1; ancestor >= 0 && j < s->skeleton->data.joint_count; j++)
        if (snw_word_in(s->names[j].word, words) && snw_is_below(s->skeleton, j, ancestor))
            return j;
    return SNW_NONE;
}

static int32_t child_toward(const snw_skeleton *skeleton, int32_t ancestor, int32_t joint) {
    while (joint >= 0 && snw_parent_of(skeleton, joint) != ancestor)
        joint = snw_parent_of(skeleton, joint);
    return joint;
}

static int32_t find_toes(const role_search *s, int32_t foot) {
    int32_t toes = named_descendant(s, foot, " toe toes ball ");
    if (toes != SNW_NONE || foot == SNW_NONE)
        return toes;
    float farthest = 0;
    for (int32_t j = foot + 1; j < s->skeleton->data.joint_count; j++) {
        float distance = snw_vec3_length(s->skeleton->data.joints[j].rest.translation);
        if (snw_parent_of(s->skeleton, j) == foot && distance > farthest)
            farthest = distance, toes = j;
    }
    return toes;
}

static int32_t finger_of(const snw_name_parts *name) {
    static const char *const words[] = {"thumb", "index", "middle", "ring", "pinky", "little"};
    if (strstr(name->word, "end") || strstr(name->word, "nub"))
        return SNW_NONE;
    for (int32_t i = 0; i < SNW_COUNT_OF(words); i++)
        if (strstr(name->word, words[i]) && (i == 0 || !strstr(name->word, "metacarpal")))
            return SNW_MIN(i, 4);
    return strcmp(name->word, "finger") == 0 && name->first_digit < 5 ? name->first_digit : SNW_NONE;
}

static void find_fingers(const role_search *s, int32_t side) {
    int32_t hand = snw_part(s->body, side, SNW_HAND), counts[5] = {0};
    for (int32_t j = hand + 1; hand >= 0 && j < s->skeleton->data.joint_count; j++) {
        int32_t finger = finger_of(&s->names[j]);
        if (finger == SNW_NONE || counts[finger] == 3)
            continue;
        int32_t *next = &s->body->joints[snw_role(side, SNW_FINGERS + finger * 3 + counts[finger])];
        if (snw_is_below(s->skeleton, j, counts[finger] ? next[-1] : hand))
            *next = j, counts[finger]++;
    }
}

static int32_t fork_of(const role_search *s, int32_t part) {
    return snw_common_ancestor(s->skeleton, snw_part(s->body, SNW_LEFT, part), snw_part(s->body, SNW_RIGHT, part));
}

// A Biped hangs its thighs from the spine, two joints below what carries it over the ground.
static int32_t find_hips(const role_search *s, int32_t chest) {
    int32_t hips = fork_of(s, SNW_UPPER_LEG);
    if (chest != SNW_NONE)
        hips = snw_common_ancestor(s->skeleton, hips, chest);
    for (int32_t j = hips; j >= 0; j = snw_parent_of(s->skeleton, j))
        if (snw_word_in(s->names[j].word, " hips hip pelvis "))
            hips = j;
    return hips;
}

// Without a name, the head is the highest joint over the chest that is on neither arm. One that only marks the crown
// moves no vertices.
static int32_t find_head(const role_search *s, int32_t chest) {
    const snw_skeleton *skeleton = s->skeleton;
    int32_t head = named_descendant(s, chest, " head "), fork = fork_of(s, SNW_UPPER_ARM);
    if (head != SNW_NONE || fork == SNW_NONE)
        return head;
    snw_vec3 up = snw_up_vector(skeleton->data.axes);
    int32_t left = child_toward(skeleton, fork, snw_part(s->body, SNW_LEFT, SNW_UPPER_ARM));
    int32_t right = child_toward(skeleton, fork, snw_part(s->body, SNW_RIGHT, SNW_UPPER_ARM));
    float highest = snw_vec3_dot(snw_rest_position(skeleton, fork), up);
    for (int32_t j = fork + 1; j < skeleton->data.joint_count; j++) {
        float height = snw_vec3_dot(snw_rest_position(skeleton, j), up);
        int32_t branch = height > highest ? child_toward(skeleton, fork, j) : SNW_NONE;
        if (branch != SNW_NONE && branch != left && branch != right)
            highest = height, head = j;
    }
    if (head != SNW_NONE && skeleton->radius[head] == 0 && snw_chain_length(skeleton, fork, head) > 3 &&
        strcmp(s->names[head].word, "spine") != 0)
        head = snw_parent_of(skeleton, head);
    return head;
}

static void find_trunk(const role_search *s) {
    int32_t *joints = s->body->joints, fork = fork_of(s, SNW_UPPER_ARM), chest = fork;
    while (chest >= 0 && strcmp(s->names[chest].word, "neck") == 0)
        chest = snw_parent_of(s->skeleton, chest);
    joints[SNW_HIPS] = find_hips(s, chest);
    joints[SNW_CHEST] = chest != joints[SNW_HIPS] ? chest : SNW_NONE;
    joints[SNW_HEAD] = find_head(s, chest);
    int32_t neck = child_toward(s->skeleton, chest, joints[SNW_HEAD]);
    joints[SNW_NECK] = neck != joints[SNW_HEAD] ? neck : SNW_NONE;
    for (int32_t side = 0; side < 2 && fork != SNW_NONE; side++) {
        int32_t arm = snw_part(s->body, side, SNW_UPPER_ARM), shoulder = child_toward(s->skeleton, fork, arm);
        joints[snw_role(side, SNW_SHOULDER)] = shoulder != arm ? shoulder : SNW_NONE;
    }
}

static void take_chosen(snw_humanoid *body, const int32_t *chosen) {
    for (int32_t role = 0; chosen && role < SNW_ROLE_COUNT; role++)
        if (chosen[role] != SNW_UNCHOSEN)
            body->joints[role] = chosen[role];
}

bool snw_find_roles(snw_humanoid *body, const snw_skeleton *skeleton, const int32_t *chosen, snw_arena *arena) {
    *body = (snw_humanoid){.skeleton = skeleton};
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        body->joints[role] = SNW_NONE;
    role_search s = {body, skeleton, SNW_NEW(arena, snw_name_parts, skeleton->data.joint_count)};
    if (!s.names)
        return false;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        s.names[j] = snw_split_name(skeleton->data.joints[j].name);
    for (int32_t i = 0; i < 4; i++)
        find_named_limb(&s, i % 2, &limb_vocabulary[i / 2]);
    if (!snw_find_limbs_by_shape(body, arena))
        return false;
    take_chosen(body, chosen);
    find_trunk(&s);
    for (int32_t side = 0; side < 2; side++) {
        body->joints[snw_role(side, SNW_TOES)] = find_toes(&s, snw_part(body, side, SNW_FOOT));
        find_fingers(&s, side);
    }
    take_chosen(body, chosen);
    return true;
}

static float rest_limb_length(const snw_humanoid *body, int32_t side) {
    const int32_t *leg = &body->joints[snw_role(side, SNW_UPPER_LEG)];
    snw_vec3 knee = snw_rest_position(body->skeleton, leg[1]);
    return snw_vec3_distance(snw_rest_position(body->skeleton, leg[0]), knee) +
           snw_vec3_distance(knee, snw_rest_position(body->skeleton, leg[2]));
}

float snw_leg_length(const snw_humanoid *body) {
    return (rest_limb_length(body, SNW_LEFT) + rest_limb_length(body, SNW_RIGHT)) / 2;
}

bool snw_has_legs(const snw_humanoid *body) {
    for (int32_t side = 0; side < 2; side++) {
        const int32_t *leg = &body->joints[snw_role(side, SNW_UPPER_LEG)];
        if (snw_ik_check_chain(body->skeleton, (int32_t[]){body->joints[SNW_HIPS], leg[0], leg[1], leg[2]}, 4, NULL))
            return false;
    }
    return snw_leg_length(body) > 0;
}

static bool has_needed_roles(const snw_humanoid *body, snw_error *error) {
    char missing[400] = "";
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        int32_t part = (role - SNW_SIDES) % SNW_SIDE_ROLES;
        size_t used = strlen(missing);
        if (body->joints[role] == SNW_NONE && (role == SNW_HIPS || (part >= SNW_UPPER_ARM && part <= SNW_FOOT)))
            snw_format(missing + used, sizeof missing - used, "%s%s", used ? ", " : "", snw_name_of_role(role).text);
    }
    return !missing[0] || snw_fail(error, SNW_ERROR_DATA, "no joint was found for %s", missing);
}

// The role above this one, which may have no joint.
static int32_t role_above(int32_t role) {
    if (role < SNW_SIDES)
        return role - 1;
    int32_t part = (role - SNW_SIDES) % SNW_SIDE_ROLES;
    if (part >= SNW_FINGERS && (part - SNW_FINGERS) % 3 == 0)
        return role - part + SNW_HAND;
    return part == SNW_SHOULDER ? SNW_CHEST : part == SNW_UPPER_LEG ? SNW_HIPS : role - 1;
}

static bool are_roles_in_order(const snw_humanoid *body, snw_error *error) {
    for (int32_t role = SNW_HIPS + 1; role < SNW_ROLE_COUNT; role++) {
        int32_t joint = body->joints[role], above = role_above(role);
        if (joint == SNW_NONE)
            continue;
        while (body->joints[above] == SNW_NONE)
            above = role_above(above);
        const snw_joint *joints = body->skeleton->data.joints;
        if (!snw_is_below(body->skeleton, joint, body->joints[above]))
            return snw_fail(error, SNW_ERROR_DATA, "%s \"%s\" is not below %s \"%s\"", snw_name_of_role(role).text,
                            joints[joint].name, snw_name_of_role(above).text, joints[body->joints[above]].name);
        for (int32_t other = 0; other < role; other++)
            if (body->joints[other] == joint)
                return snw_fail(error, SNW_ERROR_DATA, "\"%s\" is both %s and %s", joints[joint].name,
                                snw_name_of_role(other).text, snw_name_of_role(role).text);
    }
    return true;
}

// A quadruped has the same limbs, but its back is level and square to its legs.
static bool stands_on_two_legs(const snw_humanoid *body) {
    snw_vec3 back = {0}, legs = {0};
    for (int32_t side = 0; side < 2; side++) {
        snw_vec3 hip = snw_rest_position(body->skeleton, snw_part(body, side, SNW_UPPER_LEG));
        back = snw_vec3_add(back,
                            snw_direction(hip, snw_rest_position(body->skeleton, snw_part(body, side, SNW_UPPER_ARM))));
        legs =
            snw_vec3_add(legs, snw_direction(hip, snw_rest_position(body->skeleton, snw_part(body, side, SNW_FOOT))));
    }
    back = snw_vec3_normalize(back);
    return snw_vec3_dot(back, snw_up_vector(body->skeleton->data.axes)) > 0.5f ||
           snw_vec3_dot(back, snw_vec3_normalize(legs)) < -0.7f;
}

bool snw_check_humanoid(const snw_humanoid *body, snw_error *error) {
    if (!has_needed_roles(body, error) || !are_roles_in_order(body, error))
        return false;
    if (!snw_has_legs(body))
        return snw_fail(error, SNW_ERROR_DATA, "its legs have no length");
    return stands_on_two_legs(body) || snw_fail(error, SNW_ERROR_DATA, "it does not stand on two legs");
}
