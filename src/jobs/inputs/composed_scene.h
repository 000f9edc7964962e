#pragma once

#include <map>

#include "jobs/inputs/file_scene.h"
#include "jobs/inputs/scene_file.h"

namespace epipole {

/// Returns what a job's inputs compose: a scene file's items, one item for each input of a layout,
/// or else one item of them all. Throws OptionError or Error.
Composition composition_of(const SceneOptions& options);

/// Loads a composition's items, and places them. It has FileScene's functions, and their meanings.
class ComposedScene {
 public:
  ComposedScene(const SceneOptions& options, bool moves, const Warn& warn,
                const CameraOptions& camera = {});

  [[nodiscard]] const UpChoice& up() const { return up_; }
  [[nodiscard]] const std::vector<std::string>& cameras() const { return cameras_; }
  /// The caller applies these, once the frame has been merged with any others.
  [[nodiscard]] const FigureOptions& figure() const { return figure_; }
  /// A camera path sets the length, and otherwise the longest animation does.
  [[nodiscard]] double seconds() const { return seconds_; }
  Frame at(double time);

 private:
  /// Holds one item. `first` is its first frame, before it is placed.
  struct Part {
    /// Items that have the same files and options share this, and so their meshes.
    std::shared_ptr<FileScene> scene{};
    Frame first{};
    /// The item stands still at this time, if it has one of its own.
    std::optional<double> held_time{};
    glm::dmat4 place{1};
    Box bounds{};
  };

  using Loaded = std::map<std::string, std::shared_ptr<FileScene>>;

  void load(const SceneItem& item, bool moves, const Warn& warn, const CameraOptions& camera,
            Loaded& loaded);
  /// Gives one legend to the tables that are coloured by columns of one name.
  void share_legends(const std::vector<SceneItem>& items);
  /// Returns the size that all plots of a layout get, unless they keep their own.
  [[nodiscard]] std::optional<double> size_for_plots() const;
  void place(const Composition& composition);
  void lay_out(Layout layout);
  /// Places a frame for each part, and makes one of them.
  [[nodiscard]] Frame assemble(std::vector<Frame> frames) const;

  std::vector<Part> parts_;
  /// This is true if the one part's frames need no change.
  bool is_plain_ = false;
  UpChoice up_;
  std::vector<std::string> cameras_;
  FigureOptions figure_;
  Annotations names_;
  std::vector<Light> lights_;
  CameraPath path_;
  double seconds_ = 0;
  std::shared_ptr<const Frame> motion_;
};

}  // namespace epipole
