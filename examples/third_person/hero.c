#include "third_person/hero.h"

// In metres and seconds.
#define HEIGHT 1.8f
#define RADIUS 0.32f
#define HIGHEST_STEP 0.33f
#define WALK_SPEED 1.3f
#define STRAFE_SPEED 0.8f
#define RUN_SPEED 3.5f
#define JUMP_SPEED 4.2f
#define GRAVITY 12.0f
#define FASTEST_TURN 6.0f

static snw_graph *load_graph(const char *file, const char *character, snw_report *report, snw_error *error) {
    snw_graph *graph = snw_graph_load(file, SNW_DESC(snw_load_desc, .report = report), error);
    if (!graph || !character)
        return graph;
    const snw_load_desc *desc = SNW_DESC(snw_load_desc, .report = report, .skip_clips = true, .face_front = true);
    snw_model *model = snw_model_load(character, desc, error);
    snw_graph *other =
        model ? snw_graph_retarget(graph, model, NULL, SNW_DESC(snw_graph_desc, .name = character), error) : NULL;
    snw_model_destroy(model);
    snw_graph_destroy(graph);
    return other;
}

// Any character is drawn at one height.
static void fit_model(hero *h, const snw_model *model) {
    float extent = snw_skeleton_data(snw_model_data(model)->skeleton)->extent;
    h->scale = HEIGHT / extent;
    h->eye_height = 0.9f * extent;
}

bool hero_create(hero *h, const char *graph_file, const char *character, snw_report *report, snw_error *error) {
    snw_graph *graph = load_graph(graph_file, character, report, error);
    if (graph && snw_world_register(h->world, graph, 1, error) == SNW_OK) {
        h->instance = snw_spawn(h->world, graph, error);
        h->ahead = snw_graph_find_param(graph, "ahead");
        h->aside = snw_graph_find_param(graph, "aside");
        h->look = snw_graph_find_param(graph, "look");
        h->moving = snw_graph_find_param(graph, "moving");
        h->airborne = snw_graph_find_param(graph, "airborne");
        h->jump = snw_graph_find_param(graph, "jump");
        h->hurt = snw_graph_find_param(graph, "hurt");
        fit_model(h, snw_graph_data(graph)->model);
    }
    snw_graph_destroy(graph);
    return h->instance.id != 0;
}

// On stairs the body lags behind the step that it is over.
static snw_vec3 foot_of(const hero *h) {
    return snw_vec3_make(h->position.x, fmaxf(h->position.y, terrain_height(h->ground, h->position, NULL)),
                         h->position.z);
}

// The head looks where the body is about to turn.
static void turn_toward(hero *h, snw_vec3 direction, float dt) {
    float turn = game_turn_to(h->yaw, direction);
    if (fabsf(turn) > 2.6f && turn * h->turning < 0) // an about-turn keeps going the way that it began
        turn = -turn;
    h->glance += (snw_clamp(turn, -1.3f, 1.3f) - h->glance) * game_closing(dt, 0.05f);
    h->turning += (snw_clamp(6 * turn, -FASTEST_TURN, FASTEST_TURN) - h->turning) * game_closing(dt, 0.06f);
    h->yaw += h->turning * dt;
    snw_vec3 look = snw_vec3_make(0, h->eye_height, 3 * h->eye_height);
    snw_set_vec3(h->world, h->instance, h->look, snw_quat_rotate(game_heading(h->glance), look));
}

// The legs go only as fast as a wall lets them. The graph smooths this again, so that it starts gently.
static void set_gait(hero *h, const hero_orders *orders, float dt) {
    snw_vec3 foot = foot_of(h), trial = snw_vec3_scale(orders->stick, 0.2f);
    float open = snw_vec3_distance(terrain_slide(h->ground, foot, trial, RADIUS, HIGHEST_STEP), foot);
    snw_vec3 push = snw_vec3_scale(snw_quat_rotate(game_heading(-h->yaw), orders->stick),
                                   open / fmaxf(snw_vec3_length(trial), 1e-6f));
    snw_vec3 wanted = orders->guards ? snw_vec3_make(STRAFE_SPEED * push.x, 0, WALK_SPEED * push.z)
                                     : snw_vec3_make(0, 0, RUN_SPEED * fmaxf(push.z, 0));
    h->gait = snw_vec3_lerp(h->gait, wanted, game_closing(dt, 0.1f));
    snw_set_float(h->world, h->instance, h->ahead, h->gait.z / h->scale); // in the model's own lengths
    snw_set_float(h->world, h->instance, h->aside, h->gait.x / h->scale);
}

