// Where instances lie in the joint buffer. It is worked out only when it is asked for, so that spawning, killing and
// hiding take constant time.
#include "world/world.h"

// Gives a pool's drawn instances the next range.
static snw_range lay_out_pool(snw_world *world, snw_instance_pool *pool, snw_layout *layout) {
    const snw_skeleton_desc *rig = &pool->graph->skeleton->data;
    snw_range range = {.graph = pool->graph,
                       .first_instance = layout->instance_count,
                       .matrix_stride = rig->bind_count,
                       .channel_stride = rig->channel_count,
                       .first_matrix = layout->matrix_count,
                       .first_channel = layout->channel_count};
    for (int32_t place = 0; place < pool->awake; place++) {
        uint32_t index = pool->order[place];
        snw_instance_record *record = &pool->records[index];
        if (record->is_hidden) {
            record->draw_index = SNW_NONE;
            continue;
        }
        record->draw_index = range.instance_count;
        pool->drawn[range.instance_count++] = index;
        world->drawn[layout->instance_count++] = snw_make_handle(pool, index);
    }
    layout->matrix_count += (uint64_t)range.instance_count * (uint64_t)range.matrix_stride;
    layout->channel_count += (uint64_t)range.instance_count * (uint64_t)range.channel_stride;
    world->first_sockets[pool->range] = layout->socket_count;
    layout->socket_count += (uint64_t)range.instance_count * (uint64_t)pool->graph->info.socket_count;
    return range;
}

const snw_layout *snw_world_layout(snw_world *world) {
    if (world->is_laid_out)
        return &world->layout;
    snw_layout layout = {.ranges = world->ranges,
                         .instances = world->drawn,
                         .range_count = world->pool_count,
                         .first_sockets = world->first_sockets};
    for (int32_t i = 0; i < world->pool_count; i++)
        world->ranges[i] = lay_out_pool(world, world->pools[i], &layout);
    world->layout = layout;
    world->is_laid_out = true;
    return &world->layout;
}

int32_t snw_get_index(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find(world, instance, &found) || found.record->is_hidden || !snw_is_awake(found.pool, found.index))
        return SNW_NONE;
    const snw_range *range = &snw_world_layout(world)->ranges[found.pool->range];
    return range->first_instance + found.record->draw_index;
}
