// The meshes of the model that are on one node become one glTF mesh, with a primitive for each.
#include "asset/mesh.h"
#include "core/geometry.h"
#include "io/gltf/writer.h"

#include <string.h>

typedef struct mesh_builder {
    glb_writer *writer;
    bool is_rigid;    // the node alone moves it, so it needs no skin
    bool is_mirrored; // by the node, which makes glTF's triangles wind the other way
    // Every primitive has a morph target for each of these channels.
    int32_t *channels;
    const char **morph_names;
    int32_t channel_count;
    // The primitive in the making.
    const snw_mesh_desc *mesh;
    snw_vec3 *vectors; // scratch, one for each vertex
} mesh_builder;

static void add_attribute(const mesh_builder *builder, json_t *attributes, const char *name, const void *items,
                          int32_t width, gltf_component component) {
    glb_elements elements = {.items = items,
                             .count = builder->mesh->vertex_count,
                             .width = width,
                             .component = component,
                             .target = GLB_VERTICES,
                             .has_bounds = strcmp(name, "POSITION") == 0};
    snw_glb_set(builder->writer, attributes, name, json_integer(snw_glb_add_accessor(builder->writer, elements)));
}

// Where one influence of a vertex is written: each set has an array of its own, and the arrays lie back to back.
static size_t influence_position(const snw_mesh_desc *mesh, size_t vertex, size_t influence) {
    size_t set = influence / GLTF_INFLUENCES_PER_SET;
    size_t element = set * (size_t)mesh->vertex_count + vertex;
    return element * GLTF_INFLUENCES_PER_SET + influence % GLTF_INFLUENCES_PER_SET;
}

// glTF wants each joint once, and weights that sum to 1. A mesh's weights come heaviest first.
static void tidy_vertex(const snw_mesh_desc *mesh, size_t vertex, uint16_t *joints, float *weights) {
    size_t width = (size_t)mesh->influence_count;
    const uint16_t *binds = mesh->binds + vertex * width;
    const float *given = mesh->weights + vertex * width;
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += SNW_MAX(given[i], 0);
    if (sum == 0)
        weights[influence_position(mesh, vertex, 0)] = 1;
    for (size_t i = 0; i < width && given[i] > 0; i++) {
        size_t first_use = 0;
        while (binds[first_use] != binds[i])
            first_use++;
        size_t at = influence_position(mesh, vertex, first_use);
        joints[at] = binds[i];
        weights[at] = SNW_MIN(weights[at] + (float)(given[i] / sum), 1);
    }
}

static void add_influences(const mesh_builder *builder, json_t *attributes) {
    const snw_mesh_desc *mesh = builder->mesh;
    snw_arena *arena = &builder->writer->arena;
    size_t count = (size_t)mesh->vertex_count, width = (size_t)mesh->influence_count;
    SNW_ASSERT(width % GLTF_INFLUENCES_PER_SET == 0); // snw_mesh_create pads them
    uint16_t *joints = snw_arena_allocate(arena, count, width * sizeof *joints);
    float *weights = snw_arena_allocate(arena, count, width * sizeof *weights);
    if (!joints || !weights)
        return;
    for (size_t i = 0; i < count; i++)
        tidy_vertex(mesh, i, joints, weights);
    for (size_t set = 0; set < width / GLTF_INFLUENCES_PER_SET; set++) {
        size_t start = influence_position(mesh, 0, set * GLTF_INFLUENCES_PER_SET);
        char name[48];
        snw_format(name, sizeof name, "JOINTS_%zu", set);
        add_attribute(builder, attributes, name, joints + start, GLTF_INFLUENCES_PER_SET, GLTF_UNSIGNED_SHORT);
        snw_format(name, sizeof name, "WEIGHTS_%zu", set);
        add_attribute(builder, attributes, name, weights + start, GLTF_INFLUENCES_PER_SET, GLTF_FLOAT);
    }
}

// glTF allows no normal of another length, even on a degenerate triangle.
static snw_vec3 unit_normal(snw_vec3 normal) {
    return snw_vec3_length(normal) > 1e-12f ? snw_vec3_normalize(normal) : snw_vec3_make(0, 1, 0);
}

