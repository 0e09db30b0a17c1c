// What is mended in a file that is otherwise kept as it is.
#ifndef SNW_IO_GLTF_WRITE_REPAIRS_H
#define SNW_IO_GLTF_WRITE_REPAIRS_H

#include "io/gltf/writer.h"

// In the binary chunk, where they are plain floats that do not sum to 1.
void snw_glb_normalise_weights(glb_writer *writer);

// For one whose file is missing.
snw_image snw_glb_stand_in_image(void);

#endif
