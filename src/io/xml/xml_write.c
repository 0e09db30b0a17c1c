// Saving keyframes, or a clip sampled into keyframes, as XML.
#include "io/load/text.h"
#include "io/scene/output.h"
#include "io/scene/samples.h"
#include "io/xml/xml.h"

static void write_text(snw_output *out, const char *attribute, const char *text) {
    snw_output_format(out, " %s=\"", attribute);
    snw_xml_escape(out, snw_valid_name(out->arena, text));
    snw_output_text(out, "\"");
}

static void write_numbers(snw_output *out, const char *attribute, const void *floats, int32_t count) {
    snw_output_format(out, " %s=\"", attribute);
    snw_output_floats(out, floats, count, " ");
    snw_output_text(out, "\"");
}

static void write_joint(snw_output *out, const snw_keyframe_joint *joint) {
    static const char *const attributes[] = {
        [SNW_TRACK_TRANSLATION] = "translation", [SNW_TRACK_ROTATION] = "rotation", [SNW_TRACK_SCALE] = "scale"};
    snw_output_text(out, "    <joint");
    write_text(out, "name", joint->name);
    for (snw_track_kind kind = SNW_TRACK_TRANSLATION; kind <= SNW_TRACK_SCALE; kind++) {
        const uint8_t *value = (const uint8_t *)&joint->local + snw_offset_in_transform(kind);
        if (snw_has_kind(joint->given, kind))
            write_numbers(out, attributes[kind], value, (int32_t)snw_kind_width(kind));
    }
    snw_output_text(out, "/>\n");
}

static void write_keyframe(snw_output *out, const snw_keyframe *keyframe) {
    snw_output_text(out, "  <keyframe");
    write_numbers(out, "duration", &keyframe->duration, 1);
    if (keyframe->next != SNW_NONE)
        snw_output_format(out, " next=\"%d\"", keyframe->next);
    snw_output_text(out, ">\n");
    for (int32_t i = 0; i < keyframe->joint_count; i++)
        write_joint(out, &keyframe->joints[i]);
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

static int32_t nearest_key(const snw_samples *samples, float time) {
    int32_t nearest = 0;
    for (int32_t key = 1; key < samples->count; key++)
        if (fabsf(samples->times[key] - time) < fabsf(samples->times[nearest] - time))
            nearest = key;
    return nearest;
}

static void add_moving_joints(snw_arena *arena, const char *const *names, int32_t joint_count,
                              const snw_samples *samples, int32_t key, snw_keyframe *keyframe) {
    for (int32_t i = 0; i < joint_count; i++) {
        if (!samples->moved[i])
            continue;
        snw_keyframe_joint *joint = SNW_PUSH(arena, snw_keyframe_joint, keyframe->joints, keyframe->joint_count);
        if (!joint)
            return;
        *joint = (snw_keyframe_joint){
            .name = names[i], .local = *snw_sampled_local(samples, i, key), .given = samples->moved[i]};
    }
}

static snw_keyframe *make_keyframes(snw_arena *arena, const snw_clip_info *info, const snw_samples *samples) {
    snw_keyframe *keyframes = SNW_NEW(arena, snw_keyframe, samples->count);
    const char *const *names = snw_xml_joint_names(arena, info->skeleton);
    if (!keyframes || !names)
        return NULL;
    int32_t last = samples->count - 1;
    for (int32_t key = 0; key <= last; key++) {
        float end = key == last ? info->duration : samples->times[key + 1];
        keyframes[key] = (snw_keyframe){.duration = end - samples->times[key], .next = SNW_NONE};
        add_moving_joints(arena, names, snw_skeleton_data(info->skeleton)->joint_count, samples, key, &keyframes[key]);
    }
    if (info->loop_start > 0)
        keyframes[last].next = nearest_key(samples, info->loop_start);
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
    const snw_keyframe *keyframes = NULL;
    if (snw_sample_clip(&arena, clip, SNW_AT_KEYS, &samples))
        keyframes = make_keyframes(&arena, info, &samples);
    if (keyframes) {
        if (snw_samples_move_channels(&samples, snw_skeleton_data(info->skeleton)))
            snw_report_format(own.report, SNW_WARNING, "%s: an XML clip holds no morph weights", path);
        if (info->curve_count > 0 || info->payloads)
            snw_report_format(own.report, SNW_WARNING, "%s: an XML clip holds no curves or events' payloads", path);
        write_clip(&out, &(snw_keyframes){.name = info->name,
                                          .rig = own.rig,
                                          .keyframes = keyframes,
                                          .keyframe_count = samples.count,
                                          .events = info->events,
                                          .event_count = info->event_count,
                                          .markers = info->markers,
                                          .marker_count = info->marker_count});
    }
    return snw_output_finish(&out, path, error);
}
