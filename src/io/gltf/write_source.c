// Keeping the glTF file that a model came from. Its JSON stays as it is, so that every index in an extension that sinew
// does not know still holds. Only its buffers and images move, into the one binary chunk.
#include "io/gltf/reader.h"
#include "io/gltf/write_repairs.h"
#include "io/load/load.h"

#include <stdlib.h>
#include <string.h>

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

// A model needs only the buffers that it uses, but a file that is kept needs all. Several may name one file, so each
// copy counts against the load's limit. Returns false if one cannot be read.
static bool read_all_buffers(gltf_reader *reader) {
    for (int32_t i = 0; i < snw_gltf_length(&reader->buffers) && !reader->failed; i++) {
        gltf_value buffer = snw_gltf_item(&reader->buffers, i);
        if (!snw_gltf_buffer_has_data(reader, &buffer))
            continue;
        reader->loaded_buffers[i] = snw_gltf_buffer(reader, &buffer);
        if (snw_gltf_forgive(reader))
            return false;
        if (!reader->failed)
            reader->failed = !snw_import_charge(reader->import, reader->loaded_buffers[i].size);
    }
    return true;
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
        gltf_bytes data = reader->loaded_buffers[i];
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

// Returns its view.
static int32_t embed_stand_in(glb_writer *writer, json_t *entry, int32_t index) {
    json_t *uri = json_object_get(entry, "uri");
    snw_report_format(writer->report, SNW_WARNING,
                      "%s: \"%.100s\" cannot be read, so a white pixel stands in for images[%d]", writer->path,
                      json_string_value(uri), index);
    snw_glb_set(writer, snw_glb_member(writer, entry, "extras"), "missing_uri", json_incref(uri));
    snw_image image = snw_glb_stand_in_image();
    snw_glb_set(writer, entry, "mimeType", json_string(snw_image_type(&image)));
    return snw_glb_add_view(writer, image.bytes, image.size, GLB_NO_TARGET);
}

// An image's bytes know better than its file does, unless they are of a kind that sinew has not heard of.
static void set_image_type(glb_writer *writer, json_t *entry, const snw_image *image) {
    const char *type = snw_image_type(image);
    if (strncmp(type, "image/", strlen("image/")) == 0 || !json_object_get(entry, "mimeType"))
        snw_glb_set(writer, entry, "mimeType", json_string(type));
}

// Images that name one file share one view.
static void embed_images(glb_writer *writer, gltf_reader *reader) {
    int32_t count = snw_gltf_length(&reader->images);
    int32_t *views = snw_gltf_allocate(reader, (size_t)count, sizeof *views); // for each image that has been read
    for (int32_t i = 0; views && i < count && !reader->failed; i++) {
        gltf_value image = snw_gltf_item(&reader->images, i);
        json_t *entry = (json_t *)image.json;
        if (!json_is_string(json_object_get(entry, "uri")))
            continue;
        json_object_del(entry, "bufferView"); // the URI wins
        int32_t known_count = reader->scene->image_count;
        int32_t index = snw_gltf_read_image(reader, &image);
        snw_gltf_forgive(reader);
        SNW_ASSERT(index < count);
        if (index != SNW_NONE) {
            const snw_image *read = &reader->scene->images[index];
            if (index >= known_count)
                views[index] = snw_glb_add_view(writer, read->bytes, read->size, GLB_NO_TARGET);
            set_image_type(writer, entry, read);
        }
        int32_t view = index == SNW_NONE ? embed_stand_in(writer, entry, i) : views[index];
        json_object_del(entry, "uri");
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

static bool is_same_mesh(const snw_mesh_desc *a, const snw_mesh_desc *b) {
    if (a->vertex_count != b->vertex_count || a->index_count != b->index_count || !a->shares != !b->shares)
        return false;
    if (strcmp(a->name, b->name) != 0 || strcmp(a->material->name, b->material->name) != 0)
        return false;
    return a->shares || memcmp(a->positions, b->positions, (size_t)a->vertex_count * sizeof *a->positions) == 0;
}

// A part may have taken another mesh's place.
static bool have_same_meshes(const snw_model_desc *a, const snw_model_desc *b) {
    if (a->mesh_count != b->mesh_count)
        return false;
    for (int32_t i = 0; i < a->mesh_count; i++)
        if (!is_same_mesh(snw_mesh_data(a->meshes[i]), snw_mesh_data(b->meshes[i])))
            return false;
    return true;
}

// Why the file cannot stand for the model, or NULL.
static const char *reason_to_start_afresh(const glb_writer *writer, const snw_source *source, int32_t clip_count) {
    const snw_load_desc *load = source->file.desc;
    const snw_model_desc *rig = snw_model_data(source->rig);
    bool is_turned = snw_skeleton_data(rig->skeleton)->joint_count != source->file_node_count;
    if (load->scale != 1 || load->axes != SNW_Y_UP || is_turned)
        return "it was scaled or turned";
    if (!snw_skeleton_equal(rig->skeleton, writer->model->skeleton) || !have_same_meshes(rig, writer->model))
        return "its joints or meshes have changed";
    return source->clip_count != clip_count ? "its own clips are edited or left out" : NULL;
}

// The name of something in the file that a model does not hold, or NULL.
static const char *find_first_loss(const gltf_reader *reader) {
    const json_t *root = reader->root.json;
    void *extension = json_object_iter(json_object_get(root, "extensions"));
    if (extension)
        return json_object_iter_key(extension);
    if (json_array_size(json_object_get(root, "cameras")) > 0)
        return "its cameras";
    bool has_extras = json_object_size(json_object_get(root, "extras")) > 0;
    for (int32_t i = 0; i < snw_gltf_length(&reader->nodes); i++)
        has_extras |= json_object_size(json_object_get(snw_gltf_item(&reader->nodes, i).json, "extras")) > 0;
    return has_extras ? "its extras" : NULL;
}

static void start_afresh(glb_writer *writer, const gltf_reader *reader, const char *reason) {
    json_t *copyright = json_object_get(json_object_get(reader->root.json, "asset"), "copyright");
    if (copyright)
        snw_glb_set(writer, json_object_get(writer->root, "asset"), "copyright", json_incref(copyright));
    const char *loss = find_first_loss(reader);
    if (loss)
        snw_report_format(writer->report, SNW_WARNING,
                          "%s: %s is written afresh, as %s, so it loses %.60s and all else that a model does not hold",
                          writer->path, reader->import->name, reason, loss);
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

// Jansson refuses an integer of more than 64 bits, which a load reads as a real. Nothing else fails only here.
static json_t *open_with_integers(glb_writer *writer, gltf_reader *reader) {
    snw_import *file = reader->import;
    const snw_import unread = *file;
    json_t *root = snw_gltf_open(reader, 0);
    if (root || file->error->status != SNW_ERROR_DATA)
        return root;
    *file = unread;
    *file->error = (snw_error){.status = SNW_OK};
    root = snw_gltf_open(reader, JSON_DECODE_INT_AS_REAL);
    snw_gltf_restore_integers(&writer->arena, root);
    snw_report_format(writer->report, SNW_WARNING, "%s: integers of more than 15 digits in %s are rounded",
                      writer->path, file->name);
    return root;
}

static bool take_over(glb_writer *writer, snw_import *file, const snw_source *source, int32_t clip_count,
                      const glb_moved *moved, bool *is_kept) {
    snw_scene images = {0};
    gltf_reader reader = {.import = file, .scene = &images};
    json_t *root = open_with_integers(writer, &reader);
    if (!root)
        return false;
    const char *reason = reason_to_start_afresh(writer, source, clip_count);
    if (!reason && !read_all_buffers(&reader))
        reason = "one of its buffers cannot be read";
    if (reason) {
        start_afresh(writer, &reader, reason);
        json_decref(root);
        return true;
    }
    *is_kept = true;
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
        is_read = snw_source_read(&source, &file, NULL) &&
                  take_over(writer, &file, &source, desc->source_clip_count, moved, is_kept);
        snw_source_free(&source);
    }
    snw_loader_end(&loader);
    return is_read;
}
