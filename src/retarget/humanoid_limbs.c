// Finding a pair of arms or legs.
//
// Any three joints down one branch are a candidate, with their twins. So are two, or one, for a rig without hands or
// elbows. Each witness gives points for or against, and the pair with the most is taken:
//
//     clavicle - upper arm - twist - forearm - twist - hand - fingers
//     '- lead -'   root     passed   middle   passed   end  '- reach -'
#include "retarget/survey.h"

// How many joints a limb may have, with those that it passes.
enum { LONGEST_LIMB = 10 };

// Points for one joint. The scale is that of a name that means just that joint.
#define FOR_STATED 8.0f
#define FOR_SURE_NAME 3.0f
#define FOR_VAGUE_NAME 1.5f
#define FOR_OTHER_STATION (-1.5f)
#define FOR_OTHER_REGION (-3.0f)
#define FOR_MISSING_JOINT (-1.5f)
#define FOR_BARE_BONE (-3.0f)

// A limb with fewer points is none. One that no name speaks for is in doubt if its lead is smaller than the second.
#define LEAST_LIMB_POINTS 2.5f
#define CLEAR_LEAD 0.15f

// A joint that swings so far, in radians, is no twist joint.
#define CLEAR_SWING 0.25f

#define NO_LIMB (-SNW_MAX_MAGNITUDE)

typedef struct limb_search {
    const snw_survey *survey;
    const snw_humanoid *body;
    int32_t first_part;
    snw_name_region region;
    snw_vec3 centre;    // of all the twins
    float bottom;       // the height of the lowest twin
    float *tip_height;  // by joint: that of the lowest joint that it carries
    bool *is_taken;     // by joint: it is on a leg
    bool *is_past_arms; // by joint: a long pair has forked off between the legs and it
    snw_limb best, second;
    float best_points, second_points;
} limb_search;

static float height_of(const snw_survey *s, int32_t joint) {
    return snw_vec3_dot(s->joints[joint].place, s->up);
}

// Where fingers hang from the forearm, each has a palm bone, and none of those is the hand.
static bool is_beside_fingers(const snw_survey *s, int32_t joint) {
    enum { MOST_SIBLINGS = 16 };
    const snw_joint_facts *own = &s->joints[joint];
    int32_t other = s->joints[own->parent].first_child;
    for (int32_t i = 0; i < MOST_SIBLINGS && other != SNW_NONE; i++) {
        const snw_meaning *name = &s->joints[other].name;
        if (other != joint && name->region == SNW_IN_ARM && name->last >= SNW_AT_PALM && name->finger != SNW_THUMB)
            return true;
        other = s->joints[other].next_sibling;
    }
    return false;
}

// "leg_1" to "leg_3" end in a foot, and so do "Leg", "Leg.001" and "Leg.002".
static bool is_third_of_its_name(const snw_survey *s, int32_t joint) {
    const snw_meaning *name = &s->joints[joint].name;
    if (name->digit >= 3)
        return true;
    for (int32_t step = 0; step < 2; step++) {
        joint = s->joints[joint].parent;
        if (joint == SNW_NONE || !snw_mean_the_same(name, &s->joints[joint].name))
            return false;
    }
    return name->digit != SNW_NONE;
}

static float name_points(const limb_search *search, int32_t joint, int32_t station) {
    const snw_meaning *name = &search->survey->joints[joint].name;
    if (name->is_tip)
        return station == SNW_AT_END && name->last < SNW_AT_END ? 0 : FOR_OTHER_REGION;
    if (name->is_helper)
        return FOR_OTHER_REGION;
    bool may_be_foreleg = search->region == SNW_IN_ARM && name->region == SNW_IN_LEG;
    if (name->region == SNW_NO_REGION || may_be_foreleg)
        return 0;
    if (station == SNW_AT_END && name->last >= SNW_AT_PALM && is_beside_fingers(search->survey, joint))
        return FOR_OTHER_REGION;
    bool is_any_bone = name->first == SNW_AT_ROOT && name->last == SNW_AT_MIDDLE;
    if (station == SNW_AT_END && is_any_bone && is_third_of_its_name(search->survey, joint))
        return 0;
    if (!snw_may_mean(name, search->region, station))
        return name->region == search->region && name->last != SNW_AT_GIRDLE ? FOR_OTHER_STATION : FOR_OTHER_REGION;
    float points = name->first == name->last ? FOR_SURE_NAME : FOR_VAGUE_NAME;
    if (search->survey->joints[joint].repeats && name->first == name->last) // "shoulder2" may be the upper arm
        return points / 3;
    const float inexact_share = 0.75f;
    return name->is_exact ? points : inexact_share * points;
}

