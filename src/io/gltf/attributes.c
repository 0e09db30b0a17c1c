// The attributes of a primitive that only shade it. One that is malformed is left out, with a warning.
#include "io/gltf/reader.h"

#include <string.h>

// As its accessor says, if that is a vector.
static int32_t stored_width(gltf_reader *reader, gltf_value reference, int32_t usual) {
    gltf_value accessor = snw_gltf_follow(reader, reference, &reader->accessors);
    const char *type = snw_gltf_string(reader, &accessor, "type", "");
    for (int32_t width = 2; width <= 4; width++)
        if (strcmp(type, snw_gltf_type_name(width)) == 0)
            return width;
    return usual;
}

// Components are dropped, or added as 1, which suits a colour's alpha and a tangent's sign.
static float *change_width(gltf_reader *reader, const float *in, int32_t count, size_t from, size_t to) {
    float *out = snw_gltf_allocate(reader, (size_t)count, to * sizeof *out);
    for (size_t v = 0; out && v < (size_t)count; v++)
        for (size_t i = 0; i < to; i++)
            out[v * to + i] = i < from ? in[v * from + i] : 1;
    return out;
}

float *snw_gltf_read_shading(gltf_reader *reader, gltf_value reference, int32_t width, int32_t count) {
    if (!reference.json || reader->failed)
        return NULL;
    int32_t stored = SNW_MAX(stored_width(reader, reference, width), SNW_MIN(width, 3));
    float *values = snw_gltf_read_floats(reader, reference, stored, &count);
    if (values && stored != width)
        values = change_width(reader, values, count, (size_t)stored, (size_t)width);
    snw_gltf_forgive(reader);
    return values;
}

// A set that the file skips is all zeros.
static void read_uv_sets(gltf_reader *reader, const gltf_value *attributes, snw_scene_mesh *mesh) {
    char key[32];
    for (int32_t set = 0; set < SNW_MAX_UV_SETS; set++) {
        snw_format(key, sizeof key, "TEXCOORD_%d", set);
        mesh->uv_sets[set] = snw_gltf_read_shading(reader, snw_gltf_member(attributes, key), 2, mesh->vertex_count);
        if (mesh->uv_sets[set])
            mesh->uv_set_count = set + 1;
    }
    for (int32_t set = 0; set < mesh->uv_set_count; set++)
        if (!mesh->uv_sets[set])
            mesh->uv_sets[set] = snw_gltf_allocate(reader, (size_t)mesh->vertex_count, sizeof(float[2]));
    snw_format(key, sizeof key, "TEXCOORD_%d", SNW_MAX_UV_SETS);
    if (snw_gltf_member(attributes, key).json)
        snw_scene_leave_out(reader->import, reader->scene, "sets of texture coordinates past the limit", mesh->name);
}

void snw_gltf_read_attributes(gltf_reader *reader, const gltf_value *attributes, snw_scene_mesh *mesh) {
    int32_t count = mesh->vertex_count;
    mesh->normals = (snw_vec3 *)snw_gltf_read_shading(reader, snw_gltf_member(attributes, "NORMAL"), 3, count);
    mesh->tangents = snw_gltf_read_shading(reader, snw_gltf_member(attributes, "TANGENT"), 4, count);
    mesh->colors = snw_gltf_read_shading(reader, snw_gltf_member(attributes, "COLOR_0"), 4, count);
    read_uv_sets(reader, attributes, mesh);
    if (snw_gltf_member(attributes, "COLOR_1").json)
        snw_scene_leave_out(reader->import, reader->scene, "further sets of vertex colours", mesh->name);
}
