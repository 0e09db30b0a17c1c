// The hierarchy: which node is under which, how it inherits scale, and the helper joints that this needs.
//
// In a skeleton every joint inherits its parent's whole matrix. FBX has two more ways. With FBX_SCALE_BY_AXIS the
// parent's scale multiplies the child's along the child's own axes, so it never shears. With FBX_SKIP_PARENT_SCALE,
// which is Maya's segment scale compensation, the child takes only the scale that the parent itself inherited.
//
// A node's *net scale* is its own times what it inherits in those ways. To get the same result from whole matrices,
// such a child must undo its parent's net scale. If that is the same on all axes, the child divides by it. If it ever
// is not, a *helper* with the inverse scale goes between the two, since the undoing must precede the child's rotation:
//
//     Arm (2, 1, 1)  ->  Arm_Unscaled (0.5, 1, 1)  ->  Forearm
#include "io/fbx/reader.h"

#include "core/number.h"

const char *const snw_fbx_node_property_names[FBX_NODE_PROPERTY_COUNT] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation",  "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot",
};

static void read_rotation_space(fbx_reader *reader, fbx_node *node) {
    const fbx_object *object = node->object;
    node->uses_rotation_space = snw_fbx_integer(object, "RotationActive", 1) != 0 &&
                                snw_fbx_integer(object, "RotationSpaceForLimitOnly", 0) == 0;
    int32_t order = node->uses_rotation_space ? snw_fbx_integer(object, "RotationOrder", 0) : 0;
    if (order >= 0 && order < FBX_ROTATION_ORDER_COUNT)
        node->rotation_order = order;
    else
        snw_fbx_unsupported(reader->document, "spheric rotation orders", object->name, "XYZ is used");
}

static void find_parent(fbx_reader *reader, fbx_node *node) {
    const fbx_object *object = node->object;
    FBX_EACH(link, object->parents, FBX_MODEL) {
        bool is_parent = snw_fbx_string_is(link->record, 0, "OO");
        if (is_parent && !node->parent)
            node->parent = link->object->node;
        else if (is_parent && node->parent != link->object->node)
            snw_fbx_unsupported(reader->document, "nodes with several parents", object->name, "the first is used");
        else if (snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, "LookAtProperty"))
            snw_fbx_unsupported(reader->document, "look-at targets", link->object->name, "its own rotation is used");
    }
}

static bool read_node(fbx_reader *reader, fbx_node *node) {
    const fbx_object *object = node->object;
    for (int32_t which = 0; which < FBX_NODE_PROPERTY_COUNT; which++) {
        snw_vec3 *rest = &node->properties[which].rest;
        *rest = snw_fbx_vec3(object, snw_fbx_node_property_names[which], which == FBX_SCALING ? 1 : 0);
        if (snw_find_unusable(rest, 3) >= 0)
            return snw_fbx_fail(reader->file, object->record, "%s of \"%s\" is too large or not a number",
                                snw_fbx_node_property_names[which], object->name);
    }
    read_rotation_space(reader, node);
    find_parent(reader, node);
    int32_t inherit = snw_fbx_integer(object, "InheritType", FBX_WHOLE_MATRIX);
    bool is_special = node->parent && (inherit == FBX_SCALE_BY_AXIS || inherit == FBX_SKIP_PARENT_SCALE);
    node->inherit = is_special ? (fbx_inherit)inherit : FBX_WHOLE_MATRIX;
    node->helper = SNW_NONE;
    return true;
}

// Appends the node after any of its ancestors that are not listed yet.
static bool order_node(fbx_reader *reader, fbx_node *node, int32_t *ordered) {
    int32_t count = 0;
    for (const fbx_node *above = node; above && !above->is_ordered; above = above->parent) {
        count++;
        if (*ordered + count > reader->node_count)
            return snw_fbx_fail(reader->file, node->object->record, "the parents of \"%s\" form a cycle",
                                node->object->name);
    }
    *ordered += count;
    int32_t place = *ordered;
    for (fbx_node *above = node; above && !above->is_ordered; above = above->parent) {
        reader->nodes[--place] = above;
        above->is_ordered = true;
    }
    return true;
}

static void note_bind_pose(const fbx_document *document, const fbx_object *pose) {
    for (const fbx_record *entry = pose->record->child; entry; entry = entry->next) {
        if (!snw_fbx_is(entry, "PoseNode"))
            continue;
        const fbx_record *name = snw_fbx_child(entry, "Node");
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
    SNW_ASSERT(node->parent || node->inherit == FBX_WHOLE_MATRIX);
    if (node->inherit == FBX_SCALE_BY_AXIS)
        node->scale_source = node->parent;
    else if (node->inherit == FBX_SKIP_PARENT_SCALE)
        node->scale_source = node->parent->scale_source;
    node->net_scale.rest = snw_fbx_net_scale(node, 0);
    bool inherits_uneven = node->scale_source && node->scale_source->net_scale.is_ever_uneven;
    node->net_scale.is_ever_uneven =
        is_uneven(node->net_scale.rest) || node->properties[FBX_SCALING].is_ever_uneven || inherits_uneven;
}

static bool add_helper(fbx_reader *reader, fbx_node *node) {
    static const char suffix[] = "_Unscaled";
    size_t size = strlen(node->object->name) + sizeof suffix;
    char *name = SNW_NEW(reader->file->arena, char, size);
    if (!name)
        return snw_fbx_fail_memory(reader->file);
    snw_format(name, size, "%s%s", node->object->name, suffix);
    SNW_ASSERT(reader->scene->node_count < 2 * reader->node_count); // there is room for one on every node
    node->helper = reader->scene->node_count++;
    snw_scene_node *helper = &reader->scene->nodes[node->helper];
    *helper = (snw_scene_node){.name = name, .parent = node->index, .rest = snw_transform_identity()};
    helper->rest.scale = snw_fbx_helper_scale(node, 0);
    return true;
}

static int32_t parent_in_scene(const fbx_node *node) {
    if (!node->parent)
        return SNW_NONE;
    return snw_fbx_is_under_helper(node) ? node->parent->helper : node->parent->index;
}

static void place_node(fbx_reader *reader, const fbx_node *node) {
    static const char *const viewpoints[] = {"Camera", "CameraStereo", "CameraSwitcher", "Light"};
    snw_scene_node *out = &reader->scene->nodes[node->index];
    out->name = node->object->name;
    out->parent = parent_in_scene(node);
    out->rest = (snw_transform){.translation = snw_fbx_translation(node, 0),
                                .rotation = snw_fbx_rotation(node, 0),
                                .scale = snw_fbx_scale(node, 0)};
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
        if (target != SNW_NONE && !snw_fbx_subclass_is(reader->document, node->object, "LimbNode")) {
            nodes[node->index].is_viewpoint = true;
            nodes[target].is_viewpoint = true;
        }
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
            reader->nodes[i]->parent->is_scale_undone = true;
    for (int32_t i = 0; i < reader->node_count; i++) {
        fbx_node *node = reader->nodes[i];
        resolve_net_scale(node);
        place_node(reader, node);
        if (node->is_scale_undone && node->net_scale.is_ever_uneven && !add_helper(reader, node))
            return false;
    }
    return mark_aimed_nodes(reader);
}
