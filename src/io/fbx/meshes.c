// Polygons with attributes on their corners become indexed triangles, one mesh for each material.
//
// The file has *points*, which are only positions, and polygons that list a point for each *corner*. A normal or a UV
// may belong to a corner, a point, a polygon or the whole mesh. The scene has *vertices*, which carry all three, in one
// *part* for each material. So each corner becomes a vertex, unless an earlier corner of the same point and part had
// the same attributes. The vertices of a point stay linked, since skins and shapes are given by point.
#include "io/fbx/attributes.h"

#include "core/geometry.h"

// A pole of a sphere can have thousands of vertices. Searching only the newest keeps welding linear.
enum { LONGEST_WELD_SEARCH = 32 };

typedef struct polygon {
    int32_t start, count;
    int32_t next; // of the same material, or SNW_NONE
} polygon;

// The polygons that have one material, as a list.
typedef struct material_polygons {
    fbx_object *material; // or NULL
    int32_t first_polygon, last_polygon;
} material_polygons;

typedef struct mesh_builder {
    fbx_reader *reader;
    fbx_mesh mesh;
    int32_t *corners; // the point of each
    polygon *polygons;
    int32_t polygon_count, largest_polygon, triangle_count;
    material_polygons *materials;
    int32_t material_count;
    fbx_shading shading;
    // Scratch for one polygon.
    fbx_triangulator triangulator;
    int32_t *triangles, *polygon_vertices;
    // Every part's arrays, back to back.
    snw_scene_mesh all;
} mesh_builder;

static bool read_points(mesh_builder *builder) {
    fbx_file *file = builder->reader->file;
    fbx_mesh *mesh = &builder->mesh;
    fbx_array numbers;
    if (!snw_fbx_array(file, mesh->geometry->record, "Vertices", &numbers))
        return false;
    mesh->point_count = numbers.count / 3;
    if (mesh->point_count > SNW_MAX_VERTICES)
        return snw_fbx_fail_limit(file, mesh->geometry->record, "mesh \"%s\" has %d vertices; the limit is %d",
                                  mesh->node->object->name, mesh->point_count, SNW_MAX_VERTICES);
    mesh->points = SNW_NEW(file->arena, snw_vec3, mesh->point_count);
    mesh->last_vertex = SNW_NEW(file->arena, int32_t, mesh->point_count);
    if (!mesh->points || !mesh->last_vertex)
        return snw_fbx_fail_memory(file);
    for (int32_t i = 0; i < mesh->point_count; i++) {
        mesh->points[i] = snw_fbx_vec3_at(&numbers, i);
        mesh->last_vertex[i] = SNW_NONE;
    }
    return true;
}

static bool read_polygons(mesh_builder *builder) {
    fbx_file *file = builder->reader->file;
    const fbx_record *record = builder->mesh.geometry->record;
    const char *name = builder->mesh.node->object->name;
    fbx_array indices;
    if (!snw_fbx_array(file, record, "PolygonVertexIndex", &indices))
        return false;
    if (indices.count > 6 * SNW_MAX_VERTICES)
        return snw_fbx_fail_limit(file, record, "mesh \"%s\" has %d corners", name, indices.count);
    int32_t ends = 1; // the last polygon may lack its mark
    for (int32_t i = 0; i < indices.count; i++)
        ends += snw_fbx_integer_at(&indices, i) < 0;
    builder->mesh.corner_count = indices.count;
    builder->corners = SNW_NEW(file->arena, int32_t, indices.count);
    builder->polygons = SNW_NEW(file->arena, polygon, ends);
    if (!builder->corners || !builder->polygons)
        return snw_fbx_fail_memory(file);
    for (int32_t i = 0, start = 0; i < indices.count; i++) {
        // A polygon's last corner has its bits flipped.
        int32_t index = snw_fbx_integer_at(&indices, i);
        builder->corners[i] = index < 0 ? ~index : index;
        if (builder->corners[i] >= builder->mesh.point_count)
            return snw_fbx_fail(file, record, "a polygon of mesh \"%s\" uses vertex %d, but there are %d", name,
                                builder->corners[i], builder->mesh.point_count);
        bool ends_polygon = index < 0 || i + 1 == indices.count;
        if (!ends_polygon)
            continue;
        int32_t count = i + 1 - start;
        builder->polygons[builder->polygon_count++] = (polygon){.start = start, .count = count, .next = SNW_NONE};
        builder->largest_polygon = SNW_MAX(builder->largest_polygon, count);
        builder->triangle_count += SNW_MAX(count - 2, 0);
        start = i + 1;
    }
    return true;
}

static bool add_material(mesh_builder *builder, fbx_object *material) {
    material_polygons *list =
        SNW_PUSH(builder->reader->file->arena, material_polygons, builder->materials, builder->material_count);
    if (!list)
        return snw_fbx_fail_memory(builder->reader->file);
    *list = (material_polygons){.material = material, .first_polygon = SNW_NONE, .last_polygon = SNW_NONE};
    return true;
}

