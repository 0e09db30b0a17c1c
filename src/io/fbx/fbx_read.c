// Reading FBX. Each stage uses only those before it:
//
//     bytes      binary.c, text.c            two encodings of one tree
//     records    records.c, arrays.c         names, values and children, with no meaning yet
//     document   document.c, properties.c    objects, and the links between them
//     scene      nodes.c, meshes.c, takes.c  the hierarchy, geometry, and which curves move what
//     clips      clips.c, bake.c             curves sampled into linear tracks
//     curves     user_curves.c               the same for the properties that users have added
//
// Versions before 7 are called legacy here. They have the same stages, but keep meshes inside their nodes and curves
// inside their takes.
#include "io/fbx/reader.h"

enum { OLDEST_VERSION = 6100, NEWEST_VERSION = 7999 };

bool snw_is_fbx(const uint8_t *bytes, size_t size) {
    return snw_fbx_is_binary(bytes, size) || snw_fbx_is_text(bytes, size);
}

static bool parse(fbx_file *file) {
    bool is_binary = snw_fbx_is_binary(file->import->bytes, file->import->size);
    bool parsed = is_binary ? snw_fbx_parse_binary(file) : snw_fbx_parse_text(file);
    // Other versions have another grammar too, so the version explains a failure better than the parser can.
    if (file->version != 0 && (file->version < OLDEST_VERSION || file->version > NEWEST_VERSION)) {
        snw_fbx_set_error(file, NULL, SNW_ERROR_UNSUPPORTED,
                          "FBX version %d is not supported; export it again as version 6.1 or 7 (FBX 2006 or later)",
                          file->version);
        return false;
    }
    if (parsed && file->version == 0)
        return snw_fbx_fail(file, NULL, "the header has no FBXVersion");
    return parsed;
}

// A group's children are its levels, the finest first.
static void number_levels_of_detail(const fbx_reader *reader) {
    for (int32_t i = 0; i < reader->node_count; i++) {
        const fbx_object *group = reader->nodes[i]->object;
        if (!snw_fbx_subclass_is(reader->document, group, "LodGroup"))
            continue;
        int32_t level = 0;
        FBX_EACH(link, group->children, FBX_MODEL) {
            reader->scene->nodes[link->object->node->index].detail = level++;
        }
    }
}

bool snw_read_fbx(snw_import *import, snw_scene *scene) {
    fbx_file file = {.import = import, .arena = import->arena};
    fbx_document document = {0};
    fbx_reader reader = {.file = &file, .document = &document, .scene = scene};
    if (!parse(&file) || !snw_fbx_read_document(&file, &document) || !snw_fbx_read_space(&document, scene))
        return false;
    // Takes bind to what nodes and meshes have made, and in turn decide where the hierarchy needs helpers.
    if (!snw_fbx_read_nodes(&reader) || !snw_fbx_read_meshes(&reader) || !snw_fbx_read_takes(&reader) ||
        !snw_fbx_place_nodes(&reader))
        return false;
    number_levels_of_detail(&reader);
    if (!import->desc->skip_clips && !snw_fbx_bake_clips(&reader))
        return false;
    return snw_fbx_check_memory(&file);
}
