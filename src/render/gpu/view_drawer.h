#pragma once

#include "render/cpu/resource_cache.h"
#include "render/gpu/sheet.h"
#include "render/gpu/surfaces.h"
#include "render/renderer.h"

namespace epipole::gpu {

/// Draws a frame into a sheet. Each mesh is submitted once for all views that share a window.
class ViewDrawer {
 public:
  explicit ViewDrawer(Context& context) : uploads_(context) {}

  /// The sheet comes with its layout, which has cells.
  Effort draw(const Frame& frame, const Rig& rig, const Style& style, Sheet& sheet);

  [[nodiscard]] std::size_t upload_count() const { return uploads_.count(); }
  /// Of the last sheet, for opaque and cut-out surfaces.
  [[nodiscard]] std::size_t submission_count() const { return submissions_; }

 private:
  /// What is left of a draw after culling.
  struct Part {
    const Draw* draw;
    std::size_t number;
    std::uint32_t surface;
    std::vector<cpu::Range> triangles;
  };
  /// Consecutive cells with one window.
  struct Group {
    const Rig& rig;
    const Layout& layout;
    const Window& window;
    int first = 0;
    int count = 0;
    /// The least z * magnification, and the way from there to the most.
    glm::vec2 depth_range{0, 1};
  };

  [[nodiscard]] glm::vec2 depth_range_of(const Frame& frame, const Window& window);
  void cull(const Frame& frame, const Style& style, const Group& group);
  void describe(const Group& group, Program& program) const;
  void submit(const Part& part, const Group& group, Program& program);
  /// `task` is surface.frag's for the see-through parts, or -1 for the others.
  void draw_parts(const Group& group, int task, const Plane* behind = nullptr);
  void peel(const Group& group);
  void resolve(int samples, Sheet& sheet);

  cpu::ResourceCache cache_;
  cpu::Stage stage_;
  Uploads uploads_;
  Surfaces surfaces_{uploads_};
  std::vector<Part> parts_;
  std::size_t submissions_ = 0;

  Framebuffer framebuffer_;
  Table cells_;
  Plane sample_colours_{GL_SRGB8_ALPHA8};
  Plane sample_depths_{GL_DEPTH_COMPONENT32F};
  std::array<Plane, 2> layer_depths_{Plane(GL_DEPTH_COMPONENT32F), Plane(GL_DEPTH_COMPONENT32F)};
  Object any_layer_{Object::Kind::query};
  Program resolver_{"cover.vert", {"resolve.frag"}};
};

}  // namespace epipole::gpu
