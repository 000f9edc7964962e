#include <algorithm>
#include <deque>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/data/las.h"
#include "io/data/molecule.h"
#include "io/data/point_table.h"
#include "io/gzip.h"
#include "io/image/photo.h"
#include "io/importers.h"
#include "io/media_file.h"
#include "io/meshes/finishing.h"
#include "io/video/video_writer.h"
#include "platform/file.h"
#include "scene/model/cropping.h"
#include "scene/model/demo.h"
#include "scene/model/plots.h"

namespace epipole {
namespace {

std::optional<MoleculeFormat> molecule_format_of(const std::filesystem::path& path) {
  const std::string extension = format_of(path);
  if (is_among(extension, {".pdb", ".ent"})) return MoleculeFormat::pdb;
  if (is_among(extension, {".cif", ".mmcif"})) return MoleculeFormat::mmcif;
  if (extension.starts_with(".pdb") && parse_number(extension.substr(4)))
    return MoleculeFormat::pdb_assembly;
  return std::nullopt;
}

// Records which of the options for data have had an effect on some input.
struct UsedOptions {
  bool columns = false;

  // This stands for the colour map, its range and the radius.
  bool point_style = false;
  bool crease_angle = false;
  bool variant = false;
  bool voxels = false;
  bool molecule = false;
  Box cropped_box{};
  /// Later tables keep the colours of these categories.
  std::vector<std::string> categories{};
};

void warn_of_unused(const DataOptions& options, const UsedOptions& used, const Warn& warn) {
  const bool has_colour_by = !options.colour_by.empty() && lower_case(options.colour_by) != "none";
  if (!used.point_style &&
      (!options.columns.empty() || has_colour_by || options.radius || options.colour_range ||
       options.colour_map != DataOptions{}.colour_map)) {
    report(warn, "no table, cloud or molecule is read here, so the options for data are unused{}",
           used.voxels ? "; --transfer and --window-level colour a volume" : "");
  } else if (!options.columns.empty() && !used.columns) {
    report(warn, "--columns is unused, as no table is read here");
  }
  if (!options.label_by.empty() && !used.columns)
    report(warn, "--label-by is unused, as no table is read here");
  if (!options.categories.empty() && used.categories.empty())
    report(warn, "--categories is unused, as no table is coloured by a column of them");
  if (!used.molecule &&
      (!options.assembly.empty() || options.molecule_style != MoleculeStyle::automatic))
    report(warn, "no molecule is read here, so the options for molecules are unused");
  if (options.crease_angle && !used.crease_angle)
    report(warn, "no OBJ, PLY, STL or FBX mesh is read here, so the crease angle is unused");
  const MediaOptions& media = options.media;
  const MediaOptions cropping{
      .crop = media.crop, .clip = media.clip, .keeps_axes = media.keeps_axes};
  if (!used.voxels && media != cropping)
    report(warn, "no volume is read here, so the options for volumes are unused");
  if (!options.variant.empty() && !used.variant)
    report(warn, "--variant is unused, as no glTF file is read here");
}

// Loads one input, and the tables of edges that join its points.
class Loader {
 public:
  Loader(const std::string& input, const std::vector<std::string>& edge_tables,
         const DataOptions& options, UsedOptions& used)
      : input_(input), edge_tables_(edge_tables), options_(options), used_(used) {}

  void read(const Warn& warn) {
    if (is_demo()) {
      contents_ = demo_scene(input_);
    } else {
      contents_ = names_a_table(input_) ? import_tables(warn)
                                        : within(input_, [&] { return import_file(); });
    }
  }

  // The shape refers to what read() has read, until cache() is called.
  void add_to(Shape& shape) const {
    if (const auto* const cloud = std::get_if<Cloud>(&contents_)) {
      shape.clouds.emplace_back(cloud->positions);
      return;
    }
    const auto& data = std::get<ModelData>(contents_);
    for (const ModelData::Part& part : data.parts)
      shape.parts.push_back({&data.meshes[part.mesh], part.model_from_mesh});
  }

  [[nodiscard]] Cloud* points() { return std::get_if<Cloud>(&contents_); }

