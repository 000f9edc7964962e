// This file declares the options of the `ar` commands.

#include "epipole/ar.h"
#include "epipole/platform.h"
#include "options/shared_options.h"

namespace epipole {
namespace {

void add_tracking_options(OptionTable& table, ar::CompositeJob& job) {
  OptionGroup group(table, "Footage");
  group.add("--footage", OptionType::path, "FILE|camera",
            "A photo, a video, the first camera, or one such as /dev/video2", "footage",
            [&](const std::string& name) {
              job.footage = lower_case(name) == "camera" ? first_camera : name;
            });
  group.path("--marker", "SPEC",
             "A board file, a board such as charuco:5x7:0.04:0.02:6x6_250, or a size such as 40mm",
             MEMBER(job.marker));
  group.path("--camera", "YAML",
             "The camera's calibration file (default: calibrate from the footage)",
             MEMBER(job.camera));
  group.number("--view-angle", "DEGREES",
               "Without a calibration, the rough view angle across the longer side",
               MEMBER(job.view_angle), &ranges::footage_angle);
  group.add("--pose", OptionType::numbers, "NUMBERS",
            "A pose in place of a marker: HEIGHT,DEGREES_DOWN, or OpenCV's RX,RY,RZ,TX,TY,TZ",
            "pose", [&](const std::string& list) {
              for (const std::string_view number : split(list, ","))
                job.pose.push_back(read_number(number));
            });
  group.flag("--lock-pose", "Keep the first pose that is found", MEMBER(job.locks_pose));
  group.flag("--hide-marker", "Paint the markers out, and leave blank paper",
             MEMBER(job.paints_marker_out));
}

// Each number is a length that may have a sign and a unit.
glm::dvec3 read_position(const std::string& list) {
  const auto numbers = split(list, ",");
  if (numbers.size() != 2 && numbers.size() != 3)
    fail<OptionError>("'{}' should read like 0.05,-2cm", list);
  glm::dvec3 position(0);
  for (int k = 0; k < std::ssize(numbers); ++k) {
    const bool is_negative = numbers[k].starts_with('-');
    const std::string_view length = numbers[k].substr(is_negative ? 1 : 0);
    const bool is_tiny =
        std::abs(parse_number(length.substr(0, length.find_first_of("cmi"))).value_or(1)) < 1e-4;
    position[k] = is_tiny ? 0 : parse_length(length) * (is_negative ? -1 : 1);
  }
  return position;
}

void add_model_options(OptionTable& table, ar::CompositeJob& job) {
  OptionGroup group(table, "Model");
  group.flag("--true-scale", "Show the model at its true size (default: fitted to the board)",
             MEMBER(job.placement.true_scale));
  group
      .add("--size", OptionType::text, "LENGTH",
           "The length of the model's longest side, such as 0.12 or 120mm", "placement.size",
           [&](const std::string& size) { job.placement.size = parse_length(size); })
      .range = {ranges::model_size.min, ranges::model_size.max};
  group.add("--position", OptionType::numbers, "X,Y[,Z]",
            "The model's offset from the board's middle: right, up the sheet, and out of it",
            "placement.position",
            [&](const std::string& list) { job.placement.position = read_position(list); });
  group.number("--turn", "DEGREES",
               "The model's turn; 0 faces the bottom of the sheet (default: the camera)",
               MEMBER(job.placement.turn), &ranges::model_turn);
  group.number("--triangles", "N", "Simplify the model to about this many triangles",
               MEMBER(job.retouching.triangles), &ranges::triangles);
  group.flag("--no-highlights", "Make the model matt", MEMBER(job.retouching.highlights));
  group.path("--match-colours,--match-colors", "PICTURE",
             "Match the textures' HSV histograms to a cut-out of the real object",
             MEMBER(job.retouching.match));
  group.flag("--delight", "Divide out the light that the model was scanned in",
             MEMBER(job.retouching.removes_lighting));
}

void add_light_options(OptionTable& table, ar::CompositeJob& job) {
  OptionGroup group(table, "Light");
  const auto add_lamp_option = [&](const std::string& name, const char* help,
                                   double ar::Lamp::*field, const OptionRange& range) {
    const auto set = [&job, field, range](const std::string& value) {
      if (!job.lamp) job.lamp = ar::Lamp{};
      (*job.lamp).*field = read_number(value);
      check_option((*job.lamp).*field, range);
    };
    group.add("--light-" + name, OptionType::number, "DEGREES", help, ("lamp." + name).c_str(), set)
        .range = {range.min, range.max};
  };
  add_lamp_option("azimuth",
                  "Without a map, the lamp's angle rightwards from behind the camera (default -70)",
                  &ar::Lamp::azimuth, ranges::light_azimuth);
  add_lamp_option("elevation", "The lamp's angle above the table (default 50)",
                  &ar::Lamp::elevation, ranges::light_elevation);
  add_lamp_option("softness", "The lamp's radius; the sun's is 0.3 (default 12)",
                  &ar::Lamp::softness, ranges::light_softness);
  group.numbers("--tip", "X,Y",
                "The pixel of a real object's tip, in the first frame with the board",
                MEMBER(job.tip.tip));
  group.numbers("--tip-shadow", "X,Y", "The pixel of that tip's shadow on the table",
                MEMBER(job.tip.shadow));
  group.numbers("--tip-foot", "X,Y", "The pixel of the table just below that tip",
                MEMBER(job.tip.foot));
  group.add("--tip-height", OptionType::text, "LENGTH", "That tip's height, in place of its foot",
            "tip.height",
            [&](const std::string& height) { job.tip.height = parse_length(height); });
  group.number("--exposure,--light-intensity", "FACTOR",
               "Multiply the brightness that is estimated from the footage",
               MEMBER(job.imitation.exposure), &ranges::footage_exposure);
  group.number("--lights", "N", "The number of lights that shade the model (default 16)",
               MEMBER(job.lights), &ranges::lights);
  group.flag("--no-reflections", "Show only the lights' highlights, as in the paper",
             MEMBER(job.reflections));
  group.choice("--shadows", "KIND", "The kind of shadows: baked (default), live, soft or none",
               MEMBER(job.shadows), "kind of shadow", {"baked", "live", "soft", "none"});
  group.add("--no-cache", OptionType::flag, "", "Neither read nor keep baked lighting", "cache",
            [&](const std::string& text) {
              if (text == "false") job.cache.clear();
            });
}

void add_occlusion_options(OptionTable& table, ar::Occluders& occluders) {
  OptionGroup group(table, "What hides the model");
  group.flag("--no-occlusion", "Do not look for things that pass before the model",
             MEMBER(occluders.are_detected));
  group.path("--mask", "FILE", "A picture, numbered pictures or a video; white hides the model",
             MEMBER(occluders.mask));
  group.path("--depth-map", "FILE", "The footage's depth, as one or numbered EXRs or 16-bit PNGs",
             MEMBER(occluders.depth_map));
  group.number("--depth-scale", "METRES", "One step of such a PNG (default 0.001)",
               MEMBER(occluders.depth_scale), &ranges::depth_scale);
  group.path("--stand-in", "FILE",
             "A model of real things, which hides the model and catches its shadow",
             MEMBER(occluders.stand_in));
}

void add_camera_effect_options(OptionTable& table, ar::CompositeJob& job) {
  OptionGroup group(table, "The camera's faults");
  group.path("--noise", "FILE", "The noise to add: a file from 'ar noise', auto (default) or none",
             MEMBER(job.imitation.noise));
  group.number("--aa", "N", "Edges as smooth as with N x N samples (default 3; 1 is off)",
               MEMBER(job.imitation.anti_aliasing), &ranges::anti_aliasing);
  group.number("--blur", "PIXELS",
               "The deviation of a Gaussian blur (default: measured on the markers' edges)",
               MEMBER(job.imitation.blur), &ranges::blur);
  group.number("--shutter", "0..1",
               "The shutter's open part of a frame, for motion blur (default: measured)",
               MEMBER(job.imitation.shutter), &ranges::shutter);
  group.number("--seed", "N", "The seed of the noise", MEMBER(job.imitation.seed));
}

}  // namespace

OptionTable options_of(ar::MarkerJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("SPEC,--marker", "",
             fmt::format("The board (default {}), or {}", ar::usual_board, ar::light_card_name),
             MEMBER(job.marker));
  group
      .text("--paper", "NAME", "The paper size: a4 (default), letter, a3 or fit", MEMBER(job.paper))
      .choices = OptionGroup::one_of({"a4", "letter", "a3", "fit"});
  add_output_options(table, job.output, job.force,
                     "The file to write: a .pdf (default marker.pdf), .svg or .png");
  return table;
}

OptionTable options_of(ar::CalibrationJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.paths("INPUT", "", "Pictures or a video of the board", MEMBER(job.inputs));
  group.path("--marker", "SPEC",
             "The board: that of 'ar marker' (default), chessboard:9x6:0.025, or another",
             MEMBER(job.marker));
  add_output_options(table, job.output, job.force,
                     "The file to write, in OpenCV's YAML (default camera.yml)");
  return table;
}

OptionTable options_of(ar::MergeJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.paths("INPUT", "", "The bracket's pictures, or one HDR picture of a probe",
              MEMBER(job.inputs));
  group.path("--times", "LIST|FILE",
             "Exposure times in seconds, as in 2,0.5,1/8, or a file of them (default: EXIF)",
             MEMBER(job.times));
  group.flag("--no-align", "Do not align the pictures, as the camera stood still",
             MEMBER(job.aligns));
  group.choice("--probe", "KIND", "Unwrap a mirror-ball or fisheye into a latitude-longitude map",
               MEMBER(job.probe), "probe", {"none", "mirror-ball", "fisheye"});
  group.numbers("--circle", "X,Y,R", "The probe's middle and radius, in pixels",
                MEMBER(job.circle));
  group.number("--fisheye-angle", "DEGREES",
               "The view angle across the fisheye's circle (default 180)",
               MEMBER(job.fisheye_degrees), &ranges::fisheye_angle);
  group.number("--elevation", "DEGREES", "How far up the camera looks (fisheye 90, ball 0)",
               MEMBER(job.elevation), &ranges::probe_elevation);
  add_output_options(table, job.output, job.force,
                     "The file to write: a .hdr (default merged.hdr) or .exr");
  return table;
}

OptionTable options_of(ar::LightsJob& job, bool& force) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("MAP,--hdri", "", "A latitude-longitude HDR or EXR", MEMBER(job.map)).is_required =
      true;
  group.number("--lights,--count,-n", "N", "The number of lights, from 1 to 1024 (default 16)",
               MEMBER(job.count), &ranges::lights);
  group.path("--picture", "FILE",
             "A picture of where the lights sit (default: the output's name, as .png)",
             MEMBER(job.picture));
  group.path("-o,--output", "FILE", "The JSON file to write (default MAP_lights.json)",
             MEMBER(job.output));
  table.push_back(force_option(force));
  table.back().member.clear();
  return table;
}

