#include <regex>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "epipole/image_file.h"
#include "io/image/photo.h"
#include "io/natural_order.h"
#include "io/provenance.h"
#include "jobs/inputs/quilt_picture.h"
#include "jobs/outputs/output_writer.h"
#include "jobs/outputs/page_display.h"
#include "jobs/view_packing.h"
#include "platform/file.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

ViewRowSource row_of_folder(const std::string& folder, const DisplayModel& display,
                            Outputs& outputs) {
  std::vector<std::string> files;
  for (const fs::path& path : files_in(folder)) {
    if (names_a_picture(path) && !path.filename().string().starts_with('.')) files.push_back(path);
  }
  if (files.size() < 2) fail("{}: a folder of views needs at least two pictures", folder);
  outputs.add_inputs(files);
  sort_naturally(files);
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

ViewRowSource row_of(const PackedPicture& quilt) {
  return {static_cast<std::size_t>(quilt.display.view_count()), quilt.display.aspect,
          [&quilt](std::size_t i) {
            const glm::ivec2 corner = std::get<TilePacking>(quilt.display.packing).corners[i];
            Image view(quilt.display.view_size);
            for (int y = 0; y < view.height(); ++y)
              std::copy_n(&quilt.picture.at(corner.x, corner.y + y), view.width(), view.row(y));
            return view;
          }};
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

  const bool has_lenses =
      !names.is_page() && std::holds_alternative<LenticularPacking>(display.packing);
  const PackedPicture quilt =
      is_folder ? PackedPicture{}
                : read_quilt(job.input, has_lenses ? std::optional(display.aspect) : std::nullopt);
  const ViewRowSource row = is_folder ? row_of_folder(job.input, display, outputs) : row_of(quilt);
  names.claim(outputs, 1);
  if (names.is_page()) {
    // A page takes the views as they are.
    const glm::ivec2 size = row.view(0).size();
    writing.display = Display("quilt", {{"grid", fmt::format("{}x1", row.count)},
                                        {"size", fmt::format("{}x{}", size.x, size.y)},
                                        {"aspect", fmt::format("{}", row.aspect)},
                                        {"separate", "true"}});
  }
  if (job.cone != RepackJob{}.cone && display.slopes.size() != 2 && !display.wiggles)
    report(warn, "--input-cone is unused, as it picks only a stereo pair or a wiggle's views");
  if (2 * row.count <= display.slopes.size())
    report(warn, "its {} views are repeated to make {}, so motion will be in steps", row.count,
           display.slopes.size());
  const std::vector<Image> pictures =
      has_lenses && !is_folder && !job.reverse
          ? std::vector{repacked_for(display, quilt).picture}
          : packed(row, writing.display.model(), job.cone, job.reverse);
  OutputWriter writer(writing, names, outputs, 1, false);
  writer.put(0, pictures);
  RenderReport written{.frame_count = 1};
  writer.finish(true, written);
  return written.outputs;
}

}  // namespace epipole
