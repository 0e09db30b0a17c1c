// The container, nodes, skin and images. Nodes are the joints, then the meshes, then a helper for each bind that shares
// its joint with an earlier one, and last a common root if the skin needs one.
#include "io/gltf/writer.h"
#include "io/load/text.h"

#include <string.h>

snw_output *snw_glb_item(glb_writer *writer, int32_t list) {
    snw_output_text(&writer->lists[list], writer->counts[list]++ ? ",{" : "{");
    return &writer->lists[list];
}

void snw_glb_name(snw_output *out, const char *before, const char *name) {
    snw_output_format(out, "%s\"", before);
    for (const char *c = snw_valid_name(out->arena, name); *c; c++) {
        if ((uint8_t)*c < ' ' || *c == '"' || *c == '\\')
            snw_output_format(out, "\\u%04x", (unsigned)*c);
        else
            snw_output_bytes(out, c, 1);
    }
    snw_output_text(out, "\"");
}

static int32_t add_view(glb_writer *writer, const void *bytes, size_t size, int32_t target) {
    snw_output *out = snw_glb_item(writer, GLB_VIEWS);
    if (target)
        snw_output_format(out, "\"target\":%d,", target);
    snw_output_format(out, "\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}", writer->binary.size, size);
    snw_output_bytes(&writer->binary, bytes, size);
    snw_output_bytes(&writer->binary, "\0\0\0", (4 - size % 4) % 4);
    return writer->counts[GLB_VIEWS] - 1;
}

static void write_floats(snw_output *out, const char *key, const void *floats, int32_t count) {
    snw_output_format(out, ",\"%s\":[", key);
    snw_output_floats(out, floats, count, ",");
    snw_output_text(out, "]");
}

int32_t snw_glb_accessor(glb_writer *writer, const void *items, int32_t count, int32_t width, int32_t type,
                         int32_t target) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    size_t components = (size_t)count * (size_t)width;
    int32_t view = add_view(writer, items, components * (type == GLB_SHORT ? 2 : 4), target);
    snw_output *out = snw_glb_item(writer, GLB_ACCESSORS);
    snw_output_format(out, "\"bufferView\":%d,\"componentType\":%d,\"count\":%d,\"type\":\"%s\"", view, type, count,
                      types[width]);
    if (type == GLB_FLOAT && (width == 1 || width == 3)) {
        float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
        for (size_t i = 0; i < components; i++) {
            low[i % (size_t)width] = fminf(low[i % (size_t)width], ((const float *)items)[i]);
            high[i % (size_t)width] = fmaxf(high[i % (size_t)width], ((const float *)items)[i]);
        }
        write_floats(out, "min", low, width);
        write_floats(out, "max", high, width);
    }
    snw_output_text(out, "}");
    return writer->counts[GLB_ACCESSORS] - 1;
}

static void add_index(snw_output *list, int32_t index) {
    snw_output_format(list, list->size ? ",%d" : "%d", index);
}

static void write_list(snw_output *out, const char *key, const snw_output *list) {
    if (!list->size)
        return;
    snw_output_format(out, ",\"%s\":[", key);
    snw_output_bytes(out, list->bytes, list->size);
    snw_output_text(out, "]");
}

// Returns how many helper nodes it needs.
static int32_t write_skin(glb_writer *writer, snw_output *children) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    bool *taken = SNW_NEW(&writer->arena, bool, skeleton->joint_count);
    float *columns = snw_arena_allocate(&writer->arena, (size_t)skeleton->bind_count, 16 * sizeof(float));
    if (!taken || !columns)
        return 0;
    snw_output joints = {.arena = &writer->arena};
    int32_t helpers = 0;
    for (int32_t i = 0; i < skeleton->bind_count; i++) {
        int32_t joint = skeleton->binds[i].joint;
        int32_t node = taken[joint] ? skeleton->joint_count + writer->model->mesh_count + helpers++ : joint;
        if (taken[joint])
            add_index(&children[joint], node);
        taken[joint] = true;
        add_index(&joints, node);
        for (int32_t j = 0; j < 16; j++)
            columns[16 * i + j] = j % 4 < 3 ? skeleton->binds[i].inverse_bind.m[j % 4][j / 4] : (float)(j == 15);
    }
    snw_output *out = snw_glb_item(writer, GLB_SKINS);
    snw_output_format(out, "\"inverseBindMatrices\":%d",
                      snw_glb_accessor(writer, columns, skeleton->bind_count, 16, GLB_FLOAT, 0));
    write_list(out, "joints", &joints);
    snw_output_text(out, "}");
    return helpers;
}

static void write_joint(glb_writer *writer, const snw_joint *joint, const snw_output *children) {
    snw_output *out = snw_glb_item(writer, GLB_NODES);
    snw_glb_name(out, "\"name\":", joint->name);
    write_floats(out, "translation", &joint->rest.translation, 3);
    write_floats(out, "rotation", &joint->rest.rotation, 4);
    write_floats(out, "scale", &joint->rest.scale, 3);
    write_list(out, "children", children);
    snw_output_text(out, "}");
}

