#pragma once

// An overlay is blended over finished views, so no depth cue blurs or darkens it. All lengths are a
// view's pixels from its top left. A view of slope e shows a thing at its x plus e times its shift.

#include <memory>
#include <vector>

#include "epipole/views.h"

namespace epipole {

/// Places a picture that faces the viewer, and that nothing hides. Its colours are multiplied by
/// alpha.
struct Sprite {
  std::shared_ptr<const Image> picture;
  float left = 0;
  int top = 0;
  float shift = 0;
};

/// Describes a straight line, which nearer surfaces hide if it has a `depth_bias`.
struct Segment {
  /// Each end has x, y and the shift.
  glm::vec3 from;
  glm::vec3 to;
  float width = 1;
  /// The alpha is the opacity.
  Rgba8 colour{};
  /// A surface hides the line if its own shift is less by more than this.
  float depth_bias = -no_depth;
};

/// Holds what is drawn over the views of one line of a rig. Segments lie under sprites.
struct OverlayLine {
  std::vector<Segment> segments{};
  std::vector<Sprite> sprites{};
};

/// Holds what is drawn over each line of a rig, and finds it by row.
class Overlay {
 public:
  Overlay(std::vector<OverlayLine> lines, const Rig& rig);

  [[nodiscard]] const std::vector<OverlayLine>& lines() const { return lines_; }

 private:
  friend class OverlaySink;

  /// Points to the part of one row of a sprite that is not clear.
  struct Strip {
    const Rgba8* pixels;
    int count;
    float left;
    float shift;
  };
  /// Lists what crosses one image row.
  struct Row {
    std::vector<const Segment*> segments;
    std::vector<Strip> strips;
  };

  std::vector<OverlayLine> lines_;
  std::vector<std::vector<Row>> rows_;
  bool needs_depth_ = false;
};

/// Blends an overlay over rows of sRGB on their way to another sink.
class OverlaySink final : public ViewSink {
 public:
  /// The arguments must outlive it. `is_opaque` says that every pixel's alpha is 255.
  OverlaySink(const Overlay& overlay, const Rig& rig, bool is_opaque, ViewSink& sink)
      : overlay_(overlay), rig_(rig), is_opaque_(is_opaque), sink_(sink) {}

  [[nodiscard]] bool wants_depth() const override {
    return sink_.wants_depth() || overlay_.needs_depth_;
  }
  [[nodiscard]] bool takes_views_apart() const override { return sink_.takes_views_apart(); }
  void expect(int line, int first_view, const Run& run, int y) override {
    sink_.expect(line, first_view, run, y);
  }
  void take(const ViewRow& row) override;

 private:
  /// Copies a run to `pixels` and blends over it. Returns the part that it may have changed.
  Run blend(const ViewRow& row, const Run& run, Rgba8* pixels) const;

  const Overlay& overlay_;
  const Rig& rig_;
  bool is_opaque_;
  ViewSink& sink_;
};

}  // namespace epipole
