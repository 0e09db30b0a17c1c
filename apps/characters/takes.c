// Takes for motion matching: the mannequin wanders about, as an actor on a capture stage would.
#include "characters/characters.h"
#include "characters/mannequin.h"

#include "sinew/graph_builder.h"
#include "sinew/mocap.h"

#include <stdio.h>
#include <stdlib.h>

enum { TAKE_RATE = 30, CYCLE_FRAMES = 24 }; // a cycle is two steps
enum { SPARE_FRAMES = 2 * CYCLE_FRAMES };   // before and after the take, for the steps that it cuts through

#define TOP_SPEED 2.2f
#define STANCE 0.5f

static float draw_between(uint64_t *seed, float low, float high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(*seed >> 40) / (float)(1 << 24);
}

// Every second or two the actor picks another speed, or stops, and often another way to face.
static void wander(uint64_t seed, snw_motion *path, int32_t count) {
    snw_motion now = {.yaw = draw_between(&seed, -SNW_PI, SNW_PI)};
    float wanted_yaw = now.yaw;
    float wanted_speed = 0;
    float speed = 0;
    float turning = 0;
    int32_t next_choice = SPARE_FRAMES + TAKE_RATE;
    for (int32_t frame = 0; frame < count; frame++) {
        if (frame == next_choice) {
            next_choice += (int32_t)draw_between(&seed, 1.2f * TAKE_RATE, 2.5f * TAKE_RATE);
            wanted_speed = fmaxf(draw_between(&seed, -TOP_SPEED / 2, TOP_SPEED), 0);
            float turn = draw_between(&seed, -SNW_PI, SNW_PI);
            wanted_yaw += draw_between(&seed, 0, 1) < 0.6f ? turn : 0;
        }
        speed += 0.15f * (wanted_speed - speed);
        turning += 0.4f * (snw_clamp(0.17f * (wanted_yaw - now.yaw), -0.13f, 0.13f) - turning);
        now = snw_motion_then(now, (snw_motion){{0, 0, speed / TAKE_RATE}, turning}, SNW_Y_UP);
        path[frame] = now;
    }
}

static snw_motion seen_from(snw_motion here, snw_motion there) {
    there.translation = snw_vec3_sub(there.translation, here.translation);
    return snw_motion_then((snw_motion){.yaw = -here.yaw}, there, SNW_Y_UP);
}

// A foot lands where it will be under the hips in the middle of its stance.
static foot_controls footprint(const snw_motion *path, int32_t frame, int32_t landed, int32_t side) {
    snw_motion middle = seen_from(path[frame], path[landed + (int32_t)(STANCE * CYCLE_FRAMES / 2)]);
    snw_vec3 rest = mannequin_rest_position(on_side(FOOT, side));
    snw_vec3 place = snw_motion_then(middle, (snw_motion){rest, 0}, SNW_Y_UP).translation;
    return (foot_controls){.offset = snw_vec3_sub(place, rest), .toe_out = side_sign(side) * middle.yaw / DEGREES};
}

// A step that goes nowhere does not lift the foot, so standing needs no case of its own.
static foot_controls take_step(const snw_motion *path, int32_t frame, int32_t side) {
    int32_t since = (frame + side * CYCLE_FRAMES / 2) % CYCLE_FRAMES;
    foot_controls from = footprint(path, frame, frame - since, side);
    foot_controls to = footprint(path, frame, frame - since + CYCLE_FRAMES, side);
    float progress = ease((float)since / CYCLE_FRAMES, STANCE, 1);
    foot_controls foot = {.offset = snw_vec3_lerp(from.offset, to.offset, progress),
                          .toe_out = from.toe_out + (to.toe_out - from.toe_out) * progress};
    foot.offset.y = 4 * progress * (1 - progress) * fminf(0.4f * snw_vec3_distance(from.offset, to.offset), 0.1f);
    return foot;
}

