#pragma once

#include <future>

#include "viewer/session/history.h"

namespace epipole::viewer {

/// Returns true if a window can show a file of this name.
bool can_be_shown(const std::string& file);

/// Returns the inputs with each folder replaced by the files in it that can be shown, in order of
/// their names. Throws Error for a folder that cannot be read.
std::vector<std::string> items_among(const std::vector<std::string>& inputs);

/// Goes round a list of files, and loads the next while one is shown.
class Playlist {
 public:
  /// Holds one file, loaded or not.
  struct Item {
    std::size_t index = 0;
    /// Only what belongs to the file counts here: the scene, its source, the camera and the depth.
    Choices choices{};
    std::string error{};
    /// The source adds to these as it plays.
    std::shared_ptr<std::vector<std::string>> warnings{};
  };

  /// Each item begins from `usual`. `current` is the file on show, if any is. The history must
  /// outlive the playlist. There must be at least one file.
  Playlist(std::vector<std::string> files, std::optional<std::size_t> current, Choices usual,
           const History& history);

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  [[nodiscard]] std::size_t index() const { return index_; }

  /// Asks for the item that is so many places on, or back.
  void step(int places);
  [[nodiscard]] bool is_stepping() const { return way_ != 0; }
  /// Returns that item once it is loaded. After one with an error it goes on to the next, unless
  /// all have failed.
  std::optional<Item> take();
  [[nodiscard]] bool has_only_bad_files() const { return failures_ >= files_.size(); }

 private:
  void load(std::size_t index);

  std::vector<std::string> files_;
  Choices usual_;
  const History& history_;
  std::size_t index_;
  /// This is 1 or -1 while the item at `index_` is awaited.
  int way_ = 0;
  std::size_t failures_ = 0;
  std::future<Item> coming_;
};

}  // namespace epipole::viewer
