// Showing a recording. Each side is drawn from its replay's own world, so it has the game's feet, springs and bodies.
#include "viewer/stage.h"

#include "viewer/fail.h"

#include "sinew/attach.h"
#include "sinew/crowd.h"

#include <stdlib.h>

bool stage_is_replaying(const stage *s) {
    return s->plays_graph && s->assets.recording;
}

// Its path runs from three seconds before the frame to as long after.
static void trace_path(actor *a, const replay_side *side) {
    const double reach = 3;
    for (int32_t i = 0; i < ACTOR_PATH_POINTS; i++) {
        double time = side->info->time + reach * (2.0 * i / ACTOR_PATH_POINTS - 1);
        a->path[i] = survey_moment_at(&side->frames, survey_frame_at(&side->frames, time))->place.translation;
    }
    a->path_count = ACTOR_PATH_POINTS;
}

// The game's ground is not recorded. The lowest place within half a second follows a hill, and stays under a jump.
static float find_ground(const actor *a, const replay_side *side) {
    const double reach = 0.5;
    int32_t last = survey_frame_at(&side->frames, side->info->time + reach);
    float lowest = snw_matrix_position(&a->placement).y;
    for (int32_t frame = survey_frame_at(&side->frames, side->info->time - reach); frame <= last; frame++) {
        snw_vec3 place = survey_moment_at(&side->frames, frame)->place.translation;
        lowest = fminf(lowest, snw_matrix_point(&a->to_floor, place).y);
    }
    return lowest;
}

// An actor that cannot be made stays without a graph, and its side is not drawn.
static void pose_side(actor *a, const replay_side *side) {
    snw_error ignored;
    if (a->graph != side->frames.graph) {
        actor_destroy(a);
        if (!actor_create(a, side->frames.graph, NULL, NULL, &ignored))
            return;
    }
    a->instance = side_instance(side);
    snw_get_pose(side->info->world, a->instance, a->pose);
    snw_pose_model_matrices(a->pose, a->matrices);
    snw_matrix placement = side_placement(side);
    a->origin = a->to_floor;
    a->placement = snw_matrix_mul(&a->to_floor, &placement);
    a->anchor = snw_matrix_position(&a->placement);
    trace_path(a, side);
}

void stage_pose_replay(stage *s) {
    for (int32_t side = 0; side < rewinder_side_count(s->assets.recording); side++)
        pose_side(&s->replayed[side], s->assets.recording->sides[side]);
}

snw_box stage_replay_bounds(const stage *s) {
    const actor *a = &s->replayed[SIDE_RECORDED];
    float scale = snw_vec3_length(snw_matrix_vector(&a->placement, snw_vec3_make(1, 0, 0))); // that the game gave it
    return (snw_box){.min = snw_vec3_add(a->anchor, snw_vec3_scale(a->bounds.min, scale)),
                     .max = snw_vec3_add(a->anchor, snw_vec3_scale(a->bounds.max, scale))};
}

// Another instance that the game never placed has a matrix of zeros, and so is not seen.
static void place_recorded(const replay_side *side, const actor *a, snw_matrix *placements) {
    const snw_replay_info *info = side->info;
    for (int32_t i = 0; i < info->instance_count; i++) {
        int32_t index = snw_get_index(info->world, info->instances[i]);
        if (index != SNW_NONE)
            placements[index] = i == side->instance ? a->placement : snw_matrix_mul(&a->to_floor, &info->placements[i]);
    }
}

// The instance that is looked at is drawn even where the game hid it. It then stays visible, which changes only poses.
bool stage_draw_side(stage *s, int32_t which, renderer *r, render_view view, snw_error *error) {
    const replay_side *side = s->assets.recording->sides[which];
    const actor *a = &s->replayed[which];
    snw_world *world = side->info->world;
    snw_matrix *placements = calloc((size_t)side->info->instance_count, sizeof *placements);
    snw_box *bounds = calloc((size_t)side->info->instance_count, sizeof *bounds);
    bool is_drawn = placements && bounds && a->graph;
    if (is_drawn) {
        if (snw_get_index(world, a->instance) == SNW_NONE)
            snw_set_visible(world, a->instance, true);
        place_recorded(side, a, placements);
        view.camera.target =
            snw_vec3_add(view.camera.target, snw_vec3_sub(a->anchor, s->replayed[SIDE_RECORDED].anchor));
        view.ground_height = find_ground(a, side);
        const stage_sight sight = {.world = world, .hero = a, .placements = placements, .bounds = bounds};
        is_drawn = stage_draw_sight(s, &sight, r, view, error);
    } else {
        viewer_fail(error, NULL, "out of memory");
    }
    free(placements);
    free(bounds);
    return is_drawn;
}
