// Saving a model as binary glTF: the order of the work, and the container.
#include "io/gltf/writer.h"

#include <string.h>

static void write_uint32(snw_output *out, size_t value) {
    const uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    snw_output_bytes(out, bytes, sizeof bytes);
}

static void write_buffer(glb_writer *writer) {
    if (writer->binary.size == 0) // glTF has no empty buffers
        write_uint32(&writer->binary, 0);
    if (json_array_size(json_object_get(writer->root, "buffers")) == 0)
        snw_glb_append(writer, writer->root, "buffers", json_object());
    json_t *buffer = json_array_get(json_object_get(writer->root, "buffers"), 0);
    snw_glb_set(writer, buffer, "byteLength", json_integer((json_int_t)writer->binary.size));
}

static snw_output print_json(glb_writer *writer) {
    snw_output json = {.arena = &writer->arena};
    const char *text = snw_gltf_print(&writer->arena, writer->root, writer->digits);
    if (text)
        snw_output_text(&json, text);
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

// Returns false only if the source cannot be read. Any other failure is left in the arena.
static bool make_tree(glb_writer *writer, const snw_export_desc *desc, snw_error *error) {
    const snw_model_desc *model = writer->model;
    glb_moved moved = {.joints = SNW_NEW(&writer->arena, uint8_t, writer->skeleton->joint_count)};
    moved.channels = SNW_NEW(&writer->arena, bool, writer->skeleton->channel_count);
    writer->node_of_joint = SNW_NEW(&writer->arena, int32_t, writer->skeleton->joint_count);
    snw_glb_set(writer, writer->root, "asset", json_pack("{s:s, s:s}", "version", "2.0", "generator", "sinew"));
    if (writer->arena.failed)
        return true;
    bool is_kept = false;
    if (desc->source && !snw_glb_keep_source(writer, desc, &moved, &is_kept, error))
        return false;
    if (!is_kept)
        snw_glb_write_model(writer);
    int32_t first = is_kept ? desc->source_clip_count : 0;
    if (first < model->clip_count)
        snw_glb_write_animations(writer, model->clips + first, model->clip_count - first, &moved);
    write_buffer(writer);
    return true;
}

snw_status snw_model_save_glb(const snw_model *model, const char *path, const snw_export_desc *desc, snw_error *error) {
    snw_error own_error; // a load gives its status only through one
    if (!error)
        error = &own_error;
    snw_export_desc own;
    if (!SNW_READ_DESC(snw_export_desc, &own, desc, error))
        return SNW_ERROR_ARGUMENT;
    const snw_model_desc *data = snw_model_data(model);
    if (own.source_clip_count < 0 || own.source_clip_count > data->clip_count)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "%s: source_clip_count is %d, but the model has %d clips", path,
                             own.source_clip_count, data->clip_count);
    if (!check_meshes(data, path, error))
        return SNW_ERROR_UNSUPPORTED;
    glb_writer writer = {.arena = snw_arena_make(own.allocator),
                         .model = data,
                         .skeleton = snw_skeleton_data(data->skeleton),
                         .path = path,
                         .report = own.report,
                         .root = json_object(),
                         .binary = {.arena = &writer.arena},
                         .digits = GLTF_FLOAT_DIGITS};
    if (writer.skeleton->axes != SNW_Y_UP)
        snw_report_format(own.report, SNW_WARNING, "%s: glTF is right-handed with Y up, and this model is not", path);
    if (!make_tree(&writer, &own, error)) {
        json_decref(writer.root);
        snw_arena_free(&writer.arena);
        return error->status;
    }
    snw_output json = print_json(&writer);
    json_decref(writer.root);
    snw_output file = {.arena = &writer.arena};
    write_container(&file, &json, &writer.binary);
    return snw_output_finish(&file, path, error);
}
