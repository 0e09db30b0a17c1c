// The meshes of other files that a graph's rig wears.
#include "sinew/parts.h"

#include "io/graph/reader.h"

static bool fail_part(snw_graph_reader *r, snw_item item) {
    snw_error_prefix(r->file->error, "%s: %s", item.file->name, item.path);
    return false;
}

static bool fail_shape(snw_graph_reader *r, snw_item item, const char *wanted) {
    snw_set_error(r->file->error, SNW_ERROR_DATA, "it must be %s", wanted);
    return fail_part(r, item);
}

static bool read_names(snw_graph_reader *r, snw_item list, const char *const **names, int32_t *count) {
    if (list.json && !json_is_array(list.json))
        return fail_shape(r, list, "a list of the names of meshes");
    const char **read = SNW_NEW(r->file->arena, const char *, json_array_size(list.json));
    if (!read)
        return snw_import_fail_memory(r->file);
    for (size_t i = 0; i < json_array_size(list.json); i++) {
        read[i] = json_string_value(json_array_get(list.json, i));
        if (!read[i])
            return fail_shape(r, list, "a list of the names of meshes");
    }
    *names = read;
    *count = (int32_t)json_array_size(list.json);
    return true;
}

// Each part is a copy of its meshes, so it counts against the load's limit.
static bool charge_for_part(snw_graph_reader *r, const snw_model *model) {
    enum { BYTES_PER_VERTEX = 160, BYTES_PER_OFFSET = 28 };
    const snw_model_desc *data = snw_model_data(model);
    uint64_t bytes = 0;
    for (int32_t i = 0; i < data->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(data->meshes[i]);
        bytes += (uint64_t)mesh->index_count * sizeof *mesh->indices;
        if (mesh->shares)
            continue;
        bytes += (uint64_t)mesh->vertex_count * BYTES_PER_VERTEX;
        for (int32_t m = 0; m < mesh->morph_count; m++)
            bytes += sizeof(snw_morph) + (uint64_t)mesh->morphs[m].count * BYTES_PER_OFFSET;
    }
    return snw_import_charge(r->file, bytes);
}

// And of the images that it has brought, which follow those that were there.
static bool charge_for_images(snw_graph_reader *r, int32_t first) {
    const snw_model_desc *data = snw_model_data(r->dressed);
    uint64_t bytes = 0;
    for (int32_t i = first; i < data->image_count; i++)
        bytes += data->images[i].size;
    return snw_import_charge(r->file, bytes);
}

static bool add_part(snw_graph_reader *r, snw_item item) {
    snw_item file = snw_item_member(r, item, "file");
    if (!json_is_string(file.json))
        return fail_shape(r, item, "an object with the path of a model as its \"file\"");
    snw_part_desc desc = {.size = sizeof desc, .allocator = r->file->desc->allocator, .report = r->file->desc->report};
    if (!read_names(r, snw_item_member(r, item, "meshes"), &desc.meshes, &desc.mesh_count) ||
        !read_names(r, snw_item_member(r, item, "replaces"), &desc.replaces, &desc.replaced_count))
        return false;
    const snw_source *source = snw_graph_source(r, file);
    if (!source)
        return fail_part(r, file);
    desc.model = source->rig;
    snw_model *dressed = charge_for_part(r, source->rig) ? snw_model_add_part(r->dressed, &desc, r->file->error) : NULL;
    if (!dressed)
        return fail_part(r, item);
    int32_t old_image_count = snw_model_data(r->dressed)->image_count;
    snw_model_destroy(r->dressed);
    r->dressed = dressed;
    return charge_for_images(r, old_image_count) || fail_part(r, item);
}

bool snw_dress_graph_rig(snw_graph_reader *r, snw_item parts) {
    r->dressed = snw_model_retain(r->rig);
    if (parts.json && !json_is_array(parts.json))
        return fail_shape(r, parts, "a list");
    if (json_array_size(parts.json) > SNW_MAX_PARTS) {
        snw_set_error(r->file->error, SNW_ERROR_LIMIT, "there are more than the limit of %d", SNW_MAX_PARTS);
        return fail_part(r, parts);
    }
    for (size_t i = 0; i < json_array_size(parts.json); i++)
        if (!add_part(r, snw_item_element(r, parts, i)))
            return false;
    return true;
}

void snw_check_graph_part(snw_graph_reader *r, snw_item part) {
    snw_item_object(r, part, "file meshes replaces");
}
