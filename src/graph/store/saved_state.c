// The items of a saved state, in every version. Each is a record, so a later version can add fields at its end.
#include "graph/store/saved_state.h"

const snw_block_format snw_saved_state_format = {
    .tag = "\x89SNS", .name = "saved state", .oldest_version = 1, .newest_version = 2};

static bool has_later_fields(const snw_stream *stream) {
    return stream->version >= 2 && !snw_stream_is_at_end(stream);
}

void snw_stream_saved_header(snw_stream *stream, snw_saved_header *header) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    SNW_STREAM(stream, header->speed);
    SNW_STREAM(stream, header->param_count);
    SNW_STREAM(stream, header->layer_count);
    SNW_STREAM(stream, header->command_count);
    snw_stream_bool(stream, &header->is_new);
    if (has_later_fields(stream))
        SNW_STREAM(stream, header->age);
    if (has_later_fields(stream)) {
        snw_stream_string(stream, &header->set);
        snw_stream_string(stream, &header->wanted_set);
        SNW_STREAM(stream, header->wanted_set_fade);
        SNW_STREAM(stream, header->request_count);
        SNW_STREAM(stream, header->choice_count);
        SNW_STREAM(stream, header->seed);
        snw_stream_bool(stream, &header->has_seed);
        snw_stream_bool(stream, &header->has_placement);
    }
    if (header->has_placement)
        SNW_STREAM(stream, header->placement);
    if (has_later_fields(stream))
        SNW_STREAM(stream, header->proportions);
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_param(snw_stream *stream, snw_saved_param *param) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &param->name);
    SNW_STREAM(stream, param->type);
    SNW_STREAM(stream, param->value);
    SNW_STREAM(stream, param->target);
    if (has_later_fields(stream))
        SNW_STREAM(stream, param->hold_left);
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_layer(snw_stream *stream, snw_saved_layer *layer) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &layer->name);
    SNW_STREAM(stream, layer->speed);
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_machine(snw_stream *stream, snw_saved_machine *machine) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &machine->previous);
    snw_stream_string(stream, &machine->queued);
    SNW_STREAM(stream, machine->queued_fade);
    SNW_STREAM(stream, machine->entry_count);
    if (stream->version >= 2) {
        SNW_STREAM(stream, machine->name_count);
        snw_stream_require(stream, machine->name_count >= 0 && machine->name_count <= SNW_MOST_SAVED_NAMES);
        if (stream->failed)
            machine->name_count = 0;
        for (int32_t i = 0; i < machine->name_count; i++)
            snw_stream_string(stream, &machine->names[i]);
    }
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_entry(snw_stream *stream, snw_saved_entry *entry) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &entry->state);
    SNW_STREAM(stream, entry->elapsed);
    SNW_STREAM(stream, entry->fade);
    snw_stream_bool(stream, &entry->is_smooth);
    snw_stream_bool(stream, &entry->is_finished);
    snw_stream_bool(stream, &entry->is_fresh);
    SNW_STREAM(stream, entry->clock_count);
    SNW_STREAM(stream, entry->machine_count);
    if (stream->version >= 2)
        SNW_STREAM(stream, entry->node_count);
    if (has_later_fields(stream)) {
        SNW_STREAM(stream, entry->timer);
        snw_stream_bool(stream, &entry->is_shot);
    }
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_clock(snw_stream *stream, snw_saved_clock *clock) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &clock->first_clip);
    SNW_STREAM(stream, clock->cycles);
    SNW_STREAM(stream, clock->leader.index);
    SNW_STREAM(stream, clock->anchor.index);
    SNW_STREAM(stream, clock->window_count);
    if (stream->version >= 2) {
        snw_stream_string(stream, &clock->leader.clip);
        snw_stream_string(stream, &clock->anchor.clip);
    }
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_window(snw_stream *stream, snw_saved_window *window) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &window->clip);
    snw_stream_string(stream, &window->event);
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_command(snw_stream *stream, snw_saved_command *command) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &command->layer);
    snw_stream_string(stream, &command->state);
    SNW_STREAM(stream, command->fade);
    SNW_STREAM(stream, command->cause);
    if (has_later_fields(stream)) {
        SNW_STREAM(stream, command->start);
        SNW_STREAM(stream, command->flags);
    }
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_shot(snw_stream *stream, snw_saved_shot *shot) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &shot->slot);
    snw_stream_string(stream, &shot->library);
    snw_stream_string(stream, &shot->clip);
    SNW_STREAM(stream, shot->settings);
    SNW_STREAM(stream, shot->time);
    SNW_STREAM(stream, shot->fade);
    SNW_STREAM(stream, shot->stage_or_kind);
    SNW_STREAM(stream, shot->flags);
    SNW_STREAM(stream, shot->window_count);
    snw_stream_end_record(stream, bounds);
}

void snw_stream_saved_choice(snw_stream *stream, snw_saved_choice *choice) {
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_string(stream, &choice->layer);
    snw_stream_string(stream, &choice->state);
    SNW_STREAM(stream, choice->count);
    snw_stream_end_record(stream, bounds);
}
