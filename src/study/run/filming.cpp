#include "study/run/filming.h"

#include <fmt/format.h>

#include "ar/composite/footage_output.h"
#include "base/fail.h"
#include "vision/markers/pose_tracker.h"

namespace epipole::study {
namespace {

// Returns the camera's bearing round the board, counter-clockwise from above.
double bearing_of(const ar::CompositeReport& report) {
  const auto frame =
      std::ranges::find_if(report.frames, [](const auto& one) { return one.pose.has_value(); });
  if (frame == report.frames.end()) fail("the marker is not seen");
  const std::array<double, 6>& pose = *frame->pose;
  const glm::dvec3 eye =
      vision::BoardPose::from_vectors({pose[0], pose[1], pose[2]}, {pose[3], pose[4], pose[5]})
          .eye();
  return glm::degrees(std::atan2(eye.y, eye.x));
}

// A picture's output name is read as a pattern, so its percent signs are escaped.
std::string as_output(const std::string& file) {
  return names_a_video(file) ? file : literal_pattern(file);
}

}  // namespace

std::string record_footage(const std::string& source, double seconds, const std::string& stem) {
  Outputs outputs;
  ar::Footage footage(source);
  std::string file = ViewpointCompositor::file_for(source, stem);
  const auto frames = static_cast<int>(std::ceil(seconds * footage.facts().rate));
  ar::FootageOutput output(as_output(file), footage, frames, outputs);
  Image frame;
  for (int i = 0; i < frames && footage.read(frame); ++i)
    output.write(frame, i / footage.facts().rate);
  if (output.finish().empty()) fail("{} has no frame", source);
  return file;
}

ViewpointCompositor::ViewpointCompositor(ar::CompositeJob job, double seconds, Warn warn)
    : job_(std::move(job)), seconds_(seconds), warn_(std::move(warn)) {}

std::string ViewpointCompositor::file_for(const std::string& footage, const std::string& stem) {
  return stem + (names_a_picture(footage) ? ".png" : ".mkv");
}

std::string ViewpointCompositor::add(const std::string& footage, const std::string& stem) {
  ar::CompositeJob job = job_;
  job.footage = footage;
  if (first_lamp_) {
    // A lamp is placed from the camera, and must not go round with it.
    ar::CompositeJob probe = job;
    probe.retouching = {.triangles = 100};
    probe.shadows = ar::Shadows::none;
    probe.frames = 1;
    probe.output = "none";
    job.lamp = first_lamp_;
    job.lamp->azimuth += *first_bearing_ - bearing_of(run(probe));
  }
  if (!names_a_picture(footage))
    job.frames = static_cast<int>(std::ceil(seconds_ * probe_video(footage).rate));
  job.output = as_output(file_for(footage, stem));
  const ar::CompositeReport report = run(job, warn_);
  if (!first_bearing_) first_lamp_ = report.lamp;
  first_bearing_ = first_bearing_.value_or(bearing_of(report));
  return file_for(footage, stem);
}

std::string describe_switches(const ar::CompositeJob& job) {
  constexpr std::array shadows{"baked", "live", "soft", "none"};
  return fmt::format("noise={} aa={} shadows={} lights={} highlights={} triangles={}",
                     job.imitation.noise == "none" ? "no" : "yes", job.imitation.anti_aliasing,
                     shadows[static_cast<std::size_t>(job.shadows)], job.lights,
                     job.retouching.highlights ? "yes" : "no",
                     job.retouching.triangles ? std::to_string(*job.retouching.triangles) : "all");
}

}  // namespace epipole::study
