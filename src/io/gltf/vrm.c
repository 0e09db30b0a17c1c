// The table of humanoid bones in a VRM 0.x, VRM 1.0 or VRMA file. A model is whole without it, so an entry that makes
// no sense is a warning.
#include "io/gltf/reader.h"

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

static void read_human_bone(gltf_reader *reader, const char *bone, const json_t *entry, bool is_version_1) {
    const char *role = bone ? role_of_bone(reader->import->arena, bone, is_version_1) : NULL;
    const json_t *node = json_object_get(entry, "node");
    if (!role || !node || json_number_value(node) == -1) // version 0.x lists the bones that it lacks
        return;
    double index = json_is_number(node) ? json_number_value(node) : -1;
    int32_t scene_node = SNW_NONE;
    if (index >= 0 && index < snw_gltf_length(&reader->nodes))
        scene_node = reader->scene_nodes[(int32_t)index];
    if (scene_node == SNW_NONE)
        snw_import_warn(reader->import, "humanBones: \"%s\" names no node of the scene, and is left out", bone);
    else
        reader->scene->nodes[scene_node].role = role;
}

static json_t *find_human_bones(const gltf_reader *reader, const char *extension) {
    const json_t *vrm = json_object_get(json_object_get(reader->root.json, "extensions"), extension);
    return json_object_get(json_object_get(vrm, "humanoid"), "humanBones");
}

void snw_gltf_read_vrm(gltf_reader *reader) {
    if (reader->failed || reader->import->arena->failed)
        return;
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
