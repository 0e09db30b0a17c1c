// Works out one body from its measures.
#include "graph/body/body.h"

#include <string.h>

#define MOST_PITCH (SNW_PI / 4)

static snw_vec3 stretch_vector(snw_vec3 v, snw_vec3 axis, float length, float width) {
    return snw_add_scaled(snw_vec3_scale(v, width), axis, snw_vec3_dot(axis, v) * (length - width));
}

static void stretch_column(const snw_figure *figure, const snw_joint_measures *measures, int32_t joint, int32_t column,
                           snw_matrix *matrix) {
    snw_vec3 v = stretch_vector(snw_matrix_column(matrix, column), figure->anatomy.axes[joint], measures[joint].length,
                                measures[joint].width);
    matrix->m[0][column] = v.x;
    matrix->m[1][column] = v.y;
    matrix->m[2][column] = v.z;
}

snw_matrix snw_stretched_bind(const snw_figure *figure, const snw_joint_measures *measures, const snw_bind *bind) {
    snw_matrix matrix = bind->inverse_bind;
    for (int32_t column = 0; column < 4; column++)
        stretch_column(figure, measures, bind->joint, column, &matrix);
    return matrix;
}

// A socket keeps its place on the mesh, and what it holds keeps its shape.
static snw_matrix move_socket(const snw_figure *figure, const snw_joint_measures *measures, const snw_bind *socket) {
    snw_matrix matrix = socket->inverse_bind;
    stretch_column(figure, measures, socket->joint, 3, &matrix);
    return matrix;
}

// Fills the figure's scratch with each joint's matrix under its nearest ancestor that is chained, or for NULL in model
// space.
static void chain_resized(const snw_figure *figure, const snw_joint_measures *measures, const snw_group *pose,
                          const bool *is_chained) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    snw_matrix *matrices = figure->scratch;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        if (is_chained && is_chained[j]) {
            matrices[j] = snw_matrix_identity();
            continue;
        }
        int32_t parent = snw_parent_of(skeleton, j);
        snw_transform local = snw_transform_at(pose, skeleton->joint_ranks[j]);
        local.scale = snw_vec3_scale(local.scale, measures[j].size);
        if (parent != SNW_NONE)
            local.translation =
                stretch_vector(local.translation, figure->anatomy.axes[parent], measures[parent].length, 1);
        matrices[j] = snw_matrix_from_transform(local);
        if (parent != SNW_NONE)
            matrices[j] = snw_matrix_mul(&matrices[parent], &matrices[j]);
    }
}

// These read the resized rest pose from the figure's scratch.

static snw_vec3 resized_position(const snw_figure *figure, int32_t joint) {
    return snw_matrix_position(&figure->scratch[joint]);
}

static float measure_stride(const snw_figure *figure, const snw_joint_measures *measures) {
    const snw_graph *graph = figure->graph;
    float before = 0;
    float after = 0;
    for (int32_t i = 0; i < figure->anatomy.leg_count; i++) {
        const snw_rest_leg *leg = &figure->anatomy.legs[i];
        before += snw_swinging_length(graph->skeleton, leg, graph->skeleton->rest_matrices);
        after += snw_swinging_length(graph->skeleton, leg, figure->scratch);
    }
    if (before > 0 && snw_is_usable(after / before))
        return after / before;
    int32_t root = graph->coverage.root_joint;
    return measures[root == SNW_NONE ? graph->skeleton->ranked_joints[0] : root].total_size;
}

// The legs at one end of a body.
typedef struct body_end {
    snw_vec3 top;  // the mean of theirs
    float sinking; // the most that a sole has
} body_end;

static body_end measure_body_end(const snw_figure *figure, bool is_front) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    body_end end = {.sinking = -SNW_MAX_MAGNITUDE};
    float count = 0;
    for (int32_t i = 0; i < figure->anatomy.leg_count; i++) {
        const snw_rest_leg *leg = &figure->anatomy.legs[i];
        if (snw_is_front_leg(figure, leg) != is_front)
            continue;
        float height = snw_vec3_dot(resized_position(figure, leg->sole), figure->plan.up);
        end.sinking = SNW_MAX(end.sinking, snw_rest_height(skeleton, leg->sole) - height);
        end.top = snw_vec3_add(end.top, resized_position(figure, leg->top));
        count++;
    }
    end.top = snw_vec3_scale(end.top, 1 / SNW_MAX(count, 1));
    return end;
}

