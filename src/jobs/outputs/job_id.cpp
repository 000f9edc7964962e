#include "jobs/outputs/job_id.h"

#include <fmt/ranges.h>

#include <random>

#include "base/fail.h"
#include "display/display_model.h"
#include "epipole/version.h"
#include "net/codec/frame_digest.h"
#include "platform/digest.h"

namespace epipole {
namespace {

// Writes values as text that differs whenever they do. Each struct is taken apart by a structured
// binding, so that a new option does not compile until it has been considered here.
class JobText {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (put(values), ...);
  }

  std::string text;

 private:
  template <class Value>
  void put(const Value& value) {
    text += fmt::format("{}:{}\n", fmt::formatted_size("{}", value), value);
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <glm::length_t Size, class Number>
  void put(const glm::vec<Size, Number>& vector) {
    for (glm::length_t k = 0; k < Size; ++k) put(vector[k]);
  }

  void put(const DataOptions& options) {
    const auto& [columns, colour_by, colour_map, colour_range, radius, crease_angle, variant, media,
                 logarithmic, plot_shape, label_by, molecule_style, assembly, categories] = options;
    add(logarithmic, static_cast<int>(plot_shape), label_by, static_cast<int>(molecule_style),
        assembly, categories);
    add(columns, colour_by, colour_map, colour_range, radius, crease_angle, variant);
    const auto& [transfer, mode, iso_value, window, crop, clip, spacing, series, keeps_axes] =
        media;
    add(std::filesystem::path(transfer).filename().string(), mode ? static_cast<int>(*mode) : -1,
        iso_value, window, crop, clip, spacing, series, keeps_axes);
  }

  void put(const FigureOptions& options) {
    const auto& [axes, legend, scale_bar, caption, labels, axis_titles, legend_title, unit,
                 font_size] = options;
    add(axes, legend, scale_bar, caption, axis_titles, legend_title, unit, font_size);
    for (const auto& [words, position, is_below] : labels) add(words, position, is_below);
  }

  // Files count by their contents, which the caller adds.
  void put(const SceneOptions& options) {
    const auto& [inputs, up, hdri, hdri_rotation, colour, metallic, roughness, access, data,
                 animation, time, frames, frame_files, photo, figure, layout, equal_size,
                 shows_names, camera, stated_options] = options;
    add(figure, static_cast<int>(layout), equal_size, shows_names, camera);
    const auto& [kind, depth_map, inverts_depth, focal_length, depth_scale] = photo;
    add(kind ? static_cast<int>(*kind) : -1, inverts_depth, focal_length, depth_scale);
    for (const std::string& input : inputs) put(std::filesystem::path(input).filename().string());
    add(up, hdri_rotation, colour, metallic, roughness, data, animation, time);
    for (const Frame& frame : frames) put(frame);
  }

  void put(const Frame& frame) {
    put(net::digest_of(frame));
    if (frame.motion) put(*frame.motion);
  }

  void put(const CameraOptions& options) {
    const auto& [position, target, up, view_angle, azimuth, elevation, zoom, orthographic, focus,
                 depth, turntable, frames_outliers] = options;
    add(position, target, up, view_angle, azimuth, elevation, zoom, orthographic, focus, depth,
        turntable, frames_outliers);
  }

  void put(const CueOptions& options) {
    const auto& [methods, tasks, fps, rules, method_table, distances, seed, motion_frames,
                 interactive] = options;
    add(methods, tasks, fps, std::filesystem::path(rules).filename().string(), distances, seed,
        motion_frames, interactive);
  }

  void put(const BackdropOptions& options) {
    const auto& [bottom_colour, picture, picture_file, shows_environment, is_blurred] = options;
    add(bottom_colour, shows_environment, is_blurred);
    if (picture)
      add(picture->size(), digest_of({reinterpret_cast<const char*>(picture->pixels().data()),
                                      picture->pixels().size_bytes()}));
  }

  void put(const RenderOptions& options) {
    const auto& [anti_aliasing, background, lighting, exposure, tone_mapping, camera, cues, threads,
                 accelerations, renderer, double_frustum, backdrop] = options;
    const auto& [culling, reuse, levels_of_detail, sharing] = accelerations;
    add(anti_aliasing, background, static_cast<int>(lighting), exposure, tone_mapping, camera, cues,
        levels_of_detail, sharing, static_cast<int>(renderer), double_frustum, backdrop);
  }
};

}  // namespace

std::string identify_job(const RenderJob& job, const FileLog::Reads& inputs,
                         const std::vector<std::string>& methods) {
  JobText all;
  all.add(source_digest(), job.scene, job.display.model().definition, job.options, job.frames,
          job.all_frames, job.frame_rate, job.loop, job.fits_frames, methods);
  for (const auto& [path, state] : inputs) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) continue;
    all.add(path.filename().string(),
            within(path.string(), [&file = path] { return digest_of_file(file); }));
    // A file that has changed since it was loaded is not what the frames show.
    if (state_of(path) != state) all.add(std::random_device{}());
  }
  return digest_of(all.text);
}

}  // namespace epipole
