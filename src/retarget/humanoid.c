// Giving roles to joints. Limbs are found by name, or else by shape, and the trunk from where the limbs meet.
//
// Any joint here may be SNW_NONE, and a search that starts from none finds none.
#include "retarget/humanoid.h"

#include <string.h>

typedef struct role_search {
    snw_humanoid *body;
    const snw_skeleton *skeleton;
    snw_name_parts *names; // by joint
} role_search;

// A vague word means one bone in one convention and the next in another, so only its place decides: Mixamo's "Leg" is
// the shin, and other rigs' is the thigh.
typedef struct limb_words {
    int32_t first_part;
    const char *root, *vague_root;
    const char *middle, *vague_middle;
    const char *end;
} limb_words;

static const limb_words arm_words = {.first_part = SNW_UPPER_ARM,
                                     .root = " upperarm uparm armupper humerus shldr ",
                                     .vague_root = " arm shoulder ",
                                     .middle = " forearm lowerarm lowarm armlower elbow radius ",
                                     .vague_middle = " arm ",
                                     .end = " hand wrist "};

static const limb_words leg_words = {.first_part = SNW_UPPER_LEG,
                                     .root = " thigh upleg upperleg legupper femur ",
                                     .vague_root = " leg hip ",
                                     .middle = " shin calf knee lowerleg lowleg leglower tibia ",
                                     .vague_middle = " leg ",
                                     .end = " foot ankle "};

// The highest ancestor with one of `words`, since twist joints below it may share its name. Or else the nearest with
// one of `vague`.
static int32_t named_ancestor(const role_search *s, int32_t joint, int32_t side, const char *words, const char *vague) {
    enum { MOST_STEPS = 16 };
    if (joint == SNW_NONE)
        return SNW_NONE;
    int32_t highest = SNW_NONE;
    int32_t nearest = SNW_NONE;
    for (int32_t step = 0; step < MOST_STEPS; step++) {
        joint = snw_parent_of(s->skeleton, joint);
        if (joint == SNW_NONE)
            break;
        if (s->names[joint].side != side)
            continue;
        if (snw_word_in(s->names[joint].word, words))
            highest = joint;
        if (nearest == SNW_NONE && snw_word_in(s->names[joint].word, vague))
            nearest = joint;
    }
    return highest != SNW_NONE ? highest : nearest;
}

static bool moves_vertices(const role_search *s, int32_t joint) {
    return s->skeleton->radius[joint] > 0;
}

// A control rig repeats the limb under like names, so the first copy that moves vertices wins, or else the first.
static void find_named_limb(const role_search *s, int32_t side, const limb_words *words) {
    snw_limb best = {.root = SNW_NONE, .middle = SNW_NONE, .end = SNW_NONE};
    for (int32_t end = 0; end < s->skeleton->data.joint_count; end++) {
        if (s->names[end].side != side || !snw_word_in(s->names[end].word, words->end))
            continue;
        int32_t middle = named_ancestor(s, end, side, words->middle, words->vague_middle);
        int32_t root = named_ancestor(s, middle, side, words->root, words->vague_root);
        if (root == SNW_NONE)
            continue;
        if (best.root == SNW_NONE || (moves_vertices(s, middle) && !moves_vertices(s, best.middle)))
            best = (snw_limb){.root = root, .middle = middle, .end = end};
    }
    snw_set_limb(s->body, side, words->first_part, best);
}

static int32_t named_descendant(const role_search *s, int32_t ancestor, const char *words) {
    if (ancestor == SNW_NONE)
        return SNW_NONE;
    for (int32_t j = ancestor + 1; j < s->skeleton->data.joint_count; j++)
        if (snw_word_in(s->names[j].word, words) && snw_is_below(s->skeleton, j, ancestor))
            return j;
    return SNW_NONE;
}

// The child of `ancestor` that is `joint`, or is above it.
static int32_t child_toward(const snw_skeleton *skeleton, int32_t ancestor, int32_t joint) {
    while (joint != SNW_NONE && snw_parent_of(skeleton, joint) != ancestor)
        joint = snw_parent_of(skeleton, joint);
    return joint;
}

