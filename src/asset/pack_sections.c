// The contents of a model's sections. Each function serves to write one and to read it, in any of its versions.
#include "asset/pack_sections.h"

#include "asset/avatar.h"
#include "asset/track.h"
#include "sinew/limits.h"

static bool section_goes_on(const snw_stream *stream, bool is_to_be_written) {
    return stream->mode == SNW_STREAM_READ ? !snw_stream_is_at_end(stream) : is_to_be_written;
}

// There are none, or as many as there are joints.
static void stream_roles(snw_stream *stream, snw_skeleton_desc *item) {
    int32_t count = item->roles ? item->joint_count : 0;
    const char **roles = snw_stream_list(stream, (void *)&item->roles, &count, sizeof *roles);
    snw_stream_require(stream, count == 0 || count == item->joint_count);
    for (int32_t j = 0; j < count; j++)
        snw_stream_string(stream, &roles[j]);
    if (count == 0)
        item->roles = NULL;
}

void snw_stream_skeleton(snw_stream *stream, snw_skeleton_desc *item, const int16_t **ranked_joints) {
    snw_joint *joints = snw_stream_list(stream, (void *)&item->joints, &item->joint_count, sizeof *joints);
    for (int32_t j = 0; j < item->joint_count; j++) {
        snw_stream_string(stream, &joints[j].name);
        SNW_STREAM(stream, joints[j].parent);
        SNW_STREAM(stream, joints[j].rest);
    }
    snw_channel *channels = snw_stream_list(stream, (void *)&item->channels, &item->channel_count, sizeof *channels);
    for (int32_t c = 0; c < item->channel_count; c++) {
        snw_stream_string(stream, &channels[c].name);
        SNW_STREAM(stream, channels[c].rest);
    }
    SNW_STREAM(stream, item->bind_count);
    snw_stream_array(stream, (void *)&item->binds, item->bind_count, sizeof(snw_bind));
    snw_stream_array(stream, (void *)ranked_joints, item->joint_count, sizeof(int16_t));
    SNW_STREAM(stream, item->extent);
    SNW_STREAM(stream, item->axes);
    // These end the section, where a release that does not know them stops reading.
    if (section_goes_on(stream, item->roles || item->avatar))
        stream_roles(stream, item);
    if (section_goes_on(stream, item->avatar != NULL))
        snw_stream_avatar(stream, &item->avatar);
}

static void stream_plain_mesh(snw_stream *stream, snw_mesh_desc *item) {
    snw_stream_string(stream, &item->name);
    SNW_STREAM(stream, item->vertex_count);
    SNW_STREAM(stream, item->influence_count);
    SNW_STREAM(stream, item->index_count);
    SNW_STREAM(stream, item->color);
    SNW_STREAM(stream, item->texture);
    snw_stream_array(stream, (void *)&item->positions, item->vertex_count, sizeof(snw_vec3));
    snw_stream_array(stream, (void *)&item->normals, item->vertex_count, sizeof(snw_vec3));
    snw_stream_array(stream, (void *)&item->uvs, item->vertex_count, sizeof(float[2]));
    snw_stream_array(stream, (void *)&item->binds, (int64_t)item->vertex_count * item->influence_count,
                     sizeof(uint16_t));
    snw_stream_array(stream, (void *)&item->weights, (int64_t)item->vertex_count * item->influence_count,
                     sizeof(float));
    snw_stream_array(stream, (void *)&item->indices, item->index_count, sizeof(uint32_t));
    snw_morph *morphs = snw_stream_list(stream, (void *)&item->morphs, &item->morph_count, sizeof *morphs);
    for (int32_t i = 0; i < item->morph_count; i++) {
        snw_morph *morph = &morphs[i];
        snw_stream_string(stream, &morph->name);
        SNW_STREAM(stream, morph->channel);
        SNW_STREAM(stream, morph->count);
        snw_stream_array(stream, (void *)&morph->vertices, morph->count, sizeof(uint32_t));
        snw_stream_array(stream, (void *)&morph->positions, morph->count, sizeof(snw_vec3));
        snw_stream_array(stream, (void *)&morph->normals, morph->count, sizeof(snw_vec3));
    }
}

