// A rider on a mount: here one mannequin carries another on its back. The rider has a graph and a clip of its own, and
// jolts at each of the mount's footfalls, whatever the gait. A second rider keeps its own time, and drifts.
#include "characters/characters.h"
#include "sinew/sinew.h"

#include <stdio.h>
#include <string.h>

static void bend(snw_pose *pose, const char *name, float radians) {
    int32_t joint = snw_skeleton_find_joint(snw_pose_skeleton(pose), name);
    snw_transform local = snw_pose_joint(pose, joint);
    local.rotation = snw_quat_mul(snw_quat_from_axis_angle((snw_vec3){1, 0, 0}, radians), local.rotation);
    snw_pose_set_joint(pose, joint, local);
}

// It sits, and nods forward twice in its second.
static void bake_ride(void *model, float seconds, snw_pose *out) {
    snw_clip_sample(snw_model_find_clip(model, "idle"), 0, out);
    bend(out, "LeftUpLeg", -1.3f);
    bend(out, "RightUpLeg", -1.3f);
    bend(out, "LeftLeg", 1.3f);
    bend(out, "RightLeg", 1.3f);
    bend(out, "Spine", 0.2f + 0.1f * snw_cos(4 * SNW_PI * (seconds - 0.25f)));
}

// Its markers have the names of the mount's, which is all that the two need share.
static snw_graph *make_rider_graph(snw_model *model, snw_error *error) {
    enum { KEYS = 31 };
    static const snw_marker markers[] = {{"left", 0.25f}, {"right", 0.75f}};
    static const snw_clip_event events[] = {{"jolt", 0.25f, 0}, {"jolt", 0.75f, 0}};
    float times[KEYS];
    for (int k = 0; k < KEYS; k++)
        times[k] = (float)k / (KEYS - 1);
    snw_clip *ride = snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = snw_model_data(model)->skeleton,
                                            .markers = markers, .marker_count = 2, .events = events, .event_count = 2),
                                   times, KEYS, bake_ride, model, error);
    snw_graph_builder *b = ride ? snw_graph_builder_create(model, NULL, error) : NULL;
    snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "ride", .clip = ride));
    int32_t base = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(b, base, SNW_DESC(snw_node_desc, .name = "ride", .clip = "ride"));
    snw_clip_destroy(ride);
    return snw_graph_build(b, error);
}

static int count_events(const snw_world *world, snw_instance instance, const char *name) {
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    int found = 0;
    for (int32_t i = 0; i < count; i++)
        found += events[i].instance.id == instance.id && strcmp(events[i].name, name) == 0;
    return found;
}

static bool ride(snw_world *world, const snw_graph *mount_graph, const snw_graph *rider_graph, snw_error *error) {
    snw_instance rider = snw_spawn(world, rider_graph, error);
    snw_instance loose = snw_spawn(world, rider_graph, error);
    snw_instance mount = snw_spawn(world, mount_graph, error);
    const snw_follow_desc *follow =
        SNW_DESC(snw_follow_desc, .leader = mount, .layer = snw_graph_find_layer(mount_graph, "base"));
    if (snw_follow(world, rider, snw_graph_find_layer(rider_graph, "base"), follow, error) != SNW_OK)
        return false;

    int steps = 0, jolts = 0, loose_jolts = 0;
    for (int frame = 0; frame < 600; frame++) {
        float speed = 1.3f + 2.2f * (float)frame / 600; // from a walk to a run
        snw_set_float(world, mount, snw_graph_find_param(mount_graph, "speed"), speed);
        snw_world_update(world, 1 / 60.0f);
        if (count_events(world, mount, "step") == 0)
            continue;
        steps++;
        jolts += count_events(world, rider, "jolt");
        loose_jolts += count_events(world, loose, "jolt");
    }
    printf("Of %d footfalls, the rider that follows meets %d, and the one that does not %d.\n", steps, jolts,
           loose_jolts);
    return true;
}

int main(void) {
    snw_error error;
    snw_model *model = mannequin_create(&error);
    snw_graph *mount_graph = model ? mannequin_graph_create(model, &error) : NULL;
    snw_graph *rider_graph = mount_graph ? make_rider_graph(model, &error) : NULL;
    snw_world *world = rider_graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_follows = 1), &error) : NULL;
    bool has_run = world && ride(world, mount_graph, rider_graph, &error);
    if (!has_run)
        fprintf(stderr, "%s\n", error.message);
    snw_world_destroy(world);
    snw_graph_destroy(rider_graph);
    snw_graph_destroy(mount_graph);
    snw_model_destroy(model);
    return has_run ? 0 : 1;
}
