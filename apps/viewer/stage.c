// Who is on the stage, and how time passes for them.
#include "viewer/stage.h"

#include "characters/characters.h"
#include "common/cli.h"
#include "common/stagger.h"
#include "common/view.h"

#include "sinew/attach.h"
#include "sinew/retarget.h"
#include "sinew/snapshot.h"

static void give_pose(void *user, snw_instance instance, snw_pose *pose) {
    const stage *s = user;
    snw_pose_copy(instance.id == s->hero.instance.id ? s->hero.pose : s->source.pose, pose);
}

static bool spawn_actor(snw_world *world, actor *a, int32_t capacity, bool is_hooked, snw_error *error) {
    if (snw_world_register(world, a->graph, capacity, error) != SNW_OK)
        return false;
    a->instance = snw_spawn(world, a->graph, error);
    return snw_set_hooked(world, a->instance, is_hooked) == SNW_OK;
}

// The turn, in the floor's space, that stands the source up as retargeting does.
static snw_quat find_upright(const actor *source, const snw_retarget_desc *desc) {
    snw_facing facing = {.up = desc->source_up};
    bool is_given = snw_vec3_length(facing.up) > 0;
    if (!is_given && snw_find_facing(desc->source_model, desc->source_clip, &facing, NULL) != SNW_OK)
        return snw_quat_identity();
    return snw_quat_between(snw_matrix_vector(&source->to_floor, facing.up), snw_vec3_make(0, 1, 0));
}

// A retargeted clip stands and faces as its new rig does, and the two are compared best when the source does too.
static void face_like(const loaded_assets *assets, const loaded_clip *entry, actor *source, const actor *hero) {
    snw_retarget_desc desc = cli_retarget_desc(assets->cli, entry->origin, assets->rig, NULL);
    desc.source_clip = entry->source;
    desc.report = NULL;
    snw_retargeter *retargeter = snw_retargeter_create(source->model->skeleton, hero->model->skeleton, &desc, NULL);
    if (!retargeter)
        return;
    snw_motion step = {.translation = {1, 0, 0}};
    snw_vec3 from = snw_matrix_vector(&source->to_floor, step.translation);
    snw_vec3 to = snw_matrix_vector(&hero->to_floor, snw_retargeter_motion(retargeter, step).translation);
    float yaw = atan2f(snw_vec3_cross(from, to).y, snw_vec3_dot(from, to));
    actor_turn(source,
               snw_quat_mul(snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), yaw), find_upright(source, &desc)));
    snw_retargeter_destroy(retargeter);
}

// The source is created only for a clip that had to be retargeted.
static bool create_actors(stage *s, int32_t clip, actor *hero, actor *source, snw_error *error) {
    if (clip == SNW_NONE)
        return actor_create(hero, s->assets.graph, s->assets.rig, NULL, error);
    const snw_clip *played = assets_prepare_clip(&s->assets, clip, error);
    const loaded_clip *entry = &s->assets.clips[clip];
    if (!played || !actor_create(hero, NULL, s->assets.rig, played, error))
        return false;
    if (played == entry->source)
        return true;
    if (!actor_create(source, NULL, entry->origin, entry->source, error))
        return false;
    face_like(&s->assets, entry, source, hero);
    return true;
}

static bool spawn_actors(snw_world *world, actor *hero, actor *source, bool plays_graph, snw_error *error) {
    if (!spawn_actor(world, hero, CLI_LARGEST_CROWD, !plays_graph, error))
        return false;
    if (source->graph)
        return spawn_actor(world, source, 1, true, error);
    return true;
}

// For a new rig, which may lack some of its joints, or refuse it.
static void keep_body(stage *s) {
    if (!stage_show_body(s, s->shows_body, NULL))
        stage_show_body(s, false, NULL);
}

static bool replay_on_graph(stage *s, snw_error *error) {
    return !s->assets.recording || !s->assets.written ||
           rewinder_try_graph(s->assets.recording, s->assets.graph, error);
}

