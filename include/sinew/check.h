/// Finding out why a character looks wrong. Part of `sinew-io`.
#ifndef SINEW_CHECK_H
#define SINEW_CHECK_H

#include "sinew/io.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Adds a line to `report` for each problem, beginning with "skinning:", "rig:" or "animation:". What is certainly
/// wrong is an SNW_FAULT, and what may be meant is an SNW_WARNING. Load the model with `keep_weights`, or its weights
/// will have been repaired already. Fails only for lack of memory.
SNW_API snw_status snw_model_check(const snw_model *model, snw_report *report, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
