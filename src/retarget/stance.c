// Finding a pose in which a rig stands, which way is up in its file, and which way it faces.
//
// The rest pose is tried first, then the bind pose, and then the clip's frames. A capture's zero pose may have every
// bone along one axis, and a clip-only file rests in whatever frame it was saved in.
#include "retarget/stance.h"

#include "pose/pose.h"

// The cosine within which a level rig's legs are upright, and how far from symmetric it may be, in leg lengths.
#define UPRIGHT_COSINE 0.9f
#define MOST_ASYMMETRY 0.06f

// Cosines from straight up: a body stands within the first, and a back is flat beyond the second.
#define STANDING_COSINE 0.8f
#define FLAT_BACK_COSINE 0.5f

// A pose with a lower score is a poor stance, and a frame replaces it if that scores so much more.
#define FAIR_STANCE (-0.6f)
#define CLEARLY_BETTER 0.25f

// One with a lower score is none at all.
#define NO_STANCE (-1.8f)

enum { STUDIED_FRAMES = 96 };

// The lines of a body in one pose, as unit vectors in the file's space, and the places that can touch the floor.
typedef struct figure {
    snw_vec3 back;               // from the hips to the shoulders
    snw_vec3 legs[2];            // by side: from the ankle to the hip
    snw_vec3 hip_line, arm_line; // toward the left
    snw_vec3 ankles[2], hips;
    float reach; // of the legs, as a share of their length
} figure;

typedef struct stance_search {
    snw_humanoid *body;
    const snw_clip *clip;
    snw_arena *arena;
    figure *frames;
    int32_t frame_count;
    snw_vec3 up; // in the file's space
    bool may_be_stood_up;
    bool is_rest_turned; // its own pose stands along another axis than its clip does
    bool is_stood_up;    // so the way that it faces says nothing
} stance_search;

static snw_vec3 line_of_legs(const figure *f) {
    return snw_vec3_normalize(snw_vec3_add(f->legs[SNW_LEFT], f->legs[SNW_RIGHT]));
}

static figure read_figure(const snw_humanoid *body, const snw_matrix *matrices) {
    figure f = {.hips = snw_between_sides(body, matrices, SNW_UPPER_LEG),
                .hip_line = snw_toward_left(body, matrices, SNW_UPPER_LEG)};
    for (int32_t side = 0; side < 2; side++) {
        snw_vec3 hip = snw_part_place(body, matrices, side, SNW_UPPER_LEG);
        f.ankles[side] = snw_part_place(body, matrices, side, SNW_FOOT);
        f.legs[side] = snw_direction(f.ankles[side], hip);
        f.reach += snw_vec3_distance(f.ankles[side], hip) / (2 * body->leg_length);
    }
    f.back = line_of_legs(&f);
    f.arm_line = f.hip_line;
    if (snw_has_both(body, SNW_UPPER_ARM)) {
        f.back = snw_direction(f.hips, snw_between_sides(body, matrices, SNW_UPPER_ARM));
        f.arm_line = snw_toward_left(body, matrices, SNW_UPPER_ARM);
    }
    return f;
}

static bool stands_along(const figure *f, snw_vec3 up) {
    return snw_vec3_dot(line_of_legs(f), up) > STANDING_COSINE && snw_vec3_dot(f->back, up) > FLAT_BACK_COSINE;
}

static bool is_on_all_fours(const figure *f, snw_vec3 up) {
    return snw_vec3_dot(line_of_legs(f), up) > FLAT_BACK_COSINE && fabsf(snw_vec3_dot(f->back, up)) < FLAT_BACK_COSINE;
}

// Zero for one who stands to attention, and less for each way of not doing so.
static float score_stance(const stance_search *s, const figure *f) {
    float score = SNW_MIN(f->reach, 1) - 1;
    score -= snw_vec3_distance(f->hip_line, f->arm_line) / 2;
    score -= fabsf(snw_vec3_dot(f->hip_line, s->up)) / 2;
    for (int32_t side = 0; side < 2; side++)
        score -= snw_vec3_distance(f->legs[side], s->up) / 2;
    if (s->body->is_creature)
        return score - fabsf(snw_vec3_dot(f->back, s->up));
    return score - snw_vec3_distance(f->back, s->up);
}

