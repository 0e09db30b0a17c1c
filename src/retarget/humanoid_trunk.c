// Finding the trunk from where the limbs meet.
//
// Any joint here may be SNW_NONE, and a search that starts from none finds none.
#include "retarget/survey.h"

// Points for a head, on the scale of a limb's.
#define FOR_STATED_HEAD 8.0f
#define FOR_HEAD_NAME 4.0f
#define FOR_HEAD_SKIN 2.5f
#define AGAINST_HEAD (-4.0f)
#define CLEAR_HEAD_LEAD 0.2f

// Where the two sides of a part meet.
static int32_t fork_of(const snw_humanoid *body, int32_t part) {
    return snw_common_ancestor(body->skeleton, snw_part(body, SNW_LEFT, part), snw_part(body, SNW_RIGHT, part));
}

static snw_vec3 between_twins(const snw_survey *s, const snw_humanoid *body, int32_t part) {
    return snw_vec3_lerp(s->joints[snw_part(body, SNW_LEFT, part)].place,
                         s->joints[snw_part(body, SNW_RIGHT, part)].place, 0.5f);
}

static bool is_trunk_joint(const snw_survey *s, int32_t joint, int32_t station, int32_t role) {
    return s->joints[joint].stated == role || snw_means(&s->joints[joint].name, SNW_IN_TRUNK, station);
}

static int32_t find_hips(const snw_survey *s, const snw_humanoid *body, int32_t chest) {
    int32_t hips = fork_of(body, SNW_UPPER_LEG);
    if (chest != SNW_NONE)
        hips = snw_common_ancestor(s->skeleton, hips, chest);
    // A Biped hangs its thighs from the spine, two joints below what carries it over the ground.
    for (int32_t j = hips; j != SNW_NONE; j = s->joints[j].parent) {
        const snw_meaning *name = &s->joints[j].name;
        bool is_named = snw_means(name, SNW_IN_TRUNK, SNW_AT_PELVIS) ||
                        (snw_means(name, SNW_IN_LEG, SNW_AT_GIRDLE) && name->side == SNW_NONE);
        bool is_as_exact = name->is_exact || !s->joints[hips].name.is_exact;
        if (s->joints[j].stated == SNW_HIPS)
            return j;
        if (is_named && is_as_exact)
            hips = j;
    }
    return hips;
}

// Whether the arms hang from the body, and not from its root or from a control.
static bool is_chest(const snw_survey *s, const snw_humanoid *body, int32_t fork) {
    if (snw_chain_length(s->skeleton, fork, fork_of(body, SNW_UPPER_LEG)) > 0)
        return false;
    float in_arms = 0;
    for (int32_t side = 0; side < 2; side++)
        in_arms += s->joints[snw_child_toward(s->skeleton, fork, snw_part(body, side, SNW_UPPER_ARM))].carried;
    const float rounding = 1.001f;
    return !s->has_skin || s->joints[fork].carried > rounding * in_arms;
}

// The joint of the spine that is nearest to a place a little short of the shoulders.
static int32_t nearest_spine_joint(const snw_survey *s, const snw_humanoid *body) {
    const float along_back = 0.8f;
    snw_vec3 hips = between_twins(s, body, SNW_UPPER_LEG);
    snw_vec3 place = snw_vec3_lerp(hips, between_twins(s, body, SNW_UPPER_ARM), along_back);
    int32_t best = SNW_NONE;
    float least = snw_vec3_distance(place, hips) / 2;
    for (int32_t j = 0; j < s->count; j++) {
        const snw_joint_facts *own = &s->joints[j];
        bool is_spine = own->name.region == SNW_NO_REGION || snw_may_mean(&own->name, SNW_IN_TRUNK, SNW_AT_SPINE);
        if (!is_spine || own->twin != SNW_NONE || own->heir == SNW_NONE || own->name.is_helper)
            continue;
        // A stump that leads to no neck moves only its own skin.
        bool leads_on = !s->has_skin || (own->skin > 0 && own->carried > own->skin);
        if (leads_on && snw_vec3_distance(own->place, place) < least) {
            least = snw_vec3_distance(own->place, place);
            best = j;
        }
    }
    return best;
}

