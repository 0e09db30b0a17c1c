// Rotations as the Euler angles of a BVH file. A tool may interpolate each angle by itself, so none should jump.
#ifndef SNW_IO_BVH_ANGLES_H
#define SNW_IO_BVH_ANGLES_H

#include "sinew/pose.h"

// The axes of a joint's three channels. Each has another in the middle, where a quarter turn locks the gimbal.
typedef enum bvh_order { BVH_ZXY, BVH_XYZ, BVH_YZX } bvh_order;

// In degrees. Of all the angles that give the rotation, those nearest to the last row's. `last` is NULL in the first.
snw_vec3 snw_bvh_angles(snw_quat rotation, bvh_order order, const snw_vec3 *last);

// The usual order, unless a joint that moves through these keys would jump much less in another.
bvh_order snw_bvh_choose_order(const snw_transform *keys, int32_t count);

#endif
