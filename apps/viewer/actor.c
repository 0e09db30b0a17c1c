// Files come in any units, and a clip may stay on the spot or cross a room. So an actor is measured
// once, by skinning a few poses of its clip. That gives the size and the bounds by which it is placed and
// the camera is aimed.
#include "viewer/actor.h"

#include "viewer/fail.h"

#include <stdlib.h>
#include <string.h>

enum { MEASURED_POSES = 24 };

// What is seen of one pose, on the floor.
typedef struct outline {
    snw_box box;
    double x, z, count; // sums over its points
} outline;

static const snw_matrix to_y_up[] = {
    [SNW_Y_UP] = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
    [SNW_Z_UP] = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}},
    [SNW_Y_UP_LEFT_HANDED] = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
    [SNW_Z_UP_LEFT_HANDED] = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}}},
};

snw_matrix actor_root_matrix(const actor *a) {
    return snw_matrix_from_transform(snw_motion_transform(a->root, a->rig->axes));
}

static void include_point(outline *seen, const snw_matrix *to_floor, snw_vec3 point) {
    point = snw_matrix_point(to_floor, point);
    seen->box = snw_box_include(seen->box, point, 0);
    seen->x += point.x;
    seen->z += point.z;
    seen->count++;
}

static snw_vec3 centre_of(outline seen) {
    return snw_vec3_make((float)(seen.x / seen.count), 0, (float)(seen.z / seen.count));
}

// A joint with neither parent nor child draws no bone. It is often a camera or a light, far from the character.
static void include_bones(outline *seen, const actor *a, const snw_matrix *to_floor) {
    for (int32_t joint = 0; joint < a->rig->joint_count; joint++) {
        int32_t parent = a->rig->joints[joint].parent;
        if (parent == SNW_NONE)
            continue;
        include_point(seen, to_floor, snw_matrix_position(&a->matrices[parent]));
        include_point(seen, to_floor, snw_matrix_position(&a->matrices[joint]));
    }
    if (seen->count == 0)
        include_point(seen, to_floor, snw_matrix_position(&a->matrices[0]));
}

// The runtime's bounds are spheres about joints, which are too loose to frame a picture by.
static outline measure_pose(actor *a) {
    snw_matrix root = actor_root_matrix(a);
    snw_matrix to_floor = snw_matrix_mul(&a->to_floor, &root);
    outline seen = {.box = snw_box_empty()};
    snw_pose_skinning_matrices(a->pose, a->skinning);
    snw_pose_model_matrices(a->pose, a->matrices);
    for (int32_t m = 0; m < a->model->mesh_count; m++) {
        if (!snw_mesh_is_visible(a->model->meshes[m], snw_pose_channels(a->pose)))
            continue;
        snw_mesh_skin(a->model->meshes[m], a->skinning, snw_pose_channels(a->pose), a->vertices, NULL);
        for (int32_t i = 0; i < snw_mesh_data(a->model->meshes[m])->vertex_count; i++)
            include_point(&seen, &to_floor, a->vertices[i]);
    }
    if (a->is_bare || seen.count == 0)
        include_bones(&seen, a, &to_floor);
    return seen;
}

// `other` is taken relative to `anchor`.
static snw_box include_box(snw_box box, snw_box other, snw_vec3 anchor) {
    box = snw_box_include(box, snw_vec3_sub(other.min, anchor), 0);
    return snw_box_include(box, snw_vec3_sub(other.max, anchor), 0);
}

static float longest_side(snw_box box) {
    snw_vec3 sides = snw_vec3_sub(box.max, box.min);
    return fmaxf(sides.x, fmaxf(sides.y, sides.z));
}

// The `index`th of `count` times that span the clip evenly.
static float sample_time(const actor *a, int32_t index, int32_t count) {
    return a->clip ? snw_clip_data(a->clip)->duration * (float)index / (float)(count - 1) : 0;
}

static void measure_clip(actor *a) {
    // What a camera would have to show if it stood still, and if it followed.
    snw_box fixed = snw_box_empty();
    snw_box followed = snw_box_empty();
    int32_t pose_count = a->clip ? MEASURED_POSES : 1;
    for (int32_t i = 0; i < pose_count; i++) {
        actor_sample(a, sample_time(a, i, MEASURED_POSES));
        outline seen = measure_pose(a);
        fixed = include_box(fixed, seen.box, snw_vec3_make(0, 0, 0));
        followed = include_box(followed, seen.box, centre_of(seen));
    }
    a->travels = longest_side(fixed) > 1.5f * longest_side(followed);
    a->anchor = snw_vec3_make((fixed.min.x + fixed.max.x) / 2, 0, (fixed.min.z + fixed.max.z) / 2);
    a->bounds = a->travels ? followed : include_box(snw_box_empty(), fixed, a->anchor);
    a->size = longest_side(a->bounds) > 0 ? longest_side(a->bounds) : a->rig->extent;
}

// The first joint that the clip moves from its rest position, or the joint count if there is none.
static int32_t first_moving_joint(actor *a) {
    int32_t first = a->rig->joint_count;
    for (int32_t i = 0; i < MEASURED_POSES; i++) {
        actor_sample(a, sample_time(a, i, MEASURED_POSES));
        for (int32_t joint = 0; joint < first; joint++) {
            snw_vec3 position = snw_pose_joint(a->pose, joint).translation;
            if (snw_vec3_distance(position, a->rig->joints[joint].rest.translation) > 0.001f * a->size)
                first = joint;
        }
    }
    return first;
}

