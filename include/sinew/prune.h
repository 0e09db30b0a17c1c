/// Making a model smaller by leaving out the joints that nothing uses.
#ifndef SINEW_PRUNE_H
#define SINEW_PRUNE_H

#include "sinew/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A model with only the joints that have a bind, serve its avatar or are named in `keep`, and their ancestors.
/// Binds and channels keep their indices. A name in `keep` must be a joint's or a channel's. Clips are compressed
/// again, as in sinew/clip_edit.h; if every joint stays, the result is another reference to `model`.
SNW_API snw_model *snw_model_prune(const snw_model *model, const char *const *keep, int32_t keep_count,
                                   snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