// The first material serves a polygon that names none, or one that the node does not have.
static int32_t material_of(const mesh_builder *builder, const fbx_attribute *choices, int32_t face) {
    int32_t corner = builder->polygons[face].start;
    int32_t element =
        snw_fbx_element_at(choices, (fbx_corner){.index = corner, .point = builder->corners[corner], .polygon = face});
    if (element == SNW_NONE)
        return 0;
    int32_t material = snw_fbx_integer_at(&choices->values, element);
    return material >= 0 && material < builder->material_count ? material : 0;
}

static bool group_by_material(mesh_builder *builder) {
    FBX_EACH(link, builder->mesh.node->object->children, FBX_MATERIAL) {
        if (!add_material(builder, link->object))
            return false;
    }
    if (builder->material_count == 0 && !add_material(builder, NULL))
        return false;
    fbx_attribute choices;
    if (!snw_fbx_read_material_choices(builder->reader->file, &builder->mesh, &choices))
        return false;
    for (int32_t i = 0; i < builder->polygon_count; i++) {
        if (builder->polygons[i].count < 3)
            continue;
        material_polygons *list = &builder->materials[material_of(builder, &choices, i)];
        if (list->last_polygon == SNW_NONE)
            list->first_polygon = i;
        else
            builder->polygons[list->last_polygon].next = i;
        list->last_polygon = i;
    }
    return true;
}

// Spending ahead refuses large polygons before the work, and not after it.
static int64_t usual_steps(int64_t corners) {
    return corners * SNW_MIN(corners / 2, FBX_STEPS_PER_CORNER);
}

static bool allocate_parts(mesh_builder *builder) {
    for (int32_t i = 0; i < builder->polygon_count; i++)
        if (!snw_fbx_spend(builder->reader->document, usual_steps(builder->polygons[i].count)))
            return false;
    snw_arena *arena = builder->reader->file->arena;
    int32_t most = builder->mesh.corner_count, largest = builder->largest_polygon;
    builder->mesh.vertices = SNW_NEW(arena, fbx_vertex, most);
    builder->mesh.parts = SNW_NEW(arena, snw_scene_mesh, builder->material_count);
    builder->mesh.part_starts = SNW_NEW(arena, int32_t, builder->material_count);
    builder->all.positions = SNW_NEW(arena, snw_vec3, most);
    snw_fbx_allocate_shading(arena, &builder->shading, most, &builder->all);
    builder->all.indices = SNW_NEW(arena, uint32_t, 3 * builder->triangle_count);
    builder->triangulator.corners = SNW_NEW(arena, snw_vec3, largest);
    builder->triangulator.next = SNW_NEW(arena, int32_t, largest);
    builder->triangulator.previous = SNW_NEW(arena, int32_t, largest);
    builder->triangles = SNW_NEW(arena, int32_t, 3 * largest);
    builder->polygon_vertices = SNW_NEW(arena, int32_t, largest);
    return snw_fbx_check_memory(builder->reader->file);
}

// The vertex for a corner. It is written just past the last one, and kept only if the part has no equal one.
static int32_t weld(mesh_builder *builder, int32_t corner, int32_t face) {
    fbx_mesh *mesh = &builder->mesh;
    int32_t point = builder->corners[corner];
    int32_t part = mesh->part_count;
    int32_t fresh = mesh->vertex_count;
    SNW_ASSERT(fresh < builder->mesh.corner_count); // there is room for a vertex for every corner
    snw_fbx_shade_vertex(&builder->shading, (fbx_corner){.index = corner, .point = point, .polygon = face},
                         &builder->all, (size_t)fresh);
    int32_t other = mesh->last_vertex[point];
    for (int32_t i = 0; i < LONGEST_WELD_SEARCH && other >= mesh->part_starts[part]; i++) {
        if (snw_fbx_shade_alike(&builder->all, (size_t)fresh, (size_t)other))
            return other;
        other = mesh->vertices[other].sibling;
    }
    builder->all.positions[fresh] = mesh->points[point];
    mesh->vertices[fresh] = (fbx_vertex){.point = point, .part = part, .sibling = mesh->last_vertex[point]};
    mesh->last_vertex[point] = fresh;
    mesh->vertex_count++;
    return fresh;
}

static bool add_polygon(mesh_builder *builder, int32_t index) {
    const polygon *face = &builder->polygons[index];
    int32_t first = builder->mesh.part_starts[builder->mesh.part_count];
    for (int32_t i = 0; i < face->count; i++) {
        builder->polygon_vertices[i] = weld(builder, face->start + i, index) - first;
        builder->triangulator.corners[i] = builder->mesh.points[builder->corners[face->start + i]];
    }
    int64_t steps = snw_fbx_triangulate(&builder->triangulator, face->count, builder->triangles);
    if (steps > (int64_t)FBX_STEPS_PER_CORNER * face->count)
        snw_fbx_unsupported(builder->reader->document, "concave polygons with thousands of corners",
                            builder->mesh.node->object->name, "their triangles may overlap");
    SNW_ASSERT(builder->all.index_count / 3 + face->count - 2 <= builder->triangle_count);
    for (int32_t i = 0; i < 3 * (face->count - 2); i++)
        builder->all.indices[builder->all.index_count++] = (uint32_t)builder->polygon_vertices[builder->triangles[i]];
    return snw_fbx_spend(builder->reader->document, SNW_MAX(steps - usual_steps(face->count), 0));
}

