#include "support/media_reference.h"

#include <glm/gtc/quaternion.hpp>

#include "base/geometry.h"
#include "base/parallel.h"

namespace epipole::reference {
namespace {

// Returns the direction in which the view's eye lies from the plane's centre, in the plane's axes.
glm::dvec3 eye_of(const MediaView& view) {
  return {view.line.slopes[view.index], view.line.rise, 1};
}

double value_at(const VoxelGrid& grid, glm::dvec3 index) {
  index = glm::clamp(index, glm::dvec3(0), glm::dvec3(grid.size - 1));
  const glm::ivec3 cell = glm::min(glm::ivec3(index), grid.size - 2);
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 at = cell + (glm::ivec3(corner, corner >> 1, corner >> 2) & 1);
    const glm::dvec3 weight = 1.0 - glm::abs(index - glm::dvec3(at));
    sum += weight.x * weight.y * weight.z *
           grid.levels[(std::size_t{1} * at.z * grid.size.y + at.y) * grid.size.x + at.x];
  }
  return grid.lowest + grid.step * sum;
}

glm::dvec4 classify(const std::vector<TransferPoint>& points, double value) {
  const auto both = [](const TransferPoint& point) {
    return glm::dvec4(point.colour, point.opacity);
  };
  if (value <= points[0].value) return both(points[0]);
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (value < points[i].value)
      return glm::mix(both(points[i - 1]), both(points[i]),
                      (value - points[i - 1].value) / (points[i].value - points[i - 1].value));
  }
  return both(points.back());
}

// Returns a tenth of the values over which the opacity rises from a quarter to three quarters.
double noise_of(const std::vector<TransferPoint>& points) {
  const float most = std::ranges::max(points, {}, &TransferPoint::opacity).opacity;
  glm::dvec2 ends(infinity);
  for (int i = 1000; i >= 0; --i) {
    const double value = std::lerp(points.front().value, points.back().value, i / 1000.0);
    ends = glm::mix(ends, glm::dvec2(value),
                    glm::greaterThanEqual(glm::dvec2(classify(points, value).a),
                                          glm::dvec2(0.25 * most, 0.75 * most)));
  }
  return 0.1 * (ends.y - ends.x);
}

// This is the lighting that docs/internals/media.md states, in focal-plane coordinates.
glm::dvec3 facing(const glm::dvec3& normal) {
  return glm::normalize(normal + 1e-30) * (normal.z < 0 ? -1.0 : 1.0);
}

double diffuse_of(const glm::dvec3& normal, const glm::dvec3& light) {
  return 0.2 + 0.4 * facing(normal).z + 0.5 * std::max(glm::dot(facing(normal), light), 0.0);
}

glm::dvec3 lit(const glm::dvec3& colour, const glm::dvec3& normal, double firmness,
               const glm::dvec3& light) {
  return colour * std::lerp(0.8, diffuse_of(normal, light), firmness) +
         0.15 * firmness *
             std::pow(glm::dot(facing(normal), glm::normalize(light + glm::dvec3(0, 0, 1))), 32);
}

// The real harmonics are built from the associated Legendre functions, with the Condon-Shortley
// sign.
glm::dvec3 colour_from(const Splats& splats, std::size_t i, const glm::dvec3& way) {
  glm::dvec3 colour = splats.items[i].colour;
  std::size_t next = 3 * splats.coefficient_count() * i;
  const double angle = std::atan2(way.y, way.x);
  for (int l = 1; l <= splats.degree; ++l) {
    for (int m = -l; m <= l; ++m) {
      const double basis =
          std::sph_legendre(l, std::abs(m), std::acos(way.z)) *
          (m == 0 ? 1 : std::numbers::sqrt2 * (m > 0 ? std::cos(m * angle) : std::sin(-m * angle)));
      for (int k = 0; k < 3; ++k)
        colour[k] += basis * splats.harmonics[next++] / Splats::harmonic_unit;
    }
  }
  return glm::max(colour, 0.0);
}

}  // namespace

