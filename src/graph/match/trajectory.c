// The trajectory that the game wants, the one that a take has, and steering the second towards the first.
#include "graph/match/matcher.h"

// In legs a second. A wish beyond the first is cut to it, and one under the second has no direction to face.
#define FASTEST_WISH 100.0f
#define SLOWEST_WISH 0.01f

// A body turns in this share of the time in which it changes its velocity.
#define TURN_RESPONSE 0.7f

// Steering is hidden by steps, so each limit grows with how fast the take goes or turns. One that stands is left alone.
#define MOST_HASTE 0.15f
#define DRIFT_PER_SPEED 0.25f
#define TURN_PER_LEG 1.0f    // radians, for each leg's length that it goes
#define TURN_PER_RADIAN 0.8f // and for each radian that it turns
#define STARTING_TURN 2.5f   // radians a second, for one that stands though it is asked to go
#define TURN_SECONDS 0.45f   // in which an error of facing would be made up

// A slow wish is nearer to standing than to any step, so the character would stand for ever. A path that goes anywhere
// is therefore drawn out. Both are in legs for each third of a second.
#define MOVING_BONUS 0.2f
#define BARELY_MOVING 0.06f // gets half of it

// The error of facing is taken at the first two places, and this is the first one's share.
#define NEAR_FACING_SHARE 0.6f
#define NEARLY_STANDING 0.3f // legs a second

static snw_motion path_motion(const snw_timed_clip *clip, int64_t from, int64_t to) {
    snw_motion motion = {0};
    snw_add_path_motion(&motion, &clip->root_path, (double)from, (double)to, 1);
    return motion;
}

static snw_motion motion_ahead(const snw_timed_clip *clip, int64_t from, int64_t ticks) {
    int64_t end = SNW_MIN(from + ticks, clip->length);
    snw_motion motion = path_motion(clip, from, end);
    int64_t overrun = from + ticks - end;
    if (overrun == 0)
        return motion;
    int64_t last = SNW_MIN(SNW_FRAMES_PER_PLACE * SNW_MATCH_FRAME, clip->length);
    snw_motion stride = path_motion(clip, clip->length - last, clip->length);
    snw_axes axes = clip->owner->skeleton->data.axes;
    for (; overrun > 0; overrun -= last) {
        snw_motion part = {0};
        snw_add_motion(&part, stride, (float)SNW_MIN(overrun, last) / (float)last);
        snw_append_motion(&motion, part, axes);
    }
    return motion;
}

snw_trajectory snw_take_trajectory(const snw_timed_clip *clip, const snw_ground_axes *ground, int64_t ticks) {
    snw_trajectory trajectory;
    for (int64_t i = 0; i < SNW_MATCH_PLACES; i++) {
        snw_motion motion =
            motion_ahead(clip, SNW_MIN(ticks, clip->length), (i + 1) * SNW_FRAMES_PER_PLACE * SNW_MATCH_FRAME);
        trajectory.places[i] = snw_to_ground(ground, motion.translation);
        trajectory.yaws[i] = motion.yaw;
    }
    return trajectory;
}

// From the world to the ground of the character as it stood when the update began. All zeros if that has no size.
typedef struct world_view {
    snw_matrix to_model;
    const snw_matcher *matcher;
    const snw_standpoint *standpoint;
} world_view;

static world_view view_world(const snw_animator *animator, const snw_matcher *matcher,
                             const snw_standpoint *standpoint) {
    world_view view = {.matcher = matcher, .standpoint = standpoint};
    if (!snw_matrix_invert(snw_placement(animator), &view.to_model))
        view.to_model = (snw_matrix){0};
    return view;
}

// It is in the lengths of the takes, which proportions make longer.
static snw_ground see_vector(const world_view *view, snw_vec3 v, snw_vec3 moved) {
    snw_vec3 in_model = snw_vec3_scale(snw_matrix_vector(&view->to_model, v), 1 / view->standpoint->stride);
    if (!snw_is_usable_vector(in_model))
        return (snw_ground){0};
    snw_ground seen = snw_to_ground(&view->matcher->ground, snw_vec3_sub(in_model, moved));
    float yaw = view->standpoint->moved.yaw;
    return yaw == 0 ? seen : snw_ground_turn(seen, -yaw);
}

static snw_ground see_velocity(const world_view *view, snw_vec3 v) {
    return snw_ground_limit(see_vector(view, v, (snw_vec3){0}), FASTEST_WISH * view->matcher->index->leg_length);
}

snw_ground snw_seen_by_character(const snw_animator *animator, const snw_matcher *matcher,
                                 const snw_standpoint *standpoint, snw_vec3 v) {
    world_view view = view_world(animator, matcher, standpoint);
    return see_velocity(&view, v);
}

float snw_leg_in_world(const snw_animator *animator, const snw_matcher *matcher, const snw_standpoint *standpoint) {
    float scale = snw_vec3_length(snw_matrix_column(snw_placement(animator), 0)) * standpoint->stride;
    return matcher->index->leg_length * scale;
}

void snw_move_ideal_character(const snw_animator *animator, const snw_matcher *matcher, snw_match_state *state,
                              const snw_standpoint *standpoint) {
    float decay = snw_exp(-(float)snw_seconds(state->since_search) / matcher->response);
    snw_vec3 surplus = snw_vec3_scale(snw_vec3_sub(state->velocity, state->move), decay);
    float leg_length = snw_leg_in_world(animator, matcher, standpoint);
    if (snw_vec3_length(surplus) < 1e-6f * leg_length)
        surplus = (snw_vec3){0}; // or it would go on to denormals
    state->velocity = snw_vec3_add(state->move, surplus);
    float speed = snw_vec3_length(state->velocity);
    if (speed > FASTEST_WISH * leg_length) // or an absurd wish would take seconds to forget
        state->velocity = snw_vec3_scale(state->velocity, FASTEST_WISH * leg_length / speed);
}

