// Compressing a source's clips. That is most of the time of a load, and a small file can ask for a great deal of it, so
// the work is counted first, in samples: joints times frames.
#include "io/load/load.h"

typedef struct clip_size {
    uint64_t keys;   // of all tracks together
    uint64_t frames; // the keys of the longest track that moves a joint
    float seconds;
} clip_size;

static clip_size measure_clip(const snw_source *source, int32_t index) {
    if (!source->clips) {
        const snw_clip_info *packed = snw_clip_data(snw_source_packed_clip(source, index));
        return (clip_size){.frames = (uint64_t)packed->frame_count, .seconds = packed->duration};
    }
    const snw_scene_clip *clip = &source->clips[index];
    clip_size size = {.seconds = clip->duration};
    for (int32_t i = 0; i < clip->track_count; i++) {
        uint64_t keys = (uint64_t)clip->tracks[i].key_count;
        size.keys += keys;
        if (clip->tracks[i].kind != SNW_TRACK_CHANNEL)
            size.frames = SNW_MAX(size.frames, keys);
    }
    return size;
}

bool snw_source_plan_clip(snw_source *source, int32_t index, int32_t joint_count, bool is_resampled) {
    enum { SETUP_FRAMES = 8, RESAMPLING_RATE = 60 };
    snw_loader *loader = source->file.loader;
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_model_data(source->rig)->skeleton);
    clip_size size = measure_clip(source, index);
    if (is_resampled)
        size.frames = SNW_MAX(size.frames, (uint64_t)SNW_MIN(size.seconds, SNW_MAX_SECONDS) * RESAMPLING_RATE);
    uint64_t joints = (uint64_t)SNW_MAX(joint_count, rig->joint_count);
    loader->samples += SNW_MAX(size.keys, joints * (size.frames + SETUP_FRAMES)) + (uint64_t)rig->channel_count;
    uint64_t limit = snw_loader_allowance(loader) / SNW_LOAD_MEMORY_PER_SAMPLE;
    if (loader->samples > limit)
        return snw_import_fail(&source->file, SNW_ERROR_LIMIT,
                               "the clips come to more than %llu joints times frames, " SNW_LIMIT_ADVICE,
                               (unsigned long long)limit);
    return true;
}

static void relay_progress(void *user, const char *stage, float fraction) {
    snw_source *source = user;
    (void)stage;
    snw_import_progress(&source->file, SNW_STAGE_COMPRESSING,
                        source->progress_start + source->progress_share * fraction);
}

snw_clip *snw_source_clip(snw_source *source, int32_t index, float precision) {
    if (!source->clips)
        return snw_clip_retain(snw_source_packed_clip(source, index));
    if (source->last_clip && source->last_index == index && source->last_precision == precision)
        return snw_clip_retain(source->last_clip);
    const snw_scene_clip *raw = &source->clips[index];
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .allocator = source->file.desc->allocator,
                 .skeleton = snw_model_data(source->rig)->skeleton, .name = raw->name, .tracks = raw->tracks,
                 .track_count = raw->track_count, .duration = raw->duration, .loop_start = raw->loop_start,
                 .precision = precision, .events = raw->events, .payloads = raw->payloads,
                 .event_count = raw->event_count, .markers = raw->markers, .marker_count = raw->marker_count,
                 .curves = raw->curves, .curve_count = raw->curve_count, .progress = relay_progress, .user = source),
        source->file.error);
    if (!clip) {
        snw_import_blame(&source->file, "clip", raw->name);
        return NULL;
    }
    snw_clip_destroy(source->last_clip);
    source->last_clip = snw_clip_retain(clip);
    source->last_index = index;
    source->last_precision = precision;
    return clip;
}

// Stops at the first that fails, and leaves those before it for the caller to destroy.
static bool compress_clips(snw_source *source, snw_clip **clips, int32_t count) {
    if (source->clips) // a pack's are already compressed
        for (int32_t i = 0; i < count; i++)
            if (!snw_source_plan_clip(source, i, 0, false))
                return false;
    for (int32_t i = 0; i < count; i++) {
        source->progress_start = (float)i / (float)count;
        source->progress_share = 1 / (float)count;
        clips[i] = snw_source_clip(source, i, source->file.desc->precision);
        if (!clips[i])
            return false;
    }
    snw_import_progress(&source->file, SNW_STAGE_COMPRESSING, 1);
    return true;
}

snw_model *snw_source_model(snw_source *source) {
    snw_import *file = &source->file;
    int32_t count = file->desc->skip_clips ? 0 : source->clip_count;
    snw_clip **clips = SNW_NEW(file->arena, snw_clip *, count);
    if (!clips) {
        snw_import_fail_memory(file);
        return NULL;
    }
    snw_model *model = NULL;
    if (compress_clips(source, clips, count)) {
        snw_model_desc desc = *snw_model_data(source->rig);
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
