// A pack stores the builder's calls, not the compiled tables. So the compiler validates whatever is loaded, and the
// tables can change without a new format.
#include "graph/compile.h"

#include "asset/pack.h"

#include <string.h>

static void stream_value(snw_stream *s, snw_value *value) {
    snw_stream_string(s, &value->param);
    SNW_STREAM(s, value->literal);
    snw_stream_bool(s, &value->is_literal);
}

static void stream_param(snw_stream *s, snw_param_desc *d) {
    snw_stream_string(s, &d->name);
    SNW_STREAM(s, d->type);
    SNW_STREAM(s, d->value);
    SNW_STREAM(s, d->smoothing);
}

// The clips themselves are sections of their own, in the same order.
static void stream_graph_clip(snw_stream *s, snw_graph_clip_desc *d) {
    snw_stream_string(s, &d->name);
    snw_stream_string(s, &d->root_motion);
    SNW_STREAM(s, d->root_axes);
    SNW_STREAM(s, d->additive);
    snw_stream_string(s, &d->reference);
    SNW_STREAM(s, d->reference_time);
}

static void stream_mask(snw_stream *s, snw_graph_mask_desc *d) {
    snw_stream_string(s, &d->name);
    snw_mask_entry *entries = snw_stream_list(s, (void *)&d->entries, &d->entry_count, sizeof *entries);
    for (int32_t i = 0; i < d->entry_count; i++) {
        snw_stream_string(s, &entries[i].name);
        SNW_STREAM(s, entries[i].weight);
        SNW_STREAM(s, entries[i].feather);
    }
}

static void stream_layer(snw_stream *s, snw_layer_desc *d) {
    snw_stream_string(s, &d->name);
    snw_stream_string(s, &d->start);
    snw_stream_string(s, &d->mask);
    stream_value(s, &d->weight);
    stream_value(s, &d->speed);
    snw_stream_bool(s, &d->is_additive);
    snw_stream_bool(s, &d->in_model_space);
    SNW_STREAM(s, d->root_motion);
}

static void stream_node(snw_stream *s, snw_node_desc *d) {
    const char **const strings[] = {&d->name, &d->clip, &d->x, &d->y, &d->mask, &d->op, &d->start};
    for (int32_t i = 0; i < SNW_COUNT_OF(strings); i++)
        snw_stream_string(s, strings[i]);
    SNW_STREAM(s, d->at);
    SNW_STREAM(s, d->kind);
    SNW_STREAM(s, d->playback);
    SNW_STREAM(s, d->sync);
    stream_value(s, &d->speed);
    stream_value(s, &d->weight);
}

static void stream_transition(snw_stream *s, snw_transition_desc *d) {
    snw_stream_string(s, &d->from);
    snw_stream_string(s, &d->to);
    snw_stream_string(s, &d->when);
    stream_value(s, &d->at);
    SNW_STREAM(s, d->fade);
    SNW_STREAM(s, d->offset);
    SNW_STREAM(s, d->curve);
    snw_stream_bool(s, &d->is_inertial);
    snw_stream_bool(s, &d->sync);
}

static void stream_modifier(snw_stream *s, snw_modifier_desc *d) {
    SNW_STREAM(s, d->kind);
    const char **joints = snw_stream_list(s, (void *)&d->joints, &d->joint_count, sizeof *joints);
    for (int32_t i = 0; i < d->joint_count; i++)
        snw_stream_string(s, &joints[i]);
    stream_value(s, &d->weight);
    stream_value(s, &d->target);
    stream_value(s, &d->pole);
    snw_vec3 *const vectors[] = {&d->bend, &d->forward, &d->offset, &d->gravity};
    for (int32_t i = 0; i < SNW_COUNT_OF(vectors); i++)
        SNW_STREAM(s, *vectors[i]);
    float *const numbers[] = {&d->softness, &d->max_angle, &d->max_joint_angle, &d->frequency,      &d->damping,
                              &d->max_step, &d->max_tilt,  &d->max_slide,       &d->contact_height, &d->settle_time};
    for (int32_t i = 0; i < SNW_COUNT_OF(numbers); i++)
        SNW_STREAM(s, *numbers[i]);
    SNW_STREAM(s, d->iterations);
    snw_stream_bool(s, &d->keep_end_rotation);
    snw_stream_bool(s, &d->never_lock);
    SNW_STREAM(s, d->limit_count);
    snw_stream_array(s, (void *)&d->limits, d->limit_count, sizeof(snw_joint_limit));
    s->failed |= d->limit_count > 0 && !d->limits;
}

