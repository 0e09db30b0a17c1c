// From the bytes of any model file to a model.
#include "io/load/load.h"

#include "io/load/text.h"
#include "io/scene/basis.h"
#include "io/xml/xml.h"
#include "sinew/pack.h"

#include <string.h>

typedef struct scene_format {
    bool (*matches)(const uint8_t *bytes, size_t size);
    bool (*read)(snw_import *import, snw_scene *scene);
} scene_format;

static const scene_format formats[] = {
    {snw_is_gltf, snw_read_gltf},
    {snw_is_fbx, snw_read_fbx},
    {snw_is_bvh, snw_read_bvh},
    {NULL, NULL},
};

static bool read_scene(snw_source *source, const scene_format *format) {
    snw_import *file = &source->file;
    snw_scene scene = {.basis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .unit = 1};
    if (!format->read(file, &scene) || !snw_scene_validate(file, &scene) || !snw_scene_convert(file, &scene))
        return false;
    source->rig = snw_scene_make_rig(file, &scene);
    source->clips = scene.clips;
    source->clip_count = scene.clip_count;
    return source->rig != NULL;
}

bool snw_check_pack_conventions(snw_import *file, const snw_model *model) {
    snw_axes axes = snw_skeleton_data(snw_model_data(model)->skeleton)->axes;
    if ((file->desc->axes != SNW_Y_UP && file->desc->axes != axes) || file->desc->scale != 1)
        return snw_import_fail(file, SNW_ERROR_UNSUPPORTED,
                               "a pack keeps the axes and scale that it was cooked with; cook its source again");
    if (file->desc->precision != 0 && !file->desc->skip_clips && snw_model_data(model)->clip_count > 0)
        snw_import_warn(file, "a pack keeps the precision that it was cooked with; cook its source again to change it");
    return true;
}

static bool read_pack(snw_source *source) {
    snw_import *file = &source->file;
    source->rig = snw_model_unpack(file->bytes, file->size, file->desc->allocator, file->error);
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
    if (snw_is_pack(file->bytes, file->size))
        return read_pack(source);
    if (snw_is_utf16(file->bytes, file->size) && !snw_import_decode_text(file))
        return false;
    if (snw_is_xml(file->bytes, file->size))
        return snw_read_xml_clip(source, rig);
    for (const scene_format *format = formats; format->matches; format++)
        if (format->matches(file->bytes, file->size))
            return read_scene(source, format);
    return fail_unknown_format(file);
}

void snw_source_free(snw_source *source) {
    snw_model_destroy(source->rig);
    source->rig = NULL;
}

static const snw_clip *packed_clip(const snw_source *source, int32_t index) {
    return snw_model_data(source->rig)->clips[index];
}

const char *snw_source_clip_name(const snw_source *source, int32_t index) {
    return source->clips ? source->clips[index].name : snw_clip_data(packed_clip(source, index))->name;
}

static bool has_tracks(const snw_source *source, int32_t index) {
    return (source->clips ? source->clips[index].track_count : snw_clip_data(packed_clip(source, index))->track_count) >
           0;
}

static bool index_clips(snw_source *source) {
    source->first_clip = SNW_NONE;
    for (int32_t i = 0; i < source->clip_count; i++) {
        if (source->first_clip == SNW_NONE && has_tracks(source, i))
            source->first_clip = i;
        if (!snw_name_table_add(&source->clip_names, source->file.arena, snw_source_clip_name(source, i), i))
            return snw_import_fail_memory(&source->file);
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
    for (int32_t i = 0; i < source->clip_count && source->misses <= MOST_SUGGESTIONS; i++)
        snw_suggestion_offer(&suggestion, snw_source_clip_name(source, i));
    snw_import_fail(&source->file, SNW_ERROR_DATA, "no clip \"%s\"%s", name, snw_suggestion_text(&suggestion));
    return SNW_NONE;
}

bool snw_source_plan_clip(snw_source *source, int32_t index, int32_t joint_count, bool is_resampled) {
    enum { SETUP_FRAMES = 8, RESAMPLING_RATE = 60 };
    snw_loader *loader = source->file.loader;
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_model_data(source->rig)->skeleton);
    uint64_t keys = 0, frames = source->clips ? 0 : (uint64_t)snw_clip_data(packed_clip(source, index))->frame_count;
    for (int32_t i = 0; source->clips && i < source->clips[index].track_count; i++) {
        const snw_track *track = &source->clips[index].tracks[i];
        keys += (uint64_t)track->key_count;
        frames = SNW_MAX(frames, track->kind == SNW_TRACK_CHANNEL ? 0 : (uint64_t)track->key_count);
    }
    float seconds = source->clips ? source->clips[index].duration : snw_clip_data(packed_clip(source, index))->duration;
    if (is_resampled)
        frames = SNW_MAX(frames, (uint64_t)SNW_MIN(seconds, SNW_MAX_SECONDS) * RESAMPLING_RATE);
    uint64_t joints = (uint64_t)SNW_MAX(joint_count, rig->joint_count);
    loader->samples += SNW_MAX(keys, joints * (frames + SETUP_FRAMES)) + (uint64_t)rig->channel_count;
    uint64_t limit = snw_loader_allowance(loader) / SNW_LOAD_MEMORY_PER_SAMPLE;
    return loader->samples <= limit ||
           snw_import_fail(&source->file, SNW_ERROR_LIMIT,
                           "the clips come to more than %llu joints times frames, " SNW_LIMIT_ADVICE,
                           (unsigned long long)limit);
}