static bool add_part(mesh_builder *builder, const material_polygons *list) {
    fbx_mesh *mesh = &builder->mesh;
    const snw_scene_mesh *all = &builder->all;
    int32_t first_vertex = mesh->vertex_count, first_index = all->index_count;
    mesh->part_starts[mesh->part_count] = first_vertex;
    for (int32_t index = list->first_polygon; index != SNW_NONE; index = builder->polygons[index].next)
        if (!add_polygon(builder, index))
            return false;
    snw_scene_mesh *part = &mesh->parts[mesh->part_count++];
    *part = (snw_scene_mesh){
        .name = mesh->node->object->name,
        .node = mesh->node->index,
        .attachment = all->attachment,
        .is_mirrored = all->is_mirrored,
        .vertex_count = mesh->vertex_count - first_vertex,
        .positions = all->positions + first_vertex,
        .normals = all->normals ? all->normals + first_vertex : NULL,
        .tangents = all->tangents ? all->tangents + 4 * (size_t)first_vertex : NULL,
        .colors = all->colors ? all->colors + 4 * (size_t)first_vertex : NULL,
        .uv_set_count = all->uv_set_count,
        .indices = all->indices + first_index,
        .index_count = all->index_count - first_index,
    };
    for (int32_t i = 0; i < all->uv_set_count; i++)
        part->uv_sets[i] = all->uv_sets[i] + 2 * (size_t)first_vertex;
    return snw_fbx_apply_material(builder->reader, mesh, list->material, list->first_polygon, part) &&
           snw_fbx_spend_on_use(builder->reader->document, list->material) &&
           snw_fbx_spend_on_use(builder->reader->document, mesh->node->object);
}

static bool read_instance(fbx_reader *reader, fbx_node *node, const fbx_object *geometry) {
    mesh_builder builder = {.reader = reader, .mesh = {.node = node, .geometry = geometry}};
    builder.all.attachment = (snw_scene_bind){.node = node->index, .inverse_bind = snw_fbx_geometry_matrix(node)};
    builder.all.is_mirrored = snw_scale_mirrors(snw_fbx_vec3(node->object, "GeometricScaling", 1));
    if (!snw_fbx_spend_on_use(reader->document, geometry) || !read_points(&builder) || !read_polygons(&builder))
        return false;
    if (builder.triangle_count == 0)
        return true;
    if (!snw_fbx_read_shading(reader, &builder.mesh, &builder.shading))
        return false;
    if (!group_by_material(&builder) || !allocate_parts(&builder))
        return false;
    for (int32_t i = 0; i < builder.material_count; i++)
        if (builder.materials[i].first_polygon != SNW_NONE && !add_part(&builder, &builder.materials[i]))
            return false;
    if (!snw_fbx_read_skin(reader, &builder.mesh) || !snw_fbx_read_shapes(reader, &builder.mesh))
        return false;
    for (int32_t i = 0; i < builder.mesh.part_count; i++) {
        snw_scene_mesh *added =
            SNW_PUSH(reader->file->arena, snw_scene_mesh, reader->scene->meshes, reader->scene->mesh_count);
        if (!added)
            return snw_fbx_fail_memory(reader->file);
        *added = builder.mesh.parts[i];
    }
    return true;
}

// Before version 7 a mesh is part of its first node, and other instances refer to it by its attribute name.
static const fbx_object *legacy_geometry(fbx_reader *reader, const fbx_object *object, snw_name_table *owners) {
    const char *name = snw_fbx_text(reader->file, snw_fbx_child(object->record, "NodeAttributeName"), 0);
    if (snw_fbx_child(object->record, "Vertices")) {
        snw_name_table_add(owners, reader->file->arena, name, (int32_t)(object - reader->document->objects));
        return object;
    }
    if (!*name || !snw_fbx_subclass_is(reader->document, object, "Mesh"))
        return NULL;
    int32_t owner = snw_name_table_find(owners, name);
    return owner == SNW_NONE ? NULL : &reader->document->objects[owner];
}

bool snw_fbx_read_meshes(fbx_reader *reader) {
    snw_name_table owners = {0};
    if (!snw_fbx_index_videos(reader))
        return false;
    for (int32_t i = 0; i < reader->document->object_count; i++) {
        const fbx_object *object = &reader->document->objects[i];
        if (!object->node)
            continue;
        const fbx_object *geometry = snw_fbx_first_child(object, FBX_MESH);
        if (!geometry)
            geometry = legacy_geometry(reader, object, &owners);
        if (geometry && !read_instance(reader, object->node, geometry))
            return false;
    }
    return true;
}
