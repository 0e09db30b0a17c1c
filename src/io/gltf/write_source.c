// Keeping the glTF file that a model came from. Its JSON stays as it is, so that every index in an extension that sinew
// does not know still holds. Only its buffers and images move, into the one binary chunk.
#include "io/gltf/reader.h"
#include "io/gltf/write_repairs.h"
#include "io/load/load.h"

#include <stdlib.h>

typedef struct buffer_place {
    int32_t index;
    size_t offset;
} buffer_place;

// `range` is a buffer view, or its compression. It may be NULL.
static void move_range(glb_writer *writer, json_t *range, const buffer_place *places, int32_t count) {
    const json_t *buffer = json_object_get(range, "buffer");
    double index = json_is_number(buffer) ? json_number_value(buffer) : -1;
    double offset = json_number_value(json_object_get(range, "byteOffset"));
    if (index < 0 || index >= count || offset < 0 || offset > SNW_MAX_FILE_BYTES)
        return;
    buffer_place place = places[(int32_t)index];
    snw_glb_set(writer, range, "buffer", json_integer(place.index));
    if (place.offset > 0)
        snw_glb_set(writer, range, "byteOffset", json_integer((json_int_t)offset + (json_int_t)place.offset));
}

static void move_views(glb_writer *writer, const buffer_place *places, int32_t count) {
    const json_t *views = json_object_get(writer->root, "bufferViews");
    for (size_t i = 0; i < json_array_size(views); i++) {
        json_t *view = json_array_get(views, i);
        const json_t *extensions = json_object_get(view, "extensions");
        move_range(writer, view, places, count);
        move_range(writer, json_object_get(extensions, "EXT_meshopt_compression"), places, count);
        move_range(writer, json_object_get(extensions, "KHR_meshopt_compression"), places, count);
    }
}

// The buffers that have data become the first. Those that only stand in for compressed data follow it.
static void merge_buffers(glb_writer *writer, gltf_reader *reader) {
    int32_t count = snw_gltf_length(&reader->buffers);
    buffer_place *places = snw_gltf_allocate(reader, (size_t)count, sizeof *places);
    if (!places || count == 0)
        return;
    json_t *merged = json_pack("{s:[{}]}", "buffers");
    for (int32_t i = 0; i < count && !reader->failed; i++) {
        gltf_value buffer = snw_gltf_item(&reader->buffers, i);
        if (!snw_gltf_buffer_has_data(reader, &buffer)) {
            places[i].index = snw_glb_append(writer, merged, "buffers", json_incref((json_t *)buffer.json));
            continue;
        }
        gltf_bytes data = snw_gltf_buffer(reader, &buffer);
        places[i].offset = snw_glb_add_bytes(writer, data.bytes, data.size);
        if (i > 0 || !json_is_object(buffer.json))
            continue;
        json_t *first = json_array_get(json_object_get(merged, "buffers"), 0);
        writer->arena.failed |= json_object_update(first, (json_t *)buffer.json) != 0;
        json_object_del(first, "uri");
        json_object_del(first, "extensions"); // "fallback" would now be untrue
    }
    snw_glb_set(writer, writer->root, "buffers", json_incref(json_object_get(merged, "buffers")));
    json_decref(merged);
    reader->buffers.json = NULL; // it has gone
    move_views(writer, places, count);
}

static void embed_images(glb_writer *writer, gltf_reader *reader) {
    for (int32_t i = 0; i < snw_gltf_length(&reader->images) && !reader->failed; i++) {
        gltf_value image = snw_gltf_item(&reader->images, i);
        json_t *entry = (json_t *)image.json;
        if (!json_is_string(json_object_get(entry, "uri")))
            continue;
        json_object_del(entry, "bufferView"); // the URI wins
        int32_t index = snw_gltf_read_image(reader, &image);
        snw_gltf_forgive(reader);
        snw_image read = index == SNW_NONE ? snw_glb_stand_in_image() : reader->scene->images[index];
        if (index == SNW_NONE) {
            json_t *uri = json_object_get(entry, "uri");
            snw_report_format(writer->report, SNW_WARNING,
                              "%s: \"%.100s\" cannot be read, so a white pixel stands in for images[%d]", writer->path,
                              json_string_value(uri), i);
            snw_glb_set(writer, snw_glb_member(writer, entry, "extras"), "missing_uri", json_incref(uri));
        }
        int32_t view = snw_glb_add_view(writer, read.bytes, read.size, GLB_NO_TARGET);
        json_object_del(entry, "uri");
        snw_glb_set(writer, entry, "mimeType", json_string(snw_image_type(&read)));
        snw_glb_set(writer, entry, "bufferView", json_integer(view));
    }
}

static void add_floats(glb_writer *writer, int32_t node, int32_t first_channel, int32_t count, bool is_visibility) {
    int32_t *channels = SNW_NEW(&writer->arena, int32_t, count);
    glb_floats *added = SNW_PUSH(&writer->arena, glb_floats, writer->floats, writer->float_count);
    if (!channels || !added)
        return;
    for (int32_t i = 0; i < count; i++)
        channels[i] = first_channel + i;
    *added = (glb_floats){.node = node, .channels = channels, .count = count, .is_visibility = is_visibility};
}