// A new world and new actors are made beside the old ones, so that a failure leaves those as they were.
bool stage_select(stage *s, int32_t clip, snw_error *error) {
    bool plays_graph = clip == SNW_NONE && s->assets.graph;
    if (plays_graph && !replay_on_graph(s, error))
        return false;
    snw_world *world = snw_world_create(
        SNW_DESC(snw_world_desc, .max_instances = CLI_LARGEST_CROWD + 1, .hook = give_pose, .hook_user = s), error);
    if (!world)
        return false;
    actor hero = {0};
    actor source = {0};
    if (!create_actors(s, clip, &hero, &source, error) || !spawn_actors(world, &hero, &source, plays_graph, error)) {
        snw_world_destroy(world);
        actor_destroy(&hero);
        actor_destroy(&source);
        return false;
    }
    snw_world_destroy(s->world);
    actor_destroy(&s->hero);
    actor_destroy(&s->source);
    s->world = world;
    s->hero = hero;
    s->source = source;
    s->clip = clip;
    s->plays_graph = plays_graph;
    s->time = 0;
    s->range_start = 0;
    s->range_end = 0;
    stage_set_untrimmed(s, NULL, 0);
    s->frame = 0;
    s->instances[0] = hero.instance;
    int32_t count = s->count;
    s->count = 1;
    stage_set_count(s, count);
    keep_body(s);
    return true;
}

bool stage_replace_graph(stage *s, snw_error *error) {
    if (!s->plays_graph || s->assets.recording)
        return stage_select(s, SNW_NONE, error);
    actor hero;
    if (!actor_create(&hero, s->assets.graph, NULL, NULL, error))
        return false;
    if (snw_world_replace_graph(s->world, s->hero.graph, hero.graph, error) != SNW_OK) {
        actor_destroy(&hero);
        return false;
    }
    hero.instance = s->hero.instance;
    actor_advance(&hero, s->hero.root);
    actor_destroy(&s->hero);
    s->hero = hero;
    keep_body(s);
    return true;
}

static void copy_params(const stage *s, snw_instance instance) {
    for (int32_t param = 0; param < snw_graph_data(s->hero.graph)->param_count; param++) {
        snw_param_type type = snw_graph_param_data(s->hero.graph, param)->type;
        snw_vec3 value;
        snw_get_param(s->world, s->hero.instance, param, &value);
        if (type == SNW_PARAM_FLOAT)
            snw_set_float(s->world, instance, param, value.x);
        else if (type == SNW_PARAM_BOOL)
            snw_set_bool(s->world, instance, param, value.x != 0);
        else if (type == SNW_PARAM_VEC3)
            snw_set_vec3(s->world, instance, param, value);
    }
}

void stage_set_count(stage *s, int32_t count) {
    if (count < 1)
        count = 1;
    if (count > CLI_LARGEST_CROWD)
        count = CLI_LARGEST_CROWD;
    bool grows = count > s->count;
    snw_proportions_status body;
    snw_get_proportions(s->world, s->hero.instance, &body);
    while (s->count > count)
        snw_kill(s->world, s->instances[--s->count]);
    for (; s->count < count; s->count++) {
        s->instances[s->count] = snw_spawn(s->world, s->hero.graph, NULL);
        copy_params(s, s->instances[s->count]);
        snw_use_proportions(s->world, s->instances[s->count], body.name);
    }
    if (grows && s->plays_graph && s->is_directed)
        mannequin_direct(s->world, s->instances + 1, count - 1, 1);
    if (grows)
        cli_stagger(s->world, s->instances, count);
}

float stage_duration(const stage *s) {
    return s->hero.clip ? snw_clip_data(s->hero.clip)->duration : 0;
}

void stage_set_untrimmed(stage *s, snw_clip *untrimmed, float trim_start) {
    snw_clip_destroy(s->untrimmed);
    s->untrimmed = untrimmed;
    s->trim_start = untrimmed ? trim_start : 0;
}

