#include "pipeline/annotation/axes.h"

#include <algorithm>

#include "base/geometry.h"
#include "pipeline/annotation/ticks.h"

namespace epipole {
namespace {

bool is_flat(const Scale& scale) { return scale.range.x == scale.range.y; }

// Returns the axis that runs most nearly up the view.
int upright_axis(const Axes& axes, const Canvas& canvas) {
  return std::ranges::max({0, 1, 2}, {}, [&](int k) {
    const glm::dvec3 side = axes.world_from_box[k];
    return std::abs(glm::dot(side, canvas.line().focal_plane.axes[1])) /
           (glm::length(side) + 1e-300);
  });
}

/// Draws one set of axes. Points of the box have coordinates from 0 to 1.
class AxesDrawer {
 public:
  AxesDrawer(const Axes& axes, Canvas& canvas)
      : axes_(axes), canvas_(canvas), upright_(upright_axis(axes, canvas)) {
    const FocalPlane& plane = canvas.line().focal_plane;
    const glm::dvec3 middle = transform_point(axes.world_from_box, glm::dvec3(0.5));
    const glm::dvec3 to_eye =
        plane.axes[2] + (plane.centre - middle) * (plane.perspective / plane.half_height);
    for (int k = 0; k < 3; ++k)
      far_[k] = glm::dot(glm::dvec3(axes.world_from_box[k]), to_eye) < 0 ? 1 : 0;
  }

  void draw(bool has_grid) {
    for (const int k : {upright_, (upright_ + 1) % 3, (upright_ + 2) % 3}) {
      if (is_flat(axes_.scales[k])) continue;
      const std::optional<Edge> edge = outer_edge(k);
      if (!edge) continue;
      draw_far_edges(k, *edge);
      const std::vector<Tick> ticks = ticks_for(k, *edge);
      draw_ticks(k, *edge, ticks);
      for (std::size_t i = 0; has_grid && i < ticks.size(); ++i)
        draw_grid_lines(k, axes_.scales[k].place_of(ticks[i].value));
    }
  }

 private:
  /// Describes an edge of the box that runs along an axis.
  struct Edge {
    glm::dvec3 start;
    /// These are on the canvas. `outwards` is a unit vector across the edge, away from the box.
    glm::vec2 way;
    glm::vec2 outwards;
  };

  [[nodiscard]] std::optional<glm::vec3> place_of(glm::dvec3 point, int k, double along) const {
    point[k] = along;
    return canvas_.place_of(transform_point(axes_.world_from_box, point));
  }

  void draw_line(const glm::dvec3& start, int k, float width, float opacity) {
    const auto from = place_of(start, k, 0);
    const auto to = place_of(start, k, 1);
    if (from && to) canvas_.add(*from, *to, width, opacity, /*is_in_scene=*/true);
  }

  // Of the edges on the box's outline, returns the left one for the upright axis, and otherwise the
  // lower one.
  [[nodiscard]] std::optional<Edge> outer_edge(int k) const {
    std::optional<Edge> best;
    float most = no_depth;
    for (const int side : {(k + 1) % 3, (k + 2) % 3}) {
      glm::dvec3 start = far_;
      start[side] = 1 - start[side];
      const auto from = place_of(start, k, 0);
      const auto to = place_of(start, k, 1);
      const auto centre = place_of(glm::dvec3(0.5), k, 0.5);
      if (!from || !to || !centre) continue;
      const glm::vec2 way = *to - *from;
      const glm::vec2 middle = (*from + *to) / 2.0F - *centre;
      const glm::vec2 across = glm::vec2(way.y, -way.x) / (glm::length(way) + 1e-6F);
      if (const float score = k == upright_ ? -middle.x : middle.y; score > most) {
        most = score;
        best = {start, way, glm::dot(across, middle) < 0 ? -across : across};
      }
    }
    return best;
  }

