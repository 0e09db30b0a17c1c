// What convert can do to a clip. The same options serve on its command line and on each line of its list.
#ifndef CLI_CLIP_OPTIONS_H
#define CLI_CLIP_OPTIONS_H

#include "common/cli.h"

#include "sinew/limits.h"

// clang-format off
#define CLI_RETARGET_OPTIONS \
    {.name = "map", .type = CLI_TEXT, .value = "FILE", .help = "Overrides the automatic map from the clips' rig"}, \
    {.name = "contacts", .type = CLI_TEXT, .value = "auto|keep|ignore", .help = "Whether IK keeps contacts"}, \
    CLI_SOURCE_AXIS_OPTIONS, \
    {.name = "clip-scale", .type = CLI_NUMBER, .value = "FACTOR", \
     .help = "In place of --scale, for the clips' files alone", .low = 1e-9, .high = 1e9}

#define CLI_EDIT_OPTIONS \
    {.name = "name", .type = CLI_TEXT, .value = "NAME", .help = "Rename the clip"}, \
    {.name = "trim", .type = CLI_TEXT, .value = "START:END", .help = "Keep only these seconds of the clip"}, \
    {.name = "frames", .type = CLI_TEXT, .value = "FIRST:LAST", .help = "Keep only these frames, counted from 0"}, \
    {.name = "fps", .type = CLI_NUMBER, .value = "RATE", \
     .help = "That --frames counts at (default: the clip's own)", .low = 1e-3, .high = 1e4}, \
    {.name = "drop-t-pose", .type = CLI_FLAG, .help = "Trim away a leading calibration pose"}, \
    {.name = "find-loop", .type = CLI_FLAG, .help = "Keep only the part that loops best, and close its seam"}, \
    {.name = "loop", .type = CLI_NUMBER, .value = "SECONDS", \
     .help = "Ease the clip's end into its start", .low = 0, .high = SNW_MAX_SECONDS}, \
    {.name = "floor", .type = CLI_FLAG, .help = "Put the clip's floor at height 0"}, \
    {.name = "origin", .type = CLI_FLAG, .help = "Start at the origin, facing forward"}, \
    {.name = "clean", .type = CLI_FLAG, .help = "All of --drop-t-pose, --floor and --origin"}, \
    {.name = "mirror", .type = CLI_FLAG, .help = "Exchange left and right"}, \
    {.name = "in-place", .type = CLI_FLAG, .help = "Take away the travel over the ground"}, \
    {.name = "root-motion", .type = CLI_TEXT, .value = "JOINT", \
     .help = "Move this joint's travel and yaw to the top of the rig"}
// clang-format on

// Whether it is one of CLI_EDIT_OPTIONS, and whether any of those is given.
bool cli_is_edit_option(const char *name);
bool cli_edits_clip(const cli_context *cli);

// Refuses what the table of options cannot judge. Returns a CLI status.
int cli_check_edit_options(cli_context *cli);

// A clip with the edits made, or NULL. It prints nothing, so any thread may call it with a context of its own.
// `original` is the clip as its file had it, whose frames --frames counts. `name` is for a clip that no --name renames,
// or NULL.
snw_clip *cli_edit_clip(cli_context *cli, const snw_clip *clip, const snw_clip *original, const char *name,
                        snw_error *error);

// The clip that a file is for: its first in which anything moves, or failing that its first with tracks. Exporters
// leave an empty take before the capture. NULL if it has no clips.
const snw_clip *cli_main_clip(const snw_model *model);

typedef enum cli_clip_content { CLI_ONLY_REST, CLI_ONE_POSE, CLI_MOTION } cli_clip_content;
cli_clip_content cli_content_of(const snw_clip *clip);

#endif
