#include "world/misuse.h"

#include <string.h>

// Counts the windows of one instance that are like a given one.
typedef struct window_count {
    const snw_graph *graph;
    const snw_graph *like_graph;
    const snw_event *like;
    int32_t left; // how many more windows to look at
    int32_t count;
} window_count;

static void count_if_alike(void *user, const snw_event *window, const snw_event_detail *detail) {
    (void)detail;
    window_count *counter = user;
    if (counter->left == 0)
        return;
    counter->left--;
    const snw_event *like = counter->like;
    if (strcmp(window->name, like->name) == 0 &&
        strcmp(counter->graph->states[window->state].info.name, counter->like_graph->states[like->state].info.name) ==
            0 &&
        strcmp(counter->graph->layers[window->layer].name, counter->like_graph->layers[like->layer].name) == 0)
        counter->count++;
}

typedef struct window_comparison {
    const snw_animator *before;
    const snw_animator *after;
    snw_window_fn *visit;
    void *user;
    int32_t seen;
} window_comparison;

// Among the first `most` of an instance's.
static int32_t count_alike(const snw_animator *animator, int32_t most, const snw_graph *graph, const snw_event *like) {
    window_count counter = {.graph = animator->graph, .like_graph = graph, .like = like, .left = most};
    snw_visit_windows(animator, count_if_alike, &counter);
    return counter.count;
}

// The two details of an event lie side by side: see snw_timed_event.
static const snw_event_detail *leaving_twin(const snw_event_detail *detail) {
    return detail->is_leaving ? detail : detail + 1;
}

// A state that fades over itself can have one window open several times.
static void visit_if_lost(void *user, const snw_event *window, const snw_event_detail *detail) {
    window_comparison *comparison = user;
    const snw_graph *graph = comparison->before->graph;
    comparison->seen++;
    int32_t so_far = count_alike(comparison->before, comparison->seen, graph, window);
    if (so_far <= count_alike(comparison->after, INT32_MAX, graph, window))
        return;
    snw_event end = snw_translate_event(*window, graph, comparison->after);
    end.kind = SNW_EVENT_END;
    end.weight = 0;
    comparison->visit(comparison->user, &end, leaving_twin(detail));
}

void snw_find_lost_windows(const snw_animator *before, const snw_animator *after, snw_window_fn *visit, void *user) {
    window_comparison comparison = {.before = before, .after = after, .visit = visit, .user = user};
    snw_visit_windows(before, visit_if_lost, &comparison);
}

typedef struct changed_instance {
    snw_closings *closings;
    snw_instance_pool *pool;
    uint32_t index;
} changed_instance;

static void close_lost_window(void *user, const snw_event *end, const snw_event_detail *detail) {
    const changed_instance *changed = user;
    snw_event event = *end;
    event.instance = snw_make_handle(changed->pool, changed->index);
    snw_add_closing(changed->closings, &changed->pool->records[changed->index], event, detail);
}

void snw_close_lost_windows(snw_world *world, snw_instance_pool *pool, uint32_t index, const snw_animator *before,
                            const snw_animator *after) {
    snw_find_lost_windows(before, after, close_lost_window, &(changed_instance){&world->closings, pool, index});
}

const snw_kept_name *snw_keep_event_name(snw_world *world, const char *name) {
    snw_closings *closings = &world->closings;
    int32_t index = snw_name_table_find(&closings->names, name);
    if (index != SNW_NONE)
        return closings->kept[index];
    snw_kept_name *kept = SNW_NEW(&world->arena, snw_kept_name, 1);
    const char *copy = kept ? snw_arena_string(&world->arena, name) : NULL;
    const snw_kept_name **added =
        copy ? SNW_PUSH(&world->arena, const snw_kept_name *, closings->kept, closings->kept_count) : NULL;
    if (!added)
        return NULL;
    *kept = (snw_kept_name){.name = copy, .detail = {.id = snw_id_of(name), .is_leaving = true}};
    *added = kept;
    return snw_name_table_add(&closings->names, &world->arena, copy, closings->kept_count - 1) ? kept : NULL;
}

