#pragma once

#include <glm/vec2.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "epipole/error.h"

namespace epipole {

struct DisplayDescription;
struct DisplayModel;

/// Replaces fields of a preset or a display file, such as {{"size", "840x1120"}, {"cone", "35"}}.
using DisplaySettings = std::map<std::string, std::string>;

/// Says which views a display needs, and how they are packed into its picture. Copies are cheap.
class Display {
 public:
  /// Opens a preset, a display file, or a Looking Glass panel's `visual.json`; "looking-glass"
  /// finds that on the panel's mounted drive. Throws OptionError for an unknown name or a bad
  /// setting, and Error for a bad file or a size past the limits.
  explicit Display(const std::string& name_or_file = "monitor",
                   const DisplaySettings& settings = {});

  /// Makes a display of your own; see epipole/packing.h. Throws OptionError if the packing does not
  /// fit the views and the picture, and Error for a size past the limits.
  explicit Display(const DisplayDescription& description);

  [[nodiscard]] int view_count() const;
  [[nodiscard]] glm::ivec2 view_size() const;
  /// Returns the size in pixels of each picture that a frame gives.
  [[nodiscard]] glm::ivec2 picture_size() const;
  /// Returns the number of pictures in a frame. That is 1, or view_count() where the views are
  /// separate pictures, or the number of slices of a volume.
  [[nodiscard]] int picture_count() const;
  /// Returns what players expect before a file's extension, such as "_qs8x6a0.75". It may be empty.
  [[nodiscard]] std::string name_suffix() const;
  /// Returns true if neighbouring pixels belong to different views, so that JPEG would mix them.
  [[nodiscard]] bool needs_exact_pixels() const;

  /// This is for the library's own use.
  [[nodiscard]] const DisplayModel& model() const { return *model_; }

 private:
  std::shared_ptr<const DisplayModel> model_;
};

/// Names and describes a built-in display.
struct DisplayPreset {
  std::string name;
  std::string description;
};

std::vector<DisplayPreset> display_presets();

}  // namespace epipole
