// The file lists points for each joint, in an object that it calls a cluster. A mesh lists joints for each vertex. So
// the clusters are read twice: once to find how many influences a vertex needs room for, and once to fill them in.
#include "io/fbx/meshes.h"

#include "core/number.h"

typedef struct cluster {
    fbx_array points, weights;
} cluster;

typedef struct skin_builder {
    fbx_reader *reader;
    const fbx_mesh *mesh;
    cluster *clusters;
    snw_scene_bind *binds; // one for each cluster
    int32_t cluster_count, bind_count;
    int32_t *used; // influences of each point
    int32_t width; // the most of any point
} skin_builder;

static bool read_matrix(fbx_file *file, const fbx_record *record, const char *name, const fbx_node *node,
                        snw_matrix *out) {
    fbx_array numbers;
    if (!snw_fbx_array(file, record, name, &numbers))
        return false;
    if (numbers.count != 16)
        return snw_fbx_fail(file, record, "the bind pose of \"%s\" has no %s of 16 numbers", node->object->name, name);
    for (int32_t row = 0; row < 3; row++)
        for (int32_t column = 0; column < 4; column++)
            out->m[row][column] = (float)snw_fbx_at(&numbers, 4 * column + row);
    return true;
}

static bool read_node_to_joint(skin_builder *builder, const fbx_object *object, const fbx_node *joint,
                               snw_matrix *out) {
    fbx_file *file = builder->reader->file;
    // Unlike the SDK's property of that name, the stored matrix already goes from the mesh's node to the joint.
    if (snw_fbx_child(object->record, "Transform"))
        return read_matrix(file, object->record, "Transform", joint, out);
    const fbx_node *node = builder->mesh->node;
    SNW_ASSERT(node->bind_pose && joint->bind_pose);
    snw_matrix node_to_world, world_to_joint;
    if (!read_matrix(file, node->bind_pose, "Matrix", node, &node_to_world) ||
        !read_matrix(file, joint->bind_pose, "Matrix", joint, &world_to_joint))
        return false;
    snw_matrix_invert(&world_to_joint, &world_to_joint); // the pose has the joint's place in the world
    *out = snw_matrix_mul(&world_to_joint, &node_to_world);
    return true;
}

static bool read_bind(skin_builder *builder, const fbx_object *object, const fbx_node *joint) {
    fbx_file *file = builder->reader->file;
    snw_matrix node_to_joint;
    if (!read_node_to_joint(builder, object, joint, &node_to_joint))
        return false;
    snw_scene_bind *bind = SNW_PUSH(file->arena, snw_scene_bind, builder->binds, builder->bind_count);
    if (!bind)
        return snw_fbx_fail_memory(file);
    bind->node = joint->index;
    bind->inverse_bind = snw_matrix_mul(&node_to_joint, &builder->mesh->parts[0].attachment.inverse_bind);
    return true;
}

// The point that an entry weights, or SNW_NONE if it has no effect.
static int32_t weighted_point(const fbx_mesh *mesh, const cluster *entries, int32_t index) {
    int32_t point = snw_fbx_integer_at(&entries->points, index);
    if (point < 0 || point >= mesh->point_count || snw_fbx_at(&entries->weights, index) == 0)
        return SNW_NONE;
    return point;
}

static bool count_influences(skin_builder *builder, const fbx_object *object, const cluster *entries) {
    const char *name = builder->mesh->node->object->name;
    bool has_missing_points = false;
    for (int32_t i = 0; i < entries->points.count; i++) {
        int32_t point = weighted_point(builder->mesh, entries, i);
        if (point == SNW_NONE) {
            has_missing_points |= snw_fbx_at(&entries->weights, i) != 0;
            continue;
        }
        if (++builder->used[point] > SNW_MAX_INFLUENCES)
            return snw_fbx_fail_limit(builder->reader->file, object->record,
                                      "vertex %d of mesh \"%s\" has more than %d weights", point, name,
                                      SNW_MAX_INFLUENCES);
        builder->width = SNW_MAX(builder->width, builder->used[point]);
    }
    if (has_missing_points)
        snw_fbx_unsupported(builder->reader->document, "weights on vertices that do not exist", name,
                            "they are dropped");
    return snw_fbx_spend(builder->reader->document, entries->points.count + 1);
}

