#ifndef SNW_ASSET_MESH_H
#define SNW_ASSET_MESH_H

#include "core/memory.h"
#include "sinew/mesh.h"

struct snw_mesh {
    snw_arena arena;
    snw_references references;
    snw_mesh_desc data;
};

#endif
