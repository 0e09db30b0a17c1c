#include "graph/store/saved_actions.h"

#include "graph/update/choice.h"
#include "graph/update/set_change.h"

static const char *set_name(const snw_animator *animator, uint32_t key) {
    return snw_find_listed_set(animator->repertoire, key)->set->name;
}

void snw_save_action_header(const snw_animator *animator, snw_saved_header *header) {
    const snw_graph *graph = animator->graph;
    const snw_set_change *change = snw_set_change_of(animator);
    if (change->current != 0)
        header->set = set_name(animator, change->current);
    if (snw_header(animator)->pending & SNW_WANTS_SET) {
        header->wanted_set = set_name(animator, change->wanted);
        header->wanted_set_fade = change->wanted_fade;
    }
    for (int32_t i = 0; i < graph->info.slot_count; i++)
        header->request_count += snw_shot_requests(animator)[i].kind != SNW_REQUEST_NOTHING;

    const snw_choices *choices = snw_choices_of(animator);
    header->has_seed = choices != NULL;
    header->seed = choices ? choices->seed : 0;
    header->choice_count = graph->chooser_count;
    header->has_placement = graph->keeps_placement;
    if (graph->keeps_placement)
        header->placement = *snw_placement(animator);
}

// NULL for no name too.
static const snw_listed_set *find_set_by_name(const snw_animator *animator, const char *name) {
    return name ? snw_find_listed_set(animator->repertoire, snw_key_of_set(name)) : NULL;
}

void snw_load_action_header(snw_step *step, const snw_saved_header *header, snw_stream *stream) {
    const snw_animator *animator = &step->animator;
    snw_stream_require(stream, snw_is_valid_fade(header->wanted_set_fade));
    if (stream->failed)
        return;
    if (header->has_seed && snw_choices_of(animator))
        snw_choices_of(animator)->seed = header->seed;
    if (header->has_placement && snw_placement(animator))
        *snw_placement(animator) = header->placement;

    const snw_listed_set *set = find_set_by_name(animator, header->set);
    const snw_listed_set *wanted = find_set_by_name(animator, header->wanted_set);
    if (set)
        snw_change_set(step, set, 0);
    if (wanted)
        snw_request_set(animator, wanted->key, header->wanted_set_fade);
}

static void name_saved_clip(snw_saved_shot *saved, const snw_shot_clip *clip) {
    if (clip) {
        saved->library = clip->library;
        saved->clip = clip->member.clip->detail.clip;
    }
}

static uint64_t saved_clip_key(const snw_saved_shot *saved) {
    return saved->clip ? snw_hash_clip_name(saved->library, saved->clip) : 0;
}

void snw_save_shot(snw_stream *stream, const snw_animator *animator, snw_playing playing) {
    const snw_shot *shot = snw_shot_in(playing.tree);
    const snw_shot_clip *clip = snw_clip_of_shot(animator, playing);
    snw_saved_shot saved = {
        .settings = shot->settings, .stage_or_kind = shot->stage, .flags = shot->fades_smoothly ? SNW_ENTRY_SMOOTH : 0};
    name_saved_clip(&saved, clip);
    if (clip) {
        saved.time = snw_seconds(snw_clamp_ticks(shot->head.position, 0, clip->clock.length));
        saved.window_count = snw_save_windows(NULL, &clip->member, saved.clip, playing.tree);
    }
    snw_stream_saved_shot(stream, &saved);
    if (clip)
        snw_save_windows(stream, &clip->member, saved.clip, playing.tree);
}

static snw_saved_shot read_saved_shot(snw_stream *stream) {
    snw_saved_shot saved = {0};
    snw_stream_saved_shot(stream, &saved);
    snw_stream_require(stream, saved.time >= 0 && saved.time <= SNW_MAX_SECONDS);
    return saved;
}