static int32_t find_chest(const snw_survey *s, const snw_humanoid *body) {
    int32_t fork = fork_of(body, SNW_UPPER_ARM);
    bool has_limbs = snw_has_both(body, SNW_UPPER_ARM) && snw_has_both(body, SNW_UPPER_LEG);
    bool is_proper_fork = fork != SNW_NONE && snw_role_of_joint(body, fork) == SNW_NONE;
    if (has_limbs && !(is_proper_fork && is_chest(s, body, fork))) {
        int32_t nearest = nearest_spine_joint(s, body);
        return nearest != SNW_NONE ? nearest : fork;
    }
    while (fork != SNW_NONE && is_trunk_joint(s, fork, SNW_AT_NECK, SNW_NECK)) // a Biped hangs its arms from the neck
        fork = s->joints[fork].parent;
    return fork;
}

typedef struct head_search {
    const snw_survey *survey;
    int32_t base;
    snw_vec3 onward; // the way that a neck goes
    float farthest, most_skin;
} head_search;

static float onward_distance(const head_search *h, int32_t joint) {
    return snw_vec3_dot(snw_vec3_sub(h->survey->joints[joint].place, h->survey->joints[h->base].place), h->onward);
}

static bool could_be_head(const snw_joint_facts *joint) {
    return joint->stated == SNW_HEAD ||
           (joint->twin == SNW_NONE && joint->name.side == SNW_NONE && !joint->is_on_extra);
}

// Walks the joints below `base` that could be the head, and keeps off the limbs.
static int32_t next_possible_head(const snw_survey *s, const snw_humanoid *body, int32_t joint, int32_t base) {
    joint = snw_next_below(s, joint, base);
    while (joint != SNW_NONE) {
        if (snw_role_of_joint(body, joint) >= SNW_TRUNK_ROLES)
            joint = snw_next_beside(s, joint, base);
        else if (!could_be_head(&s->joints[joint]))
            joint = snw_next_below(s, joint, base);
        else
            break;
    }
    return joint;
}

// Eyes, ears and locks of hair hang from a head in pairs.
static bool has_paired_children(const snw_survey *s, int32_t joint) {
    for (int32_t child = s->joints[joint].first_child; child != SNW_NONE; child = s->joints[child].next_sibling)
        if (s->joints[child].fork == joint || s->joints[child].name.region == SNW_IN_EXTRAS)
            return true;
    return false;
}

// A joint that only marks the crown has a head and a neck above it, and is farther from the head than that is from the
// neck. Rigify's head is the last joint of its "spine".
static bool is_crown(const head_search *h, int32_t joint) {
    const snw_survey *s = h->survey;
    const snw_joint_facts *own = &s->joints[joint];
    if (own->name.is_tip || snw_is_bare(s, joint))
        return true;
    bool has_room_for_head = own->depth - s->joints[h->base].depth > 2;
    const float clearly = 1.2f;
    bool ends_long_bone = own->first_child == SNW_NONE && own->bone > clearly * s->joints[own->parent].bone;
    return has_room_for_head && ends_long_bone && own->name.region != SNW_IN_TRUNK;
}

static float head_points(const head_search *h, int32_t joint) {
    const snw_survey *s = h->survey;
    const snw_joint_facts *own = &s->joints[joint];
    float points = own->stated == SNW_HEAD ? FOR_STATED_HEAD : 0;
    if (snw_means(&own->name, SNW_IN_TRUNK, SNW_AT_HEAD) && !own->is_on_head)
        points += FOR_HEAD_NAME;
    if (own->is_on_head || own->name.is_helper || is_trunk_joint(s, joint, SNW_AT_NECK, SNW_NECK))
        points += AGAINST_HEAD / 2;
    if (is_crown(h, joint))
        points += AGAINST_HEAD;
    if (h->most_skin > 0)
        points += FOR_HEAD_SKIN * own->skin / h->most_skin;
    if (has_paired_children(s, joint))
        points += 1;
    if (h->farthest > 0)
        points += SNW_MAX(onward_distance(h, joint) / h->farthest, AGAINST_HEAD);
    return points;
}

