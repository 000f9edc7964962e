#pragma once

#include <memory>

#include "base/rect.h"
#include "epipole/image.h"
#include "support/process.h"

namespace epipole::test {

/// An X server of its own, with no window manager, so that a window opens at its top left.
class VirtualScreen {
 public:
  explicit VirtualScreen(glm::ivec2 size);
  ~VirtualScreen();
  VirtualScreen(const VirtualScreen&) = delete;
  VirtualScreen& operator=(const VirtualScreen&) = delete;

  /// As for DISPLAY.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// `words` are parted by spaces, and may begin with variables such as NAME=value.
  [[nodiscard]] std::unique_ptr<Process> start(const std::string& words,
                                               const std::string& folder = ".") const;
  /// Runs a program to its end, and gives its output. Throws Error if it fails.
  std::string run(const std::string& words) const;

  [[nodiscard]] Image fitted(const Rect& part) const;

 private:
  glm::ivec2 size_;
  Folder folder_;
  Process server_;
  std::string name_;
};

}  // namespace epipole::test