void snw_load_shot(snw_stream *stream, const snw_animator *animator, snw_playing playing) {
    snw_saved_shot saved = read_saved_shot(stream);
    snw_stream_require(stream, saved.stage_or_kind <= SNW_SHOT_TOLD);
    const snw_shot_clip *clip = NULL;
    if (playing.state && playing.state->is_shot && !stream->failed) {
        *snw_shot_in(playing.tree) = (snw_shot){.head.position = snw_round(saved.time * (double)SNW_TICKS_PER_SECOND),
                                                .key = saved_clip_key(&saved),
                                                .settings = saved.settings,
                                                .stage = (uint16_t)saved.stage_or_kind,
                                                .fades_smoothly = (saved.flags & SNW_ENTRY_SMOOTH) != 0};
        clip = snw_clip_of_shot(animator, playing);
    }
    for (int32_t i = 0; i < saved.window_count && !stream->failed; i++) {
        snw_saved_window window = {0};
        snw_stream_saved_window(stream, &window);
        if (clip && window.event)
            snw_reopen_window(&clip->member, playing.tree, window.event);
    }
}

static void save_request(snw_stream *stream, const snw_animator *animator, int32_t slot) {
    const snw_shot_request *request = &snw_shot_requests(animator)[slot];
    if (request->kind == SNW_REQUEST_NOTHING)
        return;
    snw_saved_shot saved = {.slot = animator->graph->slots[slot].name,
                            .settings = request->settings,
                            .time = request->start,
                            .fade = request->fade,
                            .stage_or_kind = request->kind,
                            .flags = request->flags};
    name_saved_clip(&saved, snw_search_repertoire(animator->repertoire, request->key));
    snw_stream_saved_shot(stream, &saved);
}

static void load_request(snw_stream *stream, const snw_animator *animator) {
    snw_saved_shot saved = read_saved_shot(stream);
    snw_slot slot = snw_graph_find_slot(animator->graph, saved.slot);
    if (stream->failed || slot.index == SNW_NONE)
        return;
    snw_shot_request request = {.key = saved_clip_key(&saved),
                                .settings = saved.settings,
                                .start = (float)saved.time,
                                .fade = saved.fade,
                                .kind = saved.stage_or_kind,
                                .flags = saved.flags};
    snw_request_shot(animator, slot.index, &request);
}

static void save_choice(snw_stream *stream, const snw_animator *animator, const snw_machine *machine) {
    snw_last_choice last = snw_choices_of(animator)->last[machine->choice];
    snw_saved_choice saved = {.layer = animator->graph->layers[machine->layer].name,
                              .state = machine->states[last.option % (uint32_t)machine->state_count]->info.name,
                              .count = last.count};
    snw_stream_saved_choice(stream, &saved);
}

// Two random nodes of one state have options of the same names, so the node in the same place is tried first.
static const snw_state *find_saved_choice(const snw_graph *graph, int32_t position, const snw_saved_choice *saved) {
    int32_t index = snw_graph_find_state(graph, saved->layer, saved->state);
    if (index == SNW_NONE)
        return NULL;
    const snw_state *state = &graph->states[index];
    const snw_machine *in_place = position < graph->chooser_count ? graph->choosers[position] : NULL;
    if (in_place && in_place->owner == state->machine->owner) {
        int32_t option = snw_name_table_find(&in_place->state_names, state->own_name);
        if (option != SNW_NONE)
            return in_place->states[option];
    }
    return state->machine->choice != SNW_NONE ? state : NULL;
}

static void load_choice(snw_stream *stream, const snw_animator *animator, int32_t position) {
    snw_saved_choice saved = {0};
    snw_stream_saved_choice(stream, &saved);
    const snw_state *chosen = find_saved_choice(animator->graph, position, &saved);
    if (!chosen)
        return;
    snw_note_choice(animator, chosen);
    snw_choices_of(animator)->last[chosen->machine->choice].count = saved.count;
}

void snw_save_action_tail(snw_stream *stream, const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->info.slot_count; i++)
        save_request(stream, animator, i);
    for (int32_t i = 0; i < graph->chooser_count; i++)
        save_choice(stream, animator, graph->choosers[i]);
}

void snw_load_action_tail(snw_stream *stream, const snw_animator *animator, const snw_saved_header *header) {
    for (int32_t i = 0; i < header->request_count && !stream->failed; i++)
        load_request(stream, animator);
    for (int32_t i = 0; i < header->choice_count && !stream->failed; i++)
        load_choice(stream, animator, i);
}
