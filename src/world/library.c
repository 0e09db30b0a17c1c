// Libraries joining a world and leaving it.
#include "world/library.h"

#include "graph/update/shot.h"
#include "world/added_sets.h"
#include "world/record/recorder.h"
#include "world/world.h"

#include <string.h>

void snw_destroy_libraries(snw_library *first) {
    while (first) {
        snw_library *next = first->next;
        snw_graph_destroy(first->graph);
        snw_arena_free(&first->arena);
        first = next;
    }
}

snw_library *snw_find_library(const snw_world *world, const char *name, snw_error *error) {
    snw_suggestion suggestion = {.wanted = name};
    for (snw_library *library = world->libraries; library && name; library = library->next) {
        if (strcmp(library->name, name) == 0)
            return library;
        if (error)
            snw_suggestion_offer(&suggestion, library->name);
    }
    snw_set_error(error, SNW_ERROR_ARGUMENT, "the world has no library \"%s\"%s", name ? name : "",
                  snw_suggestion_text(&suggestion));
    return NULL;
}

snw_clip_key snw_world_find_clip(const snw_world *world, const char *library, const char *name) {
    uint64_t key = library && name ? snw_hash_clip_name(library, name) : 0;
    return (snw_clip_key){snw_search_shot_list(&world->library_clips, key) ? key : 0};
}

// NULL if memory runs out.
static snw_library *create_library(const snw_world *world, const char *name, const snw_graph *graph) {
    snw_arena first = snw_arena_make(world->desc.allocator);
    snw_library *library = SNW_NEW(&first, snw_library, 1);
    if (!library)
        return NULL;
    *library = (snw_library){.arena = first, .graph = snw_graph_retain(graph)};
    snw_arena *arena = &library->arena;
    library->name = snw_arena_string(arena, name);
    library->clip_ids = SNW_NEW(arena, snw_clip_id, graph->clip_count);
    library->clip_indices = SNW_NEW(arena, int32_t, graph->clip_count);
    if (!arena->failed)
        library->shot_clips = snw_make_shot_clips(graph, library->name, library->clip_indices, arena);
    if (!arena->failed)
        return library;
    snw_destroy_libraries(library);
    return NULL;
}

// A window that the library leaves open, or a shot that a mix has ended, may be told of after it has gone. Keeping the
// names now means that leaving cannot fail.
static bool keep_closing_names(snw_world *world, const snw_graph *graph) {
    for (int32_t i = 0; i < graph->clip_count; i++) {
        const snw_timed_clip *clip = &graph->timed_clips[i];
        if (!snw_keep_event_name(world, clip->detail.clip))
            return false;
        for (int32_t e = 0; e < clip->event_count; e++)
            if (clip->events[e].window && !snw_keep_event_name(world, clip->events[e].name))
                return false;
    }
    return true;
}

static snw_status list_library(snw_world *world, snw_library *library, snw_error *error) {
    const snw_graph *graph = library->graph;
    const snw_shot_list *old = &world->library_clips;
    if (graph->clip_count > INT32_MAX - old->count)
        return snw_set_memory_error(error);
    snw_shot_list list = {.count = old->count + graph->clip_count};
    list.clips = snw_allocate(world->desc.allocator, (size_t)list.count, sizeof(const snw_shot_clip *));
    if (!list.clips)
        return snw_set_memory_error(error);
    for (int32_t i = 0; i < list.count; i++)
        list.clips[i] = i < old->count ? old->clips[i] : &library->shot_clips[i - old->count];

    snw_status status = SNW_OK;
    const snw_shot_clip *clash = snw_sort_shot_list(&list);
    if (clash)
        status = snw_set_error(error, SNW_ERROR_DATA, "clip \"%s\" of \"%s\" has the same hash as another; rename it",
                               clash->member.clip->detail.clip, clash->library);
    else if (!keep_closing_names(world, graph) || !snw_grow_shared_memory(world, graph->clip_count))
        status = snw_set_memory_error(error);
    snw_release(world->desc.allocator, (void *)(status == SNW_OK ? old->clips : list.clips));
    if (status == SNW_OK)
        world->library_clips = list;
    return status;
}

