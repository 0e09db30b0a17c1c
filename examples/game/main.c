// The command line of a playable example.
#include "game/display.h"
#include "game/rollback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct options {
    const char *character, *script, *sheet, *record;
    float seed, seconds, from, rollback; // a negative seed or length is none
} options;

static void print_usage(FILE *out, const char *program) {
    fprintf(out, "%s\n%s\n\nusage: %s [OPTION]...\n", the_game.title, the_game.controls, program);
    if (the_game.takes_character)
        fputs("  --character FILE  Play as any humanoid\n", out);
    if (the_game.state_size)
        fputs("  --rollback TICKS  Roll back and play again in every frame\n", out);
    fputs("  --record FILE     Record the player, for sinew view and sinew run\n"
          "  --replay FILE     Replay a script, with no display\n"
          "  --random SEED     Replay random input, with no display\n"
          "  --seconds S       End a replay early (default for --random: 60)\n"
          "  --sheet FILE.png  Write a contact sheet of the replay\n"
          "  --from S          Begin the sheet at this time\n\n"
          "A script has lines such as \"1.5 forward 1\", and ends with one such as \"10 end\".\n"
          "Its controls are right, forward, orbit",
          out);
    for (int i = 0; i < GAME_BUTTONS && the_game.buttons[i]; i++)
        fprintf(out, ", %s", the_game.buttons[i]);
    fputs(".\n", out);
}

static bool read_option(options *o, const char *name, const char *value) {
    const struct {
        const char *name, **text;
        float *number;
    } table[] = {{"--character", the_game.takes_character ? &o->character : NULL, NULL},
                 {"--replay", &o->script, NULL},
                 {"--record", &o->record, NULL},
                 {"--sheet", &o->sheet, NULL},
                 {"--random", NULL, &o->seed},
                 {"--seconds", NULL, &o->seconds},
                 {"--rollback", NULL, the_game.state_size ? &o->rollback : NULL},
                 {"--from", NULL, &o->from}};
    for (int32_t i = 0; value && i < COUNT_OF(table); i++) {
        char *end;
        if (strcmp(name, table[i].name) != 0)
            continue;
        if (table[i].text)
            *table[i].text = value;
        else if (table[i].number)
            return (*table[i].number = strtof(value, &end)) >= 0 && *table[i].number < 1e7f && end != value && !*end;
        return table[i].text != NULL;
    }
    return false;
}

static bool run_replay(game_session *session, const options *o, snw_error *error) {
    replay *script = o->script ? replay_load(o->script, error)
                               : replay_random((uint64_t)o->seed, o->seconds > 0 ? o->seconds : 60, error);
    if (!script)
        return false;
    if (o->seconds > 0 && o->seconds * REPLAY_RATE < (float)script->frame_count)
        script->frame_count = (int32_t)(o->seconds * REPLAY_RATE);
    bool is_well = !o->sheet || display_sheet(session, script, o->from, o->sheet, error);
    for (int32_t frame = 0; !o->sheet && frame < script->frame_count; frame++) {
        game_step(session, script->frames[frame], 1.0f / REPLAY_RATE);
        snw_world_evaluate_frame(session->scene.world, SNW_DESC(snw_frame_desc, .joints = NULL));
    }
    if (is_well)
        printf("%s\n", session->scene.status);
    free(script);
    return is_well;
}

// Returns what is wrong with the options taken together, or NULL.
static const char *conflict(const options *o) {
    const char *extension = o->sheet ? strrchr(o->sheet, '.') : NULL;
    if (o->script && o->seed >= 0)
        return "give --replay or --random, not both";
    if (!o->script && o->seed < 0 && (o->sheet || o->seconds >= 0))
        return "--sheet and --seconds need --replay or --random";
    if (o->record &&
        ((o->script && strcmp(o->record, o->script) == 0) || (o->character && strcmp(o->record, o->character) == 0)))
        return "--record would replace an input";
    if (o->from > 0 && !o->sheet)
        return "--from needs --sheet";
    if (o->sheet && (!extension || (strcmp(extension, ".png") != 0 && strcmp(extension, ".PNG") != 0)))
        return "--sheet writes a PNG, so its name must end in .png";
    if (o->seconds >= 0 && (o->seconds * REPLAY_RATE < 1 || o->seconds > REPLAY_MOST_SECONDS))
        return "--seconds must be from one frame to an hour";
    if (o->rollback > ROLLBACK_MOST_TICKS || o->rollback != floorf(o->rollback))
        return "--rollback must be a whole number of ticks, up to 60";
    return NULL;
}

static bool run(game_session *session, const options *o, snw_error *error) {
    if (o->rollback > 0) {
        session->rollback = rollback_create((int32_t)o->rollback, error);
        if (!session->rollback)
            return false;
    }
    bool replays = o->script || o->seed >= 0;
    bool is_well = replays ? run_replay(session, o, error) : display_window(session, error);
    if (!rollback_fault(session->rollback))
        return is_well;
    *error = *rollback_fault(session->rollback);
    return false;
}

// Flushing keeps all but the last frame if the game crashes.
static bool write_to_file(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
}

static bool run_and_record(game_session *session, const options *o, snw_error *error) {
    FILE *file = fopen(o->record, "wb");
    snw_world *world = session->scene.world;
    const snw_recording_desc *desc = SNW_DESC(snw_recording_desc, .instances = &session->scene.player,
                                              .instance_count = 1, .write = write_to_file, .user = file);
    bool is_recorded = file && snw_world_start_recording(world, desc, NULL) == SNW_OK;
    bool is_well = is_recorded && run(session, o, error);
    is_recorded = is_recorded && snw_world_stop_recording(world, NULL) == SNW_OK;
    if (!file || fclose(file) != 0 || !is_recorded)
        return game_fail(error, SNW_ERROR_FILE, "%s: cannot write the recording", o->record) != NULL;
    return is_well;
}

int main(int argc, char **argv) {
    options o = {.seed = -1, .seconds = -1};
    for (int i = 1; i < argc; i += 2) {
        bool wants_help = strcmp(argv[i], "--help") == 0;
        if (!wants_help && read_option(&o, argv[i], argv[i + 1]))
            continue;
        if (!wants_help)
            fprintf(stderr, "%s is not an option, or its value is missing or out of range\n\n", argv[i]);
        print_usage(wants_help ? stdout : stderr, argv[0]);
        return wants_help ? 0 : 2;
    }
    if (conflict(&o))
        return fprintf(stderr, "%s\n", conflict(&o)), 2;
    snw_error error;
    snw_report *report = snw_report_create(NULL, &error);
    game_session *session = report ? game_start(o.character, report, &error) : NULL;
    for (int32_t i = 0; i < snw_report_count(report); i++)
        if (snw_report_severity(report, i) == SNW_WARNING)
            fprintf(stderr, "warning: %s\n", snw_report_message(report, i));
    bool is_well = session && (o.record ? run_and_record : run)(session, &o, &error);
    if (!is_well)
        fprintf(stderr, "%s\n", error.message);
    game_stop(session);
    snw_report_destroy(report);
    return !is_well;
}
