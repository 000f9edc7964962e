#include "present/command_line.h"

#include <fmt/ranges.h>

#include "base/colour.h"
#include "display/display_model.h"

namespace epipole::present {
namespace {

std::string quoted(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,.:/@";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string result = "'";
  for (const char letter : word)
    result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return result + "'";
}

template <class Value>
std::string text_of(const Value& value) {
  return fmt::format("{}", value);
}
std::string text_of(const std::filesystem::path& path) { return path.string(); }
std::string text_of(const glm::dvec2& v) { return fmt::format("{},{}", v.x, v.y); }
std::string text_of(const glm::dvec3& v) { return fmt::format("{},{},{}", v.x, v.y, v.z); }

std::string text_of(const glm::vec3& linear) {
  const Rgba8 bytes = SrgbTables::get().encode(linear);
  std::string hex = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
  if (glm::vec3(parse_colour(hex)) == linear) return hex;
  return fmt::format("{:.6g},{:.6g},{:.6g}", srgb_from_linear(linear.r), srgb_from_linear(linear.g),
                     srgb_from_linear(linear.b));
}
std::string text_of(const glm::vec4& linear) {
  return linear.a == 0 ? "transparent" : text_of(glm::vec3(linear));
}
template <class Value>
std::string text_of(const std::optional<Value>& value) {
  return text_of(*value);
}

class Line {
 public:
  void word(const std::string& text) { text_ += " " + quoted(text); }
  void flag(const char* name, bool is_set) {
    if (is_set) word(name);
  }
  template <class Value>
  void option(const std::string& name, const Value& value, const Value& usual = {}) {
    if (value == usual) return;
    // A value that begins with a dash could be taken for an option.
    const std::string text = text_of(value);
    text_ += " " + name + (text.starts_with('-') ? "=" : " ") + quoted(text);
  }
  /// The first of `names` is the default.
  template <class Enumeration>
  void choice(const char* name, Enumeration value, const std::vector<std::string>& names) {
    option(name, names[static_cast<std::size_t>(value)], names.front());
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_ = "epipole view";
};

void add(Line& line, const SceneOptions& scene) {
  for (const std::string& input : scene.inputs)
    line.word(input.starts_with('-') ? "./" + input : input);
  line.option("--up", scene.up, SceneOptions{}.up);
  line.option("--hdri", scene.hdri);
  line.option("--hdri-rotation", scene.hdri_rotation);
  line.option("--colour", scene.colour);
  line.option("--metallic", scene.metallic);
  line.option("--roughness", scene.roughness);
  line.option("--crease-angle", scene.data.crease_angle);
  line.option("--animation", scene.animation);
  line.option("--time", scene.time);
  line.option("--columns", fmt::format("{}", fmt::join(scene.data.columns, ",")));
  line.option("--colour-by", scene.data.colour_by);
  line.option("--colour-map", scene.data.colour_map, DataOptions{}.colour_map);
  if (const auto range = scene.data.colour_range)
    line.option("--colour-range", fmt::format("{},{}", range->x, range->y));
  line.option("--point-radius", scene.data.radius);
  line.option("--key", scene.access.key);
  line.option("--host-key", scene.access.host_key);
  line.option("--timeout", scene.access.timeout);
}

void add(Line& line, const CueOptions& cues) {
  const CueOptions usual;
  line.option("--cues", cues.methods, usual.methods);
  std::vector<std::string> tasks;
  for (const auto& [name, weight] : cues.tasks) {
    if (weight > 0) tasks.push_back(fmt::format("{}={}", name, weight));
  }
  // With no task named at all, the scene would choose one.
  if (tasks.empty() && !cues.tasks.empty()) tasks = {cues.tasks.begin()->first + "=0"};
  line.option("--task", fmt::format("{}", fmt::join(tasks, ",")));
  line.option("--fps", cues.fps);
  line.option("--rules", cues.rules, usual.rules);
  line.option("--method-table", cues.method_table);
  line.option("--distances", cues.distances);
  line.option("--seed", cues.seed);
}

void add(Line& line, const CameraOptions& camera) {
  line.option("--camera-position", camera.position);
  line.option("--camera-focal-point", camera.target);
  line.option("--camera-view-up", camera.up);
  line.option("--camera-view-angle", camera.view_angle);
  line.option("--camera-azimuth-angle", camera.azimuth);
  line.option("--camera-elevation-angle", camera.elevation);
  line.option("--camera-zoom-factor", camera.zoom, 1.0);
  line.flag("--camera-orthographic", camera.orthographic);
  line.option("--focus", camera.focus);
  line.option("--depth", camera.depth);
  line.flag("--frame-outliers", camera.frames_outliers);
  line.flag("--turntable", camera.turntable);
}

void add(Line& line, const RenderOptions& options) {
  const RenderOptions usual;
  add(line, options.cues);
  add(line, options.camera);
  line.option("--aa", options.anti_aliasing, usual.anti_aliasing);
  line.option("--background", options.background, usual.background);
  line.choice("--lighting", options.lighting, {"auto", "studio", "scene"});
  line.option("--light-intensity", options.exposure, usual.exposure);
  line.flag("--no-tone-mapping", !options.tone_mapping);
  line.flag("--double-frustum", options.double_frustum);
  line.option("--threads", options.threads);
  const Accelerations& speed = options.accelerations;
  if (speed.levels_of_detail) line.word(*speed.levels_of_detail ? "--lod" : "--no-lod");
  line.flag("--no-culling", !speed.culling);
  line.flag("--no-reuse", !speed.reuse);
  line.flag("--no-sharing", !speed.sharing);
}

void add(Line& line, const WindowOptions& window) {
  line.flag("--fullscreen", window.full_screen);
  line.option("--screen", window.screen);
  line.flag("--test-picture", window.test_picture);
  line.flag("--simulate", window.simulates);
  line.flag("--no-coarsening", !window.coarsens);
  if (window.face.follows) line.option("--face", window.face.video);
  line.choice("--face-tracker", window.face.tracker, {"cascade", "colour"});
  line.choice("--face-mode", window.face.use, {"window", "offset"});
}

}  // namespace

std::string command_line_of(const ViewJob& job) {
  Line line;
  add(line, job.scene);
  line.option<std::string>("--display", job.display.model().name, "monitor");
  for (const auto& [field, value] : job.display.model().settings) {
    const bool has_own_option = field == "size" || field == "grid" || field == "region";
    line.option(has_own_option ? "--" + field : "--set",
                has_own_option ? value : fmt::format("{}={}", field, value));
  }
  add(line, job.options);
  if (job.renderer)
    line.option<std::string>("--renderer", job.renderer == RendererKind::gpu ? "gpu" : "cpu");
  line.flag("--watch", job.watch);
  add(line, job.window);
  return line.text();
}

}  // namespace epipole::present
