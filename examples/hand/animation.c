#include "hand/animation.h"

#include <stdio.h>
#include <string.h>

// In metres and seconds.
#define CLIMBING_TIME 0.06f
#define SIDLING_SPEED 0.1f
#define EDGE_MARGIN 0.055f

bool hand_create(hand *h, const char *graph_file, snw_report *report, snw_error *error) {
    static const char *const names[PINCHERS] = {"Thumb", "Index"};
    snw_graph *graph = snw_graph_load(graph_file, SNW_DESC(snw_load_desc, .report = report), error);
    if (!graph)
        return false;
    const snw_skeleton *skeleton = snw_model_data(snw_graph_data(graph)->model)->skeleton;
    h->palm = snw_skeleton_find_joint(skeleton, "Palm");
    for (int f = 0; f < PINCHERS; f++) {
        char tip[32], target[32], weight[32];
        (void)snprintf(tip, sizeof tip, "%sTip", names[f]);
        (void)snprintf(target, sizeof target, "%sTarget", names[f]);
        (void)snprintf(weight, sizeof weight, "%sIk", names[f]);
        h->fingers[f] = (finger){.tip = snw_skeleton_find_joint(skeleton, tip),
                                 .target = snw_graph_find_param(graph, target),
                                 .weight = snw_graph_find_param(graph, weight)};
    }
    h->speed = snw_graph_find_param(graph, "speed");
    h->turn = snw_graph_find_param(graph, "turn");
    h->pace = snw_graph_find_param(graph, "pace");
    h->grab = snw_graph_find_param(graph, "grab");
    h->release = snw_graph_find_param(graph, "release");
    h->pinch = snw_graph_find_layer(graph, "pinch");
    h->hold = snw_graph_find_state(graph, "pinch", "hold");
    h->instance = snw_spawn(h->world, graph, error);
    h->animated = h->instance.id ? snw_pose_create(skeleton, error) : NULL;
    snw_graph_destroy(graph);
    return h->animated != NULL;
}

void hand_destroy(hand *h) {
    snw_pose_destroy(h->animated);
}

snw_vec3 hand_grip_spot(const hand *h) {
    return snw_matrix_point(&h->placement, snw_vec3_make(0.078f, 0.018f, 0.054f));
}

void hand_steer(hand *h, float speed, float turn, float pace) {
    bool is_busy = h->wanted && !h->held;
    snw_set_float(h->world, h->instance, h->speed, is_busy ? 0 : speed);
    snw_set_float(h->world, h->instance, h->turn, is_busy ? 0 : turn);
    snw_set_float(h->world, h->instance, h->pace, pace);
}

void hand_release(hand *h, snw_vec3 velocity) {
    if (h->held)
        h->held->velocity = velocity;
    h->wanted = h->held = NULL;
    h->is_grabbing = false;
    snw_trigger(h->world, h->instance, h->release);
}

// The point of the table that is nearest to `at`, at least `margin` from its edge.
static snw_vec3 on_table(const hand *h, snw_vec3 at, float margin) {
    const terrain_block *table = h->ground->blocks;
    at.x = snw_clamp(at.x, table->left + margin, table->right - margin);
    at.z = snw_clamp(at.z, table->near + margin, table->far - margin);
    at.y = terrain_height(h->ground, at, NULL);
    return at;
}

// Sidles until the wanted thing is between the fingers, and then starts the grab.
static snw_vec3 approach(hand *h, float dt) {
    if (!h->wanted || h->is_grabbing)
        return snw_vec3_make(0, 0, 0);
    snw_vec3 gap = game_flat(snw_vec3_sub(h->wanted->position, hand_grip_spot(h)));
    snw_vec3 goal = on_table(h, snw_vec3_add(h->position, gap), EDGE_MARGIN);
    gap = game_flat(snw_vec3_sub(goal, h->position));
    h->is_grabbing = snw_vec3_length(gap) < 0.003f;
    if (h->is_grabbing)
        snw_trigger(h->world, h->instance, h->grab);
    return snw_vec3_scale(snw_vec3_normalize(gap), fminf(SIDLING_SPEED * dt, snw_vec3_length(gap)));
}

