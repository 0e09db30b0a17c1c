#include "hand/table.h"

#include <stdio.h>
#include <stdlib.h>

enum { GRAB, THROW, RESET, HURRY };

#define GRAB_RANGE 0.08f

// The table, a slope up and down, a stack of books, and a mat.
static const terrain_block blocks[] = {
    {-0.45f, 0.45f, -0.4f, 0.5f, 0, 0},
    {-0.14f, 0.16f, -0.12f, 0.04f, 0, 0.039f},
    {-0.14f, 0.16f, 0.04f, 0.14f, 0.039f, 0.039f},
    {-0.17f, 0.19f, 0.14f, 0.2f, 0.026f, 0.026f},
    {-0.2f, 0.22f, 0.2f, 0.26f, 0.013f, 0.013f},
    {-0.42f, -0.24f, -0.3f, 0.05f, 0.012f, 0.012f},
};
static const terrain ground = {blocks, COUNT_OF(blocks), .floor = -0.75f, .base = -0.03f};

static const struct {
    thing start;
    snw_vec3 color;
} kinds[THINGS] = {
    {{.position = {0.09f, 0.1f, 0.09f}, .radius = 0.017f}, {0.8f, 0.06f, 0.05f}},
    {{.position = {-0.33f, 0.1f, -0.1f}, .radius = 0.014f, .is_cube = true, .yaw = 0.4f}, {0.9f, 0.9f, 0.85f}},
    {{.position = {0.32f, 0.1f, -0.2f}, .radius = 0.02f}, {0.9f, 0.6f, 0.03f}},
    {{.position = {0.3f, 0.1f, 0.33f}, .radius = 0.015f, .is_cube = true, .yaw = 1}, {0.05f, 0.45f, 0.15f}},
    {{.position = {-0.25f, 0.1f, 0.37f}, .radius = 0.014f}, {0.35f, 0.1f, 0.6f}},
};

static void set_table(table_game *g) {
    hand_release(&g->player, snw_vec3_make(0, 0, 0));
    for (int32_t i = 0; i < THINGS; i++) {
        snw_instance instance = g->things[i].instance;
        g->things[i] = kinds[i].start;
        g->things[i].instance = instance;
    }
    g->seconds = 0;
}

static bool spawn_scenery(table_game *g, snw_error *error) {
    shape *shapes = calloc(2 + THINGS, sizeof *shapes);
    if (!shapes)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory") != NULL;
    shapes[0].color = snw_vec3_make(0.42f, 0.27f, 0.14f);
    shapes[1].color = snw_vec3_make(0.25f, 0.4f, 0.42f);
    terrain_add_blocks(&ground, 0, 1, &shapes[0]);
    terrain_add_blocks(&ground, 1, ground.block_count, &shapes[1]);
    for (int i = 0; i < 4; i++)
        shape_add_box(&shapes[0], snw_vec3_make(i & 1 ? 0.4f : -0.4f, -0.39f, i & 2 ? 0.45f : -0.35f),
                      snw_vec3_make(0.025f, 0.36f, 0.025f));
    g->table = shape_spawn(g->scene->world, shapes, 2, error);
    bool is_well = g->table.id != 0;
    for (int32_t i = 0; is_well && i < THINGS; i++) {
        float r = kinds[i].start.radius;
        shape *s = &shapes[2 + i];
        s->color = kinds[i].color;
        if (kinds[i].start.is_cube)
            shape_add_box(s, snw_vec3_make(0, 0, 0), snw_vec3_make(r, r, r));
        else
            shape_add_sphere(s, r);
        g->things[i].instance = shape_spawn(g->scene->world, s, 1, error);
        is_well = g->things[i].instance.id != 0;
    }
    free(shapes);
    return is_well;
}

static void destroy(void *game) {
    hand_destroy(&((table_game *)game)->player);
    free(game);
}

