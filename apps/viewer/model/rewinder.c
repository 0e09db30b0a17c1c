#include "viewer/model/rewinder.h"

#include "viewer/fail.h"

#include "sinew/crowd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void before_update(void *user, snw_world *world, int32_t frame, float dt) {
    replay_side *side = user;
    if (side->is_surveying)
        survey_note_inputs(&side->frames, side->info, side->instance);
    else if (frame == side->wanted_frame)
        reasons_ask(&side->reasons, world, side_instance(side), dt);
}

static void close_side(replay_side *side) {
    if (!side)
        return;
    survey_free(&side->frames);
    reasons_free(&side->reasons);
    snw_replay_destroy(side->replay);
    free(side);
}

// Hidden instances do all the same but for their poses, which are most of a frame's work. The seek that follows a
// survey starts afresh, and so shows them again.
static bool survey_side(replay_side *side, int32_t last_frame) {
    const snw_replay_info *info = side->info;
    survey_begin(&side->frames, info, side->instance, last_frame);
    side->is_surveying = true;
    while (info->frame < last_frame && snw_replay_step(side->replay)) {
        survey_note_results(&side->frames, info, side->instance);
        for (int32_t i = 0; i < info->instance_count; i++)
            snw_set_visible(info->world, info->instances[i], false);
    }
    side->is_surveying = false;
    snw_replay_seek(side->replay, info->start_frame);
    return !side->frames.has_failed && reasons_prepare(&side->reasons, info->world, side_instance(side));
}

static bool check_side(const rewinder *r, const replay_side *side, const replay_side *recorded, snw_error *error) {
    char message[96];
    snprintf(message, sizeof message, "there is no instance %d; it has %d", side->instance, side->info->instance_count);
    if (side->instance >= side->info->instance_count)
        return viewer_fail(error, r->path, message);
    if (side->info->end_frame == side->info->start_frame)
        return viewer_fail(error, r->path, "it ends before its first update, so there is nothing to show");
    if (side->info->start_frame != recorded->info->start_frame || side->info->end_frame < recorded->info->end_frame)
        return viewer_fail(error, r->path, "it was replaced while it was being read");
    return true;
}

// With a graph it needs the `recorded` side, and ends where that does, though a game may have written more since.
static replay_side *open_side(const rewinder *r, int32_t instance, const snw_graph *graph, const replay_side *recorded,
                              snw_error *error) {
    replay_side *side = calloc(1, sizeof *side);
    if (!side) {
        viewer_fail(error, r->path, "out of memory");
        return NULL;
    }
    const snw_replay_desc desc = {
        .size = sizeof desc, .graph = graph, .replaced = r->replaced, .before_update = before_update, .user = side};
    side->replay = snw_replay_load(r->path, &r->load, &desc, error);
    side->info = side->replay ? snw_replay_data(side->replay) : NULL;
    side->instance = instance;
    if (!graph)
        recorded = side;
    if (side->replay && check_side(r, side, recorded, error)) {
        if (survey_side(side, recorded->info->end_frame))
            return side;
        viewer_fail(error, r->path, "out of memory");
    }
    close_side(side);
    return NULL;
}

// The recorded side is kept, unless it is of another instance or the game has written the file again.
static bool open_sides(rewinder *r, const snw_graph *graph, int32_t instance, snw_error *error) {
    replay_side *recorded = r->sides[SIDE_RECORDED];
    bool is_kept = recorded && instance == r->instance && !watch_has_changed(&r->file);
    if (!is_kept)
        recorded = open_side(r, instance, NULL, NULL, error);
    replay_side *edited = recorded && graph ? open_side(r, instance, graph, recorded, error) : NULL;
    if (!recorded || (graph && !edited)) {
        close_side(is_kept ? NULL : recorded);
        return false;
    }
    close_side(is_kept ? NULL : r->sides[SIDE_RECORDED]);
    close_side(r->sides[SIDE_EDITED]);
    r->sides[SIDE_RECORDED] = recorded;
    r->sides[SIDE_EDITED] = edited;
    r->instance = instance;
    if (!is_kept)
        watch_reset(&r->file);
    rewinder_seek(r, r->frame);
    return !edited || survey_compare(&recorded->frames, &edited->frames, &r->differences) ||
           viewer_fail(error, r->path, "out of memory");
}

rewinder *rewinder_open(const char *path, const snw_load_desc *load, int32_t instance, snw_error *error) {
    rewinder *r = calloc(1, sizeof *r);
    if (r)
        *r = (rewinder){.path = strdup(path), .load = *load, .replaced = instance};
    if (r && r->path) {
        watch_add(&r->file, path);
        if (open_sides(r, NULL, instance, error))
            return r;
    } else {
        viewer_fail(error, path, "out of memory");
    }
    rewinder_close(r);
    return NULL;
}

void rewinder_close(rewinder *r) {
    if (!r)
        return;
    for (int32_t side = 0; side < SIDE_COUNT; side++)
        close_side(r->sides[side]);
    lane_free(&r->differences);
    watch_free(&r->file);
    snw_graph_destroy(r->tried);
    free(r->path);
    free(r);
}

bool rewinder_try_graph(rewinder *r, const snw_graph *graph, snw_error *error) {
    if (graph == r->tried)
        return true;
    if (!open_sides(r, graph, r->instance, error))
        return false;
    snw_graph_destroy(r->tried);
    r->tried = snw_graph_retain(graph);
    return true;
}

bool rewinder_choose_instance(rewinder *r, int32_t instance, snw_error *error) {
    return instance == r->instance || open_sides(r, r->tried, instance, error);
}

void rewinder_seek(rewinder *r, int32_t frame) {
    const survey *frames = &r->sides[SIDE_RECORDED]->frames;
    if (frame < frames->first_frame)
        frame = frames->first_frame;
    if (frame > frames->last_frame)
        frame = frames->last_frame;
    for (int32_t i = 0; i < rewinder_side_count(r); i++) {
        replay_side *side = r->sides[i];
        side->wanted_frame = frame;
        if (side->info->frame != frame)
            snw_replay_seek(side->replay, frame);
    }
    r->frame = frame;
    r->clock = survey_moment_at(frames, frame)->time;
}

void rewinder_play(rewinder *r, double seconds) {
    const survey *frames = &r->sides[SIDE_RECORDED]->frames;
    double clock = r->clock + seconds;
    int32_t frame = survey_frame_at(frames, clock);
    rewinder_seek(r, frame > r->frame ? frame : r->frame); // updates of no length share a time
    r->clock = clock;
}

int32_t rewinder_find_parting(const rewinder *r, int32_t frame, int32_t step) {
    const lane *l = &r->differences;
    int32_t index = lane_index(l, frame);
    for (int32_t i = index < 0 && step > 0 ? 0 : index; i >= 0 && i < l->count; i += step)
        if (*(const float *)lane_value(l, i) != 0 && (l->frames[i] - frame) * step > 0)
            return l->frames[i];
    return SNW_NONE;
}

snw_matrix side_placement(const replay_side *side) {
    const snw_matrix *given = &side->info->placements[side->instance];
    if (is_placed(given))
        return *given;
    snw_axes axes = snw_skeleton_data(snw_model_data(snw_graph_data(side->frames.graph)->model)->skeleton)->axes;
    snw_motion place = survey_moment_at(&side->frames, side->info->frame)->place;
    return snw_matrix_from_transform(snw_motion_transform(place, axes));
}
