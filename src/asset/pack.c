#include "asset/pack.h"

#include "asset/clip.h"
#include "asset/mesh.h"
#include "asset/track.h"
#include "core/error.h"
#include "sinew/limits.h"

#include <string.h>

#define PACK_TAG "\x89SNW"
enum { PACK_VERSION = 1, SECTION_VERSION = 1 };

typedef struct section_header {
    char tag[4];
    uint32_t version;
    uint64_t size;
} section_header;

static void stream_skeleton(snw_stream *s, snw_skeleton_desc *d, const int16_t **slot_joints) {
    snw_joint *joints = snw_stream_list(s, (void *)&d->joints, &d->joint_count, sizeof *joints);
    for (int32_t j = 0; j < d->joint_count; j++) {
        snw_stream_string(s, &joints[j].name);
        SNW_STREAM(s, joints[j].parent);
        SNW_STREAM(s, joints[j].rest);
    }
    snw_channel *channels = snw_stream_list(s, (void *)&d->channels, &d->channel_count, sizeof *channels);
    for (int32_t c = 0; c < d->channel_count; c++) {
        snw_stream_string(s, &channels[c].name);
        SNW_STREAM(s, channels[c].rest);
    }
    SNW_STREAM(s, d->bind_count);
    snw_stream_array(s, (void *)&d->binds, d->bind_count, sizeof(snw_bind));
    snw_stream_array(s, (void *)slot_joints, d->joint_count, sizeof(int16_t));
    SNW_STREAM(s, d->extent);
    SNW_STREAM(s, d->axes);
}

static void stream_mesh(snw_stream *s, snw_mesh_desc *d) {
    snw_stream_string(s, &d->name);
    SNW_STREAM(s, d->vertex_count);
    SNW_STREAM(s, d->influence_count);
    SNW_STREAM(s, d->index_count);
    SNW_STREAM(s, d->color);
    SNW_STREAM(s, d->texture);
    snw_stream_array(s, (void *)&d->positions, d->vertex_count, sizeof(snw_vec3));
    snw_stream_array(s, (void *)&d->normals, d->vertex_count, sizeof(snw_vec3));
    snw_stream_array(s, (void *)&d->uvs, d->vertex_count, sizeof(float[2]));
    snw_stream_array(s, (void *)&d->binds, (int64_t)d->vertex_count * d->influence_count, sizeof(uint16_t));
    snw_stream_array(s, (void *)&d->weights, (int64_t)d->vertex_count * d->influence_count, sizeof(float));
    snw_stream_array(s, (void *)&d->indices, d->index_count, sizeof(uint32_t));
    snw_morph *morphs = snw_stream_list(s, (void *)&d->morphs, &d->morph_count, sizeof *morphs);
    for (int32_t i = 0; i < d->morph_count; i++) {
        snw_morph *morph = &morphs[i];
        snw_stream_string(s, &morph->name);
        SNW_STREAM(s, morph->channel);
        SNW_STREAM(s, morph->count);
        snw_stream_array(s, (void *)&morph->vertices, morph->count, sizeof(uint32_t));
        snw_stream_array(s, (void *)&morph->positions, morph->count, sizeof(snw_vec3));
        snw_stream_array(s, (void *)&morph->normals, morph->count, sizeof(snw_vec3));
    }
}

static void stream_clip_info(snw_stream *s, snw_clip_info *d) {
    snw_stream_string(s, &d->name);
    SNW_STREAM(s, d->duration);
    SNW_STREAM(s, d->loop_start);
    SNW_STREAM(s, d->precision);
    SNW_STREAM(s, d->error);
    SNW_STREAM(s, d->track_count);
    snw_clip_event *events = snw_stream_list(s, (void *)&d->events, &d->event_count, sizeof *events);
    for (int32_t i = 0; i < d->event_count; i++) {
        snw_stream_string(s, &events[i].name);
        SNW_STREAM(s, events[i].time);
        SNW_STREAM(s, events[i].duration);
    }
    snw_marker *markers = snw_stream_list(s, (void *)&d->markers, &d->marker_count, sizeof *markers);
    for (int32_t i = 0; i < d->marker_count; i++) {
        snw_stream_string(s, &markers[i].name);
        SNW_STREAM(s, markers[i].time);
    }
    SNW_STREAM(s, d->root_key_count);
    snw_stream_array(s, (void *)&d->root_keys, d->root_key_count, sizeof(snw_root_key));
}