// What the file says of one joint, in its table and its name.
static float word_points(const limb_search *search, int32_t joint, int32_t station) {
    if (joint == SNW_NONE)
        return 0;
    int32_t stated = search->survey->joints[joint].stated;
    float points = name_points(search, joint, station);
    if (stated == SNW_NONE)
        return points;
    bool agrees = snw_part_of_role(stated) == search->first_part + station - SNW_AT_ROOT;
    return points + (agrees ? FOR_STATED : -FOR_STATED);
}

// A limb does not start below the joint that is named as its root, as it might seem to on a bird's leg.
static bool is_past_named_root(const limb_search *search, int32_t root) {
    const snw_joint_facts *own = &search->survey->joints[root];
    if (own->parent == SNW_NONE || own->parent == own->fork)
        return false;
    float above = name_points(search, own->parent, SNW_AT_ROOT);
    return above > FOR_VAGUE_NAME && name_points(search, root, SNW_AT_ROOT) <= FOR_VAGUE_NAME;
}

static float limb_word_points(const limb_search *search, snw_limb limb) {
    float points = is_past_named_root(search, limb.root) ? FOR_OTHER_REGION : 0;
    return points + word_points(search, limb.root, SNW_AT_ROOT) + word_points(search, limb.middle, SNW_AT_MIDDLE) +
           word_points(search, limb.end, SNW_AT_END);
}

// Several short chains of like length hang from it. Those of a forearm's sleeve are shorter than the hand beside them.
static bool has_fingers(const snw_survey *s, int32_t joint) {
    enum { LEAST_FINGERS = 3, MOST_FINGER_JOINTS = 5, MOST_CHILDREN = 16 };
    const float shortest_finger = 0.6f;
    const snw_joint_facts *own = &s->joints[joint];
    if (own->heir == SNW_NONE || s->joints[own->heir].below > 2 * MOST_FINGER_JOINTS)
        return false;
    int32_t count = 0;
    int32_t child = own->first_child;
    for (int32_t i = 0; i < MOST_CHILDREN && child != SNW_NONE; i++) {
        const snw_joint_facts *finger = &s->joints[child];
        count += finger->heir != SNW_NONE && finger->bone + finger->reach > shortest_finger * own->reach;
        child = finger->next_sibling;
    }
    return count >= LEAST_FINGERS;
}

// A joint within a bone should be a twist joint: on its line, near its middle, and not bending it.
static float passed_joint_points(const limb_search *search, int32_t joint, int32_t from, int32_t to) {
    const snw_survey *s = search->survey;
    const snw_joint_facts *own = &s->joints[joint];
    float length = snw_apart(s, from, to);
    float before = snw_apart(s, from, joint) / length;
    float after = snw_apart(s, joint, to) / length;
    const float detour_cost = 8, longest_detour = 0.25f;
    float points = -detour_cost * SNW_MIN(before + after - 1, longest_detour);
    if (own->name.is_helper || own->repeats)
        return points;
    const float least_cost = 0.3f;
    points -= least_cost + fabsf(before - after);
    if (own->name.region == search->region || own->swing > CLEAR_SWING || has_fingers(s, joint))
        points += FOR_OTHER_STATION;
    return points;
}