Raster<glm::vec4> cast_through_voxels(const Draw& draw, const MediaView& view,
                                      const glm::dvec3& light) {
  const Voxels& voxels = *draw.mesh->voxels;
  const VoxelGrid& grid = *voxels.grid;
  const FocalPlane& plane = view.line.focal_plane;
  const glm::dmat4 mesh_from_focal = glm::inverse(plane.focal_from_world() * draw.world_from_mesh);
  const glm::dmat4 index_from_focal =
      glm::dmat4(glm::inverse(glm::dmat3(grid.axes))) * mesh_from_focal;
  const Box box{glm::dvec3(0), grid.size - 1};
  const Box seen = box.transformed(glm::inverse(index_from_focal));
  const glm::dmat3 steps = glm::inverse(index_from_focal);
  const double voxel =
      std::min({glm::length(steps[0]), glm::length(steps[1]), glm::length(steps[2])});
  const double noise = noise_of(voxels.transfer);
  const glm::dvec3 to_light = glm::normalize(light) * plane.axes;
  std::vector<glm::dvec4> bounds;
  bounds.reserve(voxels.clip_planes.size() + 6);
  for (const glm::dvec4 own : voxels.clip_planes) bounds.push_back(own * mesh_from_focal);
  for (int k = 0; k < 3; ++k) {
    bounds.push_back(glm::dvec4(-glm::dmat3(1)[k], 0) * index_from_focal);
    bounds.push_back(glm::dvec4(glm::dmat3(1)[k], -box.high[k]) * index_from_focal);
  }
  Raster<glm::vec4> picture(view.size, glm::vec4(0));
  parallel_for(picture.pixels().size(), [&](std::size_t i) {
    const glm::dvec2 place =
        (glm::dvec2(i % view.size.x, i / view.size.x) + 0.5) / glm::dvec2(view.size) * 2.0 - 1.0;
    const glm::dvec3 start(place.x * plane.aspect, -place.y, 0);
    const glm::dvec3 way = eye_of(view) - start * plane.perspective;
    const double step = 0.1 / glm::length(glm::dmat3(index_from_focal) * way);
    const double length =
        step * glm::length(glm::dmat3(mesh_from_focal) * way) / voxels.opacity_length;
    glm::dvec4 sum(0);
    std::optional<double> cut;
    glm::dvec3 face(0, 0, 1);
    for (int n = 0; seen.high.z - n * step > seen.low.z && sum.a < 0.999; ++n) {
      const glm::dvec4 point(start + way * (seen.high.z - n * step), 1);
      const glm::dvec3 index = index_from_focal * point;
      if (std::ranges::any_of(bounds, [&](glm::dvec4 own) { return glm::dot(own, point) > 0; }))
        continue;
      const glm::dvec4 look = classify(voxels.transfer, value_at(grid, index));
      if (!cut) {
        cut = point.z + 4.5 * voxel * (1 - std::min(-4 * std::log1p(-look.a), 1.0));
        // The ray came in through the plane that it was outside of a step earlier.
        for (const glm::dvec4& bound : bounds)
          face = glm::dot(bound, point + glm::dvec4(way * step, 0)) > 0 ? glm::dvec3(bound) : face;
      }
      if (look.a == 0) continue;
      if (voxels.mode == VoxelMode::maximum) {
        sum = glm::max(sum, glm::dvec4(glm::dvec3(look), 1) * look.a);
        continue;
      }
      glm::dvec3 gradient;
      for (int k = 0; k < 3; ++k)
        gradient[k] =
            value_at(grid, index + glm::dmat3(1)[k]) - value_at(grid, index - glm::dmat3(1)[k]);
      const glm::dvec3 inner = lit(look, gradient * glm::dmat3(index_from_focal),
                                   1 / (1 + std::pow(noise / glm::length(gradient), 2)), to_light);
      sum += glm::dvec4(glm::mix(glm::dvec3(look) * diffuse_of(face, to_light), inner,
                                 std::clamp((*cut - point.z) / (3 * voxel) - 0.5, 0.0, 1.0)),
                        1) *
             (1 - sum.a) * (1 - std::pow(1 - look.a, length));
    }
    picture.pixels()[i] = sum;
  });
  return picture;
}

