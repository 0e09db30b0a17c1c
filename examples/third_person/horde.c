#include "third_person/horde.h"

#include <string.h>

// In metres and seconds.
#define SPAWN_INTERVAL 0.2f
#define SWORD_REACH 2.0f
#define PUNCH_REACH 1.3f
#define ELBOW_ROOM 1.1f

bool horde_create(horde *h, const char *graph_file, snw_report *report, snw_error *error) {
    h->graph = snw_graph_load(graph_file, SNW_DESC(snw_load_desc, .report = report), error);
    if (!h->graph)
        return false;
    h->speed = snw_graph_find_param(h->graph, "speed");
    h->attack = snw_graph_find_param(h->graph, "attack");
    h->dead = snw_graph_find_param(h->graph, "dead");
    return snw_world_register(h->scene->world, h->graph, MOST_ENEMIES, error) == SNW_OK;
}

void horde_destroy(horde *h) {
    snw_graph_destroy(h->graph);
}

static void spawn(horde *h, enemy *e) {
    float yaw = 2 * SNW_PI * game_random(&h->seed);
    snw_vec3 at = snw_quat_rotate(game_heading(yaw), snw_vec3_make(0, 0, 1 - YARD));
    at.y = terrain_height(h->ground, at, NULL);
    *e = (enemy){snw_spawn(h->scene->world, h->graph, NULL), at, yaw, .speed = 0.9f + 1.2f * game_random(&h->seed)};
    h->until_spawn = SPAWN_INTERVAL;
}

static bool is_crowded(const horde *h, const enemy *e) {
    snw_vec3 next = snw_vec3_add(e->position, snw_quat_rotate(game_heading(e->yaw), snw_vec3_make(0, 0, ELBOW_ROOM)));
    for (const enemy *other = h->enemies; other < h->enemies + MOST_ENEMIES; other++)
        if (other != e && other->instance.id && !other->is_dying &&
            snw_vec3_distance(other->position, next) < ELBOW_ROOM)
            return true;
    return false;
}

void horde_steer(horde *h, const hero *player, float dt) {
    snw_world *world = h->scene->world;
    h->until_spawn -= dt;
    for (enemy *e = h->enemies; e < h->enemies + MOST_ENEMIES; e++) {
        if (!e->instance.id && h->until_spawn <= 0)
            spawn(h, e);
        if (!e->instance.id || e->is_dying)
            continue;
        snw_vec3 to_player = snw_vec3_sub(player->position, e->position);
        float distance = snw_vec3_length(to_player);
        e->yaw += game_turn_to(e->yaw, to_player) * game_closing(dt, 0.4f);
        snw_set_float(world, e->instance, h->speed, distance < PUNCH_REACH || is_crowded(h, e) ? 0 : e->speed);
        if (distance < PUNCH_REACH && game_random(&h->seed) < dt / 2)
            snw_trigger(world, e->instance, h->attack);
        e->is_dying = player->is_striking && distance < SWORD_REACH &&
                      fabsf(game_turn_to(player->yaw + SNW_PI, to_player)) < 1.2f;
        snw_set_bool(world, e->instance, h->dead, e->is_dying);
        h->slain += e->is_dying;
    }
}

static void hear(enemy *e, const snw_event *event, const hero *player) {
    if (event->kind == SNW_EVENT_FINISHED && strcmp(event->name, "die") == 0)
        e->is_sinking = true;
    if (strcmp(event->name, "punch") == 0 && snw_vec3_distance(e->position, player->position) < 1.2f * PUNCH_REACH)
        hero_flinch(player);
}

// The nearest get every joint in every frame, and those behind the camera get no pose at all.
static void choose_detail(const horde *h, const enemy *e) {
    const render_camera *camera = &h->scene->camera;
    snw_vec3 seen = snw_quat_rotate(game_heading(-camera->yaw), snw_vec3_sub(e->position, camera->target));
    snw_set_visible(h->scene->world, e->instance, seen.z < camera->distance + 1);
    snw_set_priority(h->scene->world, e->instance, 1 / (1 + snw_vec3_length(seen)));
}

void horde_follow(horde *h, const hero *player, float dt) {
    static const snw_tier tiers[] = {
        {30, {0}}, {40, {.joint_level = 1, .interval = 2}}, {0, {.joint_level = 2, .interval = 3}}};
    snw_world *world = h->scene->world;
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    for (enemy *e = h->enemies; e < h->enemies + MOST_ENEMIES; e++) {
        snw_motion motion;
        if (snw_get_root_motion(world, e->instance, &motion) != SNW_OK)
            continue;
        for (int32_t i = 0; i < count; i++)
            if (events[i].instance.id == e->instance.id)
                hear(e, &events[i], player);
        e->position = terrain_slide(h->ground, e->position, snw_quat_rotate(game_heading(e->yaw), motion.translation),
                                    0.3f, 0.33f);
        e->position.y += (terrain_height(h->ground, e->position, NULL) - e->position.y) * game_closing(dt, 0.08f);
        e->risen = fminf(e->risen + (e->is_sinking ? -dt : dt), 1);
        choose_detail(h, e);
        if (e->risen < 0) {
            snw_kill(world, e->instance);
            e->instance.id = 0;
        }
    }
    snw_set_priority(world, player->instance, 10);
    snw_world_apply_budget(world, tiers, COUNT_OF(tiers));
}
