#include "ar/capture/lights.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/json.h"
#include "base/option_ranges.h"
#include "epipole/image_file.h"
#include "io/outputs.h"
#include "platform/file.h"

namespace epipole::ar {

std::string as_json(const std::vector<MapLight>& lights) {
  Json list = Json::array();
  for (const auto& [to, energy, radius, is_dominant] : lights) {
    list.push_back({{"towards", {to.x, to.y, to.z}},
                    {"azimuth", glm::degrees(std::atan2(to.x, -to.z))},
                    {"elevation", glm::degrees(std::asin(std::clamp(to.y, -1.0, 1.0)))},
                    {"energy", {energy.r, energy.g, energy.b}},
                    {"radius", radius},
                    {"dominant", is_dominant}});
  }
  return Json{{"version", 1}, {"lights", list}}.dump(2) + "\n";
}

LightsJob with_default_names(LightsJob job, bool force) {
  using std::filesystem::path;
  Outputs outputs(force);
  outputs.add_inputs({job.map});
  if (job.output.empty())
    job.output = outputs.free_name(path(job.map).stem().string() + "_lights", ".json");
  if (job.picture.empty())
    job.picture = outputs.free_name(path(job.output).replace_extension(), ".png");
  return job;
}

std::vector<MapLight> run(const LightsJob& job, const Warn& warn) {
  check_option(job.count, ranges::lights);
  if (!job.output.empty() && extension_of(job.output) != ".json")
    fail<OptionError>("{}: the lights' name must end in .json", job.output);
  if (!job.picture.empty()) image_format_of(job.picture);
  Outputs outputs;
  outputs.add_inputs({job.map});
  for (const std::string& output : {job.output, job.picture}) {
    if (!output.empty()) outputs.claim(output, Naming::typed);
  }
  const HdrImage map = read_map(job.map, warn);
  std::vector<MapLight> lights = extract_lights(map, job.count);
  if (std::ssize(lights) < job.count)
    report(warn, "the map has texels for only {} lights", lights.size());
  if (!job.output.empty()) outputs.write(job.output, Naming::typed, as_json(lights));
  if (!job.picture.empty()) write_image(job.picture, picture_of(map, lights));
  return lights;
}

}  // namespace epipole::ar