static bool is_symmetric(const snw_humanoid *body, const snw_matrix *matrices) {
    snw_vec3 centre = snw_between_sides(body, matrices, SNW_UPPER_LEG);
    snw_vec3 left = snw_toward_left(body, matrices, SNW_UPPER_LEG);
    float most = MOST_ASYMMETRY * body->leg_length;
    for (int32_t part = SNW_UPPER_ARM; part <= SNW_TOES; part++) {
        if (!snw_has_both(body, part))
            continue;
        snw_vec3 span = snw_vec3_sub(snw_part_place(body, matrices, SNW_LEFT, part),
                                     snw_part_place(body, matrices, SNW_RIGHT, part));
        float skew = snw_vec3_length(snw_across(span, left));
        float off_centre = fabsf(snw_vec3_dot(snw_vec3_sub(snw_between_sides(body, matrices, part), centre), left));
        if (skew > most || off_centre > most)
            return false;
    }
    return true;
}

snw_vec3 snw_front_in_file(const snw_humanoid *body) {
    snw_vec3 upright = snw_quat_rotate(snw_quat_from_axis_angle(body->up, body->facing), body->front);
    return snw_nearest_axis(snw_quat_rotate(snw_quat_inverse(body->upright), upright));
}

snw_vec3 snw_up_in_file(const snw_humanoid *body) {
    return snw_nearest_axis(snw_quat_rotate(snw_quat_inverse(body->upright), body->up));
}

static bool is_same_axis(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_dot(a, b) > 0.5f;
}

// The axis along which the reference stands straight and symmetric, or zero. Any lean of the back will do along the
// skeleton's own up.
static snw_vec3 level_axis(const snw_humanoid *body) {
    figure f = read_figure(body, body->matrices);
    snw_vec3 axis = snw_nearest_axis(line_of_legs(&f));
    if (body->has_forelegs && !is_same_axis(axis, body->up)) // a spider's hind legs are in line with its back
        return (snw_vec3){0};
    float least_rise = is_same_axis(axis, body->up) ? -FLAT_BACK_COSINE : STANDING_COSINE;
    if (snw_vec3_dot(line_of_legs(&f), axis) < UPRIGHT_COSINE || snw_vec3_dot(f.back, axis) < least_rise)
        return (snw_vec3){0};
    return is_symmetric(body, body->matrices) ? axis : (snw_vec3){0};
}

// Puts the reference in the bind pose, from the highest joint between the hips and a thigh that has a bind. `binds` has
// one for each joint, or NULL.
static void pose_as_bound(snw_humanoid *body, const snw_bind *const *binds) {
    const snw_skeleton *skeleton = body->skeleton;
    int32_t thigh = snw_part(body, SNW_LEFT, SNW_UPPER_LEG);
    int32_t top = thigh;
    for (int32_t j = thigh; j >= body->joints[SNW_HIPS]; j = snw_parent_of(skeleton, j))
        if (binds[j])
            top = j;
    if (!binds[top])
        return;
    // Binds are in the mesh's space, which may have other axes and units than the model's.
    snw_matrix space = snw_matrix_mul(&skeleton->rest_matrices[top], &binds[top]->inverse_bind);
    float scale = snw_matrix_largest_scale(&space);
    space = snw_snap_axes(&space);
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        bool is_placed = j == top;
        bool is_in_body = snw_chain_length(skeleton, top, j) > 0;
        for (int32_t i = 0; i < body->loose_count; i++) {
            is_placed |= j == body->loose[i].joint;
            is_in_body |= snw_chain_length(skeleton, body->loose[i].joint, j) > 0;
        }
        if (!binds[j] || !is_in_body)
            continue;
        snw_matrix bound = snw_inverse_of(&binds[j]->inverse_bind);
        bound = snw_matrix_mul(&space, &bound);
        snw_vec3 place = snw_vec3_scale(snw_matrix_position(&bound), scale);
        if (j != top && snw_is_zero_vector(place)) // a rigid attachment, whose vertices are in its own space
            continue;
        snw_set_model_rotation(&body->reference, j, snw_rotation_of(&bound));
        if (is_placed)
            snw_place_joint(&body->reference, j, place);
    }
}

static void pose_at_rest(snw_humanoid *body) {
    snw_pose_reset(&body->reference);
    snw_shown_matrices(&body->reference, body->matrices);
    body->stance = SNW_STANCE_REST;
}

