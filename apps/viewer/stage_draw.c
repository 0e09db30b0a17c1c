// Where everyone stands, and the lines that are drawn over them.
#include "viewer/stage.h"

#include "sinew/attach.h"
#include "sinew/crowd.h"

#include <stdlib.h>

static bool is_shown(const stage *s, unsigned flag) {
    return (s->show & flag) != 0;
}

static bool shows_source(const stage *s) {
    return s->source.graph && is_shown(s, SHOW_SOURCE) && s->count == 1 && !s->is_held;
}

// Files come in any units, so the source is drawn as tall as the hero.
static float source_scale(const stage *s) {
    float height = s->source.bounds.max.y - s->source.bounds.min.y;
    return height > 0 ? (s->hero.bounds.max.y - s->hero.bounds.min.y) / height : s->hero.size / s->source.size;
}

// From the hero's anchor to the source's.
static snw_vec3 source_offset(const stage *s) {
    float scale = source_scale(s);
    return snw_vec3_make(s->hero.bounds.min.x - s->source.bounds.max.x * scale - 0.15f * s->hero.size, 0, 0);
}

// A sunflower's spiral keeps everyone's place as the crowd grows.
static snw_vec3 crowd_offset(const stage *s, int32_t index) {
    const double golden_angle = 2.399963229728653;
    double radius = 0.5 * s->hero.size * sqrt(index);
    return snw_vec3_make((float)(radius * sin(index * golden_angle)), 0, (float)(radius * cos(index * golden_angle)));
}

snw_vec3 stage_anchor(const stage *s) {
    if (stage_is_replaying(s))
        return s->replayed[SIDE_RECORDED].anchor;
    return s->count > 1 ? snw_vec3_make(0, 0, 0) : s->hero.anchor;
}

void stage_pose(stage *s) {
    if (stage_is_replaying(s)) {
        stage_pose_replay(s);
        return;
    }
    if (s->plays_graph)
        snw_get_pose(s->world, s->hero.instance, s->hero.pose);
    else
        stage_sample_hero(s);
    if (!s->plays_graph && s->hero.clip && !s->is_held)
        actor_swing(&s->hero, 0);
    if (s->is_held) // a camera that followed would pull the joint from under the pointer
        snw_pose_model_matrices(s->hero.pose, s->hero.matrices);
    else
        actor_follow(&s->hero);
    actor_place(&s->hero, 1, snw_vec3_sub(stage_anchor(s), s->hero.anchor));
    if (!s->source.graph)
        return;
    actor_sample(&s->source, s->time);
    actor_follow(&s->source);
    snw_vec3 spot = snw_vec3_add(s->hero.anchor, source_offset(s));
    actor_place(&s->source, source_scale(s), snw_vec3_sub(spot, snw_vec3_scale(s->source.anchor, source_scale(s))));
    snw_set_visible(s->world, s->source.instance, shows_source(s));
}

static snw_box place_box(snw_box box, float scale, snw_vec3 spot) {
    return (snw_box){.min = snw_vec3_add(spot, snw_vec3_scale(box.min, scale)),
                     .max = snw_vec3_add(spot, snw_vec3_scale(box.max, scale))};
}

// In the scene, of each of the crowd, and after them of the source.
static snw_box bounds_of(const stage *s, int32_t index) {
    if (index == s->count)
        return place_box(s->source.bounds, source_scale(s), snw_vec3_add(stage_anchor(s), source_offset(s)));
    return place_box(s->hero.bounds, 1, snw_vec3_add(stage_anchor(s), crowd_offset(s, index)));
}

void stage_fit_camera(const stage *s, render_camera *camera, float aspect) {
    if (stage_is_replaying(s)) {
        render_camera_fit(camera, stage_replay_bounds(s), aspect);
        return;
    }
    int32_t count = shows_source(s) ? s->count + 1 : s->count;
    snw_box all = snw_box_empty();
    for (int32_t i = 0; i < count; i++) {
        snw_box bounds = bounds_of(s, i);
        all = snw_box_include(snw_box_include(all, bounds.min, 0), bounds.max, 0);
    }
    render_camera_fit(camera, all, aspect);
    float distance = 0; // the corners of a round crowd's box are empty, so the camera can come nearer
    for (int32_t i = 0; i < count; i++)
        distance = fmaxf(distance, render_camera_distance(camera, bounds_of(s, i), aspect));
    if (distance > 0)
        camera->distance = distance;
}

