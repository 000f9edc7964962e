#pragma once

namespace epipole::viewer {

/// Adds a font that is `pixels` high to the current Dear ImGui context. It covers Latin, Greek and
/// Cyrillic.
void add_font(float pixels);

}  // namespace epipole::viewer