static head_search start_head_search(const snw_survey *s, const snw_humanoid *body, int32_t base) {
    head_search h = {.survey = s, .base = base, .onward = s->up};
    if (snw_has_both(body, SNW_UPPER_ARM) && snw_has_both(body, SNW_UPPER_LEG))
        h.onward = snw_direction(between_twins(s, body, SNW_UPPER_LEG), between_twins(s, body, SNW_UPPER_ARM));
    for (int32_t j = next_possible_head(s, body, base, base); j != SNW_NONE; j = next_possible_head(s, body, j, base)) {
        h.farthest = SNW_MAX(h.farthest, onward_distance(&h, j));
        h.most_skin = SNW_MAX(h.most_skin, s->joints[j].skin);
    }
    return h;
}

static int32_t find_head(const snw_survey *s, snw_humanoid *body, int32_t base, snw_arena *arena) {
    if (base == SNW_NONE)
        return SNW_NONE;
    const head_search h = start_head_search(s, body, base);
    int32_t best = SNW_NONE, second = SNW_NONE;
    float best_points = 0, second_points = 0;
    for (int32_t j = next_possible_head(s, body, base, base); j != SNW_NONE; j = next_possible_head(s, body, j, base)) {
        float points = head_points(&h, j);
        if (points > best_points) {
            second = best;
            second_points = best_points;
            best = j;
            best_points = points;
        } else if (points > second_points) {
            second = j;
            second_points = points;
        }
    }
    bool is_close = second != SNW_NONE && best_points - second_points < CLEAR_HEAD_LEAD;
    if (is_close && s->joints[best].name.region != SNW_IN_TRUNK)
        snw_doubt_joint(body, arena, best, "\"%s\" was chosen by its place, and \"%s\" fits nearly as well",
                        snw_surveyed_name(s, best), snw_surveyed_name(s, second));
    return best;
}

// Of the joints strictly between two, the stated one, or else the highest that is named, or else the highest.
static int32_t find_between(const snw_survey *s, int32_t top, int32_t bottom, int32_t role) {
    if (!snw_is_below(s->skeleton, bottom, top))
        return SNW_NONE;
    int32_t named = SNW_NONE;
    int32_t highest = SNW_NONE;
    for (int32_t j = s->joints[bottom].parent; j != top; j = s->joints[j].parent) {
        const snw_meaning *name = &s->joints[j].name;
        if (s->joints[j].stated == role)
            return j;
        if (role == SNW_NECK ? snw_means(name, SNW_IN_TRUNK, SNW_AT_NECK) : snw_means(name, SNW_IN_ARM, SNW_AT_GIRDLE))
            named = j;
        highest = j;
    }
    return named != SNW_NONE ? named : highest;
}

void snw_find_trunk(const snw_survey *survey, snw_humanoid *body, snw_arena *arena) {
    int32_t *joints = body->joints;
    int32_t chest = find_chest(survey, body);
    joints[SNW_HIPS] = find_hips(survey, body, chest);
    joints[SNW_CHEST] = chest != joints[SNW_HIPS] ? chest : SNW_NONE;
    joints[SNW_HEAD] = find_head(survey, body, chest, arena);
    joints[SNW_NECK] = find_between(survey, chest, joints[SNW_HEAD], SNW_NECK);
    for (int32_t side = 0; side < 2; side++) {
        int32_t role = snw_role(side, SNW_SHOULDER);
        int32_t shoulder =
            find_between(survey, fork_of(body, SNW_UPPER_ARM), snw_part(body, side, SNW_UPPER_ARM), role);
        // All of a spider's legs on one side may hang from one joint.
        joints[role] =
            snw_is_below(survey->skeleton, snw_part(body, side, SNW_UPPER_LEG), shoulder) ? SNW_NONE : shoulder;
    }
}
