#include "graph/compile/faults.h"

enum { MOST_PLACE_BYTES = 600 };

typedef struct record_label {
    const char *kind;
    const char *name; // or NULL
} record_label;

static record_label label_of(const snw_record *record) {
    switch (record->kind) {
    case SNW_RECORD_PARAM:
        return (record_label){"parameter", record->param.name};
    case SNW_RECORD_CLIP:
        return (record_label){"clip", record->clip.name};
    case SNW_RECORD_MASK:
        return (record_label){"mask", record->mask.name};
    case SNW_RECORD_LAYER:
        return (record_label){"layer", record->layer.name};
    case SNW_RECORD_NODE:
        return (record_label){"node", record->node.name};
    case SNW_RECORD_TRANSITION:
        return (record_label){"transition from", record->transition.from};
    case SNW_RECORD_MODIFIER:
        return (record_label){"modifier", NULL};
    case SNW_RECORD_SOCKET:
        return (record_label){"socket", record->socket.name};
    case SNW_RECORD_SET:
        return (record_label){"set", record->set.name};
    case SNW_RECORD_PROPORTIONS:
        return (record_label){"proportions", record->proportions.name};
    }
    return (record_label){"record", NULL};
}

// Writes "layers[0].mask: " for a record that says where it came from, and else "layer "base", mask: ".
static void describe_record(const snw_record *record, const char *key, char *out, size_t size) {
    char own[400];
    const char *separator = ", ";
    record_label label = label_of(record);
    if (record->any.where) {
        snw_format(own, sizeof own, "%s", record->any.where);
        separator = ".";
    } else if (label.name) {
        snw_format(own, sizeof own, "%s \"%s\"", label.kind, label.name);
    } else {
        snw_format(own, sizeof own, "%s", label.kind);
    }
    if (key)
        snw_format(out, size, "%s%s%s: ", own, separator, key);
    else
        snw_format(out, size, "%s: ", own);
}

static void describe_place(const snw_faults *faults, const snw_record *record, const char *key,
                           char out[MOST_PLACE_BYTES]) {
    char within[MOST_PLACE_BYTES] = "";
    if (record)
        describe_record(record, key, within, sizeof within);
    if (faults->graph_name)
        snw_format(out, MOST_PLACE_BYTES, "%s: %s", faults->graph_name, within);
    else
        snw_format(out, MOST_PLACE_BYTES, "%s", within);
}

void snw_fault_error(snw_faults *faults, const snw_record *record, const char *key, const snw_error *error) {
    char place[MOST_PLACE_BYTES];
    describe_place(faults, record, key, place);
    snw_report_format(faults->report, SNW_FAULT, "%s%s", place, error->message);
    if (faults->count == 0)
        snw_set_error(&faults->first, error->status, "%s%s", place, error->message);
    faults->count++;
}

void snw_fault(snw_faults *faults, const snw_record *record, const char *key, const char *format, ...) {
    snw_error error = {.status = SNW_ERROR_DATA};
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    snw_fault_error(faults, record, key, &error);
}

void snw_fault_limit(snw_faults *faults, const snw_record *record, const char *what, int64_t limit) {
    snw_error error;
    snw_set_error(&error, SNW_ERROR_LIMIT, "more than %lld %s, which is the limit", (long long)limit, what);
    snw_fault_error(faults, record, NULL, &error);
}

static void report_at(snw_faults *faults, snw_severity severity, const snw_record *record, const char *format,
                      va_list arguments) {
    char place[MOST_PLACE_BYTES];
    describe_place(faults, record, NULL, place);
    char message[sizeof(snw_error)];
    snw_format_list(message, sizeof message, format, arguments);
    snw_report_format(faults->report, severity, "%s%s", place, message);
}

void snw_caution(snw_faults *faults, const snw_record *record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_at(faults, SNW_WARNING, record, format, arguments);
    va_end(arguments);
}

void snw_add_note(snw_faults *faults, const snw_record *record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_at(faults, SNW_NOTE, record, format, arguments);
    va_end(arguments);
}