static float bone_points(const limb_search *search, int32_t from, int32_t to) {
    const snw_survey *s = search->survey;
    if (to == SNW_NONE) {
        int32_t heir = s->joints[from].heir;
        bool leaves_joint_out = heir != SNW_NONE && !s->joints[heir].name.is_helper && !has_fingers(s, from);
        return FOR_MISSING_JOINT * (leaves_joint_out ? 2.0f : 1.0f) + (snw_is_bare(s, from) ? FOR_BARE_BONE : 0);
    }
    if (snw_apart(s, from, to) == 0)
        return NO_LIMB;
    // Its skin may all be on twist joints beside it. A control rig's copy of the limb has none.
    float points = s->has_skin && s->joints[from].carried <= s->joints[to].carried ? FOR_BARE_BONE : 0;
    for (int32_t j = s->joints[to].parent; j > from; j = s->joints[j].parent)
        points += passed_joint_points(search, j, from, to);
    return points;
}

// From 0 to 1 as `value` goes from 0 to `enough`.
static float share_of_enough(float value, float enough) {
    return snw_clamp(value / enough, 0, 1);
}

typedef struct limb_lengths {
    float upper, lower, whole;
    float beyond;
} limb_lengths;

// A bone without a joint at its end is as long as what hangs from it, or is taken to be a little shorter than the last.
static limb_lengths measure_limb(const snw_survey *s, snw_limb limb) {
    limb_lengths out = {.upper = snw_apart(s, limb.root, limb.middle)};
    const float usual_ratio = 0.8f;
    out.lower = SNW_MAX(s->joints[limb.middle].reach, usual_ratio * out.upper);
    if (limb.end != SNW_NONE) {
        out.lower = snw_apart(s, limb.middle, limb.end);
        out.beyond = s->joints[limb.end].reach;
    }
    out.whole = out.upper + out.lower;
    return out;
}

// Two bones of like length make up most of a long branch, and start out at the side of the body.
static float proportion_points(const snw_survey *s, snw_limb limb, limb_lengths lengths) {
    const float most_lead = 0.6f, most_beyond = 0.45f, least_width = 0.15f, enough_length = 0.25f;
    const snw_joint_facts *root = &s->joints[limb.root];
    float points = 2 * SNW_MIN(lengths.upper, lengths.lower) / SNW_MAX(lengths.upper, lengths.lower);
    points += 3 * lengths.whole / (root->lead + lengths.whole + lengths.beyond);
    points += share_of_enough(lengths.whole / s->size, enough_length);
    points -= 3 * share_of_enough(root->lead / lengths.whole - most_lead, 1);
    points -= 3 * share_of_enough(lengths.beyond / lengths.whole - most_beyond, 1);
    points -= 2 * (1 - share_of_enough(snw_apart(s, limb.root, root->twin) / lengths.whole, least_width));
    return points;
}

// How far ahead of the middle of the body a branch ends, in rig sizes.
static float forwardness(const limb_search *search, int32_t root) {
    const snw_survey *s = search->survey;
    snw_vec3 tip = s->joints[s->joints[root].tip].place;
    return snw_vec3_dot(snw_vec3_sub(tip, search->centre), snw_across(s->skeleton->body.front, s->up)) / s->size;
}

// Legs come down to the ground. Of several such pairs they are the hindmost, and the nearest to the root of the tree.
static float leg_place_points(const limb_search *search, int32_t root) {
    const snw_survey *s = search->survey;
    int32_t fork = s->joints[root].fork;
    const float most_depth = 8;
    float points = 1 - 3 * share_of_enough(search->tip_height[root] - search->bottom, s->size / 4);
    if (fork != SNW_NONE)
        points -= 2 * share_of_enough((float)s->joints[fork].depth, most_depth);
    // Where names call several pairs legs, little else tells them apart.
    float for_place = s->joints[root].name.is_leg ? 8 : 3;
    return points - for_place * forwardness(search, root);
}

// A neck goes on from where arms meet. Nothing does from where two pigtails or two ears meet.
static float arm_place_points(const limb_search *search, int32_t root) {
    const snw_survey *s = search->survey;
    enum { MOST_CHILDREN = 64 };
    if (s->joints[root].name.region == SNW_IN_LEG) // of the legs that are left, the foremost serve as arms
        return 2 * forwardness(search, root);
    int32_t fork = s->joints[root].fork;
    if (fork == SNW_NONE)
        return 0;
    float points = search->is_past_arms[fork] ? FOR_OTHER_STATION : 0;
    int32_t child = s->joints[fork].first_child;
    for (int32_t i = 0; i < MOST_CHILDREN && child != SNW_NONE; i++) {
        if (s->joints[child].twin == SNW_NONE && !s->joints[child].is_on_extra)
            return points;
        child = s->joints[child].next_sibling;
    }
    return points + FOR_OTHER_STATION;
}

