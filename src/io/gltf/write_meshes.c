// Each mesh of the model becomes a glTF mesh of one primitive, with a material of its own.
#include "io/gltf/writer.h"

#include <string.h>

typedef struct mesh_builder {
    glb_writer *writer;
    const snw_mesh_desc *mesh;
    snw_vec3 *vectors; // scratch, one for each vertex
} mesh_builder;

static void add_attribute(const mesh_builder *builder, json_t *attributes, const char *name, const void *items,
                          int32_t width, gltf_component component) {
    glb_elements elements = {.items = items,
                             .count = builder->mesh->vertex_count,
                             .width = width,
                             .component = component,
                             .target = GLB_VERTICES};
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

static json_t *make_attributes(const mesh_builder *builder) {
    const snw_mesh_desc *mesh = builder->mesh;
    json_t *attributes = json_object();
    add_attribute(builder, attributes, "POSITION", mesh->positions, 3, GLTF_FLOAT);
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        builder->vectors[i] = unit_normal(mesh->normals[i]);
    add_attribute(builder, attributes, "NORMAL", builder->vectors, 3, GLTF_FLOAT);
    if (mesh->uvs)
        add_attribute(builder, attributes, "TEXCOORD_0", mesh->uvs, 2, GLTF_FLOAT);
    add_influences(builder, attributes);
    return attributes;
}

// A morph lists only the vertices that it moves. This gives an offset for every vertex, until the next call.
static const snw_vec3 *dense_offsets(const mesh_builder *builder, const snw_morph *morph, const snw_vec3 *offsets) {
    snw_vec3 *dense = builder->vectors;
    memset(dense, 0, (size_t)builder->mesh->vertex_count * sizeof *dense);
    for (int32_t i = 0; i < morph->count; i++) {
        uint32_t vertex = morph->vertices ? morph->vertices[i] : (uint32_t)i;
        dense[vertex] = snw_vec3_add(dense[vertex], offsets[i]);
    }
    return dense;
}

static json_t *make_morph_target(const mesh_builder *builder, const snw_morph *morph) {
    json_t *target = json_object();
    add_attribute(builder, target, "POSITION", dense_offsets(builder, morph, morph->positions), 3, GLTF_FLOAT);
    if (morph->normals)
        add_attribute(builder, target, "NORMAL", dense_offsets(builder, morph, morph->normals), 3, GLTF_FLOAT);
    return target;
}

static int32_t texture_of(const glb_writer *writer, const snw_mesh_desc *mesh) {
    if (!mesh->texture || !mesh->uvs)
        return SNW_NONE;
    return writer->textures[mesh->texture - 1];
}

static int32_t add_material(glb_writer *writer, const snw_mesh_desc *mesh) {
    float color[4];
    for (int32_t i = 0; i < 4; i++)
        color[i] = snw_clamp(mesh->color[i], 0, 1);
    json_t *shading = json_pack("{s:i, s:o}", "metallicFactor", 0, "baseColorFactor", snw_glb_floats(color, 4));
    int32_t texture = texture_of(writer, mesh);
    if (texture != SNW_NONE)
        snw_glb_set(writer, shading, "baseColorTexture", json_pack("{s:i}", "index", texture));
    json_t *material = json_pack("{s:o}", "pbrMetallicRoughness", shading);
    if (mesh->color[3] < 1)
        snw_glb_set(writer, material, "alphaMode", json_string("BLEND"));
    return snw_glb_append(writer, writer->root, "materials", material);
}

static json_t *make_primitive(const mesh_builder *builder) {
    glb_writer *writer = builder->writer;
    const snw_mesh_desc *mesh = builder->mesh;
    json_t *primitive = json_object();
    snw_glb_set(writer, primitive, "attributes", make_attributes(builder));
    snw_glb_set(writer, primitive, "material", json_integer(add_material(writer, mesh)));
    if (mesh->index_count > 0) {
        glb_elements indices = {.items = mesh->indices,
                                .count = mesh->index_count,
                                .width = 1,
                                .component = GLTF_UNSIGNED_INT,
                                .target = GLB_INDICES};
        snw_glb_set(writer, primitive, "indices", json_integer(snw_glb_add_accessor(writer, indices)));
    } else {
        snw_glb_set(writer, primitive, "mode", json_integer(GLTF_POINTS));
    }
    for (int32_t i = 0; i < mesh->morph_count; i++)
        snw_glb_append(writer, primitive, "targets", make_morph_target(builder, &mesh->morphs[i]));
    return primitive;
}

// glTF has no place for the names of morph targets. By common practice they go in the mesh's extras.
static void describe_morphs(glb_writer *writer, const snw_mesh_desc *mesh, json_t *object) {
    json_t *extras = json_object();
    for (int32_t i = 0; i < mesh->morph_count; i++) {
        const snw_morph *morph = &mesh->morphs[i];
        snw_glb_append(writer, object, "weights", json_real(writer->skeleton->channels[morph->channel].rest));
        snw_glb_append(writer, extras, "targetNames", snw_glb_name(writer, morph->name));
    }
    snw_glb_set(writer, object, "extras", extras);
}

void snw_glb_write_mesh(glb_writer *writer, const snw_mesh_desc *mesh) {
    mesh_builder builder = {
        .writer = writer, .mesh = mesh, .vectors = SNW_NEW(&writer->arena, snw_vec3, mesh->vertex_count)};
    if (!builder.vectors)
        return;
    json_t *object = json_pack("{s:o}", "name", snw_glb_name(writer, mesh->name));
    snw_glb_append(writer, object, "primitives", make_primitive(&builder));
    if (mesh->morph_count > 0)
        describe_morphs(writer, mesh, object);
    snw_glb_append(writer, writer->root, "meshes", object);
}