static void relay_progress(void *user, const char *stage, float fraction) {
    snw_source *source = user;
    (void)stage;
    snw_import_progress(&source->file, SNW_STAGE_COMPRESSING,
                        source->progress_start + source->progress_share * fraction);
}

snw_clip *snw_source_clip(snw_source *source, int32_t index, float precision) {
    if (!source->clips)
        return snw_clip_retain(packed_clip(source, index));
    const snw_scene_clip *raw = &source->clips[index];
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .allocator = source->file.desc->allocator,
                                 .skeleton = snw_model_data(source->rig)->skeleton, .name = raw->name,
                                 .tracks = raw->tracks, .track_count = raw->track_count, .duration = raw->duration,
                                 .loop_start = raw->loop_start, .precision = precision, .events = raw->events,
                                 .event_count = raw->event_count, .markers = raw->markers,
                                 .marker_count = raw->marker_count, .progress = relay_progress, .user = source),
                        source->file.error);
    if (!clip)
        snw_import_blame(&source->file, "clip", raw->name);
    return clip;
}

snw_model *snw_source_model(snw_source *source) {
    snw_import *file = &source->file;
    snw_model_desc desc = *snw_model_data(source->rig);
    int32_t wanted = file->desc->skip_clips ? 0 : source->clip_count, count = 0;
    snw_clip **clips = SNW_NEW(file->arena, snw_clip *, wanted);
    if (!clips) {
        snw_import_fail_memory(file);
        return NULL;
    }
    for (int32_t i = 0; i < wanted && source->clips; i++)
        if (!snw_source_plan_clip(source, i, 0, false))
            return NULL;
    for (; count < wanted; count++) {
        source->progress_start = (float)count / (float)wanted;
        source->progress_share = 1 / (float)wanted;
        clips[count] = snw_source_clip(source, count, file->desc->precision);
        if (!clips[count])
            break;
    }
    snw_model *model = NULL;
    if (count == wanted) {
        snw_import_progress(file, SNW_STAGE_COMPRESSING, 1);
        desc.allocator = file->desc->allocator;
        desc.clips = (const snw_clip *const *)clips;
        desc.clip_count = count;
        model = snw_model_create(&desc, file->error);
        if (!model)
            snw_import_blame(file, NULL, NULL);
    }
    for (int32_t i = 0; i < count; i++)
        snw_clip_destroy(clips[i]);
    return model;
}

snw_model *snw_import_model(const snw_import *file) {
    snw_source source;
    if (!snw_source_read(&source, file, NULL))
        return NULL;
    snw_model *model = snw_source_model(&source);
    snw_source_free(&source);
    return model;
}

snw_model *snw_model_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    bool opened = snw_loader_begin(&loader, desc, error) && snw_loader_open(&loader, path, &file);
    snw_model *model = opened ? snw_import_model(&file) : NULL;
    snw_loader_end(&loader);
    return model;
}

snw_model *snw_model_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    bool opened = snw_loader_begin(&loader, desc, error) && snw_loader_open_memory(&loader, bytes, size, &file);
    snw_model *model = opened ? snw_import_model(&file) : NULL;
    snw_loader_end(&loader);
    return model;
}

// The caller gets no length, so a NUL would silently hide all that follows it.
static bool check_no_nul(snw_import *file) {
    int64_t line = 1;
    for (size_t i = 0; i < file->size; i++) {
        if (file->bytes[i] == '\0')
            return snw_import_fail_at(file, line, SNW_ERROR_DATA, "text cannot hold a NUL character");
        line += file->bytes[i] == '\n';
    }
    return true;
}

char *snw_text_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    char *text = NULL;
    if (snw_loader_begin(&loader, desc, error) && snw_loader_open(&loader, path, &file) &&
        snw_import_decode_text(&file) && check_no_nul(&file)) {
        text = snw_allocate(loader.desc.allocator, file.size + 1, 1);
        if (text)
            memcpy(text, file.bytes, file.size);
        else
            snw_import_fail(&file, SNW_ERROR_MEMORY, "out of memory");
    }
    snw_loader_end(&loader);
    return text;
}

void snw_text_destroy(char *text, const snw_allocator *allocator) {
    snw_release(allocator, text);
}