// What a limb must be like if no word speaks for it.
static bool has_shape_of_limb(const limb_search *search, snw_limb limb, float length) {
    const snw_survey *s = search->survey;
    const float least_length = 0.08f, least_drop = 0.4f, least_back = 0.3f;
    if (length < least_length * s->size)
        return false;
    if (search->region == SNW_IN_LEG) {
        float drop = height_of(s, limb.root) - search->tip_height[limb.root];
        bool has_foot = s->joints[limb.middle].heir != SNW_NONE || s->has_skin;
        return has_foot && drop > least_drop * length;
    }
    int32_t thigh = snw_part(search->body, SNW_LEFT, SNW_UPPER_LEG);
    int32_t other_thigh = snw_part(search->body, SNW_RIGHT, SNW_UPPER_LEG);
    if (thigh == SNW_NONE || other_thigh == SNW_NONE)
        return false;
    if (s->joints[limb.root].name.region == SNW_IN_LEG) // a spider's all start close together
        return forwardness(search, limb.root) - forwardness(search, thigh) > least_length;
    return SNW_MIN(snw_apart(s, limb.root, thigh), snw_apart(s, limb.root, other_thigh)) > least_back * length;
}

// Only a word can make a limb of a single bone. A hand that floats beside the body serves as its arm.
static float single_bone_points(const limb_search *search, int32_t joint) {
    const snw_survey *s = search->survey;
    const snw_joint_facts *own = &s->joints[joint];
    bool starts_side = own->parent == own->fork;
    bool is_floating_end = starts_side && own->skin > 0 && snw_means(&own->name, search->region, SNW_AT_END);
    if (snw_is_bare(s, joint) || (word_points(search, joint, SNW_AT_ROOT) <= 0 && !is_floating_end))
        return NO_LIMB;
    return LEAST_LIMB_POINTS + share_of_enough(own->carried + own->lead / s->size, 1);
}

static float limb_points(const limb_search *search, snw_limb limb) {
    const snw_survey *s = search->survey;
    if (limb.middle == SNW_NONE)
        return single_bone_points(search, limb.root);
    float points = bone_points(search, limb.root, limb.middle) + bone_points(search, limb.middle, limb.end);
    if (points <= NO_LIMB)
        return NO_LIMB;
    float words = limb_word_points(search, limb);
    limb_lengths lengths = measure_limb(s, limb);
    if (words <= 0 && !has_shape_of_limb(search, limb, lengths.whole))
        return NO_LIMB;
    points += words + proportion_points(s, limb, lengths);
    points += search->region == SNW_IN_LEG ? leg_place_points(search, limb.root) : arm_place_points(search, limb.root);
    const float enough_skin = 0.04f;
    points += share_of_enough(s->joints[limb.root].carried, enough_skin);
    points += share_of_enough(s->joints[limb.middle].swing, 2 * CLEAR_SWING);
    if (limb.end != SNW_NONE && has_fingers(s, limb.end))
        points += 1;
    else if (limb.end != SNW_NONE && words <= 0 && search->region == SNW_IN_ARM && has_fingers(s, limb.middle))
        points += FOR_OTHER_REGION;
    return s->joints[limb.root].is_on_head ? points + FOR_OTHER_REGION : points;
}

static int32_t twin_or_none(const snw_survey *s, int32_t joint) {
    return joint != SNW_NONE ? s->joints[joint].twin : SNW_NONE;
}

static snw_limb twin_limb(const snw_survey *s, snw_limb limb) {
    return (snw_limb){
        .root = twin_or_none(s, limb.root), .middle = twin_or_none(s, limb.middle), .end = twin_or_none(s, limb.end)};
}

