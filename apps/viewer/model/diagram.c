// Which boxes and arrows a machine has, and how large they are.
#include "viewer/model/diagram.h"

#include "viewer/fail.h"
#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

// About one state, only so many of its ways in are drawn, and so many transitions from "*" to others.
enum { MOST_WAYS_IN = 10, MOST_FROM_ANY = 4 };

typedef struct diagram_builder {
    const diagram_desc *desc;
    diagram d;
    int32_t ways_in, from_any;
    bool has_failed;
} diagram_builder;

int32_t diagram_find_box(const diagram *d, int32_t state) {
    for (int32_t i = 0; i < d->box_count; i++)
        if (d->boxes[i].state == state)
            return i;
    return SNW_NONE;
}

void diagram_free(diagram *d) {
    free(d->boxes);
    free(d->arrows);
    free(d->points);
    *d = (diagram){0};
}

// A long text ends in dots, after a whole character.
static void shorten(const char *text, size_t most, char *out) {
    size_t length = strlen(text);
    bool is_cut = length > most;
    if (is_cut)
        length = most - strlen("...");
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    snprintf(out, most + 1, "%.*s%s", (int)length, text, is_cut ? "..." : "");
}

static int32_t first_machine_in(const snw_graph *graph, int32_t record) {
    const snw_graph_record *node = snw_graph_record_data(graph, record);
    if (record_is_machine(node))
        return record;
    if (node->node->clip)
        return SNW_NONE;
    for (int32_t i = record_next_child(graph, record, record); i != SNW_NONE; i = record_next_child(graph, record, i)) {
        int32_t machine = first_machine_in(graph, i);
        if (machine != SNW_NONE)
            return machine;
    }
    return SNW_NONE;
}

static void describe_box(const diagram_desc *desc, diagram_box *box) {
    const diagram_point padding = {26, 12};
    const float opener_width = 22;
    if (box->record == SNW_NONE) {
        shorten(box->state == DIAGRAM_ANY ? "any state" : "previous", sizeof box->title - 1, box->title);
    } else {
        char note[256];
        describe_node(snw_graph_record_data(desc->graph, box->record)->node, note, sizeof note);
        shorten(state_own_name(desc->graph, box->state), 32, box->title);
        shorten(note, 28, box->note);
        box->inner = first_machine_in(desc->graph, box->record);
    }
    diagram_point title = desc->measure(box->title);
    diagram_point note = *box->note ? desc->measure(box->note) : (diagram_point){0};
    box->size.x = ceilf(fmaxf(title.x, note.x) + padding.x + (box->inner != SNW_NONE ? opener_width : 0));
    box->size.y = ceilf(title.y + note.y + padding.y);
}

static int32_t find_or_add_box(diagram_builder *b, int32_t state) {
    int32_t index = diagram_find_box(&b->d, state);
    if (index != SNW_NONE)
        return index;
    diagram_box *box = LIST_PUSH(b->d.boxes, b->d.box_count);
    b->has_failed |= !box;
    if (!box)
        return SNW_NONE;
    *box =
        (diagram_box){.state = state, .record = record_of(b->desc->graph, SNW_RECORD_NODE, state), .inner = SNW_NONE};
    describe_box(b->desc, box);
    return b->d.box_count - 1;
}

// Breaks a label into two lines, at the space that is nearest to its middle.
static void fold_label(char *label) {
    const size_t longest_line = 16;
    size_t length = strlen(label);
    for (size_t away = 0; length > longest_line && away < length / 2; away++) {
        char *space = label[length / 2 - away] == ' ' ? &label[length / 2 - away] : &label[length / 2 + away];
        if (*space == ' ') {
            *space = '\n';
            return;
        }
    }
}

static void label_arrow(const diagram_desc *desc, diagram_arrow *arrow) {
    const snw_transition_info *info = snw_graph_transition_data(desc->graph, arrow->transition);
    char phase[32] = "";
    if (info->at >= 0)
        snprintf(phase, sizeof phase, "at %g%s", (double)info->at, info->when ? ", " : "");
    char label[256];
    snprintf(label, sizeof label, "%s%.200s", phase, info->when ? info->when : "");
    shorten(*label ? label : "always", 48, arrow->label);
    fold_label(arrow->label);
    arrow->label_size = desc->measure(arrow->label);
}