static void stream_socket(snw_stream *s, snw_socket_desc *d) {
    snw_stream_string(s, &d->name);
    snw_stream_string(s, &d->joint);
    SNW_STREAM(s, d->translation);
    SNW_STREAM(s, d->rotation);
}

void snw_stream_record(snw_stream *stream, snw_record *record) {
    SNW_STREAM(stream, record->type);
    SNW_STREAM(stream, record->parent);
    if (stream->mode == SNW_STREAM_COPY)
        snw_stream_string(stream, &record->any.where);
    switch (record->type) {
    case SNW_RECORD_PARAM:
        stream_param(stream, &record->param);
        break;
    case SNW_RECORD_CLIP:
        stream_graph_clip(stream, &record->clip);
        break;
    case SNW_RECORD_MASK:
        stream_mask(stream, &record->mask);
        break;
    case SNW_RECORD_LAYER:
        stream_layer(stream, &record->layer);
        break;
    case SNW_RECORD_NODE:
        stream_node(stream, &record->node);
        break;
    case SNW_RECORD_TRANSITION:
        stream_transition(stream, &record->transition);
        break;
    case SNW_RECORD_MODIFIER:
        stream_modifier(stream, &record->modifier);
        break;
    case SNW_RECORD_SOCKET:
        stream_socket(stream, &record->socket);
        break;
    default:
        stream->failed = true;
    }
}

size_t snw_graph_pack(const snw_graph *graph, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_pack_start(&stream, graph->info.model);
    size_t start = snw_pack_begin_section(&stream, SNW_GRAPH_SECTION);
    for (int32_t i = 0; i < graph->record_count; i++)
        snw_stream_record(&stream, &graph->records[i]);
    snw_pack_end_section(&stream, start);
    return snw_pack_finish(&stream);
}

static snw_graph *replay(snw_stream *section, const snw_model *model, const snw_graph_desc *desc, snw_error *error) {
    const snw_model_desc *data = snw_model_data(model);
    snw_graph_builder *b = snw_graph_builder_create(model, desc, error);
    for (int32_t clips = 0; b && section->position < section->size;) {
        snw_record record;
        memset(&record, 0, sizeof record);
        snw_stream_record(section, &record);
        if (record.type == SNW_RECORD_CLIP && clips < data->clip_count)
            record.clip.clip = data->clips[clips++];
        if (snw_stream_failed(section)) {
            snw_graph_builder_destroy(b);
            snw_set_error(error, section->arena->failed ? SNW_ERROR_MEMORY : SNW_ERROR_DATA, "%s",
                          section->arena->failed ? "out of memory" : "the pack's graph is malformed");
            return NULL;
        }
        snw_add_record(b, record);
    }
    return snw_graph_build(b, error);
}

snw_graph *snw_graph_unpack(const void *bytes, size_t size, const snw_graph_desc *desc, snw_error *error) {
    snw_graph_desc data;
    if (!SNW_READ_DESC(snw_graph_desc, &data, desc, error))
        return NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_stream section = {0};
    snw_model *model = snw_pack_read(bytes, size, &arena, SNW_GRAPH_SECTION, &section, error);
    if (!model && data.name)
        snw_error_prefix(error, "%s", data.name);
    snw_graph *graph = !model          ? NULL
                       : section.bytes ? replay(&section, model, &data, error)
                                       : snw_graph_from_model(model, &data, error);
    snw_model_destroy(model);
    snw_arena_free(&arena);
    return graph;
}