// Without a name, the toes are the foot's farthest child.
static int32_t find_toes(const role_search *s, int32_t foot) {
    int32_t toes = named_descendant(s, foot, " toe toes ball ");
    if (toes != SNW_NONE || foot == SNW_NONE)
        return toes;
    float farthest = 0;
    for (int32_t j = foot + 1; j < s->skeleton->data.joint_count; j++) {
        float distance = snw_vec3_length(s->skeleton->data.joints[j].rest.translation);
        if (snw_parent_of(s->skeleton, j) == foot && distance > farthest) {
            farthest = distance;
            toes = j;
        }
    }
    return toes;
}

static int32_t finger_of(const snw_name_parts *name) {
    static const struct {
        const char *word;
        int32_t finger;
    } fingers[] = {{"thumb", SNW_THUMB},      {"index", SNW_INDEX_FINGER},  {"middle", SNW_MIDDLE_FINGER},
                   {"ring", SNW_RING_FINGER}, {"pinky", SNW_LITTLE_FINGER}, {"little", SNW_LITTLE_FINGER}};
    bool only_marks_a_tip = strstr(name->word, "end") || strstr(name->word, "nub");
    if (only_marks_a_tip)
        return SNW_NONE;
    // A metacarpal lies in the palm, and only the thumb's counts as its first joint.
    bool is_metacarpal = strstr(name->word, "metacarpal") != NULL;
    for (int32_t i = 0; i < SNW_COUNT_OF(fingers); i++) {
        if (is_metacarpal && fingers[i].finger != SNW_THUMB)
            continue;
        if (strstr(name->word, fingers[i].word))
            return fingers[i].finger;
    }
    // A Biped numbers its fingers from the thumb: "Finger0", "Finger01", "Finger1".
    if (strcmp(name->word, "finger") == 0 && name->first_digit < SNW_FINGER_COUNT)
        return name->first_digit;
    return SNW_NONE;
}

static void find_fingers(const role_search *s, int32_t side) {
    int32_t hand = snw_part(s->body, side, SNW_HAND);
    if (hand == SNW_NONE)
        return;
    int32_t found[SNW_FINGER_COUNT] = {0};
    for (int32_t j = hand + 1; j < s->skeleton->data.joint_count; j++) {
        int32_t finger = finger_of(&s->names[j]);
        if (finger == SNW_NONE || found[finger] == SNW_FINGER_JOINTS)
            continue;
        int32_t part = snw_finger_part(finger, found[finger]);
        int32_t above = found[finger] > 0 ? snw_part(s->body, side, part - 1) : hand;
        if (snw_is_below(s->skeleton, j, above)) {
            s->body->joints[snw_role(side, part)] = j;
            found[finger]++;
        }
    }
}

// Where the two sides of a part meet.
static int32_t fork_of(const role_search *s, int32_t part) {
    return snw_common_ancestor(s->skeleton, snw_part(s->body, SNW_LEFT, part), snw_part(s->body, SNW_RIGHT, part));
}

static int32_t find_hips(const role_search *s, int32_t chest) {
    int32_t hips = fork_of(s, SNW_UPPER_LEG);
    if (chest != SNW_NONE)
        hips = snw_common_ancestor(s->skeleton, hips, chest);
    // A Biped hangs its thighs from the spine, two joints below what carries it over the ground.
    for (int32_t j = hips; j != SNW_NONE; j = snw_parent_of(s->skeleton, j))
        if (snw_is_hips_word(s->names[j].word))
            hips = j;
    return hips;
}

// The highest joint that is below the arms' fork in the tree, over it at rest, and on neither arm.
static int32_t highest_over_arms(const role_search *s, int32_t fork) {
    const snw_skeleton *skeleton = s->skeleton;
    int32_t left = child_toward(skeleton, fork, snw_part(s->body, SNW_LEFT, SNW_UPPER_ARM));
    int32_t right = child_toward(skeleton, fork, snw_part(s->body, SNW_RIGHT, SNW_UPPER_ARM));
    int32_t highest = SNW_NONE;
    float greatest_height = snw_rest_height(skeleton, fork);
    for (int32_t j = fork + 1; j < skeleton->data.joint_count; j++) {
        float height = snw_rest_height(skeleton, j);
        if (height <= greatest_height)
            continue;
        int32_t branch = child_toward(skeleton, fork, j);
        if (branch != SNW_NONE && branch != left && branch != right) {
            greatest_height = height;
            highest = j;
        }
    }
    return highest;
}