// The legs keep their rotations, so each rises as its top does. The line from the hind tops to the front ones must
// then gain as much height as the front soles have sunk below the hind ones.
static float measure_pitch(const snw_figure *figure) {
    if (figure->plan.pitched_count == 0)
        return 0;
    body_end front = measure_body_end(figure, true);
    body_end hind = measure_body_end(figure, false);
    snw_vec3 back = snw_vec3_sub(front.top, hind.top);
    float run = snw_vec3_dot(back, figure->graph->skeleton->body.front);
    float rise = snw_vec3_dot(back, figure->plan.up);
    float wanted_rise = rise + (front.sinking - hind.sinking);
    float squared_run = run * run + (rise * rise - wanted_rise * wanted_rise);
    if (run <= 0 || wanted_rise == rise || !snw_is_usable(squared_run))
        return 0;
    float pitch = snw_atan2(wanted_rise, sqrtf(SNW_MAX(squared_run, 0))) - snw_atan2(rise, run);
    return snw_clamp(pitch, -MOST_PITCH, MOST_PITCH);
}

static void write_factors(const snw_skeleton *skeleton, const snw_joint_measures *measures, float *floats) {
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        snw_joint_factors factors = {.parent_gain = parent == SNW_NONE ? 0 : measures[parent].length - 1,
                                     .size = measures[j].size,
                                     .width = measures[j].width,
                                     .axis_gain = measures[j].length - measures[j].width};
        memcpy(floats + snw_factors_at(skeleton->joint_ranks[j]), &factors, sizeof factors);
    }
}

static void write_folded_binds(const snw_figure *figure, const snw_figure_level *level,
                               const snw_joint_measures *measures, float *floats) {
    const snw_graph *graph = figure->graph;
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    chain_resized(figure, measures, level->still, level->is_chained);
    for (int32_t b = 0; b < rig->bind_count + graph->info.socket_count; b++) {
        if (!level->stretches[b].has_matrix)
            continue;
        bool is_socket = b >= rig->bind_count;
        const snw_bind *bind = is_socket ? &graph->sockets[b - rig->bind_count] : &rig->binds[b];
        snw_matrix own = is_socket ? move_socket(figure, measures, bind) : snw_stretched_bind(figure, measures, bind);
        own = snw_matrix_mul(&figure->scratch[bind->joint], &own);
        memcpy(floats + level->stretches[b].at, &own, sizeof own);
    }
}

void snw_make_body(const snw_figure *figure, const snw_joint_measures *measures, float *floats) {
    const snw_graph *graph = figure->graph;
    chain_resized(figure, measures, graph->skeleton->rest.groups, NULL);
    float half_pitch = measure_pitch(figure) / 2;
    snw_body_header header = {.stride = measure_stride(figure, measures),
                              .half_sine = snw_sin(half_pitch),
                              .half_cosine = snw_cos(half_pitch)};
    memcpy(floats, &header, sizeof header);
    write_factors(graph->skeleton, measures, floats);
    for (int level = 0; level < SNW_POSE_LEVELS; level++)
        write_folded_binds(figure, &figure->levels[level], measures, floats);
    for (int32_t i = 0; i < graph->info.socket_count; i++) {
        snw_matrix own = move_socket(figure, measures, &graph->sockets[i]);
        memcpy(floats + figure->sockets_at + (size_t)i * SNW_MATRIX_FLOATS, &own, sizeof own);
    }
}

// The most that the hips can rise or sink, as a share of the graph's reach.
static float greatest_lift(const snw_figure *figure, const snw_joint_measures *measures) {
    float bone_change = 0;
    float size_change = 0;
    for (int32_t i = 0; i < figure->plan.support_count; i++) {
        const snw_joint_measures *own =
            &measures[figure->graph->skeleton->ranked_joints[figure->plan.supports[i].rank]];
        bone_change = SNW_MAX(bone_change, fabsf(own->length * own->total_size - 1));
        size_change = SNW_MAX(size_change, fabsf(own->total_size - 1));
    }
    return SNW_MAX(bone_change, size_change) + size_change;
}

// The graph's box is a reach around its root, and no reach grows by more than the largest factor.
snw_box snw_body_bounds(const snw_figure *figure, const snw_joint_measures *measures, float stride) {
    snw_box box = figure->graph->info.bounds;
    if (box.min.x > box.max.x)
        return box;
    float largest = 1;
    for (int32_t j = 0; j < figure->plan.joint_count; j++) {
        float stretch = SNW_MAX(SNW_MAX(measures[j].length, measures[j].width), 1);
        largest = SNW_MAX(largest, stretch * measures[j].total_size);
    }
    snw_vec3 half = snw_vec3_scale(snw_vec3_sub(box.max, box.min), 0.5f);
    snw_vec3 margin = snw_vec3_scale(half, largest - 1 + SNW_MAX(stride - 1, 0));
    margin = snw_add_scaled(margin, snw_scale_components(half, figure->plan.up), greatest_lift(figure, measures));
    return (snw_box){.min = snw_vec3_sub(box.min, margin), .max = snw_vec3_add(box.max, margin)};
}