static void stream_clip(snw_stream *s, snw_clip *d) {
    stream_clip_info(s, &d->info);
    d->grid.duration = d->info.duration;
    SNW_STREAM(s, d->grid.start);
    SNW_STREAM(s, d->grid.rate);
    SNW_STREAM(s, d->grid.frame_count);
    s->failed |= d->grid.frame_count < 2 || d->grid.frame_count > SNW_MAX_KEYS + 2;
    int32_t segments = s->failed ? 0 : snw_segment_count(&d->grid);
    snw_stream_array(s, (void *)&d->segment_offsets, segments + 1, sizeof(uint32_t));
    snw_stream_array(s, (void *)&d->segments, d->segment_offsets ? d->segment_offsets[segments] : 0, 1);
    s->failed |= !d->segment_offsets || !d->segments;
    snw_track *tracks = snw_stream_list(s, (void *)&d->keyed, &d->keyed_count, sizeof *tracks);
    for (int32_t i = 0; i < d->keyed_count; i++) {
        snw_track *track = &tracks[i];
        SNW_STREAM(s, track->kind);
        SNW_STREAM(s, track->interpolation);
        SNW_STREAM(s, track->target);
        SNW_STREAM(s, track->key_count);
        s->failed |= track->key_count < 0 || track->key_count > SNW_MAX_KEYS;
        snw_stream_array(s, (void *)&track->times, track->key_count, sizeof(float));
        snw_stream_array(s, (void *)&track->values, s->failed ? 0 : (int64_t)snw_track_floats(track), sizeof(float));
    }
}

static void stream_image(snw_stream *s, snw_image *d) {
    uint32_t size = (uint32_t)d->size;
    snw_stream_string(s, &d->name);
    SNW_STREAM(s, size);
    snw_stream_array(s, (void *)&d->bytes, size, 1);
    d->size = size;
}

size_t snw_pack_begin_section(snw_stream *stream, const char *tag) {
    section_header header = {{tag[0], tag[1], tag[2], tag[3]}, SECTION_VERSION, 0};
    SNW_STREAM(stream, header);
    return stream->position;
}

void snw_pack_end_section(snw_stream *stream, size_t start) {
    uint64_t size = stream->position - start;
    if (start <= stream->size)
        memcpy(stream->bytes + start - sizeof size, &size, sizeof size);
}

void snw_pack_start(snw_stream *stream, const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    snw_skeleton_desc skeleton = data->skeleton->data;
    snw_stream_begin_envelope(stream);
    size_t start = snw_pack_begin_section(stream, "SKEL");
    stream_skeleton(stream, &skeleton, &(const int16_t *){data->skeleton->ranked_joints});
    snw_pack_end_section(stream, start);
    for (int32_t i = 0; i < data->mesh_count; i++) {
        snw_mesh_desc mesh = data->meshes[i]->data;
        start = snw_pack_begin_section(stream, "MESH");
        stream_mesh(stream, &mesh);
        snw_pack_end_section(stream, start);
    }
    for (int32_t i = 0; i < data->image_count; i++) {
        snw_image image = data->images[i];
        start = snw_pack_begin_section(stream, "IMAG");
        stream_image(stream, &image);
        snw_pack_end_section(stream, start);
    }
    for (int32_t i = 0; i < data->clip_count; i++) {
        snw_clip clip = snw_clip_parts(data->clips[i]);
        start = snw_pack_begin_section(stream, "CLIP");
        stream_clip(stream, &clip);
        snw_pack_end_section(stream, start);
    }
}

size_t snw_pack_finish(snw_stream *stream) {
    return snw_stream_seal(stream, PACK_TAG, PACK_VERSION);
}

size_t snw_model_pack(const snw_model *model, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_pack_start(&stream, model);
    return snw_pack_finish(&stream);
}

bool snw_is_pack(const void *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, PACK_TAG, 4) == 0;
}

bool snw_pack_has_graph(const void *bytes, size_t size) {
    snw_stream pack = snw_stream_reader(bytes, size, NULL);
    snw_stream_begin_envelope(&pack);
    while (snw_is_pack(bytes, size) && !pack.failed) {
        section_header header;
        SNW_STREAM(&pack, header);
        if (memcmp(header.tag, SNW_GRAPH_SECTION, 4) == 0)
            return true;
        pack.position += (size_t)SNW_MIN(header.size, size);
    }
    return false;
}

typedef struct unpacker {
    snw_arena *arena;
    snw_skeleton *skeleton;
    const snw_mesh **meshes;
    const snw_clip **clips;
    snw_image *images;
    int32_t mesh_count, clip_count, image_count;
    snw_error *error;
} unpacker;

static bool was_whole(const unpacker *u, const snw_stream *s) {
    return s->arena->failed ? snw_fail_memory(u->error)
                            : !s->failed || snw_fail(u->error, SNW_ERROR_DATA, "it is malformed");
}