static bool is_in_order(const snw_survey *s, snw_limb limb) {
    if (limb.middle != SNW_NONE && !snw_is_below(s->skeleton, limb.middle, limb.root))
        return false;
    return limb.end == SNW_NONE || snw_is_below(s->skeleton, limb.end, limb.middle);
}

// Each of its joints must have a twin.
static void try_limb(limb_search *search, snw_limb limb) {
    const snw_survey *s = search->survey;
    snw_limb twin = twin_limb(s, limb);
    if (twin.root < limb.root || search->is_taken[limb.root] || !is_in_order(s, twin))
        return;
    float points = (limb_points(search, limb) + limb_points(search, twin)) / 2;
    if (points > search->best_points) {
        search->second = search->best;
        search->second_points = search->best_points;
        search->best = limb;
        search->best_points = points;
    } else if (points > search->second_points) {
        search->second = limb;
        search->second_points = points;
    }
}

static void try_limbs_ending_at(limb_search *search, int32_t last) {
    const snw_survey *s = search->survey;
    int32_t above[LONGEST_LIMB];
    int32_t count = 0;
    int32_t joint = s->joints[last].parent;
    for (int32_t step = 1; step < LONGEST_LIMB && joint != SNW_NONE; step++) {
        if (s->joints[joint].twin != SNW_NONE)
            above[count++] = joint;
        joint = s->joints[joint].parent;
    }
    try_limb(search, (snw_limb){.root = last, .middle = SNW_NONE, .end = SNW_NONE});
    for (int32_t i = 0; i < count; i++) {
        try_limb(search, (snw_limb){.root = above[i], .middle = last, .end = SNW_NONE});
        for (int32_t k = i + 1; k < count; k++)
            try_limb(search, (snw_limb){.root = above[k], .middle = above[i], .end = last});
    }
}

static void measure_extremes(limb_search *search) {
    const snw_survey *s = search->survey;
    search->bottom = SNW_MAX_MAGNITUDE;
    for (int32_t j = 0; j < s->count; j++)
        search->tip_height[j] = height_of(s, j);
    int32_t twin_count = 0;
    for (int32_t j = s->count - 1; j >= 0; j--) {
        int32_t parent = s->joints[j].parent;
        if (parent != SNW_NONE)
            search->tip_height[parent] = SNW_MIN(search->tip_height[parent], search->tip_height[j]);
        if (s->joints[j].twin == SNW_NONE || s->joints[j].name.is_helper || snw_is_bare(s, j))
            continue;
        search->bottom = SNW_MIN(search->bottom, height_of(s, j));
        search->centre = snw_vec3_lerp(search->centre, s->joints[j].place, 1 / (float)++twin_count);
    }
}

// A leg takes all of its side, from the fork down.
static void take_legs(limb_search *search) {
    const snw_survey *s = search->survey;
    int32_t left = snw_part(search->body, SNW_LEFT, SNW_UPPER_LEG);
    int32_t right = snw_part(search->body, SNW_RIGHT, SNW_UPPER_LEG);
    int32_t fork = snw_common_ancestor(s->skeleton, left, right);
    for (int32_t side = 0; side < 2; side++) {
        int32_t thigh = side == SNW_LEFT ? left : right;
        for (int32_t j = thigh; j != SNW_NONE; j = snw_next_below(s, j, thigh))
            search->is_taken[j] = true;
        for (int32_t j = thigh; j != SNW_NONE && j != fork; j = s->joints[j].parent)
            search->is_taken[j] = true;
    }
}

static void mark_past_arms(limb_search *search) {
    const snw_survey *s = search->survey;
    const float least_length = 0.2f;
    int32_t thigh = snw_part(search->body, SNW_LEFT, SNW_UPPER_LEG);
    int32_t hips_depth = thigh != SNW_NONE ? s->joints[thigh].depth : 0;
    for (int32_t j = 0; j < s->count; j++) {
        bool forks_long_pair = false;
        for (int32_t child = s->joints[j].first_child; child != SNW_NONE; child = s->joints[child].next_sibling)
            forks_long_pair |= s->joints[child].fork == j && s->joints[child].reach > least_length * s->size;
        bool is_past = search->is_past_arms[j] || (forks_long_pair && s->joints[j].depth >= hips_depth);
        for (int32_t child = s->joints[j].first_child; child != SNW_NONE; child = s->joints[child].next_sibling)
            search->is_past_arms[child] = is_past;
    }
}

