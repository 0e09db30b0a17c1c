// Giving each of a graph's clips its times in ticks, the details of its events, and its reference if it is additive.
#include "graph/compile/compiler.h"

#include "asset/clip.h"
#include "core/assert.h"
#include "core/ticks.h"

static const snw_event_detail *describe_event(const snw_timed_clip *timed, int32_t index, snw_arena *arena) {
    const snw_clip_info *info = &timed->clip->info;
    snw_event_detail details[2] = {timed->detail};
    details[0].id = snw_id_of(info->events[index].name);
    if (info->payloads) {
        details[0].text = info->payloads[index].text;
        details[0].number = info->payloads[index].number;
    }
    details[1] = details[0];
    details[1].is_leaving = true;
    return SNW_COPY(arena, snw_event_detail, details, 2);
}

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
        events[i] = (snw_timed_event){
            .name = event->name, .start = start, .end = end, .details = describe_event(timed, i, arena)};
        if (event->duration > 0) {
            events[i].window = next_window;
            next_window <<= 1;
            timed->has_windows = true;
        }
    }
    timed->events = events;
    timed->event_count = info->event_count;
}

static void time_clip(snw_graph *graph, int32_t index) {
    const snw_graph_clip_desc *desc = &graph->clips[index].record->clip;
    const snw_clip_info *info = &desc->clip->info;
    SNW_ASSERT(snw_skeleton_equal(info->skeleton, graph->skeleton));
    snw_name_id id = snw_id_of(desc->name);
    snw_timed_clip *timed = &graph->timed_clips[index];
    *timed = (snw_timed_clip){.clip = desc->clip,
                              .index = index,
                              .owner = graph,
                              .length = snw_ticks(info->duration),
                              .detail = {.id = id, .clip_id = id, .clip = desc->name}};
    timed->loop_start = SNW_MIN(snw_ticks(info->loop_start), timed->length);
    timed->root_path = snw_make_root_path(desc->clip, timed->length, &graph->arena);
    bool has_velocity = desc->velocity.is_literal || !snw_is_zero_vector(desc->velocity.literal);
    timed->velocity = has_velocity ? desc->velocity.literal : snw_root_velocity(desc->clip);
    time_events(timed, &graph->arena);
    snw_time_warps(timed, desc, &graph->arena);

    snw_name_id *curve_ids = SNW_NEW(&graph->arena, snw_name_id, info->curve_count);
    for (int32_t i = 0; curve_ids && i < info->curve_count; i++)
        curve_ids[i] = snw_id_of(info->curves[i].name);
    timed->curve_ids = curve_ids;
}

static void make_reference(snw_graph *graph, int32_t index) {
    const snw_graph_clip_desc *desc = &graph->clips[index].record->clip;
    if (desc->additive == SNW_ADDITIVE_NONE)
        return;
    snw_pose *reference = snw_pose_create(graph->skeleton, NULL); // which starts at rest
    graph->timed_clips[index].reference = reference;
    if (!reference)
        graph->arena.failed = true;
    else if (desc->additive == SNW_ADDITIVE_FIRST_FRAME)
        snw_clip_sample(desc->clip, 0, reference);
    else if (desc->additive == SNW_ADDITIVE_CLIP)
        snw_clip_sample(graph->timed_clips[graph->clips[index].reference].clip, desc->reference_time, reference);
}

// It fails only for memory.
static bool find_growing(snw_graph *graph, snw_timed_clip *timed, snw_arena *scratch) {
    int32_t group_count = graph->skeleton->group_count;
    int32_t count;
    const float *times = snw_gather_key_times(timed->clip, scratch, &count);
    uint8_t *growing = SNW_NEW(scratch, uint8_t, group_count);
    void *bytes = snw_arena_allocate(scratch, 1, snw_pose_bytes(graph->skeleton));
    if (scratch->failed)
        return false;
    snw_pose pose = snw_pose_over(graph->skeleton, bytes, NULL);
    for (int32_t k = 0; k < count; k++) {
        snw_clip_sample(timed->clip, times[k], &pose);
        snw_find_growing(&pose, timed->reference, growing);
    }
    for (int32_t g = 0; g < group_count && !timed->growing; g++)
        if (growing[g])
            timed->growing = SNW_COPY(&graph->arena, uint8_t, growing, group_count);
    return true;
}

void snw_time_clips(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    graph->timed_clips = SNW_NEW(&graph->arena, snw_timed_clip, graph->clip_count);
    for (int32_t i = 0; i < graph->clip_count && !snw_is_out_of_memory(builder); i++)
        time_clip(graph, i);
    for (int32_t i = 0; i < graph->clip_count && !snw_is_out_of_memory(builder); i++)
        make_reference(graph, i);
    for (int32_t i = 0; i < graph->clip_count && !snw_is_out_of_memory(builder); i++) {
        snw_arena scratch = snw_arena_make(&graph->arena.allocator);
        if (graph->timed_clips[i].reference && !find_growing(graph, &graph->timed_clips[i], &scratch))
            graph->arena.failed = true;
        snw_arena_free(&scratch);
    }
}
