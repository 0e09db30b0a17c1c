#include "world/added_sets.h"

#include "graph/compile/faults.h"
#include "world/record/recorder.h"
#include "world/world.h"

// The list must have room.
static void fill_set_list(snw_instance_pool *pool) {
    const snw_graph *graph = pool->graph;
    snw_repertoire *repertoire = &pool->repertoire;
    repertoire->set_count = 0;
    for (int32_t i = 0; i < graph->set_count; i++)
        repertoire->sets[repertoire->set_count++] =
            (snw_listed_set){.key = snw_key_of_set(graph->sets[i]->name), .set = graph->sets[i]};
    for (const snw_added_set *added = pool->added_sets; added; added = added->next)
        repertoire->sets[repertoire->set_count++] = (snw_listed_set){.key = snw_key_of_set(added->desc.name),
                                                                     .set = added->set,
                                                                     .library_indices = added->library->clip_indices};
    snw_sort_listed_sets(repertoire);
    pool->may_need_whole_level = graph->info.slot_count > 0 || pool->added_sets;
}

bool snw_list_sets(snw_instance_pool *pool) {
    size_t count = (size_t)pool->graph->set_count;
    for (const snw_added_set *added = pool->added_sets; added; added = added->next)
        count++;
    snw_listed_set *sets = snw_allocate(&pool->arena.allocator, count, sizeof *sets);
    if (!sets)
        return false;
    snw_release(&pool->arena.allocator, pool->repertoire.sets);
    pool->repertoire.sets = sets;
    fill_set_list(pool);
    return true;
}

static void unlink_added_set(snw_added_set **link) {
    snw_added_set *added = *link;
    *link = added->next;
    snw_arena_free(&added->arena);
}

void snw_remove_added_sets(snw_instance_pool *pool, const snw_library *library) {
    for (snw_added_set **link = &pool->added_sets; *link;) {
        if ((*link)->library == library)
            unlink_added_set(link);
        else
            link = &(*link)->next;
    }
    fill_set_list(pool);
}

void snw_destroy_added_sets(snw_instance_pool *pool) {
    while (pool->added_sets)
        unlink_added_set(&pool->added_sets);
    snw_release(&pool->arena.allocator, pool->repertoire.sets);
}

static const snw_timed_clip *find_timed_clip(const snw_graph *graph, const char *name) {
    int32_t index = snw_name_table_find(&graph->clip_names, name);
    return index == SNW_NONE ? NULL : &graph->timed_clips[index];
}

static bool is_take_clip(const snw_timed_clip *clip) {
    return clip->owner->clips[clip->index].is_take;
}

static bool can_swap(const snw_timed_clip *clip, const snw_timed_clip *with) {
    return clip && with && !is_take_clip(clip) && (clip->reference == NULL) == (with->reference == NULL);
}

// With no swaps, those of the same name.
static int32_t count_swaps(const snw_library *library, const snw_set_desc *desc) {
    return desc->swap_count > 0 ? desc->swap_count : library->graph->clip_count;
}

static snw_clip_swap swap_at(const snw_library *library, const snw_set_desc *desc, int32_t index) {
    if (desc->swap_count > 0)
        return desc->swaps[index];
    const char *name = snw_clip_name(library->graph, index);
    return (snw_clip_swap){.clip = name, .with = name};
}

// It leaves out the swaps that do not fit, and fails only for memory.
static bool add_set(snw_instance_pool *pool, const snw_library *library, const snw_set_desc *desc) {
    const snw_graph *graph = pool->graph;
    snw_arena first = snw_arena_make(&pool->arena.allocator);
    snw_added_set *added = SNW_NEW(&first, snw_added_set, 1);
    if (!added)
        return false;
    *added = (snw_added_set){.arena = first, .library = library, .next = pool->added_sets};
    pool->added_sets = added;

    snw_record record = {.kind = SNW_RECORD_SET, .set = *desc};
    snw_stream copier = snw_stream_copier(&added->arena);
    snw_stream_record(&copier, &record);
    added->desc = record.set;
    snw_clip_set *set = snw_begin_clip_set(graph, added->desc.name, &added->arena);
    for (int32_t i = 0; set && i < count_swaps(library, desc); i++) {
        snw_clip_swap swap = swap_at(library, desc, i);
        const snw_timed_clip *clip = find_timed_clip(graph, swap.clip);
        const snw_timed_clip *with = find_timed_clip(library->graph, swap.with);
        if (can_swap(clip, with))
            set->clips[clip->index] = with;
    }
    if (set)
        snw_time_clip_set(set, graph, &added->arena, &(snw_faults){.count = 0});
    added->set = set;
    if (!added->arena.failed && snw_list_sets(pool))
        return true;
    unlink_added_set(&pool->added_sets);
    return false;
}

