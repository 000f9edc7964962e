#pragma once

// These functions read quilts that were drawn or photographed elsewhere.

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// Holds a finished picture, and the display whose packing it has.
struct PackedPicture {
  DisplayModel display;
  Image picture;
};

/// Reads a quilt, whose layout comes from its name, as in `cat_qs8x6a0.75.png`. Without an aspect
/// there, the views are taken to have `usual_aspect`, or else square pixels. Throws Error.
PackedPicture read_quilt(const std::string& path, std::optional<double> usual_aspect = {});
/// Does what read_quilt() does, for a picture that has already been read from that file.
PackedPicture quilt_of(const std::string& path, Image picture, std::optional<double> usual_aspect);

/// Returns whether a file's name gives this quilt's layout, or nothing if it gives no clear layout.
std::optional<bool> names_quilt(const std::string& path, const DisplayModel& quilt);

/// Packs a quilt's views for a lenticular display, with black bars if their shapes differ. Any
/// other display gets the quilt as it is.
PackedPicture repacked_for(const DisplayModel& display, const PackedPicture& quilt);

}  // namespace epipole
