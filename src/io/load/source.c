// A model file of any format: telling which it is, reading it, and finding its clips by name.
#include "io/load/cache.h"
#include "io/load/text.h"
#include "io/scene/basis.h"
#include "io/scene/facing.h"
#include "io/xml/xml.h"
#include "sinew/pack.h"

#include <string.h>

typedef struct scene_format {
    bool (*matches)(const uint8_t *bytes, size_t size);
    bool (*read)(snw_import *import, snw_scene *scene);
} scene_format;

static const scene_format formats[] = {
    {.matches = snw_is_gltf, .read = snw_read_gltf},
    {.matches = snw_is_fbx, .read = snw_read_fbx},
    {.matches = snw_is_bvh, .read = snw_read_bvh},
};

static bool read_scene(snw_source *source, const scene_format *format) {
    snw_import *file = &source->file;
    snw_scene scene = {.basis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .unit = 1};
    if (!format->read(file, &scene) || !snw_scene_validate(file, &scene) || !snw_scene_convert(file, &scene))
        return false;
    if (!snw_scene_place_meshes(file, &scene) || !snw_scene_warn_of_left_out(file, &scene))
        return false;
    source->file_node_count = scene.node_count;
    if (file->desc->face_front && !snw_scene_face_front(file, &scene))
        return false;
    source->rig = snw_scene_make_rig(file, &scene);
    source->scene = scene;
    source->clips = scene.clips;
    source->clip_count = scene.clip_count;
    return source->rig != NULL;
}

bool snw_check_pack_conventions(snw_import *file, const snw_model *model) {
    snw_axes axes = snw_skeleton_data(snw_model_data(model)->skeleton)->axes;
    // SNW_Y_UP is also what a caller gets by not asking.
    bool wants_other_axes = file->desc->axes != SNW_Y_UP && file->desc->axes != axes;
    if (wants_other_axes || file->desc->scale != 1)
        return snw_import_fail(file, SNW_ERROR_UNSUPPORTED,
                               "a pack keeps the axes and scale that it was cooked with; cook its source again");
    if (file->desc->face_front && !snw_check_pack_facing(file, model))
        return false;
    if (file->desc->precision != 0 && !file->desc->skip_clips && snw_model_data(model)->clip_count > 0)
        snw_import_warn(file, "a pack keeps the precision that it was cooked with; cook its source again to change it");
    return true;
}

// The model of the pack that this one leaves assets to, for the caller to destroy.
static snw_model *open_shared_pack(snw_import *file, const char *reference) {
    enum { LONGEST_CHAIN = 8 };
    if (file->loader->pack_depth == LONGEST_CHAIN) {
        snw_set_error(file->error, SNW_ERROR_LIMIT, "more than %d packs lead one to another; they may form a cycle",
                      LONGEST_CHAIN);
        return NULL;
    }
    snw_import shared;
    if (!snw_import_open(file, reference, &shared))
        return NULL;
    if (!snw_is_pack(shared.bytes, shared.size)) {
        snw_import_fail(&shared, SNW_ERROR_DATA, "it is not a pack");
        return NULL;
    }
    file->loader->pack_depth++;
    snw_model *model = snw_import_rig(&shared);
    file->loader->pack_depth--;
    return model;
}

static bool read_pack(snw_source *source) {
    snw_import *file = &source->file;
    const char *reference = snw_pack_shared_path(file->bytes, file->size);
    snw_model *shared = reference ? open_shared_pack(file, reference) : NULL;
    if (reference && !shared) {
        snw_error_prefix(file->error, "%s: its shared pack", file->name);
        return false;
    }
    source->rig = snw_model_unpack_shared(file->bytes, file->size, shared, file->desc->allocator, file->error);
    snw_model_destroy(shared);
    if (!source->rig)
        return snw_import_blame(file, NULL, NULL);
    source->clip_count = snw_model_data(source->rig)->clip_count;
    return snw_check_pack_conventions(file, source->rig);
}