// The velocity eases from the ideal character's to the one that is wished for, which it returns.
static snw_ground predict_places(const world_view *view, const snw_match_state *state, snw_ground *places) {
    float response = view->matcher->response;
    snw_ground wish = see_velocity(view, state->move);
    snw_ground surplus = snw_ground_add(see_velocity(view, state->velocity), wish, -1);
    float decay = snw_exp(-SNW_PLACE_SECONDS / response);
    float left = 1;
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        left *= decay;
        snw_ground steady = snw_ground_scale(wish, (float)(i + 1) * SNW_PLACE_SECONDS);
        places[i] = snw_ground_add(steady, surplus, response * (1 - left));
    }
    return wish;
}

// Returns the velocity at the path's end.
static snw_ground read_places(const world_view *view, const snw_animator *animator, snw_ground *places) {
    const snw_matcher *matcher = view->matcher;
    snw_vec3 here = snw_matrix_position(snw_placement(animator));
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        snw_vec3 offset = snw_vec3_sub(snw_point_value(matcher->path[i], snw_params(animator)), here);
        places[i] = see_vector(view, offset, view->standpoint->moved.translation);
        places[i] = snw_ground_limit(places[i], FASTEST_WISH * matcher->index->leg_length);
    }
    snw_ground last_leg = snw_ground_add(places[SNW_MATCH_PLACES - 1], places[SNW_MATCH_PLACES - 2], -1);
    return snw_ground_scale(last_leg, 1 / SNW_PLACE_SECONDS);
}

snw_trajectory snw_wanted_trajectory(const snw_animator *animator, const snw_matcher *matcher,
                                     const snw_match_state *state, const snw_standpoint *standpoint) {
    world_view view = view_world(animator, matcher, standpoint);
    snw_trajectory wanted;
    snw_ground velocity =
        matcher->has_path ? read_places(&view, animator, wanted.places) : predict_places(&view, state, wanted.places);
    snw_ground face = see_vector(&view, state->face, (snw_vec3){0});
    float yaw = 0;
    if (snw_ground_dot(face, face) > 0)
        yaw = snw_ground_yaw(face);
    else if (snw_ground_length(velocity) > SLOWEST_WISH * matcher->index->leg_length)
        yaw = snw_ground_yaw(velocity);
    float decay = snw_exp(-SNW_PLACE_SECONDS / (TURN_RESPONSE * matcher->response));
    float left = 1;
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        left *= decay;
        wanted.yaws[i] = yaw * (1 - left);
    }
    return wanted;
}

void snw_write_trajectory_features(const snw_match_index *index, const snw_trajectory *trajectory, float *features) {
    for (size_t i = 0; i < SNW_MATCH_PLACES; i++) {
        float legs = snw_ground_length(trajectory->places[i]) / (index->leg_length * (float)(i + 1));
        float spread = 1 + MOVING_BONUS / (legs + BARELY_MOVING);
        snw_ground place = snw_ground_scale(trajectory->places[i], spread * index->scales[SNW_MATCH_PATH]);
        snw_ground facing = snw_ground_scale(snw_ground_facing(trajectory->yaws[i]), index->scales[SNW_MATCH_FACINGS]);
        features[2 * i] = place.ahead;
        features[2 * i + 1] = place.aside;
        features[SNW_FIRST_FACING_FEATURE + 2 * i] = facing.ahead;
        features[SNW_FIRST_FACING_FEATURE + 2 * i + 1] = facing.aside;
    }
}

// From -pi to pi. A take may go the long way round to the facing that is wanted.
static float shorter_turn(float yaw) {
    return yaw - 2 * SNW_PI * (float)snw_round(yaw / (2 * SNW_PI));
}

snw_steering snw_steer(const snw_trajectory *own, const snw_trajectory *wanted, float leg_length) {
    snw_ground velocity = snw_ground_scale(own->places[0], 1 / SNW_PLACE_SECONDS);
    snw_ground lack = snw_ground_add(snw_ground_scale(wanted->places[0], 1 / SNW_PLACE_SECONDS), velocity, -1);
    float speed = snw_ground_length(velocity);

    // Playing faster or slower slides no foot, so it goes first. It means nothing for a take that nearly stands.
    float slow = NEARLY_STANDING * leg_length;
    snw_steering steering = {.haste = snw_ground_dot(lack, velocity) / (speed * speed + slow * slow)};
    steering.haste = snw_clamp(steering.haste, -MOST_HASTE, MOST_HASTE);
    steering.drift = snw_ground_limit(snw_ground_add(lack, velocity, -steering.haste), DRIFT_PER_SPEED * speed);

    float error = NEAR_FACING_SHARE * shorter_turn(wanted->yaws[0] - own->yaws[0]) +
                  (1 - NEAR_FACING_SHARE) * shorter_turn(wanted->yaws[1] - own->yaws[1]);
    float most = TURN_PER_LEG * speed / leg_length + TURN_PER_RADIAN * fabsf(own->yaws[0]) / SNW_PLACE_SECONDS;
    // Takes with no turn from standing leave an idle as the best match for a wish to one side, and it would stay so.
    if (speed < slow && snw_ground_length(wanted->places[SNW_MATCH_PLACES - 1]) > slow)
        most = SNW_MAX(most, STARTING_TURN);
    steering.turn = snw_clamp(error / TURN_SECONDS, -most, most);
    return steering;
}
