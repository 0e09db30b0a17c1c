// The compiler's messages. Each names the graph and the place in it, and compiling carries on, so that one run reports
// every fault.
#ifndef SNW_GRAPH_COMPILE_FAULTS_H
#define SNW_GRAPH_COMPILE_FAULTS_H

#include "core/error.h"
#include "core/names.h"
#include "graph/record.h"

typedef struct snw_faults {
    const char *graph_name; // or NULL
    snw_report *report;     // or NULL
    snw_error first;
    int32_t count;
} snw_faults;

// Only the first few faults get a suggestion, as each one looks at every name.
static inline bool snw_wants_detail(const snw_faults *faults) {
    enum { FAULTS_IN_DETAIL = 40 };
    return faults->count < FAULTS_IN_DETAIL;
}

// These report "GRAPH: WHERE.KEY: MESSAGE". `record` and `key` may be NULL.
void snw_fault(snw_faults *faults, const snw_record *record, const char *key, const char *format, ...) SNW_PRINTF(4, 5);
void snw_fault_error(snw_faults *faults, const snw_record *record, const char *key, const snw_error *error);
void snw_fault_limit(snw_faults *faults, const snw_record *record, const char *what, int64_t limit);
void snw_caution(snw_faults *faults, const snw_record *record, const char *format, ...) SNW_PRINTF(3, 4);
void snw_add_note(snw_faults *faults, const snw_record *record, const char *format, ...) SNW_PRINTF(3, 4);

#endif