static bool read_cluster(skin_builder *builder, const fbx_object *object) {
    fbx_file *file = builder->reader->file;
    const char *name = builder->mesh->node->object->name;
    const fbx_object *joint = snw_fbx_first_child(object, FBX_MODEL);
    cluster entries;
    if (!snw_fbx_array(file, object->record, "Indexes", &entries.points) ||
        !snw_fbx_array(file, object->record, "Weights", &entries.weights))
        return false;
    if (entries.points.count != entries.weights.count)
        return snw_fbx_fail(file, object->record, "a cluster of mesh \"%s\" has %d vertices, but %d weights", name,
                            entries.points.count, entries.weights.count);
    bool is_posed = joint && joint->node->bind_pose && builder->mesh->node->bind_pose;
    bool has_bind_matrix = is_posed || snw_fbx_child(object->record, "Transform");
    if (!joint || !has_bind_matrix) {
        if (entries.points.count)
            snw_fbx_unsupported(builder->reader->document, "skin clusters without a joint or a bind matrix", name,
                                "their weights are dropped");
        return true;
    }
    if (snw_fbx_string_is(snw_fbx_child(object->record, "Mode"), 0, "Additive"))
        snw_fbx_unsupported(builder->reader->document, "additive skin clusters", name, "their weights are normalised");
    if (builder->cluster_count == SNW_MAX_BINDS)
        return snw_fbx_fail_limit(file, object->record, "mesh \"%s\" has more than %d clusters", name, SNW_MAX_BINDS);
    cluster *added = SNW_PUSH(file->arena, cluster, builder->clusters, builder->cluster_count);
    if (!added)
        return snw_fbx_fail_memory(file);
    *added = entries;
    return read_bind(builder, object, joint->node) && count_influences(builder, object, &entries);
}

static bool allocate_influences(const skin_builder *builder) {
    snw_arena *arena = builder->reader->file->arena;
    for (int32_t i = 0; i < builder->mesh->part_count && !arena->failed; i++) {
        snw_scene_mesh *part = &builder->mesh->parts[i];
        size_t count = (size_t)part->vertex_count * (size_t)builder->width;
        part->influence_count = builder->width;
        part->joints = SNW_NEW(arena, uint16_t, count);
        part->weights = SNW_NEW(arena, float, count);
        part->binds = SNW_COPY(arena, snw_scene_bind, builder->binds, builder->bind_count);
        part->bind_count = builder->bind_count;
    }
    return snw_fbx_check_memory(builder->reader->file);
}

static void scatter_cluster(const skin_builder *builder, int32_t index) {
    const fbx_mesh *mesh = builder->mesh;
    const cluster *entries = &builder->clusters[index];
    for (int32_t i = 0; i < entries->points.count; i++) {
        int32_t point = weighted_point(mesh, entries, i);
        if (point == SNW_NONE)
            continue;
        size_t influence = (size_t)builder->used[point]++;
        SNW_ASSERT(influence < (size_t)builder->width); // count_influences saw the same entries
        for (int32_t vertex = mesh->last_vertex[point]; vertex != SNW_NONE; vertex = mesh->vertices[vertex].sibling) {
            int32_t part = mesh->vertices[vertex].part;
            size_t at = (size_t)(vertex - mesh->part_starts[part]) * (size_t)builder->width + influence;
            mesh->parts[part].joints[at] = (uint16_t)index;
            mesh->parts[part].weights[at] = (float)snw_fbx_at(&entries->weights, i);
        }
    }
}

static const fbx_object *find_skin(fbx_reader *reader, const fbx_mesh *mesh) {
    const char *name = mesh->node->object->name;
    const fbx_link *link = snw_fbx_next(mesh->geometry->children.first, FBX_SKIN);
    if (!link)
        link = snw_fbx_next(mesh->node->object->children.first, FBX_SKIN);
    if (!link)
        return NULL;
    if (snw_fbx_next(link->next, FBX_SKIN))
        snw_fbx_unsupported(reader->document, "several skins on one mesh", name, "the first is used");
    const fbx_record *method = snw_fbx_child(link->object->record, "SkinningType");
    bool is_partly_dual = snw_fbx_string_is(method, 0, "Blend") && snw_fbx_child(link->object->record, "BlendWeights");
    if (is_partly_dual || snw_fbx_string_is(method, 0, "DualQuaternion"))
        snw_fbx_unsupported(reader->document, "dual quaternion skins", name, "linear skinning is used");
    return link->object;
}

bool snw_fbx_read_skin(fbx_reader *reader, const fbx_mesh *mesh) {
    const fbx_object *skin = find_skin(reader, mesh);
    if (!skin)
        return true;
    if (!snw_fbx_spend_on_use(reader->document, skin))
        return false;
    skin_builder builder = {.reader = reader, .mesh = mesh};
    builder.used = SNW_NEW(reader->file->arena, int32_t, mesh->point_count);
    if (!builder.used)
        return snw_fbx_fail_memory(reader->file);
    FBX_EACH(link, skin->children, FBX_CLUSTER) {
        if (!snw_fbx_spend_on_use(reader->document, link->object) || !read_cluster(&builder, link->object))
            return false;
    }
    if (builder.width == 0)
        return true;
    if (!allocate_influences(&builder))
        return false;
    memset(builder.used, 0, (size_t)mesh->point_count * sizeof *builder.used);
    for (int32_t i = 0; i < builder.cluster_count; i++)
        scatter_cluster(&builder, i);
    return true;
}
