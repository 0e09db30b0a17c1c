// Finding each take's span, its layers, and the curves that they bind to properties.
#include "io/fbx/reader.h"

static const fbx_layer base_layer = {.blend = FBX_REPLACE};

static fbx_property *node_property(fbx_reader *reader, fbx_node *node, const fbx_record *record, int32_t index) {
    static const char *const fixed[] = {"GeometricTranslation", "GeometricRotation", "GeometricScaling"};
    for (int32_t slot = 0; slot < FBX_SLOT_COUNT; slot++)
        if (snw_fbx_string_is(record, index, snw_fbx_slot_names[slot]))
            return &node->properties[slot];
    for (int32_t i = 0; i < SNW_COUNT_OF(fixed); i++)
        if (snw_fbx_string_is(record, index, fixed[i]))
            snw_fbx_unsupported(reader->document, "animated geometric transforms", node->object->name,
                                "the mesh keeps its stored offset");
    if (node->legacy_shapes.count == 0)
        return NULL;
    int32_t target = snw_name_table_find(&node->legacy_shapes, snw_fbx_text(reader->file, record, index));
    return target == SNW_NONE ? NULL : reader->targets[target].percent;
}

static fbx_binding *add_binding(fbx_reader *reader, fbx_take *take, fbx_property *property, const fbx_layer *layer) {
    fbx_binding *binding = SNW_PUSH(reader->file->arena, fbx_binding, take->bindings, take->binding_count);
    if (binding)
        *binding = (fbx_binding){property, layer, .constants = {property->rest.x, property->rest.y, property->rest.z}};
    return binding;
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-5 * fmax(fabs(a), fabs(b));
}

// Baked scales often wobble in their last digit.
static bool stays_near(const fbx_binding *binding, int32_t component, double value) {
    const fbx_curve *curve = binding->curves[component];
    if (!curve)
        return is_near(binding->constants[component], value);
    for (int32_t i = 0; i < (curve->varies ? curve->key_count : 1); i++) {
        const fbx_key *key = &curve->keys[i];
        if (!is_near(key->value, value) || (curve->varies && fabsf(key->slope_out) + fabsf(key->slope_in) > 1e-3f))
            return false;
    }
    return true;
}

static bool curves_match(const fbx_curve *a, const fbx_curve *b) {
    if (!a || !b || a->key_count != b->key_count || a->before.mode != b->before.mode ||
        a->after.mode != b->after.mode || a->before.cycles != b->before.cycles || a->after.cycles != b->after.cycles)
        return false;
    for (int32_t i = 0; i < a->key_count; i++) {
        const fbx_key *p = &a->keys[i], *q = &b->keys[i];
        if (p->time != q->time || p->segment != q->segment || !is_near(p->value, q->value) ||
            fabsf(p->slope_in - q->slope_in) + fabsf(p->slope_out - q->slope_out) > 1e-3f ||
            p->weight_in != q->weight_in || p->weight_out != q->weight_out)
            return false;
    }
    return true;
}

static bool note_uneven_scale(fbx_reader *reader, const fbx_node *node, const fbx_binding *binding) {
    if (!node || binding->property != &node->properties[FBX_SCALING])
        return true;
    fbx_curve *const *curves = binding->curves;
    double first = curves[0] ? curves[0]->keys[0].value : binding->constants[0];
    bool is_even = (stays_near(binding, 0, first) && stays_near(binding, 1, first) && stays_near(binding, 2, first)) ||
                   (curves_match(curves[0], curves[1]) && curves_match(curves[0], curves[2]));
    binding->property->is_ever_uneven |= !is_even;
    int64_t steps = 0;
    for (int32_t i = 0; i < 3; i++)
        steps += curves[i] ? curves[i]->key_count : 0;
    return snw_fbx_spend(reader->document, steps);
}

static int32_t component_named(const fbx_record *record, int32_t index) {
    if (snw_fbx_string_is(record, index, "d|Y") || snw_fbx_string_is(record, index, "Y"))
        return 1;
    return snw_fbx_string_is(record, index, "d|Z") || snw_fbx_string_is(record, index, "Z") ? 2 : 0;
}

static bool read_curve_node(fbx_reader *reader, const fbx_object *curve_node, fbx_binding *binding) {
    int64_t steps = 1;
    const fbx_record *list = curve_node->properties;
    for (const fbx_record *entry = list ? list->child : NULL; entry; entry = entry->next, steps++) {
        double *constant = &binding->constants[component_named(entry, 0)];
        *constant = snw_fbx_property_value(entry, 0, *constant);
        if (!isfinite(*constant))
            return snw_fbx_fail(reader->file, entry, "an animated property's default is not a number");
    }
    for (const fbx_link *link = curve_node->children.first; link; link = link->next, steps++) {
        fbx_object *object = link->object;
        if (object->kind != FBX_CURVE)
            continue;
        if (!object->curve && !snw_fbx_read_curve(reader->document, object->record, &object->curve))
            return false;
        binding->curves[component_named(link->record, FBX_LINK_PROPERTY)] = object->curve;
    }
    return snw_fbx_spend(reader->document, steps);
}