static bool read_asset(unpacker *u, const char *tag, snw_stream *s) {
    const snw_allocator *allocator = &u->arena->allocator;
    if ((memcmp(tag, "SKEL", 4) == 0) == (u->skeleton != NULL))
        return snw_fail(u->error, SNW_ERROR_DATA, "a pack has one skeleton, which comes first");
    if (memcmp(tag, "SKEL", 4) == 0) {
        snw_skeleton_desc desc = {.size = sizeof desc, .allocator = allocator};
        const int16_t *slot_joints = NULL;
        stream_skeleton(s, &desc, &slot_joints);
        u->skeleton = was_whole(u, s) ? snw_skeleton_create_ordered(&desc, slot_joints, u->error) : NULL;
        return u->skeleton != NULL;
    }
    if (memcmp(tag, "MESH", 4) == 0) {
        snw_mesh_desc desc = {.size = sizeof desc, .allocator = allocator, .skeleton = u->skeleton};
        stream_mesh(s, &desc);
        const snw_mesh **mesh = SNW_PUSH(u->arena, const snw_mesh *, u->meshes, u->mesh_count);
        return mesh ? was_whole(u, s) && (*mesh = snw_mesh_create(&desc, u->error)) : snw_fail_memory(u->error);
    }
    if (memcmp(tag, "CLIP", 4) == 0) {
        snw_clip parts = {.allocator = *allocator, .info.skeleton = u->skeleton};
        stream_clip(s, &parts);
        const snw_clip **clip = SNW_PUSH(u->arena, const snw_clip *, u->clips, u->clip_count);
        return clip ? was_whole(u, s) && (*clip = snw_clip_assemble(&parts, u->error)) : snw_fail_memory(u->error);
    }
    if (memcmp(tag, "IMAG", 4) == 0) {
        snw_image *image = SNW_PUSH(u->arena, snw_image, u->images, u->image_count);
        s->arena = u->arena;
        if (image)
            stream_image(s, image);
        return was_whole(u, s);
    }
    return true; // a section for another reader
}

static bool read_sections(unpacker *u, snw_stream *pack, const char *wanted, snw_stream *found) {
    for (int index = 0; pack->position < pack->size; index++) {
        section_header header;
        SNW_STREAM(pack, header);
        if (pack->failed || header.size > pack->size - pack->position)
            return snw_fail(u->error, SNW_ERROR_DATA, "section %d runs past the end of the pack", index);
        if (header.version != SECTION_VERSION)
            return snw_fail(u->error, SNW_ERROR_UNSUPPORTED,
                            "section %d is of version %u, which is newer than sinew %s", index,
                            (unsigned)header.version, SNW_VERSION);
        snw_arena scratch = snw_arena_make(&u->arena->allocator);
        snw_stream section = snw_stream_reader(pack->bytes + pack->position, (size_t)header.size, &scratch);
        if (wanted && memcmp(header.tag, wanted, 4) == 0)
            *found = snw_stream_reader(section.bytes, section.size, u->arena);
        bool done = read_asset(u, header.tag, &section);
        snw_arena_free(&scratch);
        if (!done)
            return snw_error_prefix(u->error, "section %d", index), false;
        pack->position += (size_t)header.size;
    }
    return u->skeleton || snw_fail(u->error, SNW_ERROR_DATA, "the pack has no skeleton");
}

snw_model *snw_pack_read(const void *bytes, size_t size, snw_arena *arena, const char *wanted, snw_stream *section,
                         snw_error *error) {
    unpacker u = {.arena = arena, .error = error};
    snw_stream pack = snw_stream_reader(bytes, size, NULL);
    snw_model *model = NULL;
    if (snw_stream_open(&pack, PACK_TAG, PACK_VERSION, "pack", error) && read_sections(&u, &pack, wanted, section))
        model = snw_model_create(SNW_DESC(snw_model_desc, .allocator = &arena->allocator, .skeleton = u.skeleton,
                                          .meshes = u.meshes, .mesh_count = u.mesh_count, .clips = u.clips,
                                          .clip_count = u.clip_count, .images = u.images, .image_count = u.image_count),
                                 error);
    for (int32_t i = 0; i < u.mesh_count; i++)
        snw_mesh_destroy((snw_mesh *)u.meshes[i]);
    for (int32_t i = 0; i < u.clip_count; i++)
        snw_clip_destroy((snw_clip *)u.clips[i]);
    snw_skeleton_destroy(u.skeleton);
    return model;
}

snw_model *snw_model_unpack(const void *bytes, size_t size, const snw_allocator *allocator, snw_error *error) {
    snw_arena arena = snw_arena_make(allocator);
    snw_model *model = snw_pack_read(bytes, size, &arena, NULL, NULL, error);
    snw_arena_free(&arena);
    return model;
}
