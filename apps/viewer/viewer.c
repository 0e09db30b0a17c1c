// sinew view: its start, and what happens in each frame.
#include "viewer/viewer.h"

#include "common/cli.h"
#include "common/view.h"

#include "sinew/limits.h"

#include <stdlib.h>

bool viewer_is_editing(const viewer *v) {
    return v->edit.skeleton != NULL;
}

float viewer_duration(const viewer *v) {
    return viewer_is_editing(v) ? editor_duration(&v->edit) : stage_duration(&v->scene);
}

float viewer_first_time(const viewer *v) {
    return viewer_is_editing(v) ? 0 : stage_first_time(&v->scene);
}

float viewer_last_time(const viewer *v) {
    return viewer_is_editing(v) ? editor_duration(&v->edit) : stage_last_time(&v->scene);
}

int32_t viewer_frame(const viewer *v) {
    if (stage_is_replaying(&v->scene))
        return v->scene.assets.recording->frame;
    return (int32_t)lroundf(v->scene.time * v->frame_rate);
}

void viewer_fit_camera(viewer *v) {
    v->needs_camera_fit = true;
}

// A character that is steered needs room about it, for the paths of its next second.
static void make_room_to_steer(viewer *v) {
    if (viewer_can_steer(v) && v->scene.count == 1)
        v->camera.distance *= 2.2f;
}

void viewer_reset_camera(viewer *v) {
    v->camera = stage_first_camera(&v->scene, v->aspect);
    make_room_to_steer(v);
    if (viewer_can_steer(v) && !cli_has(v->scene.assets.cli, "pitch"))
        v->camera.pitch = SNW_PI / 6;
}

void viewer_pose(viewer *v) {
    stage *s = &v->scene;
    stage_pose(s);
    v->camera.target = snw_vec3_add(v->camera.target, snw_vec3_sub(stage_anchor(s), v->followed));
    v->followed = stage_anchor(s);
    if (v->needs_camera_fit) {
        stage_fit_camera(s, &v->camera, v->aspect);
        make_room_to_steer(v);
    }
    v->needs_camera_fit = false;
}

static strip_sample *sample_at(const viewer *v, int32_t layer, int64_t index) {
    return &v->strips[(size_t)layer * STRIP_SAMPLES + (size_t)(index % STRIP_SAMPLES)];
}

const strip_sample *viewer_strip_sample(const viewer *v, int32_t layer, int32_t age) {
    if (age >= v->strip_count || age >= STRIP_SAMPLES)
        return NULL;
    return sample_at(v, layer, v->strip_count - 1 - age);
}

static void record_strips(viewer *v, float dt) {
    const stage *s = &v->scene;
    v->strip_owed += dt * STRIP_SAMPLES_PER_SECOND;
    int32_t due = (int32_t)v->strip_owed;
    v->strip_owed -= (float)due;
    for (int32_t i = 0; i < due; i++) {
        for (int32_t layer = 0; layer < snw_graph_data(s->hero.graph)->layer_count; layer++) {
            strip_sample *sample = sample_at(v, layer, v->strip_count);
            snw_get_layer(s->world, s->hero.instance, layer, &sample->status);
            sample->event = NULL;
        }
        v->strip_count++;
    }
}

// On the newest sample. A window shows only where it opens.
static void record_events(viewer *v) {
    if (v->strip_count == 0)
        return;
    int32_t count;
    const snw_event *events = snw_world_events(v->scene.world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        bool is_shown = events[i].kind == SNW_EVENT_INSTANT || events[i].kind == SNW_EVENT_BEGIN;
        if (is_shown && events[i].instance.id == v->scene.hero.instance.id)
            sample_at(v, events[i].layer, v->strip_count - 1)->event = events[i].name;
    }
}

static void update_editor(viewer *v, float dt) {
    float duration = editor_duration(&v->edit);
    if (v->key >= editor_current(&v->edit)->key_count)
        v->key = editor_current(&v->edit)->key_count - 1;
    if (v->is_playing) {
        v->is_previewing = true;
        v->scene.time = duration > 0 ? fmodf(v->scene.time + dt, duration) : 0;
    }
    if (v->is_posing)
        return;
    editor_show(&v->edit, v->scene.hero.pose);
    if (v->is_previewing)
        editor_preview(&v->edit, v->scene.time, v->scene.hero.pose);
}

static void step_stage(viewer *v, float dt) {
    stage *s = &v->scene;
    stage_step(s, dt);
    if (stage_is_replaying(s)) {
        v->is_playing = !rewinder_is_at_end(s->assets.recording);
    } else if (s->plays_graph) {
        record_strips(v, dt);
        record_events(v);
    } else if (s->plays_once && s->time >= stage_range_end(s)) {
        v->is_playing = false;
    }
}

