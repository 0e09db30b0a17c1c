/// The whole runtime. Reading and writing files is in sinew/io.h.
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include "sinew/action.h"
#include "sinew/attach.h"
#include "sinew/avatar.h"
#include "sinew/clip_edit.h"
#include "sinew/crowd.h"
#include "sinew/debug.h"
#include "sinew/explain.h"
#include "sinew/gpu.h"
#include "sinew/graph_builder.h"
#include "sinew/ik.h"
#include "sinew/limits.h"
#include "sinew/match.h"
#include "sinew/mocap.h"
#include "sinew/model.h"
#include "sinew/pack.h"
#include "sinew/parts.h"
#include "sinew/pose.h"
#include "sinew/proportions.h"
#include "sinew/prune.h"
#include "sinew/recording.h"
#include "sinew/retarget.h"
#include "sinew/scene.h"
#include "sinew/snapshot.h"
#include "sinew/springs.h"
#include "sinew/world.h"

#endif
