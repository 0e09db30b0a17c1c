// Saving a model as binary glTF: the order of the work, the images, and the container.
#include "io/gltf/writer.h"
#include "io/load/text.h"

#include <string.h>

// NULL for a format that glTF does not allow.
static const char *mime_type(const snw_image *image) {
    if (image->size > 4 && memcmp(image->bytes, "\x89PNG", 4) == 0)
        return "image/png";
    if (image->size > 2 && memcmp(image->bytes, "\xFF\xD8", 2) == 0)
        return "image/jpeg";
    return NULL;
}

static int32_t add_texture(glb_writer *writer, const snw_image *image, const char *type) {
    int32_t view = snw_glb_add_view(writer, image->bytes, image->size, GLB_NO_TARGET);
    json_t *entry =
        json_pack("{s:o, s:s, s:i}", "name", snw_glb_name(writer, image->name), "mimeType", type, "bufferView", view);
    int32_t source = snw_glb_append(writer, writer->root, "images", entry);
    return snw_glb_append(writer, writer->root, "textures", json_pack("{s:i}", "source", source));
}

static void write_images(glb_writer *writer, snw_report *report, const char *path) {
    writer->textures = SNW_NEW(&writer->arena, int32_t, writer->model->image_count);
    if (!writer->textures)
        return;
    for (int32_t i = 0; i < writer->model->image_count; i++) {
        const snw_image *image = &writer->model->images[i];
        const char *type = mime_type(image);
        if (type) {
            writer->textures[i] = add_texture(writer, image, type);
        } else {
            writer->textures[i] = SNW_NONE;
            snw_report_format(report, SNW_WARNING, "%s: image \"%s\" is left out, as it is not PNG or JPEG", path,
                              image->name);
        }
    }
}

static void write_animations(glb_writer *writer, snw_report *report, const char *path) {
    for (int32_t i = 0; i < writer->model->clip_count && !writer->arena.failed; i++) {
        const snw_clip *clip = writer->model->clips[i];
        const snw_clip_info *info = snw_clip_data(clip);
        if (info->event_count || info->marker_count || info->loop_start > 0)
            snw_report_format(report, SNW_WARNING, "%s: clip \"%s\": glTF holds no events, markers or intro", path,
                              info->name);
        snw_glb_write_animation(writer, clip);
    }
}

static void write_uint32(snw_output *out, size_t value) {
    const uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    snw_output_bytes(out, bytes, sizeof bytes);
}

static void write_buffer(glb_writer *writer) {
    if (writer->binary.size == 0) // glTF has no empty buffers
        write_uint32(&writer->binary, 0);
    snw_glb_append(writer, writer->root, "buffers", json_pack("{s:I}", "byteLength", (json_int_t)writer->binary.size));
}

// Jansson prints numbers in the user's locale, and then turns only the first byte of the decimal point into '.'. What
// is left of a longer point is the only thing that it prints which is not UTF-8.
static void write_without_stray_bytes(snw_output *out, const char *text, size_t size) {
    if (snw_is_utf8((const uint8_t *)text, size)) {
        snw_output_bytes(out, text, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)text[i] < 0x80)
            snw_output_bytes(out, &text[i], 1);
}

static int receive_json(const char *text, size_t size, void *user) {
    snw_output *out = user;
    write_without_stray_bytes(out, text, size);
    return out->arena->failed ? -1 : 0;
}

// json_dumps overlooks a failure to grow its text while it prints a key, and returns the rest. The arena remembers one.
static snw_output print_json(glb_writer *writer) {
    enum { EXACT_FLOAT_DIGITS = 9 };
    snw_output json = {.arena = &writer->arena};
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(EXACT_FLOAT_DIGITS);
    if (json_dump_callback(writer->root, receive_json, &json, flags) != 0)
        writer->arena.failed = true;
    snw_output_bytes(&json, "   ", snw_round_up(json.size, GLB_ALIGNMENT) - json.size);
    return json;
}

static void write_chunk(snw_output *file, const char type[4], const snw_output *content) {
    SNW_ASSERT(file->arena->failed || content->size % GLB_ALIGNMENT == 0);
    write_uint32(file, content->size);
    snw_output_bytes(file, type, 4);
    snw_output_bytes(file, content->bytes, content->size);
}

static void write_container(snw_output *file, const snw_output *json, const snw_output *binary) {
    snw_output_text(file, "glTF");
    write_uint32(file, GLB_VERSION);
    write_uint32(file, GLB_HEADER_SIZE + 2 * GLB_CHUNK_HEADER_SIZE + json->size + binary->size);
    write_chunk(file, "JSON", json);
    write_chunk(file, "BIN", binary);
}

static bool check_meshes(const snw_model_desc *model, const char *path, snw_error *error) {
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        if (mesh->vertex_count == 0)
            return snw_fail(error, SNW_ERROR_UNSUPPORTED, "%s: glTF cannot hold mesh \"%s\", as it has no vertices",
                            path, mesh->name);
    }
    return true;
}

snw_status snw_model_save_glb(const snw_model *model, const char *path, const snw_export_desc *desc, snw_error *error) {
    snw_export_desc own;
    if (!SNW_READ_DESC(snw_export_desc, &own, desc, error))
        return SNW_ERROR_ARGUMENT;
    const snw_model_desc *data = snw_model_data(model);
    if (!check_meshes(data, path, error))
        return SNW_ERROR_UNSUPPORTED;
    glb_writer writer = {.arena = snw_arena_make(own.allocator),
                         .model = data,
                         .skeleton = snw_skeleton_data(data->skeleton),
                         .root = json_object(),
                         .binary = {.arena = &writer.arena}};
    if (writer.skeleton->axes != SNW_Y_UP)
        snw_report_format(own.report, SNW_WARNING, "%s: glTF is right-handed with Y up, and this model is not", path);
    snw_glb_set(&writer, writer.root, "asset", json_pack("{s:s, s:s}", "version", "2.0", "generator", "sinew"));
    write_images(&writer, own.report, path);
    snw_glb_write_nodes(&writer);
    for (int32_t i = 0; i < data->mesh_count && !writer.arena.failed; i++)
        snw_glb_write_mesh(&writer, snw_mesh_data(data->meshes[i]));
    write_animations(&writer, own.report, path);
    write_buffer(&writer);

    snw_output json = print_json(&writer);
    json_decref(writer.root);
    snw_output file = {.arena = &writer.arena};
    write_container(&file, &json, &writer.binary);
    return snw_output_finish(&file, path, error);
}
