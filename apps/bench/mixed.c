// Each side of the race keeps its own frame count, and both derive who fades, who dies and which clip comes next from
// a hash of it. So they do the same work without sharing any state.
#include "bench/mixed.h"

#include "bench/baseline.h"
#include "common/cli.h"

#include <stdlib.h>

enum { RATE = 60, FADE_FRAMES = 15, FRAMES_BETWEEN_FADES = 5 * FADE_FRAMES, DEATHS_A_SECOND = 200 };

typedef struct playhead {
    int32_t clip;
    float time;
} playhead;

// What plain C keeps of a character.
typedef struct plain_character {
    playhead current;
    playhead previous;
    int32_t fade_frames_left;
} plain_character;

struct mixed_crowd {
    const snw_model_desc *model;
    const snw_skeleton_desc *rig;
    int32_t count;
    snw_graph *graph;
    snw_world *world;
    snw_instance *instances;
    baseline_clip *clips;
    plain_character *characters;
    snw_transform *locals; // two poses
    snw_matrix *models;
    uint32_t frame, plain_frame;
};

static uint32_t scatter(uint32_t value) {
    value *= 2654435769U;
    return ((value ^ (value >> 15)) * 2654435769U) >> 8;
}

static int32_t pick(uint32_t frame, int32_t index, int32_t count) {
    return (int32_t)(scatter(scatter(frame) + (uint32_t)index) % (uint32_t)count);
}

static int32_t pick_clip(const mixed_crowd *c, uint32_t frame, int32_t index) {
    return pick(frame, index, c->model->clip_count);
}

// Negative indices keep these picks apart from those of clips.
static int32_t pick_victim(const mixed_crowd *c, uint32_t frame, int32_t death) {
    return pick(frame, -1 - death, c->count);
}

static int32_t deaths_in(uint32_t frame) {
    uint32_t in_second = frame % RATE;
    uint32_t before = in_second * DEATHS_A_SECOND / RATE;
    uint32_t after = (in_second + 1) * DEATHS_A_SECOND / RATE;
    return (int32_t)(after - before);
}

static bool allocate_crowd(mixed_crowd *c) {
    c->instances = calloc((size_t)c->count, sizeof *c->instances);
    c->clips = calloc((size_t)c->model->clip_count, sizeof *c->clips);
    c->characters = calloc((size_t)c->count, sizeof *c->characters);
    c->locals = calloc(2 * (size_t)c->rig->joint_count, sizeof *c->locals);
    c->models = calloc((size_t)c->rig->joint_count, sizeof *c->models);
    if (!c->instances || !c->clips || !c->characters || !c->locals || !c->models)
        return false;
    for (int32_t i = 0; i < c->model->clip_count; i++)
        if (!baseline_bake(c->model->clips[i], false, &c->clips[i]))
            return false;
    return true;
}

// The graph has one state for each clip, in the same order, so a clip's index is also its state's.
static bool create_world(mixed_crowd *c, const snw_model *model, snw_error *error) {
    c->graph = snw_graph_from_model(model, NULL, error);
    if (!c->graph)
        return false;
    c->world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = c->count), error);
    if (!c->world)
        return false;
    return snw_world_register(c->world, c->graph, 0, error) == SNW_OK;
}

mixed_crowd *mixed_create(const snw_model *model, int32_t count, snw_error *error) {
    *error = CLI_OUT_OF_MEMORY; // unless a call of the library's says otherwise
    mixed_crowd *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    *c = (mixed_crowd){.model = snw_model_data(model), .count = count};
    c->rig = snw_skeleton_data(c->model->skeleton);
    if (!allocate_crowd(c) || !create_world(c, model, error)) {
        mixed_destroy(c);
        return NULL;
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t clip = pick_clip(c, UINT32_MAX, i);
        c->characters[i].current.clip = clip;
        c->instances[i] = snw_spawn(c->world, c->graph, NULL);
        snw_play(c->world, c->instances[i], clip, 0);
    }
    return c;
}

void mixed_destroy(mixed_crowd *c) {
    if (!c)
        return;
    for (int32_t i = 0; c->clips && i < c->model->clip_count; i++)
        free(c->clips[i].keys);
    free(c->instances);
    free(c->clips);
    free(c->characters);
    free(c->locals);
    free(c->models);
    snw_world_destroy(c->world);
    snw_graph_destroy(c->graph);
    free(c);
}

void mixed_animate(mixed_crowd *c, snw_matrix *buffer) {
    uint32_t frame = c->frame++;
    for (int32_t i = (int32_t)(frame % FRAMES_BETWEEN_FADES); i < c->count; i += FRAMES_BETWEEN_FADES)
        snw_restart(c->world, c->instances[i], pick_clip(c, frame, i), (float)FADE_FRAMES / RATE);
    for (int32_t death = 0; death < deaths_in(frame); death++) {
        snw_instance *instance = &c->instances[pick_victim(c, frame, death)];
        snw_kill(c->world, *instance);
        *instance = snw_spawn(c->world, c->graph, NULL);
        snw_play(c->world, *instance, pick_clip(c, frame, death), 0);
    }
    snw_world_update(c->world, 1.0f / RATE);
    snw_world_evaluate(c->world, buffer, (size_t)c->count * (size_t)c->rig->bind_count);
}

static void advance_and_sample(const mixed_crowd *c, playhead *head, snw_transform *out) {
    const baseline_clip *clip = &c->clips[head->clip];
    head->time = fmodf(head->time + 1.0f / RATE, clip->duration + 1e-6f);
    baseline_sample(clip, c->rig->joint_count, head->time, out);
}

static void animate_character(mixed_crowd *c, plain_character *character, snw_matrix *out) {
    snw_transform *pose = c->locals;
    snw_transform *previous_pose = c->locals + c->rig->joint_count;
    advance_and_sample(c, &character->current, pose);
    if (character->fade_frames_left > 0)
        character->fade_frames_left--;
    if (character->fade_frames_left > 0) {
        advance_and_sample(c, &character->previous, previous_pose);
        float weight = (float)character->fade_frames_left / FADE_FRAMES;
        baseline_lerp(pose, previous_pose, c->rig->joint_count, weight, NULL);
    }
    baseline_skinning_matrices(c->rig, pose, c->models, out);
}

void mixed_animate_plainly(mixed_crowd *c, snw_matrix *buffer) {
    uint32_t frame = c->plain_frame++;
    for (int32_t i = (int32_t)(frame % FRAMES_BETWEEN_FADES); i < c->count; i += FRAMES_BETWEEN_FADES) {
        plain_character *character = &c->characters[i];
        character->previous = character->current;
        character->current = (playhead){.clip = pick_clip(c, frame, i)};
        character->fade_frames_left = FADE_FRAMES;
    }
    for (int32_t death = 0; death < deaths_in(frame); death++)
        c->characters[pick_victim(c, frame, death)] = (plain_character){.current.clip = pick_clip(c, frame, death)};
    for (int32_t i = 0; i < c->count; i++)
        animate_character(c, &c->characters[i], buffer + (size_t)i * (size_t)c->rig->bind_count);
}
