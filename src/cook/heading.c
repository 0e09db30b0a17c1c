// While a body is upright, its heading is its twist about the up axis. That does not drift, however the hips sway. But
// it means less as the body tilts, and nothing upside down: in a roll that leans a little, it whips through a whole
// turn.
//
// So through a tumble the heading adds up only the spin about the up axis, from key to key. When the body is upright
// again the twist says where it really faces, and what the sum has missed is spread over the tumble.
//
//     keys      upright upright | tumbling tumbling tumbling | upright
//     heading   twist   twist   | + spin   + spin   + spin   | twist
#include "cook/heading.h"

#include "core/axes.h"
#include "pose/motion.h"

// Cosines of a tilt: up to 60 degrees is upright, and past 135 is upside down.
#define UPRIGHT 0.5f
#define UPSIDE_DOWN (-0.7f)

static float tilt_cosine(snw_quat turn, snw_axes axes) {
    snw_vec3 up = snw_up_vector(axes);
    return snw_vec3_dot(snw_quat_rotate(turn, up), up);
}

bool snw_stays_upright(snw_quat turn, snw_axes axes) {
    return tilt_cosine(turn, axes) > UPRIGHT;
}

// What counts as upright. A rest pose may be any frame of any clip, so it serves only a clip that gets up into it.
static snw_quat choose_upright(const snw_quat *rotations, int32_t count, snw_quat rest, snw_axes axes) {
    float first_tilt = tilt_cosine(snw_turn_between(rest, rotations[0]), axes);
    if (first_tilt > UPRIGHT || first_tilt < UPSIDE_DOWN)
        return rotations[0];
    for (int32_t k = 1; k < count; k++)
        if (snw_stays_upright(snw_turn_between(rest, rotations[k]), axes))
            return rest;
    return rotations[0];
}

// Adds whole turns to a yaw, to bring it nearest to another. A path can then turn through any angle.
static float continue_yaw(float yaw, float near) {
    float turns = (near - yaw) / (2 * SNW_PI);
    int32_t whole_turns = (int32_t)(turns < 0 ? turns - 0.5f : turns + 0.5f);
    return yaw + 2 * SNW_PI * (float)whole_turns;
}

// The turn that leads to key `k`, as an axis times an angle.
static snw_vec3 turn_into(const snw_quat *rotations, int32_t k) {
    return snw_quat_to_vector(snw_turn_between(rotations[k - 1], rotations[k]));
}

// A roll over one shoulder has a slanted axis and still goes straight, so a turn counts less as its axis leans.
static float spin_of(snw_vec3 turn, snw_axes axes) {
    float squared = snw_length_squared(turn);
    float spin = snw_vec3_dot(turn, snw_up_vector(axes));
    return squared > 0 ? spin * (spin * spin / squared) : 0;
}

// Shares `missed` among the keys between two upright ones, by how far the body has turned at each.
static void spread_over_tumble(const snw_quat *rotations, int32_t from, int32_t to, float missed, float *headings) {
    float whole = 0;
    for (int32_t k = from + 1; k <= to; k++)
        whole += snw_vec3_length(turn_into(rotations, k));
    float so_far = 0;
    for (int32_t k = from + 1; k < to && whole > 0; k++) {
        so_far += snw_vec3_length(turn_into(rotations, k));
        headings[k] += missed * (so_far / whole);
    }
}

void snw_find_headings(const snw_quat *rotations, int32_t count, snw_quat rest, snw_axes axes, float *headings) {
    snw_quat upright = choose_upright(rotations, count, rest, axes);
    float first_twist = snw_quat_yaw(snw_turn_between(upright, rotations[0]), axes);
    int32_t last_known = 0;
    headings[0] = 0;
    for (int32_t k = 1; k < count; k++) {
        float summed = headings[k - 1] + spin_of(turn_into(rotations, k), axes);
        snw_quat turn = snw_turn_between(upright, rotations[k]);
        if (!snw_stays_upright(turn, axes)) {
            headings[k] = summed;
            continue;
        }
        headings[k] = continue_yaw(snw_quat_yaw(turn, axes) - first_twist, summed);
        if (last_known < k - 1)
            spread_over_tumble(rotations, last_known, k, headings[k] - summed, headings);
        last_known = k;
    }
}
