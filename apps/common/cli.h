// What the commands share: their table and options (options.c), messages (messages.c), loading (load.c), and
// keeping outputs off inputs (inputs.c).
//
// A command is a cli_command in a file of its own, listed in cli/main.c. Its table of options drives the parser, the
// help, the man page and the shells' completion. Its `run` returns a CLI status, which becomes the exit status, and
// whoever first meets a failure prints the message.
#ifndef CLI_H
#define CLI_H

#include "sinew/io.h"
#include "sinew/retarget.h"

#include <stdio.h>

#if defined(__GNUC__)
#define CLI_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define CLI_PRINTF(string, first)
#endif

enum { CLI_OK = 0, CLI_BAD_INPUT = 1, CLI_BAD_USAGE = 2 };

typedef enum cli_type { CLI_FLAG, CLI_TEXT, CLI_NUMBER, CLI_INTEGER } cli_type;

// The parser checks types and ranges, so a command only reads the results.
typedef struct cli_option {
    const char *name; // without the dashes
    cli_type type;
    const char *value; // what the help calls its value
    const char *help;
    double low, high; // of a number or an integer
    char letter;      // its short form, if any
} cli_option;

typedef struct cli_argument {
    const cli_option *option;
    const char *text;
    double number;
} cli_argument;

typedef struct cli_context {
    const char *program; // as it was called
    const struct cli_command *command;
    const char **operands;
    int operand_count;
    cli_argument *arguments; // in the order given, repeats included
    int argument_count;
    snw_report *report;
    int32_t printed_count; // of the report's lines
    double started_at;     // by cli_seconds
    double progress_shown_at;
    bool progress_visible;
    char **inputs; // the path of each file that has been read, once
    int32_t input_count;
    bool has_lost_inputs; // for want of memory
    const char *place;    // the file and line that its arguments are from, or NULL for the command line
    bool is_silent;       // it belongs to another thread, so it shows no progress
} cli_context;

typedef struct cli_command {
    const char *name;
    const char *operands; // as the usage line shows them
    const char *summary;
    const char *details; // or NULL
    int least_operands, most_operands;
    const cli_option *options; // ends with one that has no name
    bool loads;                // also takes cli_load_options
    int (*run)(cli_context *cli);
} cli_command;

// Ends with NULL.
extern const cli_command *const cli_commands[];

// A command's own options, and then the load flags. NULL after the last.
const cli_option *cli_option_at(const cli_command *command, int index);

// Whether help such as "a|b" lists, in lower case, the only words that are allowed.
bool cli_lists_choices(const char *value);

// Returns CLI_OK, or says what is wrong. `words` follow the command's name.
int cli_parse(cli_context *cli, int count, char **words);
void cli_print_help(const cli_command *command);

// The last value given, or `fallback`. cli_text gives NULL.
bool cli_has(const cli_context *cli, const char *name);
const char *cli_text(const cli_context *cli, const char *name);
double cli_number(const cli_context *cli, const char *name, double fallback);
int32_t cli_integer(const cli_context *cli, const char *name, int32_t fallback);

// For an option that may be repeated: its first argument after `previous`, which starts as NULL. NULL after the last.
const cli_argument *cli_next_argument(const cli_context *cli, const char *name, const cli_argument *previous);
int32_t cli_count_arguments(const cli_context *cli, const char *name);

// The first operand, or `fallback`.
const char *cli_first_operand(const cli_context *cli, const char *fallback);

// Reads all of `text` as a finite number.
bool cli_parse_number(const char *text, double *out);

// Start one as {.wanted = name}, offer it every candidate, and put its text at the end of the message.
typedef struct cli_suggestion {
    const char *wanted;
    const char *best; // so far, or NULL
    char text[160];
} cli_suggestion;

void cli_suggest(cli_suggestion *suggestion, const char *candidate);
void cli_suggest_joints(cli_suggestion *suggestion, const snw_skeleton *skeleton);

// `; did you mean "PREFIXbest"?`, or "" if nothing near was offered.
const char *cli_suggestion_text(cli_suggestion *suggestion, const char *prefix);

// These print pending warnings and then the message, and return CLI_BAD_INPUT or CLI_BAD_USAGE.
int cli_fail(cli_context *cli, const char *format, ...) CLI_PRINTF(2, 3);
int cli_fail_error(cli_context *cli, const snw_error *error);
int cli_fail_memory(cli_context *cli);
int cli_fail_usage(cli_context *cli, const char *format, ...) CLI_PRINTF(2, 3);

// These print nothing. The first adds a line to the report, and the second fills an error and returns false.
void cli_report(cli_context *cli, snw_severity severity, const char *format, ...) CLI_PRINTF(3, 4);
bool cli_set_error(snw_error *error, const char *format, ...) CLI_PRINTF(2, 3);

