// Channels that code holds on one instance, over what its clips give them.
#include "world/misuse.h"
#include "world/record/recorder.h"

#include "core/number.h"
#include "sinew/avatar.h"

#include <stdlib.h>

static void add_channel_name(snw_instance_pool *pool, const char *name, int32_t channel) {
    snw_channel_name *added =
        name ? SNW_PUSH(&pool->arena, snw_channel_name, pool->channel_names, pool->channel_name_count) : NULL;
    if (added)
        *added = (snw_channel_name){.hash = snw_id_of(name).hash, .channel = channel};
}

static int compare_channel_names(const void *a, const void *b) {
    uint64_t first = ((const snw_channel_name *)a)->hash;
    uint64_t second = ((const snw_channel_name *)b)->hash;
    return (first > second) - (first < second);
}

// An expression may well drive a morph of its own name, which would count twice if the name meant both.
static bool is_driven_by_namesake(const snw_skeleton *skeleton, const snw_morph *morph) {
    const snw_avatar_desc *avatar = skeleton->data.avatar;
    int32_t channel = avatar && morph->name ? snw_name_table_find(&skeleton->channel_names, morph->name) : SNW_NONE;
    for (int32_t i = 0; channel != SNW_NONE && i < avatar->expression_count; i++) {
        const snw_expression *expression = &avatar->expressions[i];
        for (int32_t m = 0; expression->channel == channel && m < expression->morph_count; m++)
            if (expression->morphs[m].channel == morph->channel)
                return true;
    }
    return false;
}

void snw_make_faces(snw_instance_pool *pool) {
    const snw_model_desc *model = snw_model_data(pool->graph->info.model);
    const snw_skeleton_desc *rig = &pool->graph->skeleton->data;
    if (rig->channel_count == 0)
        return;
    pool->faces =
        snw_arena_allocate(&pool->arena, (size_t)pool->capacity, (size_t)rig->channel_count * sizeof *pool->faces);
    for (int32_t c = 0; c < rig->channel_count; c++)
        add_channel_name(pool, rig->channels[c].name, c);
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        for (int32_t m = 0; m < mesh->morph_count; m++)
            if (!is_driven_by_namesake(pool->graph->skeleton, &mesh->morphs[m]))
                add_channel_name(pool, mesh->morphs[m].name, mesh->morphs[m].channel);
    }
    if (pool->channel_name_count > 1)
        qsort(pool->channel_names, (size_t)pool->channel_name_count, sizeof *pool->channel_names,
              compare_channel_names);
}

void snw_apply_face(const snw_instance_pool *pool, uint32_t index, float *channels) {
    const snw_held_channel *face = snw_face_of(pool, index);
    for (int32_t c = 0; c < pool->graph->skeleton->data.channel_count; c++)
        if (face[c].amount > 0)
            channels[c] = channels[c] * (1 - face[c].amount) + face[c].value * face[c].amount;
}

// A reload may bring another skeleton, so channels are matched by name.
void snw_copy_face(snw_instance_pool *pool, const snw_instance_pool *old, uint32_t index) {
    const snw_skeleton *skeleton = pool->graph->skeleton;
    const snw_skeleton *old_skeleton = old->graph->skeleton;
    snw_instance_record *record = &pool->records[index];
    record->has_face &= pool->faces != NULL;
    bool is_same = snw_skeleton_equal(skeleton, old_skeleton);
    for (int32_t c = 0; record->has_face && c < skeleton->data.channel_count; c++) {
        int32_t from = is_same ? c : snw_skeleton_find_channel(old_skeleton, skeleton->data.channels[c].name);
        if (from != SNW_NONE)
            snw_face_of(pool, index)[c] = snw_face_of(old, index)[from];
    }
}

// The first of the pool's names that is not below a hash.
static int32_t find_channel_name(const snw_instance_pool *pool, uint64_t hash) {
    int32_t first = 0;
    for (int32_t end = pool->channel_name_count; first < end;) {
        int32_t middle = first + (end - first) / 2;
        if (pool->channel_names[middle].hash < hash)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static bool is_channel_name(const snw_instance_pool *pool, int32_t position, snw_name_id name) {
    return position < pool->channel_name_count && pool->channel_names[position].hash == name.hash;
}

snw_status snw_set_channel(snw_world *world, snw_instance instance, snw_name_id channel, float value, float amount) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_instance_pool *pool = found.pool;
    if (!snw_is_usable(value) || !(amount >= 0 && amount <= 1))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "`value` is NaN or too large, or `amount` is not from 0 to 1");
    int32_t position = find_channel_name(pool, channel.hash);
    if (!is_channel_name(pool, position, channel))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "the instance has no channel or morph with that id; is its name misspelt?");

    snw_held_channel *face = snw_face_of(pool, found.index);
    for (int32_t c = 0; !found.record->has_face && c < pool->graph->skeleton->data.channel_count; c++)
        face[c] = (snw_held_channel){.amount = 0}; // the row may have been another's
    found.record->has_face = true;
    for (; is_channel_name(pool, position, channel); position++)
        face[pool->channel_names[position].channel] = (snw_held_channel){.value = value, .amount = amount};
    snw_log_call(world, instance, SNW_LOGGED_CHANNEL, 0, &(snw_logged_name){channel.hash, {value, amount}},
                 sizeof(snw_logged_name));
    return SNW_OK;
}
