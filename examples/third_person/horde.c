#include "third_person/horde.h"

// In metres and seconds.
#define SPAWN_INTERVAL 0.2f
#define WEAPON_REACH 2.0f
#define PUNCH_REACH 1.3f
#define ELBOW_ROOM 1.1f
// A rollback past its spawn makes an enemy afresh, without its level of detail. So it is hidden
// underground for longer than a rollback lasts.
#define UNSEEN_TIME 0.2f

static const enemy_kind kinds[] = {
    {.set = "default", .size = 1, .health = 10, .slowest = 0.9f, .fastest = 2.1f},
    {.set = "ghoul", .size = 0.85f, .health = 10, .slowest = 1.3f, .fastest = 1.3f},
    {.set = "brute", .size = 1.25f, .health = 40, .slowest = 1.3f, .fastest = 1.3f},
};

bool horde_create(horde *h, const char *graph_file, snw_report *report, snw_error *error) {
    h->graph = snw_graph_load(graph_file, SNW_DESC(snw_load_desc, .report = report), error);
    if (!h->graph)
        return false;
    h->speed = snw_graph_find_param(h->graph, "speed");
    h->attack = snw_graph_find_param(h->graph, "attack");
    h->hurt = snw_graph_find_param(h->graph, "hurt");
    h->dead = snw_graph_find_param(h->graph, "dead");
    h->punch = snw_id_of("punch");
    h->die = snw_id_of("die");
    return snw_world_register(h->scene->world, h->graph, MOST_ENEMIES, error) == SNW_OK;
}

void horde_destroy(horde *h) {
    snw_graph_destroy(h->graph);
}

static void spawn(horde *h, enemy *e) {
    float yaw = 2 * SNW_PI * game_random(&h->seed);
    snw_vec3 at = snw_quat_rotate(game_heading(yaw), snw_vec3_make(0, 0, 1 - YARD));
    at.y = terrain_height(h->ground, at, NULL);
    const enemy_kind *kind = &kinds[(e - h->enemies) % COUNT_OF(kinds)];
    float speed = kind->slowest + (kind->fastest - kind->slowest) * game_random(&h->seed);
    *e = (enemy){snw_spawn(h->scene->world, h->graph, NULL),
                 kind,
                 at,
                 yaw,
                 speed,
                 .health = kind->health,
                 .risen = -UNSEEN_TIME};
    snw_use_set(h->scene->world, e->instance, snw_id_of(kind->set), 0);
    h->until_spawn = SPAWN_INTERVAL;
}

static bool is_crowded(const horde *h, const enemy *e) {
    snw_vec3 next = snw_vec3_add(e->position, snw_quat_rotate(game_heading(e->yaw), snw_vec3_make(0, 0, ELBOW_ROOM)));
    for (const enemy *other = h->enemies; other < h->enemies + MOST_ENEMIES; other++)
        if (other != e && other->instance.id && other->health > 0 &&
            snw_vec3_distance(other->position, next) < ELBOW_ROOM)
            return true;
    return false;
}

static void wound(horde *h, enemy *e, const combat *fight) {
    e->last_blow = fight->blow;
    e->health -= fight->damage;
    snw_trigger(h->scene->world, e->instance, h->hurt);
    snw_set_bool(h->scene->world, e->instance, h->dead, e->health <= 0);
    h->slain += e->health <= 0;
}

void horde_steer(horde *h, const hero *player, const combat *fight, float dt) {
    snw_world *world = h->scene->world;
    h->until_spawn -= dt;
    for (enemy *e = h->enemies; e < h->enemies + MOST_ENEMIES; e++) {
        if (!e->instance.id && h->until_spawn <= 0)
            spawn(h, e);
        if (!e->instance.id || e->health <= 0)
            continue;
        snw_vec3 to_player = snw_vec3_sub(player->position, e->position);
        float distance = snw_vec3_length(to_player);
        e->yaw += game_turn_to(e->yaw, to_player) * game_closing(dt, 0.4f);
        snw_set_float(world, e->instance, h->speed, distance < PUNCH_REACH || is_crowded(h, e) ? 0 : e->speed);
        if (distance < PUNCH_REACH && game_random(&h->seed) < dt / 2)
            snw_trigger(world, e->instance, h->attack);
        bool is_in_reach = distance < WEAPON_REACH && fabsf(game_turn_to(player->yaw + SNW_PI, to_player)) < 1.2f;
        if (is_in_reach && fight->damage > 0 && e->last_blow != fight->blow)
            wound(h, e, fight);
    }
}

// An enemy that is struck as it winds up does not land its punch.
static void hear(const horde *h, enemy *e, snw_event_kind kind, const snw_event_detail *detail, const hero *player) {
    if (kind == SNW_EVENT_FINISHED && detail->id.hash == h->die.hash)
        e->is_sinking = true;
    bool punches = detail->id.hash == h->punch.hash && !detail->is_leaving;
    if (punches && snw_vec3_distance(e->position, player->position) < 1.2f * PUNCH_REACH)
        hero_flinch(player);
}

void horde_follow(horde *h, const hero *player, float dt) {
    snw_world *world = h->scene->world;
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    for (enemy *e = h->enemies; e < h->enemies + MOST_ENEMIES; e++) {
        snw_motion motion;
        if (snw_get_root_motion(world, e->instance, &motion) != SNW_OK)
            continue;
        for (int32_t i = 0; i < count; i++)
            if (events[i].instance.id == e->instance.id)
                hear(h, e, events[i].kind, snw_world_event_data(world, i), player);
        snw_vec3 travel = snw_vec3_scale(snw_quat_rotate(game_heading(e->yaw), motion.translation), e->kind->size);
        e->position = terrain_slide(h->ground, e->position, travel, 0.3f, 0.33f);
        e->position.y += (terrain_height(h->ground, e->position, NULL) - e->position.y) * game_closing(dt, 0.08f);
        e->risen = fminf(e->risen + (e->is_sinking ? -dt : dt), 1);
        if (e->is_sinking && e->risen < 0) {
            snw_kill(world, e->instance);
            e->instance.id = 0;
        }
    }
}

// The nearest get every joint, and those behind the camera get no pose at all. No tier has an `interval`: a restore
// has every instance posed anew, so a game that rolls back would gain nothing by it.
void horde_choose_detail(const horde *h, const hero *player) {
    static const snw_tier tiers[] = {{30, {0}}, {40, {.joint_level = 1}}, {0, {.joint_level = 2}}};
    const render_camera *camera = &h->scene->camera;
    for (const enemy *e = h->enemies; e < h->enemies + MOST_ENEMIES; e++) {
        if (!e->instance.id)
            continue;
        snw_vec3 seen = snw_quat_rotate(game_heading(-camera->yaw), snw_vec3_sub(e->position, camera->target));
        snw_set_visible(h->scene->world, e->instance, e->risen > 0 && seen.z < camera->distance + 1);
        snw_set_priority(h->scene->world, e->instance, 1 / (1 + snw_vec3_length(seen)));
    }
    snw_set_priority(h->scene->world, player->instance, 10);
    snw_world_apply_budget(h->scene->world, tiers, COUNT_OF(tiers));
}
