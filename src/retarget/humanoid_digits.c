// Finding toes and fingers.
#include "retarget/survey.h"

enum { MOST_FINGER_CHAINS = 12, LONGEST_FINGER = 6 };

// Without a name, the toes are the foot's farthest child.
static int32_t find_toes(const snw_survey *s, int32_t side, int32_t foot) {
    if (foot == SNW_NONE)
        return SNW_NONE;
    int32_t stated = s->stated[snw_role(side, SNW_TOES)];
    if (snw_is_below(s->skeleton, stated, foot))
        return stated;
    int32_t best = SNW_NONE;
    float most = 0;
    for (int32_t j = snw_next_below(s, foot, foot); j != SNW_NONE; j = snw_next_below(s, j, foot)) {
        const snw_joint_facts *own = &s->joints[j];
        float points = 0;
        if (own->parent == foot && snw_means(&own->name, SNW_IN_LEG, SNW_AT_END) && !own->repeats &&
            own->name.is_exact && own->bone > 0)
            points = 4; // a "foot" below an "ankle"
        else if (snw_means(&own->name, SNW_IN_LEG, SNW_AT_DIGIT) && own->name.finger == SNW_NONE)
            points = own->name.is_exact ? 3 : 2;
        else if (own->parent == foot && !own->name.is_helper)
            points = SNW_MIN(own->bone / s->size, 1);
        if (points > most) {
            most = points;
            best = j;
        }
    }
    return best;
}

// One way down from the hand.
typedef struct finger_chain {
    int32_t joints[LONGEST_FINGER];
    int32_t count;
    int32_t finger; // or SNW_NONE
} finger_chain;

typedef struct hand_search {
    const snw_survey *survey;
    int32_t hand;
    finger_chain chains[MOST_FINGER_CHAINS];
    int32_t count;
} hand_search;

// The palm's bones are no knuckles, but for the thumb's.
static bool is_knuckle(const snw_survey *s, int32_t joint, int32_t finger) {
    const snw_joint_facts *own = &s->joints[joint];
    if (own->name.is_helper || own->name.is_tip || own->name.finger != finger)
        return false;
    if (finger != SNW_NONE)
        return finger == SNW_THUMB || own->name.first == SNW_AT_DIGIT;
    if (own->name.region == SNW_NO_REGION) // a prop is in one hand only
        return own->twin != SNW_NONE;
    return own->name.region == SNW_IN_ARM && own->name.first == SNW_AT_DIGIT;
}

// The deepest name tells the finger, since some rigs hang one finger from the base of another.
static finger_chain read_finger_chain(const hand_search *h, int32_t leaf) {
    const snw_survey *s = h->survey;
    finger_chain chain = {.finger = SNW_NONE};
    for (int32_t j = leaf; j != h->hand && chain.finger == SNW_NONE; j = s->joints[j].parent)
        chain.finger = s->joints[j].name.finger;
    for (int32_t j = leaf; j != h->hand; j = s->joints[j].parent) {
        if (!is_knuckle(s, j, chain.finger))
            continue;
        chain.count = SNW_MIN(chain.count + 1, LONGEST_FINGER);
        for (int32_t i = chain.count - 1; i > 0; i--)
            chain.joints[i] = chain.joints[i - 1];
        chain.joints[0] = j;
    }
    return chain;
}

static void add_finger_chain(hand_search *h, finger_chain chain) {
    if (chain.count == 0)
        return;
    bool is_named = h->survey->joints[chain.joints[0]].name.region != SNW_NO_REGION;
    if (!is_named && (chain.count < 2 || snw_is_bare(h->survey, chain.joints[0])))
        return;
    for (int32_t i = 0; i < h->count; i++) {
        finger_chain *other = &h->chains[i];
        if (other->joints[0] != chain.joints[0] && (chain.finger == SNW_NONE || other->finger != chain.finger))
            continue;
        if (chain.count > other->count)
            *other = chain;
        return;
    }
    if (h->count < MOST_FINGER_CHAINS)
        h->chains[h->count++] = chain;
}

static const finger_chain *chain_of_finger(const hand_search *h, int32_t finger) {
    for (int32_t i = 0; i < h->count; i++)
        if (h->chains[i].finger == finger)
            return &h->chains[i];
    return NULL;
}

// A Biped numbers its fingers from 0 for the thumb, and MakeHuman from 1. Other rigs number only the knuckles.
static void name_by_numbers(hand_search *h) {
    bool is_used[10] = {0};
    for (int32_t i = 0; i < h->count; i++) {
        const snw_meaning *name = &h->survey->joints[h->chains[i].joints[0]].name;
        if (h->chains[i].finger != SNW_NONE || name->region != SNW_IN_ARM || name->digit == SNW_NONE)
            return;
        if (is_used[name->digit])
            return;
        is_used[name->digit] = true;
    }
    int32_t of_thumb = is_used[0] ? 0 : 1;
    for (int32_t i = 0; i < h->count && (h->count > 1 || is_used[0]); i++)
        h->chains[i].finger = h->survey->joints[h->chains[i].joints[0]].name.digit - of_thumb;
}

