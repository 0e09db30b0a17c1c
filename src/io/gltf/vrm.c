// The table of humanoid bones in a VRM 0.x, VRM 1.0 or VRMA file, and the values that the other parts are made of.
#include "io/gltf/vrm.h"

#include <string.h>

typedef struct vrm_word {
    const char *theirs, *ours;
} vrm_word;

// The role named "chest" is the joint that the arms hang from, which is not always what VRM calls so.
static const vrm_word trunk_words[] = {{"hips", "hips"}, {"neck", "neck"}, {"head", "head"}};
static const vrm_word side_words[] = {{"left", "left"}, {"right", "right"}};
static const vrm_word limb_words[] = {{"Shoulder", "shoulder"}, {"UpperArm", "upper_arm"}, {"LowerArm", "lower_arm"},
                                      {"Hand", "hand"},         {"UpperLeg", "upper_leg"}, {"LowerLeg", "lower_leg"},
                                      {"Foot", "foot"},         {"Toes", "toes"}};
static const vrm_word finger_words[] = {
    {"Thumb", "thumb"}, {"Index", "index"}, {"Middle", "middle"}, {"Ring", "ring"}, {"Little", "little"}};

// Our word for the one that `*text` begins with, which it then passes. NULL if there is none.
static const char *take_word(const char **text, const vrm_word *words, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        size_t length = strlen(words[i].theirs);
        if (strncmp(*text, words[i].theirs, length) == 0) {
            *text += length;
            return words[i].ours;
        }
    }
    return NULL;
}

// From 1, or 0 for none. Version 1.0 starts the thumb at its metacarpal.
static int knuckle_number(const char *text, bool has_metacarpal) {
    if (strcmp(text, "Metacarpal") == 0)
        return 1;
    if (strcmp(text, "Proximal") == 0)
        return has_metacarpal ? 2 : 1;
    if (strcmp(text, "Intermediate") == 0)
        return 2;
    return strcmp(text, "Distal") == 0 ? 3 : 0;
}

// NULL for a bone without a role, such as an eye.
static const char *role_of_bone(snw_arena *arena, const char *bone, bool is_version_1) {
    const char *trunk = take_word(&bone, trunk_words, SNW_COUNT_OF(trunk_words));
    if (trunk)
        return *bone ? NULL : trunk;
    const char *side = take_word(&bone, side_words, SNW_COUNT_OF(side_words));
    if (!side)
        return NULL;
    char role[32];
    const char *limb = take_word(&bone, limb_words, SNW_COUNT_OF(limb_words));
    if (limb) {
        snw_format(role, sizeof role, "%s_%s", side, limb);
        return *bone ? NULL : snw_arena_string(arena, role);
    }
    const char *finger = take_word(&bone, finger_words, SNW_COUNT_OF(finger_words));
    int knuckle = finger ? knuckle_number(bone, is_version_1 && strcmp(finger, "thumb") == 0) : 0;
    if (knuckle == 0)
        return NULL;
    snw_format(role, sizeof role, "%s_%s_%d", side, finger, knuckle);
    return snw_arena_string(arena, role);
}

// Where the look-at keeps a bone, or NULL if it has no use for it.
static int32_t *place_of_face_bone(vrm_reader *reader, const char *bone) {
    if (strcmp(bone, "head") == 0)
        return &reader->head;
    if (strcmp(bone, "leftEye") == 0)
        return &reader->eyes[0];
    return strcmp(bone, "rightEye") == 0 ? &reader->eyes[1] : NULL;
}

static void read_human_bone(vrm_reader *vrm, const char *bone, const json_t *entry, bool is_version_1) {
    gltf_reader *reader = vrm->gltf;
    const json_t *node = json_object_get(entry, "node");
    if (!bone || !node || json_number_value(node) == -1) // version 0.x lists the bones that it lacks
        return;
    const char *role = role_of_bone(reader->import->arena, bone, is_version_1);
    int32_t *face_bone = place_of_face_bone(vrm, bone);
    if (!role && !face_bone)
        return;
    double index = json_is_number(node) ? json_number_value(node) : -1;
    int32_t scene_node = SNW_NONE;
    if (index >= 0 && index < snw_gltf_length(&reader->nodes))
        scene_node = reader->scene_nodes[(int32_t)index];
    if (scene_node == SNW_NONE)
        snw_import_warn(reader->import, "humanBones: \"%s\" names no node of the scene, and is left out", bone);
    else if (role)
        reader->scene->nodes[scene_node].role = role;
    if (face_bone)
        *face_bone = scene_node;
}

static json_t *find_human_bones(const vrm_reader *reader, const char *extension) {
    const json_t *vrm = json_object_get(reader->extensions.json, extension);
    return json_object_get(json_object_get(vrm, "humanoid"), "humanBones");
}

static void read_humanoid(vrm_reader *reader) {
    json_t *bones = find_human_bones(reader, "VRMC_vrm");
    if (!bones)
        bones = find_human_bones(reader, "VRMC_vrm_animation");
    for (void *at = json_object_iter(bones); at; at = json_object_iter_next(bones, at))
        read_human_bone(reader, json_object_iter_key(at), json_object_iter_value(at), true);
    const json_t *list = bones ? NULL : find_human_bones(reader, "VRM");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        read_human_bone(reader, json_string_value(json_object_get(entry, "bone")), entry, false);
    }
}

