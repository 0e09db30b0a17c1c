// What the calls that derive one clip from another share.
#ifndef SNW_COOK_REBAKE_H
#define SNW_COOK_REBAKE_H

#include "asset/clip.h"
#include "pose/motion.h"

// Describes a clip like `source` on `skeleton`, with the precision that the source's own error leaves.
snw_clip_desc snw_derived_clip_desc(const snw_clip *source, const snw_skeleton *skeleton);

// snw_clip_bake at the key times of `source`, which go in the arena. It fails too if the arena has failed before.
snw_clip *snw_bake_at_key_times(const snw_clip *source, const snw_clip_desc *desc, snw_bake_fn *bake, void *user,
                                snw_arena *arena, snw_error *error);

#endif