static void find_targets(glb_writer *writer, const snw_scene *scene, const glb_moved *moved) {
    for (int32_t i = 0; i < scene->node_count; i++) {
        const snw_scene_node *node = &scene->nodes[i];
        writer->node_of_joint[scene->joint_of_node[i]] = node->file_index;
        if (node->channel_count > 0)
            add_floats(writer, node->file_index, node->first_channel, node->channel_count, false);
        if (node->visibility)
            add_floats(writer, node->file_index, node->visibility - 1, 1, true);
    }
    for (int32_t i = 0; i < scene->clip_count; i++) {
        for (int32_t j = 0; j < scene->clips[i].track_count; j++) {
            const snw_track *track = &scene->clips[i].tracks[j];
            if (track->kind == SNW_TRACK_CHANNEL)
                moved->channels[track->target] = true;
            else
                moved->joints[track->target] |= (uint8_t)(1 << track->kind);
        }
    }
}

// Why the file cannot stand for the model, or NULL.
static const char *reason_to_start_afresh(const glb_writer *writer, const snw_source *source, int32_t clip_count) {
    const snw_load_desc *load = source->file.desc;
    const snw_model_desc *rig = snw_model_data(source->rig);
    bool is_turned = snw_skeleton_data(rig->skeleton)->joint_count != source->file_node_count;
    if (load->scale != 1 || load->axes != SNW_Y_UP || is_turned)
        return "it was scaled or turned";
    if (!snw_skeleton_equal(rig->skeleton, writer->model->skeleton) || rig->mesh_count != writer->model->mesh_count)
        return "its joints or meshes have changed";
    return source->clip_count != clip_count ? "its own clips are edited or left out" : NULL;
}

static void start_afresh(glb_writer *writer, const gltf_reader *reader, const char *reason) {
    json_t *copyright = json_object_get(json_object_get(reader->root.json, "asset"), "copyright");
    if (copyright)
        snw_glb_set(writer, json_object_get(writer->root, "asset"), "copyright", json_incref(copyright));
    void *first = json_object_iter(json_object_get(reader->root.json, "extensions"));
    if (first)
        snw_report_format(
            writer->report, SNW_WARNING,
            "%s: %s is written afresh, as %s, so it loses %.60s and any other extension of the whole file",
            writer->path, reader->import->name, reason, json_object_iter_key(first));
}

// Whether each of a tree's numbers would read back the same. Jansson's parser bounds the depth.
static bool fits_in_digits(json_t *json, int digits) {
    if (json_is_real(json)) {
        char text[48];
        snw_format(text, sizeof text, "%.*g", digits, json_real_value(json));
        return strtod(text, NULL) == json_real_value(json); // both follow the locale
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!fits_in_digits(json_array_get(json, i), digits))
            return false;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (!fits_in_digits(json_object_iter_value(at), digits))
            return false;
    return true;
}

static bool take_over(glb_writer *writer, snw_import *file, const snw_source *source, const char *reason,
                      const glb_moved *moved) {
    snw_scene images = {0};
    gltf_reader reader = {.import = file, .scene = &images};
    json_t *root = snw_gltf_open(&reader, 0);
    if (!root)
        return false;
    if (reason) {
        start_afresh(writer, &reader, reason);
        json_decref(root);
        return true;
    }
    json_decref(writer->root);
    writer->root = root;
    writer->digits = fits_in_digits(root, GLTF_KEPT_DIGITS) ? GLTF_KEPT_DIGITS : GLTF_DOUBLE_DIGITS;
    merge_buffers(writer, &reader);
    if (!reader.failed && !file->desc->keep_weights)
        snw_glb_normalise_weights(writer);
    embed_images(writer, &reader);
    find_targets(writer, &source->scene, moved);
    return file->arena->failed ? snw_import_fail_memory(file) : !reader.failed;
}

bool snw_glb_keep_source(glb_writer *writer, const snw_export_desc *desc, const glb_moved *moved, bool *is_kept,
                         snw_error *error) {
    snw_loader loader;
    snw_import file;
    bool is_read = snw_loader_begin(&loader, desc->source_load, error);
    loader.desc.report = NULL; // the model's own load has given the warnings
    loader.desc.cache = NULL;
    is_read = is_read && snw_loader_open(&loader, desc->source, &file);
    if (is_read && snw_is_gltf(file.bytes, file.size) && !snw_is_surely_bvh(file.bytes, file.size)) {
        snw_source source;
        is_read = snw_source_read(&source, &file, NULL);
        const char *reason = is_read ? reason_to_start_afresh(writer, &source, desc->source_clip_count) : NULL;
        is_read = is_read && take_over(writer, &file, &source, reason, moved);
        *is_kept = !reason;
        snw_source_free(&source);
    }
    snw_loader_end(&loader);
    return is_read;
}
