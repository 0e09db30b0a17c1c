#include "support/support.h"

void expect_near_at(double got, double want, double tolerance, const char *file, int line) {
    if (fabs(got - want) <= tolerance)
        return;
    print_error("got %.9g, want %.9g within %g\n", got, want, tolerance);
    _fail(file, line);
}

void expect_point_at(snw_vec3 got, snw_vec3 want, double tolerance, const char *file, int line) {
    if (snw_vec3_distance(got, want) <= tolerance)
        return;
    print_error("got (%g, %g, %g), want (%g, %g, %g)\n", got.x, got.y, got.z, want.x, want.y, want.z);
    _fail(file, line);
}

void expect_text_at(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

void *expect_made_at(void *object, const snw_error *error, const char *file, int line) {
    if (object)
        return object;
    print_error("%s\n", error->message);
    _fail(file, line);
    abort();
}

uint32_t random_below(uint64_t *seed, uint32_t bound) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(((*seed ^ *seed << 17) >> 32) * bound >> 32);
}

float random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * ((float)random_below(seed, 1 << 24) / (1 << 24));
}

snw_vec3 random_vector(uint64_t *seed, float size) {
    float x = random_between(seed, -size, size);
    float y = random_between(seed, -size, size);
    return snw_vec3_make(x, y, random_between(seed, -size, size));
}

snw_quat random_rotation(uint64_t *seed, float most_radians) {
    snw_vec3 axis = snw_vec3_normalize(random_vector(seed, 1));
    return snw_quat_from_axis_angle(axis, random_between(seed, 0, most_radians));
}

// It lies in the cache line before each block.
typedef struct block_header {
    void *from_malloc;
    size_t size;
} block_header;

static void *counted_allocate(void *user, size_t size, size_t alignment) {
    counter *c = user;
    char *block = ++c->made == c->fail_at ? NULL : malloc(size + 2 * alignment);
    if (!block)
        return NULL;
    c->live++;
    c->live_bytes += size;
    char *memory = block + 2 * alignment - (uintptr_t)block % alignment;
    block_header header = {.from_malloc = block, .size = size};
    memcpy(memory - sizeof header, &header, sizeof header);
    return memory;
}

static void counted_release(void *user, void *memory) {
    counter *c = user;
    block_header header;
    memcpy(&header, (char *)memory - sizeof header, sizeof header);
    c->live--;
    c->live_bytes -= header.size;
    free(header.from_malloc);
}

void counter_start(counter *c, long fail_at) {
    *c = (counter){.allocator = {counted_allocate, counted_release, c}, .fail_at = fail_at};
}

snw_skeleton *make_body(const snw_allocator *allocator) {
    static const struct {
        const char *name;
        int32_t parent;
        snw_vec3 offset;
    } parts[BODY_JOINTS] = {{"Root", SNW_NONE, {0, 0, 0}},   {"Hips", ROOT, {0, 1, 0}},
                            {"Spine", HIPS, {0, 0.3f, 0}},   {"Head", SPINE, {0, 0.3f, 0}},
                            {"Arm", SPINE, {0.2f, 0.2f, 0}}, {"Forearm", ARM, {0.3f, 0, 0}},
                            {"Hand", FOREARM, {0.3f, 0, 0}}, {"Leg", HIPS, {0.1f, -0.1f, 0}},
                            {"Shin", LEG, {0, -0.45f, 0}},   {"Foot", SHIN, {0, -0.45f, 0}}};
    snw_joint joints[BODY_JOINTS];
    for (int j = 0; j < BODY_JOINTS; j++)
        joints[j] = (snw_joint){parts[j].name, parts[j].parent, {parts[j].offset, {0, 0, 0, 1}, {1, 1, 1}}};
    return snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .allocator = allocator, .joints = joints,
                                        .joint_count = BODY_JOINTS, .channels = &(snw_channel){"Smile", 0},
                                        .channel_count = 1),
                               NULL);
}

static snw_clip *make_pair(const snw_skeleton *skeleton, snw_track_kind kind, int32_t joint, const float *values,
                           float duration) {
    snw_error error;
    const snw_track track = {kind, SNW_LINEAR, joint, duration > 0 ? 2 : 1, (const float[]){0, duration}, values};
    return expect_made(
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = &track, .track_count = 1), &error),
        &error);
}

