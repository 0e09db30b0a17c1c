// Reading a pack. Each section's contents go through the same checks as a caller's own descriptor would.
#include "asset/pack_shared.h"

#include "asset/material.h"
#include "asset/model.h"
#include "core/error.h"
#include "sinew/limits.h"

#include <string.h>

static bool has_tag(const snw_section_header *header, const char *tag) {
    return memcmp(header->tag, tag, sizeof header->tag) == 0;
}

bool snw_is_pack(const void *bytes, size_t size) {
    size_t length = strlen(snw_pack_format.tag);
    return size >= length && memcmp(bytes, snw_pack_format.tag, length) == 0;
}

bool snw_pack_has_graph(const void *bytes, size_t size) {
    if (!snw_is_pack(bytes, size))
        return false;
    snw_stream pack = snw_stream_reader(bytes, size, NULL);
    pack.position = SNW_ENVELOPE_SIZE;
    while (!pack.failed) {
        snw_section_header header;
        SNW_STREAM(&pack, header);
        if (has_tag(&header, SNW_GRAPH_SECTION))
            return true;
        pack.position += (size_t)SNW_MIN(header.size, size);
    }
    return false;
}

// The parts of a model, as they are read.
typedef struct unpacker {
    snw_arena *arena;
    snw_skeleton *skeleton;
    const snw_mesh **meshes;
    const snw_clip **clips;
    snw_image *images;
    bool *is_lent; // by image
    int32_t mesh_count;
    int32_t clip_count;
    int32_t image_count;
    uint64_t mesh_bytes;        // of the sections so far
    uint64_t transformed_bytes; // of the coordinates that meshes make from another's
    snw_lender lender;
    const char *shared_path; // NULL if the pack is whole
    snw_error *error;
} unpacker;

static bool was_read_whole(const unpacker *parts, const snw_stream *section) {
    if (section->arena->failed || parts->arena->failed)
        return snw_fail_memory(parts->error);
    if (section->failed)
        return snw_fail(parts->error, SNW_ERROR_DATA, "it is malformed");
    return true;
}

static bool read_skeleton(unpacker *parts, snw_stream *section) {
    snw_skeleton_desc desc = {.size = sizeof desc, .allocator = &parts->arena->allocator};
    const int16_t *ranked_joints = NULL;
    snw_stream_skeleton(section, &desc, &ranked_joints);
    if (!was_read_whole(parts, section))
        return false;
    parts->skeleton = snw_skeleton_create_ordered(&desc, ranked_joints, parts->error);
    return parts->skeleton != NULL;
}

// A mesh that shares vertices takes few bytes, yet may ask for its own copy of all their coordinates.
static bool has_room_for_coordinates(unpacker *parts, const snw_stream *section, const snw_mesh_desc *mesh) {
    const snw_material *material = mesh->material;
    parts->mesh_bytes += section->size;
    bool has_textures = material && material->textures && material->texture_count > SNW_TEXTURE_COLOR;
    if (mesh->shares && has_textures && snw_texture_has_transform(&material->textures[SNW_TEXTURE_COLOR]))
        parts->transformed_bytes += (uint64_t)snw_mesh_data(mesh->shares)->vertex_count * sizeof(float[2]);
    if (parts->transformed_bytes <= SNW_LOAD_MEMORY + SNW_LOAD_MEMORY_PER_BYTE * parts->mesh_bytes)
        return true;
    return snw_fail(parts->error, SNW_ERROR_LIMIT, "its meshes' texture transforms pass the limit on a load's memory");
}

static bool read_mesh(unpacker *parts, snw_stream *section) {
    snw_mesh_desc desc = {.size = sizeof desc, .allocator = &parts->arena->allocator, .skeleton = parts->skeleton};
    int32_t owner = SNW_NONE;
    snw_stream_mesh(section, &desc, &owner);
    if (owner >= 0 && owner < parts->mesh_count)
        desc.shares = parts->meshes[owner];
    snw_stream_require(section, desc.shares || owner == SNW_NONE);
    const snw_mesh **mesh = SNW_PUSH(parts->arena, const snw_mesh *, parts->meshes, parts->mesh_count);
    if (!was_read_whole(parts, section) || !has_room_for_coordinates(parts, section, &desc))
        return false;
    *mesh = snw_mesh_create(&desc, parts->error);
    return *mesh != NULL;
}

static bool read_clip(unpacker *parts, snw_stream *section) {
    snw_clip stored = {.allocator = parts->arena->allocator, .info.skeleton = parts->skeleton};
    snw_stream_clip(section, &stored);
    const snw_clip **clip = SNW_PUSH(parts->arena, const snw_clip *, parts->clips, parts->clip_count);
    if (!was_read_whole(parts, section))
        return false;
    *clip = snw_clip_assemble(&stored, parts->error);
    return *clip != NULL;
}