static void stream_material(snw_stream *stream, snw_material *item) {
    snw_stream_string(stream, &item->name);
    SNW_STREAM(stream, item->color);
    SNW_STREAM(stream, item->emissive);
    SNW_STREAM(stream, item->metallic);
    SNW_STREAM(stream, item->roughness);
    SNW_STREAM(stream, item->normal_scale);
    SNW_STREAM(stream, item->occlusion_strength);
    SNW_STREAM(stream, item->alpha_mode);
    SNW_STREAM(stream, item->alpha_cutoff);
    snw_stream_bool(stream, &item->is_double_sided);
    SNW_STREAM(stream, item->texture_count);
    snw_stream_array(stream, (void *)&item->textures, item->texture_count, sizeof(snw_texture));
    snw_stream_string(stream, &item->extensions);
    snw_stream_string(stream, &item->extras);
}

void snw_stream_mesh(snw_stream *stream, snw_mesh_desc *item, int32_t *owner) {
    if (stream->version < 2) {
        stream_plain_mesh(stream, item);
        return;
    }
    SNW_STREAM(stream, *owner);
    if (*owner != SNW_NONE)
        snw_take_vertices(item, &(snw_mesh_desc){0});
    item->uvs = NULL; // they are made from the sets
    stream_plain_mesh(stream, item);
    snw_stream_array(stream, (void *)&item->tangents, item->vertex_count, sizeof(float[4]));
    snw_stream_array(stream, (void *)&item->colors, item->vertex_count, sizeof(float[4]));
    const float **sets = snw_stream_list(stream, (void *)&item->uv_sets, &item->uv_set_count, sizeof *sets);
    for (int32_t i = 0; i < item->uv_set_count; i++)
        snw_stream_array(stream, (void *)&sets[i], item->vertex_count, sizeof(float[2]));
    snw_stream_string(stream, &item->node);
    snw_stream_bool(stream, &item->is_hidden);
    SNW_STREAM(stream, item->detail);
    SNW_STREAM(stream, item->visibility);
    snw_material material = item->material ? *item->material : snw_plain_material();
    stream_material(stream, &material);
    if (stream->mode != SNW_STREAM_WRITE)
        item->material = SNW_COPY(stream->arena, snw_material, &material, 1);
}

// There are none, or as many as there are events.
static void stream_payloads(snw_stream *stream, snw_clip_info *item) {
    int32_t count = item->payloads ? item->event_count : 0;
    snw_payload *payloads = snw_stream_list(stream, (void *)&item->payloads, &count, sizeof *payloads);
    snw_stream_require(stream, count == 0 || count == item->event_count);
    for (int32_t i = 0; i < count; i++) {
        snw_stream_string(stream, &payloads[i].text);
        SNW_STREAM(stream, payloads[i].number);
    }
    if (count == 0 && stream->mode != SNW_STREAM_WRITE)
        item->payloads = NULL;
}

static void stream_curves(snw_stream *stream, snw_clip_info *item) {
    snw_clip_curve *curves = snw_stream_list(stream, (void *)&item->curves, &item->curve_count, sizeof *curves);
    for (int32_t i = 0; i < item->curve_count; i++) {
        snw_clip_curve *curve = &curves[i];
        snw_stream_string(stream, &curve->name);
        SNW_STREAM(stream, curve->key_count);
        snw_stream_array(stream, (void *)&curve->keys, curve->key_count, sizeof(snw_curve_key));
    }
}

