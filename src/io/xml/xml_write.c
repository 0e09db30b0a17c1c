#include "io/load/text.h"
#include "io/scene/output.h"
#include "sinew/keyframes.h"

#include <string.h>

static void write_text(snw_output *out, const char *attribute, const char *text) {
    snw_output_format(out, " %s=\"", attribute);
    for (const char *c = snw_valid_name(out->arena, text); *c; c++) {
        if (strchr("<>&\"\t\n\r", *c))
            snw_output_format(out, "&#%d;", *c);
        else // XML has no way to write the other control characters
            snw_output_bytes(out, (uint8_t)*c < ' ' ? "?" : c, 1);
    }
    snw_output_text(out, "\"");
}

static void write_numbers(snw_output *out, const char *attribute, const void *floats, int32_t count) {
    snw_output_format(out, " %s=\"", attribute);
    snw_output_floats(out, floats, count, " ");
    snw_output_text(out, "\"");
}

static void write_keyframe(snw_output *out, const snw_keyframe *keyframe) {
    static const char *const parts[] = {"translation", "rotation", "scale"};
    snw_output_text(out, "  <keyframe");
    write_numbers(out, "duration", &keyframe->duration, 1);
    if (keyframe->next != SNW_NONE)
        snw_output_format(out, " next=\"%d\"", keyframe->next);
    snw_output_text(out, ">\n");
    for (int32_t i = 0; i < keyframe->joint_count; i++) {
        const snw_keyframe_joint *joint = &keyframe->joints[i];
        snw_output_text(out, "    <joint");
        write_text(out, "name", joint->name);
        for (int32_t kind = 0; kind <= SNW_TRACK_SCALE; kind++)
            if (joint->given >> kind & 1)
                write_numbers(out, parts[kind], (const uint8_t *)&joint->local + snw_part_offset(kind),
                              snw_part_width(kind));
        snw_output_text(out, "/>\n");
    }
    snw_output_text(out, "  </keyframe>\n");
}

static void write_instant(snw_output *out, const char *element, const char *name, float time, float duration) {
    snw_output_format(out, "  <%s", element);
    write_text(out, "name", name);
    write_numbers(out, "time", &time, 1);
    if (duration != 0)
        write_numbers(out, "duration", &duration, 1);
    snw_output_text(out, "/>\n");
}

static void write_clip(snw_output *out, const snw_keyframes *clip) {
    snw_output_text(out, "<clip version=\"1\"");
    write_text(out, "name", clip->name);
    if (clip->rig)
        write_text(out, "rig", clip->rig);
    snw_output_text(out, ">\n");
    for (int32_t i = 0; i < clip->keyframe_count; i++)
        write_keyframe(out, &clip->keyframes[i]);
    for (int32_t i = 0; i < clip->event_count; i++)
        write_instant(out, "event", clip->events[i].name, clip->events[i].time, clip->events[i].duration);
    for (int32_t i = 0; i < clip->marker_count; i++)
        write_instant(out, "marker", clip->markers[i].name, clip->markers[i].time, 0);
    snw_output_text(out, "</clip>\n");
}

snw_status snw_keyframes_save(const snw_keyframes *keyframes, const char *path, const snw_allocator *allocator,
                              snw_error *error) {
    snw_arena arena = snw_arena_make(allocator);
    snw_output out = {.arena = &arena};
    write_clip(&out, keyframes);
    return snw_output_finish(&out, path, error);
}

static snw_keyframe *make_keyframes(snw_arena *arena, const snw_clip_info *info, const snw_samples *samples) {
    const snw_skeleton_desc *skeleton = snw_skeleton_data(info->skeleton);
    snw_keyframe *keyframes = SNW_NEW(arena, snw_keyframe, samples->count);
    int32_t loop_key = 0;
    for (int32_t key = 0; keyframes && key < samples->count; key++) {
        snw_keyframe *keyframe = &keyframes[key];
        bool is_last = key + 1 == samples->count;
        if (fabsf(samples->times[key] - info->loop_start) < fabsf(samples->times[loop_key] - info->loop_start))
            loop_key = key;
        keyframe->duration = (is_last ? info->duration : samples->times[key + 1]) - samples->times[key];
        keyframe->next = is_last && info->loop_start > 0 ? loop_key : SNW_NONE;
        for (int32_t i = 0; i < skeleton->joint_count; i++) {
            snw_keyframe_joint *joint =
                samples->moved[i] ? SNW_PUSH(arena, snw_keyframe_joint, keyframe->joints, keyframe->joint_count) : NULL;
            if (joint)
                *joint = (snw_keyframe_joint){skeleton->joints[i].name,
                                              samples->locals[(int64_t)i * samples->count + key], samples->moved[i], 0};
        }
    }
    return keyframes;
}

snw_status snw_clip_save_xml(const snw_clip *clip, const char *path, const snw_export_desc *desc, snw_error *error) {
    snw_export_desc own;
    if (!SNW_READ_DESC(snw_export_desc, &own, desc, error))
        return SNW_ERROR_ARGUMENT;
    const snw_clip_info *info = snw_clip_data(clip);
    snw_arena arena = snw_arena_make(own.allocator);
    snw_output out = {.arena = &arena};
    snw_samples samples;
    snw_keyframe *keyframes =
        snw_sample_clip(&arena, clip, false, &samples) ? make_keyframes(&arena, info, &samples) : NULL;
    if (keyframes && snw_samples_move_channels(&samples, snw_skeleton_data(info->skeleton)))
        snw_report_format(own.report, SNW_WARNING, "%s: an XML clip holds no morph weights", path);
    if (keyframes)
        write_clip(&out, &(snw_keyframes){info->name, own.rig, keyframes, samples.count, info->events,
                                          info->event_count, info->markers, info->marker_count});
    return snw_output_finish(&out, path, error);
}
