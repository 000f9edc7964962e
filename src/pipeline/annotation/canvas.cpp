#include "pipeline/annotation/canvas.h"

#include <algorithm>

#include "base/colour.h"
#include "base/geometry.h"

namespace epipole {

Canvas::Canvas(Typesetter& typesetter, const ViewLine& line, glm::ivec2 view_size, float em,
               const glm::vec4& background)
    : typesetter_(typesetter),
      line_(line),
      focal_from_world_(line.focal_plane.focal_from_world()),
      size_(std::min(view_size.y * line.focal_plane.aspect, 1e5), view_size.y),
      slopes_(std::ranges::min(line.slopes), std::ranges::max(line.slopes)),
      style_{em, std::max(0.45F * size_.x, 1.0F), 4 * em,
             static_cast<float>(view_size.x) / size_.x} {
  // A transparent picture is most often put on a white page.
  const glm::vec3 behind = background.a > 0 ? glm::vec3(background) : glm::vec3(1);
  const Rgba8 halo = SrgbTables::get().encode(behind);
  style_.halo = {halo.r, halo.g, halo.b};
  style_.ink.fill(glm::dot(behind, {0.2126F, 0.7152F, 0.0722F}) > 0.18F ? 20 : 240);
}

std::optional<glm::vec3> Canvas::place_of(const glm::dvec3& point) const {
  const FocalPlane& plane = line_.focal_plane;
  const glm::dvec3 own = transform_point(focal_from_world_, point);
  const glm::dvec2 seen = glm::dvec2(own) * plane.magnification(own.z);
  const double parallax = plane.parallax(own.z);
  const glm::dvec3 place =
      glm::dvec3(seen.x + plane.aspect, 1 - seen.y - line_.rise * parallax, parallax) *
      (size_.y / 2.0);
  if (!(own.z * plane.perspective < 0.95 && glm::length(place) < 1e6)) return std::nullopt;
  return place;
}

Picture Canvas::text(const std::string& text, const TextStyle& style) const {
  const std::shared_ptr<const Image> image = typesetter_.set(text, style);
  return {image, glm::vec2(image->size()) / glm::vec2(style_.stretch, 1)};
}

Picture Canvas::ramp(const std::vector<glm::vec3>& colours, glm::vec2 size) const {
  auto image = std::make_shared<Image>(
      glm::max(glm::ivec2(glm::round(size * glm::vec2(style_.stretch, 1))), 1));
  for (int y = 0; y < image->height(); ++y) {
    for (int x = 0; x < image->width(); ++x) {
      const glm::vec2 part = (glm::vec2(x, y) + 0.5F) / glm::vec2(image->size());
      const float place =
          (size.x > size.y ? part.x : 1 - part.y) * static_cast<float>(colours.size() - 1);
      const auto below = static_cast<std::size_t>(place);
      const glm::u8vec3 bytes =
          glm::mix(colours[below], colours[std::min(below + 1, colours.size() - 1)],
                   glm::fract(place)) *
              255.0F +
          0.5F;
      image->at(x, y) = {bytes.r, bytes.g, bytes.b, 255};
    }
  }
  return {std::move(image), size};
}

void Canvas::add(const Picture& picture, glm::vec3 place) {
  overlay_.sprites.push_back({picture.image, place.x * style_.stretch,
                              static_cast<int>(std::lround(place.y)), place.z * style_.stretch});
}

void Canvas::add(glm::vec3 from, glm::vec3 to, float width, float opacity, bool is_in_scene) {
  const glm::vec3 scale(style_.stretch, 1, style_.stretch);
  const auto [red, green, blue] = style_.ink;
  overlay_.segments.push_back({from * scale,
                               to * scale,
                               std::max(width * em(), 1.0F),
                               {red, green, blue, static_cast<std::uint8_t>(255 * opacity)},
                               is_in_scene ? 0.004F * size_.y * style_.stretch : -no_depth});
}

glm::vec2 Canvas::travel_of(float shift) const {
  const glm::vec2 ends = slopes_ * shift;
  return {std::min(ends.x, ends.y), std::max(ends.x, ends.y)};
}

bool Canvas::add_if_free(const Picture& picture, glm::vec3 middle) {
  const glm::vec2 travel = travel_of(middle.z);
  const glm::vec3 corner(glm::max(glm::min(glm::vec2(middle) - picture.size / 2.0F,
                                           size_ - picture.size - glm::vec2(travel.y, 0)),
                                  glm::vec2(-travel.x, 0)),
                         middle.z);
  // A line of text has some empty rows above and below it.
  const float slack = 0.2F * em();
  for (const Area& other : taken_) {
    const glm::vec3 apart = corner - other.corner;
    if (apart.y >= other.size.y - slack || apart.y <= slack - picture.size.y) continue;
    const glm::vec2 sideways = apart.x + travel_of(apart.z);
    if (sideways.x < other.size.x && sideways.y > -picture.size.x) return false;
  }
  taken_.push_back({corner, picture.size});
  add(picture, corner);
  return true;
}

}  // namespace epipole