int32_t snw_vrm_node(vrm_reader *reader, gltf_value reference) {
    int32_t index = snw_gltf_follow(reader->gltf, reference, &reader->gltf->nodes).index;
    if (index == SNW_NONE)
        return SNW_NONE;
    if (reader->gltf->scene_nodes[index] == SNW_NONE)
        snw_gltf_fail(reader->gltf, &reference, SNW_ERROR_DATA, "node %d is not in the scene", index);
    return reader->gltf->scene_nodes[index];
}

int32_t snw_vrm_optional_node(vrm_reader *reader, gltf_value reference) {
    if (!reference.json || json_number_value(reference.json) == -1)
        return SNW_NONE;
    return snw_vrm_node(reader, reference);
}

snw_vec3 snw_vrm_vector(vrm_reader *reader, const gltf_value *object, const char *key, snw_vec3 fallback) {
    float v[3] = {fallback.x, fallback.y, fallback.z};
    gltf_value value = snw_gltf_member(object, key);
    if (reader->is_version_1 || !value.json) {
        snw_gltf_floats(reader->gltf, object, key, v, 3);
        return (snw_vec3){v[0], v[1], v[2]};
    }
    if (!json_is_object(value.json))
        snw_gltf_fail(reader->gltf, &value, SNW_ERROR_DATA, "must be an object with x, y and z");
    snw_vec3 given = {0};
    snw_gltf_floats(reader->gltf, &value, "x", &given.x, GLTF_LONE_NUMBER);
    snw_gltf_floats(reader->gltf, &value, "y", &given.y, GLTF_LONE_NUMBER);
    snw_gltf_floats(reader->gltf, &value, "z", &given.z, GLTF_LONE_NUMBER);
    return (snw_vec3){given.x, given.y, -given.z}; // version 0.x left these in Unity's axes
}

float snw_vrm_amount(vrm_reader *reader, const gltf_value *object, const char *key, float fallback) {
    float amount = fallback;
    snw_gltf_floats(reader->gltf, object, key, &amount, GLTF_LONE_NUMBER);
    gltf_value place = snw_gltf_member(object, key);
    if (amount < 0)
        snw_gltf_fail(reader->gltf, &place, SNW_ERROR_DATA, "must not be negative");
    return amount;
}

void snw_vrm_check_expression(vrm_reader *reader, const gltf_value *place, const char *name) {
    gltf_reader *gltf = reader->gltf;
    if (!*name || snw_name_table_find(&reader->expression_channels, name) != SNW_NONE)
        snw_gltf_fail(gltf, place, SNW_ERROR_DATA, "its name, \"%s\", is empty or is an earlier expression's", name);
    if (gltf->scene->channel_count >= SNW_MAX_CHANNELS)
        snw_gltf_fail(gltf, place, SNW_ERROR_LIMIT, "there are more than %d morphs and expressions", SNW_MAX_CHANNELS);
}

int32_t snw_vrm_add_expression_channel(vrm_reader *reader, const char *name) {
    snw_arena *arena = reader->gltf->import->arena;
    snw_scene *scene = reader->gltf->scene;
    name = snw_arena_string(arena, name);
    snw_channel *channel = name ? SNW_PUSH(arena, snw_channel, scene->channels, scene->channel_count) : NULL;
    if (!channel)
        return SNW_NONE;
    *channel = (snw_channel){.name = name};
    snw_name_table_add(&reader->expression_channels, arena, name, scene->channel_count - 1);
    return scene->channel_count - 1;
}

static void leave_out_constraints(gltf_reader *reader) {
    for (int32_t i = 0; i < snw_gltf_length(&reader->nodes); i++) {
        const json_t *extensions = json_object_get(snw_gltf_item(&reader->nodes, i).json, "extensions");
        int32_t node = reader->scene_nodes[i];
        if (node != SNW_NONE && json_object_get(extensions, "VRMC_node_constraint"))
            snw_scene_leave_out(reader->import, reader->scene, "node constraints", reader->scene->nodes[node].name);
    }
}

void snw_gltf_read_vrm(gltf_reader *reader) {
    if (reader->failed || reader->import->arena->failed)
        return;
    snw_scene_avatar avatar = {.turn = snw_quat_identity()};
    vrm_reader vrm = {.gltf = reader, .avatar = &avatar, .head = SNW_NONE, .eyes = {SNW_NONE, SNW_NONE}};
    vrm.extensions = snw_gltf_member(&reader->root, "extensions");
    bool is_version_0 =
        !json_object_get(vrm.extensions.json, "VRMC_vrm") && json_object_get(vrm.extensions.json, "VRM");
    vrm.is_version_1 = !is_version_0;
    vrm.vrm = snw_gltf_member(&vrm.extensions, is_version_0 ? "VRM" : "VRMC_vrm");
    read_humanoid(&vrm);
    leave_out_constraints(reader);
    snw_vrm_read_animation(&vrm);
    if (!vrm.vrm.json && !json_object_get(vrm.extensions.json, "VRMC_springBone")) // which any glTF file may have
        return;
    snw_vrm_read_springs(&vrm);
    snw_vrm_read_face(&vrm);
    if (avatar.springs_count > 0 || avatar.expression_count > 0 || avatar.look_at)
        reader->scene->avatar = SNW_COPY(reader->import->arena, snw_scene_avatar, &avatar, 1);
}