// Some rigs have a "hip", and then a "thigh" half way down the bone, which only takes its twist.
static bool may_start_higher(const limb_search *search, snw_limb limb) {
    const snw_survey *s = search->survey;
    const snw_joint_facts *root = &s->joints[limb.root];
    if (limb.end == SNW_NONE || root->parent == SNW_NONE || root->parent == root->fork || root->stated != SNW_NONE)
        return false;
    const float most_ratio = 0.65f, straight = 0.98f;
    float upper = snw_apart(s, limb.root, limb.middle);
    bool is_short = upper < most_ratio * snw_apart(s, limb.middle, limb.end) && root->bone > upper / 2;
    bool is_in_line = snw_apart(s, root->parent, limb.middle) > straight * (root->bone + upper);
    return is_short && is_in_line && name_points(search, root->parent, SNW_AT_ROOT) > 0;
}

static void doubt_limb(const limb_search *search, snw_humanoid *body, snw_arena *arena) {
    const snw_survey *s = search->survey;
    const int32_t taken[] = {search->best.root, search->best.middle, search->best.end};
    const int32_t others[] = {search->second.root, search->second.middle, search->second.end};
    bool is_close = limb_word_points(search, search->best) <= 0 && search->second.root != SNW_NONE &&
                    search->best_points - search->second_points < CLEAR_LEAD;
    for (int32_t i = 0; i < SNW_COUNT_OF(taken) && taken[i] != SNW_NONE; i++) {
        const char *name = snw_surveyed_name(s, taken[i]);
        if (word_points(search, taken[i], SNW_AT_ROOT + i) < 0) {
            snw_doubt_joint(body, arena, taken[i], "\"%s\" has its place and its shape, but the name of another part",
                            name);
        } else if (is_close && others[i] != taken[i] && others[i] != SNW_NONE) {
            snw_doubt_joint(body, arena, taken[i], "\"%s\" was chosen by its shape, and \"%s\" fits nearly as well",
                            name, snw_surveyed_name(s, others[i]));
            is_close = false;
        }
    }
    if (may_start_higher(search, search->best))
        snw_doubt_joint(body, arena, taken[0], "\"%s\" makes a short bone, which may really start at \"%s\"",
                        snw_surveyed_name(s, taken[0]), snw_surveyed_name(s, s->joints[taken[0]].parent));
}

float snw_find_limbs(const snw_survey *survey, int32_t first_part, snw_humanoid *body, snw_arena *arena) {
    const snw_limb none = {.root = SNW_NONE, .middle = SNW_NONE, .end = SNW_NONE};
    limb_search search = {.survey = survey,
                          .body = body,
                          .first_part = first_part,
                          .region = first_part == SNW_UPPER_LEG ? SNW_IN_LEG : SNW_IN_ARM,
                          .tip_height = SNW_NEW(arena, float, survey->count),
                          .is_taken = SNW_NEW(arena, bool, survey->count),
                          .is_past_arms = SNW_NEW(arena, bool, survey->count),
                          .best = none,
                          .second = none,
                          .best_points = LEAST_LIMB_POINTS,
                          .second_points = NO_LIMB};
    if (arena->failed)
        return 0;
    measure_extremes(&search);
    if (first_part == SNW_UPPER_ARM) {
        take_legs(&search);
        mark_past_arms(&search);
    }
    for (int32_t j = 0; j < survey->count; j++)
        if (survey->joints[j].twin != SNW_NONE)
            try_limbs_ending_at(&search, j);
    snw_set_limb(body, SNW_LEFT, first_part, search.best);
    snw_set_limb(body, SNW_RIGHT, first_part, twin_limb(survey, search.best));
    if (search.best.root == SNW_NONE)
        return 0;
    doubt_limb(&search, body, arena);
    return search.best_points;
}
