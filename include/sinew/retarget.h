/// Playing a clip on a rig that it was not made for, mirroring it, and finding its footfalls.
///
/// Rigs that differ only in proportions are matched by name, and may be any creature. Rotations are copied, and each
/// bone's shift from rest is scaled by the ratio of its rest lengths. The hips, the joints above them and root motion
/// use the ratio of leg lengths, or of summed bone lengths on a rig without legs.
///
/// Otherwise both must be humanoids. Their joints are given roles from their names or their structure, and the target's
/// limbs point where the source's do, whatever the rest poses, joint axes, facing and units. Joints without a role
/// follow their namesakes, twist joints share their limb's roll, and IK bones follow their hands and feet.
#ifndef SINEW_RETARGET_H
#define SINEW_RETARGET_H

#include "sinew/model.h"
#include "sinew/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/// How one skeleton's poses become another's. It is immutable, and keeps both skeletons.
typedef struct snw_retargeter snw_retargeter;

/// Whether baking keeps contacts: planted feet stay put, a body that lies or sits rests on the floor, and hands that
/// meet still meet.
typedef enum snw_contact_mode {
    SNW_CONTACTS_AUTO = 0, ///< Unless the clip is on its own rig: one with the same bones, at any size.
    SNW_CONTACTS_KEEP = 1, ///< Whenever both rigs have two legs.
    SNW_CONTACTS_IGNORE = 2,
} snw_contact_mode;

typedef struct snw_retarget_desc {
    uint32_t size;
    const snw_allocator *allocator;
    snw_report *report; ///< Receives warnings of joints and channels whose motion is lost, and of a poor fit.
    const char *map;    ///< Lines of `ROLE: SOURCE -> TARGET`, as snw_retargeter_map gives them. Each overrides the
                        ///< automatic choice for its role. The role `joint` pairs any two joints.
    snw_contact_mode contacts;
    const snw_model *model;        ///< The target's, or NULL. Its meshes show where its soles, back and belly are.
    const snw_model *source_model; ///< Or NULL. Meshes tell which joints are the body's, on either side.
    const snw_clip *source_clip;   ///< Or NULL. It shows how the source stands, which way is up, and which joints bend.
                                   ///< snw_clip_retarget uses its own clip by default.
    snw_vec3 source_up;            ///< An axis of the source as it was loaded, such as {0, 0, 1}, or zero to detect it.
    snw_vec3 source_front;         ///< Likewise, the way that it faces.
    bool accept_misfit; ///< Rigs that cannot be matched then give a warning, and a retargeter that moves only joints of
                        ///< one name. Its map has all that was found, to be completed and given back.
} snw_retarget_desc;

/// A clip for `onto`, with its events, markers and root motion. For an equal skeleton it is another reference to
/// `clip`, unless `desc` gives a map or keeps contacts. If the rigs cannot be matched, the error names what is missing.
/// `desc` may be NULL.
SNW_API snw_clip *snw_clip_retarget(const snw_clip *clip, const snw_skeleton *onto, const snw_retarget_desc *desc,
                                    snw_error *error);

/// `desc` may be NULL.
SNW_API snw_retargeter *snw_retargeter_create(const snw_skeleton *source, const snw_skeleton *target,
                                              const snw_retarget_desc *desc, snw_error *error);
SNW_API void snw_retargeter_destroy(snw_retargeter *retargeter);

/// Writes all of `out`, a pose of the target, from another pose of the source. It does not allocate, and keeps no
/// contacts. `source` keeps its value, but the call works in the scratch memory of both poses.
SNW_API snw_status snw_retargeter_apply(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out);

/// The source's root motion as the target's.
SNW_API snw_motion snw_retargeter_motion(const snw_retargeter *retargeter, snw_motion motion);

/// Like snw_clip_retarget, for a clip of the source skeleton.
SNW_API snw_clip *snw_retargeter_bake(const snw_retargeter *retargeter, const snw_clip *clip, snw_error *error);

