// A box that holds an instance whatever it plays of its graph's clips, for culling those that have no pose. And a
// sphere around each bind's vertices, from which a frame's bounds are made.
#include "graph/compile/compiler.h"

#include "asset/clip.h"
#include "asset/mesh.h"
#include "sinew/limits.h"

// The kernels divide by no less than this, as a negative weight takes a difference of scale away.
#define LEAST_DIVISOR 0.25f

// By joint, over every frame of every clip.
typedef struct extremes {
    snw_box translation;
    float scale;
    snw_vec3 added_translation; // by additive clips, either way
    float scale_factor;         // likewise
    float added_scale;
    bool holds_vertices; // it, or one below it
    float reach;         // of its vertices and of all below it, in its own space
} extremes;

// By channel, without their signs.
typedef struct channel_extremes {
    float weight;
    float added_weight;
} channel_extremes;

typedef struct survey {
    const snw_graph *graph;
    snw_arena scratch;
    extremes *joints;
    channel_extremes *channels;
} survey;

static snw_vec3 farthest_corner(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){SNW_MAX(fabsf(a.x), fabsf(b.x)), SNW_MAX(fabsf(a.y), fabsf(b.y)),
                      SNW_MAX(fabsf(a.z), fabsf(b.z))};
}

static void include_pose(survey *s, const snw_pose *pose) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform local = snw_pose_joint(pose, j);
        extremes *joint = &s->joints[j];
        joint->translation = snw_box_include(joint->translation, local.translation, 0);
        joint->scale = SNW_MAX(joint->scale, snw_largest_component(local.scale));
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        s->channels[c].weight = SNW_MAX(s->channels[c].weight, fabsf(pose->channels[c]));
}

// Whether additive clips add to its scale, because one of them grows it out of nothing. Otherwise they multiply.
static bool grows_from_nothing(const survey *s, int32_t joint) {
    const uint8_t *growing = s->graph->coverage.joints[0].growing;
    int32_t rank = s->graph->skeleton->joint_ranks[joint];
    return (growing[rank / SNW_LANES] >> (rank % SNW_LANES) & 1) != 0;
}

// At a weight of 1 or -1.
static float scale_factor(float scale, float reference) {
    float ratio = scale / reference;
    float inverse = 1 / SNW_MAX(ratio, LEAST_DIVISOR);
    return SNW_MAX(fabsf(ratio), inverse);
}

static void include_scale_change(extremes *joint, snw_vec3 scale, snw_vec3 reference, bool is_added) {
    if (is_added) {
        float gain = snw_largest_component(snw_vec3_sub(scale, reference));
        joint->added_scale = SNW_MAX(joint->added_scale, gain);
        return;
    }
    float factor = snw_largest_component((snw_vec3){
        scale_factor(scale.x, reference.x), scale_factor(scale.y, reference.y), scale_factor(scale.z, reference.z)});
    joint->scale_factor = SNW_MAX(joint->scale_factor, factor);
}

static void include_difference(survey *s, const snw_pose *pose, const snw_pose *reference) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform local = snw_pose_joint(pose, j);
        snw_transform from = snw_pose_joint(reference, j);
        extremes *joint = &s->joints[j];
        joint->added_translation =
            farthest_corner(joint->added_translation, snw_vec3_sub(local.translation, from.translation));
        include_scale_change(joint, local.scale, from.scale, grows_from_nothing(s, j));
    }
    for (int32_t c = 0; c < rig->channel_count; c++) {
        float added = fabsf(pose->channels[c] - reference->channels[c]);
        s->channels[c].added_weight = SNW_MAX(s->channels[c].added_weight, added);
    }
}

