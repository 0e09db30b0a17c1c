// A generated biped with more joints, channels and boxes of flesh.
#ifndef TESTS_SUPPORT_FLESHED_H
#define TESTS_SUPPORT_FLESHED_H

#include "support/acts.h"
#include "support/retargeting.h"

enum { MOST_BOXES = 6, BOX_CORNERS = 8, BOX_INDICES = 36, MOST_FIGURE_JOINTS = 56 };

typedef struct figure {
    biped body;
    snw_joint joints[MOST_FIGURE_JOINTS];
    snw_matrix models[MOST_FIGURE_JOINTS];
    int32_t count;
    int32_t first; // the biped's first joint, which is 1 under a root bone
    snw_channel channels[4];
    int32_t channel_count;
    snw_vec3 corners[MOST_BOXES * BOX_CORNERS];
    uint16_t corner_joints[MOST_BOXES * BOX_CORNERS];
    int32_t box_count;
    snw_model *model;
    const snw_skeleton *skeleton;
} figure;

// `root` names a bone on the floor to put it under, or is NULL.
static inline void begin_figure(figure *f, biped_style style, const char *root) {
    *f = (figure){.first = root != NULL};
    make_biped(&f->body, style);
    snw_skeleton_destroy(f->body.skeleton);
    f->joints[0] = joint_at(root, SNW_NONE, 0, 0, 0);
    f->models[0] = snw_matrix_identity();
    for (int32_t j = 0; j < f->body.count; j++) {
        f->joints[f->first + j] = f->body.joints[j];
        f->joints[f->first + j].parent += f->first;
        f->models[f->first + j] = f->body.models[j];
    }
    f->count = f->first + f->body.count;
}

static inline int32_t part_of(const figure *f, int side, int part) {
    return f->first + f->body.parts[side][part];
}

static inline snw_vec3 rest_place(const figure *f, int32_t joint) {
    return snw_matrix_position(&f->models[joint]);
}

// `place` and `axes` are in model space.
static inline int32_t add_figure_joint(figure *f, const char *name, int32_t parent, snw_vec3 place, snw_quat axes) {
    snw_matrix local;
    f->models[f->count] = snw_matrix_from_transform((snw_transform){place, axes, {1, 1, 1}});
    assert_true(snw_matrix_invert(&f->models[parent], &local));
    local = snw_matrix_mul(&local, &f->models[f->count]);
    f->joints[f->count] = (snw_joint){name, parent, snw_matrix_to_transform(&local)};
    return f->count++;
}

static inline void add_box(figure *f, int32_t joint, snw_vec3 least, snw_vec3 most) {
    for (int32_t i = 0; i < BOX_CORNERS; i++) {
        int32_t corner = f->box_count * BOX_CORNERS + i;
        f->corners[corner] = (snw_vec3){i & 1 ? most.x : least.x, i & 2 ? most.y : least.y, i & 4 ? most.z : least.z};
        f->corner_joints[corner] = (uint16_t)joint;
    }
    f->box_count++;
}

static inline void finish_figure(figure *f) {
    static const uint32_t box[BOX_INDICES] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                              2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    uint32_t indices[MOST_BOXES * BOX_INDICES];
    float weights[COUNT(f->corners)];
    for (int32_t i = 0; i < COUNT(indices); i++)
        indices[i] = box[i % BOX_INDICES] + (uint32_t)(i / BOX_INDICES * BOX_CORNERS);
    for (int32_t i = 0; i < COUNT(weights); i++)
        weights[i] = 1;
    snw_bind binds[MOST_FIGURE_JOINTS] = {{0}};
    for (int32_t j = 0; j < f->count; j++) {
        binds[j].joint = j;
        assert_true(snw_matrix_invert(&f->models[j], &binds[j].inverse_bind));
    }
    snw_mesh_desc desc = {.size = sizeof desc,
                          .vertex_count = f->box_count * BOX_CORNERS,
                          .positions = f->corners,
                          .influence_count = 1,
                          .binds = f->corner_joints,
                          .weights = weights,
                          .indices = indices,
                          .index_count = f->box_count * BOX_INDICES};
    snw_error error;
    if (f->box_count > 0)
        expect_ok(snw_mesh_measure(&desc, binds, f->count, &error));
    snw_skeleton *skeleton =
        expect_made(snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = f->joints, .joint_count = f->count,
                                                 .binds = binds, .bind_count = f->count, .channels = f->channels,
                                                 .channel_count = f->channel_count),
                                        &error),
                    &error);
    desc.skeleton = skeleton;
    snw_mesh *mesh = f->box_count > 0 ? expect_made(snw_mesh_create(&desc, &error), &error) : NULL;
    const snw_mesh *meshes[] = {mesh};
    f->model = expect_made(
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton, .meshes = meshes, .mesh_count = mesh != NULL),
                         &error),
        &error);
    f->skeleton = skeleton;
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(skeleton);
}

static inline void make_figure(figure *f, biped_style style) {
    begin_figure(f, style, NULL);
    finish_figure(f);
}

// `report` may be NULL.
static inline snw_clip *play_on(const snw_clip *clip, const figure *f, snw_contact_mode contacts, snw_report *report) {
    snw_error error;
    snw_retarget_desc desc = {.size = sizeof desc, .model = f->model, .contacts = contacts, .report = report};
    return expect_made(snw_clip_retarget(clip, f->skeleton, &desc, &error), &error);
}

// Where a point of the rest pose is carried by a joint.
static inline snw_vec3 carried_point(const snw_clip *clip, const figure *f, int32_t joint, float seconds,
                                     snw_vec3 point) {
    snw_matrix inward;
    assert_true(snw_matrix_invert(&f->models[joint], &inward));
    return point_at(clip, joint, seconds, snw_matrix_point(&inward, point));
}

// Likewise a direction.
static inline snw_vec3 carried_vector(const snw_clip *clip, const figure *f, int32_t joint, float seconds, snw_vec3 v) {
    return snw_vec3_sub(carried_point(clip, f, joint, seconds, v),
                        carried_point(clip, f, joint, seconds, (snw_vec3){0}));
}

static inline float lowest_corner(const snw_clip *clip, const figure *f, int32_t box, float seconds) {
    float lowest = INFINITY;
    for (int32_t i = box * BOX_CORNERS; i < (box + 1) * BOX_CORNERS; i++)
        lowest = fminf(lowest, carried_point(clip, f, f->corner_joints[i], seconds, f->corners[i]).y);
    return lowest;
}

// One joint of a rig whose joints have the model's axes, moved and turned from rest all through a clip.
typedef struct held_joint {
    int32_t joint;
    snw_quat rotation;
    snw_vec3 offset;
} held_joint;

typedef struct held_pose {
    const held_joint *joints;
    int32_t count;
} held_pose;

static inline void act_held(void *user, float u, snw_pose *out) {
    (void)u;
    const held_pose *held = user;
    for (int32_t i = 0; i < held->count; i++)
        move_by(out, held->joints[i].joint, held->joints[i].offset, held->joints[i].rotation);
}

static inline snw_clip *hold(const figure *f, const held_joint *joints, int32_t count) {
    return make_act(f->skeleton, 2, act_held, &(held_pose){joints, count});
}

#endif