float stage_first_time(const stage *s) {
    return 0 - s->trim_start;
}

float stage_last_time(const stage *s) {
    return s->untrimmed ? snw_clip_data(s->untrimmed)->duration - s->trim_start : stage_duration(s);
}

float stage_range_end(const stage *s) {
    return s->range_end > 0 ? s->range_end : stage_duration(s);
}

// The crowd plays on the spot, where planted feet would only be dragged.
static void plant_hero(stage *s) {
    snw_matrix placement = actor_root_matrix(&s->hero);
    const float *row = s->hero.to_floor.m[1];
    snw_vec3 up = {row[0], row[1], row[2]};
    snw_set_placement(s->world, s->hero.instance, &placement);
    int32_t count;
    const snw_instance *owners;
    snw_ground_probe *probes = snw_world_ground_probes(s->world, &count, &owners);
    for (int32_t i = 0; i < count; i++) {
        float descent = -snw_vec3_dot(probes[i].direction, up);
        if (owners[i].id != s->hero.instance.id || descent <= 0)
            continue;
        float distance = snw_vec3_dot(probes[i].origin, up) / descent;
        probes[i].hit = distance >= 0 && distance <= probes[i].length;
        probes[i].point = snw_vec3_add(probes[i].origin, snw_vec3_scale(probes[i].direction, distance));
        probes[i].normal = up;
    }
}

// Past its end, a clip goes round from its loop's start. One whose loop is empty holds its last pose.
static float looped_time(const stage *s, float seconds) {
    float end = stage_range_end(s);
    if (seconds <= end)
        return fmaxf(seconds, s->range_start);
    float start = s->range_end > 0 ? s->range_start : snw_clip_data(s->hero.clip)->loop_start;
    if (end <= start || s->plays_once)
        return end;
    return start + fmodf(seconds - start, end - start);
}

// Where a loop begins again the character may jump back, which its hair must not feel.
static void play_clip(stage *s, float dt) {
    float unlooped = s->time + dt;
    s->time = looped_time(s, unlooped);
    if (s->is_held)
        return;
    stage_sample_hero(s);
    actor_swing(&s->hero, s->time == unlooped ? dt : 0);
}

// The root is where it would be if it were at the origin as the trimmed clip begins.
static void sample_untrimmed(stage *s) {
    snw_axes axes = s->hero.rig->axes;
    snw_motion start = snw_clip_root_motion(s->untrimmed, s->trim_start);
    snw_motion back = snw_motion_then((snw_motion){.yaw = -start.yaw},
                                      (snw_motion){.translation = snw_vec3_scale(start.translation, -1)}, axes);
    snw_clip_sample(s->untrimmed, s->trim_start + s->time, s->hero.pose);
    s->hero.root = snw_motion_then(back, snw_clip_root_motion(s->untrimmed, s->trim_start + s->time), axes);
}

void stage_sample_hero(stage *s) {
    if (!s->is_held && s->untrimmed && (s->time < 0 || s->time > stage_duration(s)))
        sample_untrimmed(s);
    else if (!s->is_held)
        actor_sample(&s->hero, s->time);
    if (s->shows_body)
        stage_pose_body(s);
}

void stage_step(stage *s, float dt) {
    if (stage_is_replaying(s)) {
        rewinder_play(s->assets.recording, dt);
        return;
    }
    s->frame = s->frame % (1 << 30) + 1; // wraps long before it could overflow
    if (s->plays_graph && s->is_directed && s->frame > 1)
        mannequin_direct(s->world, s->instances + 1, s->count - 1, s->frame);
    snw_world_update(s->world, dt);
    if (s->plays_graph) {
        snw_motion motion;
        snw_get_root_motion(s->world, s->hero.instance, &motion);
        actor_advance(&s->hero, motion);
        plant_hero(s);
    } else if (s->hero.clip) {
        play_clip(s, dt);
    }
}
