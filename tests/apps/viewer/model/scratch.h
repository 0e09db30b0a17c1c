// A scratch folder that is the current one, with the mannequin as "hero.glb", and edits to the files in it.
#ifndef TESTS_VIEWER_SCRATCH_H
#define TESTS_VIEWER_SCRATCH_H

#include "support/support.h"
#include "viewer/model/edits.h"

#include "sinew/graph_builder.h"

extern edits changes;

// For cmocka: the first two for a group, and the third after each test.
int enter_scratch(void **state);
int leave_scratch(void **state);
int forget_changes(void **state);

// Both take single quotes for double ones.
void write_file(const char *path, const char *text);
void expect_file(const char *path, const char *text);

void save(void);

// With the unsaved changes. It lasts until the next call, and is NULL if it is at fault. `report` may be NULL.
const snw_graph *try_graph(const char *path, snw_report *report, snw_error *error);
const snw_graph *load_graph(const char *path);

#endif
