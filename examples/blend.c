// The pose API with no graph: a walk blended with a run, and a wave masked over them.
#include "characters/characters.h"
#include "sinew/pose.h"

#include <stdio.h>

int main(void) {
    snw_error error;
    snw_model *model = mannequin_create(&error);
    if (!model)
        return fprintf(stderr, "%s\n", error.message), 1;
    const snw_skeleton *skeleton = snw_model_data(model)->skeleton;
    const snw_clip *walk = snw_model_find_clip(model, "walk"), *run = snw_model_find_clip(model, "run");
    snw_pose *pose = snw_pose_create(skeleton, &error), *other = snw_pose_create(skeleton, &error);
    snw_mask *arm = snw_mask_create(SNW_DESC(snw_mask_desc, .skeleton = skeleton,
                                             .entries = &(snw_mask_entry){"RightShoulder", 1, 0}, .entry_count = 1),
                                    &error);
    bool is_ready = pose && other && arm;
    for (int step = 0; is_ready && step <= 10; step++) {
        float phase = (float)step / 10;
        snw_clip_sample(walk, phase * snw_clip_data(walk)->duration, pose);
        snw_clip_sample(run, phase * snw_clip_data(run)->duration, other);
        snw_pose_lerp(pose, other, 0.4f, NULL);
        snw_clip_sample(snw_model_find_clip(model, "wave"), phase, other);
        snw_pose_lerp(pose, other, 1, arm);
        snw_matrix hand = snw_pose_model_matrix(pose, snw_skeleton_find_joint(skeleton, "RightHand"));
        printf("phase %.1f: the hand is %.2f m up\n", phase, snw_matrix_position(&hand).y);
    }
    snw_mask_destroy(arm);
    snw_pose_destroy(pose);
    snw_pose_destroy(other);
    snw_model_destroy(model);
    return is_ready ? 0 : 1;
}