void snw_use_kept_names(snw_closings *closings) {
    for (int32_t i = 0; i < closings->count; i++) {
        snw_closing *closing = &closings->items[i];
        int32_t index = snw_name_table_find(&closings->names, closing->event.name);
        if (index != SNW_NONE) {
            closing->event.name = closings->kept[index]->name;
            closing->detail = &closings->kept[index]->detail;
        }
    }
}

snw_event snw_translate_event(snw_event event, const snw_graph *from, const snw_animator *to) {
    if (from == to->graph)
        return event;
    const char *layer_name = from->layers[event.layer].name;
    int32_t layer = snw_graph_find_layer(to->graph, layer_name);
    layer = SNW_MAX(layer, 0);
    int32_t state = snw_graph_find_state(to->graph, layer_name, from->states[event.state].info.name);
    if (state == SNW_NONE)
        state = snw_current_entry(snw_layer_stack(to, layer))->state;
    event.layer = (int16_t)layer;
    event.state = (int16_t)state;
    return event;
}

void snw_add_closing(snw_closings *closings, snw_instance_record *record, snw_event event,
                     const snw_event_detail *detail) {
    if (closings->count == closings->capacity) {
        closings->dropped++;
        return;
    }
    closings->items[closings->count++] = (snw_closing){.event = event, .detail = detail, .next = record->closings};
    record->closings = closings->count;
}

void snw_tell_closings(const snw_closings *closings, snw_instance_record *record, snw_event_list *list) {
    for (int32_t at = record->closings; at > 0; at = closings->items[at - 1].next)
        snw_append_event(list, &closings->items[at - 1].event, closings->items[at - 1].detail);
    record->closings = 0;
}

void snw_sweep_closings(snw_world *world) {
    snw_closings *closings = &world->closings;
    int32_t count = closings->count;
    // The first pass marks those that are still on a list, since a restore may have cleared an instance's and a load
    // begun it again. It goes backward, from the head of each list.
    for (int32_t i = count - 1; i >= 0; i--) {
        snw_closing *closing = &closings->items[i];
        snw_found found;
        if (snw_find(world, closing->event.instance, &found) && found.record->closings == i + 1)
            found.record->closings = closing->next;
        else
            closing->event.instance.id = 0;
    }
    closings->count = 0;
    for (int32_t i = 0; i < count; i++) {
        snw_found found;
        if (snw_find(world, closings->items[i].event.instance, &found))
            snw_add_closing(closings, found.record, closings->items[i].event, closings->items[i].detail);
    }
}

typedef struct window_list {
    snw_instance instance;
    snw_event *out;
    int32_t capacity;
    int32_t count;
} window_list;

static void list_window(void *user, const snw_event *window, const snw_event_detail *detail) {
    (void)detail;
    window_list *list = user;
    if (list->count < list->capacity) {
        list->out[list->count] = *window;
        list->out[list->count].instance = list->instance;
    }
    list->count++;
}

snw_status snw_get_open_windows(const snw_world *world, snw_instance instance, snw_event *out, int32_t capacity,
                                int32_t *count) {
    snw_found found;
    *count = 0;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (capacity < 0 || (capacity > 0 && !out))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`capacity` is negative, or `out` is NULL");
    window_list list = {.instance = instance, .out = out, .capacity = capacity};
    snw_visit_windows(&found.animator, list_window, &list);
    *count = list.count;
    return list.count <= capacity ? SNW_OK : SNW_ERROR_FULL;
}

typedef struct window_search {
    int32_t to_skip;
    const snw_event_detail *found;
} window_search;

static void find_window_detail(void *user, const snw_event *window, const snw_event_detail *detail) {
    (void)window;
    window_search *search = user;
    if (search->to_skip-- == 0)
        search->found = detail;
}

const snw_event_detail *snw_get_window_data(const snw_world *world, snw_instance instance, int32_t window) {
    snw_found found;
    window_search search = {.to_skip = window};
    if (snw_find_for(world, __func__, instance, &found) && window >= 0)
        snw_visit_windows(&found.animator, find_window_detail, &search);
    return search.found;
}