static snw_image *add_image(unpacker *parts, bool is_lent) {
    int32_t count = parts->image_count;
    bool *flag = SNW_PUSH(parts->arena, bool, parts->is_lent, count);
    if (!flag)
        return NULL;
    *flag = is_lent;
    return SNW_PUSH(parts->arena, snw_image, parts->images, parts->image_count);
}

static bool read_image(unpacker *parts, snw_stream *section) {
    section->arena = parts->arena; // an image is only copied when the model is made
    snw_image *image = add_image(parts, false);
    if (image)
        snw_stream_image(section, image);
    return was_read_whole(parts, section);
}

// Making the model checks that what is borrowed fits the rest.
static bool borrow_asset(unpacker *parts, snw_asset asset) {
    const snw_model_desc *from = snw_model_data(parts->lender.model);
    if (asset.kind == SNW_ASSET_SKELETON) {
        parts->skeleton = snw_skeleton_retain(from->skeleton);
    } else if (asset.kind == SNW_ASSET_MESH) {
        const snw_mesh **mesh = SNW_PUSH(parts->arena, const snw_mesh *, parts->meshes, parts->mesh_count);
        if (mesh)
            *mesh = snw_mesh_retain(from->meshes[asset.index]);
    } else if (asset.kind == SNW_ASSET_IMAGE) {
        snw_image *image = add_image(parts, true);
        if (image)
            *image = from->images[asset.index];
    } else {
        const snw_clip **clip = SNW_PUSH(parts->arena, const snw_clip *, parts->clips, parts->clip_count);
        if (clip)
            *clip = snw_clip_retain(from->clips[asset.index]);
    }
    return !parts->arena->failed || snw_fail_memory(parts->error);
}

static bool find_lent_asset(const unpacker *parts, snw_stream *section, snw_asset *out) {
    uint64_t digest = 0;
    SNW_STREAM(section, digest);
    if (section->failed || !parts->shared_path)
        return snw_fail(parts->error, SNW_ERROR_DATA, "it is malformed");
    *out = snw_find_lent(&parts->lender, digest);
    if (out->kind != SNW_ASSET_NONE)
        return true;
    return snw_fail(parts->error, SNW_ERROR_DATA,
                    "the shared pack \"%.300s\" lacks what this one left to it; cook this one again",
                    parts->shared_path);
}

// What a pack has in full need not be read if the shared model has it too. A mesh's or a clip's bytes mean the same
// only on the same skeleton.
static snw_asset find_equal_asset(const unpacker *parts, const snw_stream *section) {
    const snw_asset none = {.kind = SNW_ASSET_NONE};
    if (!parts->lender.model)
        return none;
    const size_t header_size = sizeof(snw_section_header);
    uint64_t digest = snw_section_digest(section->bytes - header_size, header_size + section->size);
    snw_asset asset = snw_find_lent(&parts->lender, digest);
    bool needs_skeleton = asset.kind == SNW_ASSET_MESH || asset.kind == SNW_ASSET_CLIP;
    if (needs_skeleton && parts->skeleton != snw_model_data(parts->lender.model)->skeleton)
        return none;
    return asset;
}

static bool read_section(unpacker *parts, const snw_section_header *header, snw_stream *section) {
    if (has_tag(header, SNW_LINK_SECTION)) // it has been read
        return true;
    snw_asset lent = {.kind = SNW_ASSET_NONE};
    if (!has_tag(header, SNW_LENT_SECTION))
        lent = find_equal_asset(parts, section);
    else if (!find_lent_asset(parts, section, &lent))
        return false;
    bool is_skeleton = lent.kind ? lent.kind == SNW_ASSET_SKELETON : has_tag(header, "SKEL");
    bool is_first = parts->skeleton == NULL;
    if (is_skeleton != is_first)
        return snw_fail(parts->error, SNW_ERROR_DATA, "a pack has one skeleton, which comes first");
    if (lent.kind)
        return borrow_asset(parts, lent);
    if (is_skeleton)
        return read_skeleton(parts, section);
    if (has_tag(header, "MESH"))
        return read_mesh(parts, section);
    if (has_tag(header, "CLIP"))
        return read_clip(parts, section);
    if (has_tag(header, "IMAG"))
        return read_image(parts, section);
    return true; // a section for another reader
}

