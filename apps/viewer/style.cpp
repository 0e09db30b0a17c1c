// The font, the colours and the display's scale.
#include "viewer/widgets.h"

#include <imgui_impl_opengl3.h>
#ifdef VIEWER_HAS_FONTCONFIG
#include <fontconfig/fontconfig.h>
#endif

#include <cmath>
#include <cstring>

namespace {

const float font_size = 15;
float scale = 0;
float rasterized_scale = 0;

// The system's sans-serif font, or "" if it has none that ImGui can read.
std::string find_font() {
    std::string path;
#ifdef VIEWER_HAS_FONTCONFIG
    FcPattern *wanted = FcNameParse(reinterpret_cast<const FcChar8 *>("sans-serif:fontformat=TrueType"));
    FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(nullptr, wanted, &result);
    FcChar8 *file = nullptr;
    if (found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch) {
        const char *name = reinterpret_cast<const char *>(file);
        const char *extension = strrchr(name, '.');
        if (extension && (strcmp(extension, ".ttf") == 0 || strcmp(extension, ".ttc") == 0))
            path = name;
    }
    if (found)
        FcPatternDestroy(found);
    FcPatternDestroy(wanted);
#endif
    return path;
}

void load_font(float pixels) {
    static const std::string path = find_font();
    static const ImWchar latin_greek_cyrillic_and_signs[] = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    ImFontConfig config;
    config.SizePixels = pixels;
    if (path.empty() || !atlas->AddFontFromFileTTF(path.c_str(), pixels, &config, latin_greek_cyrillic_and_signs))
        atlas->AddFontDefault(&config);
}

void set_style() {
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.FrameRounding = 3;
    style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg] = {0.09f, 0.1f, 0.12f, 1};
    style.Colors[ImGuiCol_TextDisabled] = ImColor(dim_color);
    style.ScaleAllSizes(scale);
}

} // namespace

float px(float length) {
    return length * scale;
}

// Where the window's units are larger than pixels, as on macOS and Wayland, only the font's texture has to grow.
void follow_display_scale(float content_scale, float pixels_per_unit) {
    if (content_scale == rasterized_scale && content_scale / pixels_per_unit == scale)
        return;
    bool is_first = rasterized_scale == 0;
    rasterized_scale = content_scale;
    scale = content_scale / pixels_per_unit;
    set_style();
#if IMGUI_VERSION_NUM < 19200
    load_font(roundf(font_size * content_scale));
    ImGui::GetIO().FontGlobalScale = 1 / pixels_per_unit;
    if (!is_first) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
#else
    if (is_first)
        load_font(font_size);
    ImGui::GetStyle().FontSizeBase = font_size;
    ImGui::GetStyle().FontScaleDpi = scale;
#endif
}
