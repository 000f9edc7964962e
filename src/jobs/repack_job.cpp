#include <stb_image_resize.h>

#include <map>
#include <regex>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "base/parallel.h"
#include "display/packing/packer.h"
#include "epipole/image_file.h"
#include "io/image/photo.h"
#include "io/provenance.h"
#include "jobs/inputs/quilt_picture.h"
#include "jobs/outputs/output_writer.h"
#include "platform/file.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

// Gives the input's views, from left to right.
struct Row {
  std::size_t count = 0;
  double aspect = 1;
  std::function<Image(std::size_t)> view{};
};

Row row_of_folder(const std::string& folder, const DisplayModel& display, Outputs& outputs) {
  std::vector<std::string> files;
  for (const fs::path& path : files_in(folder)) {
    if (names_a_picture(path) && !path.filename().string().starts_with('.')) files.push_back(path);
  }
  if (files.size() < 2) fail("{}: a folder of views needs at least two pictures", folder);
  outputs.add_inputs(files);
  // Numbers in the names sort by their value, however they are padded.
  const auto key = [](const std::string& name) {
    const std::string padded = std::regex_replace(name, std::regex(R"(\d+)"), "000000000000$&");
    return std::regex_replace(padded, std::regex(R"(0*(\d{12}))"), "$1");
  };
  std::map<std::string, std::string> sorted;
  for (const std::string& file : files) sorted[key(fs::path(file).filename()) + file] = file;
  std::ranges::transform(sorted, files.begin(), [](const auto& entry) { return entry.second; });
  const std::string first_id = job_id_of(files[0]).value_or("");
  for (const std::string& file : files) {
    if (const std::string id = job_id_of(file).value_or("");
        !id.empty() && !first_id.empty() && id != first_id)
      fail("{} and {} were drawn by different jobs; remove the older views", files[0], file);
  }
  const glm::ivec2 size = read_photo(files[0]).image.size();
  // Views of a display's own size were made for it, though its pixels may not be square.
  return {files.size(), size == display.view_size ? display.aspect : 1.0 * size.x / size.y,
          [=](std::size_t i) {
            Image view = read_photo(files[i]).image;
            if (view.size() != size)
              fail("{} has {}x{} pixels, but {} has {}x{}", files[i], view.width(), view.height(),
                   files[0], size.x, size.y);
            return view;
          }};
}

Row row_of(const PackedPicture& quilt) {
  return {static_cast<std::size_t>(quilt.display.view_count()), quilt.display.aspect,
          [&quilt](std::size_t i) {
            const glm::ivec2 corner = std::get<TilePacking>(quilt.display.packing).corners[i];
            Image view(quilt.display.view_size);
            for (int y = 0; y < view.height(); ++y)
              std::copy_n(&quilt.picture.at(corner.x, corner.y + y), view.width(), view.row(y));
            return view;
          }};
}

// Fits a view to the display's views, with black bars if their shapes differ.
Image fitted_view(const Image& view, double aspect, const DisplayModel& display) {
  const double widening = aspect / display.aspect;
  const glm::ivec2 size = glm::max(
      glm::round(glm::dvec2(display.view_size) * glm::min(glm::dvec2(widening, 1 / widening), 1.0)),
      1.0);
  if (size == view.size() && size == display.view_size) return view;
  Image result(display.view_size);
  const glm::ivec2 corner = (display.view_size - size) / 2;
  if (stbir_resize_uint8_srgb(&view.row(0)->r, view.width(), view.height(), 0,
                              &result.at(corner.x, corner.y).r, size.x, size.y, 4 * result.width(),
                              4, 3, 0) == 0)
    throw std::bad_alloc();
  return result;
}

// Picks the input view for one of the display's views. A display with many views spreads them over
// the whole row. A pair or a wiggle takes the views at its own angles.
std::size_t source_of(std::size_t view, const DisplayModel& display, std::size_t count,
                      double cone) {
  const auto last = static_cast<double>(count - 1);
  const std::size_t views = display.slopes.size();
  if (views == 1) return count / 2;
  double part = static_cast<double>(view) / static_cast<double>(views - 1) - 0.5;
  if (views == 2 || display.wiggles)
    part *= std::clamp(2 * glm::degrees(std::atan(double{display.slopes.back()})) / cone,
                       std::min(1.01 / last, 1.0), 1.0);
  return static_cast<std::size_t>(std::lround((part + 0.5) * last));
}

std::vector<Image> packed(const Row& row, const RepackJob& job) {
  const DisplayModel& display = job.display.model();
  Packer packer(display);
  std::vector<Image> views(display.slopes.size());
  parallel_for(views.size(), [&](std::size_t i) {
    const std::size_t source = source_of(i, display, row.count, job.cone);
    views[i] =
        fitted_view(row.view(job.reverse ? row.count - 1 - source : source), row.aspect, display);
  });
  const int width = display.view_size.x;
  parallel_rows(display.view_size.y, [&](int y) {
    std::vector<Rgba8> pixels;
    for (const Image& view : views) pixels.insert(pixels.end(), view.row(y), view.row(y) + width);
    packer.take(
        {.view_count = display.view_count(), .y = y, .stride = width, .colour = pixels.data()});
  });
  return packer.finish();
}

}  // namespace

std::vector<std::string> run(const RepackJob& job, const Warn& warn) {
  const DisplayModel& display = job.display.model();
  check_option(job.cone, ranges::input_cone);
  if (display.rises.size() > 1 || display.volume ||
      std::holds_alternative<DepthPacking>(display.packing))
    fail<OptionError>("{} needs depth or views from above, which a row of views does not have",
                      display.name);
  std::error_code ignored;
  const bool is_folder = fs::is_directory(job.input, ignored);
  RenderJob writing;
  writing.display = job.display;
  writing.output = job.output;
  writing.frame_rate = wiggle_rate;
  const std::string name =
      is_folder ? fs::canonical(job.input).filename() : fs::path(job.input).stem();
  writing.scene.inputs = {
      std::regex_replace(name, std::regex(R"([_ -]qs\d.*)", std::regex::icase), "") + ".png"};
  OutputNames names(writing, OutputNames::Formats::videos);
  Outputs outputs(job.force);

  const bool has_lenses = std::holds_alternative<LenticularPacking>(display.packing);
  const PackedPicture quilt =
      is_folder ? PackedPicture{}
                : read_quilt(job.input, has_lenses ? std::optional(display.aspect) : std::nullopt);
  const Row row = is_folder ? row_of_folder(job.input, display, outputs) : row_of(quilt);
  names.claim(outputs, 1);
  if (job.cone != RepackJob{}.cone && display.slopes.size() != 2 && !display.wiggles)
    report(warn, "--input-cone is unused, as it picks only a stereo pair or a wiggle's views");
  if (2 * row.count <= display.slopes.size())
    report(warn, "its {} views are repeated to make {}, so motion will be in steps", row.count,
           display.slopes.size());
  const std::vector<Image> pictures = has_lenses && !is_folder && !job.reverse
                                          ? std::vector{repacked_for(display, quilt).picture}
                                          : packed(row, job);
  OutputWriter writer(writing, names, outputs, 1, false);
  writer.put(0, pictures);
  RenderReport written{.frame_count = 1};
  writer.finish(true, written);
  return written.outputs;
}

}  // namespace epipole
