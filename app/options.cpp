#include "options.h"

#include <utility>

#include "base/colour.h"
#include "option_group.h"

namespace epipole::app {
namespace {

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
  group.text("--distances", "NEAR,FAR", "Metres from the viewer, in place of the display's",
             [&](const std::string& pair) {
               const auto pieces = split(pair, ",");
               if (pieces.size() != 2 || !parse_number(pieces[0]) || !parse_number(pieces[1]))
                 fail<OptionError>("'{}' should read like 5,40", pair);
               cues.distances = {*parse_number(pieces[0]), *parse_number(pieces[1])};
             });
  group.number<int>("--seed", "N", "For --cues random and random-within-budget", cues.seed);
}

}  // namespace

void add_scene_options(CLI::App& command, SceneOptions& scene) {
  command
      .add_option(
          "INPUT", scene.inputs,
          "glTF, GLB, OBJ, PLY, STL, FBX, demo:shapes, demo:terrain, an .eprec or tcp://HOST:PORT")
      ->type_name("");
  Group group(command, "Scene");
  group.text("--up", "AXIS", "The model's upward axis: y (default), z, x, -y, -z or -x",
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

}  // namespace epipole::app
