// Making each message name the file that its cause is in.
//
// The builder knows of one file, and says "GRAPH: WHERE.KEY: MESSAGE". But a part may be in another file, and one that
// was merged has keys in several. So the reader notes each such WHERE, and corrects the messages as the load ends:
//
//     grunt.json: layers[0].states.hit.clip: no clip "slap"       the override has only a "speed"
//     base.json: layers[2].states.hit.clip: no clip "slap"
#include "io/graph/reader.h"

#include <string.h>

const char *snw_item_where(snw_graph_reader *r, snw_item item) {
    snw_arena *arena = r->file->arena;
    bool is_in_first_file = item.file == &r->documents[0]->file;
    if (is_in_first_file && !*item.path) // the top level has no path
        return NULL;
    if (is_in_first_file && !item.parts)
        return item.path;
    char where[SNW_LONGEST_PLACE];
    if (is_in_first_file)
        snw_format(where, sizeof where, "%s", item.path);
    else
        snw_format(where, sizeof where, "%s%s%s", item.file->name, *item.path ? ": " : "", item.path);

    int32_t index = snw_name_table_find(&r->place_names, where);
    if (index != SNW_NONE)
        return r->places[index].where;
    const char *copy = snw_arena_string(arena, where);
    snw_graph_place *place = copy ? SNW_PUSH(arena, snw_graph_place, r->places, r->place_count) : NULL;
    if (!place)
        return item.path;
    *place = (snw_graph_place){.where = copy, .item = item};
    snw_name_table_add(&r->place_names, arena, copy, r->place_count - 1);
    return copy;
}

// The length of the longest name in a table that begins the text and is followed by '.' or ':'. It is 0 for none.
static size_t match_name(const snw_name_table *names, const char *text, int32_t *index) {
    char start[SNW_LONGEST_PLACE];
    snw_format(start, sizeof start, "%s", text);
    for (size_t length = strlen(start); length > 0; length--) {
        if (text[length] != '.' && text[length] != ':')
            continue;
        start[length] = 0;
        *index = snw_name_table_find(names, start);
        if (*index != SNW_NONE)
            return length;
    }
    return 0;
}

// Follows the keys at `*rest` through merged objects, as far as they lead.
static snw_item follow_keys(snw_item item, const char **rest) {
    while (item.parts && **rest == '.') {
        int32_t index;
        size_t length = match_name(&item.parts->keys, *rest + 1, &index);
        if (length == 0)
            break;
        item = item.parts->items[index];
        *rest += length + 1;
    }
    return item;
}

// A merged object that is at fault as a whole may be so for what any of its files say.
static void list_bases(snw_item item, char *out, size_t size) {
    size_t length = 0;
    *out = 0;
    for (const snw_item_parts *parts = item.parts; parts && parts->base.json; parts = parts->base.parts) {
        snw_format(out + length, size - length, "%s%s", length > 0 ? ", " : " (merged with ", parts->base.file->name);
        length = strlen(out);
    }
    if (length > 0)
        snw_format(out + length, size - length, ")");
}

static void correct_place(const snw_graph_reader *r, const char *message, char *out, size_t size) {
    size_t name_length = strlen(r->file->name);
    bool is_of_graph =
        strncmp(message, r->file->name, name_length) == 0 && strncmp(message + name_length, ": ", 2) == 0;
    int32_t index;
    size_t length = 0;
    if (is_of_graph && r->place_count > 0)
        length = match_name(&r->place_names, message + name_length + 2, &index);
    if (length == 0) {
        snw_format(out, size, "%s", message);
        return;
    }
    const char *rest = message + name_length + 2 + length;
    snw_item item = follow_keys(r->places[index].item, &rest);
    char bases[SNW_LONGEST_PLACE] = "";
    if (*rest == ':' && *item.path)
        list_bases(item, bases, sizeof bases);
    snw_format(out, size, "%s%s%s%s%s", item.file->name, *item.path ? ": " : "", item.path, bases, rest);
}

void snw_correct_error(const snw_graph_reader *r, snw_error *error) {
    snw_error said = *error;
    correct_place(r, said.message, error->message, sizeof error->message);
}

// A file that is included twice, and a transition with a list of sources, would give each of their faults again.
void snw_relay_messages(const snw_graph_reader *r, const snw_report *from, snw_report *to) {
    snw_arena scratch = snw_arena_make(r->file->desc->allocator);
    snw_name_table given = {0};
    for (int32_t i = 0; i < snw_report_count(from); i++) {
        const char *message = snw_report_message(from, i);
        if (snw_name_table_find(&given, message) != SNW_NONE)
            continue;
        snw_name_table_add(&given, &scratch, message, i); // without memory, a message may repeat
        char corrected[2 * sizeof(snw_error)];
        correct_place(r, message, corrected, sizeof corrected);
        snw_report_add(to, snw_report_severity(from, i), corrected);
    }
    snw_arena_free(&scratch);
}
