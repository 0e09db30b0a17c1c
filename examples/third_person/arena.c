#include "third_person/arena.h"
#include "third_person/emotes.h"

#include <stdio.h>
#include <stdlib.h>

enum { JUMP, ATTACK, FLINCH, GUARD, CHANGE, EMOTE };
enum { FIRST_WALL = 6 };

// Stairs up to a platform, a ramp down from it, two low walls, and those around the yard.
static const terrain_block blocks[] = {
    {-2.5f, 2.5f, 2, 2.36f, 0.15f, 0.15f},
    {-2.5f, 2.5f, 2.36f, 2.72f, 0.3f, 0.3f},
    {-2.5f, 2.5f, 2.72f, 3.08f, 0.45f, 0.45f},
    {-2.5f, 2.5f, 3.08f, 3.44f, 0.6f, 0.6f},
    {-2.5f, 2.5f, 3.44f, 6, 0.75f, 0.75f},
    {-2.5f, 2.5f, 6, 10, 0.75f, 0},
    {-6.2f, -5.5f, -1, 2, 0.85f, 0.85f},
    {-1.5f, 1.5f, -5, -4.5f, 1.1f, 1.1f},
    {-YARD - 1, -YARD, -YARD, YARD, 1.6f, 1.6f},
    {YARD, YARD + 1, -YARD, YARD, 1.6f, 1.6f},
    {-YARD - 1, YARD + 1, -YARD - 1, -YARD, 1.6f, 1.6f},
    {-YARD - 1, YARD + 1, YARD, YARD + 1, 1.6f, 1.6f},
};
static const terrain ground = {blocks, COUNT_OF(blocks), .floor = 0, .base = -0.1f};

static bool spawn_scenery(arena_game *g, snw_error *error) {
    static const shape_ring blade[] = {
        {.along = 0.07f, 0.024f, 0.006f}, {.along = 0.62f, 0.02f, 0.005f}, {.along = 0.72f, 0.001f, 0.001f}};
    enum { STAIRS, WALLS, BLADE, HILT, HAFT, HEAD, SHAPES };
    shape *shapes = calloc(SHAPES, sizeof *shapes);
    if (!shapes)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory") != NULL;
    shapes[STAIRS].color = snw_vec3_make(0.5f, 0.42f, 0.3f);
    shapes[WALLS].color = snw_vec3_make(0.3f, 0.36f, 0.3f);
    shapes[BLADE].color = snw_vec3_make(0.85f, 0.88f, 0.92f);
    shapes[HILT].color = snw_vec3_make(0.6f, 0.4f, 0.06f);
    shapes[HAFT].color = snw_vec3_make(0.35f, 0.18f, 0.07f);
    shapes[HEAD].color = snw_vec3_make(0.4f, 0.42f, 0.48f);
    terrain_add_blocks(&ground, 0, FIRST_WALL, &shapes[STAIRS]);
    terrain_add_blocks(&ground, FIRST_WALL, ground.block_count, &shapes[WALLS]);
    snw_matrix frame = snw_matrix_identity();
    shape_add_tube(&shapes[BLADE], &frame, blade, COUNT_OF(blade), 4);
    shape_add_box(&shapes[HILT], snw_vec3_make(0, 0, -0.01f), snw_vec3_make(0.014f, 0.012f, 0.075f));
    shape_add_box(&shapes[HILT], snw_vec3_make(0, 0, 0.07f), snw_vec3_make(0.08f, 0.014f, 0.01f));
    shape_add_box(&shapes[HAFT], snw_vec3_make(0, 0, 0.22f), snw_vec3_make(0.016f, 0.016f, 0.46f));
    shape_add_box(&shapes[HEAD], snw_vec3_make(0, 0, 0.68f), snw_vec3_make(0.13f, 0.07f, 0.07f));
    g->scenery = shape_spawn(g->scene->world, &shapes[STAIRS], 2, error);
    g->weapons[SWORD] = shape_spawn(g->scene->world, &shapes[BLADE], 2, error);
    g->weapons[MAUL] = shape_spawn(g->scene->world, &shapes[HAFT], 2, error);
    free(shapes);
    return g->scenery.id && g->weapons[SWORD].id && g->weapons[MAUL].id;
}

static bool load_armour(arena_game *g, snw_error *error) {
    const snw_graph *graph = snw_get_graph(g->scene->world, g->player.instance);
    snw_model *armour = snw_model_load(GAME_FOLDER "/armour.glb", NULL, error);
    if (armour)
        g->armoured = snw_model_add_part(snw_graph_data(graph)->model, SNW_DESC(snw_part_desc, .model = armour), error);
    snw_model_destroy(armour);
    g->scene->dressed_graph = graph;
    return g->armoured != NULL;
}

static void destroy(void *game) {
    snw_model_destroy(((arena_game *)game)->armoured);
    horde_destroy(&((arena_game *)game)->enemies);
    free(game);
}

