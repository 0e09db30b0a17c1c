// A texture's image, which is embedded or lies beside the file.
#include "io/fbx/meshes.h"
#include "io/load/base64.h"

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

int32_t snw_fbx_texture_image(fbx_reader *reader, fbx_object *texture) {
    if (!texture->image_is_known)
        texture->image = find_image(reader, texture);
    texture->image_is_known = true;
    return texture->image;
}
