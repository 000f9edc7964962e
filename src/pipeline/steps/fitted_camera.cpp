#include "pipeline/steps/fitted_camera.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "pipeline/steps/framed_points.h"
#include "scene/geometry/geometry.h"
#include "scene/geometry/media.h"
#include "scene/validate.h"

namespace epipole {
namespace {

// Moves the viewer to the right about `up`, and then upwards.
glm::dmat3 orbit(const glm::dmat3& axes, const glm::dvec3& up, double azimuth, double elevation) {
  return glm::mat3_cast(glm::angleAxis(glm::radians(azimuth), glm::normalize(up))) * axes *
         glm::mat3_cast(glm::angleAxis(glm::radians(-elevation), glm::dvec3(1, 0, 0)));
}

// The central eye stays where it is.
void zoom(FocalPlane& focal_plane, double factor) {
  focal_plane.half_height /= factor;
  focal_plane.perspective /= factor;
}

Viewpoint viewpoint_of(const FocalPlane& focal_plane, double perspective) {
  const double slope = perspective > 0 ? perspective : tan_of_half(30);
  return {focal_plane.centre + focal_plane.axes[2] * (focal_plane.half_height / slope),
          focal_plane.centre, focal_plane.axes[1], glm::degrees(2 * std::atan(slope))};
}

DepthRange convert(const DepthRange& range, const FocalPlane& from, const FocalPlane& to) {
  const double offset = glm::dot(from.centre - to.centre, to.axes[2]);
  return {(range.near * from.half_height + offset) / to.half_height,
          (range.far * from.half_height + offset) / to.half_height};
}

std::optional<DepthRange> range_of_depths(const Frame& frame, const ViewLine& line,
                                          Renderer& renderer, float min_alpha) {
  const glm::ivec2 size(160, 160);
  ViewImages views(size, static_cast<int>(line.slopes.size()), ViewImages::Keeps::depth);
  renderer.draw(frame, {size, {line}}, {.scene_light_scale = 0, .min_alpha = min_alpha}, views);
  DepthRange range{-infinity, infinity};
  for (const Raster<float>& depths : views.depths) {
    for (const float z : depths.pixels()) {
      if (z != no_depth) range = {std::max<double>(range.near, z), std::min<double>(range.far, z)};
    }
  }
  return range.near >= range.far ? std::optional(range) : std::nullopt;
}

std::optional<DepthRange> visible_range(const Frame& frame, const ViewLine& line,
                                        Renderer& renderer) {
  // Faint layers count only if there is nothing else, as many of them may add up.
  const auto range = range_of_depths(frame, line, renderer, 0.05F);
  return range ? range : range_of_depths(frame, line, renderer, 0.002F);
}

// Returns half of the middle view's height in metres, at the depth of a point.
double height_at(const glm::dvec3& point, const FocalPlane& focal_plane) {
  return focal_plane.half_height /
         focal_plane.magnification(transform_point(focal_plane.focal_from_world(), point).z);
}

// Makes room for eyes that spread by `spread` times `depth`. `tightest` is height_at() the scene's
// centre with no such room. If the scene would shrink too far, the depth is lessened.
FocalPlane with_room(const FramedPoints& framed, const FocalPlane& focal_plane, glm::dvec2 spread,
                     double tightest, double& depth) {
  constexpr double outer_fill = 0.995;
  constexpr double min_middle_fill = 0.812;
  const auto fill_of = [&](const FocalPlane& plane) {
    return FramedPoints::usual_fill * tightest / height_at(framed.bounds().centre(), plane);
  };
  if (spread == glm::dvec2(0)) return framed.fit(focal_plane, spread);
  const FocalPlane wider = framed.fit(focal_plane, spread * depth, outer_fill);
  const double fill = fill_of(wider);
  if (fill > FramedPoints::usual_fill)
    return framed.fit(focal_plane, spread * depth, outer_fill * FramedPoints::usual_fill / fill);
  if (!(fill < min_middle_fill)) return wider;
  // The room that is needed grows no faster than in proportion to the spread.
  depth *= (outer_fill / min_middle_fill - 1) / (outer_fill / fill - 1);
  return framed.fit(focal_plane, spread * depth, outer_fill);
}

// Returns the part of the eye's distance within which nothing needs to be drawn. Depth is less
// precise as it falls, so it is as large as the nearest box allows. It moves in steps, so that
// what stands still keeps its rounding.
double near_fraction_for(const glm::dvec3& eye, double distance, const std::vector<Box>& boxes) {
  constexpr double usual = FocalPlane{}.near_fraction;
  constexpr double nearest_metres = 0.05;
  double clear = infinity;
  for (const Box& box : boxes)
    clear = std::min(clear, glm::distance(eye, glm::clamp(eye, box.low, box.high)));
  // At the corner of a wide view, depth is about half of distance.
  const double wanted =
      std::max(clear / 2 / distance, std::clamp(nearest_metres / distance, 2e-5, 1e-3));
  return wanted >= usual ? usual : std::ldexp(1, std::ilogb(wanted));
}

}  // namespace

void move_focal_plane(FocalPlane& focal_plane, double z) {
  focal_plane.centre += focal_plane.axes[2] * (z * focal_plane.half_height);
  focal_plane.half_height /= focal_plane.magnification(z);
  focal_plane.near_fraction =
      std::min(focal_plane.near_fraction * focal_plane.magnification(z), 0.5);
}

void validate(const CameraOptions& options) {
  check_option(options.view_angle.value_or(30), ranges::view_angle);
  check_option(options.azimuth.value_or(0), ranges::azimuth);
  check_option(options.elevation.value_or(0), ranges::elevation);
  check_option(options.zoom, ranges::zoom);
  check_option(options.focus.value_or(0), ranges::focus);
  check_option(options.depth.value_or(0), ranges::depth);
  const glm::dvec3 up = options.up.value_or(glm::dvec3(1));
  if (!is_finite(up) || up == glm::dvec3(0)) fail<OptionError>("the camera's up is no direction");
  for (const auto& point : {options.position, options.target}) {
    if (point && !is_finite(*point)) fail<OptionError>("the camera's coordinates must be finite");
  }
  if (options.position && options.position == options.target) {
    fail<OptionError>("the camera stands on its own focal point");
  }
}

FittedCamera::FittedCamera(const Frame& frame, Display display, const CameraOptions& options,
                           Renderer& renderer, const Warn& warn, double perspective,
                           const Margins& margins)
    : display_(std::move(display)), options_(options), perspective_(perspective) {
  for (const glm::dvec3& point : margins.points) axes_.add(point);
  // A scene with a camera of its own was composed as it is.
  const FramedPoints framed(frame, options.turntable,
                            options.frames_outliers || frame.viewpoint || frame.view_volume,
                            margins);
  bounds_ = framed.bounds();
  outliers_ = framed.outliers();
  if (!options.position)
    warn_of_outliers(frame, framed, [&](const std::string& text) {
      report(warn, "{}; --frame-outliers makes room for all", text);
    });
  if (!std::isfinite(glm::length(bounds_.size()))) fail("the scene is too large to measure");
  if (options.position || frame.viewpoint) {
    for (const Draw& draw : frame.draws)
      boxes_.push_back(bounds_of(*draw.mesh).transformed(draw.world_from_mesh));
  }
  if (const auto given = given_plane(frame)) {
    fit_given(frame, *given, renderer, warn);
  } else if (model().volume) {
    fitted_ = framed.fit_volume(first_guess(), *model().volume);
    fitted_.centre = options.target.value_or(fitted_.centre);
    zoom(fitted_, options.zoom);
  } else {
    fit_automatic(frame, framed, renderer, warn);
  }

  const glm::dvec2 parallax = full_parallax(fitted_);
  const double strain =
      std::max(parallax.x / model().budget.in_front, parallax.y / model().budget.behind);
  if (strain * depth_ > 2) {
    report(warn,
           "at a depth of {:.3g}, points move up to {:.1f} pixels between views, so {}; a depth of "
           "{:.2g} suits this display",
           depth_, describe(fitted_).parallax,
           model().view_count() == 2 ? "the pair will be hard to fuse and will ghost"
                                     : "edges will ghost",
           1 / strain);
  }
}

double FittedCamera::perspective_for(double view_angle) const {
  return options_.orthographic || model().view_angle == 0 ? 0
                                                          : tan_of_half(view_angle) * perspective_;
}

FocalPlane FittedCamera::plane_through(const Viewpoint& viewpoint) const {
  const Viewpoint camera{
      options_.position.value_or(viewpoint.position), options_.target.value_or(viewpoint.target),
      options_.up.value_or(viewpoint.up), options_.view_angle.value_or(viewpoint.view_angle)};
  validate(camera);
  const glm::dvec3 back = camera.position - camera.target;
  FocalPlane focal_plane{camera.target,
                         orbit(axes_facing(back, camera.up), camera.up,
                               options_.azimuth.value_or(0), options_.elevation.value_or(0)),
                         glm::length(back) * tan_of_half(camera.view_angle), model().aspect,
                         perspective_for(camera.view_angle)};
  focal_plane.near_fraction = near_fraction_for(
      camera.target + focal_plane.axes[2] * glm::length(back), glm::length(back), boxes_);
  zoom(focal_plane, options_.zoom);
  return focal_plane;
}

FocalPlane FittedCamera::plane_around(const ViewVolume& volume) const {
  const double half_height = std::max(volume.size.y, volume.size.x / model().aspect) / 2;
  const double usual_angle = model().view_angle > 0 ? model().view_angle : 30;
  // The eyes stay outside a deep volume.
  const double distance =
      std::max(half_height / tan_of_half(options_.view_angle.value_or(usual_angle)), volume.size.z);
  const double angle = glm::degrees(2 * std::atan(half_height / distance));
  return plane_through({volume.centre + glm::normalize(volume.front) * distance, volume.centre,
                        volume.up, std::max(angle, 0.1)});
}

std::optional<FocalPlane> FittedCamera::given_plane(const Frame& frame) const {
  if (frame.viewpoint && (model().first_person || !frame.view_volume)) {
    return plane_through(*frame.viewpoint);
  }
  if (frame.view_volume) return plane_around(*frame.view_volume);
  if (!options_.position) return std::nullopt;
  const bool at_centre = options_.position == bounds_.centre();
  return plane_through(
      {.target = bounds_.centre() - glm::dvec3(0, 0, at_centre ? bounds_.size().z / 4 : 0)});
}

FocalPlane FittedCamera::first_guess() const {
  const glm::dvec3 size = (axes_.empty() ? bounds_ : axes_).size();
  const double width = std::max(size.x, size.z);
  double azimuth = 25;
  double elevation = size.y < 0.3 * std::min(size.x, size.z) ? 30 : 12;
  // All three axes need room for their ticks.
  if (!axes_.empty()) std::tie(azimuth, elevation) = std::pair(35, std::max(elevation, 20.0));
  // Something flat is faced squarely.
  if (std::min(size.x, size.z) < 0.02 * std::min(width, size.y)) {
    azimuth = size.x < size.z ? 90 : 0;
    elevation = 0;
  }
  if (model().volume) azimuth = elevation = 0;
  const glm::dvec3 up = options_.up.value_or(glm::dvec3(0, 1, 0));
  // The front is +z, or -y for a model with z up, made level.
  const glm::dvec3 front =
      std::abs(glm::normalize(up).z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -up.z, 0);
  const glm::dmat3 upright = axes_facing(glm::cross(glm::cross(up, front), up), up);
  const double radius = glm::length(size) / 2;
  return {bounds_.centre(),
          orbit(upright, up, options_.azimuth.value_or(azimuth),
                options_.elevation.value_or(elevation)),
          radius > 0 ? radius : 1, model().aspect,
          perspective_for(options_.view_angle.value_or(model().view_angle))};
}

void FittedCamera::fit_given(const Frame& frame, FocalPlane focal_plane, Renderer& renderer,
                             const Warn& warn) {
  const auto visible = visible_range(frame, {focal_plane}, renderer);
  if (!visible && !frame.draws.empty())
    report(warn, "the camera sees little or nothing of the scene");
  range_ = visible.value_or(DepthRange{});
  const bool aimed = options_.target || frame.viewpoint || frame.view_volume;
  if (options_.focus || !aimed) focus(focal_plane);
  depth_ = options_.depth.value_or(suitable_depth(focal_plane));
  fitted_ = focal_plane;
}

void FittedCamera::fit_automatic(const Frame& frame, const FramedPoints& framed, Renderer& renderer,
                                 const Warn& warn) {
  const glm::dvec2 spread(std::abs(model().slopes[0]), std::abs(model().rises[0]));
  FocalPlane focal_plane = framed.fit(first_guess(), {0, 0});
  range_ = framed.depth_range(focal_plane);
  if (!options_.turntable) {
    // Hidden sides use none of the display's depth. Outer views see further round the model.
    const auto side = static_cast<float>(std::min(spread.x, 0.3));
    const auto visible = visible_range(frame, {focal_plane, 0, {-side, 0, side}}, renderer);
    if (!visible && !frame.draws.empty()) {
      report(
          warn,
          "little or nothing of the scene shows; it may face away, or have parts very far apart");
    }
    // An outlier may happen to be in view, far behind the rest.
    if (visible && (outliers_ || frame.splat_count() > 0)) {
      range_ = {std::clamp(visible->near, range_.far, range_.near),
                std::clamp(visible->far, range_.far, range_.near)};
    } else if (visible) {
      range_ = *visible;
    }
  }
  // Making room for the outer views shrinks the model, which leaves room for more depth.
  const double tightest = height_at(bounds_.centre(), focal_plane);
  double room_for = 0;
  for (int round = 0; round < (model().view_count() > 1 ? 3 : 1); ++round) {
    focus(focal_plane);
    room_for = suitable_depth(focal_plane);
    const FocalPlane wider = with_room(framed, focal_plane, spread, tightest, room_for);
    range_ = convert(range_, focal_plane, wider);
    focal_plane = wider;
  }

  fitted_ = focal_plane;
  if (options_.target) fitted_.centre = *options_.target;
  zoom(fitted_, options_.zoom);
  range_ = convert(range_, focal_plane, fitted_);
  if (options_.target) {
    range_ = visible_range(frame, {fitted_}, renderer).value_or(DepthRange{});
    if (options_.focus) focus(fitted_);
  }
  focus_shift_ = 0;
  depth_ = options_.depth.value_or(std::min(suitable_depth(fitted_), room_for));
}

void FittedCamera::make_room_for(const Frame& frame, Renderer& renderer) {
  props_ = visible_range(frame, {fitted_}, renderer).value_or(props_);
  depth_ = options_.depth.value_or(std::min(depth_, suitable_depth(fitted_)));
}

void FittedCamera::follow(const CameraOptions& options) {
  options_ = options;
  const FocalPlane focal_plane = plane_through({});
  const double short_of_eyes = 0.9 / focal_plane.perspective;
  for (DepthRange* range : {&range_, &props_}) {
    *range = convert(*range, fitted_, focal_plane);
    range->near = std::min(range->near, short_of_eyes);
    if (std::isfinite(range->far)) range->far = std::min(range->far, short_of_eyes);
  }
  fitted_ = focal_plane;
  focus_shift_ = 0;
  depth_ = options_.depth.value_or(suitable_depth(fitted_));
}

void FittedCamera::focus(FocalPlane& focal_plane) {
  const ParallaxLimit& budget = model().budget;
  const double parallax =
      glm::mix(focal_plane.parallax(range_.near), focal_plane.parallax(range_.far),
               options_.focus.value_or(budget.in_front / (budget.in_front + budget.behind)));
  focus_shift_ = -parallax / std::max(1 - parallax * focal_plane.perspective, 1e-6);
  const FocalPlane before = focal_plane;
  move_focal_plane(focal_plane, focus_shift_);
  range_ = convert(range_, before, focal_plane);
}

glm::dvec2 FittedCamera::full_parallax(const FocalPlane& focal_plane) const {
  return glm::max(glm::dvec2(-focal_plane.parallax(whole_range().near),
                             focal_plane.parallax(whole_range().far)),
                  0.0) *
         model().step_pixels();
}

double FittedCamera::suitable_depth(const FocalPlane& focal_plane) const {
  const glm::dvec2 strain =
      full_parallax(focal_plane) / glm::dvec2(model().budget.in_front, model().budget.behind);
  return 1 / std::max({strain.x, strain.y, 1.0});
}

FocalPlane FittedCamera::focal_plane(const Frame& frame, double turn) const {
  FocalPlane focal_plane = fitted_;
  if (const auto given = given_plane(frame)) {
    focal_plane = *given;
    move_focal_plane(focal_plane, focus_shift_);
  }
  if (turn != 0) {
    const glm::dmat3 around = turn_about_y(-turn);
    focal_plane.centre = bounds_.centre() + around * (focal_plane.centre - bounds_.centre());
    focal_plane.axes = around * focal_plane.axes;
  }
  return focal_plane;
}

Framing FittedCamera::describe(const FocalPlane& focal_plane) const {
  const glm::dvec2 parallax = full_parallax(focal_plane) * depth_;
  return {viewpoint_of(focal_plane, focal_plane.perspective), depth_,
          std::max(parallax.x, parallax.y)};
}

Viewpoint FittedCamera::camera_of(const FocalPlane& focal_plane) const {
  return viewpoint_of(focal_plane, perspective_ > 0 ? focal_plane.perspective / perspective_ : 0);
}

}  // namespace epipole