static void *create(game_scene *scene, const char *character, snw_report *report, snw_error *error) {
    arena_game *g = malloc(sizeof *g);
    if (!g)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    *g = (arena_game){.scene = scene,
                      .player = {.world = scene->world, .ground = &ground},
                      .enemies = {.scene = scene, .ground = &ground}};
    scene->camera = (render_camera){{0, 1, 0}, .distance = 5, .yaw = SNW_PI, .pitch = 0.3f};
    const char *graph_file = character ? GAME_FOLDER "/guest.json" : GAME_FOLDER "/hero.json";
    if (hero_create(&g->player, graph_file, character, report, error) &&
        horde_create(&g->enemies, GAME_FOLDER "/enemy.json", report, error) && spawn_scenery(g, error) &&
        (character || load_armour(g, error))) {
        scene->player = g->player.instance;
        g->fight = combat_create(&g->player);
        g->moves = feats_create(&g->player);
        return g;
    }
    destroy(g);
    return NULL;
}

static hero_orders read_orders(const game_input *input, float camera_yaw) {
    snw_quat camera = game_heading(camera_yaw);
    snw_vec3 stick = snw_vec3_make(input->right, 0, -input->forward);
    return (hero_orders){.stick = snw_quat_rotate(camera, snw_vec3_scale(stick, 1 / fmaxf(snw_vec3_length(stick), 1))),
                         .forward = snw_quat_rotate(camera, snw_vec3_make(0, 0, -1)),
                         .guards = input->held[GUARD],
                         .jumps = input->pressed[JUMP],
                         .attacks = input->pressed[ATTACK],
                         .parries = input->pressed[GUARD],
                         .changes_weapon = input->pressed[CHANGE]};
}

static void place_all(arena_game *g) {
    game_place(g->scene, g->player.instance, g->player.placement);
    game_place(g->scene, g->weapons[SWORD], combat_place(&g->fight, &g->player, SWORD));
    game_place(g->scene, g->weapons[MAUL], combat_place(&g->fight, &g->player, MAUL));
    game_place(g->scene, g->scenery, snw_matrix_identity());
    for (const enemy *e = g->enemies.enemies; e < g->enemies.enemies + MOST_ENEMIES; e++) {
        if (!e->instance.id)
            continue;
        snw_vec3 buried = {0, (e->risen - 1) * (e->is_sinking ? 0.5f : 1.9f) * e->kind->size, 0};
        game_place(g->scene, e->instance,
                   game_placement(snw_vec3_add(e->position, buried), game_heading(e->yaw), e->kind->size));
    }
}

static void step(void *game, const game_input *input, float dt) {
    arena_game *g = game;
    game_scene *scene = g->scene;
    scene->camera.yaw -= 2 * input->orbit * dt;
    hero_orders orders = read_orders(input, scene->camera.yaw);
    feats_steer(&g->moves, &g->player, &g->enemies, &orders);
    hero_steer(&g->player, &orders, dt);
    if (input->pressed[FLINCH])
        hero_flinch(&g->player);
    if (input->pressed[EMOTE])
        emotes_play(&g->player, GAME_FOLDER "/emotes.json", g->emotes++, &g->emote_fault);
    combat_steer(&g->fight, &g->player, &orders);
    horde_steer(&g->enemies, &g->player, &g->fight, dt);
    snw_world_update(scene->world, dt);
    hero_follow(&g->player, dt);
    combat_listen(&g->fight, &g->player);
    snw_vec3 chest = snw_vec3_add(g->player.position, snw_vec3_make(0, 1, 0));
    scene->camera.target = snw_vec3_lerp(scene->camera.target, chest, game_closing(dt, 0.08f));
    horde_follow(&g->enemies, &g->player, dt);
}

static void show(void *game) {
    arena_game *g = game;
    game_scene *scene = g->scene;
    const snw_counters last = *snw_world_counters(scene->world);
    horde_choose_detail(&g->enemies, &g->player);
    hero_plant_feet(&g->player);
    place_all(g);
    scene->outfit = g->fight.held == MAUL ? g->armoured : NULL;
    (void)snprintf(scene->status, sizeof scene->status,
                   "%d slain.  %d instances: %d drawn, %d posed, %d with fewer joints.", g->enemies.slain,
                   last.instances, last.drawn, last.posed, last.reduced);
    if (g->emote_fault.status != SNW_OK)
        (void)snprintf(scene->status, sizeof scene->status, "No emotes: %.140s", g->emote_fault.message);
}

const game_rules the_game = {
    .title = "The third-person character",
    .controls = "W A S D / left stick: run    Shift / LB: guard, walk and strafe    Q E / right stick: camera\n"
                "Space / A: jump, or vault a low wall    F / X: attack, up to three times, or lunge from guard\n"
                "R / Y: change weapon and armour    T / RB: emote    G / B: flinch    Esc: quit",
    .buttons = {"jump", "attack", "flinch", "guard", "change", "emote"},
    .takes_character = true,
    .state_size = sizeof(arena_game),
    .create = create,
    .step = step,
    .show = show,
    .destroy = destroy,
};
