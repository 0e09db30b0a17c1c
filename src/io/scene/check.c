// snw_model_check: what is wrong with a model that is nevertheless valid.
#include "sinew/check.h"

#include "io/scene/skins.h"
#include "sinew/pose.h"

static void check_weights(const snw_mesh_desc *mesh, snw_report *report) {
    int32_t unweighted = 0, unbalanced = 0;
    const float *weight = mesh->weights;
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        double sum = 0;
        for (int32_t j = 0; j < mesh->influence_count; j++)
            sum += *weight++;
        if (sum == 0)
            unweighted++;
        else if (fabs(sum - 1) > SNW_WEIGHT_TOLERANCE)
            unbalanced++;
    }
    if (unbalanced)
        snw_report_format(report, SNW_FAULT, "skinning: mesh \"%s\": the weights of %d vertices do not sum to 1",
                          mesh->name, unbalanced);
    if (unweighted)
        snw_report_format(report, SNW_FAULT, "skinning: mesh \"%s\": %d vertices have no weights", mesh->name,
                          unweighted);
}

// In the bind pose, every joint of a skin moves its vertices alike.
static void check_bind_pose(const snw_mesh_desc *mesh, const snw_skeleton_desc *rig, const snw_matrix *skinning,
                            snw_report *report) {
    float worst = 0.001f * rig->extent;
    int32_t culprit = SNW_NONE;
    for (int64_t i = 0; i < (int64_t)mesh->vertex_count * mesh->influence_count; i++) {
        if (mesh->weights[i] == 0)
            continue;
        snw_vec3 vertex = mesh->positions[i / mesh->influence_count];
        float gap = snw_vec3_distance(snw_matrix_point(&skinning[mesh->binds[i]], vertex),
                                      snw_matrix_point(&skinning[mesh->binds[0]], vertex));
        if (gap > worst)
            culprit = rig->binds[mesh->binds[i]].joint;
        worst = SNW_MAX(worst, gap);
    }
    if (culprit != SNW_NONE)
        snw_report_format(report, SNW_WARNING,
                          "skinning: mesh \"%s\": the bind pose disagrees with the rest pose, most at joint \"%s\"",
                          mesh->name, rig->joints[culprit].name);
}

// A clip whose ends are far apart is taken not to be a loop, and one whose ends nearly meet to be meant as one.
static void check_loop(const snw_clip *clip, snw_pose *first, snw_pose *last, snw_report *report) {
    const float visible_degrees = 2, unrelated_degrees = 30;
    const snw_clip_info *info = snw_clip_data(clip);
    const snw_skeleton_desc *rig = snw_skeleton_data(info->skeleton);
    snw_clip_sample(clip, info->loop_start, first);
    snw_clip_sample(clip, info->duration, last);
    float worst = 0;
    int32_t culprit = 0;
    for (int32_t i = 0; i < rig->joint_count; i++) {
        snw_quat turn =
            snw_quat_mul(snw_pose_joint(last, i).rotation, snw_quat_inverse(snw_pose_joint(first, i).rotation));
        float degrees = snw_quat_angle(turn) * 180 / SNW_PI;
        if (degrees > worst) {
            worst = degrees;
            culprit = i;
        }
    }
    if (worst > visible_degrees)
        snw_report_format(report, worst < unrelated_degrees ? SNW_WARNING : SNW_NOTE,
                          "animation: clip \"%s\" pops if it loops: joint \"%s\" jumps by %.0f degrees", info->name,
                          rig->joints[culprit].name, worst);
}

static void check_names(snw_arena *arena, const snw_skeleton_desc *rig, snw_report *report) {
    snw_name_table names = {0};
    for (int32_t i = 0; i < rig->joint_count; i++) {
        if (!snw_name_table_add(&names, arena, rig->joints[i].name, i))
            return;
        int32_t first = snw_name_table_find(&names, rig->joints[i].name);
        if (first != i)
            snw_report_format(report, SNW_WARNING, "rig: joints %d and %d are both named \"%s\"", first, i,
                              rig->joints[i].name);
    }
}

// A clip without a name is asked for by its index.
static void check_clip_names(snw_arena *arena, const snw_model_desc *model, snw_report *report) {
    snw_name_table names = {0};
    for (int32_t i = 0; i < model->clip_count; i++) {
        const char *name = snw_clip_data(model->clips[i])->name;
        if (!snw_name_table_add(&names, arena, name, i))
            return;
        int32_t first = snw_name_table_find(&names, name);
        if (first != i && name[0])
            snw_report_format(report, SNW_WARNING,
                              "animation: clips %d and %d are both named \"%s\", and the name means the first", first,
                              i, name);
    }
}

snw_status snw_model_check(const snw_model *model, snw_report *report, snw_error *error) {
    const snw_model_desc *data = snw_model_data(model);
    const snw_skeleton_desc *rig = snw_skeleton_data(data->skeleton);
    snw_arena arena = snw_arena_make(data->allocator);
    snw_matrix *skinning = SNW_NEW(&arena, snw_matrix, rig->bind_count);
    snw_pose *first = snw_pose_create(data->skeleton, NULL), *last = snw_pose_create(data->skeleton, NULL);
    check_names(&arena, rig, report);
    check_clip_names(&arena, data, report);
    bool ready = first && last && !arena.failed;
    if (ready) {
        snw_pose_skinning_matrices(first, skinning); // a new pose is at rest
        for (int32_t i = 0; i < data->mesh_count; i++) {
            check_weights(snw_mesh_data(data->meshes[i]), report);
            check_bind_pose(snw_mesh_data(data->meshes[i]), rig, skinning, report);
        }
        for (int32_t i = 0; i < data->clip_count; i++)
            check_loop(data->clips[i], first, last, report);
    }
    snw_pose_destroy(first);
    snw_pose_destroy(last);
    snw_arena_free(&arena);
    if (!ready)
        return snw_set_memory_error(error);
    return SNW_OK;
}