static void write_nodes(glb_writer *writer, snw_output *scene) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    snw_output *children = SNW_NEW(&writer->arena, snw_output, skeleton->joint_count),
               roots = {.arena = &writer->arena};
    if (!children)
        return;
    int32_t root_count = 0;
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        int32_t parent = skeleton->joints[i].parent;
        children[i].arena = &writer->arena;
        root_count += parent == SNW_NONE;
        add_index(parent == SNW_NONE ? &roots : &children[parent], i);
    }
    // Default binds cover cameras too, and as a skin they would count toward the size of the rig that is read back.
    bool has_skin = writer->model->mesh_count || skeleton->bind_count != skeleton->joint_count;
    int32_t helpers = has_skin ? write_skin(writer, children) : 0;
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        write_joint(writer, &skeleton->joints[i], &children[i]);
    for (int32_t i = 0; i < writer->model->mesh_count; i++) {
        add_index(scene, writer->counts[GLB_NODES]);
        snw_output_format(snw_glb_item(writer, GLB_NODES), "\"name\":\"mesh_%d\",\"mesh\":%d,\"skin\":0}", i, i);
    }
    for (int32_t i = 0; i < helpers; i++)
        snw_output_format(snw_glb_item(writer, GLB_NODES), "\"name\":\"bind_%d\"}", i);
    add_index(scene, root_count > 1 ? writer->counts[GLB_NODES] : 0);
    if (root_count > 1) {
        snw_output *out = snw_glb_item(writer, GLB_NODES);
        snw_output_text(out, "\"name\":\"scene_root\"");
        write_list(out, "children", &roots);
        snw_output_text(out, "}");
    }
}

static int32_t write_image(glb_writer *writer, const snw_image *image) {
    bool is_png = image->size > 4 && memcmp(image->bytes, "\x89PNG", 4) == 0;
    if (!is_png && !(image->size > 2 && memcmp(image->bytes, "\xFF\xD8", 2) == 0))
        return SNW_NONE;
    snw_output *out = snw_glb_item(writer, GLB_IMAGES);
    snw_glb_name(out, "\"name\":", image->name);
    snw_output_format(out, ",\"mimeType\":\"image/%s\",\"bufferView\":%d}", is_png ? "png" : "jpeg",
                      add_view(writer, image->bytes, image->size, 0));
    snw_output_format(snw_glb_item(writer, GLB_TEXTURES), "\"source\":%d}", writer->counts[GLB_IMAGES] - 1);
    return writer->counts[GLB_IMAGES] - 1;
}

static void write_word(snw_output *out, size_t word) {
    snw_output_bytes(out,
                     (uint8_t[]){(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)}, 4);
}

static void assemble(glb_writer *writer, const snw_output *scene, snw_output *file) {
    static const char *const keys[GLB_LISTS] = {"nodes",  "meshes",     "skins",     "materials",  "textures",
                                                "images", "animations", "accessors", "bufferViews"};
    snw_output json = {.arena = &writer->arena};
    snw_output_text(
        &json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"sinew\"},\"scene\":0,\"scenes\":[{\"name\":\"Scene\"");
    write_list(&json, "nodes", scene);
    if (!writer->binary.size) // glTF has no empty buffers
        write_word(&writer->binary, 0);
    snw_output_format(&json, "}],\"buffers\":[{\"byteLength\":%zu}]", writer->binary.size);
    for (int32_t i = 0; i < GLB_LISTS; i++)
        write_list(&json, keys[i], &writer->lists[i]);
    snw_output_bytes(&json, "}   ", 4 - json.size % 4);
    snw_output_bytes(file, "glTF\2\0\0\0", 8);
    write_word(file, 28 + json.size + writer->binary.size);
    write_word(file, json.size);
    snw_output_text(file, "JSON");
    snw_output_bytes(file, json.bytes, json.size);
    write_word(file, writer->binary.size);
    snw_output_bytes(file, "BIN", 4);
    snw_output_bytes(file, writer->binary.bytes, writer->binary.size);
}

snw_status snw_model_save_glb(const snw_model *model, const char *path, const snw_export_desc *desc, snw_error *error) {
    snw_export_desc own;
    if (!SNW_READ_DESC(snw_export_desc, &own, desc, error))
        return SNW_ERROR_ARGUMENT;
    const snw_model_desc *data = snw_model_data(model);
    glb_writer writer = {
        .arena = snw_arena_make(own.allocator), .model = data, .skeleton = snw_skeleton_data(data->skeleton)};
    snw_output scene = {.arena = &writer.arena}, file = scene;
    writer.binary = scene;
    for (int32_t i = 0; i < GLB_LISTS; i++)
        writer.lists[i] = scene;
    if (writer.skeleton->axes != SNW_Y_UP)
        snw_report_format(own.report, SNW_WARNING, "%s: glTF is right-handed with Y up, and this model is not", path);
    writer.textures = SNW_NEW(&writer.arena, int32_t, data->image_count);
    for (int32_t i = 0; writer.textures && i < data->image_count; i++) {
        writer.textures[i] = write_image(&writer, &data->images[i]);
        if (writer.textures[i] == SNW_NONE)
            snw_report_format(own.report, SNW_WARNING, "%s: image \"%s\" is left out, as it is not PNG or JPEG", path,
                              data->images[i].name);
    }
    write_nodes(&writer, &scene);
    for (int32_t i = 0; i < data->mesh_count && !writer.arena.failed; i++)
        snw_glb_mesh(&writer, snw_mesh_data(data->meshes[i]));
    for (int32_t i = 0; i < data->clip_count && !writer.arena.failed; i++) {
        const snw_clip_info *clip = snw_clip_data(data->clips[i]);
        if (clip->event_count || clip->marker_count || clip->loop_start > 0)
            snw_report_format(own.report, SNW_WARNING, "%s: clip \"%s\": glTF holds no events, markers or intro", path,
                              clip->name);
        snw_glb_animation(&writer, data->clips[i]);
    }
    assemble(&writer, &scene, &file);
    return snw_output_finish(&file, path, error);
}
