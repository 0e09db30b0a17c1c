// Checking and copying a skeleton, and finding its joints by name.
#include "asset/skeleton.h"

#include "asset/avatar.h"
#include "core/error.h"
#include "core/number.h"

#include <string.h>

static bool check_joints(const snw_skeleton_desc *desc, snw_error *error) {
    if (desc->joint_count == 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a skeleton needs at least one joint");
    for (int32_t j = 0; j < desc->joint_count; j++) {
        const snw_joint *joint = &desc->joints[j];
        const char *name = snw_name_or_empty(joint->name);
        if (joint->parent < SNW_NONE || joint->parent >= j)
            return snw_fail(error, SNW_ERROR_DATA, "joint %d \"%s\" has parent %d, but parents must come first", j,
                            name, joint->parent);
        if (!SNW_ALL_USABLE(joint->rest))
            return snw_fail(error, SNW_ERROR_DATA, "joint %d \"%s\" has a rest pose that is NaN or too large", j, name);
        if (!snw_quat_has_length(joint->rest.rotation))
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
        if (!SNW_ALL_USABLE(bind->inverse_bind) || !snw_is_usable(bind->radius) || bind->radius < 0)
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
        float *row = matrix->m[r];
        float least = DUST * snw_largest_component((snw_vec3){row[0], row[1], row[2]});
        for (int c = 0; c < 3; c++)
            row[c] = snw_drop_dust(row[c], least);
    }
}

// Exporters leave scales a rounding error from 1, and a scale of exactly 1 costs nothing to apply.
static float tidy_scale(float scale) {
    return fabsf(scale - 1) < 2e-6f ? 1 : scale;
}

// Doing this twice changes nothing more, so a stored skeleton loads with the same bits.
static snw_transform tidy_transform(snw_transform t) {
    t.rotation = snw_quat_make_unit(t.rotation);
    t.rotation = (snw_quat){snw_drop_dust(t.rotation.x, DUST), snw_drop_dust(t.rotation.y, DUST),
                            snw_drop_dust(t.rotation.z, DUST), snw_drop_dust(t.rotation.w, DUST)};
    t.scale = (snw_vec3){tidy_scale(t.scale.x), tidy_scale(t.scale.y), tidy_scale(t.scale.z)};
    return t;
}

// The names go end to end in one buffer.
static bool copy_joints(snw_skeleton *skeleton) {
    snw_skeleton_desc *data = &skeleton->data;
    size_t name_bytes = 0;
    for (int32_t j = 0; j < data->joint_count; j++)
        name_bytes += strlen(snw_name_or_empty(data->joints[j].name)) + 1;
    char *names = SNW_NEW(&skeleton->arena, char, name_bytes);
    snw_joint *joints = SNW_COPY(&skeleton->arena, snw_joint, data->joints, data->joint_count);
    if (!names || !joints)
        return false;
    for (int32_t j = 0; j < data->joint_count; j++) {
        const char *name = snw_name_or_empty(joints[j].name);
        size_t size = strlen(name) + 1;
        memcpy(names, name, size);
        joints[j].name = names;
        names += size;
        joints[j].rest = tidy_transform(joints[j].rest);
    }
    data->joints = joints;
    return true;
}

static bool chain_rest_pose(snw_skeleton *skeleton, snw_error *error) {
    const snw_skeleton_desc *data = &skeleton->data;
    snw_matrix *models = SNW_NEW(&skeleton->arena, snw_matrix, data->joint_count);
    if (!models)
        return snw_fail_memory(error);
    for (int32_t j = 0; j < data->joint_count; j++) {
        const snw_joint *joint = &data->joints[j];
        models[j] = snw_matrix_from_transform(joint->rest);
        if (joint->parent != SNW_NONE)
            models[j] = snw_matrix_mul(&models[joint->parent], &models[j]);
        if (!SNW_ALL_USABLE(models[j]))
            return snw_fail(error, SNW_ERROR_LIMIT, "joint %d \"%s\" is scaled or moved past %g at rest", j,
                            joint->name, (double)SNW_MAX_MAGNITUDE);
    }
    skeleton->rest_matrices = models;
    return true;
}

// The caller's, or else the longest side of the rest pose's box. A rig that is one point still needs a size.
static float choose_extent(const snw_skeleton *skeleton) {
    float extent = skeleton->data.extent;
    if (extent == 0) {
        snw_box box = snw_box_empty();
        for (int32_t j = 0; j < skeleton->data.joint_count; j++)
            box = snw_box_include(box, snw_rest_position(skeleton, j), 0);
        extent = snw_largest_component(snw_vec3_sub(box.max, box.min));
        extent = SNW_MIN(extent, SNW_MAX_MAGNITUDE);
    }
    return extent < 1e-12f ? SNW_USUAL_HEIGHT : extent;
}

// A skeleton that is given no binds gets one for each joint, at its rest pose.
static snw_bind *make_rest_binds(snw_skeleton *skeleton) {
    snw_bind *binds = SNW_NEW(&skeleton->arena, snw_bind, skeleton->data.joint_count);
    if (!binds)
        return NULL;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        binds[j].joint = j;
        binds[j].inverse_bind = snw_inverse_of(&skeleton->rest_matrices[j]);
        if (!SNW_ALL_USABLE(binds[j].inverse_bind))
            binds[j].inverse_bind = snw_matrix_identity();
    }
    return binds;
}

