#include "jobs/inputs/up_choice.h"

#include <algorithm>

#include "base/address.h"
#include "base/fail.h"
#include "base/text.h"
#include "io/importers.h"
#include "io/media_file.h"
#include "platform/file.h"

namespace epipole {
namespace {

// These are log odds, as in UpEvidence. The first keeps y for a shape that is equal both ways.
constexpr double odds_to_turn = 0.25;
constexpr double odds_to_turn_obj = 4;
constexpr double strong_odds = 1.5;
constexpr double exporter_odds = 1;

bool names_an_obj(const std::string& input) { return extension_of(input) == ".obj"; }

bool lacks_convention(const std::string& input) {
  const std::string extension = extension_of(input);
  return !is_address(input) &&
         (extension == ".stl" || extension == ".ply" || extension == ".obj") &&
         !names_splats(input);
}

// Returns true if the header names a program that works with z up, and writes its files so.
bool is_from_z_up_program(const std::string& input) {
  const std::string head =
      lower_case(peek_file(input, 0, extension_of(input) == ".stl" ? 80 : 512));
  // Blender turns an OBJ to y up as it writes it.
  if (head.find("blender") != std::string::npos) return !names_an_obj(input);
  // "mesh-mesh" is FreeCAD's title, and "stlexp" is that of 3ds Max.
  return std::ranges::any_of(
      std::array{"openscad", "freecad", "mesh-mesh", "rhino", "sketchup", "autocad", "stlexp",
                 "tinkercad", "netfabb", "slic3r", "prusaslicer", "cloudcompare", "pdal"},
      [&](const char* name) { return head.find(name) != std::string::npos; });
}

}  // namespace

std::string stated_up_axis(const SceneOptions& options) {
  const std::vector<std::string> names{"y", "z", "x", "-y", "-z", "-x", "auto"};
  const std::string_view given =
      std::string_view(options.up).substr(options.up.starts_with('+') ? 1 : 0);
  const std::string& name = names[find_name("up axis", given, names)];
  if (name != "auto") return name;
  if (std::ranges::any_of(options.inputs, names_a_volume) ||
      std::ranges::any_of(options.inputs, names_lidar))
    return "z";
  return !options.inputs.empty() && std::ranges::all_of(options.inputs, names_a_table) ? "z" : "y";
}

bool judges_up_axis(const SceneOptions& options) {
  return lower_case(options.up) == "auto" && !options.inputs.empty() && options.frames.empty() &&
         std::ranges::all_of(options.inputs, lacks_convention);
}

UpChoice judge_up_axis(const std::vector<std::string>& inputs, const Shape& shape,
                       const CameraOptions& camera) {
  if (camera.up && camera.up->y > 0 && camera.up->x == 0 && camera.up->z == 0) return {};
  const UpEvidence evidence = weigh_up_axes(shape);
  const bool has_z_up_exporter =
      evidence.has_top && std::ranges::all_of(inputs, is_from_z_up_program);
  const double odds = evidence.log_odds + (has_z_up_exporter ? exporter_odds : 0);

  const bool has_obj = std::ranges::any_of(inputs, names_an_obj);
  // The axis sets the roll of a camera that has only a position, which a weak guess must not upset.
  const bool depends_on_axis = camera.position && !camera.up;
  const bool is_z = has_obj ? odds > odds_to_turn_obj && !evidence.is_slab
                            : odds > (depends_on_axis ? strong_odds : odds_to_turn);
  // An OBJ that follows its custom needs no remark.
  if (has_obj && odds < strong_odds) return {};
  const bool is_weak = (is_z ? odds : -odds) < strong_odds;
  const char* const axis = is_z ? "z" : "y";
  return {axis,
          is_weak ? fmt::format("{} is up, as a guess; if the model lies on its side, add --up {}",
                                axis, is_z ? "y" : "z")
                  : fmt::format("{} is up, judging by the shape", axis),
          is_weak && evidence.has_top};
}

}  // namespace epipole
