// The takes of version 7, which it calls stacks. They are objects, linked like this:
//
//     stack <- layer <- curve node <- a curve for each of X, Y and Z
//                           |
//                           v
//               a property of a node or of a blend channel
//
// Each link from a curve node to a property becomes one binding.
#include "io/fbx/takes.h"

static bool read_curve_node(fbx_reader *reader, const fbx_object *curve_node, fbx_binding *binding) {
    int64_t steps = 1;
    for (const fbx_record *entry = snw_fbx_children(curve_node->properties); entry; entry = entry->next) {
        steps++;
        double *constant = &binding->constants[snw_fbx_component_named(entry, 0)];
        *constant = snw_fbx_property_value(entry, 0, *constant);
        if (!isfinite(*constant))
            return snw_fbx_fail(reader->file, entry, "an animated property's default is not a number");
    }
    for (const fbx_link *link = curve_node->children.first; link; link = link->next) {
        steps++;
        fbx_object *object = link->object;
        if (object->kind != FBX_CURVE)
            continue;
        if (!object->curve && !snw_fbx_read_curve(reader->document, object->record, &object->curve))
            return false;
        binding->curves[snw_fbx_component_named(link->record, FBX_LINK_PROPERTY)] = object->curve;
    }
    return snw_fbx_spend(reader->document, steps);
}

// `node` is NULL for a property that is not a node's.
static bool bind_property(fbx_reader *reader, fbx_take *take, const fbx_layer *layer, const fbx_object *curve_node,
                          const fbx_node *node, fbx_property *property) {
    fbx_binding *binding = snw_fbx_add_binding(reader, take, property, layer);
    if (!binding)
        return snw_fbx_fail_memory(reader->file);
    return read_curve_node(reader, curve_node, binding) && snw_fbx_note_uneven_scale(reader, node, binding);
}

// Version 7.1 keys a shape as a property of its geometry, and each node that uses that has the shape.
static bool bind_geometry(fbx_reader *reader, fbx_take *take, const fbx_layer *layer, const fbx_object *curve_node,
                          const fbx_link *link) {
    const char *name = snw_fbx_text(reader->file, link->record, FBX_LINK_PROPERTY);
    FBX_EACH(user, link->object->parents, FBX_MODEL) {
        int32_t target = snw_name_table_find(&user->object->node->legacy_shapes, name);
        if (target != SNW_NONE &&
            !bind_property(reader, take, layer, curve_node, NULL, reader->morph_targets[target].percent))
            return false;
    }
    return snw_fbx_spend_on_use(reader->document, link->object);
}

static bool bind_link(fbx_reader *reader, fbx_take *take, const fbx_layer *layer, const fbx_object *curve_node,
                      const fbx_link *link) {
    const fbx_object *owner = link->object;
    if (owner->kind == FBX_MESH)
        return bind_geometry(reader, take, layer, curve_node, link);
    fbx_property *property = NULL;
    if (owner->node)
        property = snw_fbx_node_property(reader, owner->node, link->record, FBX_LINK_PROPERTY);
    else if (snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, "DeformPercent"))
        property = owner->weight;
    if (property)
        return bind_property(reader, take, layer, curve_node, owner->node, property);
    fbx_other_link other = {.layer = layer, .node = owner->node, .curve_node = curve_node, .record = link->record};
    return !owner->node || snw_fbx_add_other_link(reader, other);
}

static bool bind_curve_node(fbx_reader *reader, fbx_take *take, const fbx_layer *layer, const fbx_object *curve_node) {
    for (const fbx_link *link = curve_node->parents.first; link; link = link->next)
        if (!snw_fbx_spend(reader->document, 1) || !bind_link(reader, take, layer, curve_node, link))
            return false;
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
    fbx_layer *layer = SNW_COPY(reader->file->arena, fbx_layer, &snw_fbx_base_layer, 1);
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

// Version 7 still lists its takes in the old section, in the same order, and some writers put the span only there.
static void find_span(const fbx_reader *reader, fbx_take *take, const fbx_object *stack, const fbx_record *listing) {
    if (snw_fbx_set_span(reader, take, snw_fbx_real(stack, "LocalStart", 0), snw_fbx_real(stack, "LocalStop", 0)))
        return;
    if (snw_fbx_set_span(reader, take, snw_fbx_real(stack, "ReferenceStart", 0),
                         snw_fbx_real(stack, "ReferenceStop", 0)))
        return;
    if (snw_fbx_string_is(listing, 0, stack->name) && snw_fbx_read_legacy_span(reader, take, listing))
        return;
    snw_fbx_span_the_keys(take);
}

static bool read_stack(fbx_reader *reader, const fbx_object *stack, const fbx_record *listing) {
    fbx_take *take = snw_fbx_add_take(reader, stack->name, stack->record);
    if (!take)
        return snw_fbx_fail_memory(reader->file);
    bool is_base = true;
    FBX_EACH(link, stack->children, FBX_LAYER) {
        if (!snw_fbx_spend_on_use(reader->document, link->object) || !read_layer(reader, take, link->object, is_base))
            return false;
        is_base = false;
    }
    find_span(reader, take, stack, listing);
    return true;
}

static const fbx_record *next_listing(const fbx_record *record) {
    while (record && !snw_fbx_is(record, "Take"))
        record = record->next;
    return record;
}

bool snw_fbx_read_takes(fbx_reader *reader) {
    const fbx_record *listing = snw_fbx_child(snw_fbx_child(&reader->file->root, "Takes"), "Take");
    if (snw_fbx_is_legacy(reader->file))
        for (; listing; listing = next_listing(listing->next))
            if (!snw_fbx_read_legacy_take(reader, listing))
                return false;
    for (int32_t i = 0; i < reader->document->object_count; i++) {
        const fbx_object *object = &reader->document->objects[i];
        if (object->kind != FBX_STACK)
            continue;
        if (!read_stack(reader, object, listing))
            return false;
        if (listing)
            listing = next_listing(listing->next);
    }
    return true;
}
