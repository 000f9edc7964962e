#include "viewer/desktop/font.h"

#include <imgui.h>

#include <array>

#include "platform/data_files.h"

namespace epipole::viewer {

void add_font(float pixels) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  static constexpr std::array<ImWchar, 7> ranges{0x20, 0x24F, 0x370, 0x52F, 0x2010, 0x2027, 0};
  // These are the places where Debian, Arch, Fedora and openSUSE keep the font.
  if (const auto file = find_data_file(
          {"fonts/truetype/dejavu/DejaVuSans.ttf", "fonts/TTF/DejaVuSans.ttf",
           "fonts/dejavu-sans-fonts/DejaVuSans.ttf", "fonts/truetype/DejaVuSans.ttf"})) {
    fonts.AddFontFromFileTTF(file->c_str(), pixels, nullptr, ranges.data());
    return;
  }
  ImFontConfig built_in;
  built_in.SizePixels = pixels * 13 / 15;  // The built-in font's letters are wider.
  fonts.AddFontDefault(&built_in);
}

}  // namespace epipole::viewer