static int32_t find_head(const role_search *s, int32_t chest) {
    int32_t head = named_descendant(s, chest, " head ");
    int32_t fork = fork_of(s, SNW_UPPER_ARM);
    if (head != SNW_NONE || fork == SNW_NONE)
        return head;
    int32_t highest = highest_over_arms(s, fork);
    if (highest == SNW_NONE)
        return SNW_NONE;
    // A joint that only marks the crown moves no vertices, and has a head and a neck between it and the fork. Rigify's
    // head is the last joint of its "spine".
    bool has_room_for_head = snw_chain_length(s->skeleton, fork, highest) > 3;
    bool is_crown = has_room_for_head && !moves_vertices(s, highest) && strcmp(s->names[highest].word, "spine") != 0;
    return is_crown ? snw_parent_of(s->skeleton, highest) : highest;
}

// One joint cannot have two roles.
static int32_t unless_taken(int32_t joint, int32_t taken) {
    return joint != taken ? joint : SNW_NONE;
}

static void find_trunk(const role_search *s) {
    int32_t *joints = s->body->joints;
    int32_t fork = fork_of(s, SNW_UPPER_ARM);
    int32_t chest = fork;
    while (chest != SNW_NONE && strcmp(s->names[chest].word, "neck") == 0) // a Biped hangs its arms from the neck
        chest = snw_parent_of(s->skeleton, chest);
    joints[SNW_HIPS] = find_hips(s, chest);
    joints[SNW_CHEST] = unless_taken(chest, joints[SNW_HIPS]);
    joints[SNW_HEAD] = find_head(s, chest);
    joints[SNW_NECK] = unless_taken(child_toward(s->skeleton, chest, joints[SNW_HEAD]), joints[SNW_HEAD]);
    if (fork == SNW_NONE)
        return;
    for (int32_t side = 0; side < 2; side++) {
        int32_t arm = snw_part(s->body, side, SNW_UPPER_ARM);
        joints[snw_role(side, SNW_SHOULDER)] = unless_taken(child_toward(s->skeleton, fork, arm), arm);
    }
}

static void take_chosen(snw_humanoid *body, const int32_t *chosen) {
    if (!chosen)
        return;
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (chosen[role] != SNW_UNCHOSEN)
            body->joints[role] = chosen[role];
}

bool snw_find_roles(snw_humanoid *body, const snw_skeleton *skeleton, const snw_witnesses *witnesses,
                    snw_arena *arena) {
    const int32_t *chosen = witnesses ? witnesses->chosen : NULL;
    *body = (snw_humanoid){.skeleton = skeleton};
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        body->joints[role] = SNW_NONE;
    role_search s = {
        .body = body, .skeleton = skeleton, .names = SNW_NEW(arena, snw_name_parts, skeleton->data.joint_count)};
    if (!s.names)
        return false;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        s.names[j] = snw_split_name(skeleton->data.joints[j].name);
    for (int32_t side = 0; side < 2; side++) {
        find_named_limb(&s, side, &arm_words);
        find_named_limb(&s, side, &leg_words);
    }
    if (!snw_find_limbs_by_shape(body, arena))
        return false;
    // The choices are taken twice: here so that the rest is found from chosen limbs, and again to override that rest.
    take_chosen(body, chosen);
    find_trunk(&s);
    for (int32_t side = 0; side < 2; side++) {
        body->joints[snw_role(side, SNW_TOES)] = find_toes(&s, snw_part(body, side, SNW_FOOT));
        find_fingers(&s, side);
    }
    take_chosen(body, chosen);
    return true;
}

void snw_add_doubt(snw_humanoid *body, snw_arena *arena, int32_t role, const char *why) {
    snw_doubt *doubt = SNW_PUSH(arena, snw_doubt, body->doubts, body->doubt_count);
    if (doubt)
        *doubt = (snw_doubt){.role = role, .why = snw_arena_string(arena, why)};
}