snw_clip *make_slide(const snw_skeleton *skeleton, int32_t joint, snw_vec3 from, snw_vec3 to, float duration) {
    snw_vec3 rest = snw_skeleton_data(skeleton)->joints[joint].rest.translation;
    snw_vec3 a = snw_vec3_add(rest, from), b = snw_vec3_add(rest, to);
    return make_pair(skeleton, SNW_TRACK_TRANSLATION, joint, (const float[]){a.x, a.y, a.z, b.x, b.y, b.z}, duration);
}

snw_clip *make_spin(const snw_skeleton *skeleton, int32_t joint, snw_quat from, snw_quat to, float duration) {
    return make_pair(skeleton, SNW_TRACK_ROTATION, joint,
                     (const float[]){from.x, from.y, from.z, from.w, to.x, to.y, to.z, to.w}, duration);
}

snw_quat turn(char axis, float degrees) {
    return snw_quat_from_axis_angle(snw_vec3_make((float)(axis == 'x'), (float)(axis == 'y'), (float)(axis == 'z')),
                                    degrees * SNW_PI / 180);
}

snw_skeleton *make_random_skeleton(uint64_t *seed, int32_t joint_count, snw_kernel_set kernels) {
    enum { MOST = 128 };
    snw_joint joints[MOST];
    snw_bind binds[MOST];
    char names[MOST][16];
    assert_true(joint_count <= MOST);
    for (int32_t j = 0; j < joint_count; j++) {
        (void)snprintf(names[j], sizeof names[j], "j%d", j);
        joints[j] =
            (snw_joint){names[j], j == 0 || random_below(seed, 3) ? j - 1 : (int32_t)random_below(seed, (uint32_t)j),
                        snw_transform_identity()};
        joints[j].rest.translation = random_vector(seed, 0.2f);
        joints[j].rest.rotation = random_rotation(seed, SNW_PI);
        if (random_below(seed, 8) == 0)
            joints[j].rest.scale = (snw_vec3){random_below(seed, 2) ? -1.0f : 1.1f, 0.9f, 1};
        snw_transform bind = snw_transform_identity();
        bind.translation = random_vector(seed, 1);
        bind.rotation = random_rotation(seed, SNW_PI);
        binds[joint_count - 1 - j] = (snw_bind){j, random_between(seed, 0, 0.2f), snw_matrix_from_transform(bind)};
    }
    snw_error error;
    return expect_made(
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = joint_count, .binds = binds,
                                     .bind_count = joint_count, .channels = &(snw_channel){"blink", 0},
                                     .channel_count = 1, .kernels = kernels),
                            &error),
        &error);
}

typedef struct wobble {
    uint64_t seed;
    float duration;
} wobble;

static void bake_wobble(void *user, float seconds, snw_pose *out) {
    const wobble *w = user;
    uint64_t seed = w->seed;
    float angle = 2 * SNW_PI * seconds / w->duration;
    for (int32_t j = 0; j < snw_skeleton_data(snw_pose_skeleton(out))->joint_count; j++) {
        snw_transform local = snw_pose_joint(out, j);
        float wave = snw_sin(angle + random_between(&seed, 0, 6));
        local.rotation =
            snw_quat_mul(local.rotation, snw_quat_from_vector(snw_vec3_scale(random_vector(&seed, 0.3f), wave)));
        if (random_below(&seed, 6) == 0)
            local.translation = snw_vec3_add(local.translation, snw_vec3_scale(random_vector(&seed, 0.05f), wave));
        if (random_below(&seed, 24) == 0)
            local.scale = snw_vec3_scale(local.scale, 1 + 0.1f * wave);
        snw_pose_set_joint(out, j, local);
    }
    snw_pose_set_channel(out, 0, 0.5f + 0.5f * snw_sin(angle));
}

snw_clip *make_random_clip(uint64_t *seed, const snw_skeleton *skeleton, float duration) {
    float times[256];
    int32_t count = (int32_t)(duration * 30 + 1.5f);
    assert_true(count <= COUNT(times));
    for (int32_t k = 0; k < count; k++)
        times[k] = (float)k / 30;
    wobble w = {random_below(seed, UINT32_MAX), (float)(count - 1) / 30};
    snw_error error;
    return expect_made(snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .name = "wobble"), times, count,
                                     bake_wobble, &w, &error),
                       &error);
}

snw_vec3 position_of(const snw_pose *pose, int32_t joint) {
    snw_matrix model = snw_pose_model_matrix(pose, joint);
    return snw_matrix_position(&model);
}
