#pragma once

// Each kind of display has one function here that makes it. The helpers that they share follow.

#include "display/display_model.h"
#include "display/settings.h"

namespace epipole {

DisplayModel make_monitor(Settings& settings);
DisplayModel make_rgbd(Settings& settings);
DisplayModel make_anaglyph(Settings& settings);
DisplayModel make_stereo_pair(Settings& settings);
DisplayModel make_interleaved(Settings& settings);
DisplayModel make_headset(Settings& settings);
DisplayModel make_quilt(Settings& settings);
DisplayModel make_panel(Settings& settings);
DisplayModel make_lenticular(Settings& settings);
DisplayModel make_grid(Settings& settings);
DisplayModel make_hogel(Settings& settings);
DisplayModel make_print(Settings& settings);
DisplayModel make_volume(Settings& settings);

/// Makes a display with one view, whose size is the field "size" and which is packed as it is.
DisplayModel single_view(Settings& settings, glm::ivec2 usual_size);

/// Reads the field "grid", and checks it against the limit on views.
glm::ivec2 read_grid(Settings& settings, glm::ivec2 usual);

/// Returns `count` slopes from left to right, at even angles over `cone` degrees.
std::vector<float> slopes_over_cone(int count, double cone);

/// Gives a display the narrow perspective that suits many views, and reads the field "parallax".
void read_multi_view_optics(Settings& settings, DisplayModel& display, double usual_parallax = 4);

/// Packs the views as tiles, from left to right and from the top down.
void pack_in_reading_order(DisplayModel& display, glm::ivec2 grid);

/// Returns a * b. Throws Error if a side is past the limit for pictures.
glm::ivec2 picture_size_of(glm::ivec2 a, glm::ivec2 b);

}  // namespace epipole