// A section that no reader knows is skipped. A writer gives one a version above 1 if the pack would be wrong without
// it.
static uint32_t newest_version(const snw_section_header *header, const snw_wanted_section *wanted) {
    if (wanted && has_tag(header, wanted->tag))
        return wanted->newest_version;
    if (has_tag(header, SNW_GRAPH_SECTION)) // a model is whole without it
        return UINT32_MAX;
    if (has_tag(header, "CLIP"))
        return SNW_CLIP_SECTION_VERSION;
    if (has_tag(header, "MESH"))
        return SNW_MESH_SECTION_VERSION;
    if (has_tag(header, SNW_LINK_SECTION) || has_tag(header, SNW_LENT_SECTION))
        return SNW_SHARING_SECTION_VERSION;
    return SNW_MODEL_SECTION_VERSION;
}

static bool read_sections(unpacker *parts, snw_stream *pack, snw_wanted_section *wanted) {
    for (int index = 0; pack->position < pack->size; index++) {
        snw_section_header header;
        SNW_STREAM(pack, header);
        if (pack->failed || header.size > pack->size - pack->position)
            return snw_fail(parts->error, SNW_ERROR_DATA, "section %d runs past the end of the pack", index);
        if (header.version == 0)
            return snw_fail(parts->error, SNW_ERROR_DATA, "section %d is of version 0, which does not exist", index);
        if (header.version > newest_version(&header, wanted))
            return snw_fail(parts->error, SNW_ERROR_UNSUPPORTED,
                            "section %d is of version %u, which is newer than sinew %s", index,
                            (unsigned)header.version, SNW_VERSION);

        snw_arena scratch = snw_arena_make(&parts->arena->allocator);
        snw_stream section = snw_stream_reader(pack->bytes + pack->position, (size_t)header.size, &scratch);
        section.version = header.version;
        if (wanted && has_tag(&header, wanted->tag)) {
            wanted->reader = section;
            wanted->reader.arena = parts->arena;
        }
        bool was_read = read_section(parts, &header, &section);
        snw_arena_free(&scratch);
        if (!was_read) {
            snw_error_prefix(parts->error, "section %d", index);
            return false;
        }
        pack->position += (size_t)header.size;
    }
    if (!parts->skeleton)
        return snw_fail(parts->error, SNW_ERROR_DATA, "the pack has no skeleton");
    return true;
}

static bool find_lender(unpacker *parts, const snw_model *shared) {
    if (parts->shared_path && !shared)
        return snw_fail(parts->error, SNW_ERROR_ARGUMENT,
                        "it leaves some of its assets to the pack \"%.300s\"; unpack that first, and give its model to "
                        "snw_graph_unpack_shared or snw_model_unpack_shared",
                        parts->shared_path);
    parts->lender = snw_make_lender(shared, parts->arena);
    return !parts->arena->failed || snw_fail_memory(parts->error);
}

snw_model *snw_pack_read(const void *bytes, size_t size, const snw_model *shared, snw_arena *arena,
                         snw_wanted_section *wanted, snw_error *error) {
    unpacker parts = {.arena = arena, .shared_path = snw_pack_shared_path(bytes, size), .error = error};
    snw_stream pack = snw_stream_reader(bytes, size, NULL);
    snw_model *model = NULL;
    if (snw_stream_open_block(&pack, &snw_pack_format, error) && find_lender(&parts, shared) &&
        read_sections(&parts, &pack, wanted))
        model = snw_model_create_borrowing(
            SNW_DESC(snw_model_desc, .allocator = &arena->allocator, .skeleton = parts.skeleton, .meshes = parts.meshes,
                     .mesh_count = parts.mesh_count, .clips = parts.clips, .clip_count = parts.clip_count,
                     .images = parts.images, .image_count = parts.image_count),
            shared, parts.is_lent, error);
    for (int32_t i = 0; i < parts.mesh_count; i++)
        snw_mesh_destroy((snw_mesh *)parts.meshes[i]);
    for (int32_t i = 0; i < parts.clip_count; i++)
        snw_clip_destroy((snw_clip *)parts.clips[i]);
    snw_skeleton_destroy(parts.skeleton);
    return model;
}

snw_model *snw_model_unpack(const void *bytes, size_t size, const snw_allocator *allocator, snw_error *error) {
    return snw_model_unpack_shared(bytes, size, NULL, allocator, error);
}

snw_model *snw_model_unpack_shared(const void *bytes, size_t size, const snw_model *shared,
                                   const snw_allocator *allocator, snw_error *error) {
    snw_arena arena = snw_arena_make(allocator);
    snw_model *model = snw_pack_read(bytes, size, shared, &arena, NULL, error);
    snw_arena_free(&arena);
    return model;
}
