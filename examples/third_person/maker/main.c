// Writes the game's characters and clips into a folder, as separate files such as people download.
#include "characters/characters.h"
#include "third_person/maker/armour.h"
#include "third_person/maker/blows.h"
#include "third_person/maker/moves.h"

#include "sinew/export.h"

#include <stdio.h>

static bool save(const snw_model_desc *contents, const char *folder, const char *name, snw_error *error) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.glb", folder, name);
    snw_model *model = snw_model_create(contents, error);
    bool is_saved = model && snw_model_save_glb(model, path, NULL, error) == SNW_OK;
    snw_model_destroy(model);
    return is_saved;
}

static bool save_clip(const snw_clip *clip, const char *folder, snw_error *error) {
    const snw_clip_info *info = snw_clip_data(clip);
    return save(SNW_DESC(snw_model_desc, .skeleton = info->skeleton, .clips = &clip, .clip_count = 1), folder,
                info->name, error);
}

static bool save_motions(const snw_skeleton *skeleton, const motion *motions, int32_t count, const char *folder,
                         snw_error *error) {
    bool is_well = true;
    for (int32_t i = 0; is_well && i < count; i++) {
        snw_clip *clip = mannequin_bake(skeleton, motions[i], error);
        is_well = clip && save_clip(clip, folder, error);
        snw_clip_destroy(clip);
    }
    return is_well;
}

// The enemy is the same figure in a red suit.
static bool save_characters(snw_model_desc contents, const char *folder, snw_error *error) {
    const snw_mesh *meshes[BODY_MESHES] = {contents.meshes[0], contents.meshes[1], contents.meshes[2]};
    contents.meshes = meshes;
    contents.clip_count = 0;
    if (!save(&contents, folder, "hero", error))
        return false;
    snw_mesh_desc suit = *snw_mesh_data(meshes[0]);
    suit.color[0] = 0.45f, suit.color[1] = 0.07f, suit.color[2] = 0.05f;
    snw_mesh *red = snw_mesh_create(&suit, error);
    meshes[0] = red;
    bool is_saved = red && save(&contents, folder, "enemy", error);
    snw_mesh_destroy(red);
    return is_saved;
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-')
        return fprintf(stderr, "usage: %s FOLDER\n", argv[0]), 2;
    static const char *const own[] = {"idle", "walk", "run", "wave"};
    snw_error error;
    snw_model *mannequin = mannequin_create(&error);
    bool is_well = mannequin && save_characters(*snw_model_data(mannequin), argv[1], &error);
    for (int32_t i = 0; is_well && i < COUNT(own); i++)
        is_well = save_clip(snw_model_find_clip(mannequin, own[i]), argv[1], &error);
    const snw_skeleton *skeleton = is_well ? snw_model_data(mannequin)->skeleton : NULL;
    is_well = is_well && save_motions(skeleton, moves, MOVE_COUNT, argv[1], &error) &&
              save_motions(skeleton, gestures, GESTURE_COUNT, argv[1], &error) &&
              save_motions(skeleton, monsters, MONSTER_COUNT, argv[1], &error);
    for (int32_t i = 0; is_well && i < BLOW_COUNT; i++) {
        snw_clip *clip = blow_bake(skeleton, i, &error);
        is_well = clip && save_clip(clip, argv[1], &error);
        snw_clip_destroy(clip);
    }
    snw_model *armour = is_well ? armour_create(&error) : NULL;
    is_well = armour && save(snw_model_data(armour), argv[1], "armour", &error);
    snw_model_destroy(armour);
    if (!is_well)
        fprintf(stderr, "%s\n", error.message);
    snw_model_destroy(mannequin);
    return !is_well;
}
