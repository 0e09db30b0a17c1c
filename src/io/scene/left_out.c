// What a file has and a model cannot hold, gathered into one warning.
#include "io/scene/scene.h"

#include <string.h>

void snw_scene_leave_out(snw_import *import, snw_scene *scene, const char *what, const char *name) {
    for (int32_t i = 0; i < scene->left_out_count; i++) {
        if (strcmp(scene->left_out[i].what, what) == 0) {
            scene->left_out[i].count++;
            return;
        }
    }
    snw_left_out *added = SNW_PUSH(import->arena, snw_left_out, scene->left_out, scene->left_out_count);
    if (added)
        *added = (snw_left_out){.what = what, .first_name = snw_arena_string(import->arena, name), .count = 1};
}

bool snw_scene_warn_of_left_out(snw_import *import, const snw_scene *scene) {
    if (import->arena->failed)
        return snw_import_fail_memory(import);
    char list[sizeof import->error->message] = "";
    for (int32_t i = 0; i < scene->left_out_count; i++) {
        const snw_left_out *item = &scene->left_out[i];
        char more[32] = "";
        if (item->count > 1)
            snw_format(more, sizeof more, " and %lld more", (long long)item->count - 1);
        size_t length = strlen(list);
        snw_format(list + length, sizeof list - length, "%s%s (\"%.60s\"%s)", i > 0 ? "; " : "", item->what,
                   item->first_name, more);
    }
    if (scene->left_out_count > 0)
        snw_import_warn(import, "left out: %s", list);
    return true;
}
