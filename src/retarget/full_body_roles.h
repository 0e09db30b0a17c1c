// Describing a humanoid for full-body IK, which itself links nothing of this folder.
#ifndef SNW_RETARGET_FULL_BODY_ROLES_H
#define SNW_RETARGET_FULL_BODY_ROLES_H

#include "retarget/humanoid.h"
#include "sinew/ik.h"

// Fills in the roles. The humanoid must have been measured.
void snw_describe_full_body(const snw_humanoid *body, snw_full_body *out);

#endif