static bool copy_binds(snw_skeleton *skeleton) {
    snw_skeleton_desc *data = &skeleton->data;
    snw_bind *binds;
    if (data->bind_count > 0) {
        binds = SNW_COPY(&skeleton->arena, snw_bind, data->binds, data->bind_count);
    } else {
        binds = make_rest_binds(skeleton);
        data->bind_count = data->joint_count;
    }
    if (!binds)
        return false;
    for (int32_t b = 0; b < data->bind_count; b++)
        tidy_matrix(&binds[b].inverse_bind);
    data->binds = binds;
    return true;
}

static bool copy_channels(snw_skeleton *skeleton) {
    snw_skeleton_desc *data = &skeleton->data;
    snw_channel *channels = SNW_COPY(&skeleton->arena, snw_channel, data->channels, data->channel_count);
    if (!channels)
        return false;
    for (int32_t c = 0; c < data->channel_count; c++)
        channels[c].name = snw_arena_string(&skeleton->arena, channels[c].name);
    data->channels = channels;
    return !skeleton->arena.failed;
}

static bool copy_roles(snw_skeleton *skeleton) {
    snw_skeleton_desc *data = &skeleton->data;
    if (!data->roles)
        return true;
    const char **roles = SNW_NEW(&skeleton->arena, const char *, data->joint_count);
    for (int32_t j = 0; roles && j < data->joint_count; j++)
        if (data->roles[j])
            roles[j] = snw_arena_string(&skeleton->arena, data->roles[j]);
    data->roles = roles;
    return !skeleton->arena.failed;
}

static void index_joint_name(snw_skeleton *skeleton, int32_t joint) {
    const char *name = skeleton->data.joints[joint].name;
    snw_name_table_add(&skeleton->joint_names, &skeleton->arena, name, joint);
    snw_name_table_add(&skeleton->bare_joint_names, &skeleton->arena, snw_without_namespace(name), joint);
}

static bool index_names(snw_skeleton *skeleton) {
    const snw_skeleton_desc *data = &skeleton->data;
    snw_arena *arena = &skeleton->arena;
    // Of two joints with one name, the first to be added keeps it, so those with binds go first. Importers put a skin's
    // binds before those of rigid meshes.
    for (int32_t b = 0; b < data->bind_count; b++)
        index_joint_name(skeleton, data->binds[b].joint);
    for (int32_t j = 0; j < data->joint_count; j++)
        index_joint_name(skeleton, j);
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
    for (int32_t c = 0; c < data->channel_count; c++) {
        hash = snw_hash_string(hash, data->channels[c].name);
        hash = snw_hash(hash, &data->channels[c].rest, sizeof data->channels[c].rest);
    }
    hash = snw_hash(hash, skeleton->ranked_joints, (size_t)data->joint_count * sizeof(int16_t));
    return snw_hash(hash, data->binds, (size_t)data->bind_count * sizeof(snw_bind));
}

static bool fill_skeleton(snw_skeleton *skeleton, const int16_t *ranked_joints, snw_error *error) {
    skeleton->data.allocator = &skeleton->arena.allocator;
    skeleton->kernels = snw_find_kernels(skeleton->data.kernels);
    if (!skeleton->kernels)
        return snw_fail(error, SNW_ERROR_UNSUPPORTED, "kernel set %d cannot run here", (int)skeleton->data.kernels);
    if (!copy_joints(skeleton) || !copy_roles(skeleton))
        return snw_fail_memory(error);
    if (!chain_rest_pose(skeleton, error))
        return false;
    skeleton->data.extent = choose_extent(skeleton);
    skeleton->body = snw_measure_rest_body(skeleton);
    if (!copy_binds(skeleton) || !copy_channels(skeleton) || !index_names(skeleton))
        return snw_fail_memory(error);
    if (!snw_skeleton_lay_out(skeleton, ranked_joints, error) || !snw_adopt_avatar(skeleton, error))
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
    if (!skeleton) {
        snw_set_memory_error(error);
        return NULL;
    }
    *skeleton = (snw_skeleton){.arena = arena, .references = {.count = 1}, .data = data};
    skeleton->data.size = SNW_RELEASED_SIZE(snw_skeleton_desc, roles);
    if (!fill_skeleton(skeleton, ranked_joints, error)) {
        snw_skeleton_destroy(skeleton);
        return NULL;
    }
    return skeleton;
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
    if (index != SNW_NONE || !name)
        return index;
    return snw_name_table_find(bare, snw_without_namespace(name));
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
    if (a == b)
        return true;
    if (!a || !b || a->hash != b->hash)
        return false;
    // The counts make a collision of hashes harmless to memory.
    return a->data.joint_count == b->data.joint_count && a->data.bind_count == b->data.bind_count &&
           a->data.channel_count == b->data.channel_count;
}

const char *snw_suggest_joint(const snw_skeleton *skeleton, snw_suggestion *suggestion) {
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        snw_suggestion_offer(suggestion, skeleton->data.joints[j].name);
    return snw_suggestion_text(suggestion);
}
