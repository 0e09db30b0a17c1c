// Reads a script, and gives its commands to a world.
//
// A line is a frame number, a verb and the verb's operands, with an optional comment:
//
//     45 play gesture "slow nod" 0.1   # a name with spaces goes in double quotes
//
// Every name and number is checked against the graph as the file is read, so giving a command cannot fail. To add a
// verb, give it a row in `verbs`; the compiler then asks for its case in read_operands and in apply_command.
#include "common/script.h"

#include "common/words.h"

#include "sinew/attach.h"
#include "sinew/limits.h"
#include "sinew/proportions.h"
#include "sinew/scene.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef enum script_verb {
    VERB_SET,
    VERB_TRIGGER,
    VERB_PLAY,
    VERB_RESTART,
    VERB_QUEUE,
    VERB_SPEED,
    VERB_SEEK,
    VERB_SHOT,
    VERB_MIX,
    VERB_STOP,
    VERB_USE,
    VERB_CHANNEL,
    VERB_SEED,
    VERB_PROPORTIONS,
} script_verb;

static const struct {
    const char *name;
    const char *usage;
} verbs[] = {
    [VERB_SET] = {.name = "set", .usage = "PARAMETER VALUE"},
    [VERB_TRIGGER] = {.name = "trigger", .usage = "PARAMETER"},
    [VERB_PLAY] = {.name = "play", .usage = "LAYER STATE [FADE]"},
    [VERB_RESTART] = {.name = "restart", .usage = "LAYER STATE [FADE]"},
    [VERB_QUEUE] = {.name = "queue", .usage = "LAYER STATE [FADE]"},
    [VERB_SPEED] = {.name = "speed", .usage = "[LAYER] FACTOR"},
    [VERB_SEEK] = {.name = "seek", .usage = "[LAYER] SECONDS"},
    [VERB_SHOT] = {.name = "shot", .usage = "SLOT CLIP [FADE_IN [FADE_OUT]]"},
    [VERB_MIX] = {.name = "mix", .usage = "SLOT CLIP TIME WEIGHT [CLIP TIME WEIGHT]... [FADE]"},
    [VERB_STOP] = {.name = "stop", .usage = "SLOT [FADE]"},
    [VERB_USE] = {.name = "use", .usage = "SET [FADE]"},
    [VERB_CHANNEL] = {.name = "channel", .usage = "NAME VALUE [AMOUNT]"},
    [VERB_SEED] = {.name = "seed", .usage = "NUMBER"},
    [VERB_PROPORTIONS] = {.name = "proportions", .usage = "NAME"},
};

enum {
    FIRST_OPERAND = 2, // after the frame and the verb
    WORDS_PER_CLIP = 3,
    MOST_LISTED_CLIPS = 32, // of a mix, with those that have no weight
    // One more than any command has, so that a line with too many is noticed.
    MOST_WORDS = FIRST_OPERAND + 2 + WORDS_PER_CLIP * MOST_LISTED_CLIPS + 1,
};

typedef struct script_command {
    int32_t frame;
    int32_t line_number; // which orders the commands of one frame
    script_verb verb;
    int32_t target;            // a parameter, a state, a slot or a layer; SNW_ALL_LAYERS too
    snw_param_type param_type; // for `set`
    float values[3];           // a parameter's value, or else the numbers that follow the names
    uint64_t key;              // of a clip, a set, a channel or proportions; or a seed
    snw_mixed_clip mix[SNW_MAX_MIXED_CLIPS];
    int32_t mix_count;
} script_command;

typedef struct script_line {
    cli_context *cli;
    const snw_graph *graph;
    const cli_libraries *libraries; // or NULL
    const char *path;
    int32_t number;
    char *words[MOST_WORDS];
    int word_count;
} script_line;

// Says what is wrong with the line, and returns false.
static bool line_fail(const script_line *line, const char *format, ...) CLI_PRINTF(2, 3);

