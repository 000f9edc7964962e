#include "study/design/footage_conditions.h"

#include "base/text.h"
#include "jobs/inputs/up_choice.h"

namespace epipole::study {
namespace {

std::optional<double> maybe(Fields& fields, const std::string& key, double least, double most) {
  if (fields.find(key) == nullptr) return std::nullopt;
  return fields.number(key, {}, least, most);
}

// The names are those of the options of `ar composite`.
ar::CompositeJob read_composite(Fields& fields) {
  ar::CompositeJob job;
  job.scene.inputs = fields.files("model");
  if (job.scene.inputs.empty()) fail("'composite' needs a 'model'");
  if (fields.find("up") != nullptr) job.scene.up = fields.text("up");
  // Stimuli must not depend on a judgement that a later release may make otherwise.
  if (judges_up_axis(job.scene)) job.scene.up = stated_up_axis(job.scene);
  job.scene.hdri = fields.file("hdri");
  job.scene.hdri_rotation = static_cast<float>(fields.number("hdri_rotation", 0, -3600, 3600));
  std::error_code ignored;
  job.marker = fields.text("marker");
  if (std::filesystem::is_regular_file(fields.file("marker"), ignored))
    job.marker = fields.file("marker");
  job.camera = fields.file("camera");
  job.view_angle = maybe(fields, "view_angle", 1, 150);
  if (const Json* pose = fields.find("pose")) {
    for (const Json& number : *pose) {
      if (!number.is_number()) fail("'pose' must be a list of numbers");
      job.pose.push_back(number);
    }
  }
  job.locks_pose = fields.flag("lock_pose", true);
  job.paints_marker_out = fields.flag("hide_marker");

  job.placement.true_scale = fields.flag("true_scale");
  if (fields.find("size") != nullptr) job.placement.size = fields.length("size", 0);
  job.placement.position = {fields.number("x", 0, -100, 100), fields.number("y", 0, -100, 100), 0};
  // The turn is always set, or the model would face each viewpoint's camera and so seem to turn.
  job.placement.turn = fields.number("turn", 0, -3600, 3600);
  job.retouching = {.highlights = fields.flag("highlights", true),
                    .match = fields.file("match_colours"),
                    .removes_lighting = fields.flag("delight")};
  if (fields.find("triangles") != nullptr)
    job.retouching.triangles = fields.integer("triangles", {}, 1, limits::triangles);

  const ar::Lamp usual;
  const ar::Lamp lamp{fields.number("light_azimuth", usual.azimuth, -3600, 3600),
                      fields.number("light_elevation", usual.elevation, 1, 90),
                      fields.number("light_softness", usual.softness, 0, 60)};
  if (lamp != usual) job.lamp = lamp;
  job.lights = fields.integer("lights", job.lights, 1, limits::active_lights);
  job.reflections = fields.flag("reflections", true);
  job.shadows =
      static_cast<ar::Shadows>(fields.choice("shadows", {"baked", "live", "soft", "none"}));

  ar::Imitation& imitation = job.imitation;
  if (const std::string noise = lower_case(fields.text("noise")); noise == "false") {
    imitation.noise = "none";
  } else if (!noise.empty() && noise != "true") {
    imitation.noise = noise == "auto" || noise == "none" ? noise : fields.file("noise");
  }
  imitation.anti_aliasing = fields.integer("aa", imitation.anti_aliasing, 1, limits::anti_aliasing);
  imitation.blur = maybe(fields, "blur", 0, 30);
  imitation.exposure = fields.number("light_intensity", 1, 0, 1000);
  return job;
}

}  // namespace

void read_footage(Fields& fields, const Json* common, Kind kind, Condition& condition) {
  condition.real = fields.files("real");
  condition.virtual_views = fields.files("virtual");
  if (const Json* own = fields.find("composite")) {
    if (!condition.virtual_views.empty())
      fail("'virtual' names finished footage; give either that or 'composite'");
    within("composite", [&] {
      Fields switches(common == nullptr ? Json::object() : *common, fields.folder());
      if (!own->is_object()) fail("expected an object in braces, found {}", own->type_name());
      switches.add(*own);
      condition.virtual_views = switches.files("footage");
      if (condition.virtual_views.empty())
        fail("'footage' is missing: the empty scene, from each viewpoint");
      condition.composite = read_composite(switches);
      switches.check_all_read();
    });
  }
  const std::size_t real = condition.real.size();
  const std::size_t made = condition.virtual_views.size();
  check_limit(std::max(real, made), 20, "viewpoints");
  if (kind == Kind::real_or_virtual && (real == 0) == (made == 0))
    fail("give exactly one of 'real', 'virtual' and 'composite'");
  if (kind == Kind::side_by_side && (real == 0 || real != made))
    fail("a pair needs 'real', and 'virtual' or 'composite', with as many viewpoints each");
}

}  // namespace epipole::study
