// The hierarchy: which node is under which, how it inherits scale, and the helper joints that this needs.
#include "io/fbx/reader.h"

#include "core/number.h"

const char *const snw_fbx_slot_names[FBX_SLOT_COUNT] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation",  "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot",
};

static void read_rotation_space(fbx_reader *reader, fbx_node *node) {
    const fbx_object *object = node->object;
    node->uses_rotation_space = snw_fbx_integer(object, "RotationActive", 1) != 0 &&
                                snw_fbx_integer(object, "RotationSpaceForLimitOnly", 0) == 0;
    int32_t order = node->uses_rotation_space ? snw_fbx_integer(object, "RotationOrder", 0) : 0;
    if (order >= 0 && order < 6)
        node->rotation_order = order;
    else
        snw_fbx_unsupported(reader->document, "spheric rotation orders", object->name, "XYZ is used");
}

static bool read_node(fbx_reader *reader, fbx_node *node) {
    const fbx_object *object = node->object;
    for (int32_t slot = 0; slot < FBX_SLOT_COUNT; slot++) {
        snw_vec3 *rest = &node->properties[slot].rest;
        *rest = snw_fbx_vec3(object, snw_fbx_slot_names[slot], slot == FBX_SCALING ? 1 : 0);
        if (snw_find_unusable(rest, 3) >= 0)
            return snw_fbx_fail(reader->file, object->record, "%s of \"%s\" is too large or not a number",
                                snw_fbx_slot_names[slot], object->name);
    }
    read_rotation_space(reader, node);
    FBX_EACH(link, object->parents, FBX_MODEL) {
        if (snw_fbx_string_is(link->record, 0, "OO") && !node->parent)
            node->parent = link->object->node;
        else if (snw_fbx_string_is(link->record, 0, "OO") && node->parent != link->object->node)
            snw_fbx_unsupported(reader->document, "nodes with several parents", object->name, "the first is used");
        else if (snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, "LookAtProperty"))
            snw_fbx_unsupported(reader->document, "look-at targets", link->object->name, "its own rotation is used");
    }
    int32_t inherit = snw_fbx_integer(object, "InheritType", FBX_WHOLE_MATRIX);
    bool is_special = node->parent && (inherit == FBX_SCALE_BY_AXIS || inherit == FBX_SKIP_PARENT_SCALE);
    node->inherit = is_special ? (fbx_inherit)inherit : FBX_WHOLE_MATRIX;
    node->helper = SNW_NONE;
    return true;
}

// Appends the node after any of its ancestors that are not listed yet.
static bool order_node(fbx_reader *reader, fbx_node *node, int32_t *ordered) {
    int32_t count = 0;
    for (const fbx_node *above = node; above && !above->is_ordered; above = above->parent)
        if (++count > reader->node_count - *ordered)
            return snw_fbx_fail(reader->file, node->object->record, "the parents of \"%s\" form a cycle",
                                node->object->name);
    *ordered += count;
    for (int32_t i = 1; node && i <= count; i++, node = node->parent) {
        reader->nodes[*ordered - i] = node;
        node->is_ordered = true;
    }
    return true;
}

static void note_bind_pose(const fbx_document *document, const fbx_object *pose) {
    for (const fbx_record *entry = pose->record->child; entry; entry = entry->next) {
        const fbx_record *name = snw_fbx_is(entry, "PoseNode") ? snw_fbx_child(entry, "Node") : NULL;
        const fbx_object *object = name ? snw_fbx_find_object(document, name, 0) : NULL;
        if (object && object->node && !object->node->bind_pose)
            object->node->bind_pose = entry;
    }
}

bool snw_fbx_read_nodes(fbx_reader *reader) {
    fbx_document *document = reader->document;
    for (int32_t i = 0; i < document->object_count; i++)
        reader->node_count += document->objects[i].kind == FBX_MODEL;
    if (reader->node_count > SNW_MAX_JOINTS)
        return snw_fbx_fail_limit(reader->file, NULL, "there are %d nodes; the limit is %d", reader->node_count,
                                  SNW_MAX_JOINTS);
    fbx_node *nodes = SNW_NEW(reader->file->arena, fbx_node, reader->node_count);
    reader->nodes = SNW_NEW(reader->file->arena, fbx_node *, reader->node_count);
    if (!nodes || !reader->nodes)
        return snw_fbx_fail_memory(reader->file);
    for (int32_t i = 0, index = 0; i < document->object_count; i++) {
        fbx_object *object = &document->objects[i];
        if (object->kind == FBX_MODEL) {
            object->node = &nodes[index];
            object->node->object = object;
            object->node->index = index++;
        }
    }
    for (int32_t i = 0; i < document->object_count; i++)
        if (document->objects[i].kind == FBX_BIND_POSE)
            note_bind_pose(document, &document->objects[i]);
    for (int32_t i = 0; i < reader->node_count; i++)
        if (!read_node(reader, &nodes[i]))
            return false;
    for (int32_t i = 0, ordered = 0; i < reader->node_count; i++)
        if (!order_node(reader, &nodes[i], &ordered))
            return false;
    return true;
}

