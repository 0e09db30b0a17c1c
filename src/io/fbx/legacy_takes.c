// The takes of versions before 7. They have no layers, and hold their curves as nested records:
//
//     Take > Model > Channel "Transform" > Channel "T", "R" or "S" > Channel "X", "Y" or "Z"
//                  > Channel with the name of any other property, or of a shape
#include "io/fbx/takes.h"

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
        return snw_fbx_add_other_link(reader,
                                      (fbx_other_link){.layer = &snw_fbx_base_layer, .node = node, .record = channel});
    fbx_binding *binding = snw_fbx_add_binding(reader, take, property, &snw_fbx_base_layer);
    if (!binding)
        return snw_fbx_fail_memory(reader->file);
    if (!read_legacy_component(reader, node, channel, binding, 0))
        return false;
    for (const fbx_record *part = channel->child; part; part = part->next)
        if (snw_fbx_is(part, "Channel") &&
            !read_legacy_component(reader, node, part, binding, snw_fbx_component_named(part, 0)))
            return false;
    return snw_fbx_note_uneven_scale(reader, node, binding);
}

static bool bind_legacy_transform(fbx_reader *reader, fbx_take *take, fbx_node *node, const fbx_record *transform) {
    static const char *const letters[] = {[FBX_TRANSLATION] = "T", [FBX_ROTATION] = "R", [FBX_SCALING] = "S"};
    for (const fbx_record *channel = transform->child; channel; channel = channel->next)
        for (int32_t which = 0; which < SNW_COUNT_OF(letters); which++)
            if (snw_fbx_string_is(channel, 0, letters[which]) &&
                !bind_legacy_channel(reader, take, node, &node->properties[which], channel))
                return false;
    return true;
}

static bool bind_legacy_model(fbx_reader *reader, fbx_take *take, fbx_node *node, const fbx_record *model) {
    for (const fbx_record *channel = model->child; channel; channel = channel->next) {
        bool bound;
        if (snw_fbx_string_is(channel, 0, "Transform"))
            bound = bind_legacy_transform(reader, take, node, channel);
        else
            bound = bind_legacy_channel(reader, take, node, snw_fbx_node_property(reader, node, channel, 0), channel);
        if (!bound)
            return false;
    }
    return true;
}

bool snw_fbx_read_legacy_take(fbx_reader *reader, const fbx_record *record) {
    fbx_take *take = snw_fbx_add_take(reader, snw_fbx_text(reader->file, record, 0), record);
    if (!take)
        return snw_fbx_fail_memory(reader->file);
    for (const fbx_record *model = record->child; model; model = model->next) {
        if (!snw_fbx_is(model, "Model"))
            continue;
        const fbx_object *object = snw_fbx_find_object(reader->document, model, 0);
        if (object && object->node && !bind_legacy_model(reader, take, object->node, model))
            return false;
    }
    if (!snw_fbx_read_legacy_span(reader, take, record))
        snw_fbx_span_the_keys(take);
    return true;
}
