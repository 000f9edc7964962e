#pragma once

#include <functional>
#include <vector>

namespace epipole::gpu {

/// Lets the renderer draw in a context that other code uses too. While it lives, the state that the
/// renderer relies on has OpenGL's defaults. It then puts back all that it changed, and the
/// framebuffers, viewport, program and vertex array. Bindings of textures, images and storage
/// buffers are not put back.
class CallerState {
 public:
  CallerState();
  ~CallerState();
  CallerState(const CallerState&) = delete;
  CallerState& operator=(const CallerState&) = delete;

 private:
  /// Saves the value of `name`, and sets it to `usual` until the destructor. `set` changes the
  /// value.
  void replace(unsigned name, int usual, const std::function<void(int)>& set);
  void replace_switches();
  void replace_bindings();
  void replace_output_state();

  std::vector<std::function<void()>> restorers_;
};

}  // namespace epipole::gpu
