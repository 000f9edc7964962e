#include "io/photos/relief.h"

#include "base/geometry.h"
#include "base/parallel.h"
#include "io/image/mats.h"
#include "io/photos/depth_edges.h"
#include "io/photos/hidden_layer.h"
#include "io/photos/relief_mesh.h"
#include "io/photos/stereo_matching.h"

namespace epipole {
namespace {

// A narrow view keeps the photo's shape on displays with parallel rays too.
constexpr double relief_view_angle = 20;
// The hidden layer's colours have a half of the resolution, and its shape an eighth.
constexpr int hidden_step = 2;
constexpr int hidden_cell = 4;
// The margins are this part of the photo's height, which fills the outer views of any preset.
constexpr double margin_share = 0.25;

// Unknown values do not spread. A larger map is sampled, as a mean would make slopes of its steps.
Raster<float> resampled(const Raster<float>& given, glm::ivec2 size) {
  Raster<float> result(size);
  cv::Mat1f values = mat_of(result);
  cv::resize(mat_of(given), values, values.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  if (given.width() >= size.x) return result;
  cv::Mat1f smooth;
  cv::resize(mat_of(given), smooth, values.size());
  std::ranges::transform(
      std::span(smooth[0], smooth.total()), result.pixels(), result.row(0),
      [](float mixed, float nearest) { return std::isnan(mixed) ? nearest : mixed; });
  return result;
}

// The subject is taken to be the nearer part of the picture's middle.
NearnessRange range_of(const Raster<float>& nearness) {
  std::vector<float> all;
  std::vector<float> middle;
  for (int y = 0; y < nearness.height(); y += 2) {
    for (int x = 0; x < nearness.width(); x += 2) {
      const float value = nearness.at(x, y);
      if (std::isnan(value)) continue;
      all.push_back(value);
      if (glm::length(glm::vec2(x, y) / glm::vec2(nearness.size()) - 0.5F) < 0.3F)
        middle.push_back(value);
    }
  }
  if (all.empty()) return {};
  const float far = quantile(all, 0.005);
  const float near = quantile(all, 0.995);
  // A clip may begin with a blank frame.
  if (near <= far) return {far, far + 1, far};
  return {far, near, std::clamp(quantile(middle.empty() ? all : middle, 0.65), far, near)};
}

// Each value is the least of those round it, so that the coarse surface stays behind the fine one.
Raster<float> farthest_of(const Raster<float>& fine, int step) {
  cv::Mat1f least;
  cv::erode(mat_of(fine), least, cv::Mat1b::ones(2 * step + 1, 2 * step + 1));
  Raster<float> coarse((fine.size() + step - 1) / step);
  cv::resize(least, mat_of(coarse), {coarse.width(), coarse.height()}, 0, 0,
             cv::INTER_NEAREST_EXACT);
  return coarse;
}

/// Says how nearness becomes a place in space.
struct ReliefCamera {
  /// This is the tangent of half of the view angle.
  float perspective = static_cast<float>(tan_of_half(relief_view_angle));
  float whole_parallax = ReliefMaker::whole_parallax;
  /// The photo is twice this high at the focal plane, in metres.
  float half_height = 1;
};

ReliefCamera camera_of(const DepthPhoto& photo, const NearnessRange& range) {
  if (photo.focal_length == 0 || range.subject <= 0) return {};
  const auto perspective = static_cast<float>(0.5 / photo.focal_length);
  return {perspective, (range.near - range.far) / range.subject / perspective,
          perspective / range.subject};
}

/// Says where the pixels of a relief's mesh lie in the photo and in their texture.
struct ReliefLayout {
  glm::ivec2 pixels;
  /// The mesh is this wide, in the photo's heights.
  double width;
  /// This nearness lies on the focal plane.
  float subject;
};

Mesh placed(Mesh mesh, const ReliefCamera& camera, const ReliefLayout& layout) {
  const float perspective = camera.perspective;
  for (glm::vec3& position : mesh.positions) {
    const glm::vec2 uv = glm::vec2(position) / glm::vec2(layout.pixels);
    const float parallax =
        std::min((layout.subject - position.z) * camera.whole_parallax, 0.99F / perspective);
    const float z = -parallax / (1 - parallax * perspective);
    mesh.uvs[0].push_back(uv);
    position = {(2.0F * uv - 1.0F) * glm::vec2(layout.width, -1) * (1 - z * perspective), z};
    position *= camera.half_height;
  }
  mesh.normals.assign(mesh.positions.size(), {0, 0, 1});
  return mesh;
}

// Moves the triangles that reach more than `half_width` from the middle to a mesh of their own.
Mesh take_margins(Mesh& mesh, float half_width) {
  Mesh margins = mesh;
  margins.indices.clear();
  const std::vector<std::uint32_t> all = std::exchange(mesh.indices, {});
  for (std::size_t i = 0; i < all.size(); i += 3) {
    const std::span corners(&all[i], 3);
    const bool is_margin = std::ranges::any_of(corners, [&](std::uint32_t index) {
      return std::abs(mesh.uvs[0][index].x - 0.5F) > half_width;
    });
    std::ranges::copy(corners, std::back_inserter((is_margin ? margins : mesh).indices));
  }
  return margins;
}

Handle<Material> picture_material(Scene& scene, Image picture) {
  Material material{.shading = Shading::unlit, .colour = glm::vec4(1)};
  material.map(Slot::colour).texture =
      scene.cache(Texture{std::move(picture), Wrap::clamp, Wrap::clamp});
  return scene.cache(material);
}

// Covers the places that may show, where the coarse surface lies too far back to stand for them.
Mesh exact_part_of(const HiddenLayer& layer, const Raster<float>& coarse, const Raster<float>& seen,
                   int margin) {
  constexpr float absent = -10;
  Raster<float> values = layer.nearness;
  for (int y = 0; y < values.height(); ++y) {
    for (int x = 0; x < values.width(); ++x) {
      if (layer.may_show.at(x, y) == 0 ||
          values.at(x, y) < coarse.at(x / hidden_cell, y / hidden_cell) + 2 * tear_step)
        values.at(x, y) = absent;
    }
  }
  // It overlaps the surface that it carries on, or a slit would show. It must hide nothing.
  cv::Mat1f wider = mat_of(values);
  cv::dilate(wider.clone(), wider, cv::Mat1b::ones(3, 3));
  Raster<float> limit(seen.size());
  cv::erode(mat_of(seen), mat_of(limit), cv::Mat1b::ones(3, 3));
  const Raster<float> small = resampled(limit, {values.width() - 2 * margin, values.height()});
  cv::Mat inner = wider.colRange(margin, margin + small.width());
  mat_of(small).copyTo(inner, inner > mat_of(small));
  Mesh mesh = relief_mesh(values, tear_step / 2, 2 * tear_step);
  const std::vector<std::uint32_t> all = std::exchange(mesh.indices, {});
  std::ranges::copy_if(all, std::back_inserter(mesh.indices),
                       [&](std::uint32_t index) { return mesh.positions[index].z > absent / 2; });
  return mesh;
}

/// Holds the hidden layer, ready to be drawn.
struct HiddenMeshes {
  Image colour;
  /// This is exact but has gaps. The other two are coarse, and have none.
  Mesh exact;
  Mesh behind;
  Mesh margins;
};

HiddenMeshes hidden_meshes_of(const Image& colour, const Raster<float>& nearness, double aspect,
                              const ReliefCamera& camera, float subject) {
  // The size is a whole number of cells, so that the photo's sides fall between two.
  const glm::ivec2 cells = glm::max(colour.size() / (hidden_step * hidden_cell), 1);
  const int margin = static_cast<int>(std::ceil(margin_share * cells.y));
  Image small(cells * hidden_cell);
  cv::resize(mat_of(colour), mat_of(small), {small.width(), small.height()}, 0, 0, cv::INTER_AREA);
  // A pixel counts as the nearest of those that give it colour, or outlines would leave a halo.
  Raster<float> nearest(nearness.size());
  cv::dilate(mat_of(nearness), mat_of(nearest), cv::Mat1b::ones(3, 3));
  HiddenLayer layer =
      hidden_layer_of(small, resampled(nearest, small.size()), margin * hidden_cell);
  const Raster<float> coarse = farthest_of(layer.nearness, hidden_cell);
  constexpr float tolerance = tear_step / 2;
  Mesh behind = relief_mesh(coarse, tolerance, std::numeric_limits<float>::infinity(),
                            {margin, margin + cells.x});
  behind = placed(std::move(behind), camera,
                  {coarse.size(), aspect * coarse.width() / cells.x, subject + 2 * tolerance});
  Mesh margins = take_margins(
      behind, (0.5F * static_cast<float>(cells.x) + 0.1F) / static_cast<float>(coarse.width()));
  Mesh exact =
      placed(exact_part_of(layer, coarse, nearness, margin * hidden_cell), camera,
             {layer.nearness.size(), aspect * coarse.width() / cells.x, subject + tolerance});
  return {std::move(layer.colour), std::move(exact), std::move(behind), std::move(margins)};
}

}  // namespace

Frame ReliefMaker::frame_of(DepthPhoto photo) {
  std::ranges::replace_if(
      photo.nearness.pixels(), [](float value) { return std::abs(value) > 1e30F; },
      std::numeric_limits<float>::quiet_NaN());
  const Image colour = reduced_to(mat_of(photo.colour), max_side_);
  Raster<float> nearness = photo.right.empty()
                               ? resampled(photo.nearness, colour.size())
                               : match_eyes(colour, reduced_to(mat_of(photo.right), max_side_));
  // Later frames of a clip may go a little past the first one's range.
  const float spare = range_ ? 0.5F : 0.02F;
  if (!range_) range_ = range_of(nearness);
  range_->near = std::max(range_->near, range_->far + photo.min_range);
  const auto scaled = [&](float value) {
    return (value - range_->far) / (range_->near - range_->far);
  };
  for (float& value : nearness.pixels()) value = std::clamp(scaled(value), -spare, 1 + spare);
  snap_to_colours(colour, nearness);

  const ReliefCamera camera = camera_of(photo, *range_);
  const double aspect = photo.pixel_aspect * photo.colour.width() / photo.colour.height();
  const float subject = scaled(range_->subject);
  Mesh front;
  HiddenMeshes hidden;
  parallel_for(2, [&](std::size_t part) {
    if (part == 0) {
      front = placed(relief_mesh(nearness, tear_step / 4, tear_step), camera,
                     {nearness.size(), aspect, subject});
    } else {
      hidden = hidden_meshes_of(colour, nearness, aspect, camera, subject);
    }
  });

  for (Rgba8& pixel : photo.colour.pixels()) pixel.a = 255;
  Scene scene;
  const auto seen = picture_material(scene, std::move(photo.colour));
  const auto guessed = picture_material(scene, std::move(hidden.colour));
  std::vector<Handle<Mesh>> meshes;
  for (Mesh* const mesh : {&front, &hidden.exact, &hidden.behind, &hidden.margins}) {
    if (!mesh->indices.empty()) meshes.push_back(scene.cache(std::move(*mesh)));
  }
  const auto viewpoint =
      scene.cache(Viewpoint{.position = {0, 0, camera.half_height / camera.perspective},
                            .view_angle = glm::degrees(2 * std::atan(double{camera.perspective}))});
  scene.clear();
  scene.look(viewpoint);
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    scene.bind(i == 0 ? seen : guessed);
    scene.set_layer(i + 1 < meshes.size() ? Layer::foreground : Layer::background);
    scene.draw(meshes[i]);
  }
  Frame frame = scene.finish();
  frame.photo_aspect = aspect;
  if (!photo.right.empty()) {
    frame.eyes = {
        frame.draws[0].surface->textures[static_cast<std::size_t>(Slot::colour)],
        std::make_shared<Texture>(Texture{std::move(photo.right), Wrap::clamp, Wrap::clamp})};
  }
  return frame;
}

}  // namespace epipole
