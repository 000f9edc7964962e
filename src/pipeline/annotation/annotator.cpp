#include "pipeline/annotation/annotator.h"

#include "base/fail.h"
#include "pipeline/annotation/axes.h"
#include "pipeline/annotation/legends.h"
#include "pipeline/annotation/ticks.h"
#include "scene/annotations.h"
#include "scene/compare.h"

namespace epipole {
namespace {

// Returns the size of plain text, in views that are `rows` high.
float em_for(const Annotations& annotations, const DisplayModel& display, int rows) {
  const double height = display.view_size.y;
  const double side = height * std::min(display.aspect, 1.0);
  // Lenses blur small text.
  double pixels =
      std::clamp(side / (display.view_count() > 2 ? 30 : 40), std::min(11.0, side / 16), 1e9);
  const bool is_printed = display.pixels_in_metre > 0 && display.view_count() == 1;
  // A screen counts as 96 dots an inch, as on the web.
  const double pixels_in_point = (is_printed ? display.pixels_in_metre * 0.0254 : 96) / 72;
  if (annotations.font_size > 0 || is_printed)
    pixels = pixels_in_point * (annotations.font_size > 0 ? annotations.font_size : 8);
  return static_cast<float>(std::clamp(std::min(pixels, side / 4) * rows / height, 1.0, 2000.0));
}

Picture caption_of(const Annotations& annotations, const Canvas& canvas) {
  TextStyle style = canvas.style();
  style.size *= 1.3F;
  style.max_width = std::max(0.92F * canvas.size().x, 1.0F);
  style.max_height = 0.3F * canvas.size().y;
  return canvas.text(annotations.caption, style);
}

// Returns the height that the caption takes at the bottom of a view.
float caption_room(const Annotations& annotations, const Canvas& canvas) {
  return annotations.caption.empty() ? 0
                                     : caption_of(annotations, canvas).size.y + 0.7F * canvas.em();
}

void draw_scale_bar(const std::string& unit, float bottom, Canvas& canvas) {
  const double per_pixel = 2 * canvas.line().focal_plane.half_height / canvas.size().y;
  if (!std::isnormal(per_pixel)) return;
  const Tick length = round_length(0.28 * canvas.size().x * per_pixel);
  const float em = canvas.em();
  const glm::vec2 size(length.value / per_pixel, std::max(0.22F * em, 1.0F));
  const glm::vec2 corner(em, bottom - 0.8F * em - size.y);
  const Picture text = canvas.text(unit.empty() ? length.text : length.text + " " + unit);
  canvas.add(canvas.ramp({glm::vec3(canvas.style().ink[0]) / 255.0F}, size), {corner, 0});
  canvas.add_if_free(text, {corner + glm::vec2(size.x, -text.size.y) / 2.0F, 0});
}

void draw_furniture(const Annotations& annotations, Canvas& canvas) {
  const float bottom = canvas.size().y - caption_room(annotations, canvas);
  if (!annotations.caption.empty()) {
    const Picture caption = caption_of(annotations, canvas);
    canvas.add_if_free(caption, {canvas.size().x / 2, bottom + caption.size.y / 2, 0});
  }
  if (annotations.shows_scale_bar) draw_scale_bar(annotations.unit, bottom, canvas);
  if (annotations.shows_legends) LegendBlock(annotations.legends, canvas).draw(canvas);
}

// Returns false if the label's point is in view, but there is no room for its text.
bool draw_label(const Label& label, Canvas& canvas) {
  const auto place = canvas.place_of(label.position);
  const glm::vec2 reach(0, label.is_below ? 0.2F * canvas.size().y : 0);
  if (!place || label.text.empty() ||
      glm::vec2(*place) != glm::clamp(glm::vec2(*place), glm::vec2(0), canvas.size() + reach))
    return true;
  const Picture text = canvas.text(label.text);
  const glm::vec2 away = text.size / 2.0F + glm::vec2(0.3F, 0.1F) * canvas.em();
  const auto fits = [&](glm::vec2 side) {
    return canvas.add_if_free(text, *place + glm::vec3(side * away, 0));
  };
  if (label.is_below) return fits({0, 1}) || fits({0, 3}) || fits({0, -1}) || fits({0, -3});
  const float first = place->x + 2 * away.x < canvas.size().x ? 1 : -1;
  if (!fits({first, 0}) && !fits({0, -1}) && !fits({0, 1}) && !fits({-first, 0})) return false;
  canvas.add(*place, *place, 0.25F, 1);
  return true;
}

}  // namespace

Margins Annotator::margins_of(const Frame& frame, const DisplayModel& display,
                              const glm::vec4& background) {
  if (!shows_annotations(frame) || display.volume) return {};
  const Annotations& annotations = *frame.annotations;
  const ViewLine line{{.aspect = display.aspect}};
  const Canvas canvas(typesetter_, line, display.view_size,
                      em_for(annotations, display, display.view_size.y), background);
  Margins margins;
  glm::vec4 room(0);
  if (std::ranges::any_of(annotations.labels, &Label::is_below)) room.w = 1.5F * canvas.em();
  for (std::size_t i = 0; annotations.shows_axes && i < annotations.axes.size(); ++i) {
    room = glm::max(room, room_for(annotations.axes[i], canvas));
    for (int k = 0; k < 8; ++k)
      margins.points.push_back(transform_point(annotations.axes[i].world_from_box,
                                               Box{glm::dvec3(0), glm::dvec3(1)}.corner(k)));
  }
  if (annotations.shows_legends) room += LegendBlock(annotations.legends, canvas).room();
  room.w +=
      caption_room(annotations, canvas) + (annotations.shows_scale_bar ? 1.5F * canvas.em() : 0);
  // The scene keeps a fair part of the view, however much text there is.
  margins.sides = glm::min(room / glm::vec4(canvas.size(), canvas.size()), 0.35F);
  return margins;
}

std::shared_ptr<const Overlay> Annotator::overlay_of(const Frame& frame,
                                                     const DisplayModel& display, const Rig& rig,
                                                     bool is_tracked, const glm::vec4& background) {
  if (!shows_annotations(frame) || display.volume) return nullptr;
  if (same_annotations(frame, annotated_) && rig == rig_ && background == background_)
    return overlay_;
  const Annotations& annotations = *frame.annotations;
  std::vector<OverlayLine> lines;
  lines.reserve(rig.lines.size());
  for (const ViewLine& line : rig.lines) {
    if (line.slopes.empty()) {
      lines.emplace_back();
      continue;
    }
    Canvas canvas(typesetter_, line, rig.view_size, em_for(annotations, display, rig.view_size.y),
                  background);
    if (!is_tracked) draw_furniture(annotations, canvas);
    // Lenses would break up the many thin lines of a grid.
    for (std::size_t i = 0; annotations.shows_axes && i < annotations.axes.size(); ++i)
      draw(annotations.axes[i], /*has_grid=*/rig.view_count() <= 2, canvas);
    std::size_t left_out = 0;
    for (const Label& label : annotations.labels) left_out += draw_label(label, canvas) ? 0 : 1;
    if (left_out > 0)
      report(
          std::exchange(warn_, {}),
          "{} of {} labels would overlap others, and are left out; a smaller --font-size fits more",
          left_out, annotations.labels.size());
    lines.push_back(std::move(canvas).finish());
  }
  typesetter_.sweep();
  overlay_ = std::make_shared<Overlay>(std::move(lines), rig);
  annotated_.annotations = frame.annotations;
  rig_ = rig;
  background_ = background;
  return overlay_;
}

}  // namespace epipole
