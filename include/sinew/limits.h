/// What sinew accepts. Input past one of these is refused with SNW_ERROR_LIMIT.
#ifndef SINEW_LIMITS_H
#define SINEW_LIMITS_H

#define SNW_MAX_JOINTS 32767           ///< Joints in a skeleton.
#define SNW_MAX_BINDS 65535            ///< Skinning matrices in a skeleton.
#define SNW_MAX_CHANNELS 32767         ///< Morph weights and other floats in a skeleton.
#define SNW_MAX_INFLUENCES 256         ///< Joints that move one vertex.
#define SNW_MAX_VERTICES 50000000      ///< Vertices in a mesh.
#define SNW_MAX_UV_SETS 8              ///< Sets of texture coordinates in a mesh.
#define SNW_MAX_TEXTURES 64            ///< Textures in a material.
#define SNW_MAX_KEYS 4000000           ///< Keys in a track or a curve, and frames in a clip.
#define SNW_MAX_SAMPLES 200000000      ///< Joints times frames in a clip.
#define SNW_MAX_SECONDS 1000000        ///< The length of a clip.
#define SNW_MAX_MAGNITUDE 1e12f        ///< Any position, scale or weight.
#define SNW_MAX_STEP_SECONDS 86400     ///< The length of an update, a fade or a seek.
#define SNW_MAX_SPEED 10000            ///< A playback speed, either way.
#define SNW_MAX_LAYERS 64              ///< Layers in a graph.
#define SNW_MAX_STATES 32767           ///< States in a graph. Its nodes, parameters and transitions likewise.
#define SNW_MAX_PARTS 256              ///< Parts that a graph's rig wears.
#define SNW_MAX_MASKS 256              ///< Masks in a graph.
#define SNW_MAX_SETS 1024              ///< Sets that a graph is written with.
#define SNW_MAX_POINTS 64              ///< Points in a blend space.
#define SNW_MAX_MIXED_CLIPS 4          ///< Clips that have weight in one mix.
#define SNW_MAX_MATCHED_JOINTS 8       ///< Joints that a match node compares.
#define SNW_MAX_MATCHED_FRAMES 2000000 ///< Frames of its takes, at 30 a second: 18 hours.
#define SNW_MAX_MATCH_TAGS 256         ///< Tags of its takes.
#define SNW_MAX_SKIPS 256              ///< Ranges to skip in one take.
#define SNW_MAX_LEGS 32                ///< Legs of a creature, or of a feet modifier.
#define SNW_MAX_LEG_JOINTS 8           ///< Joints that are listed for one leg.
#define SNW_MAX_COLLIDERS 64           ///< Colliders of one group of springs.
#define SNW_MAX_SPRING_GROUPS 256      ///< Such groups in an avatar, or in a modifier.
#define SNW_MAX_NESTING 32             ///< Nodes inside one another, and brackets in a condition.
#define SNW_MAX_WINDOWS 32             ///< Events with a duration in one clip.
#define SNW_MAX_CLIP_EVENTS 16384      ///< Events in one clip, and markers likewise.
#define SNW_MAX_CLIP_CURVES 4096       ///< Curves in one clip.
#define SNW_MAX_ADDITIVE_WEIGHT 100    ///< The weight of an added pose, either way.
#define SNW_MAX_INSTANCE_BYTES 262144  ///< One instance, before the room for its fades.
#define SNW_MAX_RECORDED 1000000       ///< Instances in one recording.
#define SNW_MAX_GRAPHS 1024            ///< Graphs in a world.
#define SNW_MAX_WORKERS 256            ///< Workers of a world, and threads of a pool.
#define SNW_MAX_INSTANCES 16000000     ///< Instances in a world.
#define SNW_MAX_EVENTS 64000000        ///< Events that a world keeps from one update.

#define SNW_MIN_PROPORTION 0.01f         ///< A joint's length, width or size, at the least...
#define SNW_MAX_PROPORTION 100.0f        ///< ...and at the most.
#define SNW_MAX_WRITTEN_PROPORTIONS 1024 ///< Proportions that a graph is written with.
#define SNW_MAX_PROPORTIONS 100000       ///< Proportions of one graph in a world.

#define SNW_MAX_FILE_BYTES 2000000000 ///< One file that is read or written.
#define SNW_MAX_CLIPS 65535           ///< Clips in a file. Its meshes and images likewise.
#define SNW_MAX_PATH_BYTES 4096       ///< A path that one file gives for another.
#define SNW_MAX_FBX_NESTING 64        ///< Records inside one another.
#define SNW_MAX_FBX_STEPS 1000000000  ///< Curve samples and polygon tests that one FBX file may need.
#define SNW_LOAD_MEMORY 160000000     ///< Bytes that any load may decode, inflate and copy...
#define SNW_LOAD_MEMORY_PER_BYTE 256  ///< ...and how many more for each byte of the files that it reads.
#define SNW_LOAD_MEMORY_PER_SAMPLE 8  ///< That limit, over this, bounds the joints times frames of all its clips.

#endif
