#pragma once

// Quilts that were drawn or photographed elsewhere.

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// A finished picture, and the display whose packing it has.
struct PackedPicture {
  DisplayModel display;
  Image picture;
};

/// The layout comes from the name, as in `cat_qs8x6a0.75.png`. Without an aspect there, the views
/// are taken to have `usual_aspect`, or else square pixels. Throws Error.
PackedPicture read_quilt(const std::string& path, std::optional<double> usual_aspect = {});
/// The same for a picture from that file.
PackedPicture quilt_of(const std::string& path, Image picture, std::optional<double> usual_aspect);

/// Whether a file's name gives this quilt's layout, or nothing if it gives none that is clear.
std::optional<bool> names_quilt(const std::string& path, const DisplayModel& quilt);

/// For a lenticular display, its own picture of the quilt's views, with black bars if their shapes
/// differ. Any other display gets the quilt as it is.
PackedPicture repacked_for(const DisplayModel& display, const PackedPicture& quilt);

}  // namespace epipole
