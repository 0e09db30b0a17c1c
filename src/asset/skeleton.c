#include "asset/skeleton.h"

#include "core/error.h"
#include "core/number.h"

#include <string.h>

static const char *name_or_empty(const char *name) {
    return name ? name : "";
}

static bool check_joints(const snw_skeleton_desc *desc, snw_error *error) {
    if (desc->joint_count == 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a skeleton needs at least one joint");
    for (int32_t j = 0; j < desc->joint_count; j++) {
        const snw_joint *joint = &desc->joints[j];
        const char *name = name_or_empty(joint->name);
        if (joint->parent < SNW_NONE || joint->parent >= j)
            return snw_fail(error, SNW_ERROR_DATA, "joint %d \"%s\" has parent %d, but parents must come first", j,
                            name, joint->parent);
        if (snw_find_unusable(&joint->rest, sizeof joint->rest / sizeof(float)) >= 0)
            return snw_fail(error, SNW_ERROR_DATA, "joint %d \"%s\" has a rest pose that is NaN or too large", j, name);
        if (!(snw_quat_dot(joint->rest.rotation, joint->rest.rotation) > 1e-20f))
            return snw_fail(error, SNW_ERROR_DATA, "joint %d \"%s\" has a rest rotation of length zero", j, name);
    }
    return true;
}

static bool check_skeleton(const snw_skeleton_desc *desc, snw_error *error) {
    if (!snw_check_array(desc->joints, desc->joint_count, SNW_MAX_JOINTS, "joints", error) ||
        !snw_check_array(desc->binds, desc->bind_count, SNW_MAX_BINDS, "binds", error) ||
        !snw_check_array(desc->channels, desc->channel_count, SNW_MAX_CHANNELS, "channels", error) ||
        !check_joints(desc, error))
        return false;
    for (int32_t b = 0; b < desc->bind_count; b++) {
        const snw_bind *bind = &desc->binds[b];
        if (bind->joint < 0 || bind->joint >= desc->joint_count)
            return snw_fail(error, SNW_ERROR_DATA, "bind %d is of joint %d, but there are %d joints", b, bind->joint,
                            desc->joint_count);
        if (snw_find_unusable(&bind->inverse_bind, 12) >= 0 || !snw_is_usable(bind->radius) || bind->radius < 0)
            return snw_fail(error, SNW_ERROR_DATA, "bind %d has a matrix or a radius that is NaN or too large", b);
    }
    for (int32_t c = 0; c < desc->channel_count; c++)
        if (!snw_is_usable(desc->channels[c].rest))
            return snw_fail(error, SNW_ERROR_DATA, "channel %d has a rest value that is NaN or too large", c);
    if (!snw_is_usable(desc->extent) || desc->extent < 0)
        return snw_fail(error, SNW_ERROR_DATA, "the skeleton's extent is negative, NaN or too large");
    if ((unsigned)desc->axes > SNW_Z_UP_LEFT_HANDED)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "%u is not a value of snw_axes", (unsigned)desc->axes);
    return true;
}

#define DUST 1e-10f // of a rotation, or of a matrix's row

static void tidy_matrix(snw_matrix *matrix) {
    for (int r = 0; r < 3; r++) {
        float *row = matrix->m[r], least = DUST * SNW_MAX(fabsf(row[0]), SNW_MAX(fabsf(row[1]), fabsf(row[2])));
        for (int c = 0; c < 3; c++)
            row[c] = snw_drop_dust(row[c], least);
    }
}

// Exporters leave scales a rounding error from 1, and a scale of exactly 1 costs nothing to apply.
static float tidy_scale(float scale) {
    return fabsf(scale - 1) < 2e-6f ? 1 : scale;
}

static snw_transform tidy_transform(snw_transform t) {
    if (fabsf(snw_quat_dot(t.rotation, t.rotation) - 1) > 5e-7f) // so that a stored skeleton loads with the same bits
        t.rotation = snw_quat_normalize(t.rotation);
    t.rotation = (snw_quat){snw_drop_dust(t.rotation.x, DUST), snw_drop_dust(t.rotation.y, DUST),
                            snw_drop_dust(t.rotation.z, DUST), snw_drop_dust(t.rotation.w, DUST)};
    t.scale = (snw_vec3){tidy_scale(t.scale.x), tidy_scale(t.scale.y), tidy_scale(t.scale.z)};
    return t;
}