// Leaves the reference in the rest pose or the bind pose, and returns its level axis.
static snw_vec3 choose_rig_pose(snw_humanoid *body, const snw_bind **binds) {
    pose_at_rest(body);
    snw_vec3 axis = level_axis(body);
    if (!snw_is_zero_vector(axis))
        return axis;
    const snw_skeleton_desc *rig = &body->skeleton->data;
    for (int32_t b = rig->bind_count - 1; b >= 0; b--) // so that a joint is left with its first
        binds[rig->binds[b].joint] = &rig->binds[b];
    pose_as_bound(body, binds);
    snw_shown_matrices(&body->reference, body->matrices);
    body->stance = SNW_STANCE_BIND;
    axis = level_axis(body);
    if (snw_is_zero_vector(axis)) // the rest pose again, for want of better
        pose_at_rest(body);
    return axis;
}

static float frame_time(const stance_search *s, int32_t frame) {
    return snw_clip_data(s->clip)->duration * (float)frame / STUDIED_FRAMES;
}

// It works in the reference.
static void study_frames(stance_search *s) {
    snw_humanoid *body = s->body;
    for (int32_t i = 0; i < s->frame_count; i++) {
        snw_clip_sample(s->clip, frame_time(s, i), &body->reference);
        snw_shown_matrices(&body->reference, body->matrices);
        s->frames[i] = read_figure(body, body->matrices);
    }
}

static float share_of_frames(const stance_search *s, bool (*test)(const figure *, snw_vec3), snw_vec3 up) {
    int32_t count = 0;
    for (int32_t i = 0; i < s->frame_count; i++)
        count += test(&s->frames[i], up);
    return (float)count / (float)s->frame_count;
}

static float lower_ankle_height(const figure *f, snw_vec3 up) {
    return SNW_MIN(snw_vec3_dot(f->ankles[SNW_LEFT], up), snw_vec3_dot(f->ankles[SNW_RIGHT], up));
}

// Whether the body mostly stands on the origin's plane.
static bool walks_on_floor(const stance_search *s, snw_vec3 up) {
    const float highest_ankle = 0.3f * s->body->leg_length;
    int32_t count = 0;
    for (int32_t i = 0; i < s->frame_count; i++)
        count += stands_along(&s->frames[i], up) && fabsf(lower_ankle_height(&s->frames[i], up)) < highest_ankle;
    return 2 * count > s->frame_count;
}

// One who lies or swims keeps to one height, and does not go through the floor.
static bool could_be_lying(const stance_search *s, snw_vec3 up) {
    const float deepest_ankle = -0.2f * s->body->leg_length;
    float first = snw_vec3_dot(s->frames[0].hips, up);
    for (int32_t i = 0; i < s->frame_count; i++) {
        float rise = snw_vec3_dot(s->frames[i].hips, up) - first;
        if (lower_ankle_height(&s->frames[i], up) < deepest_ankle || fabsf(rise) > s->body->leg_length)
            return false;
    }
    return true;
}

// One who lies on the floor has the hips over it by the thickness of a body.
static bool rests_on_floor(const stance_search *s, snw_vec3 up) {
    const float lowest = 0.03f, highest = 0.6f;
    int32_t count = 0;
    for (int32_t i = 0; i < s->frame_count; i++) {
        float height = snw_vec3_dot(s->frames[i].hips, up) / s->body->leg_length;
        count += height > lowest && height < highest;
    }
    return 2 * count > s->frame_count;
}

// `level` is the axis that the rig's own pose stands along, or zero.
static snw_vec3 detect_up(const stance_search *s, snw_vec3 level) {
    snw_humanoid *body = s->body;
    if (s->frame_count == 0)
        return snw_is_zero_vector(level) ? body->up : level;
    const float some = 0.1f;
    if (share_of_frames(s, stands_along, body->up) > some)
        return body->up;
    snw_vec3 sum = {0};
    for (int32_t i = 0; i < s->frame_count; i++)
        sum = snw_vec3_add(sum, snw_vec3_add(s->frames[i].back, line_of_legs(&s->frames[i])));
    snw_vec3 usual = snw_nearest_axis(sum);
    // A rig that is made along another axis has that one up, even in a clip that lies down.
    bool is_made_askew = !snw_is_zero_vector(level) && !is_same_axis(level, body->up);
    if (is_made_askew && (is_same_axis(level, usual) || !walks_on_floor(s, usual)))
        return level;
    if (!walks_on_floor(s, usual))
        return body->up;
    if (is_made_askew || !could_be_lying(s, body->up))
        return usual;
    // Files have +y or +z up, so standing along either is as likely as lying, and along any other it is not.
    bool is_likely_up = usual.y + usual.z > 0;
    if (is_likely_up && !rests_on_floor(s, body->up))
        return usual;
    if (is_likely_up || snw_is_zero_vector(level))
        snw_add_doubt(body, s->arena, SNW_NONE, "it is taken to lie down; if it stands, give its up axis");
    return body->up;
}