static bool bind_curve_node(fbx_reader *reader, fbx_take *take, const fbx_layer *layer, const fbx_object *curve_node) {
    for (const fbx_link *link = curve_node->parents.first; link; link = link->next) {
        const fbx_object *owner = link->object;
        fbx_property *property = NULL;
        if (owner->node)
            property = node_property(reader, owner->node, link->record, FBX_LINK_PROPERTY);
        else if (snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, "DeformPercent"))
            property = owner->weight;
        if (!snw_fbx_spend(reader->document, 1))
            return false;
        if (!property)
            continue;
        fbx_binding *binding = add_binding(reader, take, property, layer);
        if (!binding)
            return snw_fbx_fail_memory(reader->file);
        if (!read_curve_node(reader, curve_node, binding) || !note_uneven_scale(reader, owner->node, binding))
            return false;
    }
    return true;
}

static bool read_blending(fbx_reader *reader, const fbx_object *object, fbx_layer *layer) {
    int32_t mode = snw_fbx_integer(object, "BlendMode", FBX_ADD);
    if (mode != FBX_ADD && mode != FBX_MIX)
        return true;
    layer->blend = (fbx_blend)mode;
    layer->composes_rotation = snw_fbx_integer(object, "RotationAccumulationMode", 0) == 0;
    layer->composes_scale = snw_fbx_integer(object, "ScaleAccumulationMode", 0) == 0;
    fbx_binding weight = {.constants = {snw_fbx_real(object, "Weight", 100)}};
    FBX_EACH(link, object->children, FBX_CURVE_NODE) {
        if (snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, "Weight") &&
            !read_curve_node(reader, link->object, &weight))
            return false;
    }
    layer->percent = weight.constants[0];
    layer->percent_curve = weight.curves[0];
    return true;
}

static bool read_layer(fbx_reader *reader, fbx_take *take, const fbx_object *object, bool is_base) {
    if (snw_fbx_integer(object, "Mute", 0) != 0)
        return true;
    if (snw_fbx_integer(object, "Solo", 0) != 0)
        snw_fbx_unsupported(reader->document, "solo layers", object->name, "every layer that is not muted plays");
    fbx_layer *layer = SNW_COPY(reader->file->arena, fbx_layer, &base_layer, 1);
    if (!layer)
        return snw_fbx_fail_memory(reader->file);
    if (!is_base && !read_blending(reader, object, layer))
        return false;
    FBX_EACH(link, object->children, FBX_CURVE_NODE) {
        if (!bind_curve_node(reader, take, layer, link->object))
            return false;
    }
    return true;
}

static bool set_span(const fbx_reader *reader, fbx_take *take, double start, double stop) {
    take->start = start / reader->document->ticks_per_second;
    take->stop = stop / reader->document->ticks_per_second;
    return start != 0 || stop != 0;
}

static bool read_legacy_span(const fbx_reader *reader, fbx_take *take, const fbx_record *record) {
    const fbx_record *span = snw_fbx_child(record, "LocalTime");
    span = span ? span : snw_fbx_child(record, "ReferenceTime");
    return set_span(reader, take, snw_fbx_number(span, 0, 0), snw_fbx_number(span, 1, 0));
}

static void span_the_keys(fbx_take *take) {
    double start = INFINITY, stop = -INFINITY;
    for (int32_t i = 0; i < take->binding_count; i++) {
        for (int32_t component = 0; component < 3; component++) {
            const fbx_curve *curve = take->bindings[i].curves[component];
            if (curve && curve->varies) {
                start = fmin(start, curve->keys[0].time);
                stop = fmax(stop, curve->keys[curve->key_count - 1].time);
            }
        }
    }
    if (start < stop) {
        take->start = start;
        take->stop = stop;
    }
}

static fbx_take *add_take(fbx_reader *reader, const char *name, const fbx_record *record) {
    fbx_take *take = SNW_PUSH(reader->file->arena, fbx_take, reader->takes, reader->take_count);
    if (take)
        *take = (fbx_take){.name = name, .record = record};
    return take;
}

