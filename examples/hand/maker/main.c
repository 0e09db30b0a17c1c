// Writes the hand's model and its four clips into a folder.
#include "hand/maker/maker.h"

#include "sinew/export.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-')
        return fprintf(stderr, "usage: %s FOLDER\n", argv[0]), 2;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/hand.glb", argv[1]);
    snw_error error;
    snw_model *rig = make_rig(&error);
    bool is_well = rig && snw_model_save_glb(rig, path, NULL, &error) == SNW_OK &&
                   write_clips(snw_model_data(rig)->skeleton, argv[1], &error);
    if (!is_well)
        fprintf(stderr, "%s\n", error.message);
    snw_model_destroy(rig);
    return !is_well;
}