// As cli_fail_error, but it does not repeat a message that the report has, as it has each fault of a graph.
int cli_fail_once(cli_context *cli, const snw_error *error);

// For a function that fails by filling an snw_error.
#define CLI_OUT_OF_MEMORY ((snw_error){.status = SNW_ERROR_MEMORY, .message = "out of memory"})

// Prints the lines that the report has gained, on stderr.
void cli_print_warnings(cli_context *cli);

// Writes a file's text without letting it control the terminal.
void cli_print_text(FILE *out, const char *text);

// An snw_progress_fn whose `user` is the context. It shows only on a terminal, and only once work has taken a while.
void cli_progress(void *user, const char *stage, float fraction);

// Whether a text is a word, or begins with it, in either case.
bool cli_is_word(const char *text, const char *word);
bool cli_begins_with_word(const char *text, const char *word);

// A steady clock.
double cli_seconds(void);

extern const cli_option cli_load_options[];
extern const char *const cli_axes_names[4];

// The load flags, the report, progress and cli_note_input. `user` is the context.
snw_load_desc cli_load_desc(cli_context *cli);

// Refuses, as bad usage, a load flag that the table of options cannot judge. Returns a CLI status.
int cli_check_load_options(cli_context *cli);

// As cli_load_model and cli_find_clip below, but they fill an error in place of printing.
snw_model *cli_open_model(cli_context *cli, const char *path, const snw_load_desc *desc, snw_error *error);
int32_t cli_look_for_clip(cli_context *cli, const snw_model *model, const char *path, const char *wanted,
                          snw_error *error);

// Writes a model that was loaded from `source`, and whose first clips are that file's own. A failure is reported.
int cli_save_glb(cli_context *cli, const snw_model *model, const char *source, int32_t own_clip_count,
                 const char *path);

// What the options say of retargeting onto a rig. `source` is the clip's model, and `map` the text of --map or NULL.
snw_retarget_desc cli_retarget_desc(const cli_context *cli, const snw_model *source, const snw_model *rig,
                                    const char *map);

// clang-format off
#define CLI_SOURCE_AXIS_OPTIONS \
    {.name = "up", .type = CLI_TEXT, .value = "+x|-x|+y|-y|+z|-z", \
     .help = "The up axis of a clip that is retargeted (default: detected)"}, \
    {.name = "front", .type = CLI_TEXT, .value = "+x|-x|+y|-y|+z|-z", .help = "The way that it faces, likewise"}
// clang-format on

// Whether --root confines a file.
typedef enum cli_reach { CLI_INSIDE_ROOT, CLI_ANYWHERE } cli_reach;

// Reads a script or a map, for snw_text_destroy. It may be a pipe, and "-" is the standard input. On failure this says
// why and returns NULL.
char *cli_load_text(cli_context *cli, const char *path, cli_reach reach);

// Gathers what `print` prints, and writes it as a file, whole or not at all. Returns a CLI status.
typedef void cli_print_fn(FILE *out, const void *user);
int cli_print_to_file(cli_context *cli, const char *path, cli_print_fn *print, const void *user);

// An snw_opened_fn whose `user` is the context.
void cli_note_input(void *user, const char *path);
void cli_forget_inputs(cli_context *cli);

// Whether `path` is none of the files that have been read, under any of their names. Ask once all have been.
bool cli_spares_inputs(const cli_context *cli, const char *path, snw_error *error);

// The same, but it says what is wrong and returns a CLI status.
int cli_check_output(cli_context *cli, const char *path);

// Whether `path` means the built-in character, as "mannequin" does unless a file has that name.
bool cli_is_mannequin(const char *path);

// Loads a model and prints its warnings, or prints why not and returns NULL. `desc` may be NULL for cli_load_desc's.
snw_model *cli_load_model(cli_context *cli, const char *path, const snw_load_desc *desc);

// Loads a graph, a model or the mannequin, and prints every warning and fault. NULL is the mannequin on its own graph.
snw_graph *cli_load_graph(cli_context *cli, const char *path, const snw_load_desc *desc);

// A library is a graph with clips and no layers.
static inline bool cli_is_library(const snw_graph *graph) {
    return snw_graph_data(graph)->layer_count == 0;
}

// cli_load_graph for a command that needs states. It refuses a library, and says what to do with one.
snw_graph *cli_load_playable_graph(cli_context *cli, const char *path);

// The index of the clip that a number or else a name means. If there is none, this says so and returns SNW_NONE.
int32_t cli_find_clip(cli_context *cli, const snw_model *model, const char *path, const char *wanted);

// How many of a model's clips move anything. Exporters often add an empty take.
int32_t cli_count_moving_clips(const snw_model *model);

#endif
