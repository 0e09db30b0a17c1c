// Blend shapes. A channel passes through its in-between shapes as its percentage rises, so each shape becomes a morph
// with a weight of its own: a tent that is 1 at the shape's peak, and 0 at those of its neighbours. The mesh's own
// shape counts as one with its peak at 0.
//
//     percentage              0    25    50    75   100   125
//     shape with peak 50      0   0.5     1   0.5     0  -0.5
//     shape with peak 100     0     0     0   0.5     1   1.5
//
// As the last column shows, the outermost lines carry on beyond the outermost shapes.
#include "io/fbx/meshes.h"

#include "core/number.h"

#include <stdlib.h>

typedef struct shape {
    const fbx_record *record; // NULL for the mesh's own shape, at zero
    const char *name;
    float peak;
    int32_t order;
} shape;

typedef struct shape_data {
    fbx_array points, offsets, normals;
    fbx_array percents; // Blender's mask, for each entry; or none
} shape_data;

// Whether a percentage is on the line from the shape below. An outermost shape has only one line.
static bool is_on_rising_side(const fbx_morph_target *target, float percent) {
    if (target->is_highest)
        return true;
    return !target->is_lowest && percent < target->peak;
}

float snw_fbx_morph_weight(const fbx_morph_target *target, double time) {
    float percent = snw_fbx_blend_vector(target->percent, time).x;
    bool is_rising = is_on_rising_side(target, percent);
    float foot = is_rising ? target->below : target->above;
    if (foot == target->peak)
        return 0;
    float weight = (percent - foot) / (target->peak - foot);
    bool is_outermost_line = is_rising ? target->is_second_lowest : target->is_second_highest;
    return weight > 0 || is_outermost_line ? weight : 0;
}

static bool allocate_morphs(fbx_reader *reader, const fbx_mesh *mesh, const int32_t *counts, snw_scene_morph morph,
                            bool has_normals) {
    snw_arena *arena = reader->file->arena;
    for (int32_t i = 0; i < mesh->part_count && !arena->failed; i++) {
        if (counts[i] == 0)
            continue;
        morph.vertices = SNW_NEW(arena, uint32_t, counts[i]);
        morph.positions = SNW_NEW(arena, snw_vec3, counts[i]);
        morph.normals = has_normals ? SNW_NEW(arena, snw_vec3, counts[i]) : NULL;
        snw_scene_morph *added = SNW_PUSH(arena, snw_scene_morph, mesh->parts[i].morphs, mesh->parts[i].morph_count);
        if (added)
            *added = morph;
    }
    return snw_fbx_check_memory(reader->file);
}

static int32_t last_vertex_of(const fbx_mesh *mesh, const shape_data *data, int32_t entry) {
    int32_t point = snw_fbx_integer_at(&data->points, entry);
    return point >= 0 && point < mesh->point_count ? mesh->last_vertex[point] : SNW_NONE;
}

// Adds one entry of a shape to the newest morph of each part that has a vertex of its point.
static void scatter_entry(const fbx_mesh *mesh, const shape_data *data, int32_t entry) {
    float mask = 1;
    if (data->percents.count == data->points.count)
        mask = (float)snw_fbx_at(&data->percents, entry) / 100;
    for (int32_t v = last_vertex_of(mesh, data, entry); v != SNW_NONE; v = mesh->vertices[v].sibling) {
        int32_t part = mesh->vertices[v].part;
        snw_scene_morph *morph = &mesh->parts[part].morphs[mesh->parts[part].morph_count - 1];
        morph->vertices[morph->count] = (uint32_t)(v - mesh->part_starts[part]);
        morph->positions[morph->count] = snw_vec3_scale(snw_fbx_vec3_at(&data->offsets, entry), mask);
        if (morph->normals)
            morph->normals[morph->count] = snw_vec3_scale(snw_fbx_vec3_at(&data->normals, entry), mask);
        morph->count++;
    }
}

