#include "io/fbx/attributes.h"

// The names of an attribute's record and of the arrays in it.
typedef struct attribute_kind {
    const char *record, *values;
    const char *indices; // NULL for one that never has any
    int32_t width;
} attribute_kind;

static const attribute_kind material_kind = {"LayerElementMaterial", "Materials", NULL, 1};
static const attribute_kind normal_kind = {"LayerElementNormal", "Normals", "NormalsIndex", 3};
static const attribute_kind tangent_kind = {"LayerElementTangent", "Tangents", "TangentsIndex", 3};
static const attribute_kind binormal_kind = {"LayerElementBinormal", "Binormals", "BinormalsIndex", 3};
static const attribute_kind color_kind = {"LayerElementColor", "Colors", "ColorIndex", 4};
static const attribute_kind uv_kind = {"LayerElementUV", "UV", "UVIndex", 2};

static bool read_attribute(fbx_file *file, const fbx_mesh *mesh, const fbx_record *record, const attribute_kind *kind,
                           fbx_attribute *out) {
    const fbx_record *mapping = snw_fbx_child(record, "MappingInformationType");
    *out = (fbx_attribute){0};
    if (snw_fbx_string_is(mapping, 0, "ByVertex") || snw_fbx_string_is(mapping, 0, "ByVertice") ||
        snw_fbx_string_is(mapping, 0, "ByControlPoint"))
        out->mapping = FBX_BY_POINT;
    else if (snw_fbx_string_is(mapping, 0, "ByPolygon"))
        out->mapping = FBX_BY_POLYGON;
    else if (snw_fbx_string_is(mapping, 0, "AllSame"))
        out->mapping = FBX_BY_MESH;
    else if (!snw_fbx_string_is(mapping, 0, "ByPolygonVertex"))
        return true;
    if (!snw_fbx_array(file, record, kind->values, &out->values))
        return false;
    bool is_direct =
        !kind->indices || snw_fbx_string_is(snw_fbx_child(record, "ReferenceInformationType"), 0, "Direct");
    if (!is_direct && !snw_fbx_array(file, record, kind->indices, &out->indices))
        return false;
    out->count = out->values.count / kind->width;
    // Some writers say "by point" of indices that they give for every corner.
    int32_t entries = out->indices.count ? out->indices.count : out->count;
    if (out->mapping == FBX_BY_POINT && entries == mesh->corner_count && entries != mesh->point_count)
        out->mapping = FBX_BY_CORNER;
    return true;
}

static bool read_first(fbx_file *file, const fbx_mesh *mesh, const attribute_kind *kind, fbx_attribute *out) {
    return read_attribute(file, mesh, snw_fbx_child(mesh->geometry->record, kind->record), kind, out);
}

bool snw_fbx_read_material_choices(fbx_file *file, const fbx_mesh *mesh, fbx_attribute *out) {
    return read_first(file, mesh, &material_kind, out);
}

int32_t snw_fbx_element_at(const fbx_attribute *attribute, fbx_corner corner) {
    const int32_t choices[] = {[FBX_BY_CORNER] = corner.index,
                               [FBX_BY_POINT] = corner.point,
                               [FBX_BY_POLYGON] = corner.polygon,
                               [FBX_BY_MESH] = 0};
    int32_t index = choices[attribute->mapping];
    if (attribute->indices.count)
        index = index < attribute->indices.count ? snw_fbx_integer_at(&attribute->indices, index) : SNW_NONE;
    return index >= 0 && index < attribute->count ? index : SNW_NONE;
}

bool snw_fbx_read_shading(fbx_reader *reader, fbx_mesh *mesh, fbx_shading *out) {
    fbx_file *file = reader->file;
    *out = (fbx_shading){0};
    for (const fbx_record *record = mesh->geometry->record->child; record; record = record->next) {
        if (!snw_fbx_is(record, uv_kind.record))
            continue;
        if (out->uv_set_count == SNW_MAX_UV_SETS) {
            snw_scene_leave_out(file->import, reader->scene, "sets of texture coordinates past the limit",
                                mesh->node->object->name);
            break;
        }
        if (!read_attribute(file, mesh, record, &uv_kind, &out->uv_sets[out->uv_set_count]))
            return false;
        if (out->uv_sets[out->uv_set_count].count > 0)
            mesh->uv_set_names[out->uv_set_count++] = snw_fbx_text(file, snw_fbx_child(record, "Name"), 0);
    }
    mesh->uv_set_count = out->uv_set_count;
    return read_first(file, mesh, &normal_kind, &out->normals) && read_first(file, mesh, &color_kind, &out->colors) &&
           read_first(file, mesh, &tangent_kind, &out->tangents) &&
           read_first(file, mesh, &binormal_kind, &out->binormals);
}

