// The kernels on WebAssembly SIMD.
#include "kernels/kernels.h"

#ifdef SNW_HAS_WASM
#include "kernels/vector_wasm.h"

#include "kernels/loops.h"
#include "kernels/loops_skin.h"

const snw_kernels snw_kernels_wasm = SNW_KERNEL_TABLE(SNW_KERNELS_WASM, "wasm");
#endif