// Most writers fill the normals with zeros.
static bool moves_normals(const shape_data *data) {
    bool any = false;
    for (int32_t i = 0; i < data->normals.count; i++) {
        double value = snw_fbx_at(&data->normals, i);
        if (!(fabs(value) <= SNW_MAX_MAGNITUDE))
            return false;
        any |= value != 0;
    }
    return any && data->normals.count == data->offsets.count;
}

static bool add_morphs(fbx_reader *reader, const fbx_mesh *mesh, const shape *source, const fbx_array *percents) {
    fbx_file *file = reader->file;
    shape_data data = {.percents = *percents};
    if (!snw_fbx_array(file, source->record, "Indexes", &data.points) ||
        !snw_fbx_array(file, source->record, "Vertices", &data.offsets) ||
        !snw_fbx_array(file, source->record, "Normals", &data.normals))
        return false;
    if (data.offsets.count / 3 != data.points.count)
        return snw_fbx_fail(file, source->record, "shape \"%s\" has %d vertices, but %d offsets", source->name,
                            data.points.count, data.offsets.count / 3);
    int32_t *counts = SNW_NEW(file->arena, int32_t, mesh->part_count);
    if (!counts)
        return snw_fbx_fail_memory(file);
    int32_t total = 0;
    for (int32_t entry = 0; entry < data.points.count; entry++) {
        for (int32_t v = last_vertex_of(mesh, &data, entry); v != SNW_NONE; v = mesh->vertices[v].sibling) {
            counts[mesh->vertices[v].part]++;
            total++;
        }
        if (total > mesh->vertex_count)
            return snw_fbx_fail(file, source->record, "shape \"%s\" lists vertices more than once", source->name);
    }
    snw_scene_morph morph = {.name = source->name, .channel = reader->morph_target_count - 1};
    if (!snw_fbx_spend(reader->document, (int64_t)data.points.count + data.normals.count))
        return false;
    bool has_normals = mesh->parts[0].normals && moves_normals(&data);
    if (!allocate_morphs(reader, mesh, counts, morph, has_normals))
        return false;
    for (int32_t entry = 0; entry < data.points.count; entry++)
        scatter_entry(mesh, &data, entry);
    return true;
}

static bool add_target(fbx_reader *reader, const fbx_mesh *mesh, const shape *source, fbx_morph_target target) {
    snw_arena *arena = reader->file->arena;
    if (reader->morph_target_count == SNW_MAX_CHANNELS)
        return snw_fbx_fail_limit(reader->file, source->record, "there are more than %d blend shapes",
                                  SNW_MAX_CHANNELS);
    size_t size = strlen(mesh->node->object->name) + strlen(source->name) + 2;
    char *name = SNW_NEW(arena, char, size);
    fbx_morph_target *added = SNW_PUSH(arena, fbx_morph_target, reader->morph_targets, reader->morph_target_count);
    snw_channel *channel = SNW_PUSH(arena, snw_channel, reader->scene->channels, reader->scene->channel_count);
    if (!name || !added || !channel)
        return snw_fbx_fail_memory(reader->file);
    snw_format(name, size, "%s.%s", mesh->node->object->name, source->name);
    *added = target;
    *channel = (snw_channel){.name = name, .rest = snw_fbx_morph_weight(added, 0)};
    SNW_ASSERT(reader->morph_target_count == reader->scene->channel_count);
    return true;
}

static int compare_shapes(const void *left, const void *right) {
    const shape *a = left, *b = right;
    if (a->peak != b->peak)
        return a->peak < b->peak ? -1 : 1;
    return a->order - b->order;
}

static bool add_channel(fbx_reader *reader, const fbx_mesh *mesh, fbx_property *percent, shape *shapes, int32_t count,
                        const fbx_array *mask) {
    qsort(shapes, (size_t)count, sizeof *shapes, compare_shapes);
    for (int32_t i = 0; i < count; i++) {
        if (!shapes[i].record)
            continue;
        fbx_morph_target target = {
            .percent = percent,
            .below = shapes[SNW_MAX(i - 1, 0)].peak,
            .peak = shapes[i].peak,
            .above = shapes[SNW_MIN(i + 1, count - 1)].peak,
            .is_lowest = i == 0,
            .is_highest = i == count - 1,
            .is_second_lowest = i == 1,
            .is_second_highest = i == count - 2,
        };
        if (!add_target(reader, mesh, &shapes[i], target) || !add_morphs(reader, mesh, &shapes[i], mask))
            return false;
    }
    return true;
}

