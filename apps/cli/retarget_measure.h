// Measuring a retargeted clip from its poses alone, as a viewer would see them.
#ifndef CLI_RETARGET_MEASURE_H
#define CLI_RETARGET_MEASURE_H

#include "sinew/model.h"
#include "sinew/retarget.h"

// Lengths are in the target's units, with the source's scaled by the ratio of leg lengths.
typedef struct cli_retarget_quality {
    bool has_limbs, has_feet, has_mesh;
    int32_t contact_count;
    float limb_degrees; // the most that an arm or leg bone points away from the source's, before IK
    float leg_length;
    float slide;            // the farthest that a planted foot's stillest joint travels in one contact
    float source_slide;     // the same in the source
    float added_slide;      // the most by which one contact's slide exceeds the source's
    float penetration;      // the most that a planted ankle or toe joint is below its standing height
    float sole_penetration; // the most that a vertex of a foot is below the ground
} cli_retarget_quality;

// `without_ik` was baked without contacts, and `result` is the final clip. Returns false if memory runs out.
bool cli_measure_retarget(const snw_retargeter *retargeter, const snw_clip *source, const snw_clip *without_ik,
                          const snw_clip *result, const snw_model *rig, cli_retarget_quality *out);

#endif
