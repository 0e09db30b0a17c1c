// A message is "FILE: PATH: cause" or "FILE:LINE:COLUMN: cause". Before that may come the files and paths that led to
// the file, so the last place in it is the fault's own.
#include "viewer/model/faults.h"

#include "common/paths.h"
#include "viewer/model/json_text.h"
#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FAULTS = 100 };

typedef struct fault_search {
    const snw_graph *graph;
    const char *graph_path;
    edits *changes;
    graph_fault *fault;
} fault_search;

static char *read_text(const fault_search *s, const char *file) {
    const char *unsaved = edits_text(s->changes, file);
    return unsaved ? strdup(unsaved) : text_read_file(file);
}

static bool continues_character(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

static void show_place(graph_fault *fault, const char *file, const char *text, size_t offset) {
    enum { MOST_BEFORE = 50, MOST_SHOWN = 110 };
    int line = 1;
    int column = 1;
    size_t start = 0;
    for (size_t at = 0; at < offset; at++) {
        column += !continues_character(text[at]);
        if (text[at] == '\n') {
            line++;
            column = 1;
            start = at + 1;
        }
    }
    while (start < offset &&
           (strchr(" \t", text[start]) || continues_character(text[start]) || offset - start > MOST_BEFORE))
        start++;
    size_t length = strcspn(text + start, "\r\n");
    while (length > MOST_SHOWN || (length > 0 && continues_character(text[start + length])))
        length--;
    snprintf(fault->place, sizeof fault->place, "%.280s:%d:%d", file, line, column);
    snprintf(fault->excerpt, sizeof fault->excerpt, "%.*s", (int)length, text + start);
    fault->caret = (int32_t)(offset - start < length ? offset - start : length);
}

static size_t offset_of(const char *text, long line, long column) {
    size_t at = 0;
    for (; text[at] && line > 1; at++)
        line -= text[at] == '\n';
    for (; text[at] && text[at] != '\n' && (column > 1 || continues_character(text[at])); at++)
        column -= !continues_character(text[at]);
    return at;
}

// `segment` may be "FILE:LINE:COLUMN". It is cut short.
static void try_line_and_column(const fault_search *s, char *segment) {
    long numbers[2];
    for (int i = 1; i >= 0; i--) {
        char *colon = strrchr(segment, ':');
        if (!colon)
            return;
        *colon = 0;
        numbers[i] = strtol(colon + 1, NULL, 10);
    }
    char *text = read_text(s, segment);
    if (text)
        show_place(s->fault, segment, text, offset_of(text, numbers[0], numbers[1]));
    free(text);
}

static const char *where_of(const snw_graph_record *record) {
    if (record->layer)
        return record->layer->where;
    if (record->node)
        return record->node->where;
    return record->transition ? record->transition->where : NULL;
}

static bool is_same_text(const json_t *written, const char *text) {
    for (size_t i = 0; i < json_array_size(written); i++)
        if (is_same_text(json_array_get(written, i), text))
            return true;
    if (!written || !text)
        return !written && !text;
    return json_is_string(written) && strcmp(json_string_value(written), text) == 0;
}

// A transition's path is only a number, which is another's once one is put in before it. A slip changes one member.
static bool is_still_written(const char *text, const char *path, const snw_transition_desc *transition) {
    json_t *json = json_loads(text + json_text_locate(text, path), JSON_DISABLE_EOF_CHECK, NULL);
    int same = is_same_text(json_object_get(json, "from"), transition->from) +
               is_same_text(json_object_get(json, "to"), transition->to) +
               is_same_text(json_object_get(json, "when"), transition->when);
    json_decref(json);
    return same >= 2;
}

// `named` is the message from the file's name on, and `path` from the path on.
static int32_t find_record(const fault_search *s, const char *named, const char *path, const char *text) {
    size_t file_length = (size_t)(path - named);
    bool is_own = file_length == strlen(s->graph_path) + strlen(": ") &&
                  strncmp(named, s->graph_path, strlen(s->graph_path)) == 0;
    const char *place = is_own ? path : named;
    int32_t best = SNW_NONE;
    size_t longest = 0;
    for (int32_t i = 0; s->graph && i < snw_graph_data(s->graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(s->graph, i);
        const char *where = where_of(record);
        size_t length = where ? strlen(where) : 0;
        if (length <= longest || strncmp(place, where, length) != 0 || !strchr(".[: ", place[length]))
            continue;
        if (record->transition && !is_still_written(text, where + (is_own ? 0 : file_length), record->transition))
            continue;
        best = i;
        longest = length;
    }
    return best;
}

static void try_path(const fault_search *s, const char *file, const char *named, const char *path) {
    char *text = cli_exists(file) ? read_text(s, file) : NULL;
    json_t *json = text ? json_text_parse(text) : NULL;
    size_t offset = json ? json_text_locate(text, path) : 0;
    if (offset > 0) {
        show_place(s->fault, file, text, offset);
        s->fault->record = find_record(s, named, path, text);
    }
    json_decref(json);
    free(text);
}

void faults_add(fault_list *list, snw_severity severity, const char *message, const snw_graph *graph,
                const char *graph_path, edits *changes) {
    graph_fault *fault = list->count < MOST_FAULTS ? LIST_PUSH(list->faults, list->count) : NULL;
    if (!fault)
        return;
    fault->severity = severity;
    fault->record = SNW_NONE;
    snprintf(fault->message, sizeof fault->message, "%s", message);
    const fault_search search = {.graph = graph, .graph_path = graph_path, .changes = changes, .fault = fault};
    const char *start = message;
    for (const char *end = strstr(start, ": "); end; end = strstr(start, ": ")) {
        char segment[sizeof fault->message];
        snprintf(segment, sizeof segment, "%.*s", (int)(end - start), start);
        try_path(&search, segment, start, end + 2);
        try_line_and_column(&search, segment);
        start = end + 2;
    }
}

void faults_clear(fault_list *list) {
    free(list->faults);
    *list = (fault_list){0};
}

const graph_fault *faults_within(const fault_list *list, const snw_graph *graph, int32_t record) {
    const graph_fault *worst = NULL;
    for (const graph_fault *fault = list->faults; fault != list->faults + list->count; fault++) {
        int32_t outer = fault->record;
        while (outer > record)
            outer = snw_graph_record_data(graph, outer)->parent;
        if (outer == record && record != SNW_NONE && (!worst || fault->severity > worst->severity))
            worst = fault;
    }
    return worst;
}
