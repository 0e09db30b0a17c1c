// Most systems package stb as headers alone, so its code is compiled here.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#ifndef __clang_analyzer__ // it is not this project's to lint
#include <stb_image.h>
#include <stb_image_write.h>
#endif