// `pose` starts at rest.
static void find_extremes(survey *s, snw_pose *pose) {
    for (int32_t j = 0; j < pose->skeleton->data.joint_count; j++)
        s->joints[j] = (extremes){.translation = snw_box_empty(), .scale_factor = 1};
    include_pose(s, pose);
    for (int32_t i = 0; i < s->graph->clip_count; i++) {
        const snw_timed_clip *clip = &s->graph->timed_clips[i];
        int32_t count;
        const float *times = snw_gather_key_times(clip->clip, &s->scratch, &count);
        for (int32_t k = 0; times && k < count; k++) {
            snw_clip_sample(clip->clip, times[k], pose);
            if (clip->reference)
                include_difference(s, pose, clip->reference);
            else
                include_pose(s, pose);
        }
    }
}

// Never less than 1, which the binds' own radii allow for.
static float greatest_weight(const survey *s, int32_t channel) {
    float weight = s->channels[channel].weight + s->channels[channel].added_weight * (float)s->graph->adder_count;
    return snw_clamp(weight, 1, SNW_MAX_MAGNITUDE);
}

// A bind's radius is in its joint's space, and its sphere in that of the meshes. Returns false if some inverse bind is
// flat, since only the vertices can then say how large the sphere is.
static bool place_spheres(survey *s) {
    const snw_skeleton_desc *rig = &s->graph->skeleton->data;
    bool has_vertices = false;
    for (int32_t b = 0; b < rig->bind_count; b++)
        has_vertices |= rig->binds[b].radius > 0;
    bool are_all_placed = true;
    for (int32_t b = 0; b < rig->bind_count; b++) {
        const snw_bind *bind = &rig->binds[b];
        snw_matrix bound;
        are_all_placed &= snw_matrix_invert(&bind->inverse_bind, &bound);
        s->graph->coverage.spheres[b].centre = snw_matrix_position(&bound);
        s->graph->coverage.spheres[b].radius = -1;
        // Binds that move no vertices count only on a rig without meshes.
        if (has_vertices && bind->radius == 0)
            continue;
        s->graph->coverage.spheres[b].radius = bind->radius * snw_matrix_largest_stretch(&bound);
        extremes *joint = &s->joints[bind->joint];
        joint->holds_vertices = true;
        joint->reach = SNW_MAX(joint->reach, bind->radius);
    }
    return are_all_placed;
}

// Widens a bind's sphere and its joint's reach, for a vertex that morphs may move by `travel`.
static void include_vertex(survey *s, int32_t b, float stretch, snw_vec3 position, float travel) {
    const snw_bind *bind = &s->graph->skeleton->data.binds[b];
    float radius = snw_vec3_distance(position, s->graph->coverage.spheres[b].centre) + travel;
    radius = SNW_MIN(radius, SNW_MAX_MAGNITUDE);
    s->graph->coverage.spheres[b].radius = SNW_MAX(s->graph->coverage.spheres[b].radius, radius);
    float reach = snw_vec3_length(snw_matrix_point(&bind->inverse_bind, position)) + travel * stretch;
    reach = SNW_MIN(reach, SNW_MAX_MAGNITUDE);
    extremes *joint = &s->joints[bind->joint];
    joint->holds_vertices = true;
    joint->reach = SNW_MAX(joint->reach, reach);
}

// `stretches` has the largest of each inverse bind.
static void include_mesh(survey *s, const snw_mesh_desc *mesh, const float *stretches) {
    float *travel = SNW_NEW(&s->scratch, float, mesh->vertex_count);
    if (!travel)
        return;
    for (int32_t m = 0; m < mesh->morph_count; m++) {
        const snw_morph *morph = &mesh->morphs[m];
        float weight = greatest_weight(s, morph->channel);
        for (uint32_t i = 0; i < (uint32_t)morph->count; i++)
            travel[snw_morph_vertex(morph, i)] += snw_vec3_length(morph->positions[i]) * weight;
    }
    size_t width = (size_t)mesh->influence_count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++)
        for (size_t i = v * width; i < (v + 1) * width; i++)
            if (mesh->weights[i] != 0)
                include_vertex(s, mesh->binds[i], stretches[mesh->binds[i]], mesh->positions[v], travel[v]);
}

