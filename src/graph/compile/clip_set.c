// Making a clip set: first each clip's own timings and reference, and then the stages that look at them together.
#include "graph/clip_set.h"

#include "asset/clip.h"
#include "core/assert.h"
#include "core/ticks.h"

static void time_events(snw_timed_clip *timed, snw_arena *arena) {
    const snw_clip_info *info = &timed->clip->info;
    snw_timed_event *events = SNW_NEW(arena, snw_timed_event, info->event_count);
    if (!events)
        return;
    uint32_t next_window = 1;
    for (int32_t i = 0; i < info->event_count; i++) {
        const snw_clip_event *event = &info->events[i];
        int64_t start = SNW_MIN(snw_ticks(event->time), timed->length);
        int64_t end = SNW_MIN(start + snw_ticks(event->duration), timed->length);
        events[i] = (snw_timed_event){.name = event->name, .start = start, .end = end};
        if (event->duration > 0) {
            events[i].window = next_window;
            next_window <<= 1;
        }
    }
    timed->events = events;
    timed->event_count = info->event_count;
}

static void time_clip(snw_clip_set *set, const snw_clip *clip) {
    snw_timed_clip *timed = &set->clips[set->clip_count++];
    timed->clip = snw_clip_retain(clip);
    timed->length = snw_ticks(clip->info.duration);
    timed->loop_start = SNW_MIN(snw_ticks(clip->info.loop_start), timed->length);
    time_events(timed, &set->arena);
    for (int32_t i = 0; i < timed->event_count; i++)
        timed->has_windows |= timed->events[i].window != 0;
    set->has_windows |= timed->has_windows;
    timed->root_path = snw_make_root_path(clip, timed->length, &set->arena);
    set->has_root_motion |= timed->root_path.moves;
}

static void make_reference(snw_clip_set *set, const snw_graph *graph, int32_t index) {
    const snw_graph_clip_desc *desc = &graph->clips[index].record->clip;
    if (desc->additive == SNW_ADDITIVE_NONE)
        return;
    snw_pose *reference = snw_pose_create(graph->skeleton, NULL); // which starts at rest
    set->clips[index].reference = reference;
    if (!reference)
        set->arena.failed = true;
    else if (desc->additive == SNW_ADDITIVE_FIRST_FRAME)
        snw_clip_sample(set->clips[index].clip, 0, reference);
    else if (desc->additive == SNW_ADDITIVE_CLIP)
        snw_clip_sample(set->clips[graph->clips[index].reference].clip, desc->reference_time, reference);
}

snw_clip_set *snw_clip_set_create(const snw_graph *graph, const snw_clip *const *clips, snw_faults *faults) {
    snw_arena arena = snw_arena_make(&graph->arena.allocator);
    snw_clip_set *set = SNW_NEW(&arena, snw_clip_set, 1);
    if (!set)
        return NULL;
    set->arena = arena;
    set->clips = SNW_NEW(&set->arena, snw_timed_clip, graph->clip_count);
    for (int32_t i = 0; i < graph->clip_count && !set->arena.failed; i++) {
        SNW_ASSERT(snw_skeleton_equal(clips[i]->info.skeleton, graph->skeleton));
        time_clip(set, clips[i]);
    }
    for (int32_t i = 0; i < graph->clip_count && !set->arena.failed; i++)
        make_reference(set, graph, i);

    if (!set->arena.failed)
        snw_time_clocks(set, graph, faults);
    if (!set->arena.failed)
        snw_find_moving_joints(set, graph);
    if (!set->arena.failed)
        snw_find_bounds(set, graph);
    if (!set->arena.failed)
        return set;
    snw_clip_set_destroy(set);
    return NULL;
}

void snw_clip_set_destroy(snw_clip_set *set) {
    if (!set)
        return;
    for (int32_t i = 0; i < set->clip_count; i++) {
        snw_clip_destroy((snw_clip *)set->clips[i].clip);
        snw_pose_destroy(set->clips[i].reference);
    }
    snw_arena_free(&set->arena);
}
