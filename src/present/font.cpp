#include "present/font.h"

#include <imgui.h>

#include <array>
#include <filesystem>

namespace epipole::present {

void add_font(float pixels) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  static constexpr std::array<ImWchar, 7> ranges{0x20, 0x24F, 0x370, 0x52F, 0x2010, 0x2027, 0};
  if (std::filesystem::exists(EPIPOLE_FONT)) {
    fonts.AddFontFromFileTTF(EPIPOLE_FONT, pixels, nullptr, ranges.data());
    return;
  }
  ImFontConfig built_in;
  built_in.SizePixels = pixels * 13 / 15;  // Its letters are wider.
  fonts.AddFontDefault(&built_in);
}

}  // namespace epipole::present
