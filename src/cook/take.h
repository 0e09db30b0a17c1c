// Making a raw take ready for motion matching.
#ifndef SNW_COOK_TAKE_H
#define SNW_COOK_TAKE_H

#include "cook/capture.h"

// The way that a capture's rig faces at rest, to the nearest axis.
snw_vec3 snw_rest_front(const snw_capture *capture);

// Whether the clip's root already stands under its hips, and faces as they do. False too if memory runs out. On a rig
// that has no hips, `stand_in` takes their place, unless it is SNW_NONE.
bool snw_has_take_root(const snw_clip *clip, int32_t stand_in);

// The clip with such a root, in the place of any that it has.
snw_clip *snw_give_take_root(const snw_clip *clip, int32_t stand_in, snw_error *error);

// The clip with a contact curve for each foot that has none. A rig without two legs gets none.
snw_clip *snw_add_contact_curves(const snw_clip *clip, snw_error *error);

#endif
