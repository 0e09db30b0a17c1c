// What each witness says of each joint of a rig, gathered once for the search for its roles.
//
// No witness is trusted alone. Names are often vague and sometimes wrong, a rest pose may be any pose, and many files
// have no mesh or no clip. So each search scores its candidates by all that there is, and takes the best.
#ifndef SNW_RETARGET_SURVEY_H
#define SNW_RETARGET_SURVEY_H

#include "retarget/humanoid.h"
#include "retarget/meaning.h"

typedef struct snw_joint_facts {
    snw_meaning name;
    bool repeats;   // "upperarm02" below "upperarm01", which is the lower half of that bone
    int32_t stated; // its role in the file's own table, or SNW_NONE

    // The tree. Any of these joints may be SNW_NONE.
    int32_t parent, first_child, next_sibling;
    int32_t heir;     // the child with the longest way down
    int32_t tip;      // where that way ends, which may be the joint itself
    int32_t below;    // how many joints are below it
    int32_t depth;    // how many joints are above it
    bool is_on_head;  // it is below a joint that is named or stated as the head
    bool is_on_extra; // it is, or is below, a joint that is named as hair or the like

    // Proportions, in model space.
    snw_vec3 place;
    float bone;  // from its parent
    float reach; // the length of the longest way down from it

    // Symmetry.
    int32_t twin; // the same joint on the other side, or SNW_NONE
    int32_t fork; // where the two meet, or SNW_NONE
    float lead;   // the length of the way down from there

    // The skin, as shares of all of it.
    float skin;
    float carried;   // with that of the joints below it
    snw_vec3 moment; // the centre of what it carries at rest, times `carried`. Zero without meshes.

    float swing; // how far the clip turns the bone to its heir: about the angle in radians
} snw_joint_facts;

typedef struct snw_survey {
    const snw_skeleton *skeleton;
    snw_joint_facts *joints;
    int32_t count;
    int32_t stated[SNW_ROLE_COUNT]; // the file's own table, with SNW_NONE where it is silent
    bool has_skin, has_meshes;
    float size;
    snw_vec3 up; // for now: a capture's may be tried several ways
} snw_survey;

// `witnesses` is not NULL. False if the arena fails.
bool snw_survey_rig(snw_survey *survey, const snw_skeleton *skeleton, const snw_witnesses *witnesses, snw_arena *arena);

// Parts of that. `model` and `clip` may be NULL, and a failure shows in the arena.
void snw_survey_twins(snw_survey *survey, snw_arena *arena);
void snw_survey_skin(snw_survey *survey, const snw_model *model);
void snw_survey_motion(snw_survey *survey, const snw_clip *clip, snw_arena *arena);

// Walks the joints below `top`, from `top` itself, and ends with SNW_NONE.
int32_t snw_next_below(const snw_survey *survey, int32_t joint, int32_t top);

// The same, but it passes over those below `joint`.
int32_t snw_next_beside(const snw_survey *survey, int32_t joint, int32_t top);

// The child of `ancestor` that is `joint` or is above it, or SNW_NONE.
int32_t snw_child_toward(const snw_skeleton *skeleton, int32_t ancestor, int32_t joint);

static inline float snw_apart(const snw_survey *survey, int32_t a, int32_t b) {
    return snw_vec3_distance(survey->joints[a].place, survey->joints[b].place);
}

static inline const char *snw_surveyed_name(const snw_survey *survey, int32_t joint) {
    return survey->skeleton->data.joints[joint].name;
}

// Whether the rig has a skin, and neither this joint nor any below it moves it.
static inline bool snw_is_bare(const snw_survey *survey, int32_t joint) {
    return survey->has_skin && survey->joints[joint].carried == 0;
}

// Needs meshes, and a joint that is not bare.
static inline snw_vec3 snw_centre_of_skin(const snw_survey *survey, int32_t joint) {
    return snw_vec3_scale(survey->joints[joint].moment, 1 / survey->joints[joint].carried);
}

// The searches, in the order in which they build on each other. Each fills in roles of `body`, and may add doubts.

// `first_part` is SNW_UPPER_LEG, and then SNW_UPPER_ARM. Which limb of the two is the left is not settled yet.
// Returns the points that the pair has scored, or 0 without one.
float snw_find_limbs(const snw_survey *survey, int32_t first_part, snw_humanoid *body, snw_arena *arena);
void snw_find_loose_ends(const snw_survey *survey, snw_humanoid *body);
void snw_settle_sides(const snw_survey *survey, snw_humanoid *body, snw_arena *arena);
void snw_find_trunk(const snw_survey *survey, snw_humanoid *body, snw_arena *arena);
void snw_find_digits(const snw_survey *survey, snw_humanoid *body);

// Once the roles are final, these fill in the body's `tips` and `loose`.
void snw_find_tips(const snw_survey *survey, snw_humanoid *body);
void snw_list_loose_joints(const snw_survey *survey, snw_humanoid *body, snw_arena *arena);

#endif
