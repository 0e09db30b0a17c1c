// Hot reload: a graph's instances move to another by way of saved states.
#include "sinew/snapshot.h"

#include "graph/store/store.h"
#include "world/added_sets.h"
#include "world/world.h"

typedef struct graph_reload {
    snw_world *world;
    snw_arena scratch;
    void *saved; // one instance
    size_t saved_capacity;
    snw_instance instance; // that is being moved
    snw_closing *closings; // of all that have been
    int32_t closing_count;
} graph_reload;

static bool move_bytes(graph_reload *reload, const snw_animator *from, const snw_animator *to, snw_error *error) {
    size_t size = snw_save_instance(from, reload->saved, reload->saved_capacity);
    if (size > reload->saved_capacity) {
        reload->saved_capacity = 2 * size;
        reload->saved = snw_arena_allocate(&reload->scratch, 1, reload->saved_capacity);
        if (!reload->saved)
            return snw_fail_memory(error);
        snw_save_instance(from, reload->saved, reload->saved_capacity);
    }
    return snw_load_instance(to, reload->instance.id, reload->saved, size, error);
}

static void note_closing(void *user, const snw_event *end, const snw_event_detail *detail) {
    (void)detail; // which goes with the old graph
    graph_reload *reload = user;
    const snw_kept_name *kept = snw_keep_event_name(reload->world, end->name);
    snw_closing *added = SNW_PUSH(&reload->scratch, snw_closing, reload->closings, reload->closing_count);
    if (!kept || !added) {
        reload->scratch.failed = true;
        return;
    }
    *added = (snw_closing){.event = *end, .detail = &kept->detail};
    added->event.instance = reload->instance;
    added->event.name = kept->name;
}

// Those that an earlier load left are the old graph's too.
static void move_closings(graph_reload *reload, const snw_animator *from, const snw_animator *to,
                          snw_instance_record *record) {
    const snw_closing *items = reload->world->closings.items;
    for (int32_t at = record->closings; at > 0; at = items[at - 1].next) {
        snw_event end = snw_translate_event(items[at - 1].event, from->graph, to);
        note_closing(reload, &end, NULL);
    }
    record->closings = 0;
    snw_find_lost_windows(from, to, note_closing, reload);
}

// The new graph may have another skeleton and other modifiers, so of an instance's past only its placement is kept.
static void move_view(const snw_instance_pool *old, snw_instance_pool *fresh, uint32_t index) {
    fresh->records[index].has_matrices = false;
    if (fresh->histories)
        snw_instance_history(fresh, index)->world =
            old->histories ? snw_instance_history(old, index)->world : snw_matrix_identity();
}

static bool move_instances(graph_reload *reload, const snw_instance_pool *old, snw_instance_pool *fresh,
                           snw_error *error) {
    snw_adopt_records(fresh, old);
    for (int32_t place = 0; place < old->alive; place++) {
        uint32_t index = old->order[place];
        snw_animator from = snw_pool_animator(old, snw_instance_bytes(old, index));
        snw_animator to = snw_pool_animator(fresh, snw_instance_bytes(fresh, index));
        reload->instance = snw_make_handle(old, index);
        move_view(old, fresh, index);
        if (!move_bytes(reload, &from, &to, error))
            return false;
        to = snw_pool_animator(fresh, to.bytes); // for the set that it has now
        if (to.graph->keeps_placement && !from.graph->keeps_placement && old->histories)
            *snw_placement(&to) = snw_instance_history(old, index)->world;
        move_closings(reload, &from, &to, &fresh->records[index]);
        if (reload->scratch.failed)
            return snw_fail_memory(error);
    }
    return true;
}

static bool replace_pool(graph_reload *reload, snw_instance_pool *old, snw_instance_pool *fresh, snw_error *error) {
    snw_world *world = reload->world;
    if (!snw_copy_added_sets(fresh, old))
        return snw_fail_memory(error);
    if (!move_instances(reload, old, fresh, error))
        return false;
    if (!snw_copy_bodies(fresh, old, world->desc.worker_count))
        return snw_fail_memory(error);
    snw_graph *old_graph = snw_graph_retain(old->graph);
    bool is_installed = snw_install_pool(world, fresh, old, reload->closing_count);
    if (is_installed)
        snw_move_follows(world, fresh->tag, old_graph, fresh->graph);
    snw_graph_destroy(old_graph);
    if (!is_installed)
        return snw_fail_memory(error);
    snw_sweep_closings(world);
    for (int32_t i = 0; i < reload->closing_count; i++) {
        snw_found found;
        if (snw_find(world, reload->closings[i].event.instance, &found))
            snw_add_closing(&world->closings, found.record, reload->closings[i].event, reload->closings[i].detail);
    }
    snw_clear_events(world); // the indices of their layers and states are the old graph's
    return true;
}

snw_status snw_world_replace_graph(snw_world *world, const snw_graph *old, const snw_graph *fresh, snw_error *error) {
    snw_instance_pool *before = snw_find_pool(world, old);
    if (!before || !fresh || snw_find_pool(world, fresh))
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "the old graph must be registered, and the new one must not be NULL or registered");
    if (fresh->info.layer_count == 0)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, SNW_NOT_A_GRAPH);
    snw_instance_pool *after =
        snw_instance_pool_create(&world->desc, &world->library_clips, fresh, before->capacity, before->index_capacity);
    if (!after)
        return snw_set_memory_error(error);
    graph_reload reload = {.world = world, .scratch = snw_arena_make(world->desc.allocator)};
    snw_error own;
    bool is_replaced = replace_pool(&reload, before, after, &own);
    snw_arena_free(&reload.scratch);
    if (is_replaced)
        return SNW_OK;
    snw_instance_pool_destroy(after);
    return snw_set_error(error, own.status, "%s", own.message);
}
