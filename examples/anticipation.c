// Anticipation from layers: the head leads a turn, and then the shoulders, the hips and the legs follow.
//
// Each part has a layer that plays the same turn on its own clock, a little later than the one above. The layers blend
// in model space, so a part that has already turned is not swung again when the one below it catches up.
#include "characters/characters.h"
#include "sinew/sinew.h"

#include <stdio.h>

enum { PARTS = 4, FRAMES_APART = 6 };

static const char *const parts[PARTS] = {"legs", "hips", "shoulders", "head"};
static const char *const watched[PARTS] = {"LeftFoot", "Hips", "Spine2", "Head"};

// The whole body turns a quarter to its left, in 0.4 s.
static void bake_turn(void *model, float seconds, snw_pose *out) {
    int32_t hips = snw_skeleton_find_joint(snw_pose_skeleton(out), "Hips");
    float u = seconds / 0.4f;
    snw_clip_sample(snw_model_find_clip(model, "idle"), 0, out);
    snw_transform local = snw_pose_joint(out, hips);
    local.rotation =
        snw_quat_mul(snw_quat_from_axis_angle((snw_vec3){0, 1, 0}, u * u * (3 - 2 * u) * SNW_PI / 2), local.rotation);
    snw_pose_set_joint(out, hips, local);
}

static snw_graph *make_graph(snw_model *model, snw_error *error) {
    static const snw_mask_entry masks[PARTS][2] = {
        {{"LeftUpLeg", 1, 2}, {"RightUpLeg", 1, 2}}, {{"Hips", 1, 0}}, {{"Spine", 1, 3}}, {{"Neck", 1, 2}}};
    float times[13];
    for (int k = 0; k < 13; k++)
        times[k] = (float)k / 30;
    snw_clip *turn = snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = snw_model_data(model)->skeleton), times, 13,
                                   bake_turn, model, error);
    snw_graph_builder *b = turn ? snw_graph_builder_create(model, NULL, error) : NULL;
    snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "turn", .clip = turn));
    for (int i = 0; i < PARTS; i++) {
        int part = i < 2 ? 1 - i : i; // the hips are the base, since all the others hang from them
        snw_graph_add_mask(
            b, SNW_DESC(snw_graph_mask_desc, .name = parts[part], .entries = masks[part], .entry_count = part ? 1 : 2));
        int32_t layer = snw_graph_add_layer(
            b, SNW_DESC(snw_layer_desc, .name = parts[part], .mask = i ? parts[part] : NULL, .in_model_space = i > 0));
        snw_graph_add_node(b, layer,
                           SNW_DESC(snw_node_desc, .name = "wait", .clip = "turn", .speed = SNW_LITERAL(0, 0, 0),
                                    .playback = SNW_ONCE));
        snw_graph_add_node(b, layer, SNW_DESC(snw_node_desc, .name = "turn", .clip = "turn", .playback = SNW_ONCE));
    }
    snw_clip_destroy(turn);
    return snw_graph_build(b, error);
}

static float heading(snw_world *world, snw_instance character, const snw_skeleton *skeleton, const char *name) {
    int32_t joint = snw_skeleton_find_joint(skeleton, name);
    snw_matrix now, to_joint;
    snw_get_joints(world, character, &joint, 1, &now);
    snw_matrix_invert(&snw_skeleton_rest_matrices(skeleton)[joint], &to_joint);
    snw_vec3 front = snw_matrix_vector(&now, snw_matrix_vector(&to_joint, (snw_vec3){0, 0, 1}));
    return snw_atan2(front.x, front.z) * 180 / SNW_PI;
}

int main(void) {
    snw_error error;
    snw_model *model = mannequin_create(&error);
    snw_graph *graph = model ? make_graph(model, &error) : NULL;
    snw_world *world = graph ? snw_world_create(NULL, &error) : NULL;
    snw_instance character = world ? snw_spawn(world, graph, &error) : (snw_instance){0};
    printf("%s\n", character.id ? "frame      head shoulders      hips      legs   (degrees turned)" : error.message);
    for (int frame = 0; character.id && frame < 45; frame++) {
        int starting = PARTS - 1 - frame / FRAMES_APART;
        if (frame % FRAMES_APART == 0 && starting >= 0)
            snw_play(world, character, snw_graph_find_state(graph, parts[starting], "turn"), 0);
        snw_world_update(world, 1 / 60.0f);
        if (frame % 3 != 2)
            continue;
        printf("%5d", frame + 1);
        for (int part = PARTS - 1; part >= 0; part--)
            printf(" %9.0f", heading(world, character, snw_model_data(model)->skeleton, watched[part]));
        putchar('\n');
    }
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return character.id ? 0 : 1;
}
