// Spring bones and their colliders: "secondaryAnimation" in VRM 0.x, and the extension VRMC_springBone.
#include "io/gltf/vrm.h"

typedef struct collider_list {
    snw_collider *items;
    int32_t count;
} collider_list;

typedef struct springs_reader {
    vrm_reader *vrm;
    gltf_reader *gltf;
    snw_arena *arena;
    gltf_value groups;
    collider_list *lists;   // by group
    collider_list gathered; // for the group or the spring in hand, with room for the most
    bool *has_bone;         // by node of the scene
    int32_t *pending;       // room for every node of the file
} springs_reader;

static bool is_same_point(snw_vec3 a, snw_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_same_collider(const snw_collider *a, const snw_collider *b) {
    return a->joint == b->joint && a->radius == b->radius && a->shape == b->shape &&
           is_same_point(a->offset, b->offset) && is_same_point(a->end, b->end) && is_same_point(a->normal, b->normal);
}

// To those that are being gathered, unless it is among them.
static void add_collider(springs_reader *r, const gltf_value *place, const snw_collider *collider) {
    collider_list *list = &r->gathered;
    for (int32_t i = 0; i < list->count; i++)
        if (is_same_collider(&list->items[i], collider))
            return;
    if (list->count == SNW_MAX_COLLIDERS) {
        snw_gltf_fail(r->gltf, place, SNW_ERROR_LIMIT, "it takes a spring past its limit of %d colliders",
                      SNW_MAX_COLLIDERS);
        return;
    }
    list->items[list->count++] = *collider;
}

static collider_list keep_gathered(springs_reader *r) {
    snw_collider *items = SNW_COPY(r->arena, snw_collider, r->gathered.items, r->gathered.count);
    return (collider_list){.items = items, .count = items ? r->gathered.count : 0};
}

static snw_collider read_sphere(springs_reader *r, const gltf_value *sphere, int32_t node) {
    snw_collider collider = {.joint = node};
    collider.offset = snw_vrm_vector(r->vrm, sphere, "offset", (snw_vec3){0});
    collider.radius = snw_vrm_amount(r->vrm, sphere, "radius", 0);
    return collider;
}

// Where a collider has the extension, its plain shape is only a stand-in.
static snw_collider read_collider(springs_reader *r, const gltf_value *item) {
    int32_t node = snw_vrm_node(r->vrm, snw_gltf_member(item, "node"));
    gltf_value extensions = snw_gltf_member(item, "extensions");
    gltf_value extended = snw_gltf_member(&extensions, "VRMC_springBone_extended_collider");
    gltf_value shape = snw_gltf_member(&extended, "shape");
    if (!shape.json)
        shape = snw_gltf_member(item, "shape");
    gltf_value sphere = snw_gltf_member(&shape, "sphere");
    gltf_value capsule = snw_gltf_member(&shape, "capsule");
    gltf_value plane = snw_gltf_member(&shape, "plane");
    snw_collider collider = {.joint = node};
    if (sphere.json) {
        collider = read_sphere(r, &sphere, node);
        if (json_is_true(json_object_get(sphere.json, "inside")))
            collider.shape = SNW_COLLIDER_INSIDE_SPHERE;
    } else if (capsule.json) {
        collider = read_sphere(r, &capsule, node);
        bool is_inside = json_is_true(json_object_get(capsule.json, "inside"));
        collider.shape = is_inside ? SNW_COLLIDER_INSIDE_CAPSULE : SNW_COLLIDER_CAPSULE;
        collider.end = snw_vrm_vector(r->vrm, &capsule, "tail", (snw_vec3){0});
    } else if (plane.json) {
        collider.shape = SNW_COLLIDER_PLANE;
        collider.offset = snw_vrm_vector(r->vrm, &plane, "offset", (snw_vec3){0});
        collider.normal = snw_vec3_normalize(snw_vrm_vector(r->vrm, &plane, "normal", (snw_vec3){0, 0, 1}));
        if (snw_vec3_length(collider.normal) == 0)
            snw_gltf_fail(r->gltf, &plane, SNW_ERROR_DATA, "its normal is zero");
    } else {
        snw_gltf_fail(r->gltf, &shape, SNW_ERROR_DATA, "needs a sphere, a capsule or a plane");
    }
    return collider;
}

// Version 0.x has spheres on one node, and 1.0 has indices into `all`.
static void read_collider_group(springs_reader *r, const gltf_value *group, const gltf_value *all) {
    gltf_value items = snw_gltf_array(r->gltf, group, "colliders");
    int32_t node = r->vrm->is_version_1 ? SNW_NONE : snw_vrm_node(r->vrm, snw_gltf_member(group, "node"));
    if (!snw_vrm_accept(r->vrm))
        return;
    r->gathered.count = 0;
    for (int32_t i = 0; i < snw_gltf_length(&items); i++) {
        gltf_value item = snw_gltf_item(&items, i);
        if (r->vrm->is_version_1)
            item = snw_gltf_follow(r->gltf, item, all);
        snw_collider collider = r->vrm->is_version_1 ? read_collider(r, &item) : read_sphere(r, &item, node);
        if (!r->gltf->failed)
            add_collider(r, &item, &collider);
        snw_vrm_accept(r->vrm);
    }
    r->lists[group->index] = keep_gathered(r);
}

static void gather_colliders(springs_reader *r, const gltf_value *spring) {
    r->gathered.count = 0;
    gltf_value named = snw_gltf_array(r->gltf, spring, "colliderGroups");
    snw_vrm_accept(r->vrm);
    for (int32_t i = 0; i < snw_gltf_length(&named); i++) {
        gltf_value reference = snw_gltf_item(&named, i);
        int32_t group = snw_gltf_follow(r->gltf, reference, &r->groups).index;
        for (int32_t c = 0; !r->gltf->failed && c < r->lists[group].count; c++)
            add_collider(r, &reference, &r->lists[group].items[c]);
        snw_vrm_accept(r->vrm);
    }
}

static bool can_share_group(const snw_scene_springs *group, collider_list colliders, int32_t center) {
    if (group->center != center || group->collider_count != colliders.count)
        return false;
    for (int32_t i = 0; i < colliders.count; i++)
        if (!is_same_collider(&group->colliders[i], &colliders.items[i]))
            return false;
    return true;
}

// Springs with the same colliders and centre go in one group, which places those once. NULL after a fault.
static snw_scene_springs *find_group(springs_reader *r, const gltf_value *spring) {
    snw_scene_avatar *avatar = r->vrm->avatar;
    gather_colliders(r, spring);
    int32_t center = snw_vrm_optional_node(r->vrm, snw_gltf_member(spring, "center"));
    snw_vrm_accept(r->vrm);
    for (int32_t i = 0; i < avatar->springs_count; i++)
        if (can_share_group(&avatar->springs[i], r->gathered, center))
            return &avatar->springs[i];
    if (avatar->springs_count == SNW_MAX_SPRING_GROUPS) {
        snw_gltf_fail(r->gltf, spring, SNW_ERROR_LIMIT, "there are more than %d sets of colliders and centres",
                      SNW_MAX_SPRING_GROUPS);
        return NULL;
    }
    collider_list colliders = keep_gathered(r);
    snw_scene_springs *group = SNW_PUSH(r->arena, snw_scene_springs, avatar->springs, avatar->springs_count);
    if (group)
        *group = (snw_scene_springs){.colliders = colliders.items, .collider_count = colliders.count, .center = center};
    return group;
}

static snw_scene_bone read_bone_settings(springs_reader *r, const gltf_value *item) {
    // Far past what any tool allows, and small enough that nothing worked out from them is too large.
    const float most_force = 1e4f;
    bool is_version_1 = r->vrm->is_version_1;
    float stiffness = snw_vrm_amount(r->vrm, item, is_version_1 ? "stiffness" : "stiffiness", 1);
    float drag = snw_vrm_amount(r->vrm, item, "dragForce", is_version_1 ? 0.5f : 0.4f);
    float radius = snw_vrm_amount(r->vrm, item, "hitRadius", is_version_1 ? 0 : 0.02f);
    float power = 0; // which version 0.x allows to be negative
    snw_gltf_floats(r->gltf, item, "gravityPower", &power, GLTF_LONE_NUMBER);
    snw_vec3 gravity = snw_vec3_scale(snw_vrm_vector(r->vrm, item, "gravityDir", (snw_vec3){0, -1, 0}), power);
    return (snw_scene_bone){.stiffness = SNW_MIN(stiffness, most_force),
                            .drag = SNW_MIN(drag, 1),
                            .radius = radius,
                            .gravity = {snw_clamp(gravity.x, -most_force, most_force),
                                        snw_clamp(gravity.y, -most_force, most_force),
                                        snw_clamp(gravity.z, -most_force, most_force)}};
}

// A node that two springs name belongs to the first. Returns whether it was new.
static bool add_scene_bone(springs_reader *r, snw_scene_springs *group, snw_scene_bone bone) {
    if (r->has_bone[bone.node])
        return false;
    r->has_bone[bone.node] = true;
    snw_scene_bone *added = SNW_PUSH(r->arena, snw_scene_bone, group->bones, group->bone_count);
    if (added)
        *added = bone;
    return added != NULL;
}

static void read_joints(springs_reader *r, const gltf_value *spring, snw_scene_springs *group) {
    gltf_value joints = snw_gltf_array(r->gltf, spring, "joints");
    for (int32_t i = 0; i + 1 < snw_gltf_length(&joints); i++) {
        gltf_value head = snw_gltf_item(&joints, i), tail = snw_gltf_item(&joints, i + 1);
        snw_scene_bone bone = read_bone_settings(r, &head);
        bone.node = snw_vrm_node(r->vrm, snw_gltf_member(&head, "node"));
        bone.tail = snw_vrm_node(r->vrm, snw_gltf_member(&tail, "node"));
        if (!snw_vrm_accept(r->vrm))
            continue;
        add_scene_bone(r, group, bone);
        if (json_object_get(json_object_get(head.json, "extensions"), "VRMC_springBone_limit"))
            snw_scene_leave_out(r->gltf->import, r->gltf->scene, "the limits on springs' angles",
                                r->gltf->scene->nodes[bone.node].name);
    }
}

// Each node follows its first child. The nodes have been read, so their children are sound, and each has one parent.
static void add_bone_tree(springs_reader *r, snw_scene_springs *group, snw_scene_bone bone, int32_t root) {
    const int32_t *scene_nodes = r->gltf->scene_nodes;
    int32_t count = 0;
    r->pending[count++] = root;
    while (count > 0) {
        gltf_value node = snw_gltf_item(&r->gltf->nodes, r->pending[--count]);
        const json_t *children = json_object_get(node.json, "children");
        int32_t count_before = count;
        bone.node = scene_nodes[node.index];
        bone.tail = SNW_NONE;
        for (size_t i = json_array_size(children); i-- > 0;) {
            int32_t child = (int32_t)json_number_value(json_array_get(children, i));
            if (scene_nodes[child] == SNW_NONE)
                continue;
            bone.tail = scene_nodes[child];
            r->pending[count++] = child;
        }
        if (!add_scene_bone(r, group, bone))
            count = count_before;
    }
}

static void read_trees(springs_reader *r, const gltf_value *spring, snw_scene_springs *group) {
    snw_scene_bone bone = read_bone_settings(r, spring);
    gltf_value roots = snw_gltf_array(r->gltf, spring, "bones");
    if (!snw_vrm_accept(r->vrm))
        return;
    for (int32_t i = 0; i < snw_gltf_length(&roots); i++) {
        gltf_value root = snw_gltf_item(&roots, i);
        int32_t node = snw_vrm_optional_node(r->vrm, root);
        if (snw_vrm_accept(r->vrm) && node != SNW_NONE)
            add_bone_tree(r, group, bone, (int32_t)json_number_value(root.json));
    }
}

void snw_vrm_read_springs(vrm_reader *reader) {
    gltf_reader *gltf = reader->gltf;
    gltf_value top = reader->is_version_1 ? snw_gltf_member(&reader->extensions, "VRMC_springBone")
                                          : snw_gltf_member(&reader->vrm, "secondaryAnimation");
    springs_reader r = {.vrm = reader, .gltf = gltf, .arena = gltf->import->arena};
    r.groups = snw_gltf_array(gltf, &top, "colliderGroups");
    gltf_value colliders = snw_gltf_array(gltf, &top, "colliders");
    gltf_value springs = snw_gltf_array(gltf, &top, reader->is_version_1 ? "springs" : "boneGroups");
    r.lists = snw_gltf_allocate(gltf, (size_t)snw_gltf_length(&r.groups), sizeof *r.lists);
    r.gathered.items = snw_gltf_allocate(gltf, SNW_MAX_COLLIDERS, sizeof *r.gathered.items);
    r.has_bone = snw_gltf_allocate(gltf, (size_t)gltf->scene->node_count, sizeof *r.has_bone);
    r.pending = snw_gltf_allocate(gltf, (size_t)snw_gltf_length(&gltf->nodes) + 1, sizeof *r.pending);
    if (!snw_vrm_accept(reader))
        return;
    for (int32_t i = 0; i < snw_gltf_length(&r.groups); i++) {
        gltf_value group = snw_gltf_item(&r.groups, i);
        read_collider_group(&r, &group, &colliders);
    }
    for (int32_t i = 0; i < snw_gltf_length(&springs) && !gltf->failed; i++) {
        gltf_value spring = snw_gltf_item(&springs, i);
        snw_scene_springs *group = find_group(&r, &spring);
        if (group && reader->is_version_1)
            read_joints(&r, &spring, group);
        else if (group)
            read_trees(&r, &spring, group);
        snw_vrm_accept(reader);
    }
}
