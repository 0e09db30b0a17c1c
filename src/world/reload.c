// Hot reload: a graph's instances move to another by way of saved states.
#include "sinew/snapshot.h"

#include "graph/store/store.h"
#include "world/world.h"

typedef struct save_buffer {
    snw_arena arena;
    void *bytes;
    size_t capacity;
} save_buffer;

static bool move_bytes(const snw_animator *from, const snw_animator *to, save_buffer *buffer, snw_error *error) {
    size_t size = snw_save_instance(from, buffer->bytes, buffer->capacity);
    if (size > buffer->capacity) {
        buffer->capacity = 2 * size;
        buffer->bytes = snw_arena_allocate(&buffer->arena, 1, buffer->capacity);
        if (!buffer->bytes)
            return snw_fail_memory(error);
        snw_save_instance(from, buffer->bytes, buffer->capacity);
    }
    return snw_load_instance(to, buffer->bytes, size, error);
}

// The new graph may have another skeleton and other modifiers, so of an instance's past only its placement is kept.
static void move_view(const snw_instance_pool *old, snw_instance_pool *fresh, uint32_t index) {
    fresh->records[index].has_matrices = false;
    if (fresh->histories)
        snw_instance_history(fresh, index)->world =
            old->histories ? snw_instance_history(old, index)->world : snw_matrix_identity();
}

static bool move_instances(const snw_instance_pool *old, snw_instance_pool *fresh, snw_error *error) {
    snw_adopt_records(fresh, old);
    save_buffer buffer = {.arena = snw_arena_make(&fresh->arena.allocator)};
    bool has_moved = true;
    for (int32_t place = 0; place < old->alive && has_moved; place++) {
        uint32_t index = old->order[place];
        snw_animator from = snw_pool_animator(old, snw_instance_bytes(old, index));
        snw_animator to = snw_pool_animator(fresh, snw_instance_bytes(fresh, index));
        move_view(old, fresh, index);
        has_moved = move_bytes(&from, &to, &buffer, error);
    }
    snw_arena_free(&buffer.arena);
    return has_moved;
}

snw_status snw_world_replace_graph(snw_world *world, const snw_graph *old, const snw_graph *fresh, snw_error *error) {
    snw_instance_pool *before = snw_find_pool(world, old);
    if (!before || !fresh || snw_find_pool(world, fresh))
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "the old graph must be registered, and the new one must not be NULL or registered");
    snw_instance_pool *after = snw_instance_pool_create(&world->desc, fresh, before->capacity, before->index_capacity);
    if (!after)
        return snw_set_memory_error(error);
    snw_error own;
    if (!move_instances(before, after, &own)) {
        snw_instance_pool_destroy(after);
        return snw_set_error(error, own.status, "%s", own.message);
    }
    if (!snw_install_pool(world, after, before)) {
        snw_instance_pool_destroy(after);
        return snw_set_memory_error(error);
    }
    snw_clear_events(world); // the indices of their layers and states are the old graph's
    return SNW_OK;
}