// Root motion moves the hand, which stays upright. The graph's feet modifier leans it, and plants its fingers.
static void move_body(hand *h, float dt) {
    snw_motion motion;
    snw_get_root_motion(h->world, h->instance, &motion);
    snw_vec3 travel = snw_vec3_add(snw_quat_rotate(game_heading(h->yaw), motion.translation), approach(h, dt));
    snw_vec3 position = on_table(h, snw_vec3_add(h->position, travel), EDGE_MARGIN);
    position.y = h->position.y + (position.y - h->position.y) * game_closing(dt, CLIMBING_TIME); // for the camera
    h->position = position;
    h->yaw += motion.yaw;
    h->placement = game_placement(position, game_heading(h->yaw), 1);
    snw_set_placement(h->world, h->instance, &h->placement);
}

// A finger that is past the table's edge finds nothing.
static void answer_probes(const hand *h) {
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(h->world, &count, NULL);
    for (snw_ground_probe *p = probes; p < probes + count; p++) {
        p->point = p->origin;
        p->point.y = terrain_height(h->ground, p->origin, &p->normal);
        p->hit = p->point.y > p->origin.y - p->length;
    }
}

// The point between the two fingertips, where the clip has it once the palm has leaned. It is in model space.
static snw_vec3 between_fingertips(const hand *h) {
    snw_get_animated_pose(h->world, h->instance, h->animated);
    snw_matrix thumb = snw_pose_model_matrix(h->animated, h->fingers[THUMB].tip);
    snw_matrix index = snw_pose_model_matrix(h->animated, h->fingers[INDEX].tip);
    snw_vec3 between = snw_vec3_lerp(snw_matrix_position(&thumb), snw_matrix_position(&index), 0.5f);
    snw_matrix animated = snw_pose_model_matrix(h->animated, h->palm), to_palm, leaned;
    snw_matrix_invert(&animated, &to_palm);
    snw_get_joints(h->world, h->instance, &h->palm, 1, &leaned);
    return snw_matrix_point(&leaned, snw_matrix_point(&to_palm, between));
}

// Where a ray from a thing's centre leaves it.
static snw_vec3 on_surface(const thing *t, snw_vec3 direction) {
    snw_vec3 unit = snw_vec3_normalize(direction), own = snw_quat_rotate(game_heading(-t->yaw), unit);
    float steepest = t->is_cube ? fmaxf(fabsf(own.y), fmaxf(fabsf(own.x), fabsf(own.z))) : 1;
    return snw_vec3_add(t->position, snw_vec3_scale(unit, t->radius / steepest));
}

static bool has_touched(const hand *h) {
    int32_t count;
    const snw_event *events = snw_world_events(h->world, &count, NULL);
    for (int32_t i = 0; i < count; i++)
        if (events[i].instance.id == h->instance.id && strcmp(events[i].name, "touch") == 0)
            return true;
    return false;
}

// The clip carries a point between the two fingertips. The thing follows it, and IK keeps the fingers on the thing.
static void carry(hand *h, float dt) {
    if (!h->is_grabbing) {
        h->grip = fmaxf(h->grip - dt / 0.12f, 0);
        return;
    }
    snw_vec3 between = between_fingertips(h);
    snw_matrix to_model;
    snw_matrix_invert(&h->placement, &to_model);
    if (!h->held && has_touched(h)) {
        h->held = h->wanted;
        h->held_offset = snw_vec3_sub(snw_matrix_point(&to_model, h->held->position), between);
        h->held_yaw = h->held->yaw - h->yaw;
    }
    if (h->held) {
        h->held_offset = snw_vec3_scale(h->held_offset, 1 - game_closing(dt, 0.3f));
        h->held->position = snw_matrix_point(&h->placement, snw_vec3_add(between, h->held_offset));
        h->held->yaw = h->yaw + h->held_yaw;
    }
    snw_machine_status pinch;
    snw_get_layer(h->world, h->instance, h->pinch, &pinch);
    h->grip = pinch.state == h->hold ? game_ease(pinch.phase, 0.3f, 0.52f) : 0;
    for (int f = THUMB; f <= INDEX; f++) {
        snw_vec3 side = f == THUMB ? snw_vec3_make(0.6f, 0.3f, -0.8f) : snw_vec3_make(-0.6f, 0.3f, 0.8f);
        h->grips[f] = snw_matrix_point(&to_model, on_surface(h->wanted, snw_matrix_vector(&h->placement, side)));
    }
}

void hand_follow(hand *h, float dt) {
    move_body(h, dt);
    answer_probes(h);
    carry(h, dt);
    for (int f = 0; f < PINCHERS; f++) {
        snw_set_vec3(h->world, h->instance, h->fingers[f].target, h->grips[f]);
        snw_set_float(h->world, h->instance, h->fingers[f].weight, h->grip);
    }
}
