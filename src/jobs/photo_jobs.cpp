#include "jobs/photo_jobs.h"

#include <set>

#include "base/fail.h"
#include "display/display_model.h"
#include "io/image/photo.h"
#include "io/media_file.h"
#include "io/natural_order.h"
#include "io/provenance.h"
#include "io/video/video_writer.h"
#include "jobs/inputs/photo_scene.h"
#include "jobs/outputs/output_writer.h"
#include "jobs/outputs/page_display.h"

namespace epipole {
namespace {

/// Says where the results of a folder go.
struct Destination {
  std::filesystem::path folder;
  /// It is empty if each file gets its usual one.
  std::string extension;
};

Destination destination_of(const std::string& output) {
  const std::filesystem::path path = output;
  if (std::error_code ignored; !path.has_filename() || std::filesystem::is_directory(path, ignored))
    return {path, ""};
  if (!path.filename().string().starts_with('.') || path.has_extension())
    fail<OptionError>(
        "{}: a folder gives many files, so name a folder, an extension or both, as in -o out/.jpg",
        output);
  return {path.parent_path(), path.filename()};
}

std::vector<std::string> photos_in(const std::string& folder) {
  std::vector<std::string> files;
  for (const std::filesystem::path& path : files_in(folder)) {
    if (names_a_photo(path) && !path.filename().string().starts_with('.')) files.push_back(path);
  }
  sort_naturally(files);
  // The results of an earlier run may lie among the photos.
  std::erase_if(files, [](const std::string& file) {
    const PhotoHints hints = hints_in_name(file);
    return !hints.is_rgbd && !hints.is_pair && is_own_file(file);
  });
  if (files.empty()) fail("{}: this folder holds no photos or clips", folder);
  return files;
}

std::string ending_for(const std::string& file, const Destination& destination,
                       const Display& display) {
  const char* const usual = names_a_video(file)       ? ".mp4"
                            : display.model().wiggles ? ".gif"
                                                      : ".png";
  const std::string extension = destination.extension.empty() ? usual : destination.extension;
  return (names_a_page(extension) ? "" : display.name_suffix()) + extension;
}

}  // namespace

bool names_a_folder(const SceneOptions& scene) {
  std::error_code ignored;
  return scene.inputs.size() == 1 && std::filesystem::is_directory(scene.inputs[0], ignored) &&
         !names_a_medium(scene.inputs[0]);
}

RenderReport convert_folder(const RenderJob& job, const Warn& warn) {
  if (!job.scene.photo.depth_map.empty())
    fail<OptionError>("--depth-map belongs to one photo, and not to a folder");
  const std::vector<std::string> files = photos_in(job.scene.inputs[0]);
  const bool writes = job.output != "none";
  const Destination destination = writes ? destination_of(job.output) : Destination{};

  RenderReport all;
  Outputs outputs(job.force);
  outputs.add_inputs(files);
  if (writes) outputs.check_folder(destination.folder / "a");
  if (job.on_progress) job.on_progress(0, files.size());
  std::set<std::string> taken;
  std::size_t failures = 0;
  for (const std::string& file : files) {
    all.is_complete = !stopped(job.should_stop);
    if (!all.is_complete) break;
    RenderJob own = job;
    own.scene.inputs = {file};
    own.on_progress = {};
    const std::string ending = ending_for(file, destination, job.display);
    // A phone gives a photo and its clip one stem.
    std::string stem = destination.folder / stem_of(own.scene);
    while (writes && !taken.insert(outputs.free_name(stem, ending)).second) stem += "_2";
    if (writes) own.output = literal_pattern(outputs.free_name(stem, ending));
    try {
      if (job.frames == 1) choose_frames(own);
      const RenderReport one = run(own, warn);
      all.outputs.insert(all.outputs.end(), one.outputs.begin(), one.outputs.end());
      all.inputs.insert(all.inputs.end(), one.inputs.begin(), one.inputs.end());
      all.frame_count += one.frame_count;
    } catch (const Error& error) {
      ++failures;
      const bool is_named = std::string_view(error.what()).starts_with(file);
      report(warn, "{}{}", is_named ? "" : file + ": ", error.what());
    }
    if (job.on_progress) job.on_progress(&file - files.data() + 1, files.size());
  }
  if (failures > 0)
    fail("{} of the folder's {} files could not be converted; the others are done", failures,
         files.size());
  return all;
}

}  // namespace epipole
