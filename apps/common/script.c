#include "common/script.h"

#include "sinew/limits.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum verb { SET, TRIGGER, PLAY, RESTART, QUEUE, SPEED, SEEK, VERB_COUNT } verb;

static const char *const verbs[VERB_COUNT][2] = {{"set", "PARAMETER VALUE"},      {"trigger", "PARAMETER"},
                                                 {"play", "LAYER STATE [FADE]"},  {"restart", "LAYER STATE [FADE]"},
                                                 {"queue", "LAYER STATE [FADE]"}, {"speed", "[LAYER] FACTOR"},
                                                 {"seek", "[LAYER] SECONDS"}};

enum { MOST_WORDS = 7 };

typedef struct cli_step {
    int32_t frame, line;
    verb verb;
    int32_t target; // a parameter, a state or a layer
    snw_param_type type;
    float values[3];
} cli_step;

typedef struct script_line {
    cli_context *cli;
    const snw_graph *graph;
    const char *path;
    int32_t number;
    char *words[MOST_WORDS];
    int count;
} script_line;

#define LINE_FAIL(line, format, ...) \
    (cli_fail((line)->cli, "%s:%d: " format, (line)->path, (line)->number, __VA_ARGS__), false)

// Spaces include the no-break one that word processors leave.
static size_t space_at(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

// A name with spaces goes in double quotes.
static bool split_words(script_line *line, char *text) {
    for (line->count = 0;;) {
        while (space_at(text))
            text += space_at(text);
        if (!*text || *text == '#' || line->count == MOST_WORDS)
            return true;
        bool is_quoted = *text == '"';
        line->words[line->count++] = text += is_quoted;
        while (*text && (is_quoted ? *text != '"' : !space_at(text)))
            text++;
        if (is_quoted && !*text)
            return LINE_FAIL(line, "%s", "a quote is not closed");
        size_t gap = is_quoted ? 1 : space_at(text);
        *text = 0;
        text += gap;
    }
}

static bool read_number(const script_line *line, char *word, double low, double high, float *out) {
    double value;
    if (!cli_parse_number(word, &value))
        return LINE_FAIL(line, "\"%s\" is not a number%s", word,
                         strchr(word, ',') ? "; write decimals with a point" : "");
    if (value < low || value > high)
        return LINE_FAIL(line, "%s is not from %g to %g", word, low, high);
    *out = (float)value;
    return true;
}

static bool read_param(const script_line *line, cli_step *step) {
    static const char *const needs[] = {"one number", "true or false", "\"trigger\", and no value", "three numbers"};
    step->target = snw_graph_find_param(line->graph, line->words[2]);
    if (step->target == SNW_NONE) {
        cli_suggestion suggestion = {.wanted = line->words[2]};
        for (int32_t i = 0; i < snw_graph_data(line->graph)->param_count; i++)
            cli_suggest(&suggestion, snw_graph_param_data(line->graph, i)->name);
        return LINE_FAIL(line, "no parameter \"%s\"%s", line->words[2], cli_suggestion_text(&suggestion, ""));
    }
    step->type = snw_graph_param_data(line->graph, step->target)->type;
    int count = step->type == SNW_PARAM_VEC3 ? 3 : step->type != SNW_PARAM_TRIGGER;
    bool fits = line->count == 3 + count && (step->verb == TRIGGER) == (step->type == SNW_PARAM_TRIGGER);
    if (fits && step->type == SNW_PARAM_BOOL) {
        const char *word = line->words[3];
        step->values[0] = strcasecmp(word, "true") == 0 || strcmp(word, "1") == 0 ? 1.0f : 0.0f;
        fits = step->values[0] != 0 || strcasecmp(word, "false") == 0 || strcmp(word, "0") == 0;
        count = 0;
    }
    for (int i = 0; i < count && fits; i++)
        if (!read_number(line, line->words[3 + i], -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE, &step->values[i]))
            return false;
    return fits || LINE_FAIL(line, "parameter \"%s\" takes %s%s", line->words[2],
                             step->type == SNW_PARAM_TRIGGER ? "" : "\"set\" and ", needs[step->type]);
}

static bool read_layer(const script_line *line, int32_t *layer) {
    *layer = snw_graph_find_layer(line->graph, line->words[2]);
    cli_suggestion suggestion = {.wanted = line->words[2]};
    for (int32_t i = 0; *layer == SNW_NONE && i < snw_graph_data(line->graph)->layer_count; i++)
        cli_suggest(&suggestion, snw_graph_layer_name(line->graph, i));
    return *layer != SNW_NONE ||
           LINE_FAIL(line, "no layer \"%s\"%s", line->words[2], cli_suggestion_text(&suggestion, ""));
}

static bool read_state(const script_line *line, cli_step *step) {
    int32_t layer;
    if (!read_layer(line, &layer))
        return false;
    step->target = snw_graph_find_state(line->graph, line->words[2], line->words[3]);
    if (step->target != SNW_NONE)
        return line->count == 4 || read_number(line, line->words[4], 0, SNW_MAX_STEP_SECONDS, &step->values[0]);
    cli_suggestion suggestion = {.wanted = line->words[3]};
    for (int32_t i = 0; i < snw_graph_data(line->graph)->state_count; i++)
        if (snw_graph_state_data(line->graph, i)->layer == layer)
            cli_suggest(&suggestion, snw_graph_state_data(line->graph, i)->name);
    return LINE_FAIL(line, "no state \"%s\" in layer \"%s\"%s", line->words[3], line->words[2],
                     cli_suggestion_text(&suggestion, ""));
}

static bool read_step(const script_line *line, cli_step *step) {
    double frame;
    if (!cli_parse_number(line->words[0], &frame) || frame < 1 || frame > INT32_MAX || frame != (int32_t)frame ||
        line->count < 2)
        return LINE_FAIL(line, "expected a frame number from 1 and then a command, but found \"%s\"", line->words[0]);
    *step = (cli_step){.frame = (int32_t)frame, .line = line->number, .target = SNW_NONE};
    cli_suggestion suggestion = {.wanted = line->words[1]};
    for (; step->verb < VERB_COUNT && strcasecmp(line->words[1], verbs[step->verb][0]) != 0; step->verb++)
        cli_suggest(&suggestion, verbs[step->verb][0]);
    if (step->verb == VERB_COUNT)
        return LINE_FAIL(line, "no command \"%s\"%s", line->words[1], cli_suggestion_text(&suggestion, ""));
    if (step->verb <= TRIGGER && line->count >= 3)
        return read_param(line, step);
    if (step->verb >= PLAY && step->verb <= QUEUE && (line->count == 4 || line->count == 5))
        return read_state(line, step);
    if (step->verb >= SPEED && (line->count == 3 || line->count == 4))
        return (line->count == 3 || read_layer(line, &step->target)) &&
               read_number(line, line->words[line->count - 1], step->verb == SPEED ? -SNW_MAX_SPEED : 0,
                           step->verb == SPEED ? SNW_MAX_SPEED : SNW_MAX_STEP_SECONDS, &step->values[0]);
    return LINE_FAIL(line, "expected FRAME %s %s; a name with spaces goes in double quotes", verbs[step->verb][0],
                     verbs[step->verb][1]);
}

static int compare_steps(const void *left, const void *right) {
    const cli_step *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : a->line - b->line;
}

bool cli_script_parse(cli_context *cli, const char *path, char *text, const snw_graph *graph, cli_script *out) {
    size_t most = 1;
    for (const char *c = text; *c; c++)
        most += *c != '\n' && c[1] == '\n';
    *out = (cli_script){calloc(most, sizeof(cli_step)), 0};
    if (!out->steps)
        return cli_fail(cli, "out of memory"), false;
    script_line line = {.cli = cli, .graph = graph, .path = path};
    for (char *next; text; text = next) {
        next = strchr(text, '\n');
        if (next)
            *next++ = 0;
        line.number++;
        if (!split_words(&line, text) || (line.count > 0 && !read_step(&line, &out->steps[out->count++]))) {
            cli_script_free(out);
            return false;
        }
    }
    qsort(out->steps, (size_t)out->count, sizeof *out->steps, compare_steps);
    return true;
}

bool cli_script_load(cli_context *cli, const char *path, const snw_graph *graph, cli_script *out) {
    snw_error error;
    char *text = snw_text_load(path, NULL, &error);
    if (!text)
        return cli_fail_error(cli, &error), false;
    bool done = cli_script_parse(cli, path, text, graph, out);
    snw_text_destroy(text, NULL);
    return done;
}

void cli_script_free(cli_script *script) {
    free(script->steps);
    *script = (cli_script){0};
}

static void apply_step(const cli_step *step, snw_world *world, snw_instance instance) {
    static snw_status (*const calls[VERB_COUNT])(snw_world *, snw_instance, int32_t, float) = {
        [SET] = snw_set_float, [PLAY] = snw_play,       [RESTART] = snw_restart,
        [QUEUE] = snw_queue,   [SPEED] = snw_set_speed, [SEEK] = snw_seek};
    if (step->verb == TRIGGER)
        snw_trigger(world, instance, step->target);
    else if (step->type == SNW_PARAM_BOOL)
        snw_set_bool(world, instance, step->target, step->values[0] != 0);
    else if (step->type == SNW_PARAM_VEC3)
        snw_set_vec3(world, instance, step->target, (snw_vec3){step->values[0], step->values[1], step->values[2]});
    else
        calls[step->verb](world, instance, step->target, step->values[0]);
}

void cli_script_apply(const cli_script *script, int32_t frame, snw_world *world, const snw_instance *instances,
                      int32_t count) {
    int32_t low = 0;
    for (int32_t high = script->count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (script->steps[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < script->count && script->steps[low].frame == frame; low++)
        for (int32_t i = 0; i < count; i++)
            apply_step(&script->steps[low], world, instances[i]);
}

void cli_stagger(snw_world *world, const snw_instance *instances, int32_t count) {
    const uint32_t golden = 2654435769U; // its multiples fill the range evenly, however many are taken
    for (int32_t i = 1; i < count; i++)
        snw_seek(world, instances[i], SNW_NONE, (float)((uint32_t)i * golden >> 8) * (16.0f / (1 << 24)));
}