  void draw_far_edges(int k, const Edge& outer) {
    std::vector drawn{transform_point(axes_.world_from_box, outer.start)};
    draw_line(outer.start, k, 0.075F, 0.9F);
    for (const int side : {k, (k + 1) % 3, (k + 2) % 3}) {
      glm::dvec3 start = far_;
      if (side != k) start[side] = 1 - start[side];
      // A flat box has each edge twice.
      const glm::dvec3 point = transform_point(axes_.world_from_box, start);
      if (std::ranges::count(drawn, point) > 0) continue;
      drawn.push_back(point);
      draw_line(start, k, 0.05F, 0.35F);
    }
  }

  void draw_grid_lines(int k, double place) {
    glm::dvec3 start = far_;
    start[k] = place;
    for (const int side : {(k + 1) % 3, (k + 2) % 3}) {
      if (!is_flat(axes_.scales[side])) draw_line(start, side, 0.04F, 0.16F);
    }
  }

  [[nodiscard]] std::vector<Tick> ticks_for(int k, const Edge& edge) const {
    if (glm::length(edge.way) < 2 * canvas_.em()) return {};
    const glm::vec2 room(widest_tick(axes_.scales[k], canvas_) + canvas_.em(), 1.6F * canvas_.em());
    const glm::vec2 counts = glm::abs(edge.way) / room;
    return ticks_of(axes_.scales[k], std::min(std::max(counts.x, counts.y) + 0.5F, 8.0F));
  }

  void draw_ticks(int k, const Edge& edge, const std::vector<Tick>& ticks) {
    const Scale& scale = axes_.scales[k];
    const float em = canvas_.em();
    const glm::vec3 outwards(edge.outwards, 0);
    const auto thickness_of = [&](const Picture& text) {
      return glm::dot(text.size, glm::abs(edge.outwards));
    };
    float thickest = 0;
    for (const Tick& tick : ticks) {
      const auto place = place_of(edge.start, k, scale.place_of(tick.value));
      if (!place || !is_in_view(*place)) continue;
      const Picture text = canvas_.text(tick.text);
      canvas_.add(*place, *place + outwards * (0.3F * em), 0.075F, 0.9F);
      canvas_.add_if_free(text, *place + outwards * (0.4F * em + thickness_of(text) / 2));
      thickest = std::max(thickest, thickness_of(text));
    }
    const auto middle = place_of(edge.start, k, 0.5);
    if (thickest == 0 || !middle || scale.title.empty()) return;
    TextStyle style = canvas_.style();
    style.is_turned = k == upright_;
    style.max_width = std::max(0.6F * canvas_.size()[style.is_turned ? 1 : 0], 1.0F);
    const Picture title = canvas_.text(scale.title, style);
    // A title that the view's edge presses into the ticks moves down until it is free.
    const glm::vec3 place = *middle + outwards * (0.5F * em + thickest + thickness_of(title) / 2);
    for (int step = 0; step < 12; ++step) {
      if (canvas_.add_if_free(title, place + glm::vec3(0, 0.4F * em * static_cast<float>(step), 0)))
        return;
    }
    canvas_.add(title, place - glm::vec3(title.size / 2.0F, 0));
  }

  [[nodiscard]] bool is_in_view(glm::vec2 place) const {
    return place == glm::clamp(place, glm::vec2(0), canvas_.size());
  }

  const Axes& axes_;
  Canvas& canvas_;
  int upright_;
  /// This is the corner that the three far faces share.
  glm::dvec3 far_{};
};

}  // namespace

float widest_tick(const Scale& scale, const Canvas& canvas) {
  float widest = 0;
  for (const Tick& tick : ticks_of(scale, 6))
    widest = std::max(widest, canvas.text(tick.text).size.x);
  return widest;
}

glm::vec4 room_for(const Axes& axes, const Canvas& canvas) {
  float widest = 0;
  for (const Scale& scale : axes.scales)
    widest = std::max(widest, is_flat(scale) ? 0 : widest_tick(scale, canvas));
  const float em = canvas.em();
  const bool is_solid = std::ranges::none_of(axes.scales, is_flat);
  return {widest + 1.6F * em, 0, is_solid ? (widest + em) / 2 : widest / 4, 2.8F * em};
}

void draw(const Axes& axes, bool has_grid, Canvas& canvas) {
  AxesDrawer(axes, canvas).draw(has_grid);
}

}  // namespace epipole
