// Painting a graph's mask, a joint at a time.
#ifndef VIEWER_MODEL_MASK_H
#define VIEWER_MODEL_MASK_H

#include "viewer/model/origins.h"

#include "sinew/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

// The mask as its files have it now, for the caller to destroy. NULL if it is at fault.
snw_mask *mask_create(const origins *written, const snw_skeleton *skeleton);

bool mask_has_entry(const origins *written, const char *joint);

// Gives a joint an entry, in the file that has one for it already, or else in the first.
void mask_paint(edits *e, const origins *written, snw_mask_entry entry);

// The joint then follows its parent again.
void mask_erase(edits *e, const origins *written, const char *joint);

// Adds a mask with no entries to the graph's own file.
bool mask_add(edits *e, const char *graph_path, const char *name, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
