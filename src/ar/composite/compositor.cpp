#include "ar/composite/compositor.h"

#include "ar/composite/placed_source.h"
#include "base/parallel.h"
#include "render/cpu/slice_renderer.h"

namespace epipole::ar {
namespace {

// Distortion is smooth, so it is undone only at every eighth pixel.
Raster<glm::vec2> rays_of(const vision::Lens& lens) {
  constexpr int step = 8;
  Raster<glm::vec2> coarse((lens.size - 1) / step + 2);
  std::vector<glm::dvec2> pixels;
  for (int y = 0; y < coarse.height(); ++y) {
    for (int x = 0; x < coarse.width(); ++x) pixels.emplace_back(x * step, y * step);
  }
  std::ranges::copy(lens.rays_of(pixels), coarse.pixels().begin());
  Raster<glm::vec2> rays(lens.size);
  parallel_rows(rays.height(), [&](int y) {
    for (int x = 0; x < rays.width(); ++x)
      rays.at(x, y) = sample(coarse, glm::vec2(x, y) / float{step});
  });
  return rays;
}

// Beyond the area that it was fitted to, a lens model may give absurd rays.
Box field_of(const Raster<glm::vec2>& rays, const vision::Lens& lens) {
  const glm::dvec2 most = glm::dvec2(lens.size) / lens.focal;
  Box field;
  for (const glm::vec2 ray : rays.pixels())
    field.add({glm::clamp(glm::dvec2(ray), -most, most), 0});
  return field;
}

// Samples the shadow at every second ray, which is as sharp as a lens is.
std::vector<glm::vec3> shadow_along(std::span<const glm::vec2> rays,
                                    const glm::mat3& place_from_ray, const GroundShadow& shadow) {
  std::vector<glm::vec3> darkness(rays.size() / 2 + 1, glm::vec3(0));
  if (shadow.darkness.empty()) return darkness;
  for (std::size_t i = 0; i < darkness.size(); ++i) {
    if (const auto place =
            vision::place_along(rays[std::min(2 * i, rays.size() - 1)], place_from_ray))
      darkness[i] = shadow.at({place->x, -place->y});
  }
  return darkness;
}

// Returns how far a real thing hides what is `behind` metres away. Within `slack` of that, which is
// a part of the distance, it is taken for the same surface.
float hiding(float real, float behind, float slack) {
  return std::isinf(real) ? 0 : std::clamp((1 - real / behind) / slack - 1, 0.0F, 1.0F);
}

}  // namespace

void Passes::clear(glm::ivec2 size) {
  model = matte = Image(size);
  shadow = Image(size, {255, 255, 255});
}

struct Compositor::Inputs {
  const ModelShadow& shadow;
  const OccluderFiles& files;
  const Moment& moment;
  Image& frame;
  Passes* passes;
  glm::mat3 place_from_ray;
  /// The model lies within these pixels.
  Rect model;
  /// This is 255 where something passes before the model. It may be empty.
  cv::Mat1b cover;
};

struct Compositor::Parts {
  /// The colour is multiplied by alpha.
  glm::vec4 model;
  /// The real pixel loses this part of its light.
  glm::vec3 darkness;
  /// Alpha is how much of the real pixel this blank paper replaces.
  glm::vec4 paper;
};

Compositor::Compositor(const CompositeJob& job, const vision::Lens& lens, Flicker flicker,
                       const vision::Board* sheet)
    : lens_(lens),
      rays_(rays_of(lens)),
      field_(field_of(rays_, lens)),
      model_(job.imitation, field_, lens.focal.y,
             !job.occluders.depth_map.empty() || !job.occluders.stand_in.empty()),
      renderer_(make_slice_renderer()),
      flicker_(std::move(flicker)) {
  stand_in_.wants_distances = true;
  if (sheet != nullptr) sheet_.emplace(*sheet);
}

void Compositor::draw_stand_in(const Frame& stand_in, const Moment& moment) {
  const Rig& rig =
      stand_in_.aim(field_, 1, lens_.focal.y, glm::length(moment.pose.shift), moment.pose);
  renderer_->draw(stand_in, rig,
                  {.samples = 2, .background = glm::vec4(0), .tone_mapping = false, .linear = true},
                  stand_in_);
}

Rect Compositor::pixels_of(const Box& rays) const {
  if (rays.empty()) return {};
  // The rays are smooth, so a coarse search that is widened by its step misses nothing.
  constexpr int step = 8;
  const glm::vec2 slack(static_cast<float>(step / lens_.focal.y));
  const glm::vec2 low = glm::vec2(rays.low) - slack;
  const glm::vec2 high = glm::vec2(rays.high) + slack;
  Rect found;
  for (int y = 0; y < rays_.height(); y += step) {
    for (int x = 0; x < rays_.width(); x += step) {
      if (glm::clamp(rays_.at(x, y), low, high) == rays_.at(x, y))
        found = found.with({{x, y}, {x + 1, y + 1}});
    }
  }
  return found.grown({step, step}).within({{0, 0}, rays_.size()});
}

// One camera cannot tell what passes before the model from what passes behind. But a person beyond
// the table stays above this row, which is level with the model's middle.
double Compositor::lowest_row_behind(const Box& bounds, const vision::BoardPose& pose) const {
  const glm::dvec3 middle = pose.seen(board_from_world * bounds.centre());
  return bounds.empty() || middle.z <= 0 ? 0 : lens_.pixels_of({middle})[0].y;
}

void Compositor::hide(const Inputs& inputs, glm::ivec2 pixel, Parts& parts) const {
  const glm::vec2 ray = rays_.at(pixel.x, pixel.y);
  // This is infinite above the horizon.
  const auto ground = [&] {
    return 1 / std::max((inputs.place_from_ray * glm::vec3(ray, 1)).z, 0.0F);
  };
  float model_shows = 1;
  float ground_shows = 1;
  glm::vec3 caught(0);
  if (!inputs.shadow.on_stand_in.draws.empty()) {
    const glm::vec2 place = stand_in_.place_of(ray);
    const glm::vec4 stand_in = sample(stand_in_.colours, place);
    const float distance =
        std::min({stand_in_.distance_at(place + 0.49F), stand_in_.distance_at(place - 0.49F)});
    if (parts.model.a > 0)
      model_shows = 1 - stand_in.a * hiding(distance, model_.distance_along(ray), 0.001F);
    // A stand-in may also lie below the plane, as a floor beside the table does.
    ground_shows = 1 - stand_in.a;
    caught = glm::vec3(stand_in) * inputs.moment.opacity;
  }
  if (!inputs.files.distances().empty()) {
    const float distance = inputs.files.distances().at(pixel.x, pixel.y);
    if (parts.model.a > 0) model_shows *= 1 - hiding(distance, model_.distance_along(ray), 0.005F);
    ground_shows *= 1 - hiding(distance, ground(), 0.02F);
  }
  const int cover = !inputs.cover.empty()         ? inputs.cover(pixel.y, pixel.x)
                    : inputs.files.mask().empty() ? 0
                                                  : inputs.files.mask().at(pixel.x, pixel.y);
  const float uncovered = 1 - static_cast<float>(cover) / 255;
  parts.model *= model_shows * uncovered;
  parts.darkness = (parts.darkness * ground_shows + caught) * uncovered;
  parts.paper.a *= ground_shows * uncovered;
}

void Compositor::draw_row(const Inputs& inputs, int y) {
  const SrgbTables& srgb = SrgbTables::get();
  const Moment& moment = inputs.moment;
  const std::span<const glm::vec2> rays(rays_.row(y), rays_.width());
  const std::vector<glm::vec3> shadow =
      shadow_along(rays, inputs.place_from_ray, inputs.shadow.ground);
  const bool has_stand_in = !inputs.shadow.on_stand_in.draws.empty();
  const bool has_occluders = has_stand_in || !inputs.cover.empty() ||
                             !inputs.files.mask().empty() || !inputs.files.distances().empty();
  const Rect model = inputs.model.has_row(y) ? inputs.model : Rect{};
  for (int x = 0; x < rays_.width(); ++x) {
    Parts parts{x >= model.low.x && x < model.high.x ? model_.colour_along(rays[x]) : glm::vec4(0),
                (shadow[x / 2] + shadow[(x + 1) / 2]) * (moment.opacity / 2), glm::vec4(0)};
    if (const auto place =
            sheet_ ? vision::place_along(rays[x], inputs.place_from_ray) : std::nullopt)
      parts.paper = sheet_->at(*place) * glm::vec4(1, 1, 1, moment.opacity);
    const auto is_empty = [&] {
      return parts.model.a < 1e-3F && parts.paper.a == 0 &&
             parts.darkness.r + parts.darkness.g + parts.darkness.b == 0;
    };
    if (has_occluders && (has_stand_in || !is_empty())) hide(inputs, {x, y}, parts);
    if (is_empty()) continue;
    if (moment.exposure.is_grey) parts.darkness = glm::vec3(parts.darkness.g);

    Rgba8& pixel = inputs.frame.at(x, y);
    const float alpha = parts.model.a;
    const glm::vec3 lit = glm::mix(srgb.decode(pixel), glm::vec3(parts.paper), parts.paper.a);
    const glm::vec3 real = lit - glm::max(lit - moment.exposure.black, 0.0F) * parts.darkness;
    pixel = srgb.encode(real * (1 - alpha) + glm::vec3(parts.model), alpha > 0.5F ? 255 : pixel.a);
    if (alpha + parts.paper.a * (1 - alpha) * (1 - parts.darkness.g) > 0.5F)
      pixel = flicker_.added_to(pixel, x, y);
    if (moment.exposure.is_grey) pixel.r = pixel.b = pixel.g;
    if (inputs.passes == nullptr) continue;
    const auto matte = static_cast<std::uint8_t>(std::lround(255 * std::min(alpha, 1.0F)));
    inputs.passes->model.at(x, y) = srgb.encode(parts.model);
    inputs.passes->shadow.at(x, y) = srgb.encode((real + 1e-6F) / (lit + 1e-6F));
    inputs.passes->matte.at(x, y) = {matte, matte, matte};
  }
}

void Compositor::draw(const Box& bounds, const ModelShadow& shadow, const OccluderFiles& files,
                      const Moment& moment, Image& frame, Passes* passes) {
  const Inputs inputs{shadow,
                      files,
                      moment,
                      frame,
                      passes,
                      glm::inverse(moment.pose.ray_from_place()),
                      pixels_of(model_.shown()),
                      moment.foreground.cover_in(frame, lowest_row_behind(bounds, moment.pose))};
  if (!shadow.on_stand_in.draws.empty()) draw_stand_in(shadow.on_stand_in, moment);
  if (sheet_) sheet_->update(frame, moment.pose, lens_);
  flicker_.measure(frame, moment, inputs.model.empty() ? Rect{{0, 0}, frame.size()} : inputs.model);
  parallel_rows(frame.height(), [&](int y) { draw_row(inputs, y); });
}

}  // namespace epipole::ar
