// The options of sinew view and sinew render.
#include "common/view.h"

#include "common/cli.h"

#include "sinew/limits.h"

#include <limits.h>

// clang-format off
#define STAGE_OPTIONS \
    {.name = "clip", .type = CLI_TEXT, .value = "NAME|INDEX", \
     .help = "The clip to play (default: the first of the last file)"}, \
    {.name = "onto", .type = CLI_TEXT, .value = "RIG", \
     .help = "Play the files' clips on this model, beside their source"}, \
    {.name = "map", .type = CLI_TEXT, .value = "FILE", \
     .help = "Overrides the automatic map of the clips that come from other files"}, \
    {.name = "contacts", .type = CLI_TEXT, .value = "auto|keep|ignore", \
     .help = "Whether IK keeps those clips' contacts"}, \
    CLI_SOURCE_AXIS_OPTIONS, \
    {.name = "count", .type = CLI_INTEGER, .value = "N", \
     .help = "How many characters (default: 1)", .low = 1, .high = CLI_LARGEST_CROWD}, \
    {.name = "instance", .type = CLI_INTEGER, .value = "N", \
     .help = "Which of a recording's to follow (default: 0)", .high = SNW_MAX_RECORDED}, \
    {.name = "show", .type = CLI_TEXT, .value = "A,B", \
     .help = "Any of skin, skeleton, axes, targets, path, bounds, source, ground and shadows"}, \
    {.name = "weights", .type = CLI_TEXT, .value = "JOINT", \
     .help = "Colour the skin by this joint's weights"}, \
    {.name = "yaw", .type = CLI_NUMBER, .value = "DEGREES", \
     .help = "The camera's angle from the front (default: 25)", .low = -360, .high = 360}, \
    {.name = "pitch", .type = CLI_NUMBER, .value = "DEGREES", \
     .help = "How far the camera looks down (default: 12)", .low = -89, .high = 89}, \
    {.name = "zoom", .type = CLI_NUMBER, .value = "FACTOR", \
     .help = "How much nearer than the distance that shows all", .low = 0.01, .high = 100}, \
    {.name = "width", .type = CLI_INTEGER, .value = "PIXELS", \
     .help = "Of the window, the picture, or each cell of a sheet", .low = 16, .high = 8192}, \
    {.name = "height", .type = CLI_INTEGER, .value = "PIXELS", \
     .help = "Likewise", .low = 16, .high = 8192}, \
    {.name = "poses", .type = CLI_TEXT, .value = "cpu|gpu", \
     .help = "Which fills the joint buffer; gpu needs OpenGL 4.3 (default: cpu)"}, \
    {.name = "joints-in", .type = CLI_TEXT, .value = "storage|texture", \
     .help = "How shaders read joints (default: storage, from OpenGL 4.3)"}
// clang-format on

static const cli_option view_options[] = {
    STAGE_OPTIONS,
    {.name = "output",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Where the pose editor saves (default: clip.xml)",
     .letter = 'o'},
    {.name = "trace",
     .type = CLI_FLAG,
     .help = "Print a line whenever what is shown changes, for scripts that drive the window"},
    {0},
};

static const cli_option render_options[] = {
    {.name = "output", .type = CLI_TEXT, .value = "FILE", .help = "The .png or .gif to write", .letter = 'o'},
    {.name = "sheet",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "Make the PNG a contact sheet of so many moments",
     .low = 1,
     .high = 1024},
    {.name = "columns",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "Of the sheet (default: up to 4, or a square)",
     .low = 1,
     .high = 1024},
    {.name = "time",
     .type = CLI_NUMBER,
     .value = "SECONDS",
     .help = "When the picture is taken, or the first one (default: 0)",
     .high = 3600},
    {.name = "duration",
     .type = CLI_NUMBER,
     .value = "SECONDS",
     .help = "Of a sheet or a GIF (default: the clip's, or 4)",
     .low = 0.001,
     .high = 3600},
    {.name = "fps", .type = CLI_NUMBER, .value = "RATE", .help = "Of a GIF (default: 25)", .low = 1, .high = 50},
    {.name = "script",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Commands for a graph, as in sinew run, at 60 frames a second"},
    STAGE_OPTIONS,
    {0},
};

const cli_command cli_view = {
    .name = "view",
    .operands = "[FILE...]",
    .summary = "Show a model, its clips, a graph or a recording in a window, and edit them",
    .details = "The first file is a model, a graph, a library or a pack, and the others are clips to play on it.\n"
               "Or it is a recording, and a graph after it plays the same calls beside it.\n"
               "Without a file it shows the mannequin on a layered graph.",
    .most_operands = INT_MAX,
    .options = view_options,
    .loads = true,
    .run = cli_run_view,
};

const cli_command cli_render = {
    .name = "render",
    .operands = "[FILE...] -o OUT",
    .summary = "Draw a picture, a contact sheet or a GIF, with no display",
    .details = "It takes the same files as sinew view.",
    .most_operands = INT_MAX,
    .options = render_options,
    .loads = true,
    .run = cli_run_render,
};
