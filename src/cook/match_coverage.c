// Saying which speeds and turns a match node's takes do not have. Steering makes up for a little, so a gap here is
// where a character will go too slowly, slide, or turn wide.
#include "cook/match_index.h"

#include <string.h>

// Speeds are counted in bins, and a bin or a turn is covered by this many frames.
enum { SPEED_BINS = 64, ENOUGH_FRAMES = SNW_MATCH_RATE / 2, ENOUGH_TURNING_FRAMES = 5 };
#define BIN_LEGS 0.3f // a second

// In legs a second: the gaits that turns are counted in.
#define STANDING_SPEED 0.3f
#define RUNNING_SPEED 2.5f

enum { FORWARD, LEFTWARD, BACKWARD, RIGHTWARD, WAY_COUNT };
enum { STANDING, WALKING, RUNNING, GAIT_COUNT };
enum { EIGHTHS = 4 }; // of a circle, in a half turn

typedef struct coverage {
    int32_t speeds[WAY_COUNT][SPEED_BINS];
    int32_t gaits[GAIT_COUNT];
    int32_t turns[GAIT_COUNT][2][EIGHTHS + 1]; // to the left and to the right, by the eighths that a second covers
} coverage;

// A list in a message.
typedef struct note_text {
    char text[400];
} note_text;

static void add_item(note_text *list, const char *item) {
    size_t used = strlen(list->text);
    snw_format(list->text + used, sizeof list->text - used, "%s%s", used > 0 ? ", " : "", item);
}

// `left_sign` is that of a yaw to the left.
static void count_frame(coverage *c, const snw_trajectory *trajectory, float leg_length, float left_sign) {
    snw_ground velocity = snw_ground_scale(trajectory->places[0], 1 / (SNW_PLACE_SECONDS * leg_length));
    velocity = snw_ground_turn(velocity, -trajectory->yaws[0] / 2);
    float speed = snw_ground_length(velocity);
    int32_t bin = (int32_t)SNW_MIN(speed / BIN_LEGS, SPEED_BINS - 1);
    int64_t quarters = snw_round(left_sign * snw_ground_yaw(velocity) / (SNW_PI / 2));
    c->speeds[(quarters + WAY_COUNT) % WAY_COUNT][bin]++;

    int gait = WALKING;
    if (speed < STANDING_SPEED)
        gait = STANDING;
    if (speed >= RUNNING_SPEED)
        gait = RUNNING;
    float yaw = left_sign * trajectory->yaws[SNW_MATCH_PLACES - 1];
    c->gaits[gait]++;
    c->turns[gait][yaw < 0][snw_round(SNW_MIN(fabsf(yaw) / (SNW_PI / EIGHTHS), EIGHTHS))]++;
}

static void list_missing_speeds(const int32_t *bins, float bin_speed, note_text *list) {
    for (int32_t first = 1; first < SPEED_BINS; first++) {
        if (bins[first] >= ENOUGH_FRAMES)
            continue;
        int32_t end = first;
        while (end < SPEED_BINS && bins[end] < ENOUGH_FRAMES)
            end++;
        char item[64];
        if (end < SPEED_BINS)
            snw_format(item, sizeof item, "%.3g to %.3g", (double)((float)first * bin_speed),
                       (double)((float)end * bin_speed));
        else if (first > 1)
            snw_format(item, sizeof item, "over %.3g", (double)((float)first * bin_speed));
        else
            snw_format(item, sizeof item, "any");
        add_item(list, item);
        first = end;
    }
}

static void list_missing_turns(const int32_t turns[2][EIGHTHS + 1], note_text *list) {
    for (int eighths = 1; eighths <= EIGHTHS; eighths++) {
        bool lacks_left = turns[0][eighths] < ENOUGH_TURNING_FRAMES;
        bool lacks_right = turns[1][eighths] < ENOUGH_TURNING_FRAMES;
        if (!lacks_left && !lacks_right)
            continue;
        const char *side = lacks_left ? " left" : " right";
        char item[32];
        snw_format(item, sizeof item, "%d%s", eighths * 180 / EIGHTHS, lacks_left && lacks_right ? "" : side);
        add_item(list, item);
    }
}

static void note_gaps(snw_faults *faults, const snw_record *record, const coverage *c, const char *takes,
                      float leg_length) {
    static const char *const ways[WAY_COUNT] = {"forward", "to the left", "backward", "to the right"};
    static const char *const gaits[GAIT_COUNT] = {"from standing", "at a walk", "at a run"};
    for (int way = 0; way < WAY_COUNT; way++) {
        note_text list = {""};
        list_missing_speeds(c->speeds[way], BIN_LEGS * leg_length, &list);
        if (list.text[0])
            snw_add_note(faults, record, "%s lack these speeds %s: %s", takes, ways[way], list.text);
    }
    for (int gait = 0; gait < GAIT_COUNT; gait++) {
        note_text list = {""};
        list_missing_turns(c->turns[gait], &list);
        if (list.text[0] && c->gaits[gait] > 0)
            snw_add_note(faults, record, "%s lack these turns %s, in degrees within a second: %s", takes, gaits[gait],
                         list.text);
    }
}

static void count_tag(const snw_graph *graph, const snw_matcher *matcher, const snw_match_index *index, int32_t tag,
                      coverage *c) {
    snw_axes axes = graph->skeleton->data.axes;
    snw_ground_axes ground = snw_make_ground_axes(index->front, axes);
    float left_sign = snw_vec3_dot(ground.aside, snw_left_vector(axes, index->front));
    for (int32_t point = snw_first_point_of_tag(index, tag); point < index->tag_ends[tag]; point++) {
        snw_take_time time = snw_time_of_frame(matcher, index->frames[point]);
        snw_trajectory trajectory = snw_take_trajectory(snw_take_clip(graph, matcher, time.take), &ground, time.ticks);
        count_frame(c, &trajectory, index->leg_length, left_sign);
    }
}

static note_text name_takes(const snw_match_index *index, int32_t tag) {
    note_text takes = {"its takes"};
    if (index->tag_count > 1)
        snw_format(takes.text, sizeof takes.text, "the takes of tag %d", tag);
    return takes;
}

void snw_warn_of_poor_takes(snw_graph_builder *builder, const snw_matcher *matcher, const snw_match_index *index) {
    const snw_record *record = matcher->machine->node->record;
    for (int32_t tag = 0; tag < index->tag_count; tag++) {
        coverage c = {.gaits = {0}};
        count_tag(builder->graph, matcher, index, tag, &c);
        note_text takes = name_takes(index, tag);
        if (c.gaits[WALKING] + c.gaits[RUNNING] == 0)
            snw_caution(&builder->faults, record,
                        "%s never leave the spot; matching needs clips that travel, not in-place ones", takes.text);
        else if (c.gaits[STANDING] == 0)
            snw_caution(&builder->faults, record, "%s never stand still, so the character cannot stop; add an idle",
                        takes.text);
    }
}

void snw_graph_note_coverage(const snw_graph *graph, snw_report *report) {
    for (int32_t i = 0; graph && i < graph->matcher_count; i++) {
        const snw_matcher *matcher = graph->matchers[i];
        for (int32_t tag = 0; tag < matcher->tag_count; tag++) {
            coverage c = {.gaits = {0}};
            count_tag(graph, matcher, matcher->index, tag, &c);
            note_text takes = name_takes(matcher->index, tag);
            note_gaps(&(snw_faults){.report = report}, matcher->machine->node->record, &c, takes.text,
                      matcher->index->leg_length);
        }
    }
}