static void place_hero(hero *h) {
    h->placement = game_placement(h->position, game_heading(h->yaw), h->scale);
    snw_set_placement(h->world, h->instance, &h->placement);
}

void hero_steer(hero *h, const hero_orders *orders, float dt) {
    turn_toward(h, orders->guards ? orders->forward : orders->stick, dt);
    if (!h->is_airborne)
        set_gait(h, orders, dt);
    if (orders->jumps && !h->is_airborne) {
        h->velocity.y = JUMP_SPEED;
        h->is_airborne = true;
        snw_trigger(h->world, h->instance, h->jump);
    }
    snw_set_bool(h->world, h->instance, h->moving, snw_vec3_length(orders->stick) > 0.2f);
    snw_set_bool(h->world, h->instance, h->airborne, h->is_airborne);
    place_hero(h); // a warp starts from there
}

// The mean of the ground around the capsule, which makes a ramp of stairs.
static float smooth_ground(const hero *h, float under) {
    enum { SAMPLES = 12 };
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        snw_vec3 out = snw_quat_rotate(game_heading(2 * SNW_PI * (float)i / SAMPLES), snw_vec3_make(0, 0, 0.22f));
        float height = terrain_height(h->ground, snw_vec3_add(h->position, out), NULL);
        sum += fabsf(height - under) < HIGHEST_STEP ? height : under;
    }
    return sum / SAMPLES;
}

static void move_capsule(hero *h, float dt) {
    snw_vec3 foot = terrain_slide(h->ground, foot_of(h), snw_vec3_scale(h->velocity, dt), RADIUS, HIGHEST_STEP);
    h->position = snw_vec3_make(foot.x, h->position.y, foot.z);
    float under = terrain_height(h->ground, foot, NULL);
    h->is_airborne |= h->position.y > under + HIGHEST_STEP;
    if (h->is_airborne) {
        h->velocity.y -= GRAVITY * dt;
        h->position.y += h->velocity.y * dt;
        h->is_airborne = h->velocity.y > 0 || h->position.y > under;
        h->position.y = h->is_airborne ? h->position.y : fmaxf(h->position.y, fminf(under, foot.y));
    } else {
        h->position.y += (smooth_ground(h, under) - h->position.y) * game_closing(dt, 0.04f);
    }
}

void hero_follow(hero *h, float dt) {
    snw_motion motion;
    snw_get_root_motion(h->world, h->instance, &motion);
    snw_vec3 travel = snw_matrix_vector(&h->placement, motion.translation);
    if (!h->is_airborne || h->is_vaulting) // in a jump it keeps the velocity that it left with
        h->velocity = snw_vec3_scale(travel, 1 / dt);
    if (h->is_vaulting)
        h->position = snw_vec3_add(h->position, travel);
    else
        move_capsule(h, dt);
    h->yaw += motion.yaw;
    place_hero(h);
}

// A foot is longer than a ray, so a stair under its toes holds it up too.
void hero_plant_feet(const hero *h) {
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(h->world, &count, NULL);
    snw_vec3 toes = snw_quat_rotate(game_heading(h->yaw), snw_vec3_make(0, 0, 0.17f));
    for (snw_ground_probe *p = probes; p < probes + count && !h->is_airborne; p++) {
        p->point = p->origin;
        p->point.y = terrain_height(h->ground, p->origin, &p->normal);
        float ahead = terrain_height(h->ground, snw_vec3_add(p->origin, toes), NULL);
        if (ahead > p->point.y + 0.08f && ahead < p->origin.y)
            p->point.y = ahead;
        if (p->point.y > p->origin.y) // within a wall
            p->point.y = foot_of(h).y;
        p->hit = p->point.y > p->origin.y - p->length;
    }
}

void hero_flinch(const hero *h) {
    snw_trigger(h->world, h->instance, h->hurt);
}