static bool copy_joints(snw_skeleton *skeleton, snw_error *error) {
    snw_skeleton_desc *data = &skeleton->data;
    size_t name_bytes = 0;
    for (int32_t j = 0; j < data->joint_count; j++)
        name_bytes += strlen(name_or_empty(data->joints[j].name)) + 1;
    char *names = SNW_NEW(&skeleton->arena, char, name_bytes);
    snw_joint *joints = SNW_COPY(&skeleton->arena, snw_joint, data->joints, data->joint_count);
    snw_matrix *models = SNW_NEW(&skeleton->arena, snw_matrix, data->joint_count);
    if (!names || !joints || !models)
        return snw_fail_memory(error);
    snw_box box = snw_box_empty();
    for (int32_t j = 0; j < data->joint_count; j++) {
        size_t size = strlen(name_or_empty(joints[j].name)) + 1;
        joints[j].name = memcpy(names, name_or_empty(joints[j].name), size);
        names += size;
        joints[j].rest = tidy_transform(joints[j].rest);
        models[j] = snw_matrix_from_transform(joints[j].rest);
        if (joints[j].parent != SNW_NONE)
            models[j] = snw_matrix_mul(&models[joints[j].parent], &models[j]);
        if (snw_find_unusable(&models[j], 12) >= 0)
            return snw_fail(error, SNW_ERROR_LIMIT, "joint %d \"%s\" is scaled or moved past %g at rest", j,
                            joints[j].name, (double)SNW_MAX_MAGNITUDE);
        box = snw_box_include(box, snw_matrix_position(&models[j]), 0);
    }
    snw_vec3 sides = snw_vec3_sub(box.max, box.min);
    if (data->extent == 0)
        data->extent = SNW_MIN(SNW_MAX(sides.x, SNW_MAX(sides.y, sides.z)), SNW_MAX_MAGNITUDE);
    if (data->extent < 1e-12f)
        data->extent = 1.8f;
    data->joints = joints;
    skeleton->rest_matrices = models;
    return true;
}

static bool copy_binds_and_channels(snw_skeleton *skeleton) {
    snw_skeleton_desc *data = &skeleton->data;
    bool given = data->bind_count > 0;
    data->bind_count = given ? data->bind_count : data->joint_count;
    snw_bind *binds = SNW_COPY(&skeleton->arena, snw_bind, given ? data->binds : NULL, data->bind_count);
    snw_channel *channels = SNW_COPY(&skeleton->arena, snw_channel, data->channels, data->channel_count);
    if (!binds || !channels)
        return false;
    for (int32_t j = 0; j < data->joint_count && !given; j++) {
        binds[j].joint = j;
        snw_matrix_invert(&skeleton->rest_matrices[j], &binds[j].inverse_bind);
        if (snw_find_unusable(&binds[j].inverse_bind, 12) >= 0)
            binds[j].inverse_bind = snw_matrix_identity();
    }
    for (int32_t b = 0; b < data->bind_count; b++)
        tidy_matrix(&binds[b].inverse_bind);
    for (int32_t c = 0; c < data->channel_count; c++)
        channels[c].name = snw_arena_string(&skeleton->arena, channels[c].name);
    data->binds = binds;
    data->channels = channels;
    return !skeleton->arena.failed;
}

static bool index_names(snw_skeleton *skeleton) {
    const snw_skeleton_desc *data = &skeleton->data;
    snw_arena *arena = &skeleton->arena;
    // The first joint to be added keeps a name. Importers put a skin's binds before those of rigid meshes.
    for (int32_t i = 0; i < data->bind_count + data->joint_count; i++) {
        int32_t j = i < data->bind_count ? data->binds[i].joint : i - data->bind_count;
        snw_name_table_add(&skeleton->joint_names, arena, data->joints[j].name, j);
        snw_name_table_add(&skeleton->bare_joint_names, arena, snw_without_namespace(data->joints[j].name), j);
    }
    for (int32_t c = 0; c < data->channel_count; c++) {
        snw_name_table_add(&skeleton->channel_names, arena, data->channels[c].name, c);
        snw_name_table_add(&skeleton->bare_channel_names, arena, snw_without_namespace(data->channels[c].name), c);
    }
    return !arena->failed;
}

