// The calls of sinew/base.h: the version, the text of a status, and reports. They stand apart from error.c because the
// shared sinew-io links its own copy of that file, and must not define anything public a second time.
#include "core/error.h"
#include "core/memory.h"

enum { MOST_REPORT_LINES = 10000 };

typedef struct report_line {
    const char *message;
    snw_severity severity;
} report_line;

struct snw_report {
    snw_arena arena;
    report_line *lines;
    int32_t count;
    bool overflowed;         // some lines were lost, and one more line than `count` says so
    snw_severity worst_lost; // that line's severity, so that a lost fault still shows
};

const char *snw_version(void) {
    return SNW_VERSION;
}

const char *snw_status_text(snw_status status) {
    switch (status) {
    case SNW_OK:
        return "no error";
    case SNW_ERROR_ARGUMENT:
        return "an argument is out of range, not a finite number, or of another skeleton or graph";
    case SNW_ERROR_MEMORY:
        return "out of memory";
    case SNW_ERROR_FILE:
        return "a file could not be read or written";
    case SNW_ERROR_DATA:
        return "the data is malformed";
    case SNW_ERROR_UNSUPPORTED:
        return "not supported by this build";
    case SNW_ERROR_LIMIT:
        return "past a limit";
    case SNW_ERROR_STALE:
        return "the handle names no living instance";
    case SNW_ERROR_FULL:
        return "the world or the buffer has no room";
    }
    return "unknown status";
}

snw_report *snw_report_create(const snw_allocator *allocator, snw_error *error) {
    snw_arena arena = snw_arena_make(allocator);
    snw_report *report = SNW_NEW(&arena, snw_report, 1);
    if (!report) {
        snw_set_memory_error(error);
        return NULL;
    }
    report->arena = arena;
    return report;
}

void snw_report_destroy(snw_report *report) {
    if (report)
        snw_arena_free(&report->arena);
}

static bool keep_line(snw_report *report, snw_severity severity, const char *message) {
    if (report->count >= MOST_REPORT_LINES)
        return false;
    const char *copy = snw_arena_string(&report->arena, message);
    if (!copy)
        return false;
    report_line *line = SNW_PUSH(&report->arena, report_line, report->lines, report->count);
    if (!line)
        return false;
    *line = (report_line){.message = copy, .severity = severity};
    return true;
}

void snw_report_add(snw_report *report, snw_severity severity, const char *message) {
    if (!report)
        return;
    if (!keep_line(report, severity, message)) {
        report->overflowed = true;
        report->worst_lost = SNW_MAX(report->worst_lost, severity);
    }
}

int32_t snw_report_count(const snw_report *report) {
    if (!report)
        return 0;
    return report->overflowed ? report->count + 1 : report->count;
}

const char *snw_report_message(const snw_report *report, int32_t index) {
    if (index < 0 || index >= snw_report_count(report))
        return NULL;
    return index < report->count ? report->lines[index].message : "further messages did not fit in this report";
}

snw_severity snw_report_severity(const snw_report *report, int32_t index) {
    if (index < 0 || index >= snw_report_count(report))
        return SNW_NOTE;
    return index < report->count ? report->lines[index].severity : report->worst_lost;
}