// Of the chains without a finger, the one whose second joint is nearest to a joint, or NULL.
static finger_chain *nearest_unnamed(hand_search *h, int32_t joint) {
    finger_chain *best = NULL;
    float least = SNW_MAX_MAGNITUDE;
    for (int32_t i = 0; i < h->count; i++) {
        finger_chain *chain = &h->chains[i];
        float distance = snw_apart(h->survey, chain->joints[SNW_MIN(1, chain->count - 1)], joint);
        if (chain->finger == SNW_NONE && distance < least) {
            least = distance;
            best = chain;
        }
    }
    return best;
}

// The thumb is the nearest to the wrist, and the others follow it across the hand.
static void name_by_places(hand_search *h) {
    if (h->count < 2)
        return;
    int32_t beside = h->hand;
    for (int32_t finger = 0; finger < SNW_FINGER_COUNT; finger++) {
        finger_chain *nearest = chain_of_finger(h, finger) ? NULL : nearest_unnamed(h, beside);
        if (nearest)
            nearest->finger = finger;
        const finger_chain *chain = chain_of_finger(h, finger);
        if (chain)
            beside = chain->joints[SNW_MIN(1, chain->count - 1)];
    }
}

// A fourth joint is a metacarpal if the first lies back at the wrist, and otherwise it only marks the fingertip.
static int32_t first_knuckle(const hand_search *h, const finger_chain *chain) {
    if (chain->count <= SNW_FINGER_JOINTS || chain->finger == SNW_THUMB)
        return 0;
    float to_first = snw_apart(h->survey, h->hand, chain->joints[0]);
    return to_first < snw_apart(h->survey, chain->joints[0], chain->joints[1]) ? 1 : 0;
}

// Returns whether the table has any finger on this hand.
static bool take_stated_fingers(const snw_survey *s, snw_humanoid *body, int32_t side, int32_t hand) {
    bool has_any = false;
    for (int32_t finger = 0; finger < SNW_FINGER_COUNT; finger++) {
        int32_t above = hand;
        for (int32_t knuckle = 0; knuckle < SNW_FINGER_JOINTS; knuckle++) {
            int32_t role = snw_role(side, snw_finger_part(finger, knuckle));
            if (!snw_is_below(s->skeleton, s->stated[role], above))
                continue;
            above = s->stated[role];
            body->joints[role] = above;
            has_any = true;
        }
    }
    return has_any;
}

static bool carries_other_finger(const snw_humanoid *body, int32_t side, int32_t role) {
    int32_t own = (snw_part_of_role(role) - SNW_FINGERS) / SNW_FINGER_JOINTS;
    for (int32_t finger = 0; finger < SNW_FINGER_COUNT; finger++) {
        int32_t other = snw_part(body, side, snw_finger_part(finger, 0));
        if (finger != own && snw_is_below(body->skeleton, other, body->joints[role]))
            return true;
    }
    return false;
}

// Without a hand, they may hang from the forearm.
static void find_fingers(const snw_survey *s, snw_humanoid *body, int32_t side) {
    hand_search h = {.survey = s, .hand = snw_last_joint(snw_get_limb(body, side, SNW_UPPER_ARM))};
    if (h.hand == SNW_NONE || take_stated_fingers(s, body, side, h.hand))
        return;
    for (int32_t j = snw_next_below(s, h.hand, h.hand); j != SNW_NONE; j = snw_next_below(s, j, h.hand))
        if (s->joints[j].first_child == SNW_NONE && s->joints[j].depth - s->joints[h.hand].depth <= 2 * LONGEST_FINGER)
            add_finger_chain(&h, read_finger_chain(&h, j));
    name_by_numbers(&h);
    name_by_places(&h);
    for (int32_t finger = 0; finger < SNW_FINGER_COUNT; finger++) {
        const finger_chain *chain = chain_of_finger(&h, finger);
        int32_t first = chain ? first_knuckle(&h, chain) : 0;
        for (int32_t i = 0; chain && i < SNW_FINGER_JOINTS && first + i < chain->count; i++)
            body->joints[snw_role(side, snw_finger_part(finger, i))] = chain->joints[first + i];
    }
    // A finger cannot hang from a knuckle of another, as from a palm that has taken a finger's name.
    for (int32_t role = snw_role(side, SNW_FINGERS); role < snw_role(side, SNW_SIDE_ROLES); role++)
        if (carries_other_finger(body, side, role))
            body->joints[role] = SNW_NONE;
}

void snw_find_digits(const snw_survey *survey, snw_humanoid *body) {
    for (int32_t side = 0; side < 2; side++) {
        body->joints[snw_role(side, SNW_TOES)] = find_toes(survey, side, snw_part(body, side, SNW_FOOT));
        find_fingers(survey, body, side);
    }
}
