#include "options/shared_options.h"

#include <utility>

#include <cctype>
#include "base/colour.h"
#include "cues/names.h"
#include "display/mounted_panel.h"
#include "epipole/image_file.h"
#include "platform/file.h"
#include "scene/model/colour_maps.h"
#include "scene/model/transfer_functions.h"

namespace epipole {
namespace {

void add_camera_options(OptionTable& table, RenderOptions& options) {
  OptionGroup group(table, "Camera (fitted to the model and the display unless given)");
  group.number("--camera-azimuth-angle", "DEGREES", "Move the camera round to the right",
               MEMBER(options.camera.azimuth), &ranges::azimuth);
  group.number("--camera-elevation-angle", "DEGREES", "Move the camera upwards",
               MEMBER(options.camera.elevation), &ranges::elevation);
  group.number("--camera-zoom-factor", "FACTOR", "The zoom; above 1 enlarges the scene",
               MEMBER(options.camera.zoom), &ranges::zoom);
  group.number("--camera-view-angle", "DEGREES",
               "The view angle from the picture's bottom to its top",
               MEMBER(options.camera.view_angle), &ranges::view_angle);
  group.numbers("--camera-position", "X,Y,Z", "The camera's position, in the model's coordinates",
                MEMBER(options.camera.position));
  group.numbers("--camera-focal-point", "X,Y,Z", "The picture's middle, on the focal plane",
                MEMBER(options.camera.target));
  group.numbers("--camera-view-up", "X,Y,Z", "The direction that is up in the picture",
                MEMBER(options.camera.up));
  group.flag("--camera-orthographic", "Draw without perspective",
             MEMBER(options.camera.orthographic));
  group.flag("--frame-outliers", "Also make room for a few points or faces far from the rest",
             MEMBER(options.camera.frames_outliers));
  group.number("--focus", "0..1", "The focal plane, from the nearest to the farthest surface",
               MEMBER(options.camera.focus), &ranges::focus);
  group.number("--depth", "FACTOR",
               "The amount of depth: 1 is the display's true depth, and 0 is flat",
               MEMBER(options.camera.depth), &ranges::depth);
}

void set_background(const std::string& text, RenderOptions& options) {
  BackdropOptions& backdrop = options.backdrop;
  backdrop = {.shows_environment = backdrop.shows_environment, .is_blurred = backdrop.is_blurred};
  // A colour's last dot is followed by digits.
  const std::string extension = extension_of(text);
  if (extension == ".hdr")
    fail<OptionError>("an environment map is shown with --hdri FILE --hdri-skybox");
  if (extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0) {
    backdrop.picture = std::make_shared<Image>(read_image(text));
    backdrop.picture_file = text;
    options.background = RenderOptions{}.background;
    return;
  }
  const auto ends = split(text, ":");
  if (ends.size() > 2) fail<OptionError>("a gradient has two colours, as in white:silver");
  options.background = parse_colour(ends.size() == 2 ? ends[0] : text);
  if (ends.size() < 2) return;
  if (options.background.a == 0 || parse_colour(ends[1]).a == 0)
    fail<OptionError>("a gradient cannot be transparent");
  backdrop.bottom_colour = parse_colour(ends[1]);
}

std::string background_text(const RenderOptions& options) {
  const BackdropOptions& backdrop = options.backdrop;
  if (!backdrop.picture_file.empty()) return backdrop.picture_file;
  return colour_text(options.background) +
         (backdrop.bottom_colour ? ":" + colour_text({*backdrop.bottom_colour, 1}) : "");
}

void add_picture_options(OptionTable& table, RenderOptions& options,
                         std::optional<RendererKind>* renderer) {
  OptionGroup group(table, "Picture");
  group.number("--aa", "N", "Edges as smooth as with N x N samples (default 2; 1 is off)",
               MEMBER(options.anti_aliasing), &ranges::anti_aliasing);
  group.add(
      "--background", OptionType::colour, "COLOUR|FILE",
      "A colour (a name, #202020, 0.1,0.1,0.1 or transparent), a gradient as TOP:BOTTOM, or a "
      "picture",
      "options.background", [&](const std::string& text) { set_background(text, options); },
      [&] { return Texts{background_text(options)}; });
  group.flag("--hdri-skybox", "Show the environment behind the scene",
             MEMBER(options.backdrop.shows_environment));
  group.flag("--blur-background", "Blur the environment or the picture behind the scene",
             MEMBER(options.backdrop.is_blurred));
  group.choice("--lighting", "MODE",
               "The lighting: auto (default), studio, or scene for the model's own alone",
               MEMBER(options.lighting), "mode", {"auto", "studio", "scene"});
  group.number("--exposure,--light-intensity", "FACTOR", "Multiply all light by this factor",
               MEMBER(options.exposure), &ranges::exposure);
  group.flag("--no-tone-mapping", "Clip bright light in place of tone mapping it",
             MEMBER(options.tone_mapping));
  const auto add_renderer = [&](auto member) {
    group.choice("--renderer", "cpu|gpu",
                 "The renderer (default: cpu, but gpu for 'view' on graphics hardware)", member,
                 "renderer", {"cpu", "gpu"});
  };
  renderer != nullptr ? add_renderer(Member{"renderer", *renderer})
                      : add_renderer(MEMBER(options.renderer));
  group.flag("--double-frustum", "On the GPU, draw hogels one by one, not as oblique slices",
             MEMBER(options.double_frustum));
  group.number("--threads", "N", "The most threads to draw with", MEMBER(options.threads),
               &ranges::threads);
}

void add_speed_options(OptionTable& table, RenderOptions& options) {
  OptionGroup group(table, "Accelerations");
  group.flag("--lod,--no-lod", "Simplify meshes by a fraction of a pixel (the default with --fps)",
             MEMBER(options.accelerations.levels_of_detail));
  group.flag("--no-culling", "Also process what no view sees",
             MEMBER(options.accelerations.culling));
  group.flag("--no-reuse", "Draw every frame whole", MEMBER(options.accelerations.reuse));
  group.flag("--no-sharing", "Shade each view by itself; slower, from 16 views on",
             MEMBER(options.accelerations.sharing));
}

void add_data_options(OptionTable& table, SceneOptions& scene) {
  OptionGroup group(table, "Points");
  group.words("--columns", "X,Y,Z", "A table's coordinates, by name or by number from 1",
              MEMBER(scene.data.columns));
  group.text("--color-by,--colour-by", "COLUMN",
             "The column or field that colours the points; a molecule's chain, structure, element "
             "or b-factor; or none",
             MEMBER(scene.data.colour_by));
  group
      .text("--colormap,--colour-map", "NAME",
            "The colour map: viridis (default), magma, plasma, cividis or coolwarm",
            MEMBER(scene.data.colour_map))
      .choices = colour_map_names;
  group.numbers("--color-range,--colour-range", "LOW,HIGH", "The values at the colour map's ends",
                MEMBER(scene.data.colour_range));
  group.words("--categories", "A,B,...", "The categories that get the first colours, in order",
              MEMBER(scene.data.categories));
  group.number("--point-radius", "LENGTH",
               "The points' radius, in the data's units (default: by their spacing)",
               MEMBER(scene.data.radius), &ranges::point_radius);
  group
      .words("--log", "x,y,z,color", "The scales that are logarithmic",
             MEMBER(scene.data.logarithmic))
      .choices = OptionGroup::one_of({"x", "y", "z", "color"});
  group.choice(
      "--plot-shape", "MODE",
      "true keeps a table's proportions, and cube scales each column (default: by their units)",
      MEMBER(scene.data.plot_shape), "shape", {"auto", "true", "cube"});
  group.text("--label-by", "COLUMN", "The column whose cells label the points",
             MEMBER(scene.data.label_by));
  group.choice("--molecule-style", "STYLE",
               "ribbons (the default for proteins and nucleic acids), sticks or balls",
               MEMBER(scene.data.molecule_style), "style", {"auto", "ribbons", "sticks", "balls"});
  group.text("--assembly", "NAME", "Build this biological assembly of a molecule, such as 1",
             MEMBER(scene.data.assembly));
}

void add_media_options(OptionTable& table, SceneOptions& scene) {
  OptionGroup group(table, "Volumes and splats");
  group
      .path("--transfer", "NAME|FILE",
            "A volume's look: auto (default), bone, skin, muscle, lung, vessels, a colour map or a "
            "file",
            MEMBER(scene.data.media.transfer))
      .choices = transfer_names;
  group.choice(
      "--volume-mode", "MODE", "composite, maximum, isosurface or labels (default: by the values)",
      MEMBER(scene.data.media.mode), "mode", {"composite", "maximum", "isosurface", "labels"});
  group.number("--iso-value", "VALUE", "Show the surface on which a volume has this value",
               MEMBER(scene.data.media.iso_value));
  group.numbers("--window-level", "WIDTH,LEVEL",
                "Stretch and move the transfer function to this window",
                MEMBER(scene.data.media.window));
  const auto add_list = [&](const char* name, const char* value_name, const char* help,
                            const char* member, std::vector<double>& list) {
    const auto set = [&list](const std::string& text) {
      list.clear();
      for (const std::string_view part : split(text, ",")) list.push_back(read_number(part));
    };
    group.add(name, OptionType::numbers, value_name, help, member, set, [&list] {
      return list.empty() ? Texts{} : Texts{fmt::format("{}", fmt::join(list, ","))};
    });
  };
  add_list("--crop", "X0,X1,Y0,Y1,Z0,Z1", "Keep this box, in parts from 0 to 1 of the model's",
           "scene.data.media.crop", scene.data.media.crop);
  add_list("--clip", "X,Y,Z[,PART]",
           "Cut away the side that this direction points to, and keep PART (default 0.5)",
           "scene.data.media.clip", scene.data.media.clip);
  group.numbers("--spacing", "X,Y,Z", "The size of a voxel, in place of the file's",
                MEMBER(scene.data.media.spacing));
  group.number("--series", "N", "The series in a DICOM folder (default: the largest)",
               MEMBER(scene.data.media.series));
}

void read_tasks(const std::string& list, TaskWeights& tasks) {
  for (const std::string_view task : split(list, ",")) {
    const auto pieces = split(task, "=");
    const auto weight = pieces.size() == 1 ? 1 : parse_number(pieces[1]);
    if (!weight || pieces.size() > 2) fail<OptionError>("'{}' should read like shape=0.5", task);
    tasks[lower_case(pieces[0])] = *weight;
  }
}

Texts texts_of(const TaskWeights& tasks) {
  Texts wanted;
  for (const auto& [name, weight] : tasks) {
    if (weight > 0) wanted.push_back(fmt::format("{}={}", name, weight));
  }
  // With no task named at all, the scene would choose one.
  if (wanted.empty() && !tasks.empty()) return {tasks.begin()->first + "=0"};
  return {fmt::format("{}", fmt::join(wanted, ","))};
}

Texts cue_words() {
  Texts words{"auto", "none", "all"};
  for (const MethodDescription& method : depth_methods()) words.push_back(method.name);
  return words;
}

void add_cue_options(OptionTable& table, RenderOptions& options) {
  OptionGroup group(table, "Depth cues");
  CueOptions& cues = options.cues;
  const auto add_methods = [&cues,
                            is_first = std::make_shared<bool>(true)](const std::string& list) {
    cues.methods = std::exchange(*is_first, false) ? list : cues.methods + "," + list;
  };
  Option& methods =
      group.add("--cues", OptionType::list, "LIST",
                "auto (default), none, all, or methods such as shadow,fog=0.5,-texture",
                "options.cues.methods", add_methods, [&] { return Texts{cues.methods}; });
  methods.repeats = true;
  methods.choices = cue_words;
  Option& tasks = group.add(
      "--task", OptionType::list, "NAME[=WEIGHT]",
      "The viewer's task: positions, reaching, shape, paths, points, up or presence",
      "options.cues.tasks", [&](const std::string& list) { read_tasks(list, cues.tasks); },
      [&] { return texts_of(cues.tasks); });
  tasks.repeats = true;
  tasks.choices = epipole::cues::task_names;
  group.number("--fps", "N", "The drawing speed that automatic choices must keep",
               MEMBER(options.cues.fps), &ranges::fps);
  group.path("--rules", "NAME|FILE", "The fuzzy rules: default, thesis or an FCL file",
             MEMBER(options.cues.rules));
  group.path("--method-table", "FILE", "JSON that changes what each method gives",
             MEMBER(options.cues.method_table));
  group.numbers("--distances", "NEAR,FAR",
                "The scene's distances from the viewer in metres, in place of the display's",
                MEMBER(options.cues.distances));
  group.number("--seed", "N", "The seed for --cues random and random-within-budget",
               MEMBER(options.cues.seed));
}

Texts display_names() {
  Texts names;
  for (const DisplayPreset& preset : display_presets()) names.push_back(preset.name);
  names.emplace_back(mounted_panel);
  return names;
}

}  // namespace

Option force_option(bool& force) {
  OptionTable table;
  return OptionGroup(table, "Options")
      .flag("--force", "Let a default or numbered name replace a file that Epipole did not write",
            MEMBER(force));
}

void add_output_options(OptionTable& table, std::string& output, bool& force, const char* help) {
  OptionGroup(table, "Options")
      .add("-o,--output", OptionType::path, "FILE", help, "output", [&](const std::string& name) {
        output = name;
        force = true;
      });
  table.push_back(force_option(force));
}

void add_display_options(OptionTable& table, DisplayChoice& display) {
  OptionGroup group(table, "Display");
  Option& name =
      group.path("--display", "NAME|FILE",
                 "A preset from 'epipole displays', a display file, or a panel's visual.json",
                 Member{"display", display.name});
  name.choices = display_names;
  DisplaySettings& settings = display.settings;
  const auto add_setting = [&](const std::string& field, OptionType type, const char* value_name,
                               const char* help) {
    group.add(
        "--" + field, type, value_name, help, "display",
        [&settings, field](const std::string& text) { settings[field] = text; },
        [&settings, field] { return settings.contains(field) ? Texts{settings[field]} : Texts{}; });
  };
  add_setting("size", OptionType::size, "WxH", "One view's pixels, or one hogel's rays");
  add_setting("grid", OptionType::size, "CxR", "Columns and rows of views, or of hogels");
  add_setting("region", OptionType::numbers, "WxH+X+Y",
              "Draw only this part of the picture, in pixels from the top left; also as X,Y,W,H");
  group.add("--separate-views", OptionType::flag, "", "Write each view to a file of its own",
            "display", [&](const std::string& text) {
              if (text == "true") settings["separate"] = text;
            });
  Option& others = group.fields("--set", "Set any other field of the display, such as cone=35",
                                Member{"display", settings});
  others.get = [&settings] {
    Texts texts;
    for (const auto& [field, value] : settings) {
      if (field != "size" && field != "grid" && field != "region")
        texts.push_back(fmt::format("{}={}", field, value));
    }
    return texts;
  };
}

void add_scene_options(OptionTable& table, SceneOptions& scene) {
  OptionGroup group(table, "Scene");
  group.paths(
      "INPUT", "",
      "glTF, GLB, OBJ, PLY, STL, FBX, CSV, TSV, XYZ, LAS, PDB, mmCIF, demo:shapes, demo:terrain, a "
      ".scene.json, "
      "a volume, splats, a photo or a clip with depth, a folder, an .eprec or tcp://HOST:PORT",
      MEMBER(scene.inputs));
  group
      .text("--up", "AXIS",
            "The model's upward axis: y, z, x, -y, -z, -x, or auto (default), which is z for "
            "tables, lidar and volumes, judged by the shape for STL, PLY and OBJ, and otherwise y",
            MEMBER(scene.up))
      .choices = OptionGroup::one_of({"auto", "y", "z", "x", "-y", "-z", "-x"});
  group.path("--hdri", "FILE", "Light the scene by a latitude-longitude HDR or EXR map",
             MEMBER(scene.hdri));
  group.number("--hdri-rotation", "DEGREES", "Turn the --hdri map", MEMBER(scene.hdri_rotation),
               &ranges::hdri_rotation);
  const auto set_colour = [&](const std::string& text) {
    if (parse_colour(text).a == 0) fail<OptionError>("only the background can be transparent");
    scene.colour = parse_colour(text);
  };
  group.add("--color,--colour", OptionType::colour, "COLOUR", "Replace the materials' base colour",
            "scene.colour", set_colour, [&] {
              return scene.colour ? Texts{colour_text({*scene.colour, 1})} : Texts{};
            });
  group.number("--metallic", "0..1", "Replace the materials' metallic factor",
               MEMBER(scene.metallic), &ranges::metallic);
  group.number("--roughness", "0..1", "Replace the materials' roughness", MEMBER(scene.roughness),
               &ranges::roughness);
  group.number("--crease-angle", "DEGREES",
               "Recompute smooth normals, but keep folds sharper than this; 0 is faceted",
               MEMBER(scene.data.crease_angle), &ranges::crease_angle);
  group.text("--variant", "NAME|N", "The variant of a glTF file's materials",
             MEMBER(scene.data.variant));
  group.text("--camera-index", "NAME|N", "Look through one of a glTF file's own cameras",
             MEMBER(scene.camera));
  group.text("--animation", "NAME|N", "The animation to play (default: the first), or all, or none",
             MEMBER(scene.animation));
  group.number("--time", "SECONDS", "The time into the animation", MEMBER(scene.time),
               &ranges::time);
  add_data_options(table, scene);
  add_media_options(table, scene);
}

void add_photo_options(OptionTable& table, SceneOptions& scene) {
  OptionGroup group(table, "Photos");
  group.choice("--as", "rgbd|stereo", "What a picture or a video holds, if its name does not say",
               MEMBER(scene.photo.kind), "kind of photo", {"rgbd", "stereo"});
  group.path("--depth-map", "FILE", "A colour picture's depth, in 8 or 16 bits or as an EXR",
             MEMBER(scene.photo.depth_map));
  group.flag("--invert-depth", "Swap near and far, or the eyes of a pair",
             MEMBER(scene.photo.inverts_depth));
  group.number("--focal-length", "PIXELS",
               "A depth camera's focal length, which gives the scene its true shape",
               MEMBER(scene.photo.focal_length), &ranges::focal_length);
  group.number("--depth-scale", "METRES", "One step of a depth camera's PNG (default 0.001)",
               MEMBER(scene.photo.depth_scale), &ranges::depth_scale);
}

void add_access_options(OptionTable& table, SceneOptions& scene) {
  OptionGroup group(table, "From a host");
  group.path("--key", "FILE", "This display's .secret file", MEMBER(scene.access.key));
  group.path("--host-key", "FILE", "The host's .public file", MEMBER(scene.access.host_key));
  group.number("--timeout", "SECONDS",
               "How long to wait for an answer (default 10 at first, 60 later; 0 is for ever)",
               MEMBER(scene.access.timeout), &ranges::timeout);
}

void add_shared_options(OptionTable& table, SceneOptions& scene, DisplayChoice& display,
                        RenderOptions& options, std::optional<RendererKind>* renderer) {
  add_display_options(table, display);
  add_scene_options(table, scene);
  add_figure_options(table, scene);
  add_photo_options(table, scene);
  add_cue_options(table, options);
  add_camera_options(table, options);
  add_picture_options(table, options, renderer);
  add_speed_options(table, options);
  add_access_options(table, scene);
  for (Option& option : table) {
    option.set = [set = option.set, name = option.name,
                  &stated = scene.stated_options](const std::string& text) {
      set(text);
      if (std::ranges::count(stated, name) == 0) stated.push_back(name);
    };
  }
}

OptionTable options_of(SceneOptions& scene) {
  OptionTable table;
  add_scene_options(table, scene);
  add_photo_options(table, scene);
  return table;
}

}  // namespace epipole
