#include "targets.h"

#include <cmath>
#include <fstream>

#include "cues/fuzzy/rule_base.h"
#include "display/display_model.h"
#include "epipole/inputs.h"
#include "epipole/model.h"
#include "epipole/recording.h"
#include "epipole/study.h"
#include "io/fbx/visibility.h"
#include "io/image/heif.h"
#include "io/image/metadata.h"
#include "io/photos/jpeg_depth.h"
#include "jobs/inputs/scene_file.h"
#include "net/codec/annotation_codec.h"
#include "scene/validate.h"
#include "stream_target.h"
#include "study/design/protocol.h"
#include "support/folder.h"

namespace epipole::test {
namespace {

std::string saved_as(const std::string& name, std::string_view bytes) {
  static Folder folder;
  return folder.write(name, bytes);
}

void feed_rules(std::string_view text) {
  const fuzzy::RuleBase rules = fuzzy::parse_fcl(text);
  const std::vector<double> inputs(rules.inputs.size(), 0.4);
  for (std::size_t i = 0; i < rules.outputs.size(); ++i) {
    if (std::isnan(defuzzify(rules.outputs[i], activate(rules, i, inputs))) &&
        !std::isnan(rules.outputs[i].fallback))
      std::abort();
  }
}

void feed_model(const std::vector<std::string>& files) {
  Scene scene;
  for (Model& model : load_models(scene, files, {}, {0, 0, 1})) {
    if (!model.animations.empty()) model.pose(scene, {0}, 0.3);
    scene.clear();
    model.draw(scene);
    static_cast<void>(scene.finish());
  }
}

// What follows a separator is a second table, which may be of edges.
void feed_tables(std::string_view text) {
  const std::size_t end = text.find(fuzz_separator);
  std::vector<std::string> files{saved_as("a.csv", text.substr(0, end))};
  if (end != std::string_view::npos)
    files.push_back(saved_as("b.csv", text.substr(end + fuzz_separator.size())));
  feed_model(files);
}

// The formats whose reading is ours, wholly or in part. What follows a separator is an MTL file.
void feed_any_model(std::string_view bytes) {
  if (bytes.starts_with("; FBX") || bytes.starts_with("Kaydara")) {
    fbx::find_hidden_geometry(fbx::read_records(bytes));
    return;
  }
  const std::size_t end = std::min(bytes.find(fuzz_separator), bytes.size());
  saved_as("a.mtl", bytes.substr(std::min(end + fuzz_separator.size(), bytes.size())));
  const char* const name = bytes.starts_with("ply")     ? "a.ply"
                           : bytes.starts_with("{")     ? "a.gltf"
                           : bytes.starts_with("solid") ? "a.stl"
                           : bytes.starts_with("glTF")  ? "a.glb"
                           : bytes.starts_with("9")     ? "a.xyz"
                           : bytes.starts_with("ATOM")  ? "a.pdb"
                           : bytes.starts_with("LASF")  ? "a.las"
                                                        : "a.obj";
  feed_model({saved_as(name, bytes.substr(0, end))});
}

// The first line is the extension. What loads is drawn too.
void feed_medium(std::string_view bytes) {
  const std::array<std::string, 10> names{"nii", "nrrd", "mha",   "mrc", "vti",
                                          "tif", "ply",  "splat", "spz", "sog"};
  const auto* const name = std::ranges::find(names, bytes.substr(0, bytes.find('\n')));
  if (name == names.end() || bytes.size() <= name->size()) return;
  const SceneOptions scene{{saved_as("a." + *name, bytes.substr(name->size() + 1))}};
  const Frame frame = load_still(scene).frame;
  if (frame.voxel_count() + frame.splat_count() > 0)
    Pipeline(Display("quilt", {{"size", "20x20"}, {"grid", "5x1"}})).render(frame);
}

// The items' files are not opened, as they could be anywhere.
void feed_scene_file(std::string_view text) {
  CameraPath path;
  for (const CameraKey& key : read_scene_file({{saved_as("a.scene.json", text)}}).camera_path)
    path.add(key, {glm::dvec3(0), glm::dvec3(1)});
  if (!path.empty()) validate(path.at(path.seconds() / 3));
}

// A host's annotations are drawn too, as their numbers go straight into the layout.
void feed_annotations(std::string_view bytes) {
  const std::string aligned(bytes);
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(aligned.data()),
                                 aligned.size());
  if (!verifier.VerifyBuffer<wire::Annotations>(nullptr)) return;
  const Annotations annotations =
      net::read_annotations(*flatbuffers::GetRoot<wire::Annotations>(aligned.data()));
  Pipeline(Display("anaglyph", {{"size", "90x70"}}))
      .render({.annotations = std::make_shared<Annotations>(annotations)});
}

void feed_recording(std::string_view bytes) {
  Recording recording(saved_as("a.eprec", bytes));
  for (std::size_t i = 0; i < recording.frame_count(); ++i) recording.read(i);
}

void feed_display_file(std::string_view text) {
  const Display display(saved_as("display.json", text));
  if (display.model().rig({}, 1).view_count() < 1 || display.picture_size().x < 1) std::abort();
  static_cast<void>(display.name_suffix());
}

void feed_picture(std::string_view bytes) {
  static_cast<void>(read_metadata(bytes));
  static_cast<void>(stereo_group_in(bytes));
  if (const auto right = right_eye_in(bytes); right && right->end() > bytes.end()) std::abort();
  static_cast<void>(google_depth_in(bytes));
}

void feed_study_file(std::string_view text) {
  if (text.starts_with("{")) {
    static_cast<void>(study::read_protocol({saved_as("protocol.json", text)}).files());
    return;
  }
  const study::Analysis analysis = run(study::AnalysisJob{{saved_as("results.csv", text)}});
  as_text(analysis);
  as_json(analysis);
  as_html(analysis);
}

}  // namespace

const std::map<std::string, std::function<void(std::string_view)>>& fuzz_targets() {
  static const std::map<std::string, std::function<void(std::string_view)>> targets{
      {"wire", feed_stream},          {"recording", feed_recording},    {"rules", feed_rules},
      {"table", feed_tables},         {"model", feed_any_model},        {"study", feed_study_file},
      {"display", feed_display_file}, {"picture", feed_picture},        {"medium", feed_medium},
      {"scene", feed_scene_file},     {"annotations", feed_annotations}};
  return targets;
}

}  // namespace epipole::test