bool snw_copy_added_sets(snw_instance_pool *pool, const snw_instance_pool *old) {
    for (const snw_added_set *added = old->added_sets; added; added = added->next) {
        bool fits = snw_skeleton_equal(added->library->graph->skeleton, pool->graph->skeleton) &&
                    !snw_find_listed_set(&pool->repertoire, snw_key_of_set(added->desc.name));
        if (fits && !add_set(pool, added->library, &added->desc))
            return false;
    }
    return true;
}

static bool fail_for_missing_clip(const snw_graph *graph, const char *owner, const char *name, snw_error *error) {
    snw_suggestion suggestion = {.wanted = name};
    snw_suggestion_offer_table(&suggestion, &graph->clip_names);
    return snw_fail(error, SNW_ERROR_ARGUMENT, "the %s has no clip \"%s\"%s", owner, name ? name : "",
                    snw_suggestion_text(&suggestion));
}

static bool check_swaps(const snw_graph *graph, const snw_library *library, const snw_set_desc *desc,
                        snw_error *error) {
    int32_t swapped = 0;
    for (int32_t i = 0; i < count_swaps(library, desc); i++) {
        snw_clip_swap swap = swap_at(library, desc, i);
        const snw_timed_clip *clip = find_timed_clip(graph, swap.clip);
        const snw_timed_clip *with = find_timed_clip(library->graph, swap.with);
        if (!clip && desc->swap_count == 0)
            continue;
        if (!clip)
            return fail_for_missing_clip(graph, "graph", swap.clip, error);
        if (!with)
            return fail_for_missing_clip(library->graph, "library", swap.with, error);
        if (is_take_clip(clip))
            return snw_fail(error, SNW_ERROR_ARGUMENT, SNW_SWAPPED_TAKE, swap.clip);
        if (!can_swap(clip, with))
            return snw_fail(error, SNW_ERROR_ARGUMENT,
                            "\"%s\" and the library's \"%s\" must both be additive, or neither", swap.clip, swap.with);
        swapped++;
    }
    if (swapped == 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT,
                        "no clip of library \"%s\" has the name of one of the graph's; give the set its swaps",
                        library->name);
    return true;
}

static bool check_and_add_set(snw_world *world, const snw_graph *graph, const char *library_name,
                              const snw_set_desc *given, snw_error *error) {
    snw_set_desc desc;
    if (!SNW_READ_DESC(snw_set_desc, &desc, given, error) ||
        !snw_check_array(desc.swaps, desc.swap_count, SNW_MAX_CLIPS, "swaps", error))
        return false;
    snw_instance_pool *pool = snw_find_pool(world, graph);
    if (!pool)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the graph is not registered");
    const snw_library *library = snw_find_library(world, library_name, error);
    if (!library)
        return false;
    if (!desc.name || !*desc.name)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a set needs a name");
    const snw_listed_set *taken = snw_find_listed_set(&pool->repertoire, snw_key_of_set(desc.name));
    if (taken)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the graph has a set \"%s\" already", taken->set->name);
    if (!snw_skeleton_equal(library->graph->skeleton, graph->skeleton))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "library \"%s\" is of another skeleton; " SNW_HOW_TO_RETARGET,
                        library->name);
    if (!check_swaps(graph, library, &desc, error))
        return false;

    if (!add_set(pool, library, &desc))
        return snw_fail_memory(error);
    if (snw_grow_shared_memory(world, 0)) { // for the windows that it may bring
        if (world->recorder)
            snw_log_added_set(world->recorder, graph, pool->added_sets);
        return true;
    }
    unlink_added_set(&pool->added_sets);
    fill_set_list(pool);
    return snw_fail_memory(error);
}

snw_status snw_world_add_set(snw_world *world, const snw_graph *graph, const char *library, const snw_set_desc *desc,
                             snw_error *error) {
    snw_error own;
    if (check_and_add_set(world, graph, library, desc, &own))
        return SNW_OK;
    return snw_set_error(error, own.status, "%s", own.message);
}
