#include "render/cpu/resolve/layers.h"

#include <numeric>

namespace epipole::cpu {
namespace {

void blend_stack(std::span<const BlendLayer> layers, std::size_t pixel, const Style& style,
                 RowBuffer& row_buffer) {
  glm::vec3 colour{0};
  glm::vec3 through{1};
  for (const BlendLayer& layer : layers) {
    colour += through * layer.colour;
    through *= layer.through;
    if (row_buffer.nearness != nullptr && layer.alpha >= style.min_alpha)
      row_buffer.nearness[pixel] = std::max(row_buffer.nearness[pixel], nearness_of(layer.key));
  }
  // One alpha cannot tint what lies behind, so an opaque background is blended in here.
  const glm::vec4 background = through == glm::vec3(0) ? glm::vec4(0) : row_buffer.behind(pixel);
  colour += through * glm::vec3(background);
  const float opacity = 1 - (through.r + through.g + through.b) / 3 * (1 - background.a);
  if (style.linear) {
    row_buffer.radiances[pixel] += glm::vec4(colour, opacity) * layers[0].weight;
    return;
  }
  // sRGB pixels are not premultiplied, so no channel may pass their alpha.
  const float coverage = std::max({opacity, colour.r, colour.g, colour.b});
  row_buffer.add(pixel, glm::min(glm::vec4(colour, coverage), 1.0F) * layers[0].weight);
}

}  // namespace

void Layers::order_by_surface(const Band& band) {
  for (std::uint32_t i = 0; i < band.runs.size(); ++i) {
    const std::uint32_t surface = band.triangles[band.runs[i].first >> id_shift].surface();
    run_of_surface_.resize(std::max<std::size_t>(run_of_surface_.size(), surface + 1));
    run_of_surface_[surface] = i;
  }
  run_ends_.assign(band.runs.size(), 0);
  for (BlendLayer& layer : layers_) {
    layer.run = run_of_surface_[band.triangles[id_of(layer.key) >> id_shift].surface()];
    ++run_ends_[layer.run];
  }
  std::exclusive_scan(run_ends_.begin(), run_ends_.end(), run_ends_.begin(), std::size_t{0});
  order_.resize(layers_.size());
  for (BlendLayer& layer : layers_) order_[run_ends_[layer.run]++] = &layer;
}

void Layers::shade_batch(const ShadingContext& context, int y, std::span<BlendLayer* const> batch) {
  const auto top = static_cast<float>(y * context.stage->grid.samples);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const BlendLayer& layer = *batch[i];
    fragments_.ids[i] = id_of(layer.key);
    fragments_.x[i] = layer.place.x;
    fragments_.y[i] = top + layer.place.y;
    fragments_.slope[i] = layer.slope;
    fragments_.weight[i] = layer.weight;
  }
  fragments_.count = batch.size();
  shade(context, fragments_, shades_);
  const bool is_clear = fragments_.surface->pass == Pass::see_through;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    BlendLayer& layer = *batch[i];
    layer.colour = {shades_.colour[0][i], shades_.colour[1][i], shades_.colour[2][i]};
    if (!is_clear) continue;
    layer.through = {shades_.through[0][i], shades_.through[1][i], shades_.through[2][i]};
    layer.alpha = shades_.alpha[i];
  }
}

void Layers::stack(const ShadingContext& context, const KeyRows& rows, RowBuffer& row_buffer) {
  // What lies behind faint layers may still give the depth, and linear light may be very bright.
  const bool may_cut = row_buffer.nearness == nullptr && !context.stage->style->linear;
  samples_.take(*context.stage, *context.band, rows, rows.view * row_buffer.stride, may_cut,
                layers_, stacks_);
  if (layers_.size() >= 2 * Fragments::batch) blend(context, rows.y, row_buffer);
}

void Layers::blend(const ShadingContext& context, int y, RowBuffer& row_buffer) {
  if (layers_.empty()) return;
  order_by_surface(*context.band);
  for (std::size_t done = 0, run = 0; done < order_.size(); done += fragments_.count) {
    while (run_ends_[run] == done) ++run;
    fragments_.surface = context.band->runs[run].surface;
    shade_batch(context, y,
                std::span(order_).subspan(done, std::min(Fragments::batch, run_ends_[run] - done)));
  }
  for (std::size_t first = 0; const Stack& stack : stacks_) {
    blend_stack(std::span(layers_).subspan(first, stack.end - first), stack.pixel,
                *context.stage->style, row_buffer);
    first = stack.end;
  }
  stacks_.clear();
  layers_.clear();
}

}  // namespace epipole::cpu