// The game keeps the meshes to itself. A radius is then the only clue, and morphs may account for all of it.
static void allow_for_unseen_morphs(survey *s) {
    const snw_skeleton_desc *rig = &s->graph->skeleton->data;
    float weight = 1;
    for (int32_t c = 0; c < rig->channel_count; c++)
        weight = SNW_MAX(weight, greatest_weight(s, c));
    for (int32_t b = 0; b < rig->bind_count; b++)
        s->graph->coverage.spheres[b].radius *= weight;
    for (int32_t j = 0; j < rig->joint_count; j++)
        s->joints[j].reach *= weight;
}

// The binds' radii do for most meshes, which saves a look at their vertices.
static void measure_vertices(survey *s) {
    const snw_model_desc *model = snw_model_data(s->graph->info.model);
    const snw_skeleton_desc *rig = &s->graph->skeleton->data;
    bool are_radii_enough = place_spheres(s);
    if (model->mesh_count == 0) {
        allow_for_unseen_morphs(s);
        return;
    }
    float *stretches = SNW_NEW(&s->scratch, float, rig->bind_count);
    if (!stretches)
        return;
    for (int32_t b = 0; b < rig->bind_count; b++)
        stretches[b] = snw_matrix_largest_stretch(&rig->binds[b].inverse_bind);
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        if (mesh->morph_count > 0 || model->meshes[i]->exceeds_radii || !are_radii_enough)
            include_mesh(s, mesh, stretches);
    }
}

// Each of the graph's additive layers and nodes may do the most that any clip does.
static float greatest_scale(const extremes *joint, int32_t adder_count) {
    float scale = joint->scale;
    for (int32_t i = 0; i < adder_count; i++) {
        scale = scale * joint->scale_factor + joint->added_scale;
        scale = SNW_MIN(scale, SNW_MAX_MAGNITUDE);
    }
    return scale;
}

// A blend can turn any joint any way, so only the lengths of the bones limit how far a vertex gets.
static snw_box sum_reaches(const snw_graph *graph, extremes *joints) {
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    snw_box bounds = snw_box_empty();
    for (int32_t j = rig->joint_count - 1; j >= 0; j--) {
        const extremes *joint = &joints[j];
        if (!joint->holds_vertices)
            continue;
        float reach = joint->reach * greatest_scale(joint, graph->adder_count);
        reach += snw_vec3_length(joint->added_translation) * (float)graph->adder_count;
        reach = SNW_MIN(reach, SNW_MAX_MAGNITUDE);
        int32_t parent = rig->joints[j].parent;
        if (parent == SNW_NONE) {
            bounds = snw_box_include(bounds, joint->translation.min, reach);
            bounds = snw_box_include(bounds, joint->translation.max, reach);
        } else {
            float bone = snw_vec3_length(farthest_corner(joint->translation.min, joint->translation.max));
            joints[parent].reach = SNW_MAX(joints[parent].reach, reach + bone);
            joints[parent].holds_vertices = true;
        }
    }
    return bounds;
}

void snw_find_bounds(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    graph->coverage.root_joint = builder->root_joint;
    survey s = {.graph = graph, .scratch = snw_arena_make(&graph->arena.allocator)};
    s.joints = SNW_NEW(&s.scratch, extremes, rig->joint_count);
    s.channels = SNW_NEW(&s.scratch, channel_extremes, rig->channel_count);
    graph->coverage.spheres = SNW_NEW(&graph->arena, snw_sphere, rig->bind_count);
    snw_pose *pose = snw_pose_create(graph->skeleton, NULL);
    if (pose && !s.scratch.failed && !graph->arena.failed) {
        find_extremes(&s, pose);
        measure_vertices(&s);
        graph->info.bounds = sum_reaches(graph, s.joints);
    }
    graph->arena.failed |= s.scratch.failed || !pose;
    snw_pose_destroy(pose);
    snw_arena_free(&s.scratch);
}