// Turns the body about the origin, and leaves the joints above it.
static void turn_reference(snw_humanoid *body, snw_quat turn) {
    for (int32_t i = -1; i < body->loose_count; i++) {
        int32_t joint = i < 0 ? body->joints[SNW_HIPS] : body->loose[i].joint;
        snw_vec3 place = snw_quat_rotate(turn, snw_matrix_position(&body->matrices[joint]));
        snw_set_model_rotation(&body->reference, joint, snw_quat_mul(turn, snw_rotation_of(&body->matrices[joint])));
        snw_place_joint(&body->reference, joint, place);
    }
}

// A root bone's travel is measured from the reference, so the joints above the hips go back to rest.
static void pose_as_frame(const stance_search *s, int32_t frame) {
    snw_humanoid *body = s->body;
    const snw_skeleton *skeleton = body->skeleton;
    body->stance = SNW_STANCE_FRAME;
    body->stance_time = frame_time(s, frame);
    snw_clip_sample(s->clip, body->stance_time, &body->reference);
    snw_shown_matrices(&body->reference, body->matrices);
    for (int32_t j = snw_parent_of(skeleton, body->joints[SNW_HIPS]); j != SNW_NONE; j = snw_parent_of(skeleton, j))
        snw_pose_set_joint(&body->reference, j, skeleton->data.joints[j].rest);
    turn_reference(body, snw_quat_identity());
    snw_shown_matrices(&body->reference, body->matrices);
}

// Judged along its own back, as if it had been stood up.
static float score_straightness(const stance_search *s, const figure *f) {
    stance_search along_back = *s;
    along_back.up = f->back;
    return score_stance(&along_back, f);
}

// The frame that scores clearly more than the rig's own pose, if that is a poor one. `score` is left as the best.
static int32_t best_frame(const stance_search *s, float (*judge)(const stance_search *, const figure *),
                          const figure *rest, float *score) {
    int32_t best = SNW_NONE;
    *score = judge(s, rest);
    if (*score >= FAIR_STANCE)
        return best;
    float to_beat = *score + CLEARLY_BETTER;
    for (int32_t i = 0; i < s->frame_count; i++) {
        float of_frame = judge(s, &s->frames[i]);
        if (of_frame > to_beat) {
            to_beat = of_frame;
            *score = of_frame;
            best = i;
        }
    }
    return best;
}

// One who only lies or crawls is stood up in its straightest pose, facing the front.
static void stand_up_straightest(stance_search *s, const figure *rest) {
    snw_humanoid *body = s->body;
    float score;
    int32_t best = best_frame(s, score_straightness, rest, &score);
    if (best != SNW_NONE)
        pose_as_frame(s, best);
    figure f = read_figure(body, body->matrices);
    snw_vec3 left = snw_quat_rotate(snw_quat_inverse(body->upright), body->left);
    turn_reference(body, snw_align(f.back, f.hip_line, s->up, left));
    snw_shown_matrices(&body->reference, body->matrices);
    s->is_stood_up = true;
    if (score < NO_STANCE)
        snw_add_doubt(body, s->arena, SNW_NONE,
                      "it is straight in none of its poses, so its head and feet may be turned");
}

static void choose_frame(stance_search *s, const figure *rest) {
    float score;
    int32_t best = best_frame(s, score_stance, rest, &score);
    const figure *chosen = best != SNW_NONE ? &s->frames[best] : rest;
    bool is_upright = snw_vec3_dot(chosen->back, s->up) > FLAT_BACK_COSINE && score >= NO_STANCE;
    if (s->may_be_stood_up && !s->body->is_creature && !is_upright) {
        stand_up_straightest(s, rest);
        return;
    }
    if (best != SNW_NONE)
        pose_as_frame(s, best);
    if (score < NO_STANCE && !s->body->is_creature)
        snw_add_doubt(s->body, s->arena, SNW_NONE,
                      "it stands in none of its poses, so its trunk, head and feet may be turned");
}

// The yaw of a line toward the left in upright space, to the nearest quarter turn. `bias` favours the axes' own front.
static float quarter_turns(const snw_humanoid *body, snw_vec3 left, float bias) {
    float cosine = snw_vec3_dot(left, body->left);
    float sine = snw_vec3_dot(snw_vec3_cross(body->left, left), body->up);
    if (cosine > 0 && cosine * bias >= fabsf(sine))
        return 0;
    if (fabsf(cosine) >= fabsf(sine))
        return SNW_PI;
    return sine < 0 ? -SNW_PI / 2 : SNW_PI / 2;
}