// Version 7 still lists its takes in the old section, in the same order, and some writers put the span only there.
static bool read_stack(fbx_reader *reader, const fbx_object *stack, const fbx_record *listing) {
    fbx_take *take = add_take(reader, stack->name, stack->record);
    if (!take)
        return snw_fbx_fail_memory(reader->file);
    bool is_base = true;
    FBX_EACH(link, stack->children, FBX_LAYER) {
        if (!snw_fbx_visit(reader->document, link->object) || !read_layer(reader, take, link->object, is_base))
            return false;
        is_base = false;
    }
    if (!set_span(reader, take, snw_fbx_real(stack, "LocalStart", 0), snw_fbx_real(stack, "LocalStop", 0)) &&
        !set_span(reader, take, snw_fbx_real(stack, "ReferenceStart", 0), snw_fbx_real(stack, "ReferenceStop", 0)) &&
        !(snw_fbx_string_is(listing, 0, stack->name) && read_legacy_span(reader, take, listing)))
        span_the_keys(take);
    return true;
}

static bool read_legacy_component(fbx_reader *reader, const fbx_node *node, const fbx_record *channel,
                                  fbx_binding *binding, int32_t component) {
    double *constant = &binding->constants[component];
    *constant = snw_fbx_number(snw_fbx_child(channel, "Default"), 0, *constant);
    if (!isfinite(*constant))
        return snw_fbx_fail(reader->file, channel, "an animated property's default is not a number");
    return snw_fbx_read_legacy_curve(reader->document, channel, node->object->name, &binding->curves[component]);
}

static bool bind_legacy_channel(fbx_reader *reader, fbx_take *take, const fbx_node *node, fbx_property *property,
                                const fbx_record *channel) {
    if (!property)
        return true;
    fbx_binding *binding = add_binding(reader, take, property, &base_layer);
    if (!binding)
        return snw_fbx_fail_memory(reader->file);
    if (!read_legacy_component(reader, node, channel, binding, 0))
        return false;
    for (const fbx_record *part = channel->child; part; part = part->next)
        if (snw_fbx_is(part, "Channel") &&
            !read_legacy_component(reader, node, part, binding, component_named(part, 0)))
            return false;
    return note_uneven_scale(reader, node, binding);
}

static bool bind_legacy_transform(fbx_reader *reader, fbx_take *take, fbx_node *node, const fbx_record *transform) {
    static const char *const letters[] = {[FBX_TRANSLATION] = "T", [FBX_ROTATION] = "R", [FBX_SCALING] = "S"};
    for (const fbx_record *channel = transform->child; channel; channel = channel->next)
        for (int32_t slot = 0; slot < SNW_COUNT_OF(letters); slot++)
            if (snw_fbx_string_is(channel, 0, letters[slot]) &&
                !bind_legacy_channel(reader, take, node, &node->properties[slot], channel))
                return false;
    return true;
}

static bool bind_legacy_model(fbx_reader *reader, fbx_take *take, fbx_node *node, const fbx_record *model) {
    for (const fbx_record *channel = model->child; channel; channel = channel->next) {
        bool bound = snw_fbx_string_is(channel, 0, "Transform")
                         ? bind_legacy_transform(reader, take, node, channel)
                         : bind_legacy_channel(reader, take, node, node_property(reader, node, channel, 0), channel);
        if (!bound)
            return false;
    }
    return true;
}

static bool read_legacy_take(fbx_reader *reader, const fbx_record *record) {
    fbx_take *take = add_take(reader, snw_fbx_text(reader->file, record, 0), record);
    if (!take)
        return snw_fbx_fail_memory(reader->file);
    for (const fbx_record *model = record->child; model; model = model->next) {
        const fbx_object *object = snw_fbx_is(model, "Model") ? snw_fbx_find_object(reader->document, model, 0) : NULL;
        if (object && object->node && !bind_legacy_model(reader, take, object->node, model))
            return false;
    }
    if (!read_legacy_span(reader, take, record))
        span_the_keys(take);
    return true;
}

static const fbx_record *next_listing(const fbx_record *record) {
    while (record && !snw_fbx_is(record, "Take"))
        record = record->next;
    return record;
}

bool snw_fbx_read_takes(fbx_reader *reader) {
    const fbx_record *listing = snw_fbx_child(snw_fbx_child(&reader->file->root, "Takes"), "Take");
    for (; listing && reader->file->version < 7000; listing = next_listing(listing->next))
        if (!read_legacy_take(reader, listing))
            return false;
    for (int32_t i = 0; i < reader->document->object_count; i++) {
        const fbx_object *object = &reader->document->objects[i];
        if (object->kind != FBX_STACK)
            continue;
        if (!read_stack(reader, object, listing))
            return false;
        listing = listing ? next_listing(listing->next) : NULL;
    }
    return true;
}
