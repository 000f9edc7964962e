#include "ar/lights.h"
#include "ar/reports.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/geometry.h"
#include "epipole/image_file.h"
#include "io/outputs.h"

namespace epipole::ar {

Json to_json(const std::vector<MapLight>& lights) {
  Json list = Json::array();
  for (const auto& [to, energy, radius, is_dominant] : lights) {
    list.push_back({{"towards", {to.x, to.y, to.z}},
                    {"azimuth", glm::degrees(std::atan2(to.x, -to.z))},
                    {"elevation", glm::degrees(std::asin(std::clamp(to.y, -1.0, 1.0)))},
                    {"energy", {energy.r, energy.g, energy.b}},
                    {"radius", radius},
                    {"dominant", is_dominant}});
  }
  return {{"version", 1}, {"lights", list}};
}

std::vector<MapLight> run(const LightsJob& job, const Warn& warn) {
  check_option(job.count, 1, limits::active_lights, "the number of lights");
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
  if (!job.output.empty()) outputs.write(job.output, Naming::typed, to_json(lights).dump(2) + "\n");
  if (!job.picture.empty()) write_image(job.picture, picture_of(map, lights));
  return lights;
}

}  // namespace epipole::ar