static void stream_clip_info(snw_stream *stream, snw_clip_info *item) {
    snw_stream_string(stream, &item->name);
    SNW_STREAM(stream, item->duration);
    SNW_STREAM(stream, item->loop_start);
    SNW_STREAM(stream, item->precision);
    SNW_STREAM(stream, item->error);
    SNW_STREAM(stream, item->track_count);
    snw_clip_event *events = snw_stream_list(stream, (void *)&item->events, &item->event_count, sizeof *events);
    for (int32_t i = 0; i < item->event_count; i++) {
        snw_stream_string(stream, &events[i].name);
        SNW_STREAM(stream, events[i].time);
        SNW_STREAM(stream, events[i].duration);
    }
    snw_marker *markers = snw_stream_list(stream, (void *)&item->markers, &item->marker_count, sizeof *markers);
    for (int32_t i = 0; i < item->marker_count; i++) {
        snw_stream_string(stream, &markers[i].name);
        SNW_STREAM(stream, markers[i].time);
    }
    SNW_STREAM(stream, item->root_key_count);
    snw_stream_array(stream, (void *)&item->root_keys, item->root_key_count, sizeof(snw_root_key));
    if (stream->version >= 3) {
        stream_payloads(stream, item);
        stream_curves(stream, item);
    }
}

static void stream_segments(snw_stream *stream, int32_t frame_count, const uint32_t **offsets, const uint8_t **bytes) {
    snw_stream_require(stream, frame_count >= 2 && frame_count <= SNW_MAX_KEYS + 2);
    int32_t segments = stream->failed ? 0 : snw_segments_for(frame_count);
    snw_stream_array(stream, (void *)offsets, segments + 1, sizeof(uint32_t));
    uint32_t segment_bytes = *offsets ? (*offsets)[segments] : 0;
    snw_stream_array(stream, (void *)bytes, segment_bytes, 1);
    snw_stream_require(stream, *offsets && *bytes);
}

static void stream_banks(snw_stream *stream, snw_clip *item) {
    snw_channel_bank *banks = snw_stream_list(stream, (void *)&item->banks, &item->bank_count, sizeof *banks);
    for (int32_t i = 0; i < item->bank_count; i++) {
        snw_channel_bank *bank = &banks[i];
        SNW_STREAM(stream, bank->frame_count);
        stream_segments(stream, bank->frame_count, &bank->segment_offsets, &bank->segments);
        snw_stream_array(stream, (void *)&bank->times, bank->frame_count, sizeof(float));
        snw_stream_require(stream, bank->times != NULL);
    }
}

uint32_t snw_clip_section_version(const snw_clip *clip) {
    if (clip->info.payloads || clip->info.curve_count > 0)
        return 3;
    return clip->grid.times || clip->bank_count > 0 ? 2 : 1;
}

void snw_stream_clip(snw_stream *stream, snw_clip *item) {
    stream_clip_info(stream, &item->info);
    item->grid.duration = item->info.duration;
    SNW_STREAM(stream, item->grid.start);
    SNW_STREAM(stream, item->grid.rate);
    SNW_STREAM(stream, item->grid.frame_count);
    stream_segments(stream, item->grid.frame_count, &item->segment_offsets, &item->segments);
    if (stream->version >= 2) {
        snw_stream_array(stream, (void *)&item->grid.times, item->grid.frame_count, sizeof(float));
        stream_banks(stream, item);
    }
    snw_track *tracks = snw_stream_list(stream, (void *)&item->keyed, &item->keyed_count, sizeof *tracks);
    for (int32_t i = 0; i < item->keyed_count; i++) {
        snw_track *track = &tracks[i];
        SNW_STREAM(stream, track->kind);
        SNW_STREAM(stream, track->interpolation);
        SNW_STREAM(stream, track->target);
        SNW_STREAM(stream, track->key_count);
        snw_stream_require(stream, track->key_count >= 0 && track->key_count <= SNW_MAX_KEYS);
        snw_stream_array(stream, (void *)&track->times, track->key_count, sizeof(float));
        int64_t floats = stream->failed ? 0 : (int64_t)snw_track_floats(track);
        snw_stream_array(stream, (void *)&track->values, floats, sizeof(float));
    }
}

void snw_stream_image(snw_stream *stream, snw_image *item) {
    uint32_t size = (uint32_t)item->size;
    snw_stream_string(stream, &item->name);
    SNW_STREAM(stream, size);
    snw_stream_array(stream, (void *)&item->bytes, size, 1);
    item->size = size;
}