static void *create(game_scene *scene, const char *character, snw_report *report, snw_error *error) {
    (void)character;
    table_game *g = malloc(sizeof *g);
    if (!g)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    *g = (table_game){.scene = scene, .player = {.world = scene->world, .ground = &ground, .position = {0, 0, -0.28f}}};
    if (!hand_create(&g->player, GAME_FOLDER "/hand.json", report, error) || !spawn_scenery(g, error)) {
        destroy(g);
        return NULL;
    }
    set_table(g);
    scene->camera = (render_camera){g->player.position, .distance = 0.55f, .yaw = 2.4f, .pitch = 0.42f};
    scene->player = g->player.instance;
    scene->floor = ground.floor;
    scene->tile = 0.25f;
    g->orbit = scene->camera.yaw;
    return g;
}

static bool is_off_table(const thing *t) {
    return t->position.y < ground.base - 0.05f;
}

static void fall(thing *t, float dt) {
    t->velocity.y -= 9.8f * dt;
    float rest = t->radius + (is_off_table(t) ? ground.floor : terrain_height(&ground, t->position, NULL));
    t->position = snw_vec3_add(t->position, snw_vec3_scale(t->velocity, dt));
    if (t->position.y > rest)
        return;
    t->position.y = rest;
    t->velocity =
        snw_vec3_make(t->velocity.x * 0.6f, t->velocity.y < -0.5f ? -0.35f * t->velocity.y : 0, t->velocity.z * 0.6f);
}

static thing *nearest_thing(table_game *g) {
    thing *nearest = NULL;
    float range = GRAB_RANGE;
    for (thing *t = g->things; t < g->things + THINGS; t++) {
        float distance = snw_vec3_distance(t->position, hand_grip_spot(&g->player));
        if (distance < range && snw_vec3_length(t->velocity) < 0.05f) {
            nearest = t;
            range = distance;
        }
    }
    return nearest;
}

static void obey(table_game *g, const game_input *input) {
    hand *h = &g->player;
    snw_vec3 thrown = snw_quat_rotate(game_heading(h->yaw), snw_vec3_make(0, 1.5f, 1.4f));
    if (input->pressed[RESET])
        set_table(g);
    else if (h->held && (input->pressed[GRAB] || input->pressed[THROW]))
        hand_release(h, input->pressed[THROW] ? thrown : snw_vec3_make(0, 0, 0));
    else if (!h->wanted && input->pressed[GRAB])
        h->wanted = nearest_thing(g);
    hand_steer(h, input->forward, -input->right, input->held[HURRY] ? 1.9f : 1.1f);
}

static void step(void *game, const game_input *input, float dt) {
    table_game *g = game;
    game_scene *scene = g->scene;
    obey(g, input);
    snw_world_update(scene->world, dt);
    hand_follow(&g->player, dt);
    game_place(scene, g->player.instance, g->player.placement);
    game_place(scene, g->table, snw_matrix_identity());
    g->left = 0;
    for (thing *t = g->things; t < g->things + THINGS; t++) {
        if (t != g->player.held)
            fall(t, dt);
        g->left += !is_off_table(t);
        game_place(scene, t->instance, game_placement(t->position, game_heading(t->yaw), 1));
    }
    g->seconds += g->left ? dt : 0;
    const char *hint = g->player.held                          ? "  Drop it over the edge, or throw it."
                       : !g->player.wanted && nearest_thing(g) ? "  In reach."
                                                               : "";
    if (g->left)
        (void)snprintf(scene->status, sizeof scene->status, "Clear the table: %d left after %.0f s.%s", g->left,
                       (double)g->seconds, hint);
    else
        (void)snprintf(scene->status, sizeof scene->status, "You cleared the table in %.1f s.", (double)g->seconds);
    g->orbit -= 2 * input->orbit * dt;
    scene->camera.yaw += (g->player.yaw + g->orbit - scene->camera.yaw) * game_closing(dt, 0.6f);
    scene->camera.target = snw_matrix_point(&g->player.placement, snw_vec3_make(0.01f, 0.04f, 0.03f));
}

const game_rules the_game = {
    .title = "The hand",
    .controls = "W S / left stick: walk    A D: turn    Shift / LB: hurry    Q E / right stick: camera\n"
                "Space / A: grab or drop    F / X: throw    G / B: set the table again    Esc: quit",
    .buttons = {"grab", "throw", "reset", "hurry"},
    .create = create,
    .step = step,
    .destroy = destroy,
};
