#pragma once

#include <memory>

#include "display/rig.h"
#include "display/views.h"
#include "epipole/scene.h"
#include "render/style.h"

namespace epipole {

/// Draws views, and knows no kind of display. It keeps what it derives from a resource, such as
/// mip maps, for as long as that resource lives. One thread at a time may call it.
class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  virtual void draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink) = 0;
};

/// Draws on the CPU. Its output does not depend on the number of threads.
std::unique_ptr<Renderer> make_slice_renderer();

}  // namespace epipole
