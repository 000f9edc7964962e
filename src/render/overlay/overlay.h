#pragma once

// An overlay is blended over finished views, so no depth cue blurs or darkens it. All lengths are a
// view's pixels from its top left. A view of slope e shows a thing at its x plus e times its shift.

#include <map>
#include <memory>
#include <vector>

#include "render/overlay/overlay_rows.h"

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
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  [[nodiscard]] const std::vector<OverlayLine>& lines() const { return lines_; }

 private:
  friend class OverlaySink;

  /// Lists what crosses one image row.
  struct Row {
    std::vector<Crossing> crossings;
    std::vector<Strip> strips;
  };

  void add(const Segment& segment, std::vector<Row>& rows);
  void add(const Sprite& sprite, std::vector<Row>& rows);

  std::vector<OverlayLine> lines_;
  std::vector<std::vector<Row>> rows_;
  /// The strips point into these copies of the sprites' pictures, which have clear margins.
  std::map<const Image*, std::vector<Rgba8>> padded_;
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
  const Overlay& overlay_;
  const Rig& rig_;
  bool is_opaque_;
  ViewSink& sink_;
};

}  // namespace epipole
