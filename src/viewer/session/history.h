#pragma once

#include "base/json.h"
#include "viewer/session/choices.h"

namespace epipole::viewer {

/// Remembers the files that were opened lately, and how each item of a playlist was last seen. It
/// is one file in the user's state folder. If that cannot be read or written, nothing is
/// remembered.
class History {
 public:
  History();

  /// Returns absolute paths, with the latest first.
  [[nodiscard]] std::vector<std::string> recent() const;
  void note_opened(const std::string& file);

  /// Keeps the upward axis, the depth and the camera of the choices' one input.
  void remember_view(const Choices& choices);
  /// Sets those three as they were kept for this file, if they were.
  void recall_view(const std::string& file, Choices& choices) const;

 private:
  void read();
  /// Makes a change to what the file holds now, as another window may have written it.
  void change(const std::function<void(Json&)>& edit);

  std::string path_;
  Json all_;
};

}  // namespace epipole::viewer