static bool is_uneven(snw_vec3 scale) {
    float tolerance = 1e-5f * fabsf(scale.x);
    return fabsf(scale.y - scale.x) > tolerance || fabsf(scale.z - scale.x) > tolerance;
}

static void resolve_net_scale(fbx_node *node) {
    if (node->inherit != FBX_WHOLE_MATRIX)
        node->scale_source = node->inherit == FBX_SCALE_BY_AXIS ? node->parent : node->parent->scale_source;
    node->net_scale.rest = snw_fbx_net_scale(node, 0);
    node->net_scale.is_ever_uneven = is_uneven(node->net_scale.rest) || node->properties[FBX_SCALING].is_ever_uneven ||
                                     (node->scale_source && node->scale_source->net_scale.is_ever_uneven);
}

// An even scale commutes with rotation, so a child can divide it out by itself. An uneven one must be undone first.
static bool add_helper(fbx_reader *reader, fbx_node *node) {
    static const char suffix[] = "_Unscaled";
    size_t size = strlen(node->object->name) + sizeof suffix;
    char *name = SNW_NEW(reader->file->arena, char, size);
    if (!name)
        return snw_fbx_fail_memory(reader->file);
    snw_format(name, size, "%s%s", node->object->name, suffix);
    node->helper = reader->scene->node_count++;
    snw_scene_node *helper = &reader->scene->nodes[node->helper];
    *helper = (snw_scene_node){.name = name, .parent = node->index, .rest = snw_transform_identity()};
    helper->rest.scale = snw_fbx_helper_scale(node, 0);
    return true;
}

static void place_node(fbx_reader *reader, const fbx_node *node) {
    static const char *const viewpoints[] = {"Camera", "CameraStereo", "CameraSwitcher", "Light"};
    snw_scene_node *out = &reader->scene->nodes[node->index];
    out->name = node->object->name;
    out->parent = !node->parent ? SNW_NONE : snw_fbx_is_under_helper(node) ? node->parent->helper : node->parent->index;
    out->rest = (snw_transform){snw_fbx_translation(node, 0), snw_fbx_rotation(node, 0), snw_fbx_scale(node, 0)};
    for (int32_t i = 0; i < SNW_COUNT_OF(viewpoints); i++)
        out->is_viewpoint |= snw_fbx_subclass_is(reader->document, node->object, viewpoints[i]);
}

// 3ds Max writes a light that FBX has no class for as a plain node, which only its target, "NAME.Target", gives away.
static bool mark_aimed_nodes(fbx_reader *reader) {
    static const char suffix[] = ".Target";
    snw_arena *arena = reader->file->arena;
    snw_scene_node *nodes = reader->scene->nodes;
    snw_name_table targets = {0};
    for (int32_t i = 0; i < reader->node_count; i++) {
        const char *dot = strrchr(nodes[i].name, '.');
        if (!dot || strcmp(dot, suffix) != 0)
            continue;
        const char *aimed = snw_arena_text(arena, nodes[i].name, (size_t)(dot - nodes[i].name));
        if (!aimed || !snw_name_table_add(&targets, arena, aimed, i))
            return snw_fbx_fail_memory(reader->file);
    }
    for (int32_t i = 0; i < reader->node_count; i++) {
        const fbx_node *node = reader->nodes[i];
        int32_t target = snw_name_table_find(&targets, node->object->name);
        if (target != SNW_NONE && !snw_fbx_subclass_is(reader->document, node->object, "LimbNode"))
            nodes[node->index].is_viewpoint = nodes[target].is_viewpoint = true;
    }
    return true;
}

bool snw_fbx_place_nodes(fbx_reader *reader) {
    reader->scene->nodes = SNW_NEW(reader->file->arena, snw_scene_node, 2 * reader->node_count);
    if (!reader->scene->nodes)
        return snw_fbx_fail_memory(reader->file);
    reader->scene->node_count = reader->node_count;
    for (int32_t i = 0; i < reader->node_count; i++)
        if (reader->nodes[i]->inherit != FBX_WHOLE_MATRIX)
            reader->nodes[i]->parent->is_undone = true;
    for (int32_t i = 0; i < reader->node_count; i++) {
        fbx_node *node = reader->nodes[i];
        resolve_net_scale(node);
        place_node(reader, node);
        if (node->is_undone && node->net_scale.is_ever_uneven && !add_helper(reader, node))
            return false;
    }
    return mark_aimed_nodes(reader);
}
