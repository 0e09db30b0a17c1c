// Saying so when a retargeted clip is not fit to be seen.
#ifndef SNW_COOK_RETARGET_QUALITY_H
#define SNW_COOK_RETARGET_QUALITY_H

#include "sinew/retarget.h"

// The warning of snw_retargeter_measure, from fewer samples. `report` may be NULL. False if memory runs out.
bool snw_warn_of_poor_fit(const snw_retargeter *retargeter, const snw_clip *clip, const snw_clip *result,
                          snw_report *report, snw_error *error);

#endif
