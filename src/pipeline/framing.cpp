#include "pipeline/framing.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/fail.h"
#include "pipeline/fitting.h"
#include "scene/validate.h"

namespace epipole {
namespace {

// Moves the viewer to the right about `up`, and then upwards.
glm::dmat3 orbit(const glm::dmat3& axes, const glm::dvec3& up, double azimuth, double elevation) {
  return glm::mat3_cast(glm::angleAxis(glm::radians(azimuth), glm::normalize(up))) * axes *
         glm::mat3_cast(glm::angleAxis(glm::radians(-elevation), glm::dvec3(1, 0, 0)));
}

// The central eye stays where it is.
void zoom(Window& window, double factor) {
  window.half_height /= factor;
  window.perspective /= factor;
}

Viewpoint viewpoint_of(const Window& window, double perspective) {
  const double slope = perspective > 0 ? perspective : tan_of_half(30);
  return {window.centre + window.axes[2] * (window.half_height / slope), window.centre,
          window.axes[1], glm::degrees(2 * std::atan(slope))};
}

DepthRange convert(const DepthRange& range, const Window& from, const Window& to) {
  const double offset = glm::dot(from.centre - to.centre, to.axes[2]);
  return {(range.near * from.half_height + offset) / to.half_height,
          (range.far * from.half_height + offset) / to.half_height};
}

std::optional<DepthRange> visible_range(const Frame& frame, const ViewLine& line,
                                        Renderer& renderer) {
  const glm::ivec2 size(160, 160);
  Views views(size, static_cast<int>(line.slopes.size()), true, false);
  renderer.draw(frame, {size, {line}}, {.scene_light_scale = 0, .least_alpha = 0.05F}, views);
  DepthRange range{-infinity, infinity};
  for (const Raster<float>& depths : views.depths) {
    for (const float z : depths.pixels()) {
      if (z != no_depth) range = {std::max<double>(range.near, z), std::min<double>(range.far, z)};
    }
  }
  return range.near >= range.far ? std::optional(range) : std::nullopt;
}

}  // namespace

void move_focal_plane(Window& window, double z) {
  window.centre += window.axes[2] * (z * window.half_height);
  window.half_height /= window.magnification(z);
  window.near_fraction = std::min(window.near_fraction * window.magnification(z), 0.5);
}

void validate(const CameraOptions& options) {
  check_option(options.view_angle.value_or(30), 0.1, 170, "the view angle");
  check_option(options.azimuth.value_or(0), -3600, 3600, "the azimuth");
  check_option(options.elevation.value_or(0), -3600, 3600, "the elevation");
  check_option(options.zoom, 0.001, 1000, "the zoom");
  check_option(options.focus.value_or(0), 0, 1, "the focus");
  check_option(options.depth.value_or(0), 0, 100, "the depth");
  const glm::dvec3 up = options.up.value_or(glm::dvec3(1));
  if (!is_finite(up) || up == glm::dvec3(0)) fail<OptionError>("the camera's up is no direction");
  for (const auto& point : {options.position, options.target}) {
    if (point && !is_finite(*point)) fail<OptionError>("the camera's coordinates must be finite");
  }
  if (options.position && options.position == options.target) {
    fail<OptionError>("the camera stands on its own focal point");
  }
}

Shot::Shot(const Frame& frame, const DisplayModel& display, const CameraOptions& options,
           Renderer& renderer, const Warn& warn, double perspective)
    : display_(display), options_(options), perspective_(perspective) {
  // A scene with a camera of its own was composed as it is.
  const Subject subject(frame, options.turntable,
                        options.frames_outliers || frame.viewpoint || frame.view_volume);
  bounds_ = subject.bounds();
  outliers_ = subject.outliers();
  if (!options.position)
    warn_of_outliers(frame, subject, [&](const std::string& text) {
      report(warn, "{}; --frame-outliers makes room for all", text);
    });
  if (!std::isfinite(glm::length(bounds_.size()))) fail("the scene is too large to measure");
  if (const auto given = given_window(frame)) {
    fit_given(frame, *given, renderer, warn);
  } else if (display.volume) {
    fitted_ = subject.fit_volume(first_guess(), *display.volume);
    fitted_.centre = options.target.value_or(fitted_.centre);
    zoom(fitted_, options.zoom);
  } else {
    fit_automatic(frame, subject, renderer, warn);
  }

  const glm::dvec2 parallax = full_parallax(fitted_);
  const double strain =
      std::max(parallax.x / display.budget.in_front, parallax.y / display.budget.behind);
  if (strain * depth_ > 2) {
    report(warn,
           "at a depth of {:.3g}, points move up to {:.1f} pixels between views, so {}; a depth of "
           "{:.2g} suits this display",
           depth_, describe(fitted_).parallax,
           display.view_count() == 2 ? "the pair will be hard to fuse and will ghost"
                                     : "edges will ghost",
           1 / strain);
  }
}

double Shot::perspective_for(double view_angle) const {
  return options_.orthographic || display_.view_angle == 0 ? 0
                                                           : tan_of_half(view_angle) * perspective_;
}

Window Shot::window_through(const Viewpoint& viewpoint) const {
  const Viewpoint camera{
      options_.position.value_or(viewpoint.position), options_.target.value_or(viewpoint.target),
      options_.up.value_or(viewpoint.up), options_.view_angle.value_or(viewpoint.view_angle)};
  validate(camera);
  const glm::dvec3 back = camera.position - camera.target;
  Window window{camera.target,
                orbit(axes_facing(back, camera.up), camera.up, options_.azimuth.value_or(0),
                      options_.elevation.value_or(0)),
                glm::length(back) * tan_of_half(camera.view_angle), display_.aspect,
                perspective_for(camera.view_angle)};
  zoom(window, options_.zoom);
  return window;
}

Window Shot::window_around(const ViewVolume& volume) const {
  const double half_height = std::max(volume.size.y, volume.size.x / display_.aspect) / 2;
  const double usual_angle = display_.view_angle > 0 ? display_.view_angle : 30;
  // The eyes stay outside a deep volume.
  const double distance =
      std::max(half_height / tan_of_half(options_.view_angle.value_or(usual_angle)), volume.size.z);
  const double angle = glm::degrees(2 * std::atan(half_height / distance));
  return window_through({volume.centre + glm::normalize(volume.front) * distance, volume.centre,
                         volume.up, std::max(angle, 0.1)});
}

std::optional<Window> Shot::given_window(const Frame& frame) const {
  if (frame.viewpoint && (display_.first_person || !frame.view_volume)) {
    return window_through(*frame.viewpoint);
  }
  if (frame.view_volume) return window_around(*frame.view_volume);
  if (!options_.position) return std::nullopt;
  const bool at_centre = options_.position == bounds_.centre();
  return window_through(
      {.target = bounds_.centre() - glm::dvec3(0, 0, at_centre ? bounds_.size().z / 4 : 0)});
}

Window Shot::first_guess() const {
  const glm::dvec3 size = bounds_.size();
  const double width = std::max(size.x, size.z);
  double azimuth = 25;
  double elevation = size.y < 0.3 * std::min(size.x, size.z) ? 30 : 12;
  // Something flat is faced squarely.
  if (std::min(size.x, size.z) < 0.02 * std::min(width, size.y)) {
    azimuth = size.x < size.z ? 90 : 0;
    elevation = 0;
  }
  if (display_.volume) azimuth = elevation = 0;
  const glm::dvec3 up = options_.up.value_or(glm::dvec3(0, 1, 0));
  // The front is +z, or -y for a model with z up, made level.
  const glm::dvec3 front =
      std::abs(glm::normalize(up).z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -up.z, 0);
  const glm::dmat3 upright = axes_facing(glm::cross(glm::cross(up, front), up), up);
  const double radius = glm::length(size) / 2;
  return {bounds_.centre(),
          orbit(upright, up, options_.azimuth.value_or(azimuth),
                options_.elevation.value_or(elevation)),
          radius > 0 ? radius : 1, display_.aspect,
          perspective_for(options_.view_angle.value_or(display_.view_angle))};
}

void Shot::fit_given(const Frame& frame, Window window, Renderer& renderer, const Warn& warn) {
  const auto visible = visible_range(frame, {window}, renderer);
  if (!visible && !frame.draws.empty())
    report(warn, "the camera sees little or nothing of the scene");
  range_ = visible.value_or(DepthRange{});
  const bool aimed = options_.target || frame.viewpoint || frame.view_volume;
  if (options_.focus || !aimed) focus(window);
  depth_ = options_.depth.value_or(suitable_depth(window));
  fitted_ = window;
}

void Shot::fit_automatic(const Frame& frame, const Subject& subject, Renderer& renderer,
                         const Warn& warn) {
  const glm::dvec2 spread(std::abs(display_.slopes[0]), std::abs(display_.rises[0]));
  Window window = subject.fit(first_guess(), {0, 0});
  range_ = subject.depth_range(window);
  if (!options_.turntable) {
    // Hidden sides use none of the display's depth. Outer views see further round the model.
    const auto side = static_cast<float>(std::min(spread.x, 0.3));
    const auto visible = visible_range(frame, {window, 0, {-side, 0, side}}, renderer);
    if (!visible && !frame.draws.empty()) {
      report(
          warn,
          "little or nothing of the scene shows; it may face away, or have parts very far apart");
    }
    // An outlier may happen to be in view, far behind the rest.
    if (visible && outliers_) {
      range_ = {std::clamp(visible->near, range_.far, range_.near),
                std::clamp(visible->far, range_.far, range_.near)};
    } else if (visible) {
      range_ = *visible;
    }
  }
  // Making room for the outer views shrinks the model, which leaves room for more depth.
  double room_for = 0;
  for (int round = 0; round < (display_.view_count() > 1 ? 3 : 1); ++round) {
    focus(window);
    room_for = suitable_depth(window);
    const Window wider = subject.fit(window, spread * room_for);
    range_ = convert(range_, window, wider);
    window = wider;
  }

  fitted_ = window;
  if (options_.target) fitted_.centre = *options_.target;
  zoom(fitted_, options_.zoom);
  range_ = convert(range_, window, fitted_);
  if (options_.target) {
    range_ = visible_range(frame, {fitted_}, renderer).value_or(DepthRange{});
    if (options_.focus) focus(fitted_);
  }
  focus_shift_ = 0;
  depth_ = options_.depth.value_or(std::min(suitable_depth(fitted_), room_for));
}

void Shot::make_room_for(const Frame& frame, Renderer& renderer) {
  props_ = visible_range(frame, {fitted_}, renderer).value_or(props_);
  depth_ = options_.depth.value_or(std::min(depth_, suitable_depth(fitted_)));
}

void Shot::follow(const CameraOptions& options) {
  options_ = options;
  const Window window = window_through({});
  const double short_of_eyes = 0.9 / window.perspective;
  for (DepthRange* range : {&range_, &props_}) {
    *range = convert(*range, fitted_, window);
    range->near = std::min(range->near, short_of_eyes);
    if (std::isfinite(range->far)) range->far = std::min(range->far, short_of_eyes);
  }
  fitted_ = window;
  focus_shift_ = 0;
  depth_ = options_.depth.value_or(suitable_depth(fitted_));
}

void Shot::focus(Window& window) {
  const ParallaxLimit& budget = display_.budget;
  const double parallax =
      glm::mix(window.parallax(range_.near), window.parallax(range_.far),
               options_.focus.value_or(budget.in_front / (budget.in_front + budget.behind)));
  focus_shift_ = -parallax / std::max(1 - parallax * window.perspective, 1e-6);
  const Window before = window;
  move_focal_plane(window, focus_shift_);
  range_ = convert(range_, before, window);
}

glm::dvec2 Shot::full_parallax(const Window& window) const {
  return glm::max(
             glm::dvec2(-window.parallax(whole_range().near), window.parallax(whole_range().far)),
             0.0) *
         display_.step_pixels();
}

double Shot::suitable_depth(const Window& window) const {
  const glm::dvec2 strain =
      full_parallax(window) / glm::dvec2(display_.budget.in_front, display_.budget.behind);
  return 1 / std::max({strain.x, strain.y, 1.0});
}

Window Shot::window(const Frame& frame, double turn) const {
  Window window = fitted_;
  if (const auto given = given_window(frame)) {
    window = *given;
    move_focal_plane(window, focus_shift_);
  }
  if (turn != 0) {
    const glm::dmat3 around = turn_about_y(-turn);
    window.centre = bounds_.centre() + around * (window.centre - bounds_.centre());
    window.axes = around * window.axes;
  }
  return window;
}

Framing Shot::describe(const Window& window) const {
  const glm::dvec2 parallax = full_parallax(window) * depth_;
  return {viewpoint_of(window, window.perspective), depth_, std::max(parallax.x, parallax.y)};
}

Viewpoint Shot::camera_of(const Window& window) const {
  return viewpoint_of(window, perspective_ > 0 ? window.perspective / perspective_ : 0);
}

}  // namespace epipole