static void add_arrow(diagram_builder *b, int32_t record, int32_t transition) {
    const snw_transition_info *info = snw_graph_transition_data(b->desc->graph, transition);
    diagram_arrow arrow = {.transition = transition, .record = record};
    arrow.from = find_or_add_box(b, info->from == SNW_NONE ? DIAGRAM_ANY : info->from);
    arrow.to = find_or_add_box(b, info->to == SNW_NONE ? DIAGRAM_PREVIOUS : info->to);
    diagram_arrow *last = LIST_PUSH(b->d.arrows, b->d.arrow_count);
    b->has_failed |= !last;
    if (last)
        *last = arrow;
}

// About a focus, it counts the transitions that are left out.
static bool shows_transition(diagram_builder *b, const snw_transition_info *info) {
    int32_t focus = b->desc->focus;
    if (focus == SNW_NONE || info->from == focus)
        return true;
    if (info->to != focus && info->from != SNW_NONE)
        return false;
    bool has_room = info->to == focus ? b->ways_in++ < MOST_WAYS_IN : b->from_any++ < MOST_FROM_ANY;
    b->d.left_out += !has_room;
    return has_room;
}

static void gather(diagram_builder *b) {
    const snw_graph *graph = b->desc->graph;
    const int32_t machine = b->desc->machine;
    for (int32_t i = record_next_child(graph, machine, machine); i != SNW_NONE;
         i = record_next_child(graph, machine, i)) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        if (record->node && (b->desc->focus == SNW_NONE || b->desc->focus == record->index))
            find_or_add_box(b, record->index);
        if (record->transition && shows_transition(b, snw_graph_transition_data(graph, record->index)))
            add_arrow(b, i, record->index);
    }
    for (int32_t i = 0; b->d.arrow_count <= DIAGRAM_READABLE && i < b->d.arrow_count; i++)
        label_arrow(b->desc, &b->d.arrows[i]);
}

static uint64_t mix(uint64_t hash, float number) {
    return (hash ^ (uint64_t)(int64_t)number) * UINT64_C(0x100000001B3);
}

static uint64_t hash_shape(const diagram *d) {
    uint64_t hash = mix(mix(UINT64_C(0xCBF29CE484222325), (float)d->box_count), (float)d->arrow_count);
    for (const diagram_box *box = d->boxes; box != d->boxes + d->box_count; box++)
        hash = mix(mix(hash, box->size.x), box->size.y);
    for (const diagram_arrow *arrow = d->arrows; arrow != d->arrows + d->arrow_count; arrow++)
        hash = mix(mix(mix(mix(hash, (float)arrow->from), (float)arrow->to), arrow->label_size.x), arrow->label_size.y);
    return hash;
}

static void take_layout(diagram *d, diagram *old) {
    for (int32_t i = 0; i < d->box_count; i++)
        d->boxes[i].centre = old->boxes[i].centre;
    for (int32_t i = 0; i < d->arrow_count; i++) {
        d->arrows[i].label_centre = old->arrows[i].label_centre;
        d->arrows[i].first_point = old->arrows[i].first_point;
        d->arrows[i].point_count = old->arrows[i].point_count;
        d->arrows[i].tip = old->arrows[i].tip;
    }
    d->points = old->points;
    d->point_count = old->point_count;
    d->size = old->size;
    old->points = NULL;
}

static float zoom_to_fit(const diagram *d, diagram_point room) {
    return fminf(fminf(room.x / d->size.x, room.y / d->size.y), 1);
}

// A small machine runs down the page if it is then larger in the room than across it.
static bool lay_out_to_fit(diagram *d, diagram_point room, snw_error *error) {
    if (!diagram_lay_out(d, false, error))
        return false;
    float across = zoom_to_fit(d, room);
    if (across == 1 || d->box_count > DIAGRAM_READABLE || d->arrow_count > DIAGRAM_READABLE)
        return true;
    if (!diagram_lay_out(d, true, error))
        return false;
    return zoom_to_fit(d, room) > across || diagram_lay_out(d, false, error);
}

bool diagram_build(diagram *d, const diagram_desc *desc, snw_error *error) {
    diagram_builder b = {.desc = desc};
    gather(&b);
    b.d.shape = hash_shape(&b.d);
    bool is_made = true;
    if (b.has_failed)
        is_made = viewer_fail(error, NULL, "out of memory");
    else if (b.d.shape == d->shape && b.d.box_count == d->box_count && b.d.arrow_count == d->arrow_count)
        take_layout(&b.d, d);
    else
        is_made = lay_out_to_fit(&b.d, desc->room, error);
    if (!is_made)
        diagram_free(&b.d);
    diagram_free(d);
    *d = b.d;
    return is_made;
}
