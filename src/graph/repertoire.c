#include "graph/repertoire.h"

#include "asset/clip.h"
#include "graph/update/shot.h"

#include <stdlib.h>

uint64_t snw_hash_clip_name(const char *library, const char *clip) {
    uint64_t hash = snw_hash_string(snw_hash_string(SNW_HASH_SEED, library ? library : ""), clip);
    return hash ? hash : 1;
}

uint32_t snw_key_of_set_id(snw_name_id id) {
    if (id.hash == snw_id_of(SNW_DEFAULT_SET).hash)
        return 0;
    uint32_t key = (uint32_t)(id.hash ^ id.hash >> 32);
    return key ? key : 1;
}

uint32_t snw_key_of_set(const char *name) {
    return snw_key_of_set_id(snw_id_of(name));
}

// Every shot's tree has one layout, so one node serves as the member of them all.
static const snw_node shot_member_node = {.kind = SNW_NODE_SLOT,
                                          .speed = {.at = SNW_NONE, .literal = 1},
                                          .clip = SNW_NONE,
                                          .windows_at = offsetof(snw_shot, open_windows)};

static void time_shot_clip(snw_shot_clip *out, const snw_timed_clip *clip) {
    out->marks[1] = clip->length;
    out->member = (snw_member){.node = &shot_member_node,
                               .clock = &out->clock,
                               .clip = clip,
                               .playback = SNW_ONCE,
                               .weight_at = SNW_NONE,
                               .length_ratio = 1,
                               .marks = out->marks};
    out->clock = (snw_clock){.at = offsetof(snw_shot, head),
                             .member_count = 1,
                             .root = &shot_member_node,
                             .members = &out->member,
                             .length = clip->length,
                             .marks = out->marks,
                             .interval_count = 1,
                             .has_output = clip->event_count > 0 || snw_moves_root(clip)};
}

snw_shot_clip *snw_make_shot_clips(const snw_graph *graph, const char *library, const int32_t *table_indices,
                                   snw_arena *arena) {
    snw_shot_clip *clips = SNW_NEW(arena, snw_shot_clip, graph->clip_count);
    if (arena->failed)
        return NULL;
    for (int32_t i = 0; i < graph->clip_count; i++) {
        clips[i] = (snw_shot_clip){.key = snw_hash_clip_name(library, snw_clip_name(graph, i)),
                                   .library = library,
                                   .table_index = &table_indices[i]};
        time_shot_clip(&clips[i], &graph->timed_clips[i]);
    }
    return clips;
}

static int compare_shot_clips(const void *a, const void *b) {
    uint64_t first = (*(const snw_shot_clip *const *)a)->key;
    uint64_t second = (*(const snw_shot_clip *const *)b)->key;
    return (first > second) - (first < second);
}

static int compare_listed_sets(const void *a, const void *b) {
    uint32_t first = ((const snw_listed_set *)a)->key;
    uint32_t second = ((const snw_listed_set *)b)->key;
    return (first > second) - (first < second);
}

const snw_shot_clip *snw_sort_shot_list(const snw_shot_list *list) {
    if (list->count > 1)
        qsort((void *)list->clips, (size_t)list->count, sizeof(const snw_shot_clip *), compare_shot_clips);
    for (int32_t i = 1; i < list->count; i++)
        if (list->clips[i]->key == list->clips[i - 1]->key)
            return list->clips[i];
    return NULL;
}

void snw_sort_listed_sets(snw_repertoire *repertoire) {
    qsort(repertoire->sets, (size_t)repertoire->set_count, sizeof *repertoire->sets, compare_listed_sets);
}

const snw_shot_clip *snw_search_shot_list(const snw_shot_list *list, uint64_t key) {
    int32_t first = 0;
    for (int32_t count = list->count; count > 1; count -= count / 2)
        if (list->clips[first + count / 2]->key <= key)
            first += count / 2;
    return list->count > 0 && list->clips[first]->key == key ? list->clips[first] : NULL;
}

const snw_shot_clip *snw_search_repertoire(const snw_repertoire *repertoire, uint64_t key) {
    const snw_shot_clip *own = snw_search_shot_list(&repertoire->own_clips, key);
    return own ? own : snw_search_shot_list(repertoire->library_clips, key);
}

const snw_listed_set *snw_find_listed_set(const snw_repertoire *repertoire, uint32_t key) {
    return bsearch(&(snw_listed_set){.key = key}, repertoire->sets, (size_t)repertoire->set_count,
                   sizeof *repertoire->sets, compare_listed_sets);
}