void viewer_toggle_play(viewer *v) {
    stage *s = &v->scene;
    v->is_playing = !v->is_playing;
    if (v->is_playing && stage_is_replaying(s) && rewinder_is_at_end(s->assets.recording))
        rewinder_seek(s->assets.recording, 0);
    if (v->is_playing && !viewer_is_editing(v) && s->plays_once && s->time >= stage_range_end(s))
        s->time = s->range_start;
}

void viewer_seek(viewer *v, int32_t frame) {
    v->is_playing = false;
    if (frame != SNW_NONE)
        rewinder_seek(v->scene.assets.recording, frame);
}

void viewer_choose_instance(viewer *v, int32_t instance) {
    v->error.status = SNW_OK;
    if (rewinder_choose_instance(v->scene.assets.recording, instance, &v->error))
        viewer_fit_camera(v);
}

bool viewer_can_steer(const viewer *v) {
    const stage *s = &v->scene;
    return s->plays_graph && !stage_is_replaying(s) && can_steer(find_match_node(s->world, s->hero.instance));
}

// The speeds are a person's, by the rig's height.
void viewer_take_up_files(viewer *v) {
    stage *s = &v->scene;
    v->stick = (steering){.walk_speed = 0.75f * s->hero.size, .run_speed = 2 * s->hero.size};
    bool has_path = s->assets.recording || find_match_node(s->world, s->hero.instance);
    if (has_path && !cli_has(s->assets.cli, "show"))
        s->show |= SHOW_PATH;
    v->is_playing = !stage_is_replaying(s);
}

void viewer_step(viewer *v, int32_t frames) {
    stage *s = &v->scene;
    v->is_playing = false;
    if (stage_is_replaying(s)) {
        rewinder_seek(s->assets.recording, viewer_frame(v) + frames);
        return;
    }
    v->is_previewing = viewer_is_editing(v);
    for (int32_t i = 0; s->plays_graph && i < frames; i++)
        step_stage(v, VIEWER_STEP);
    if (!s->plays_graph)
        s->time =
            snw_clamp((float)(viewer_frame(v) + frames) / v->frame_rate, viewer_first_time(v), viewer_last_time(v));
}

void viewer_update(viewer *v, float dt) {
    const float longest_step = 0.25f; // a pause for loading is not time that passed
    viewer_follow_changes(v);
    cli_print_warnings(v->scene.assets.cli);
    double start = cli_seconds();
    dt = fminf(dt, longest_step) * v->speed;
    if (viewer_is_editing(v))
        update_editor(v, dt);
    else if (v->is_playing)
        step_stage(v, dt);
    v->update_seconds = cli_seconds() - start;
}

static void draw_sides(viewer *v, render_view view) {
    int32_t count = rewinder_side_count(v->scene.assets.recording);
    if (count > 1 && !v->second_gpu)
        v->second_gpu = stage_create_renderer(&v->scene, &v->error);
    view.width /= count;
    stage_draw_side(&v->scene, SIDE_RECORDED, v->gpu, view, &v->error);
    view.x += view.width;
    if (count > 1 && v->second_gpu)
        stage_draw_side(&v->scene, SIDE_EDITED, v->second_gpu, view, &v->error);
}

void viewer_draw(viewer *v, render_view view) {
    double start = cli_seconds();
    view.camera = v->camera;
    v->scene.heat_joint = v->shows_weights ? v->joint : SNW_NONE;
    if (stage_is_replaying(&v->scene))
        draw_sides(v, view);
    else if (!stage_draw(&v->scene, v->gpu, view, &v->error))
        stage_set_count(&v->scene, v->scene.count / 2); // in each frame, until the driver can hold the crowd
    v->draw_seconds = cli_seconds() - start;
}

int cli_run_view(cli_context *cli) {
    viewer v = {.speed = 1,
                .reach_bones = 2,
                .key = SNW_NONE,
                .key_duration = 0.5f,
                .strips = calloc((size_t)SNW_MAX_LAYERS * STRIP_SAMPLES, sizeof(strip_sample))};
    snprintf(v.save_path, sizeof v.save_path, "%s", cli_has(cli, "output") ? cli_text(cli, "output") : "clip.xml");
    int status = v.strips ? stage_open(&v.scene, cli) : cli_fail_memory(cli);
    if (status == CLI_OK) {
        viewer_take_up_clip(&v);
        viewer_take_up_files(&v);
    }
    v.joint = v.scene.heat_joint;
    v.shows_weights = v.joint != SNW_NONE;
    int32_t width = cli_integer(cli, "width", 0);
    int32_t height = cli_integer(cli, "height", 0);
    snw_error error;
    if (status == CLI_OK && !viewer_run_window(&v, width, height, cli_has(cli, "trace"), &error))
        status = cli_fail_error(cli, &error);
    viewer_answer(&v, false);
    editor_close(&v.edit);
    sheet_close(&v.sheet);
    snw_retargeter_destroy(v.pairing);
    stage_close(&v.scene);
    free(v.strips);
    return status;
}