static bool fail_unknown_format(snw_import *file) {
    static const char pointer[] = "version https://git-lfs";
    if (file->size == 0)
        return snw_import_fail(file, SNW_ERROR_DATA, "the file is empty");
    if (file->size >= sizeof pointer && memcmp(file->bytes, pointer, sizeof pointer - 1) == 0)
        return snw_import_fail(file, SNW_ERROR_DATA, "this is a Git LFS pointer; run \"git lfs pull\" to get the file");
    if (file->size >= 4 && memcmp(file->bytes, "PK\3\4", 4) == 0)
        return snw_import_fail(file, SNW_ERROR_DATA, "this is a zip archive; extract it first");
    if (snw_first_character(file->bytes, file->size) == '`')
        return snw_import_fail(file, SNW_ERROR_DATA, "it begins with a Markdown fence; remove the lines of backticks");
    if (snw_first_character(file->bytes, file->size) == '/')
        return snw_import_fail(file, SNW_ERROR_DATA, "it begins with a comment, and JSON has no comments; remove it");
    return snw_import_fail(file, SNW_ERROR_DATA, "not a glTF, FBX, BVH, XML clip or pack");
}

static bool read_any(snw_source *source, const snw_model *rig) {
    snw_import *file = &source->file;
    if (snw_is_recording(file->bytes, file->size))
        return snw_import_fail(file, SNW_ERROR_UNSUPPORTED,
                               "it is a recording, which `sinew run` and `sinew view` play");
    if (snw_is_pack(file->bytes, file->size))
        return read_pack(source);
    if (snw_is_utf16(file->bytes, file->size) && !snw_import_decode_text(file))
        return false;
    if (snw_is_surely_bvh(file->bytes, file->size))
        return read_scene(source, &(scene_format){.read = snw_read_bvh});
    if (snw_is_xml(file->bytes, file->size))
        return snw_read_xml_clip(source, rig);
    for (int32_t i = 0; i < SNW_COUNT_OF(formats); i++)
        if (formats[i].matches(file->bytes, file->size))
            return read_scene(source, &formats[i]);
    return fail_unknown_format(file);
}

void snw_source_free(snw_source *source) {
    snw_clip_destroy(source->last_clip);
    snw_model_destroy(source->rig);
    source->last_clip = NULL;
    source->rig = NULL;
}

const char *snw_source_clip_name(const snw_source *source, int32_t index) {
    if (source->clips)
        return source->clips[index].name;
    return snw_clip_data(snw_source_packed_clip(source, index))->name;
}

static bool has_tracks(const snw_source *source, int32_t index) {
    if (source->clips)
        return source->clips[index].track_count > 0;
    return snw_clip_data(snw_source_packed_clip(source, index))->track_count > 0;
}

static bool index_clips(snw_source *source) {
    source->first_clip = SNW_NONE;
    source->namesakes = SNW_NEW(source->file.arena, int32_t, source->clip_count);
    if (!source->namesakes)
        return snw_import_fail_memory(&source->file);
    for (int32_t i = 0; i < source->clip_count; i++) {
        if (source->first_clip == SNW_NONE && has_tracks(source, i))
            source->first_clip = i;
        if (!snw_name_table_add(&source->clip_names, source->file.arena, snw_source_clip_name(source, i), i))
            return snw_import_fail_memory(&source->file);
        source->namesakes[snw_name_table_find(&source->clip_names, snw_source_clip_name(source, i))]++;
    }
    if (source->first_clip == SNW_NONE && source->clip_count > 0)
        source->first_clip = 0;
    return true;
}

bool snw_source_read(snw_source *source, const snw_import *file, const snw_model *rig) {
    *source = (snw_source){.file = *file};
    if (read_any(source, rig) && index_clips(source))
        return true;
    snw_source_free(source);
    return false;
}

int32_t snw_source_index_of(const snw_source *source, const char *name) {
    return name ? snw_name_table_find(&source->clip_names, name) : source->first_clip;
}

int32_t snw_source_find_clip(snw_source *source, const char *name) {
    enum { MOST_SUGGESTIONS = 20 }; // each looks at every name
    int32_t index = snw_source_index_of(source, name);
    if (index != SNW_NONE)
        return index;
    if (source->clip_count == 0) {
        snw_import_fail(&source->file, SNW_ERROR_DATA, "it has no clips");
        return SNW_NONE;
    }
    source->misses++;
    snw_suggestion suggestion = {.wanted = name};
    if (source->misses <= MOST_SUGGESTIONS)
        for (int32_t i = 0; i < source->clip_count; i++)
            snw_suggestion_offer(&suggestion, snw_source_clip_name(source, i));
    snw_import_fail(&source->file, SNW_ERROR_DATA, "no clip \"%s\"%s", name, snw_suggestion_text(&suggestion));
    return SNW_NONE;
}
