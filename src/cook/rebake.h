// What the calls that derive one clip from another share.
#ifndef SNW_COOK_REBAKE_H
#define SNW_COOK_REBAKE_H

#include "asset/clip.h"
#include "pose/motion.h"

// Describes a clip like `source` on `skeleton`, with the precision that the source's own error leaves.
snw_clip_desc snw_derived_clip_desc(const snw_clip *source, const snw_skeleton *skeleton);

#endif
