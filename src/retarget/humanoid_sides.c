// Which limb of each pair is the left. The table and the names say, and the way that the body points checks them.
#include "retarget/survey.h"

// Feet show the front if they point so far that way, in leg lengths, and contradict it within this cosine.
#define SHORTEST_FOOT 0.02f
#define SQUARELY_AGAINST (-0.9f)

// The cosine within which two lines across a body are parallel, or a leg is upright.
#define SQUARE_STANCE 0.95f

static snw_vec3 place_of_part(const snw_survey *s, const snw_humanoid *body, int32_t side, int32_t part) {
    return s->joints[snw_part(body, side, part)].place;
}

static snw_vec3 line_across(const snw_survey *s, const snw_humanoid *body, int32_t part) {
    return snw_direction(place_of_part(s, body, SNW_RIGHT, part), place_of_part(s, body, SNW_LEFT, part));
}

static snw_vec3 foot_pointing(const snw_survey *s, int32_t foot) {
    if (foot == SNW_NONE)
        return (snw_vec3){0};
    bool shows_skin = s->has_meshes && !snw_is_bare(s, foot);
    snw_vec3 ahead = s->joints[s->joints[foot].tip].place;
    if (s->joints[foot].heir == SNW_NONE && shows_skin)
        ahead = snw_centre_of_skin(s, foot);
    return snw_across(snw_vec3_sub(ahead, s->joints[foot].place), s->up);
}

// Along the ground, and zero if the body shows none. A level back runs to the front, and so do feet.
static snw_vec3 front_by_shape(const snw_survey *s, const snw_humanoid *body) {
    snw_vec3 back = {0};
    snw_vec3 feet = {0};
    for (int32_t side = 0; side < 2; side++) {
        feet = snw_add_scaled(feet, foot_pointing(s, snw_part(body, side, SNW_FOOT)), 0.5f);
        if (snw_has_both(body, SNW_UPPER_ARM))
            back = snw_vec3_add(back, snw_vec3_sub(place_of_part(s, body, side, SNW_UPPER_ARM),
                                                   place_of_part(s, body, side, SNW_UPPER_LEG)));
    }
    snw_vec3 level_back = snw_across(back, s->up);
    if (snw_vec3_length(level_back) > fabsf(snw_vec3_dot(back, s->up)))
        return snw_vec3_normalize(level_back);
    float leg_length = s->joints[snw_part(body, SNW_LEFT, SNW_UPPER_LEG)].reach;
    return snw_vec3_length(feet) > SHORTEST_FOOT * leg_length ? snw_vec3_normalize(feet) : (snw_vec3){0};
}

static snw_vec3 left_of_front(const snw_survey *s, snw_vec3 front) {
    snw_axes axes = s->skeleton->data.axes;
    snw_quat upright = snw_quat_between(s->up, snw_up_vector(axes));
    return snw_quat_rotate(snw_quat_inverse(upright), snw_left_vector(axes, snw_quat_rotate(upright, front)));
}

// By the table, or else the names. SNW_NONE if neither says.
static int32_t side_in_words(const snw_survey *s, int32_t joint) {
    const snw_joint_facts *own = &s->joints[joint];
    if (own->stated >= SNW_TRUNK_ROLES)
        return snw_side_of_role(own->stated);
    return own->name.side;
}

static void exchange_limbs(snw_humanoid *body, int32_t first_part) {
    snw_limb left = snw_get_limb(body, SNW_LEFT, first_part);
    snw_set_limb(body, SNW_LEFT, first_part, snw_get_limb(body, SNW_RIGHT, first_part));
    snw_set_limb(body, SNW_RIGHT, first_part, left);
}

// Returns whether words decided it. Otherwise `left` does.
static bool settle_pair(const snw_survey *s, snw_humanoid *body, int32_t first_part, snw_vec3 left) {
    if (!snw_has_both(body, first_part))
        return false;
    int32_t side = side_in_words(s, snw_part(body, SNW_LEFT, first_part));
    bool is_on_right = snw_vec3_dot(line_across(s, body, first_part), left) < 0;
    if (side != SNW_NONE ? side == SNW_RIGHT : is_on_right)
        exchange_limbs(body, first_part);
    return side != SNW_NONE;
}

// A capture's zero pose, or some frame of a clip, may point its feet anywhere.
static bool stands_square(const snw_survey *s, const snw_humanoid *body) {
    if (!snw_has_both(body, SNW_FOOT))
        return false;
    snw_vec3 leg =
        snw_direction(place_of_part(s, body, SNW_LEFT, SNW_FOOT), place_of_part(s, body, SNW_LEFT, SNW_UPPER_LEG));
    float parallel = snw_vec3_dot(line_across(s, body, SNW_UPPER_LEG), line_across(s, body, SNW_FOOT));
    return parallel > SQUARE_STANCE && snw_vec3_dot(leg, s->up) > SQUARE_STANCE;
}

void snw_settle_sides(const snw_survey *survey, snw_humanoid *body, snw_arena *arena) {
    snw_vec3 front = snw_has_both(body, SNW_UPPER_LEG) ? front_by_shape(survey, body) : (snw_vec3){0};
    bool shows_front = !snw_is_zero_vector(front);
    snw_vec3 left = left_of_front(survey, front);
    if (!shows_front)
        left = snw_left_vector(survey->skeleton->data.axes, survey->skeleton->body.front);
    bool is_in_words = settle_pair(survey, body, SNW_UPPER_LEG, left);
    if (!snw_has_both(body, SNW_UPPER_LEG)) {
        settle_pair(survey, body, SNW_UPPER_ARM, left);
        return;
    }
    snw_vec3 hip_line = line_across(survey, body, SNW_UPPER_LEG);
    is_in_words |= settle_pair(survey, body, SNW_UPPER_ARM, hip_line);

    int32_t thigh = snw_part(body, SNW_LEFT, SNW_UPPER_LEG);
    bool is_posed =
        snw_has_both(body, SNW_FOOT) && snw_vec3_dot(hip_line, line_across(survey, body, SNW_FOOT)) < SQUARE_STANCE;
    if (!is_in_words && (!shows_front || is_posed))
        snw_doubt_joint(body, arena, thigh, "neither names nor feet tell its left from its right for sure");
    bool is_contradicted =
        shows_front && stands_square(survey, body) && snw_vec3_dot(hip_line, left) < SQUARELY_AGAINST;
    // Feet may be misread, as a bird's are. So they overrule names only if they point the way that most rigs face.
    bool faces_as_usual = snw_vec3_dot(front, snw_front_vector(survey->skeleton->data.axes)) > 0;
    if (!is_contradicted || !faces_as_usual || survey->joints[thigh].stated != SNW_NONE)
        return;
    exchange_limbs(body, SNW_UPPER_LEG);
    exchange_limbs(body, SNW_UPPER_ARM);
    snw_doubt_joint(body, arena, thigh,
                    "\"%s\" is on the right of the way that the feet point, so the sides are exchanged",
                    snw_surveyed_name(survey, thigh));
}