  Model cache(Scene& scene, const glm::dvec3& up, const Warn& warn) {
    if (is_demo())
      return cache_model(scene, cropped(std::get<ModelData>(std::move(contents_))), warn);
    Model model = within(input_, [&] {
      Cloud* const cloud = std::get_if<Cloud>(&contents_);
      return cache_model(
          scene,
          cropped(cloud != nullptr ? model_of(std::move(*cloud), options_, up, collect_)
                                   : std::get<ModelData>(std::move(contents_))),
          collect_);
    });
    pass_warnings_to(warn);
    return model;
  }

 private:
  [[nodiscard]] bool is_demo() const { return names_a_demo(input_); }

  // Notes which options the cloud uses.
  Cloud noted(Cloud cloud) {
    used_.point_style = true;
    if ((options_.colour_range || options_.colour_map != DataOptions{}.colour_map) &&
        !uses_colour_map(cloud, options_)) {
      report(collect_,
             "the colour map and its range are unused; name a column of numbers to colour by");
    }
    return cloud;
  }

  ModelData cropped(ModelData data) {
    used_.voxels |= std::ranges::count(data.meshes, Primitive::voxels, &Mesh::primitive) > 0;
    crop_model(data, options_.media, used_.cropped_box);
    return data;
  }

  ModelData molecule(Structure structure) {
    used_.point_style = used_.molecule = true;
    return model_of(std::move(structure), options_, collect_);
  }

  ModelData smoothed(ModelData data) {
    settle_normals(data, options_.crease_angle);
    used_.crease_angle = true;
    return data;
  }

  void pass_warnings_to(const Warn& warn) {
    for (const std::string& message : std::exchange(warnings_, {}))
      report(warn, "{}: {}", input_, message);
  }

  MeshesOrCloud import_tables(const Warn& warn) {
    const std::string text = within(input_, [&] { return read_file(input_); });
    if (extension_of(input_) == ".xyz" && options_.columns.empty() && edge_tables_.empty()) {
      if (auto atoms = within(input_, [&] { return import_xyz_molecule(text, collect_); }))
        return within(input_, [&] { return molecule(std::move(*atoms)); });
    }
    used_.columns = true;
    PointTable points = within(input_, [&] {
      // An Esri grid has rows of heights under a header, and is not a table of points.
      if (lower_case(trim(without_utf8_mark(text)).substr(0, 5)) == "ncols")
        fail("this is an Esri grid; 'gdal_translate -of XYZ' makes a table of points of it");
      if (is_edge_table(text))
        fail("it has edges; name the table of their nodes, with id, x, y and z, beside it");
      DataOptions own = options_;
      if (!used_.categories.empty()) own.categories = used_.categories;
      return read_point_table(text, own, !edge_tables_.empty(), extension_of(input_) == ".pts",
                              collect_);
    });
    if (!points.cloud.legend.categories.empty()) used_.categories = points.cloud.legend.categories;
    // A row that was left out may be why an edge finds no node.
    pass_warnings_to(warn);
    for (const std::string& edges : edge_tables_)
      within(edges, [&] { read_edge_table(read_file(edges), points); });
    return noted(std::move(points.cloud));
  }

  MeshesOrCloud import_file() {
    const std::filesystem::path path = input_;
    const std::string extension = extension_of(path);
    if (is_among(extension, {".gltf", ".glb"})) {
      used_.variant = true;
      return import_gltf(path, options_.variant, collect_);
    }
    if (names_a_medium(input_)) return import_medium(input_, options_.media, collect_);
    if (names_lidar(input_)) return noted(import_las(path, options_, collect_));
    if (const std::optional<MoleculeFormat> format = molecule_format_of(path)) {
      const std::string text = extension == ".gz" ? read_gzip_file(path) : read_file(path);
      return molecule(import_molecule(text, *format, options_.assembly, collect_));
    }
    if (extension == ".fbx") return smoothed(import_fbx(path, collect_));
    if (extension == ".stl") return smoothed(import_stl(path, collect_));
    if (extension == ".obj" || extension == ".ply") {
      MeshesOrCloud imported =
          (extension == ".obj" ? import_obj : import_ply)(path, options_, collect_);
      if (Cloud* const cloud = std::get_if<Cloud>(&imported)) return noted(std::move(*cloud));
      return smoothed(std::get<ModelData>(std::move(imported)));
    }
    if (std::error_code ignored; !path.has_parent_path() && input_.find(':') != std::string::npos &&
                                 !std::filesystem::exists(path, ignored))
      fail("no such file; a host's address begins with tcp://");
    check_regular_file(path);
    if (extension == ".gz")
      fail("only molecules and volumes are read compressed; unpack it with gunzip");
    if (is_among(extension, {".xlsx", ".xls", ".ods"}))
      fail("this is a workbook; save the table as CSV UTF-8");
    if (names_a_picture(input_) || names_a_video(input_))
      fail("this is a quilt; 'epipole view' shows one, and 'epipole repack' converts one");
    if (extension == ".json")
      fail(
          "this is no model; a scene's name ends in .scene.json, and a display's file goes after "
          "--display");
    fail(
        "unknown kind of file; a model's name ends in .gltf, .glb, .obj, .ply, .stl, .fbx, .las, "
        ".pdb or .cif, "
        "a table's in .csv, .tsv, .xyz, .pts, .asc or .txt, a volume's in .dcm, .nii, .nrrd, .mha, "
        ".mhd, .mrc, .map, .vti or .tif, and that of splats in .splat, .spz or .sog");
  }

