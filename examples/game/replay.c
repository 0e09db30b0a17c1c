#include "game/replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Holds `input` until a frame. On failure it frees the replay.
static replay *hold(replay *r, game_input input, int32_t until, snw_error *error) {
    int32_t from = r ? r->frame_count : 0;
    replay *longer = realloc(r, sizeof *r + (size_t)until * sizeof input);
    if (!longer) {
        free(r);
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    }
    for (longer->frame_count = from; longer->frame_count < until; longer->frame_count++)
        longer->frames[longer->frame_count] = input;
    return longer;
}

static bool read_number(const char *word, float low, float high, float *out) {
    char *end;
    *out = strtof(word, &end);
    return end != word && !*end && *out >= low && *out <= high;
}

// Returns what is wrong, or NULL.
static const char *set_control(game_input *input, const char *name, const char *word) {
    float value;
    if (!read_number(word, -1, 1, &value))
        return "expected a value from -1 to 1";
    float *axis = strcmp(name, "right") == 0     ? &input->right
                  : strcmp(name, "forward") == 0 ? &input->forward
                  : strcmp(name, "orbit") == 0   ? &input->orbit
                                                 : NULL;
    if (axis) {
        *axis = value;
        return NULL;
    }
    for (int i = 0; i < GAME_BUTTONS && the_game.buttons[i]; i++) {
        if (strcmp(name, the_game.buttons[i]) == 0) {
            input->held[i] = value != 0;
            return NULL;
        }
    }
    return "no such control; --help lists them";
}

static replay *parse(char *text, const char *path, snw_error *error) {
    game_input input = {0};
    replay *r = hold(NULL, input, 0, error);
    int32_t number = 0;
    bool has_ended = false;
    for (char *line = text, *next; r && line; line = next) {
        next = strchr(line, '\n');
        next += next != NULL;
        line[strcspn(line, "#\n")] = 0;
        number++;
        char time[32], name[32], value[32] = "", extra[2];
        int words = sscanf(line, "%31s %31s %31s %1s", time, name, value, extra);
        if (words < 1)
            continue;
        float seconds = 0;
        const char *fault = has_ended                                              ? "it comes after the end"
                            : words < 2 || words > 3                               ? "expected SECONDS CONTROL VALUE"
                            : !read_number(time, 0, REPLAY_MOST_SECONDS, &seconds) ? "expected a time within an hour"
                            : lroundf(seconds * REPLAY_RATE) < r->frame_count
                                ? "its time is before that of the line above"
                                : NULL;
        if (!fault && !(r = hold(r, input, (int32_t)lroundf(seconds * REPLAY_RATE), error)))
            return NULL;
        has_ended = strcmp(name, "end") == 0;
        if (!fault)
            fault = !has_ended       ? set_control(&input, name, value)
                    : r->frame_count ? NULL
                                     : "it ends before its first frame";
        if (fault) {
            free(r);
            return game_fail(error, SNW_ERROR_DATA, "%s:%d: \"%s\": %s", path, number, line, fault);
        }
    }
    if (has_ended)
        return r;
    if (r)
        game_fail(error, SNW_ERROR_DATA, "%s: it needs a last line such as \"10 end\"", path);
    free(r);
    return NULL;
}

replay *replay_load(const char *path, snw_error *error) {
    char *text = snw_text_load(path, NULL, error);
    replay *r = text ? parse(text, path, error) : NULL;
    snw_text_destroy(text, NULL);
    return r;
}

replay *replay_random(uint64_t seed, float seconds, snw_error *error) {
    int32_t frames = (int32_t)(snw_clamp(seconds, 0, REPLAY_MOST_SECONDS) * REPLAY_RATE);
    replay *r = hold(NULL, (game_input){0}, 0, error);
    game_input input = {0};
    while (r && r->frame_count < frames) {
        if (game_random(&seed) < 0.5f) {
            float angle = 2 * SNW_PI * game_random(&seed), push = snw_clamp(2 * game_random(&seed) - 0.4f, 0, 1);
            input.right = push * snw_sin(angle);
            input.forward = push * snw_cos(angle);
        }
        input.orbit = game_random(&seed) < 0.2f ? 2 * game_random(&seed) - 1 : 0;
        for (int i = 0; i < GAME_BUTTONS && the_game.buttons[i]; i++)
            input.held[i] = game_random(&seed) < 0.2f;
        int32_t until = r->frame_count + 2 + (int32_t)(game_random(&seed) * REPLAY_RATE);
        r = hold(r, input, until < frames ? until : frames, error);
    }
    return r;
}
