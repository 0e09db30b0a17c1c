#include "world/outputs.h"

#include <string.h>

static uint64_t place_of(const snw_outputs *outputs, uint32_t index) {
    return snw_first_matrix(outputs->range, outputs->pool->records[index].draw_index);
}

static size_t layout_index(const snw_outputs *outputs, uint32_t index) {
    return (size_t)outputs->range->first_instance + (size_t)outputs->pool->records[index].draw_index;
}

static void write_matrices(const snw_outputs *outputs, uint32_t index, const snw_matrix *matrices) {
    snw_matrix *buffer = outputs->frame->out.joints;
    size_t count = (size_t)outputs->range->matrix_stride;
    if (buffer && outputs->frame->streams)
        outputs->kernels->stream(buffer + place_of(outputs, index), matrices, count);
    else if (buffer)
        memcpy(buffer + place_of(outputs, index), matrices, count * sizeof *matrices);
}

static void write_channels(const snw_outputs *outputs, uint32_t index, const float *channels) {
    size_t count = (size_t)outputs->range->channel_stride;
    size_t draw_index = (size_t)outputs->pool->records[index].draw_index;
    float *out = outputs->frame->out.channels;
    if (outputs->frame->programs && count > 0)
        memcpy(snw_matrices_in_buffer(outputs, index) + outputs->range->matrix_stride, channels, count * sizeof *out);
    if (out && count > 0)
        memcpy(out + outputs->range->first_channel + draw_index * count, channels, count * sizeof *out);
}

static void write_sockets(const snw_outputs *outputs, uint32_t index, const snw_matrix *sockets) {
    size_t count = (size_t)outputs->pool->graph->info.socket_count;
    size_t draw_index = (size_t)outputs->pool->records[index].draw_index;
    snw_matrix *out = outputs->frame->out.sockets;
    if (out && count > 0)
        memcpy(out + outputs->first_socket + draw_index * count, sockets, count * sizeof *out);
}

void snw_move_on(const snw_outputs *outputs, uint32_t index) {
    snw_last_frame *last = snw_last_frame_of(outputs->pool, index);
    const snw_frame_desc *out = &outputs->frame->out;
    snw_instance_record *record = &outputs->pool->records[index];
    if (out->last_places)
        out->last_places[layout_index(outputs, index)] = record->has_matrices ? (int32_t)last->first_matrix : SNW_NONE;
    last->first_matrix = place_of(outputs, index);
    record->has_matrices = out->joints || outputs->frame->programs || outputs->pool->kept_poses;
}

void snw_deliver_channels(const snw_outputs *outputs, uint32_t index, const float *channels) {
    const snw_instance_pool *pool = outputs->pool;
    write_channels(outputs, index, channels);
    if (pool->last_frames)
        memcpy(snw_last_channels(pool, snw_last_frame_of(pool, index)), channels,
               (size_t)outputs->range->channel_stride * sizeof *channels);
}

void snw_deliver_pose(const snw_outputs *outputs, uint32_t index, const snw_posed *posed) {
    const snw_instance_pool *pool = outputs->pool;
    const snw_frame_desc *out = &outputs->frame->out;
    if (!outputs->frame->is_direct)
        write_matrices(outputs, index, posed->matrices);
    if (posed->sockets)
        write_sockets(outputs, index, posed->sockets);
    if (posed->bounds)
        out->bounds[layout_index(outputs, index)] = *posed->bounds;
    if (!pool->last_frames || outputs->is_replay)
        return;

    snw_last_frame *last = snw_last_frame_of(pool, index);
    if (posed->sockets)
        memcpy(last->sockets, posed->sockets, (size_t)pool->graph->info.socket_count * sizeof *last->sockets);
    if (posed->bounds)
        last->bounds = *posed->bounds;
    last->has_bounds = posed->bounds != NULL;
    last->unchanged = 0;
    last->was_alone = snw_is_posed_alone(pool, index);
    last->level = (uint8_t)posed->level;
    snw_move_on(outputs, index);
}

// NULL if they are lost. In a buffer that is being filled again, others may have written over those that have to move.
static const snw_matrix *find_last_matrices(const snw_outputs *outputs, uint32_t index, const snw_last_frame *last) {
    const snw_frame_desc *out = &outputs->frame->out;
    bool is_overwritten = out->last_joints == out->joints && last->first_matrix != place_of(outputs, index);
    return out->last_joints && !is_overwritten ? out->last_joints + last->first_matrix : NULL;
}

snw_still_needed snw_deliver_again(const snw_outputs *outputs, uint32_t index) {
    const snw_instance_pool *pool = outputs->pool;
    const snw_frame_desc *out = &outputs->frame->out;
    snw_last_frame *last = snw_last_frame_of(pool, index);
    const snw_matrix *matrices = find_last_matrices(outputs, index, last);
    if (!matrices && !pool->kept_poses)
        return SNW_NEEDS_POSE;

    if (last->first_matrix != place_of(outputs, index))
        last->unchanged = 0;
    else if (last->unchanged < UINT8_MAX)
        last->unchanged++;
    int32_t age = out->last_joints == out->joints ? 1 : out->buffer_age;
    bool needs_matrices = out->joints && (age == 0 || last->unchanged < age);
    bool needs_bounds = out->bounds && !last->has_bounds;
    write_channels(outputs, index, snw_last_channels(pool, last));
    write_sockets(outputs, index, last->sockets);
    snw_move_on(outputs, index);
    if (pool->kept_poses && (needs_matrices || needs_bounds))
        return SNW_NEEDS_REPLAY;

    if (needs_matrices)
        write_matrices(outputs, index, matrices);
    if (needs_bounds) {
        last->bounds = outputs->kernels->bound_one(matrices, pool->coverage->spheres, outputs->range->matrix_stride);
        last->has_bounds = true;
    }
    if (out->bounds)
        out->bounds[layout_index(outputs, index)] = last->bounds;
    return SNW_NEEDS_NOTHING;
}
