// Giving roles to joints: the order of the searches, a map's choices, and the doubts that are left.
#include "retarget/survey.h"

#include "core/error.h"
#include "pose/pose.h"

static void add_listed_doubt(snw_humanoid *body, snw_arena *arena, snw_doubt doubt, const char *format,
                             va_list arguments) SNW_PRINTF(4, 0);

static void add_listed_doubt(snw_humanoid *body, snw_arena *arena, snw_doubt doubt, const char *format,
                             va_list arguments) {
    char why[240];
    snw_format_list(why, sizeof why, format, arguments);
    doubt.why = snw_arena_string(arena, why);
    snw_doubt *added = SNW_PUSH(arena, snw_doubt, body->doubts, body->doubt_count);
    if (added)
        *added = doubt;
}

void snw_add_doubt(snw_humanoid *body, snw_arena *arena, int32_t role, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_listed_doubt(body, arena, (snw_doubt){.role = role, .joint = SNW_NONE}, format, arguments);
    va_end(arguments);
}

void snw_doubt_joint(snw_humanoid *body, snw_arena *arena, int32_t joint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_listed_doubt(body, arena, (snw_doubt){.role = SNW_NONE, .joint = joint}, format, arguments);
    va_end(arguments);
}

static bool is_chosen(const int32_t *chosen, int32_t role) {
    return chosen && chosen[role] != SNW_UNCHOSEN;
}

static void take_chosen(snw_humanoid *body, const int32_t *chosen) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (is_chosen(chosen, role))
            body->joints[role] = chosen[role];
}

// A doubt of a joint becomes one of its role. None is left of what the map has chosen.
static void settle_doubts(snw_humanoid *body, const int32_t *chosen) {
    int32_t kept = 0;
    for (int32_t i = 0; i < body->doubt_count; i++) {
        snw_doubt doubt = body->doubts[i];
        if (doubt.joint != SNW_NONE)
            doubt.role = snw_role_of_joint(body, doubt.joint);
        if (doubt.role != SNW_NONE && !is_chosen(chosen, doubt.role))
            body->doubts[kept++] = doubt;
    }
    body->doubt_count = kept;
}

static void doubt_table(const snw_survey *s, snw_humanoid *body, snw_arena *arena) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (s->stated[role] != SNW_NONE && s->stated[role] != body->joints[role])
            snw_add_doubt(body, arena, role, "the file's table gives \"%s\", which does not fit the rest of the body",
                          snw_surveyed_name(s, s->stated[role]));
}

// Shape alone may take a collarbone for an upper arm, or a crown for the head, and score it well ahead of the truth.
static void doubt_nameless(const snw_survey *s, snw_humanoid *body, snw_arena *arena) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        int32_t joint = body->joints[role];
        if (joint != SNW_NONE && (s->joints[joint].name.region != SNW_NO_REGION || s->joints[joint].stated != SNW_NONE))
            return;
    }
    snw_add_doubt(body, arena, SNW_HIPS, "no name says what a joint is, so all roles go by shape; check the map");
}

// Returns the points that they have scored.
static float find_all_limbs(const snw_survey *s, snw_humanoid *body, snw_arena *arena) {
    *body = (snw_humanoid){.skeleton = s->skeleton};
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        body->joints[role] = SNW_NONE;
    float for_legs = snw_find_limbs(s, SNW_UPPER_LEG, body, arena);
    return for_legs + snw_find_limbs(s, SNW_UPPER_ARM, body, arena);
}

// Gives the survey a copy of its joints, placed where the clip starts. A failure shows in the arena.
static void survey_first_frame(snw_survey *s, const snw_clip *clip, snw_arena *arena) {
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(s->skeleton));
    snw_matrix *matrices = SNW_NEW(arena, snw_matrix, s->count);
    snw_joint_facts *joints = SNW_COPY(arena, snw_joint_facts, s->joints, s->count);
    if (arena->failed)
        return;
    s->joints = joints;
    snw_pose pose = snw_pose_over(s->skeleton, bytes, NULL);
    snw_pose_reset(&pose);
    snw_clip_sample(clip, 0, &pose);
    snw_shown_matrices(&pose, matrices);
    for (int32_t j = 0; j < s->count; j++)
        s->joints[j].place = snw_matrix_position(&matrices[j]);
    s->has_meshes = false; // they were weighed at rest
}

// Without names, legs are known by coming down. A capture's may do so along the other usual axis, or only in its clip.
static void find_limbs_any_way_up(snw_survey *s, const snw_witnesses *witnesses, snw_humanoid *body, snw_arena *arena) {
    const snw_vec3 own_up = s->up;
    const snw_vec3 other_up = snw_front_vector(s->skeleton->data.axes);
    bool is_up_given = !snw_is_zero_vector(witnesses->up);
    s->up = is_up_given ? witnesses->up : own_up;
    const float clear_lead = 1;
    float to_beat = find_all_limbs(s, body, arena) + clear_lead;
    int32_t thigh = snw_part(body, SNW_LEFT, SNW_UPPER_LEG);
    if (!witnesses->may_be_turned || (thigh != SNW_NONE && s->joints[thigh].name.region == SNW_IN_LEG))
        return;
    snw_survey turned = *s;
    for (int32_t attempt = 1; attempt < (witnesses->clip ? 4 : 2) && !arena->failed; attempt++) {
        if (attempt == 2)
            survey_first_frame(&turned, witnesses->clip, arena);
        if (!is_up_given)
            turned.up = attempt % 2 ? other_up : own_up;
        snw_humanoid found;
        float points = find_all_limbs(&turned, &found, arena);
        if (points > to_beat && snw_has_both(&found, SNW_UPPER_ARM)) {
            *body = found;
            *s = turned;
            to_beat = points;
        }
    }
}

bool snw_find_roles(snw_humanoid *body, const snw_skeleton *skeleton, const snw_witnesses *witnesses,
                    snw_arena *arena) {
    const snw_witnesses none = {0};
    if (!witnesses)
        witnesses = &none;
    snw_survey survey;
    if (!snw_survey_rig(&survey, skeleton, witnesses, arena))
        return false;
    const snw_survey at_rest = survey;
    find_limbs_any_way_up(&survey, witnesses, body, arena);
    snw_find_loose_ends(&at_rest, body);
    snw_settle_sides(&survey, body, arena);
    // The choices are taken twice: here so that the rest is found from chosen limbs, and again to override that rest.
    take_chosen(body, witnesses->chosen);
    snw_find_trunk(&survey, body, arena);
    snw_find_digits(&survey, body);
    take_chosen(body, witnesses->chosen);
    int32_t arm = snw_part(body, SNW_LEFT, SNW_UPPER_ARM);
    body->has_forelegs = arm != SNW_NONE && survey.joints[arm].name.is_leg;
    doubt_table(&survey, body, arena);
    doubt_nameless(&survey, body, arena);
    settle_doubts(body, witnesses->chosen);
    snw_find_tips(&at_rest, body);
    snw_list_loose_joints(&at_rest, body, arena);
    return !arena->failed;
}