snw_status snw_world_add_library(snw_world *world, const char *name, const snw_graph *library, snw_error *error) {
    if (!name || !*name || !library)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a library needs a name, and a graph that holds its clips");
    if (snw_find_library(world, name, NULL))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the world has a library \"%s\" already; remove that first",
                             name);
    snw_library *added = create_library(world, name, library);
    if (!added)
        return snw_set_memory_error(error);
    snw_status status = list_library(world, added, error);
    if (status != SNW_OK) {
        snw_destroy_libraries(added);
        return status;
    }
    snw_add_table_clips(&world->clips, library, added->clip_ids, added->clip_indices);
    world->has_gpu_clips = false;
    added->next = world->libraries;
    world->libraries = added;
    for (int32_t i = 0; i < world->pool_count; i++)
        snw_forget_cached_poses(world->pools[i]);
    if (world->recorder)
        snw_log_library(world->recorder, added);
    return SNW_OK;
}

typedef struct library_removal {
    snw_world *world;
    const snw_library *library;
} library_removal;

static bool is_of_library(const library_removal *removal, uint64_t key) {
    const snw_shot_clip *clip = snw_search_shot_list(&removal->world->library_clips, key);
    return clip && clip->library == removal->library->name;
}

static void orphan_shot(void *user, snw_playing playing) {
    snw_shot *shot = snw_shot_in(playing.tree);
    if (playing.state->is_shot && is_of_library(user, shot->key)) {
        shot->key = 0;
        shot->open_windows = 0;
    }
}

// Its shots lose their keys, which another library of the same name would answer to. The next update finds that their
// clips have gone, as it would after a rollback.
static void withdraw_from_instance(library_removal *removal, snw_instance_pool *pool, uint32_t index) {
    const snw_graph *graph = pool->graph;
    snw_event_list no_events = {0};
    snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    snw_animator before = animator;
    before.bytes = memcpy(pool->scratch[0].spare_bytes, animator.bytes, (size_t)graph->instance_size);

    snw_step step = snw_make_step(&animator, &no_events);
    for (const snw_added_set *added = pool->added_sets; added; added = added->next)
        if (added->library == removal->library)
            snw_forget_set(&step, snw_key_of_set(added->desc.name));
    snw_shot_request *requests = snw_shot_requests(&animator);
    for (int32_t i = 0; i < graph->info.slot_count; i++)
        if (is_of_library(removal, requests[i].key))
            requests[i].key = 0;
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        snw_visit_trees(graph, snw_layer_stack(&animator, i), orphan_shot, removal);
    snw_close_lost_windows(removal->world, pool, index, &before, &step.animator);
}

static void unlist_library(snw_world *world, const snw_library *library) {
    snw_shot_list *list = &world->library_clips;
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++)
        if (list->clips[i]->library != library->name)
            list->clips[kept++] = list->clips[i];
    list->count = kept;
    for (int32_t i = 0; i < library->graph->clip_count; i++)
        snw_clip_table_remove(&world->clips, library->clip_ids[i]);
    world->has_gpu_clips = false;

    snw_library **link = &world->libraries;
    while (*link != library)
        link = &(*link)->next;
    *link = library->next;
}

snw_status snw_world_remove_library(snw_world *world, const char *name, snw_error *error) {
    snw_error own;
    snw_library *library = snw_find_library(world, name, &own);
    if (!library)
        return snw_set_error(error, own.status, "%s", own.message);

    library_removal removal = {.world = world, .library = library};
    for (int32_t i = 0; i < world->pool_count; i++) {
        snw_instance_pool *pool = world->pools[i];
        for (int32_t place = 0; pool->may_need_whole_level && place < pool->alive; place++)
            withdraw_from_instance(&removal, pool, pool->order[place]);
        snw_remove_added_sets(pool, library);
        snw_forget_cached_poses(pool);
    }
    snw_sweep_closings(world); // of graphs that have left, whose names have gone with them
    snw_use_kept_names(&world->closings);
    unlist_library(world, library);

    // The last update's events may point into it.
    library->next = world->departed_libraries;
    world->departed_libraries = library;
    if (world->recorder)
        snw_log_put_states(world->recorder);
    return SNW_OK;
}
