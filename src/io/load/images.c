// Textures that a model refers to by path. A model is still of use without them, so one that is missing is a warning.
#include "io/load/load.h"
#include "io/platform/paths.h"

// Returns its index in the scene, or SNW_NONE with the reason in `error` or in the arena.
static int32_t find_or_read(const snw_import *model, snw_scene *scene, const char *reference, snw_error *error) {
    snw_import from = *model;
    from.error = error;
    const char *path = snw_import_resolve(&from, reference);
    if (!path)
        return SNW_NONE;
    int32_t index = snw_name_table_find(&scene->image_paths, path);
    if (index != SNW_NONE) {
        snw_import_warn_of_neighbour(&from, reference, path);
        return index;
    }
    snw_import file;
    if (!snw_import_open_resolved(&from, path, &file))
        return SNW_NONE;
    snw_import_warn_of_neighbour(&from, reference, path);
    snw_image *image = SNW_PUSH(from.arena, snw_image, scene->images, scene->image_count);
    if (!image)
        return SNW_NONE;
    *image = (snw_image){.name = snw_path_name(path), .bytes = file.bytes, .size = file.size};
    index = scene->image_count - 1;
    if (!snw_name_table_add(&scene->image_paths, from.arena, path, index))
        return SNW_NONE;
    return index;
}

int32_t snw_import_image_file(snw_import *import, snw_scene *scene, const char *reference) {
    snw_error error = {0};
    int32_t index = find_or_read(import, scene, reference, &error);
    if (index != SNW_NONE || import->arena->failed)
        return index;
    // Exporters often record a folder that did not travel with the model.
    const char *name = snw_path_name(reference);
    if (name != reference && !snw_path_is_url(reference)) {
        snw_error ignored = {0};
        index = find_or_read(import, scene, name, &ignored);
    }
    if (index == SNW_NONE && !import->arena->failed)
        snw_import_warn(import, "a texture is left out: %s", error.message);
    return index;
}
