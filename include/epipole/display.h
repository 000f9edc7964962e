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

/// One display: which views it needs, and how they are packed into its picture. Copies are cheap.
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
  /// Of each picture that a frame gives, in pixels.
  [[nodiscard]] glm::ivec2 picture_size() const;
  /// 1, or view_count() where the views are separate pictures, or the slices of a volume.
  [[nodiscard]] int picture_count() const;
  /// What players expect before a file's extension, such as "_qs8x6a0.75". May be empty.
  [[nodiscard]] std::string name_suffix() const;
  /// Whether neighbouring pixels belong to different views, so that JPEG would mix them.
  [[nodiscard]] bool needs_exact_pixels() const;

  /// For the library's own use.
  [[nodiscard]] const DisplayModel& model() const { return *model_; }

 private:
  std::shared_ptr<const DisplayModel> model_;
};

struct DisplayPreset {
  std::string name;
  std::string description;
};

std::vector<DisplayPreset> display_presets();

}  // namespace epipole
