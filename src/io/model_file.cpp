#include <algorithm>

#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"
#include "io/data/point_table.h"
#include "io/importers.h"
#include "io/meshes/finishing.h"
#include "scene/demo.h"

namespace epipole {
namespace {

bool is_among(const std::string& extension, std::initializer_list<std::string_view> known) {
  return std::ranges::count(known, extension) > 0;
}

// One input, and the tables of edges that join its points.
class Loader {
 public:
  Loader(const std::string& input, const std::vector<std::string>& edge_tables,
         const DataOptions& options, const glm::dvec3& up)
      : input_(input), edge_tables_(edge_tables), options_(options), up_(up) {}

  Model load(Scene& scene, const Warn& warn) {
    if (lower_case(input_).starts_with("demo:"))
      return cache_model(scene, demo_scene(input_), warn);
    ModelData data =
        names_a_table(input_) ? import_tables(warn) : within(input_, [&] { return import_file(); });
    Model model = within(input_, [&] { return cache_model(scene, std::move(data), collect_); });
    pass_warnings_to(warn);
    return model;
  }

  [[nodiscard]] bool has_used_options() const { return has_used_options_; }
  [[nodiscard]] bool has_used_crease_angle() const { return has_used_crease_angle_; }

 private:
  ModelData styled(Cloud cloud) {
    has_used_options_ = true;
    if ((options_.colour_range || options_.colour_map != DataOptions{}.colour_map) &&
        !uses_colour_map(cloud, options_)) {
      report(collect_,
             "the colour map and its range are unused; name a column of numbers to colour by");
    }
    return model_of(std::move(cloud), options_, up_, collect_);
  }

  ModelData smoothed(ModelData data) {
    settle_normals(data, options_.crease_angle);
    has_used_crease_angle_ = true;
    return data;
  }

  void pass_warnings_to(const Warn& warn) {
    for (const std::string& message : std::exchange(warnings_, {}))
      report(warn, "{}: {}", input_, message);
  }

  ModelData import_tables(const Warn& warn) {
    PointTable points = within(input_, [&] {
      const std::string text = read_file(input_);
      if (is_edge_table(text))
        fail("it has edges; name the table of their nodes, with id, x, y and z, beside it");
      return read_point_table(text, options_, !edge_tables_.empty(), collect_);
    });
    // A row that was left out may be why an edge finds no node.
    pass_warnings_to(warn);
    for (const std::string& edges : edge_tables_)
      within(edges, [&] { read_edge_table(read_file(edges), points); });
    return styled(std::move(points.cloud));
  }

  ModelData import_file() {
    const std::filesystem::path path = input_;
    const std::string extension = extension_of(path);
    if (is_among(extension, {".gltf", ".glb"})) return import_gltf(path, collect_);
    if (is_among(extension, {".pdb", ".ent", ".cif", ".mmcif"}))
      return styled(import_molecule(read_file(path), extension.ends_with("cif"), collect_));
    if (extension == ".fbx") return smoothed(import_fbx(path, collect_));
    if (extension == ".stl") return smoothed(import_stl(path, collect_));
    if (extension == ".obj" || extension == ".ply") {
      MeshesOrCloud read =
          (extension == ".obj" ? import_obj : import_ply)(path, options_, collect_);
      Cloud* const cloud = std::get_if<Cloud>(&read);
      return cloud != nullptr ? styled(std::move(*cloud))
                              : smoothed(std::get<ModelData>(std::move(read)));
    }
    if (std::error_code ignored; !path.has_parent_path() && input_.find(':') != std::string::npos &&
                                 !std::filesystem::exists(path, ignored))
      fail("no such file; a host's address begins with tcp://");
    check_regular_file(path);
    if (extension == ".json") fail("this is no model; a display's file goes after --display");
    fail(
        "unknown kind of file; a model's name ends in .gltf, .glb, .obj, .ply, .stl, .fbx, .pdb or "
        ".cif, "
        "and a table's in .csv, .tsv, .xyz, .pts or .txt");
  }

  const std::string& input_;
  const std::vector<std::string>& edge_tables_;
  const DataOptions& options_;
  glm::dvec3 up_;
  bool has_used_options_ = false;
  bool has_used_crease_angle_ = false;
  /// They wait for success, so that a refusal is one line.
  std::vector<std::string> warnings_;
  Warn collect_ = [this](const std::string& message) { warnings_.push_back(message); };
};

}  // namespace

bool names_a_table(const std::string& path) {
  return is_among(extension_of(path), {".csv", ".tsv", ".xyz", ".pts", ".txt"});
}

Model load_model(Scene& scene, const std::string& input, const Warn& warn) {
  return load_models(scene, {input}, {},
                     names_a_table(input) ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0), warn)
      .front();
}

std::vector<Model> load_models(Scene& scene, const std::vector<std::string>& inputs,
                               const DataOptions& options, const glm::dvec3& up, const Warn& warn) {
  validate(options);
  const bool has_several = std::ranges::count_if(inputs, names_a_table) > 1;
  // Each with its tables of edges.
  std::vector<std::pair<std::string, std::vector<std::string>>> files;
  std::vector<std::string> loose;
  std::optional<std::size_t> nodes;
  for (const std::string& input : inputs) {
    const bool is_table = names_a_table(input);
    const Warn doubt = [&](const std::string& text) {
      if (options.columns.empty()) report(warn, "{}: {}", input, text);
    };
    if (has_several && is_table &&
        within(input, [&] { return is_edge_table(read_file(input), doubt); })) {
      (nodes ? files[*nodes].second : loose).push_back(input);
      continue;
    }
    if (is_table) nodes = files.size();
    files.emplace_back(input, is_table ? std::exchange(loose, {}) : std::vector<std::string>{});
  }
  for (const std::string& input : loose) files.emplace_back(input, std::vector<std::string>{});

  std::vector<Model> models;
  models.reserve(files.size());
  bool is_heeded = options == DataOptions{.colour_by = options.colour_by == "none" ? "none" : "",
                                          .crease_angle = options.crease_angle};
  bool is_creased = !options.crease_angle;
  for (const auto& [input, edge_tables] : files) {
    Loader loader(input, edge_tables, options, up);
    models.push_back(loader.load(scene, warn));
    is_heeded |= loader.has_used_options();
    is_creased |= loader.has_used_crease_angle();
  }
  if (!is_heeded)
    report(warn, "no table, cloud or molecule is read here, so the options for data are unused");
  if (!is_creased)
    report(warn, "no OBJ, PLY, STL or FBX mesh is read here, so the crease angle is unused");
  return models;
}

}  // namespace epipole
