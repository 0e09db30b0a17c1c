#include "io/gltf/writer.h"

#include <string.h>

static void write_attribute(glb_writer *writer, const char *before, const void *items, int32_t count, int32_t width,
                            int32_t type) {
    snw_output_format(&writer->lists[GLB_MESHES], "%s\":%d", before,
                      snw_glb_accessor(writer, items, count, width, type, GLB_VERTICES));
}

// glTF wants each joint once, and weights that sum to 1. The result is stored in sets of four.
static void tidy_vertex(const snw_mesh_desc *mesh, size_t vertex, uint16_t *joints, float *weights) {
    size_t width = (size_t)mesh->influence_count;
    const uint16_t *binds = mesh->binds + vertex * width;
    const float *given = mesh->weights + vertex * width;
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += SNW_MAX(given[i], 0);
    weights[4 * vertex] = sum > 0 ? 0 : 1;
    for (size_t i = 0; i < width && given[i] > 0; i++) {
        size_t first = 0;
        while (binds[first] != binds[i])
            first++;
        size_t slot = (first / 4 * (size_t)mesh->vertex_count + vertex) * 4 + first % 4;
        joints[slot] = binds[i];
        weights[slot] = SNW_MIN(weights[slot] + (float)(given[i] / sum), 1);
    }
}

static void write_influences(glb_writer *writer, const snw_mesh_desc *mesh) {
    size_t count = (size_t)mesh->vertex_count;
    uint16_t *joints = snw_arena_allocate(&writer->arena, count, (size_t)mesh->influence_count * sizeof *joints);
    float *weights = snw_arena_allocate(&writer->arena, count, (size_t)mesh->influence_count * sizeof *weights);
    if (!joints || !weights)
        return;
    for (size_t i = 0; i < count; i++)
        tidy_vertex(mesh, i, joints, weights);
    for (size_t set = 0; set < (size_t)mesh->influence_count / 4; set++) {
        char key[48];
        snw_format(key, sizeof key, ",\"JOINTS_%zu", set);
        write_attribute(writer, key, joints + 4 * set * count, mesh->vertex_count, 4, GLB_SHORT);
        snw_format(key, sizeof key, ",\"WEIGHTS_%zu", set);
        write_attribute(writer, key, weights + 4 * set * count, mesh->vertex_count, 4, GLB_FLOAT);
    }
}

static void write_offsets(glb_writer *writer, const char *before, const snw_morph *morph, const snw_vec3 *offsets,
                          snw_vec3 *dense, int32_t count) {
    memset(dense, 0, (size_t)count * sizeof *dense);
    for (int32_t i = 0; i < morph->count; i++) {
        snw_vec3 *offset = &dense[morph->vertices ? morph->vertices[i] : (uint32_t)i];
        *offset = snw_vec3_add(*offset, offsets[i]);
    }
    write_attribute(writer, before, dense, count, 3, GLB_FLOAT);
}

// Closes the primitive, and adds the mesh's members that describe its targets.
static void write_morphs(glb_writer *writer, const snw_mesh_desc *mesh, snw_vec3 *scratch) {
    snw_output *out = &writer->lists[GLB_MESHES];
    for (int32_t i = 0; i < mesh->morph_count; i++) {
        const snw_morph *morph = &mesh->morphs[i];
        write_offsets(writer, i ? ",{\"POSITION" : ",\"targets\":[{\"POSITION", morph, morph->positions, scratch,
                      mesh->vertex_count);
        if (morph->normals)
            write_offsets(writer, ",\"NORMAL", morph, morph->normals, scratch, mesh->vertex_count);
        snw_output_text(out, "}");
    }
    snw_output_text(out, mesh->morph_count ? "]}]" : "}]");
    for (int32_t i = 0; i < mesh->morph_count; i++) {
        snw_output_text(out, i ? "," : ",\"weights\":[");
        snw_output_floats(out, &writer->skeleton->channels[mesh->morphs[i].channel].rest, 1, "");
    }
    for (int32_t i = 0; i < mesh->morph_count; i++)
        snw_glb_name(out, i ? "," : "],\"extras\":{\"targetNames\":[", mesh->morphs[i].name);
    snw_output_text(out, mesh->morph_count ? "]}" : "");
}

static int32_t write_material(glb_writer *writer, const snw_mesh_desc *mesh) {
    snw_output *out = snw_glb_item(writer, GLB_MATERIALS);
    for (int32_t i = 0; i < 4; i++) {
        snw_output_text(out, i ? "," : "\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"baseColorFactor\":[");
        snw_output_floats(out, &(float){snw_clamp(mesh->color[i], 0, 1)}, 1, "");
    }
    snw_output_text(out, "]");
    if (mesh->texture && mesh->uvs && writer->textures[mesh->texture - 1] != SNW_NONE)
        snw_output_format(out, ",\"baseColorTexture\":{\"index\":%d}", writer->textures[mesh->texture - 1]);
    snw_output_text(out, mesh->color[3] < 1 ? "},\"alphaMode\":\"BLEND\"}" : "}}");
    return writer->counts[GLB_MATERIALS] - 1;
}

void snw_glb_mesh(glb_writer *writer, const snw_mesh_desc *mesh) {
    snw_vec3 *scratch = SNW_NEW(&writer->arena, snw_vec3, mesh->vertex_count);
    if (!scratch)
        return;
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        scratch[i] =
            snw_vec3_length(mesh->normals[i]) > 1e-12f ? snw_vec3_normalize(mesh->normals[i]) : (snw_vec3){0, 1, 0};
    snw_output *out = snw_glb_item(writer, GLB_MESHES);
    snw_glb_name(out, "\"name\":", mesh->name);
    write_attribute(writer, ",\"primitives\":[{\"attributes\":{\"POSITION", mesh->positions, mesh->vertex_count, 3,
                    GLB_FLOAT);
    write_attribute(writer, ",\"NORMAL", scratch, mesh->vertex_count, 3, GLB_FLOAT);
    if (mesh->uvs)
        write_attribute(writer, ",\"TEXCOORD_0", mesh->uvs, mesh->vertex_count, 2, GLB_FLOAT);
    write_influences(writer, mesh);
    snw_output_format(out, "},\"material\":%d", write_material(writer, mesh));
    if (mesh->index_count)
        snw_output_format(out, ",\"indices\":%d",
                          snw_glb_accessor(writer, mesh->indices, mesh->index_count, 1, GLB_INT, GLB_INDICES));
    else
        snw_output_text(out, ",\"mode\":0");
    write_morphs(writer, mesh, scratch);
    snw_output_text(out, "}");
}
