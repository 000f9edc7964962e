#include "options/options.h"

#include <utility>

#include "base/colour.h"
#include "options/option_group.h"

namespace epipole::app {
namespace {

void add_camera_options(CLI::App& command, CameraOptions& camera) {
  Group group(command, "Camera (fitted to the model and the display unless given)");
  group.number<double>("--camera-azimuth-angle", "DEGREES", "Move round to the right",
                       camera.azimuth);
  group.number<double>("--camera-elevation-angle", "DEGREES", "Move upwards", camera.elevation);
  group.number<double>("--camera-zoom-factor", "FACTOR", "Above 1 enlarges", camera.zoom);
  group.number<double>("--camera-view-angle", "DEGREES", "From bottom to top", camera.view_angle);
  group.vector("--camera-position", "In the model's coordinates", camera.position);
  group.vector("--camera-focal-point", "The picture's middle, on the focal plane", camera.target);
  group.vector("--camera-view-up", "The direction that is up in the picture", camera.up);
  group.flag("--camera-orthographic", "No perspective", [&] { camera.orthographic = true; });
  group.flag("--frame-outliers", "Also make room for a few points or faces far from the rest",
             [&] { camera.frames_outliers = true; });
  group.number<double>("--focus", "0..1",
                       "The focal plane, from the nearest to the farthest surface", camera.focus);
  group.number<double>("--depth", "FACTOR", "1 is the display's true depth, and 0 is flat",
                       camera.depth);
}

void add_picture_options(CLI::App& command, RenderOptions& options) {
  Group group(command, "Picture");
  group.number<int>("--aa", "N", "Edges as smooth as with N x N samples (default 2; 1 is off)",
                    options.anti_aliasing);
  group.text("--background", "COLOUR", "A name, #202020, 0.1,0.1,0.1 or transparent",
             [&](const std::string& colour) { options.background = parse_colour(colour); });
  group.text("--lighting", "MODE", "auto (default), studio, or scene for the model's own alone",
             [&](const std::string& mode) {
               options.lighting =
                   static_cast<Lighting>(find_name("mode", mode, {"auto", "studio", "scene"}));
             });
  group.number<float>("--light-intensity", "FACTOR", "Multiplies all light", options.exposure);
  group.flag("--no-tone-mapping", "Clip bright light", [&] { options.tone_mapping = false; });
  group.text(
      "--renderer", "cpu|gpu", "The default is cpu, but gpu in view on graphics hardware",
      [&](const std::string& name) {
        options.renderer = static_cast<RendererKind>(find_name("renderer", name, {"cpu", "gpu"}));
      });
  group.flag("--double-frustum", "On the GPU, draw hogels one by one, not as oblique slices",
             [&] { options.double_frustum = true; });
  group.number<int>("--threads", "N", "The most threads to draw with", options.threads);
}

void add_speed_options(CLI::App& command, Accelerations& speed) {
  Group group(command, "Accelerations");
  group.flag("--lod", "Simplify meshes by a fraction of a pixel (the default with --fps)",
             [&] { speed.levels_of_detail = true; });
  group.flag("--no-lod", "Never simplify", [&] { speed.levels_of_detail = false; });
  group.flag("--no-culling", "Also process what no view sees", [&] { speed.culling = false; });
  group.flag("--no-reuse", "Draw every frame whole", [&] { speed.reuse = false; });
  group.flag("--no-sharing", "Shade each view by itself; slower, from 16 views on",
             [&] { speed.sharing = false; });
}

void add_data_options(CLI::App& command, DataOptions& data) {
  Group group(command, "Points");
  group.text("--columns", "X,Y,Z", "A table's coordinates, by name or by number from 1",
             [&](const std::string& list) {
               const auto names = split(list, ",");
               data.columns.assign(names.begin(), names.end());
             });
  group.text("--color-by,--colour-by", "COLUMN", "Of numbers or of categories; or none",
             [&](const std::string& name) { data.colour_by = name; });
  group.text("--colormap,--colour-map", "NAME",
             "viridis (default), magma, plasma, cividis or coolwarm",
             [&](const std::string& name) { data.colour_map = name; });
  group.pair("--color-range,--colour-range", "LOW,HIGH", "The values at the map's ends",
             data.colour_range);
  group.number<double>("--point-radius", "LENGTH",
                       "In the data's units (default: by their spacing)", data.radius);
}

void add_cue_options(CLI::App& command, CueOptions& cues) {
  Group group(command, "Depth cues");
  group.texts("--cues", "LIST",
              "auto (default), none, all, or methods such as shadow,fog=0.5,-texture",
              [&cues, first = std::make_shared<bool>(true)](const std::string& list) {
                cues.methods = std::exchange(*first, false) ? list : cues.methods + "," + list;
              });
  group.texts("--task", "NAME[=WEIGHT]",
              "positions, reaching, shape, paths, points, up or presence",
              [&](const std::string& list) {
                for (const std::string_view task : split(list, ",")) {
                  const auto pieces = split(task, "=");
                  const auto weight = pieces.size() == 1 ? 1 : parse_number(pieces[1]);
                  if (!weight || pieces.size() > 2)
                    fail<OptionError>("'{}' should read like shape=0.5", task);
                  cues.tasks[lower_case(pieces[0])] = *weight;
                }
              });
  group.text("--fps", "N", "The drawing speed that automatic choices must keep",
             [&](const std::string& rate) {
               cues.fps = parse_number(rate).value_or(0);
               if (cues.fps <= 0) fail<OptionError>("'{}' is not a positive number", rate);
             });
  group.text("--rules", "NAME|FILE", "default, thesis or an FCL file",
             [&](const std::string& rules) { cues.rules = rules; });
  group.text("--method-table", "FILE", "JSON that changes what each method gives",
             [&](const std::string& file) { cues.method_table = file; });
  group.pair("--distances", "NEAR,FAR", "Metres from the viewer, in place of the display's",
             cues.distances);
  group.number<int>("--seed", "N", "For --cues random and random-within-budget", cues.seed);
}

}  // namespace

void add_force_option(CLI::App& command, bool& force) {
  command.add_flag("--force", force,
                   "Let a default or numbered name replace a file that Epipole did not write");
}

void add_output_option(CLI::App& command, std::string& output, bool& force,
                       const std::string& help) {
  const auto take = [&](const std::string& name) {
    output = name;
    force = true;
  };
  command.add_option_function<std::string>("-o,--output", take, help)->type_name("FILE");
  add_force_option(command, force);
}

void add_display_options(CLI::App& command, DisplayChoice& display) {
  Group group(command, "Display");
  group.text("--display", "NAME|FILE",
             "A preset from 'epipole displays', a display file, or a panel's visual.json",
             [&](const std::string& name) { display.name = name; });
  group.text("--size", "WxH", "One view's pixels, or one hogel's rays",
             [&](const std::string& size) { display.settings["size"] = size; });
  group.text("--grid", "CxR", "Columns and rows of views, or of hogels",
             [&](const std::string& grid) { display.settings["grid"] = grid; });
  group.text("--region", "WxH+X+Y", "Only this part of the picture, in pixels from the top left",
             [&](const std::string& region) { display.settings["region"] = region; });
  group.flag("--separate-views", "Write each view to a file of its own",
             [&] { display.settings["separate"] = "true"; });
  group.fields("--set", "Any other field of the display, such as cone=35", display.settings);
}

void add_scene_options(CLI::App& command, SceneOptions& scene) {
  command
      .add_option("INPUT", scene.inputs,
                  "glTF, GLB, OBJ, PLY, STL, FBX, CSV, TSV, XYZ, PDB, mmCIF, demo:shapes, "
                  "demo:terrain, an .eprec or tcp://HOST:PORT")
      ->type_name("");
  Group group(command, "Scene");
  group.text("--up", "AXIS",
             "The model's upward axis: y (default), z (default for tables), x, -y, -z or -x",
             [&](const std::string& axis) { scene.up = axis; });
  group.text("--hdri", "FILE", "Light the scene by a latitude-longitude HDR or EXR map",
             [&](const std::string& file) { scene.hdri = file; });
  group.number<float>("--hdri-rotation", "DEGREES", "Turn that map", scene.hdri_rotation);
  group.text("--color,--colour", "COLOUR", "Replace the materials' base colour",
             [&](const std::string& colour) {
               if (parse_colour(colour).a == 0)
                 fail<OptionError>("only the background can be transparent");
               scene.colour = parse_colour(colour);
             });
  group.number<float>("--metallic", "0..1", "Replace their metallic factor", scene.metallic);
  group.number<float>("--roughness", "0..1", "Replace their roughness", scene.roughness);
  group.number<float>("--crease-angle", "DEGREES",
                      "Smooth anew, but keep folds sharper than this; 0 is faceted",
                      scene.data.crease_angle);
  group.text("--animation", "NAME|N", "The one to play (default: the first); all, or none",
             [&](const std::string& name) { scene.animation = name; });
  group.number<double>("--time", "SECONDS", "Into the animation", scene.time);
  add_data_options(command, scene.data);
}

void add_access_options(CLI::App& command, Access& access) {
  Group group(command, "From a host");
  group.text("--key", "FILE", "This display's .secret file",
             [&](const std::string& file) { access.key = file; });
  group.text("--host-key", "FILE", "The host's .public file",
             [&](const std::string& file) { access.host_key = file; });
  group.number<double>("--timeout", "SECONDS",
                       "Without an answer (default 10 at first, 60 later; 0 is for ever)",
                       access.timeout);
}

void add_shared_options(CLI::App& command, SceneOptions& scene, DisplayChoice& display,
                        RenderOptions& options) {
  add_display_options(command, display);
  add_scene_options(command, scene);
  add_cue_options(command, options.cues);
  add_camera_options(command, options.camera);
  add_picture_options(command, options);
  add_speed_options(command, options.accelerations);
  add_access_options(command, scene.access);
}

void add_advice_options(CLI::App& command, AdviceJob& job, DisplayChoice& display) {
  CueOptions& cues = job.options.cues;
  cues.choose_basics = true;
  command.add_option("-o,--output", job.report, "Also write an HTML report")->type_name("FILE");
  command.add_option("--frames", cues.motion_frames, "The picture moves over this many frames")
      ->type_name("N");
  command.add_flag("--turntable", job.options.camera.turntable, "The scene turns");
  command.add_flag("--interactive", cues.interactive, "A user steers the picture");
  add_shared_options(command, job.scene, display, job.options);
}

void warn_of_repeats(const CLI::App& command, const Warn& warn) {
  for (const CLI::App* chosen : command.get_subcommands()) warn_of_repeats(*chosen, warn);
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (name != "--set" && option->get_multi_option_policy() != CLI::MultiOptionPolicy::TakeLast)
      continue;
    // By the field for --set, and otherwise under one key.
    std::map<std::string, std::string> latest;
    for (const std::string& value : option->results()) {
      std::string& before = latest[name == "--set" ? value.substr(0, value.find('=')) : ""];
      if (!before.empty() && before != value)
        report(warn, "{0} {1} is unused, as {0} {2} comes after it", name, before, value);
      before = value;
    }
  }
  const auto is_given = [&](const char* name) {
    const CLI::Option* const option = command.get_option_no_throw(name);
    return option != nullptr && option->count() > 0;
  };
  if (is_given("--lod") && is_given("--no-lod")) report(warn, "--lod is unused beside --no-lod");
}

std::string explain(const CLI::App& command, const CLI::ParseError& error) {
  if (const auto chosen = command.get_subcommands(); !chosen.empty())
    return explain(*chosen.front(), error);
  const auto extras = command.remaining();
  if (extras.empty()) return fmt::format("{} (see --help)", error.what());
  const std::string word = extras.front().substr(0, extras.front().find('='));
  std::vector<std::string> known;
  if (!word.starts_with('-')) {
    for (const CLI::App* other : command.get_subcommands({})) known.push_back(other->get_name());
    return known.empty() ? error.what() : unknown_name("command", word, known);
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const std::string message = unknown_name("option", word, known);
  return message.substr(0, message.rfind(" (known: ")) + " (see --help)";
}

}  // namespace epipole::app
