// A material's base colour and its texture, which is embedded or lies beside the file.
#include "io/fbx/meshes.h"
#include "io/load/base64.h"

// The physical materials of Maya and 3ds Max, then the classic ones.
static const char *const color_properties[] = {
    "Maya|baseColor",
    "Maya|base_color",
    "Maya|TEX_color_map",
    "3dsMax|Parameters|base_color",
    "3dsMax|Parameters|base_color_map",
    "3dsMax|main|basecolor",
    "3dsMax|main|base_color_map",
    "DiffuseColor",
    "Diffuse",
};

static const char *path_of(fbx_file *file, const fbx_object *object) {
    static const char *const fields[] = {"RelativeFilename", "FileName", "Filename"};
    const char *path = "";
    for (int32_t i = 0; i < SNW_COUNT_OF(fields) && !*path; i++)
        path = snw_fbx_text(file, snw_fbx_child(object->record, fields[i]), 0);
    return path;
}

static size_t content_size(const fbx_object *video) {
    const fbx_record *content = snw_fbx_child(video->record, "Content");
    size_t size = 0;
    for (int32_t i = 0; snw_fbx_string(content, i); i++)
        size += content->values[i].size;
    return size;
}

// A file that several textures use is embedded in only one of their videos.
bool snw_fbx_index_videos(fbx_reader *reader) {
    for (int32_t i = 0; i < reader->document->object_count; i++) {
        const fbx_object *object = &reader->document->objects[i];
        if (object->kind != FBX_VIDEO || content_size(object) == 0)
            continue;
        if (!snw_name_table_add(&reader->videos, reader->file->arena, path_of(reader->file, object), i))
            return snw_fbx_fail_memory(reader->file);
    }
    return true;
}

static int32_t embedded_image(fbx_reader *reader, fbx_object *video) {
    if (video->image_is_known)
        return video->image;
    const fbx_record *content = snw_fbx_child(video->record, "Content");
    uint8_t *bytes = SNW_NEW(reader->file->arena, uint8_t, content_size(video));
    snw_image *image = SNW_PUSH(reader->file->arena, snw_image, reader->scene->images, reader->scene->image_count);
    if (!bytes || !image)
        return SNW_NONE;
    *image = (snw_image){.name = video->name, .bytes = bytes};
    for (int32_t i = 0; snw_fbx_string(content, i); i++) {
        const fbx_value *piece = &content->values[i];
        size_t size = piece->size;
        if (reader->file->is_binary)
            memcpy(bytes + image->size, piece->bytes, size);
        else
            snw_base64_decode(piece->bytes, piece->size, SNW_BASE64_LENIENT, bytes + image->size, &size);
        image->size += size;
    }
    video->image_is_known = true;
    video->image = reader->scene->image_count - 1;
    return video->image;
}

static int32_t find_image(fbx_reader *reader, const fbx_object *texture) {
    fbx_object *video = snw_fbx_first_child(texture, FBX_VIDEO);
    if (video && content_size(video) > 0)
        return embedded_image(reader, video);
    const char *path = path_of(reader->file, texture);
    if (!*path && video)
        path = path_of(reader->file, video);
    if (!*path)
        return SNW_NONE;
    int32_t holder = snw_name_table_find(&reader->videos, path);
    if (holder != SNW_NONE)
        return embedded_image(reader, &reader->document->objects[holder]);
    // A path that is not Unicode names a file by its bytes, unless the load says what they mean. If they do not fit
    // that encoding either, they stay as they are.
    snw_import lenient = *reader->file->import;
    lenient.error = &(snw_error){0};
    if (lenient.desc->encoding)
        snw_import_decode_name(&lenient, &path);
    return snw_import_image_file(reader->file->import, reader->scene, path);
}

static int32_t texture_image(fbx_reader *reader, fbx_object *texture) {
    if (texture && texture->kind == FBX_LAYERED_TEXTURE) {
        snw_fbx_unsupported(reader->document, "layered textures", texture->name, "the first layer is used");
        texture = snw_fbx_first_child(texture, FBX_TEXTURE);
    }
    if (!texture)
        return SNW_NONE;
    if (!texture->image_is_known)
        texture->image = find_image(reader, texture);
    texture->image_is_known = true;
    return texture->image;
}

static bool is_texture(const fbx_object *object) {
    return object->kind == FBX_TEXTURE || object->kind == FBX_LAYERED_TEXTURE;
}

static fbx_object *color_texture(const fbx_object *material) {
    for (int32_t i = 0; i < SNW_COUNT_OF(color_properties); i++)
        for (const fbx_link *link = material->children.first; link; link = link->next)
            if (is_texture(link->object) && snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, color_properties[i]))
                return link->object;
    return NULL;
}

// Before version 7, textures hang on the node, and each polygon picks one. A part takes that of its first polygon.
static fbx_object *legacy_texture(const fbx_mesh *mesh, int32_t polygon) {
    const fbx_record *element = snw_fbx_child(mesh->geometry->record, "LayerElementTexture");
    const fbx_record *choices = snw_fbx_child(element, "TextureId");
    double first_choice = snw_fbx_number(choices, 0, SNW_NONE);
    int32_t choice = snw_fbx_to_integer(snw_fbx_number(choices, polygon, first_choice));
    int32_t index = 0;
    FBX_EACH(link, mesh->node->object->children, FBX_TEXTURE) {
        if (index == choice)
            return link->object;
        index++;
    }
    return NULL;
}

// The first of the properties that has three numbers, as some are only there to hang a texture on.
static snw_vec3 base_color(const fbx_object *material) {
    for (int32_t i = 0; i < SNW_COUNT_OF(color_properties); i++) {
        double blue = snw_fbx_property_value(snw_fbx_property(material, color_properties[i]), 2, -1);
        if (blue >= 0)
            return snw_fbx_vec3(material, color_properties[i], 1);
    }
    return snw_vec3_make(1, 1, 1);
}

void snw_fbx_apply_material(fbx_reader *reader, const fbx_mesh *mesh, fbx_object *material, int32_t first_polygon,
                            snw_scene_mesh *part) {
    fbx_object *texture = material ? color_texture(material) : NULL;
    if (!texture)
        texture = legacy_texture(mesh, first_polygon);
    part->image = texture_image(reader, texture);
    // In FBX a texture replaces the colour, where a mesh's colour multiplies its texture.
    snw_vec3 color = snw_vec3_make(1, 1, 1);
    if (material && part->image == SNW_NONE)
        color = base_color(material);
    const float components[4] = {color.x, color.y, color.z, 1};
    for (int32_t i = 0; i < 4; i++)
        part->color[i] = fminf(fmaxf(components[i], 0), 1);
}