/// The worst moments of a retargeted clip. Lengths are in the target's units, with the source's scaled to its size.
typedef struct snw_retarget_quality {
    uint32_t size;  ///< Set by the caller, as a descriptor's is. No more bytes than that are written.
    bool has_limbs; ///< For `limb_degrees`.
    bool has_feet;  ///< For all the rest but `stretch`, which any rig has.
    bool has_mesh;  ///< For `sole_penetration`. Without a mesh, the body's thickness is a guess.
    int32_t contact_count;
    float leg_length, arm_length;
    float floating;         ///< The body's height over the floor, while the source stands or lies on it.
    float sinking;          ///< Its depth in the floor. Hair, tails, skirts and props do not count.
    float stretch;          ///< A bone's change of length, beyond the source's largest.
    float trunk_degrees;    ///< How far the back, or the line of the shoulders, points away from the source's.
    float hand_gap;         ///< The error in the step from wrist to wrist, while the source's hands meet.
    float limb_degrees;     ///< How far an arm or leg bone points away from the source's, before contacts are kept.
    float slide;            ///< How far a planted foot's stillest joint travels in one contact.
    float source_slide;     ///< The same in the source.
    float added_slide;      ///< By how much one contact's slide exceeds the source's.
    float penetration;      ///< How far a planted ankle or toe joint is below its standing height.
    float sole_penetration; ///< How far a vertex of a foot is below the floor.
} snw_retarget_quality;

/// Plays `clip` and `result`, which was baked from it, and compares their poses 97 times a second. If the fit is poor,
/// a warning in `report` says how, as it does for snw_clip_retarget. `report` may be NULL. Any thread may call this.
SNW_API snw_status snw_retargeter_measure(const snw_retargeter *retargeter, const snw_clip *clip,
                                          const snw_clip *result, snw_retarget_quality *quality, snw_report *report,
                                          snw_error *error);

/// The map as text, to be edited and given back. Valid while the retargeter lives. A name with a control character, a
/// space at either end or "->" stands in double quotes, with the escapes `\"`, `\\` and `\xNN`.
SNW_API const char *snw_retargeter_map(const snw_retargeter *retargeter);

/// The target joint that a source joint drives, or SNW_NONE.
SNW_API int32_t snw_retargeter_target_joint(const snw_retargeter *retargeter, int32_t source_joint);

/// A role's joint in each rig, or SNW_NONE.
typedef struct snw_joint_pair {
    int32_t source, target;
} snw_joint_pair;

/// `role` is as in a map, such as "left_foot".
SNW_API snw_joint_pair snw_retargeter_role(const snw_retargeter *retargeter, const char *role);

/// How a rig stands in its own space. A rig that does not show it is taken to follow its skeleton's axes.
typedef struct snw_facing {
    snw_vec3 up, front; ///< Each is along an axis.
    snw_quat turn;      ///< From those to the up and the front of the skeleton's axes.
    bool is_upright;    ///< Its up is already theirs...
    bool is_front;      ///< ...and so is its front.
} snw_facing;

/// It goes by a model's meshes, or by how a clip moves. Give either, or both if they are of one skeleton.
SNW_API snw_status snw_find_facing(const snw_model *model, const snw_clip *clip, snw_facing *out, snw_error *error);

/// Writes a pose in which a clip's rig stands. That is its rest pose, unless it is a humanoid that stands only in its
/// bind pose or in some frame of the clip. `out` must belong to the clip's skeleton.
SNW_API snw_status snw_clip_find_stance(const snw_clip *clip, snw_pose *out, snw_error *error);

/// A time during which a foot is on the ground.
typedef struct snw_contact {
    int32_t foot; ///< 0 for the left, 1 for the right.
    float start, end;
} snw_contact;

typedef struct snw_gait {
    int32_t contact_count;
    snw_vec3 ground_velocity; ///< How the ground moves under a clip that walks in place. Zero for one that travels.
} snw_gait;

/// Finds when a biped's feet are planted. Writes up to `capacity` contacts in order of their start; `gait` says how
/// many there are. A contact that spans the end of a loop comes in two parts.
SNW_API snw_status snw_clip_find_contacts(const snw_clip *clip, snw_contact *contacts, int32_t capacity, snw_gait *gait,
                                          snw_error *error);

/// The same clip with a marker, "left" or "right", at each footfall, in place of the markers that it had.
SNW_API snw_clip *snw_clip_mark_footfalls(const snw_clip *clip, snw_error *error);

/// The clip with left and right exchanged: its joints, channels and root motion, and the sides in the names of its
/// markers and events. Joints pair up by name, or by role in a humanoid, and the rig may be any symmetric creature.
SNW_API snw_clip *snw_clip_mirror(const snw_clip *clip, snw_error *error);

/// Adds a warning that names the joints which belong to one side and have no twin, if there are any. snw_clip_mirror
/// cannot move their motion to the other side. Fails only for lack of memory, or of a skeleton.
SNW_API snw_status snw_skeleton_check_mirror(const snw_skeleton *skeleton, snw_report *report, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
