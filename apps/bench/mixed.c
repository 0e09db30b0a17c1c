#include "bench/mixed.h"

#include "bench/baseline.h"

#include <stdlib.h>

enum { RATE = 60, FADE_FRAMES = 15, FRAMES_BETWEEN_FADES = 5 * FADE_FRAMES, DEATHS_A_SECOND = 200 };

// What plain C keeps of a character.
typedef struct plain_character {
    int32_t clips[2]; // the one that it plays, and the one before
    float times[2];
    int32_t fade_left;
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
    return (value ^ value >> 15) * 2654435769U >> 8;
}

static int32_t pick(uint32_t frame, int32_t index, int32_t count) {
    return (int32_t)(scatter(scatter(frame) + (uint32_t)index) % (uint32_t)count);
}

static int32_t deaths_in(uint32_t frame) {
    return (int32_t)((frame % RATE + 1) * DEATHS_A_SECOND / RATE - frame % RATE * DEATHS_A_SECOND / RATE);
}

mixed_crowd *mixed_create(const snw_model *model, int32_t count, snw_error *error) {
    *error = (snw_error){SNW_ERROR_MEMORY, "out of memory"};
    mixed_crowd *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    *c = (mixed_crowd){.model = snw_model_data(model), .count = count};
    c->rig = snw_skeleton_data(c->model->skeleton);
    c->instances = calloc((size_t)count, sizeof *c->instances);
    c->clips = calloc((size_t)c->model->clip_count, sizeof *c->clips);
    c->characters = calloc((size_t)count, sizeof *c->characters);
    c->locals = calloc(2 * (size_t)c->rig->joint_count, sizeof *c->locals);
    c->models = calloc((size_t)c->rig->joint_count, sizeof *c->models);
    bool is_ready = c->instances && c->clips && c->characters && c->locals && c->models;
    for (int32_t i = 0; is_ready && i < c->model->clip_count; i++)
        is_ready = baseline_bake(c->model->clips[i], false, &c->clips[i]);
    c->graph = is_ready ? snw_graph_from_model(model, NULL, error) : NULL;
    c->world = c->graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = count), error) : NULL;
    if (!c->world || snw_world_register(c->world, c->graph, 0, error) != SNW_OK) {
        mixed_destroy(c);
        return NULL;
    }
    for (int32_t i = 0; i < count; i++) {
        c->instances[i] = snw_spawn(c->world, c->graph, NULL);
        c->characters[i].clips[0] = pick(UINT32_MAX, i, c->model->clip_count);
        snw_play(c->world, c->instances[i], c->characters[i].clips[0], 0);
    }
    return c;
}

void mixed_destroy(mixed_crowd *c) {
    if (!c)
        return;
    for (int32_t i = 0; c->clips && i < c->model->clip_count; i++)
        free(c->clips[i].keys);
    free(c->instances), free(c->clips), free(c->characters), free(c->locals), free(c->models);
    snw_world_destroy(c->world);
    snw_graph_destroy(c->graph);
    free(c);
}

void mixed_animate(mixed_crowd *c, snw_matrix *buffer) {
    uint32_t frame = c->frame++;
    for (int32_t i = (int32_t)(frame % FRAMES_BETWEEN_FADES); i < c->count; i += FRAMES_BETWEEN_FADES)
        snw_restart(c->world, c->instances[i], pick(frame, i, c->model->clip_count), (float)FADE_FRAMES / RATE);
    for (int32_t death = 0; death < deaths_in(frame); death++) {
        snw_instance *instance = &c->instances[pick(frame, -1 - death, c->count)];
        snw_kill(c->world, *instance);
        *instance = snw_spawn(c->world, c->graph, NULL);
        snw_play(c->world, *instance, pick(frame, death, c->model->clip_count), 0);
    }
    snw_world_update(c->world, 1.0f / RATE);
    snw_world_evaluate(c->world, buffer, (size_t)c->count * (size_t)c->rig->bind_count);
}

void mixed_animate_plainly(mixed_crowd *c, snw_matrix *buffer) {
    uint32_t frame = c->plain_frame++;
    int32_t joints = c->rig->joint_count;
    for (int32_t i = (int32_t)(frame % FRAMES_BETWEEN_FADES); i < c->count; i += FRAMES_BETWEEN_FADES) {
        plain_character *p = &c->characters[i];
        *p = (plain_character){{pick(frame, i, c->model->clip_count), p->clips[0]}, {0, p->times[0]}, FADE_FRAMES};
    }
    for (int32_t death = 0; death < deaths_in(frame); death++)
        c->characters[pick(frame, -1 - death, c->count)] =
            (plain_character){.clips = {pick(frame, death, c->model->clip_count)}};
    for (int32_t i = 0; i < c->count; i++) {
        plain_character *p = &c->characters[i];
        p->fade_left -= p->fade_left > 0;
        for (int k = 0; k <= (p->fade_left > 0); k++) {
            const baseline_clip *clip = &c->clips[p->clips[k]];
            p->times[k] = fmodf(p->times[k] + 1.0f / RATE, clip->duration + 1e-6f);
            baseline_sample(clip, joints, p->times[k], c->locals + (k ? joints : 0));
        }
        if (p->fade_left > 0)
            baseline_lerp(c->locals, c->locals + joints, joints, (float)p->fade_left / FADE_FRAMES, NULL);
        baseline_skinning_matrices(c->rig, c->locals, c->models, buffer + (size_t)i * (size_t)c->rig->bind_count);
    }
}