// glTF wants tangents of unit length, signs of 1 or -1, and colours from 0 to 1.
static void add_tangents_and_colors(const mesh_builder *builder, json_t *attributes) {
    const snw_mesh_desc *mesh = builder->mesh;
    size_t count = 4 * (size_t)mesh->vertex_count;
    float *tidy = mesh->tangents || mesh->colors ? SNW_NEW(&builder->writer->arena, float, count) : NULL;
    if (tidy && mesh->tangents) {
        for (size_t i = 0; i < count; i += 4) {
            snw_vec3 direction =
                unit_normal(snw_vec3_make(mesh->tangents[i], mesh->tangents[i + 1], mesh->tangents[i + 2]));
            memcpy(tidy + i, &direction, sizeof direction);
            tidy[i + 3] = mesh->tangents[i + 3] < 0 ? -1 : 1;
        }
        add_attribute(builder, attributes, "TANGENT", tidy, 4, GLTF_FLOAT);
    }
    if (tidy && mesh->colors) {
        for (size_t i = 0; i < count; i++)
            tidy[i] = snw_clamp(mesh->colors[i], 0, 1);
        add_attribute(builder, attributes, "COLOR_0", tidy, 4, GLTF_FLOAT);
    }
}

static json_t *make_attributes(const mesh_builder *builder) {
    const snw_mesh_desc *mesh = builder->mesh;
    json_t *attributes = json_object();
    add_attribute(builder, attributes, "POSITION", mesh->positions, 3, GLTF_FLOAT);
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        builder->vectors[i] = unit_normal(mesh->normals[i]);
    add_attribute(builder, attributes, "NORMAL", builder->vectors, 3, GLTF_FLOAT);
    add_tangents_and_colors(builder, attributes);
    for (int32_t i = 0; i < mesh->uv_set_count; i++) {
        char name[32];
        snw_format(name, sizeof name, "TEXCOORD_%d", i);
        add_attribute(builder, attributes, name, mesh->uv_sets[i], 2, GLTF_FLOAT);
    }
    if (!builder->is_rigid)
        add_influences(builder, attributes);
    return attributes;
}

// Of all the mesh's morphs that follow a channel.
static int32_t add_morph_offsets(const mesh_builder *builder, int32_t channel, bool of_normals) {
    const snw_mesh_desc *mesh = builder->mesh;
    snw_vec3 *dense = builder->vectors;
    memset(dense, 0, (size_t)mesh->vertex_count * sizeof *dense);
    for (int32_t m = 0; m < mesh->morph_count; m++) {
        const snw_morph *morph = &mesh->morphs[m];
        const snw_vec3 *offsets = of_normals ? morph->normals : morph->positions;
        for (uint32_t i = 0; morph->channel == channel && offsets && i < (uint32_t)morph->count; i++)
            dense[snw_morph_vertex(morph, i)] = snw_vec3_add(dense[snw_morph_vertex(morph, i)], offsets[i]);
    }
    return snw_glb_add_offsets(builder->writer, dense, mesh->vertex_count);
}

// Some players need every target to have the same attributes.
static void add_morph_targets(const mesh_builder *builder, json_t *primitive) {
    bool moves_normals = false;
    for (int32_t m = 0; m < builder->mesh->morph_count; m++)
        moves_normals |= builder->mesh->morphs[m].normals != NULL;
    for (int32_t i = 0; i < builder->channel_count; i++) {
        json_t *target = json_pack("{s:i}", "POSITION", add_morph_offsets(builder, builder->channels[i], false));
        if (moves_normals)
            snw_glb_set(builder->writer, target, "NORMAL",
                        json_integer(add_morph_offsets(builder, builder->channels[i], true)));
        snw_glb_append(builder->writer, primitive, "targets", target);
    }
}

static int32_t add_indices(const mesh_builder *builder) {
    const snw_mesh_desc *mesh = builder->mesh;
    bool is_short = mesh->vertex_count <= UINT16_MAX; // as the largest index is reserved
    gltf_component component = is_short ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT;
    void *items =
        snw_arena_allocate(&builder->writer->arena, (size_t)mesh->index_count, snw_gltf_component_size(component));
    if (!items)
        return 0;
    const int32_t mirrored_step[3] = {0, 1, -1};
    for (int32_t i = 0; i < mesh->index_count; i++) {
        uint32_t vertex = mesh->indices[builder->is_mirrored ? i + mirrored_step[i % 3] : i];
        if (is_short)
            ((uint16_t *)items)[i] = (uint16_t)vertex;
        else
            ((uint32_t *)items)[i] = vertex;
    }
    return snw_glb_add_accessor(
        builder->writer,
        (glb_elements){
            .items = items, .count = mesh->index_count, .width = 1, .component = component, .target = GLB_INDICES});
}

// `owner` is the primitive whose vertices it shares, or NULL.
static json_t *make_primitive(mesh_builder *builder, const snw_mesh_desc *mesh, const json_t *owner) {
    glb_writer *writer = builder->writer;
    builder->mesh = mesh;
    json_t *primitive = json_object();
    if (owner) {
        snw_glb_set(writer, primitive, "attributes", json_incref(json_object_get(owner, "attributes")));
        if (builder->channel_count > 0)
            snw_glb_set(writer, primitive, "targets", json_incref(json_object_get(owner, "targets")));
    } else {
        builder->vectors = SNW_NEW(&writer->arena, snw_vec3, mesh->vertex_count);
        if (!builder->vectors)
            return primitive;
        snw_glb_set(writer, primitive, "attributes", make_attributes(builder));
        add_morph_targets(builder, primitive);
    }
    snw_glb_set(writer, primitive, "material", json_integer(snw_glb_write_material(writer, mesh)));
    if (mesh->index_count > 0)
        snw_glb_set(writer, primitive, "indices", json_integer(add_indices(builder)));
    else
        snw_glb_set(writer, primitive, "mode", json_integer(GLTF_POINTS));
    return primitive;
}