static void place_everyone(stage *s) {
    s->placements[snw_get_index(s->world, s->hero.instance)] = s->hero.placement;
    if (shows_source(s))
        s->placements[snw_get_index(s->world, s->source.instance)] = s->source.placement;
    for (int32_t i = 1; i < s->count; i++) {
        int32_t index = snw_get_index(s->world, s->instances[i]);
        if (index == SNW_NONE)
            continue;
        snw_vec3 spot = crowd_offset(s, i);
        s->placements[index] = s->hero.to_floor;
        s->placements[index].m[0][3] = spot.x;
        s->placements[index].m[2][3] = spot.z;
    }
}

static void add_actor_lines(stage *s, const stage_sight *sight, const actor *a) {
    int32_t index = snw_get_index(sight->world, a->instance);
    snw_line_list *lines = &s->lines;
    lines->placement = &a->origin;
    if (is_shown(s, SHOW_PATH) && a->clip)
        snw_debug_root_path(lines, a->clip);
    if (is_shown(s, SHOW_PATH))
        snw_debug_path(lines, a->path, a->path_count);
    lines->placement = &a->placement;
    if (is_shown(s, SHOW_PATH))
        snw_debug_match(lines, sight->world, a->instance, 0.1f * a->size);
    if (is_shown(s, SHOW_BOUNDS) && index != SNW_NONE)
        snw_debug_bounds(lines, sight->bounds[index]);
    if (is_shown(s, SHOW_SKELETON) || (is_shown(s, SHOW_SKIN) && (a->is_bare || index == SNW_NONE)))
        snw_debug_bones(lines, a->model->skeleton, a->matrices);
    if (is_shown(s, SHOW_AXES))
        snw_debug_axes(lines, a->matrices, a->rig->joint_count, 0.035f * a->size);
    if (is_shown(s, SHOW_TARGETS))
        snw_debug_ik_targets(lines, sight->world, a->instance, 0.08f * a->size);
    lines->placement = NULL;
}

static void collect_lines(stage *s, const stage_sight *sight) {
    s->lines.count = 0;
    s->lines.dropped = 0;
    add_actor_lines(s, sight, sight->hero);
    if (sight->source)
        add_actor_lines(s, sight, sight->source);
}

static void grow_lines(snw_line_list *list) {
    int32_t capacity = list->count + list->dropped;
    snw_line *lines = realloc(list->lines, (size_t)capacity * sizeof *lines);
    if (lines)
        *list = (snw_line_list){.lines = lines, .capacity = capacity};
}

// 1, 2 or 5 times a power of ten, so that the squares serve as a ruler.
static float tile_side(float size) {
    float most = 0.4f * size;
    float power = powf(10, floorf(log10f(most)));
    if (most >= 5 * power)
        return 5 * power;
    if (most >= 2 * power)
        return 2 * power;
    return power;
}

bool stage_draw_sight(stage *s, const stage_sight *sight, renderer *r, render_view view, snw_error *error) {
    if (!render_evaluate(r, sight->world, sight->placements, is_shown(s, SHOW_BOUNDS) ? sight->bounds : NULL, error))
        return false;
    collect_lines(s, sight);
    if (s->lines.dropped > 0) {
        grow_lines(&s->lines);
        collect_lines(s, sight);
    }
    view.tile = tile_side(sight->hero->size);
    view.hides_skin = !is_shown(s, SHOW_SKIN);
    view.hides_ground = !is_shown(s, SHOW_GROUND);
    view.hides_shadows = !is_shown(s, SHOW_SHADOWS);
    view.heat_graph = s->heat_joint != SNW_NONE ? sight->hero->graph : NULL;
    view.heat_joint = s->heat_joint;
    view.lines = s->lines.lines;
    view.line_count = s->lines.count;
    render_draw(r, &view);
    return true;
}

bool stage_draw(stage *s, renderer *r, render_view view, snw_error *error) {
    if (stage_is_replaying(s))
        return stage_draw_side(s, rewinder_side_count(s->assets.recording) - 1, r, view, error);
    place_everyone(s);
    const stage_sight sight = {.world = s->world,
                               .hero = &s->hero,
                               .source = shows_source(s) ? &s->source : NULL,
                               .placements = s->placements,
                               .bounds = s->bounds};
    return stage_draw_sight(s, &sight, r, view, error);
}