  const std::string& input_;
  const std::vector<std::string>& edge_tables_;
  const DataOptions& options_;
  UsedOptions& used_;
  MeshesOrCloud contents_;
  /// Warnings are held until loading succeeds, so that a refusal is one line.
  std::vector<std::string> warnings_;
  Warn collect_ = [this](const std::string& message) { warnings_.push_back(message); };
};

}  // namespace

bool names_a_table(const std::string& path) {
  return is_among(extension_of(path), {".csv", ".tsv", ".xyz", ".pts", ".asc", ".txt"});
}

bool names_lidar(const std::string& path) { return is_among(extension_of(path), {".las", ".laz"}); }

bool names_a_model(const std::string& path) {
  return is_among(extension_of(path), {".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx"}) ||
         names_lidar(path) || molecule_format_of(path).has_value() || names_a_medium(path);
}

Model load_model(Scene& scene, const std::string& input, const Warn& warn) {
  return load_models(
             scene, {input}, {},
             names_a_table(input) || names_lidar(input) ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0),
             warn)
      .front();
}

std::vector<Model> load_models(Scene& scene, const std::vector<std::string>& inputs,
                               const DataOptions& options, const glm::dvec3& up, const Warn& warn) {
  validate(options);
  const bool has_several = std::ranges::count_if(inputs, names_a_table) > 1;
  // Each file is paired with its tables of edges.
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

  std::vector<Model> models(files.size());
  UsedOptions used;
  // Tables share their axes and colours, so all are read before any is cached.
  DataOptions shared = options;
  std::map<std::size_t, Loader> loaders;
  std::vector<Cloud*> clouds;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!names_a_table(files[i].first)) continue;
    Loader& loader =
        loaders.try_emplace(i, files[i].first, files[i].second, shared, used).first->second;
    loader.read(warn);
    if (loader.points() != nullptr) clouds.push_back(loader.points());
  }
  fit_plots(clouds, options, warn);
  share_colours(clouds, shared, warn);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto [entry, is_new] =
        loaders.try_emplace(i, files[i].first, files[i].second, options, used);
    if (is_new) entry->second.read(warn);
    models[i] = entry->second.cache(scene, up, warn);
    loaders.erase(entry);
  }
  warn_of_unused(options, used, warn);
  return models;
}

std::vector<Model> load_models_by_shape(Scene& scene, const std::vector<std::string>& inputs,
                                        const DataOptions& options,
                                        const std::function<glm::dvec3(const Shape&)>& choose_up,
                                        const Warn& warn) {
  validate(options);
  const std::vector<std::string> no_edge_tables;
  UsedOptions used;
  // A loader refers to itself, so it must not move.
  std::deque<Loader> loaders;
  Shape shape;
  for (const std::string& input : inputs) {
    loaders.emplace_back(input, no_edge_tables, options, used).read(warn);
    loaders.back().add_to(shape);
  }
  fit_plots({}, options, warn);
  const glm::dvec3 up = choose_up(shape);
  std::vector<Model> models;
  models.reserve(loaders.size());
  for (Loader& loader : loaders) models.push_back(loader.cache(scene, up, warn));
  warn_of_unused(options, used, warn);
  return models;
}

}  // namespace epipole