// In the skeleton's order, which is the one that they were read in.
static void list_channels(mesh_builder *builder, const snw_mesh *const *meshes, int32_t count) {
    snw_arena *arena = &builder->writer->arena;
    int32_t low = INT32_MAX, high = SNW_NONE;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t m = 0; m < meshes[i]->data.morph_count; m++) {
            low = SNW_MIN(low, meshes[i]->data.morphs[m].channel);
            high = SNW_MAX(high, meshes[i]->data.morphs[m].channel);
        }
    }
    if (high == SNW_NONE)
        return;
    const char **names = SNW_NEW(arena, const char *, high - low + 1);
    builder->channels = SNW_NEW(arena, int32_t, high - low + 1);
    if (!names || !builder->channels)
        return;
    for (int32_t i = 0; i < count; i++)
        for (int32_t m = 0; m < meshes[i]->data.morph_count; m++)
            names[meshes[i]->data.morphs[m].channel - low] = meshes[i]->data.morphs[m].name;
    for (int32_t channel = low; channel <= high; channel++) {
        if (!names[channel - low])
            continue;
        names[builder->channel_count] = names[channel - low];
        builder->channels[builder->channel_count++] = channel;
    }
    builder->morph_names = names;
}

// glTF has no place for the names of morph targets. By common practice they go in the mesh's extras.
static void describe_morphs(const mesh_builder *builder, json_t *object, int32_t node) {
    glb_writer *writer = builder->writer;
    json_t *extras = snw_glb_member(writer, object, "extras");
    for (int32_t i = 0; i < builder->channel_count; i++) {
        snw_glb_append(writer, object, "weights", json_real(writer->skeleton->channels[builder->channels[i]].rest));
        snw_glb_append(writer, extras, "targetNames", snw_glb_name(writer, builder->morph_names[i]));
    }
    glb_floats *added = SNW_PUSH(&writer->arena, glb_floats, writer->floats, writer->float_count);
    if (added)
        *added = (glb_floats){.node = node, .channels = builder->channels, .count = builder->channel_count};
}

static bool follows_only(const glb_writer *writer, const snw_mesh_desc *mesh, int32_t joint) {
    const snw_bind *bind = &writer->skeleton->binds[mesh->binds[0]];
    const snw_matrix identity = snw_matrix_identity();
    for (int32_t i = 0; i < 12; i++)
        if (bind->inverse_bind.m[i / 4][i % 4] != identity.m[i / 4][i % 4])
            return false;
    size_t width = (size_t)mesh->influence_count;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * width; i += width)
        if (mesh->binds[i] != mesh->binds[0] || mesh->weights[i] != 1 || mesh->weights[i + 1] != 0)
            return false;
    return bind->joint == joint;
}

bool snw_glb_write_mesh(glb_writer *writer, const snw_mesh *const *meshes, int32_t count, int32_t node) {
    bool is_joint = node < writer->skeleton->joint_count;
    mesh_builder builder = {.writer = writer, .is_rigid = true, .is_mirrored = is_joint && writer->mirrors[node]};
    for (int32_t i = 0; i < count; i++)
        builder.is_rigid &= follows_only(writer, &meshes[i]->data, node);
    list_channels(&builder, meshes, count);
    json_t *object = json_pack("{s:o}", "name", snw_glb_name(writer, meshes[0]->data.name));
    for (int32_t i = 0; i < count && !writer->arena.failed; i++) {
        int32_t owner = snw_find_earlier_mesh(meshes, i, meshes[i]->data.shares);
        const json_t *shared =
            owner == SNW_NONE ? NULL : json_array_get(json_object_get(object, "primitives"), (size_t)owner);
        snw_glb_append(writer, object, "primitives", make_primitive(&builder, &meshes[i]->data, shared));
    }
    if (builder.channel_count > 0)
        describe_morphs(&builder, object, node);
    int32_t index = snw_glb_append(writer, writer->root, "meshes", object);
    snw_glb_set(writer, snw_glb_node(writer, node), "mesh", json_integer(index));
    if (!builder.is_rigid)
        snw_glb_set(writer, snw_glb_node(writer, node), "skin", json_integer(0));
    return !builder.is_rigid;
}
