// The pose that a loop must end in, to meet its own start.
#ifndef SNW_COOK_LOOP_TARGET_H
#define SNW_COOK_LOOP_TARGET_H

#include "core/memory.h"
#include "sinew/clip_edit.h"

// Writes `first`, moved over the ground and turned by as much as the body has been at `last`. Of `edit` it reads the
// root motion. False if the arena fails.
bool snw_find_loop_target(const snw_pose *first, const snw_pose *last, const snw_clip_edit_desc *edit, snw_arena *arena,
                          snw_pose *out);

#endif