static void bake_take(void *user, float seconds, snw_pose *out) {
    const snw_motion *path = user;
    int32_t frame = SPARE_FRAMES + (int32_t)(seconds * TAKE_RATE + 0.5f);
    float speed = snw_vec3_distance(path[frame - 1].translation, path[frame].translation) * TAKE_RATE;
    controls set = controls_standing();
    set.hips_offset.y -= 0.02f + 0.045f * speed; // so that the legs reach
    set.chest_turn.x = 3 * speed;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        set.feet[side] = take_step(path, frame, side);
        set.arms[side].swing -= 50 * set.feet[side].offset.z;
        set.arms[side].elbow += 15 * speed;
    }
    controls_apply(&set, out);
}

static snw_clip *bake_along(const snw_skeleton *skeleton, snw_motion *path, snw_root_key *keys, float *times,
                            int32_t count, snw_error *error) {
    for (int32_t frame = 0; frame < count; frame++) {
        times[frame] = (float)frame / TAKE_RATE;
        keys[frame] = (snw_root_key){times[frame], path[SPARE_FRAMES + frame]};
    }
    const snw_clip_desc *desc =
        SNW_DESC(snw_clip_desc, .skeleton = skeleton, .name = "take", .root_keys = keys, .root_key_count = count);
    snw_clip *over_root = snw_clip_bake(desc, times, count, bake_take, path, error);
    snw_clip *raw = over_root ? snw_clip_place(over_root, 0, error) : NULL;
    snw_clip_destroy(over_root);
    return raw;
}

snw_clip *mannequin_take(const snw_skeleton *skeleton, uint64_t seed, int32_t seconds, snw_error *error) {
    int32_t count = seconds * TAKE_RATE + 1;
    snw_motion *path = calloc((size_t)count + (size_t)2 * SPARE_FRAMES, sizeof *path);
    snw_root_key *keys = calloc((size_t)count, sizeof *keys);
    float *times = calloc((size_t)count, sizeof *times);
    snw_clip *take = NULL;
    if (path && keys && times) {
        wander(seed, path, count + 2 * SPARE_FRAMES);
        take = bake_along(skeleton, path, keys, times, count, error);
    } else if (error) {
        *error = (snw_error){.status = SNW_ERROR_MEMORY, .message = "out of memory"};
    }
    free(path);
    free(keys);
    free(times);
    return take;
}

snw_graph *mannequin_matching_graph_create(const snw_model *mannequin, int32_t minutes, snw_error *error) {
    static const char *const legs[] = {"Hips",       "LeftUpLeg", "LeftLeg",  "LeftFoot",
                                       "RightUpLeg", "RightLeg",  "RightFoot"};
    snw_graph_builder *b = snw_graph_builder_create(mannequin, SNW_DESC(snw_graph_desc, .name = "matching"), error);
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "move", .type = SNW_PARAM_VEC3));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "face", .type = SNW_PARAM_VEC3));
    int32_t layer = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    int32_t roam = snw_graph_add_node(b, layer,
                                      SNW_DESC(snw_node_desc, .name = "roam", .kind = SNW_NODE_MATCH,
                                               .move = SNW_PARAM("move"), .face = SNW_PARAM("face")));
    for (int32_t i = 0; i < minutes; i++) {
        snw_clip *take = mannequin_take(snw_model_data(mannequin)->skeleton, (uint64_t)i + 1, 60, error);
        if (!take) {
            snw_graph_builder_destroy(b);
            return NULL;
        }
        char name[24];
        snprintf(name, sizeof name, "take%d", i + 1);
        snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = name, .clip = take));
        snw_graph_add_node(b, roam, SNW_DESC(snw_node_desc, .clip = name));
        snw_clip_destroy(take);
    }
    snw_graph_add_modifier(
        b, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_FEET, .joints = legs, .joint_count = COUNT(legs)));
    return snw_graph_build(b, error);
}
