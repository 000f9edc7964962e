#pragma once

namespace epipole::viewer {

/// To the current Dear ImGui context: Latin, Greek and Cyrillic, so many pixels high.
void add_font(float pixels);

}  // namespace epipole::viewer
