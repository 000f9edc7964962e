#pragma once

#include "ar/capture/footage.h"
#include "epipole/ar.h"
#include "io/outputs.h"

namespace epipole::ar {

/// Reads the masks and the depth maps that go with the footage's frames.
class OccluderFiles {
 public:
  /// Throws OptionError or Error. The files are added to the inputs of `outputs`.
  OccluderFiles(const Occluders& occluders, glm::ivec2 size, Outputs& outputs);

  /// Moves to the next frame of the footage. Throws Error if the files end before that does.
  void advance();
  /// These have the footage's size, or are empty. The mask is 255 where the model is hidden.
  [[nodiscard]] const Raster<std::uint8_t>& mask() const { return mask_; }
  [[nodiscard]] const Raster<float>& distances() const { return distances_; }

 private:
  /// Returns the name of this frame's file, or nothing if the last one still holds.
  std::optional<std::string> file_of(const std::string& pattern);
  void take_mask(const Image& picture);

  Occluders occluders_;
  glm::ivec2 size_;

  std::size_t frame_ = 0;
  std::optional<Footage> mask_video_;
  Raster<std::uint8_t> mask_;
  Raster<float> distances_;
};

}  // namespace epipole::ar
