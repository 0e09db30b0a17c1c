// Reading from the source what rests on the floor, and whether the hands meet.
#include "cook/retarget_contacts.h"

#include "retarget/stance.h"

// In leg lengths over the floor: a part touches it below the first, and is clear of it above the second. The first is
// generous, since a capture has no mesh and its thickness is a guess.
#define TOUCHING 0.08f
#define CLEAR 0.25f

// A source that is less deep in its floor than this only means to lie on it.
#define CARELESS_DEPTH 0.15f

// Feet that keep so far below the floor are meant to. All that is then left of the floor is one far out of reach.
#define SWIMMING_DEPTH 0.4f
#define WALKING_SHARE 0.35f // unless they are planted for so much of the time
#define NO_FLOOR 100

// Wrists are apart from this many widths of the shoulders, kept within two limits in arm lengths. They are together
// within the last share of that.
#define HANGING_WIDTH 1.15f
#define LEAST_APART 0.5f
#define HANDS_APART 0.74f
#define HANDS_TOGETHER 0.7f

// Cosines of the trunk from straight up.
#define UPRIGHT_TRUNK 0.8f
#define LEVEL_TRUNK 0.5f

// `height` is in leg lengths.
static snw_touch touch_at(const snw_retargeter *r, float height, float careless_depth) {
    float least = SNW_MIN(height + careless_depth, 0);
    float wanted = height > 0 ? height * snw_ramp(height, 0, CLEAR) : least;
    return (snw_touch){.weight = snw_ramp(height, CLEAR, TOUCHING),
                       .height = wanted * r->target.leg_length,
                       .least = least * r->target.leg_length};
}

static snw_touch read_region(const snw_retargeter *r, const snw_matrix *source, int32_t region, float floor) {
    float leg = r->source.leg_length;
    float height = snw_region_height(&r->source_flesh.regions[region], source, r->source.up, floor + CLEAR * leg);
    // Where the target's thickness is a guess too, the source is the better judge of it.
    float careless_depth = r->target_flesh.regions[region].is_from_mesh ? CARELESS_DEPTH : 0;
    return touch_at(r, (height - floor) / leg, careless_depth);
}

// A capture's floor is wherever its feet happen to rest.
static float source_ground(const snw_humanoid *source, const snw_footfalls *falls) {
    float ground = SNW_MAX_MAGNITUDE;
    for (int32_t side = 0; side < 2; side++)
        for (int32_t point = snw_first_ground_point(source); point < SNW_FOOT_POINTS; point++)
            ground = SNW_MIN(ground, falls->floors[side][point] - source->floors[side][point]);
    return ground;
}

// A capture whose zero pose hangs from the origin may have its floor at any height. One that rests on the origin's
// plane has said where its floor is.
bool snw_is_afloat(const snw_humanoid *source, const snw_footfalls *falls) {
    float ankle = snw_vec3_dot(snw_part_place(source, source->matrices, SNW_LEFT, SNW_FOOT), source->up);
    bool rests_on_floor = source->is_level && source->stance != SNW_STANCE_FRAME &&
                          fabsf(ankle - source->floors[SNW_LEFT][SNW_AT_ANKLE]) < TOUCHING * source->leg_length;
    bool walks = falls->planted_share > WALKING_SHARE;
    return rests_on_floor && !walks && source_ground(source, falls) < -SWIMMING_DEPTH * source->leg_length;
}

static void read_hands(const snw_retargeter *r, const snw_matrix *source, snw_touches *touches) {
    const snw_humanoid *body = &r->source;
    float arm = snw_arm_length(body);
    if (!(arm > 0))
        return;
    snw_vec3 step = snw_vec3_sub(snw_part_place(body, source, SNW_LEFT, SNW_HAND),
                                 snw_part_place(body, source, SNW_RIGHT, SNW_HAND));
    float shoulders = snw_vec3_distance(snw_part_place(body, source, SNW_LEFT, SNW_UPPER_ARM),
                                        snw_part_place(body, source, SNW_RIGHT, SNW_UPPER_ARM));
    // Long arms that hang from narrow shoulders are near each other, and do not meet.
    float apart = snw_clamp(shoulders / arm * HANGING_WIDTH, LEAST_APART, HANDS_APART);
    touches->meeting = snw_ramp(snw_vec3_length(step) / arm, apart, apart * HANDS_TOGETHER);
    touches->wrist_step = snw_vec3_scale(snw_quat_rotate(r->facing, step), snw_arm_length(&r->target) / arm);
}

snw_touches snw_read_touches(const snw_retargeter *r, const snw_clip *clip, const snw_footfalls *falls, int32_t key,
                             const snw_matrix *source) {
    const snw_humanoid *body = &r->source;
    float root_height = snw_vec3_dot(snw_clip_root_motion(clip, falls->times[key]).translation, body->up);
    float floor = source_ground(body, falls) - root_height;
    float feet = SNW_MAX_MAGNITUDE;
    for (int32_t side = 0; side < 2; side++)
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++)
            feet = SNW_MIN(feet, snw_foot_clearance(falls, side, key, point, body->up));
    float target_floor = -root_height * r->ratio;
    if (snw_is_afloat(body, falls)) {
        floor -= NO_FLOOR * body->leg_length;
        target_floor -= NO_FLOOR * r->target.leg_length;
    }
    snw_touches touches = {.feet = touch_at(r, feet / body->leg_length, CARELESS_DEPTH),
                           .lower_body = read_region(r, source, SNW_LOWER_BODY, floor),
                           .upper_body = read_region(r, source, SNW_UPPER_BODY, floor),
                           .floor = target_floor};
    if (!snw_has_both(body, SNW_UPPER_ARM) || !snw_has_both(&r->target, SNW_UPPER_ARM))
        return touches;
    for (int32_t side = 0; side < 2; side++)
        touches.forearms[side] = read_region(r, source, SNW_LEFT_FOREARM + side, floor);
    snw_vec3 trunk =
        snw_direction(snw_between_sides(body, source, SNW_UPPER_LEG), snw_between_sides(body, source, SNW_UPPER_ARM));
    touches.lean = snw_acos(snw_vec3_dot(trunk, body->up));
    touches.lying = snw_ramp(snw_vec3_dot(trunk, body->up), UPRIGHT_TRUNK, LEVEL_TRUNK);
    if (!body->is_creature)
        read_hands(r, source, &touches);
    return touches;
}