Raster<glm::vec4> blend_splats(const Draw& draw, const MediaView& view) {
  const Splats& splats = *draw.mesh->splats;
  const FocalPlane& plane = view.line.focal_plane;
  const glm::dmat4 focal_from_mesh = plane.focal_from_world() * draw.world_from_mesh;
  const auto pixel_of = [&](const glm::dvec3& point) {
    const glm::dvec3 at = transform_point(focal_from_mesh, point);
    const glm::dvec2 seen =
        (glm::dvec2(at) - glm::dvec2(eye_of(view)) * at.z) / (1 - at.z * plane.perspective);
    return (seen / glm::dvec2(plane.aspect, -1) + 1.0) / 2.0 * glm::dvec2(view.size) - 0.5;
  };
  std::vector<std::pair<double, std::size_t>> order(splats.items.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    order[i] = {-transform_point(focal_from_mesh, splats.items[i].position).z, i};
  std::ranges::sort(order);
  Raster<glm::vec4> picture(view.size, glm::vec4(0));
  for (const auto& [depth, i] : order) {
    const Splat& splat = splats.items[i];
    const glm::dvec3 position = splat.position;
    const glm::dquat turn = glm::normalize(
        glm::dquat(splat.rotation.w, splat.rotation.x, splat.rotation.y, splat.rotation.z));
    glm::dmat2 covariance(0.3);
    for (int k = 0; k < 3; ++k) {
      const glm::dvec3 nudge = turn * glm::dmat3(1e-3 * splat.scale[k])[k];
      const glm::dvec2 axis = (pixel_of(position + nudge) - pixel_of(position - nudge)) / 2e-3;
      covariance += glm::outerProduct(axis, axis);
    }
    const glm::dvec3 way =
        glm::inverse(glm::dmat3(focal_from_mesh)) *
        (transform_point(focal_from_mesh, position) * plane.perspective - eye_of(view));
    const glm::vec4 colour(colour_from(splats, i, glm::normalize(way)), 1);
    const glm::dvec2 middle = pixel_of(position);
    const glm::dvec2 reach = 3.0 * glm::sqrt(glm::dvec2(covariance[0][0], covariance[1][1]));
    const glm::ivec2 low = glm::clamp(middle - reach, glm::dvec2(0), glm::dvec2(view.size));
    const glm::ivec2 high = glm::clamp(middle + reach + 1.0, glm::dvec2(0), glm::dvec2(view.size));
    const glm::dmat2 conic = glm::inverse(covariance);
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const glm::dvec2 offset = glm::dvec2(x, y) - middle;
        const double square = glm::dot(offset, conic * offset);
        const double alpha = std::min(splat.opacity * std::exp(-square / 2), 0.99);
        if (square < 9 && alpha >= 1 / 255.0)
          picture.at(x, y) += colour * static_cast<float>(alpha * (1 - picture.at(x, y).a));
      }
    }
  }
  return picture;
}

Image over_background(const Raster<glm::vec4>& picture, Rgba8 background) {
  Image image(picture.size());
  std::ranges::transform(picture.pixels(), image.row(0), [&](const glm::vec4& pixel) {
    const glm::u8vec3 levels =
        glm::round(glm::min(glm::vec3(pixel) * 255.0F +
                                glm::vec3(background.r, background.g, background.b) * (1 - pixel.a),
                            255.0F));
    return Rgba8{levels.r, levels.g, levels.b};
  });
  return image;
}

double covered_psnr(const Image& picture, const Raster<glm::vec4>& reference, Rgba8 background) {
  const Image exact = over_background(reference, background);
  glm::dvec2 sums(0);
  for (std::size_t i = 0; i < exact.pixels().size(); ++i) {
    const Rgba8 a = picture.pixels()[i];
    const Rgba8 b = exact.pixels()[i];
    const glm::dvec3 difference(a.r - b.r, a.g - b.g, a.b - b.b);
    if (reference.pixels()[i].a >= 0.1F)
      sums += glm::dvec2(3 * 255 * 255, glm::dot(difference, difference));
  }
  return 10 * std::log10(sums.x / sums.y);
}

}  // namespace epipole::reference