static uint64_t hash_skeleton(const snw_skeleton *skeleton) {
    const snw_skeleton_desc *data = &skeleton->data;
    uint8_t axes = (uint8_t)data->axes;
    uint64_t hash = snw_hash(SNW_HASH_SEED, &axes, sizeof axes);
    for (int32_t j = 0; j < data->joint_count; j++) {
        hash = snw_hash_string(hash, data->joints[j].name);
        hash = snw_hash(hash, &data->joints[j].parent, sizeof data->joints[j].parent);
        hash = snw_hash(hash, &data->joints[j].rest, sizeof data->joints[j].rest);
    }
    for (int32_t c = 0; c < data->channel_count; c++)
        hash = snw_hash(snw_hash_string(hash, data->channels[c].name), &data->channels[c].rest, sizeof(float));
    hash = snw_hash(hash, skeleton->ranked_joints, (size_t)data->joint_count * sizeof(int16_t));
    return snw_hash(hash, data->binds, (size_t)data->bind_count * sizeof(snw_bind));
}

static bool fill_skeleton(snw_skeleton *skeleton, const int16_t *ranked_joints, snw_error *error) {
    skeleton->data.allocator = &skeleton->arena.allocator;
    skeleton->kernels = snw_find_kernels(skeleton->data.kernels);
    if (!skeleton->kernels)
        return snw_fail(error, SNW_ERROR_UNSUPPORTED, "kernel set %d cannot run here", (int)skeleton->data.kernels);
    if (!copy_joints(skeleton, error))
        return false;
    if (!copy_binds_and_channels(skeleton) || !index_names(skeleton))
        return snw_fail_memory(error);
    if (!snw_skeleton_lay_out(skeleton, ranked_joints, error))
        return false;
    skeleton->hash = hash_skeleton(skeleton);
    return true;
}

snw_skeleton *snw_skeleton_create_ordered(const snw_skeleton_desc *desc, const int16_t *ranked_joints,
                                          snw_error *error) {
    snw_skeleton_desc data;
    if (!SNW_READ_DESC(snw_skeleton_desc, &data, desc, error) || !check_skeleton(&data, error))
        return NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_skeleton *skeleton = SNW_NEW(&arena, snw_skeleton, 1);
    if (!skeleton)
        return (void)snw_fail_memory(error), NULL;
    *skeleton = (snw_skeleton){.arena = arena, .references = {1}, .data = data};
    if (fill_skeleton(skeleton, ranked_joints, error))
        return skeleton;
    snw_skeleton_destroy(skeleton);
    return NULL;
}

snw_skeleton *snw_skeleton_create(const snw_skeleton_desc *desc, snw_error *error) {
    return snw_skeleton_create_ordered(desc, NULL, error);
}

void snw_skeleton_destroy(snw_skeleton *skeleton) {
    if (skeleton && snw_references_add(&skeleton->references, -1) == 0)
        snw_arena_free(&skeleton->arena);
}

snw_skeleton *snw_skeleton_retain(const snw_skeleton *skeleton) {
    snw_skeleton *shared = (snw_skeleton *)skeleton;
    if (shared)
        snw_references_add(&shared->references, 1);
    return shared;
}

const snw_skeleton_desc *snw_skeleton_data(const snw_skeleton *skeleton) {
    return &skeleton->data;
}

static int32_t find_name(const snw_name_table *full, const snw_name_table *bare, const char *name) {
    int32_t index = snw_name_table_find(full, name);
    return index != SNW_NONE || !name ? index : snw_name_table_find(bare, snw_without_namespace(name));
}

int32_t snw_skeleton_find_joint(const snw_skeleton *skeleton, const char *name) {
    return find_name(&skeleton->joint_names, &skeleton->bare_joint_names, name);
}

int32_t snw_skeleton_find_channel(const snw_skeleton *skeleton, const char *name) {
    return find_name(&skeleton->channel_names, &skeleton->bare_channel_names, name);
}

const snw_matrix *snw_skeleton_rest_matrices(const snw_skeleton *skeleton) {
    return skeleton->rest_matrices;
}

bool snw_skeleton_equal(const snw_skeleton *a, const snw_skeleton *b) {
    // The counts make a collision of hashes harmless to memory.
    return a == b || (a && b && a->hash == b->hash && a->data.joint_count == b->data.joint_count &&
                      a->data.bind_count == b->data.bind_count && a->data.channel_count == b->data.channel_count);
}

const char *snw_suggest_joint(const snw_skeleton *skeleton, snw_suggestion *suggestion) {
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        snw_suggestion_offer(suggestion, skeleton->data.joints[j].name);
    return snw_suggestion_text(suggestion);
}