static bool line_fail(const script_line *line, const char *format, ...) {
    char message[2 * sizeof(snw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cli_fail(line->cli, "%s:%d: %s", line->path, line->number, message);
    return false;
}

static bool fail_usage(const script_line *line, script_verb verb) {
    return line_fail(line, "expected FRAME %s %s; a name with spaces goes in double quotes", verbs[verb].name,
                     verbs[verb].usage);
}

static const char *operand(const script_line *line, int index) {
    return line->words[FIRST_OPERAND + index];
}

static int operand_count(const script_line *line) {
    return line->word_count - FIRST_OPERAND;
}

static bool read_number(const script_line *line, const char *word, double low, double high, float *out) {
    double value;
    if (!cli_parse_number(word, &value)) {
        const char *hint = strchr(word, ',') ? "; write decimals with a point" : "";
        return line_fail(line, "\"%s\" is not a number%s", word, hint);
    }
    if (value < low || value > high)
        return line_fail(line, "%s is not from %g to %g", word, low, high);
    *out = (float)value;
    return true;
}

static bool parse_bool(const char *word, float *out) {
    bool is_true = cli_is_word(word, "true") || strcmp(word, "1") == 0;
    bool is_false = cli_is_word(word, "false") || strcmp(word, "0") == 0;
    *out = is_true ? 1.0f : 0.0f;
    return is_true || is_false;
}

static bool read_param(const script_line *line, const char *name, int32_t *out) {
    *out = snw_graph_find_param(line->graph, name);
    if (*out != SNW_NONE)
        return true;
    cli_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < snw_graph_data(line->graph)->param_count; i++)
        cli_suggest(&suggestion, snw_graph_param_data(line->graph, i)->name);
    return line_fail(line, "no parameter \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static bool read_layer(const script_line *line, const char *name, int32_t *out) {
    *out = snw_graph_find_layer(line->graph, name);
    if (*out != SNW_NONE)
        return true;
    cli_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < snw_graph_data(line->graph)->layer_count; i++)
        cli_suggest(&suggestion, snw_graph_layer_name(line->graph, i));
    return line_fail(line, "no layer \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static bool read_state(const script_line *line, const char *layer_name, const char *name, int32_t *out) {
    int32_t layer;
    if (!read_layer(line, layer_name, &layer))
        return false;
    *out = snw_graph_find_state(line->graph, layer_name, name);
    if (*out != SNW_NONE)
        return true;
    cli_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < snw_graph_data(line->graph)->state_count; i++) {
        const snw_state_info *state = snw_graph_state_data(line->graph, i);
        if (state->layer == layer)
            cli_suggest(&suggestion, state->name);
    }
    return line_fail(line, "no state \"%s\" in layer \"%s\"%s", name, layer_name, cli_suggestion_text(&suggestion, ""));
}

// How a script gives each type of parameter.
typedef struct param_syntax {
    script_verb verb;
    int value_count;
    const char *usage;
} param_syntax;

static const param_syntax param_syntaxes[] = {
    [SNW_PARAM_FLOAT] = {.verb = VERB_SET, .value_count = 1, .usage = "\"set\" and one number"},
    [SNW_PARAM_BOOL] = {.verb = VERB_SET, .value_count = 1, .usage = "\"set\" and true or false"},
    [SNW_PARAM_TRIGGER] = {.verb = VERB_TRIGGER, .value_count = 0, .usage = "\"trigger\", and no value"},
    [SNW_PARAM_VEC3] = {.verb = VERB_SET, .value_count = 3, .usage = "\"set\" and three numbers"},
};

static bool fail_param_usage(const script_line *line, const param_syntax *syntax) {
    return line_fail(line, "parameter \"%s\" takes %s", operand(line, 0), syntax->usage);
}

// PARAMETER [VALUE...]
static bool read_param_operands(const script_line *line, script_command *command) {
    if (operand_count(line) == 0)
        return fail_usage(line, command->verb);
    if (!read_param(line, operand(line, 0), &command->target))
        return false;
    command->param_type = snw_graph_param_data(line->graph, command->target)->type;
    const param_syntax *syntax = &param_syntaxes[command->param_type];
    if (command->verb != syntax->verb || operand_count(line) != 1 + syntax->value_count)
        return fail_param_usage(line, syntax);
    if (command->param_type == SNW_PARAM_BOOL) {
        if (!parse_bool(operand(line, 1), &command->values[0]))
            return fail_param_usage(line, syntax);
        return true;
    }
    for (int i = 0; i < syntax->value_count; i++)
        if (!read_number(line, operand(line, 1 + i), -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE, &command->values[i]))
            return false;
    return true;
}

// LAYER STATE [FADE]
static bool read_state_operands(const script_line *line, script_command *command) {
    bool has_fade = operand_count(line) == 3;
    if (operand_count(line) != 2 && !has_fade)
        return fail_usage(line, command->verb);
    if (!read_state(line, operand(line, 0), operand(line, 1), &command->target))
        return false;
    if (has_fade)
        return read_number(line, operand(line, 2), 0, SNW_MAX_STEP_SECONDS, &command->values[0]);
    return true;
}

// [LAYER] NUMBER
static bool read_clock_operands(const script_line *line, double low, double high, script_command *command) {
    bool has_layer = operand_count(line) == 2;
    if (operand_count(line) != 1 && !has_layer)
        return fail_usage(line, command->verb);
    if (has_layer && !read_layer(line, operand(line, 0), &command->target))
        return false;
    const char *number = operand(line, operand_count(line) - 1);
    return read_number(line, number, low, high, &command->values[0]);
}

static bool read_slot(const script_line *line, const char *name, int32_t *out) {
    *out = snw_graph_find_slot(line->graph, name).index;
    if (*out != SNW_NONE)
        return true;
    cli_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < snw_graph_data(line->graph)->slot_count; i++)
        cli_suggest(&suggestion, snw_graph_slot_name(line->graph, (snw_slot){i}));
    return line_fail(line, "no slot \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static bool read_clip(const script_line *line, const char *name, uint64_t *out) {
    cli_suggestion suggestion = {.wanted = name};
    *out = cli_find_playable_clip(line->libraries, line->graph, &suggestion).hash;
    if (*out != 0)
        return true;
    return line_fail(line, "no clip \"%s\" in the graph or a library%s", name, cli_suggestion_text(&suggestion, ""));
}

// Whether it is the name that is wanted. If not, it is offered in its place.
static bool is_wanted(cli_suggestion *suggestion, const char *name) {
    if (strcmp(suggestion->wanted, name) == 0)
        return true;
    cli_suggest(suggestion, name);
    return false;
}

static bool read_set(const script_line *line, const char *name, uint64_t *out) {
    *out = snw_id_of(name).hash;
    cli_suggestion suggestion = {.wanted = name};
    if (is_wanted(&suggestion, "default"))
        return true;
    for (int32_t i = 0; i < snw_graph_data(line->graph)->record_count; i++) {
        const snw_set_desc *set = snw_graph_record_data(line->graph, i)->set;
        if (set && is_wanted(&suggestion, set->name))
            return true;
    }
    return line_fail(line, "no set \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static bool read_proportions(const script_line *line, const char *name, uint64_t *out) {
    *out = snw_id_of(name).hash;
    cli_suggestion suggestion = {.wanted = name};
    if (is_wanted(&suggestion, "default"))
        return true;
    for (int32_t i = 0; i < snw_graph_data(line->graph)->record_count; i++) {
        const snw_proportions_desc *proportions = snw_graph_record_data(line->graph, i)->proportions;
        if (proportions && is_wanted(&suggestion, proportions->name))
            return true;
    }
    return line_fail(line, "no proportions \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

// A channel is "MESH.MORPH", and a morph's own name stands for it in every mesh.
static bool read_channel(const script_line *line, const char *name, uint64_t *out) {
    *out = snw_id_of(name).hash;
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_model_data(snw_graph_data(line->graph)->model)->skeleton);
    cli_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < rig->channel_count; i++) {
        const char *full = rig->channels[i].name;
        if (is_wanted(&suggestion, full))
            return true;
        for (const char *dot = strchr(full, '.'); dot; dot = strchr(dot + 1, '.'))
            if (is_wanted(&suggestion, dot + 1))
                return true;
    }
    return line_fail(line, "no channel or morph \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static bool has_operands(const script_line *line, script_verb verb, int least, int most) {
    if (operand_count(line) < least || operand_count(line) > most)
        return fail_usage(line, verb);
    return true;
}

// The operands from `first` on.
static bool read_fades(const script_line *line, int first, script_command *command) {
    for (int i = first; i < operand_count(line); i++)
        if (!read_number(line, operand(line, i), 0, SNW_MAX_STEP_SECONDS, &command->values[i - first]))
            return false;
    return true;
}

// NAME VALUE [AMOUNT]
static bool read_channel_operands(const script_line *line, script_command *command) {
    if (!has_operands(line, command->verb, 2, 3) || !read_channel(line, operand(line, 0), &command->key) ||
        !read_number(line, operand(line, 1), -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE, &command->values[0]))
        return false;
    command->values[1] = 1;
    return operand_count(line) == 2 || read_number(line, operand(line, 2), 0, 1, &command->values[1]);
}

// SLOT CLIP TIME WEIGHT [CLIP TIME WEIGHT]... [FADE]
static bool read_mix_operands(const script_line *line, script_command *command) {
    int clip_count = (operand_count(line) - 1) / WORDS_PER_CLIP;
    int fade_at = 1 + WORDS_PER_CLIP * clip_count;
    if (line->word_count == MOST_WORDS)
        return line_fail(line, "a line lists at most %d clips", MOST_LISTED_CLIPS);
    if (clip_count == 0 || operand_count(line) > fade_at + 1)
        return fail_usage(line, command->verb);
    if (!read_slot(line, operand(line, 0), &command->target))
        return false;
    for (int at = 1; at < fade_at; at += WORDS_PER_CLIP) {
        snw_mixed_clip clip = {.weight = 0};
        if (!read_clip(line, operand(line, at), &clip.clip.hash) ||
            !read_number(line, operand(line, at + 1), 0, SNW_MAX_SECONDS, &clip.time) ||
            !read_number(line, operand(line, at + 2), 0, SNW_MAX_MAGNITUDE, &clip.weight))
            return false;
        if (clip.weight == 0)
            continue;
        if (command->mix_count == SNW_MAX_MIXED_CLIPS)
            return line_fail(line, "at most %d clips of a mix can have weight", SNW_MAX_MIXED_CLIPS);
        command->mix[command->mix_count++] = clip;
    }
    return read_fades(line, fade_at, command);
}

static bool read_seed(const script_line *line, const char *word, uint64_t *out) {
    enum { MOST_DIGITS = 19 }; // which always fit
    size_t length = strlen(word);
    if (length == 0 || length > MOST_DIGITS || strspn(word, "0123456789") != length)
        return line_fail(line, "\"%s\" is not a whole number of up to %d digits", word, MOST_DIGITS);
    *out = strtoull(word, NULL, 10);
    return true;
}

static bool read_operands(const script_line *line, script_command *command) {
    switch (command->verb) {
    case VERB_SET:
    case VERB_TRIGGER:
        return read_param_operands(line, command);
    case VERB_PLAY:
    case VERB_RESTART:
    case VERB_QUEUE:
        return read_state_operands(line, command);
    case VERB_SPEED:
        return read_clock_operands(line, -SNW_MAX_SPEED, SNW_MAX_SPEED, command);
    case VERB_SEEK:
        return read_clock_operands(line, 0, SNW_MAX_STEP_SECONDS, command);
    case VERB_SHOT:
        return has_operands(line, command->verb, 2, 4) && read_slot(line, operand(line, 0), &command->target) &&
               read_clip(line, operand(line, 1), &command->key) && read_fades(line, 2, command);
    case VERB_MIX:
        return read_mix_operands(line, command);
    case VERB_STOP:
        return has_operands(line, command->verb, 1, 2) && read_slot(line, operand(line, 0), &command->target) &&
               read_fades(line, 1, command);
    case VERB_USE:
        return has_operands(line, command->verb, 1, 2) && read_set(line, operand(line, 0), &command->key) &&
               read_fades(line, 1, command);
    case VERB_CHANNEL:
        return read_channel_operands(line, command);
    case VERB_SEED:
        return has_operands(line, command->verb, 1, 1) && read_seed(line, operand(line, 0), &command->key);
    case VERB_PROPORTIONS:
        return has_operands(line, command->verb, 1, 1) && read_proportions(line, operand(line, 0), &command->key);
    }
    return false;
}

static bool parse_frame(const char *word, int32_t *out) {
    double frame;
    if (!cli_parse_number(word, &frame))
        return false;
    if (frame < 1 || frame > INT32_MAX || frame != floor(frame))
        return false;
    *out = (int32_t)frame;
    return true;
}

static bool read_verb(const script_line *line, const char *name, script_verb *out) {
    cli_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < sizeof verbs / sizeof verbs[0]; i++) {
        if (cli_is_word(name, verbs[i].name)) {
            *out = (script_verb)i;
            return true;
        }
        cli_suggest(&suggestion, verbs[i].name);
    }
    return line_fail(line, "no command \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static bool read_command(const script_line *line, script_command *command) {
    *command = (script_command){.line_number = line->number, .target = SNW_ALL_LAYERS};
    bool has_verb = line->word_count >= FIRST_OPERAND;
    if (!has_verb || !parse_frame(line->words[0], &command->frame))
        return line_fail(line, "expected a frame number from 1 and then a command, but found \"%s\"", line->words[0]);
    if (!read_verb(line, line->words[1], &command->verb))
        return false;
    return read_operands(line, command);
}

static bool add_line(cli_script *script, script_line *line, char *text) {
    line->word_count = cli_split_words(text, line->words, MOST_WORDS);
    if (line->word_count == CLI_OPEN_QUOTE)
        return line_fail(line, "a quote is not closed");
    if (line->word_count == 0)
        return true;
    return read_command(line, &script->commands[script->count++]);
}

static int compare_commands(const void *left, const void *right) {
    const script_command *a = left;
    const script_command *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return a->line_number - b->line_number;
}

// One for each line that is not empty, and perhaps one more.
static size_t most_commands(const char *text) {
    size_t count = 1;
    for (const char *c = text; *c; c++)
        if (c[0] != '\n' && c[1] == '\n')
            count++;
    return count;
}

bool cli_script_parse(cli_context *cli, const char *path, char *text, const snw_graph *graph,
                      const cli_libraries *libraries, cli_script *out) {
    *out = (cli_script){.commands = calloc(most_commands(text), sizeof(script_command))};
    if (!out->commands) {
        cli_fail_memory(cli);
        return false;
    }
    script_line line = {.cli = cli, .graph = graph, .libraries = libraries, .path = path};
    while (text) {
        char *newline = strchr(text, '\n');
        if (newline)
            *newline = '\0';
        line.number++;
        if (!add_line(out, &line, text)) {
            cli_script_free(out);
            return false;
        }
        text = newline ? newline + 1 : NULL;
    }
    qsort(out->commands, (size_t)out->count, sizeof *out->commands, compare_commands);
    return true;
}

bool cli_script_load(cli_context *cli, const char *path, const snw_graph *graph, const cli_libraries *libraries,
                     cli_script *out) {
    // A script is the user's own, and names no other file.
    char *text = cli_load_text(cli, path, CLI_ANYWHERE);
    if (!text)
        return false;
    bool is_parsed = cli_script_parse(cli, path, text, graph, libraries, out);
    snw_text_destroy(text, NULL);
    return is_parsed;
}

void cli_script_free(cli_script *script) {
    free(script->commands);
    *script = (cli_script){0};
}

static void set_param(const script_command *command, snw_world *world, snw_instance instance) {
    const float *values = command->values;
    if (command->param_type == SNW_PARAM_BOOL)
        snw_set_bool(world, instance, command->target, values[0] != 0);
    else if (command->param_type == SNW_PARAM_VEC3)
        snw_set_vec3(world, instance, command->target, snw_vec3_make(values[0], values[1], values[2]));
    else
        snw_set_float(world, instance, command->target, values[0]);
}

// `index` is the instance's place in the crowd.
static void apply_command(const script_command *command, snw_world *world, snw_instance instance, int32_t index) {
    switch (command->verb) {
    case VERB_SET:
        set_param(command, world, instance);
        break;
    case VERB_TRIGGER:
        snw_trigger(world, instance, command->target);
        break;
    case VERB_PLAY:
        snw_play(world, instance, command->target, command->values[0]);
        break;
    case VERB_RESTART:
        snw_restart(world, instance, command->target, command->values[0]);
        break;
    case VERB_QUEUE:
        snw_queue(world, instance, command->target, command->values[0]);
        break;
    case VERB_SPEED:
        snw_set_speed(world, instance, command->target, command->values[0]);
        break;
    case VERB_SEEK:
        snw_seek(world, instance, command->target, command->values[0]);
        break;
    case VERB_SHOT:
        snw_play_shot(world, instance, (snw_slot){command->target},
                      SNW_DESC(snw_shot_desc, .clip = {command->key}, .fade_in = command->values[0],
                               .fade_out = command->values[1]));
        break;
    case VERB_MIX:
        snw_play_mix(world, instance, (snw_slot){command->target},
                     SNW_DESC(snw_mix_desc, .clips = command->mix, .clip_count = command->mix_count,
                              .fade = command->values[0]));
        break;
    case VERB_STOP:
        snw_stop_shot(world, instance, (snw_slot){command->target}, command->values[0]);
        break;
    case VERB_USE:
        snw_use_set(world, instance, (snw_name_id){command->key}, command->values[0]);
        break;
    case VERB_CHANNEL:
        snw_set_channel(world, instance, (snw_name_id){command->key}, command->values[0], command->values[1]);
        break;
    case VERB_SEED:
        snw_set_seed(world, instance, command->key + (uint64_t)index);
        break;
    case VERB_PROPORTIONS:
        snw_use_proportions(world, instance, (snw_name_id){command->key});
        break;
    }
}

// The first command of `frame` or a later one, or the count if there is none.
static int32_t first_command_from(const cli_script *script, int32_t frame) {
    int32_t low = 0;
    int32_t high = script->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (script->commands[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void cli_script_apply(const cli_script *script, int32_t frame, snw_world *world, const snw_instance *instances,
                      int32_t count) {
    for (int32_t c = first_command_from(script, frame); c < script->count; c++) {
        const script_command *command = &script->commands[c];
        if (command->frame != frame)
            break;
        for (int32_t i = 0; i < count; i++)
            apply_command(command, world, instances[i], i);
    }
}