// In a clip that travels without root keys, the root is the first joint that moves.
static void trace_root(actor *a) {
    if (!a->clip || snw_clip_data(a->clip)->root_key_count > 0)
        return;
    int32_t root = first_moving_joint(a);
    if (root == a->rig->joint_count)
        return;
    for (int32_t i = 0; i < ACTOR_PATH_POINTS; i++) {
        actor_sample(a, sample_time(a, i, ACTOR_PATH_POINTS));
        snw_matrix matrix = snw_pose_model_matrix(a->pose, root);
        a->path[i] = snw_matrix_position(&matrix);
    }
    a->path_count = ACTOR_PATH_POINTS;
}

static snw_graph *graph_of_clip(const snw_model *model, const snw_clip *clip, snw_error *error) {
    snw_model_desc desc = *snw_model_data(model);
    desc.clips = &clip;
    desc.clip_count = clip ? 1 : 0;
    snw_model *alone = snw_model_create(&desc, error);
    snw_graph *graph = alone ? snw_graph_from_model(alone, NULL, error) : NULL;
    snw_model_destroy(alone);
    return graph;
}

static bool allocate(actor *a, snw_error *error) {
    size_t most_vertices = 1;
    for (int32_t m = 0; m < a->model->mesh_count; m++)
        if ((size_t)snw_mesh_data(a->model->meshes[m])->vertex_count > most_vertices)
            most_vertices = (size_t)snw_mesh_data(a->model->meshes[m])->vertex_count;
    a->pose = snw_pose_create(a->model->skeleton, error);
    a->matrices = calloc((size_t)a->rig->joint_count, sizeof *a->matrices);
    a->skinning = calloc((size_t)a->rig->bind_count + 1, sizeof *a->skinning);
    a->vertices = calloc(most_vertices, sizeof *a->vertices);
    a->springs = snw_springs_create(SNW_DESC(snw_springs_desc, .skeleton = a->model->skeleton), error);
    if (a->springs)
        a->spring_history = calloc(snw_springs_history_count(a->springs), sizeof *a->spring_history);
    if (!a->pose || !a->spring_history || !a->matrices || !a->skinning || !a->vertices)
        return viewer_fail(error, NULL, "out of memory");
    return true;
}

bool actor_create(actor *a, const snw_graph *graph, const snw_model *model, const snw_clip *clip, snw_error *error) {
    *a = (actor){.graph = graph ? snw_graph_retain(graph) : graph_of_clip(model, clip, error)};
    if (!a->graph)
        return false;
    a->model = snw_model_data(snw_graph_data(a->graph)->model);
    a->rig = snw_skeleton_data(a->model->skeleton);
    a->clip = clip ? a->model->clips[0] : NULL;
    a->to_floor = to_y_up[a->rig->axes];
    a->is_bare = a->model->mesh_count == 0 || 4 * a->rig->bind_count < a->rig->joint_count;
    if (!allocate(a, error)) {
        actor_destroy(a);
        return false;
    }
    measure_clip(a);
    trace_root(a);
    if (graph) // only the rest pose is known, so leave room for a stride and a raised arm
        a->bounds = snw_box_include(a->bounds, snw_vec3_make(0, a->bounds.max.y - 0.2f * a->size, 0), 0.3f * a->size);
    actor_sample(a, 0);
    return true;
}

void actor_destroy(actor *a) {
    snw_graph_destroy(a->graph);
    snw_pose_destroy(a->pose);
    snw_springs_destroy(a->springs);
    free(a->spring_history);
    free(a->matrices);
    free(a->skinning);
    free(a->vertices);
    *a = (actor){0};
}

void actor_turn(actor *a, snw_quat rotation) {
    snw_transform turn = snw_transform_identity();
    turn.rotation = rotation;
    snw_matrix matrix = snw_matrix_from_transform(turn);
    a->to_floor = snw_matrix_mul(&matrix, &a->to_floor);
    measure_clip(a);
}

void actor_sample(actor *a, float seconds) {
    if (!a->clip) {
        snw_pose_reset(a->pose);
        return;
    }
    snw_clip_sample(a->clip, seconds, a->pose);
    a->root = snw_clip_root_motion(a->clip, seconds);
}

void actor_swing(actor *a, float dt) {
    snw_matrix root = actor_root_matrix(a);
    snw_springs_update(a->pose, a->springs, &root, dt, a->spring_history, 1);
}

void actor_advance(actor *a, snw_motion motion) {
    snw_vec3 before = a->root.translation;
    a->root = snw_motion_then(a->root, motion, a->rig->axes);
    a->anchor = snw_vec3_add(a->anchor, snw_matrix_vector(&a->to_floor, snw_vec3_sub(a->root.translation, before)));
    if (a->path_count > 0 && snw_vec3_distance(a->path[a->path_count - 1], a->root.translation) < 0.05f * a->size)
        return;
    if (a->path_count == ACTOR_PATH_POINTS) {
        a->path_count--;
        memmove(a->path, a->path + 1, (size_t)a->path_count * sizeof *a->path);
    }
    a->path[a->path_count++] = a->root.translation;
}

void actor_follow(actor *a) {
    if (a->travels)
        a->anchor = centre_of(measure_pose(a));
    else
        snw_pose_model_matrices(a->pose, a->matrices);
}

void actor_place(actor *a, float scale, snw_vec3 offset) {
    snw_matrix to_scene = {{{scale, 0, 0, offset.x}, {0, scale, 0, offset.y}, {0, 0, scale, offset.z}}};
    snw_matrix root = actor_root_matrix(a);
    a->origin = snw_matrix_mul(&to_scene, &a->to_floor);
    a->placement = snw_matrix_mul(&a->origin, &root);
}
