// What the two generations of takes share. See takes.h.
#include "io/fbx/takes.h"

const fbx_layer snw_fbx_base_layer = {.blend = FBX_REPLACE};

fbx_take *snw_fbx_add_take(fbx_reader *reader, const char *name, const fbx_record *record) {
    fbx_take *take = SNW_PUSH(reader->file->arena, fbx_take, reader->takes, reader->take_count);
    if (take)
        *take = (fbx_take){.name = name, .record = record};
    return take;
}

fbx_binding *snw_fbx_add_binding(fbx_reader *reader, fbx_take *take, fbx_property *property, const fbx_layer *layer) {
    fbx_binding *binding = SNW_PUSH(reader->file->arena, fbx_binding, take->bindings, take->binding_count);
    if (binding)
        *binding = (fbx_binding){
            .property = property, .layer = layer, .constants = {property->rest.x, property->rest.y, property->rest.z}};
    return binding;
}

bool snw_fbx_add_other_link(fbx_reader *reader, fbx_other_link link) {
    if (reader->file->import->desc->skip_clips)
        return true;
    fbx_other_link *added =
        SNW_PUSH(reader->file->arena, fbx_other_link, reader->other_links, reader->other_link_count);
    if (!added)
        return snw_fbx_fail_memory(reader->file);
    *added = link;
    added->take = reader->take_count - 1;
    return true;
}

fbx_property *snw_fbx_node_property(fbx_reader *reader, fbx_node *node, const fbx_record *record, int32_t index) {
    static const char *const fixed[] = {"GeometricTranslation", "GeometricRotation", "GeometricScaling"};
    for (int32_t which = 0; which < FBX_NODE_PROPERTY_COUNT; which++)
        if (snw_fbx_string_is(record, index, snw_fbx_node_property_names[which]))
            return &node->properties[which];
    for (int32_t i = 0; i < SNW_COUNT_OF(fixed); i++)
        if (snw_fbx_string_is(record, index, fixed[i]))
            snw_fbx_unsupported(reader->document, "animated geometric transforms", node->object->name,
                                "the mesh keeps its stored offset");
    if (node->legacy_shapes.count == 0)
        return NULL;
    int32_t target = snw_name_table_find(&node->legacy_shapes, snw_fbx_text(reader->file, record, index));
    return target == SNW_NONE ? NULL : reader->morph_targets[target].percent;
}

int32_t snw_fbx_component_named(const fbx_record *record, int32_t index) {
    if (snw_fbx_string_is(record, index, "d|Y") || snw_fbx_string_is(record, index, "Y"))
        return 1;
    if (snw_fbx_string_is(record, index, "d|Z") || snw_fbx_string_is(record, index, "Z"))
        return 2;
    return 0;
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-5 * fmax(fabs(a), fabs(b));
}

// Baked scales often wobble in their last digit.
static bool stays_near(const fbx_binding *binding, int32_t component, double value) {
    const fbx_curve *curve = binding->curves[component];
    if (!curve)
        return is_near(binding->constants[component], value);
    if (!curve->varies)
        return is_near(curve->keys[0].value, value);
    for (int32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        if (!is_near(key->value, value) || fabsf(key->slope_out) + fabsf(key->slope_in) > 1e-3f)
            return false;
    }
    return true;
}

static bool extrapolations_match(fbx_extrapolation a, fbx_extrapolation b) {
    return a.mode == b.mode && a.cycles == b.cycles;
}

static bool keys_match(const fbx_key *a, const fbx_key *b) {
    if (a->time != b->time || a->interpolation != b->interpolation || !is_near(a->value, b->value))
        return false;
    if (fabsf(a->slope_in - b->slope_in) + fabsf(a->slope_out - b->slope_out) > 1e-3f)
        return false;
    return a->weight_in == b->weight_in && a->weight_out == b->weight_out;
}

static bool curves_match(const fbx_curve *a, const fbx_curve *b) {
    if (!a || !b || a->key_count != b->key_count)
        return false;
    if (!extrapolations_match(a->before, b->before) || !extrapolations_match(a->after, b->after))
        return false;
    for (int32_t i = 0; i < a->key_count; i++)
        if (!keys_match(&a->keys[i], &b->keys[i]))
            return false;
    return true;
}

// Whether the three numbers are equal at all times: they hold one value, or they follow equal curves.
static bool is_even(const fbx_binding *binding) {
    fbx_curve *const *curves = binding->curves;
    double first = curves[0] ? curves[0]->keys[0].value : binding->constants[0];
    if (stays_near(binding, 0, first) && stays_near(binding, 1, first) && stays_near(binding, 2, first))
        return true;
    return curves_match(curves[0], curves[1]) && curves_match(curves[0], curves[2]);
}

bool snw_fbx_note_uneven_scale(fbx_reader *reader, const fbx_node *node, const fbx_binding *binding) {
    if (!node || binding->property != &node->properties[FBX_SCALING])
        return true;
    if (!is_even(binding))
        binding->property->is_ever_uneven = true;
    int64_t steps = 0;
    for (int32_t i = 0; i < 3; i++)
        if (binding->curves[i])
            steps += binding->curves[i]->key_count;
    return snw_fbx_spend(reader->document, steps);
}

bool snw_fbx_set_span(const fbx_reader *reader, fbx_take *take, double start, double stop) {
    take->start = start / reader->document->ticks_per_second;
    take->stop = stop / reader->document->ticks_per_second;
    return start != 0 || stop != 0;
}

bool snw_fbx_read_legacy_span(const fbx_reader *reader, fbx_take *take, const fbx_record *record) {
    const fbx_record *span = snw_fbx_child(record, "LocalTime");
    if (!span)
        span = snw_fbx_child(record, "ReferenceTime");
    return snw_fbx_set_span(reader, take, snw_fbx_number(span, 0, 0), snw_fbx_number(span, 1, 0));
}

void snw_fbx_span_the_keys(fbx_take *take) {
    double start = INFINITY, stop = -INFINITY;
    for (int32_t i = 0; i < take->binding_count; i++) {
        for (int32_t component = 0; component < 3; component++) {
            const fbx_curve *curve = take->bindings[i].curves[component];
            if (curve && curve->varies) {
                start = fmin(start, curve->keys[0].time);
                stop = fmax(stop, snw_fbx_last_key(curve)->time);
            }
        }
    }
    if (start < stop) {
        take->start = start;
        take->stop = stop;
    }
}