OptionTable options_of(ar::NoiseJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group
      .path("FOOTAGE,--footage", "", "A video, or a camera such as /dev/video0",
            MEMBER(job.footage))
      .is_required = true;
  group.number("--frames", "N", "The most frames to read (default 50)", MEMBER(job.frames),
               &ranges::noise_frames);
  add_output_options(table, job.output, job.force, "The JSON file to write (default noise.json)");
  return table;
}

OptionTable options_of(ar::CompositeJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("-o,--output", "FILE", "A .png, .jpg, .mp4, .mov, .webm or lossless .mkv; or none",
             MEMBER(job.output));
  table.push_back(force_option(job.force));
  group.number("--frames", "N", "The most frames to read", MEMBER(job.frames), &ranges::frames);
  group.path("--passes", "FILE",
             "Also write the model, its shadow and its matte, under this name with suffixes",
             MEMBER(job.passes));
  group.choice("--renderer", "cpu|gpu", "The renderer (default cpu)", MEMBER(job.renderer),
               "renderer", {"cpu", "gpu"});
  add_tracking_options(table, job);
  add_model_options(table, job);
  add_scene_options(table, job.scene);
  add_light_options(table, job);
  add_occlusion_options(table, job.occluders);
  add_camera_effect_options(table, job);
  add_access_options(table, job.scene);
  return table;
}

}  // namespace epipole
