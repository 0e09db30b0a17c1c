#include "third_person/feats.h"

// In metres and radians.
#define NEAREST_PREY 1.6f
#define FARTHEST_PREY 4.0f
#define WIDEST_LUNGE 1.0f
#define LOWEST_WALL 0.6f
#define HIGHEST_WALL 1.3f
#define FARTHEST_WALL 1.8f
#define THICKEST_WALL 1.0f
#define HIPS_OVER_WALL 0.34f // with the 7 cm by which the clip crouches
#define LANDING_ROOM 0.8f
#define PROBE_STEP 0.05f

feats feats_create(const hero *h) {
    const snw_graph *graph = snw_get_graph(h->world, h->instance);
    const snw_model *model = snw_graph_data(graph)->model;
    const snw_skeleton *skeleton = snw_model_data(model)->skeleton;
    feats f = {.lunge = snw_graph_find_param(graph, "lunge"),
               .vault = snw_graph_find_param(graph, "vault"),
               .goal = snw_graph_find_param(graph, "goal"),
               .ledge = snw_graph_find_param(graph, "ledge"),
               .handhold = snw_graph_find_param(graph, "handhold"),
               .toward = snw_graph_find_param(graph, "toward"),
               .layer = snw_graph_find_layer(graph, "feats"),
               .lunging = snw_graph_find_state(graph, "feats", "lunge"),
               .vaulting = snw_graph_find_state(graph, "feats", "vault"),
               .hips_height = 1};
    snw_full_body roles = {.size = sizeof roles};
    snw_matrix hips;
    if (snw_find_full_body(skeleton, model, &roles, NULL) == SNW_OK &&
        snw_get_joints(h->world, h->instance, &roles.roles[SNW_BODY_HIPS].joint, 1, &hips) == SNW_OK)
        f.hips_height = snw_matrix_position(&hips).y * h->scale;
    return f;
}

static bool is_level(const hero *h, snw_vec3 way) {
    enum { SAMPLES = 16 };
    for (int32_t i = 1; i <= SAMPLES; i++) {
        snw_vec3 at = snw_vec3_add(h->position, snw_vec3_scale(way, (float)i / SAMPLES));
        if (fabsf(terrain_height(h->ground, at, NULL) - h->position.y) > 0.1f)
            return false;
    }
    return true;
}

// The nearest enemy in front that has only level ground before it, or SNW_NONE.
static int32_t find_prey(const hero *h, const horde *enemies) {
    int32_t prey = SNW_NONE;
    float nearest = FARTHEST_PREY;
    for (int32_t i = 0; i < MOST_ENEMIES; i++) {
        const enemy *e = &enemies->enemies[i];
        snw_vec3 way = snw_vec3_sub(e->position, h->position);
        float distance = snw_vec3_length(way);
        bool is_ahead = fabsf(game_turn_to(h->yaw, way)) < WIDEST_LUNGE;
        if (e->instance.id && e->health > 0 && is_ahead && distance < nearest && is_level(h, way)) {
            prey = i;
            nearest = distance;
        }
    }
    return nearest > NEAREST_PREY ? prey : SNW_NONE;
}

// The enemy walks on, so this is done in every step.
static void aim_lunge(const feats *f, const hero *h, const horde *enemies) {
    snw_vec3 way = game_flat(snw_vec3_sub(enemies->enemies[f->prey].position, h->position));
    snw_vec3 direction = snw_vec3_normalize(way);
    float leap = fmaxf(snw_vec3_length(way) - LUNGE_GAP, 0);
    snw_set_vec3(h->world, h->instance, f->goal, snw_vec3_add(h->position, snw_vec3_scale(direction, leap)));
    snw_set_vec3(h->world, h->instance, f->toward, direction);
}

static snw_vec3 ground_ahead(const hero *h, float distance) {
    snw_vec3 at = snw_vec3_add(h->position, snw_quat_rotate(game_heading(h->yaw), snw_vec3_make(0, 0, distance)));
    at.y = terrain_height(h->ground, at, NULL);
    return at;
}

// How far ahead the ground first is a wall, or first is not. It looks from `from` for `range`, and then gives 0.
static float find_edge(const hero *h, bool of_wall, float from, float range) {
    for (int32_t i = 1; (float)i * PROBE_STEP <= range; i++) {
        float distance = from + (float)i * PROBE_STEP;
        if ((ground_ahead(h, distance).y > h->position.y + LOWEST_WALL) == of_wall)
            return distance;
    }
    return 0;
}

// Returns false if no low, thin wall is ahead. The root rises with the hips, so it crosses the wall below its top.
static bool aim_vault(const feats *f, const hero *h) {
    float near = find_edge(h, true, 0, FARTHEST_WALL);
    float far = near > 0 ? find_edge(h, false, near, THICKEST_WALL) : 0;
    snw_vec3 ledge = ground_ahead(h, (near + far - PROBE_STEP) / 2), landing = ground_ahead(h, far + LANDING_ROOM);
    if (far == 0 || ledge.y > h->position.y + HIGHEST_WALL || fabsf(landing.y - h->position.y) > 0.1f)
        return false;
    snw_vec3 to_wrist = snw_quat_rotate(game_heading(h->yaw), snw_vec3_make(0.45f, 0.09f, 0));
    snw_set_vec3(h->world, h->instance, f->handhold, snw_vec3_add(ledge, to_wrist));
    ledge.y += HIPS_OVER_WALL - f->hips_height;
    snw_set_vec3(h->world, h->instance, f->ledge, ledge);
    snw_set_vec3(h->world, h->instance, f->goal, landing);
    snw_set_vec3(h->world, h->instance, f->toward, game_flat(snw_vec3_sub(landing, h->position)));
    return true;
}

void feats_steer(feats *f, hero *h, const horde *enemies, hero_orders *orders) {
    snw_machine_status status;
    snw_get_layer(h->world, h->instance, f->layer, &status);
    bool is_lunging = status.state == f->lunging;
    h->is_vaulting = status.state == f->vaulting;
    bool is_free = !is_lunging && !h->is_vaulting && !h->is_airborne;
    if (is_free && orders->jumps && aim_vault(f, h)) {
        snw_trigger(h->world, h->instance, f->vault);
        h->is_vaulting = true;
        h->is_airborne = true;
    } else if (is_free && orders->attacks && orders->guards) {
        f->prey = find_prey(h, enemies);
        is_lunging = f->prey != SNW_NONE;
        if (is_lunging)
            snw_trigger(h->world, h->instance, f->lunge);
    }
    if (is_lunging)
        aim_lunge(f, h, enemies);
    if (is_lunging || h->is_vaulting)
        *orders = (hero_orders){.guards = orders->guards};
}