// A capture without a stance of its own faces as it does when it first stands.
static float choose_facing(const stance_search *s, snw_vec3 given_front) {
    const snw_humanoid *body = s->body;
    if (!snw_is_zero_vector(given_front)) {
        snw_vec3 front = snw_quat_rotate(body->upright, given_front);
        return quarter_turns(body, snw_left_vector(body->skeleton->data.axes, front), 1);
    }
    if (s->is_stood_up)
        return 0;
    figure f = read_figure(body, body->matrices);
    bool goes_by_clip = body->stance == SNW_STANCE_FRAME || s->is_rest_turned;
    if (body->is_level && !goes_by_clip)
        return quarter_turns(body, snw_quat_rotate(body->upright, f.hip_line), 1);
    for (int32_t i = s->frame_count - 1; goes_by_clip && i >= 0; i--)
        if (stands_along(&s->frames[i], s->up) || is_on_all_fours(&s->frames[i], s->up))
            f = s->frames[i];
    const float to_63_degrees = 2; // a fighter's hips are turned so far from the way that it faces
    return quarter_turns(body, snw_quat_rotate(body->upright, snw_vec3_add(f.hip_line, f.arm_line)), to_63_degrees);
}

static bool is_creature(const stance_search *s, const figure *rest, bool may_crawl) {
    const snw_humanoid *body = s->body;
    bool has_mesh = body->skeleton->radius[snw_part(body, SNW_LEFT, SNW_UPPER_LEG)] > 0;
    if (body->has_forelegs && fabsf(snw_vec3_dot(rest->back, s->up)) < FLAT_BACK_COSINE) // however they sprawl
        return true;
    if (body->is_level || has_mesh || s->frame_count == 0)
        return is_on_all_fours(rest, s->up);
    const float most = 0.7f;
    if (share_of_frames(s, is_on_all_fours, s->up) <= most)
        return false;
    if (may_crawl)
        snw_add_doubt(s->body, s->arena, SNW_NONE, "it is on all fours, and is taken for a person who crawls");
    return !may_crawl;
}

static void choose_up(stance_search *s, const snw_witnesses *witnesses, snw_vec3 level) {
    snw_humanoid *body = s->body;
    s->up = witnesses->up;
    if (snw_is_zero_vector(s->up))
        s->up = witnesses->may_be_turned ? detect_up(s, level) : body->up;
    body->is_turned = !is_same_axis(s->up, body->up);
    body->upright = body->is_turned ? snw_quat_between(s->up, body->up) : snw_quat_identity();
}

bool snw_find_stance(snw_humanoid *body, const snw_witnesses *witnesses, snw_arena *arena) {
    int32_t joint_count = body->skeleton->data.joint_count;
    stance_search s = {.body = body,
                       .clip = witnesses->clip,
                       .arena = arena,
                       .may_be_stood_up = witnesses->may_be_turned && witnesses->clip};
    s.frame_count = s.clip ? STUDIED_FRAMES : 0;
    s.frames = SNW_NEW(arena, figure, s.frame_count);
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(body->skeleton));
    const snw_bind **binds = SNW_NEW(arena, const snw_bind *, joint_count);
    body->matrices = SNW_NEW(arena, snw_matrix, joint_count);
    if (arena->failed)
        return false;
    body->reference = snw_pose_over(body->skeleton, bytes, NULL);
    snw_pose_reset(&body->reference);
    study_frames(&s);

    snw_vec3 level = choose_rig_pose(body, binds);
    body->is_level = !snw_is_zero_vector(level);
    choose_up(&s, witnesses, level);
    s.is_rest_turned = body->is_level && !is_same_axis(level, s.up);
    if (s.is_rest_turned) {
        turn_reference(body, snw_quat_between(level, s.up));
        snw_shown_matrices(&body->reference, body->matrices);
    }
    figure rest = read_figure(body, body->matrices);
    body->is_creature = is_creature(&s, &rest, witnesses->may_crawl);
    if (!body->is_level) {
        choose_frame(&s, &rest);
        body->is_level = is_same_axis(level_axis(body), s.up);
    }
    body->facing = choose_facing(&s, witnesses->front);
    snw_upright_matrices(body, &body->reference, body->matrices);
    return !arena->failed;
}