void snw_fbx_allocate_shading(snw_arena *arena, const fbx_shading *shading, int32_t count, snw_scene_mesh *vertices) {
    if (shading->normals.count)
        vertices->normals = SNW_NEW(arena, snw_vec3, count);
    if (shading->normals.count && shading->tangents.count)
        vertices->tangents = snw_arena_allocate(arena, (size_t)count, sizeof(float[4]));
    if (shading->colors.count)
        vertices->colors = snw_arena_allocate(arena, (size_t)count, sizeof(float[4]));
    vertices->uv_set_count = shading->uv_set_count;
    for (int32_t i = 0; i < shading->uv_set_count; i++)
        vertices->uv_sets[i] = snw_arena_allocate(arena, (size_t)count, sizeof(float[2]));
}

// Exporters leave NaN in the normals and UVs of degenerate polygons.
static float usable(double value) {
    return fabs(value) <= SNW_MAX_MAGNITUDE ? (float)value : 0;
}

static snw_vec3 vector_at(const fbx_attribute *attribute, fbx_corner corner) {
    int32_t element = snw_fbx_element_at(attribute, corner);
    if (element == SNW_NONE)
        return snw_vec3_make(0, 0, 0);
    snw_vec3 v = snw_fbx_vec3_at(&attribute->values, element);
    return snw_vec3_make(usable(v.x), usable(v.y), usable(v.z));
}

static void write_uv(const fbx_attribute *set, fbx_corner corner, float uv[2]) {
    int32_t element = snw_fbx_element_at(set, corner);
    if (element == SNW_NONE) {
        uv[0] = 0;
        uv[1] = 0;
    } else {
        uv[0] = usable(snw_fbx_at(&set->values, 2 * element));
        uv[1] = 1 - usable(snw_fbx_at(&set->values, 2 * element + 1)); // FBX counts from the bottom
    }
}

static void write_tangent(const fbx_shading *shading, fbx_corner corner, snw_vec3 normal, float out[4]) {
    snw_vec3 tangent = vector_at(&shading->tangents, corner);
    bool is_mirrored = snw_vec3_dot(snw_vec3_cross(normal, tangent), vector_at(&shading->binormals, corner)) < 0;
    memcpy(out, &tangent, sizeof tangent);
    out[3] = is_mirrored ? -1 : 1;
}

static float linear_from_srgb(float value) {
    return value <= 0.04045f ? value / 12.92f : (float)pow((value + 0.055) / 1.055, 2.4);
}

static void write_color(const fbx_attribute *colors, fbx_corner corner, float out[4]) {
    int32_t element = snw_fbx_element_at(colors, corner);
    for (int32_t i = 0; i < 4; i++) {
        float value = element == SNW_NONE ? 1 : snw_clamp(usable(snw_fbx_at(&colors->values, 4 * element + i)), 0, 1);
        out[i] = i < 3 ? linear_from_srgb(value) : value;
    }
}

void snw_fbx_shade_vertex(const fbx_shading *shading, fbx_corner corner, const snw_scene_mesh *vertices,
                          size_t vertex) {
    if (vertices->normals)
        vertices->normals[vertex] = vector_at(&shading->normals, corner);
    if (vertices->normals && vertices->tangents)
        write_tangent(shading, corner, vertices->normals[vertex], vertices->tangents + 4 * vertex);
    if (vertices->colors)
        write_color(&shading->colors, corner, vertices->colors + 4 * vertex);
    for (int32_t i = 0; i < vertices->uv_set_count; i++)
        write_uv(&shading->uv_sets[i], corner, vertices->uv_sets[i] + 2 * vertex);
}

// `values` may be NULL.
static bool are_equal(const float *values, size_t width, size_t a, size_t b) {
    for (size_t i = 0; values && i < width; i++)
        if (values[a * width + i] != values[b * width + i])
            return false;
    return true;
}

bool snw_fbx_shade_alike(const snw_scene_mesh *vertices, size_t a, size_t b) {
    for (int32_t i = 0; i < vertices->uv_set_count; i++)
        if (!are_equal(vertices->uv_sets[i], 2, a, b))
            return false;
    return are_equal((const float *)vertices->normals, 3, a, b) && are_equal(vertices->tangents, 4, a, b) &&
           are_equal(vertices->colors, 4, a, b);
}