static bool read_channel(fbx_reader *reader, const fbx_mesh *mesh, fbx_object *channel) {
    fbx_file *file = reader->file;
    fbx_array peaks, mask = {0};
    if (!snw_fbx_array(file, channel->record, "FullWeights", &peaks))
        return false;
    // Blender has no in-betweens, and keeps a weight for each vertex in their place.
    if (reader->document->is_from_blender) {
        mask = peaks;
        peaks.count = 0;
    }
    shape *shapes = NULL;
    int32_t count = 0;
    SNW_PUSH(file->arena, shape, shapes, count); // the mesh's own
    FBX_EACH(link, channel->children, FBX_SHAPE) {
        if (!snw_fbx_spend_on_use(reader->document, link->object))
            return false;
        int32_t index = count - 1;
        float peak = index >= 0 && index < peaks.count ? (float)snw_fbx_at(&peaks, index) : 100;
        if (!snw_is_usable(peak))
            return snw_fbx_fail(file, channel->record, "FullWeights of \"%s\" are not numbers", channel->name);
        shape *added = SNW_PUSH(file->arena, shape, shapes, count);
        const char *name = *link->object->name ? link->object->name : channel->name;
        if (added)
            *added = (shape){.record = link->object->record, .name = name, .peak = peak, .order = count};
    }
    if (!channel->weight)
        channel->weight = SNW_NEW(file->arena, fbx_property, 1);
    if (file->arena->failed || !channel->weight || !shapes)
        return snw_fbx_fail_memory(file);
    double stored = snw_fbx_number(snw_fbx_child(channel->record, "DeformPercent"), 0, 0);
    channel->weight->rest.x = (float)snw_fbx_real(channel, "DeformPercent", stored);
    return add_channel(reader, mesh, channel->weight, shapes, count, &mask);
}

// Before version 7.2, shapes are inside the geometry, and each is driven by its property of the same name. Before
// version 7 the geometry is the node itself.
static bool read_legacy_shapes(fbx_reader *reader, const fbx_mesh *mesh) {
    fbx_file *file = reader->file;
    for (const fbx_record *record = mesh->geometry->record->child; record; record = record->next) {
        if (!snw_fbx_is(record, "Shape"))
            continue;
        const char *name = snw_fbx_text(file, record, 0);
        shape shapes[2] = {{.record = NULL}, {.record = record, .name = name, .peak = 100, .order = 1}};
        fbx_property *percent = SNW_NEW(file->arena, fbx_property, 1);
        if (!percent || !snw_name_table_add(&mesh->node->legacy_shapes, file->arena, name, reader->morph_target_count))
            return snw_fbx_fail_memory(file);
        percent->rest.x = (float)snw_fbx_real(mesh->node->object, name, snw_fbx_real(mesh->geometry, name, 0));
        if (!snw_fbx_spend(reader->document, mesh->node->object->search_cost + mesh->geometry->search_cost) ||
            !add_channel(reader, mesh, percent, shapes, 2, &(fbx_array){0}))
            return false;
    }
    return true;
}

bool snw_fbx_read_shapes(fbx_reader *reader, const fbx_mesh *mesh) {
    FBX_EACH(deformer, mesh->geometry->children, FBX_BLEND_SHAPE) {
        if (!snw_fbx_spend_on_use(reader->document, deformer->object))
            return false;
        FBX_EACH(channel, deformer->object->children, FBX_BLEND_CHANNEL) {
            if (!snw_fbx_spend_on_use(reader->document, channel->object) ||
                !read_channel(reader, mesh, channel->object))
                return false;
        }
    }
    return read_legacy_shapes(reader, mesh);
}
