#include "render/cpu/layers.h"

#include <numeric>
#include <utility>

namespace epipole::cpu {

void Layers::add(const Spans& spans, const KeyRows& rows, int row) {
  const Key* const keys = rows.row(row);
  for (std::size_t i = 0; i < spans.count; ++i) {
    for (int k = 0; k < spans.length[i]; ++k) {
      const int column = spans.first[i] + k;
      const Key key =
          make_key(spans.nearness[i] + static_cast<float>(k) * spans.step[i], spans.ids[i]);
      if (key > keys[column]) layers_.push_back({key, column, row, rows.slope});
    }
  }
}

void Layers::order_by_surface(const Band& band, std::size_t first) {
  const std::span<Layer> layers = std::span(layers_).subspan(first);
  const Band::Run* run = band.runs.data();
  const auto place_of = [&](const Layer& layer) -> std::size_t& {
    if (!run->holds(id_of(layer.key))) run = &band.run_of(id_of(layer.key));
    return run_ends_[run - band.runs.data()];
  };
  run_ends_.assign(band.runs.size(), 0);
  for (const Layer& layer : layers) ++place_of(layer);
  std::exclusive_scan(run_ends_.begin(), run_ends_.end(), run_ends_.begin(), std::size_t{0});
  order_.resize(layers.size());
  for (Layer& layer : layers) order_[place_of(layer)++] = &layer;
}

template <class Use>
void Layers::for_each_batch(const ShadingContext& context, int y, std::size_t first, Use use) {
  if (first == layers_.size()) return;
  order_by_surface(*context.band, first);
  const int samples = context.stage->grid.samples;
  const float weight = 1 / static_cast<float>(samples * samples);
  for (std::size_t done = 0, run = 0; done < order_.size(); done += fragments_.count) {
    while (run_ends_[run] == done) ++run;
    const auto batch =
        std::span(order_).subspan(done, std::min(Fragments::batch, run_ends_[run] - done));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Layer& layer = *batch[i];
      fragments_.ids[i] = id_of(layer.key);
      fragments_.x[i] = static_cast<float>(layer.column);
      fragments_.y[i] = static_cast<float>(y * samples + layer.row);
      fragments_.slope[i] = layer.slope;
      fragments_.weight[i] = weight;
    }
    fragments_.count = batch.size();
    fragments_.surface = context.band->runs[run].surface;
    use(batch);
  }
}

void Layers::cut_out(const ShadingContext& context, const KeyRows& rows) {
  for_each_batch(context, rows.y, stacked_, [&](std::span<Layer*> batch) {
    find_alpha(context, fragments_, shades_);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Layer& layer = *batch[i];
      Key& key = rows.row(layer.row)[layer.column];
      key = std::max(key, shades_.alpha[i] >= context.stage->style->least_alpha ? layer.key : 0);
    }
  });
  layers_.resize(stacked_);
}

// What a sample's key shows becomes its last layer.
void Layers::stack(const ShadingContext& context, const KeyRows& rows, Canvas& canvas) {
  const int samples = context.stage->grid.samples;
  heads_.resize(static_cast<std::size_t>(rows.stride) * samples, none);
  const std::size_t collected = layers_.size();
  for (std::size_t i = stacked_; i < layers_.size(); ++i) {
    const Layer layer = layers_[i];
    const std::ptrdiff_t sample = layer.row * rows.stride + layer.column;
    layers_[i].next = std::exchange(heads_[sample], static_cast<std::int32_t>(i));
    if (const Key behind = std::exchange(rows.keys[sample], 0); behind > 0)
      layers_.push_back({behind, layer.column, layer.row, layer.slope});
  }
  for (std::size_t i = std::exchange(stacked_, layers_.size()); i < collected; ++i) {
    const Layer& layer = layers_[i];
    const std::int32_t head = std::exchange(heads_[layer.row * rows.stride + layer.column], none);
    if (head != none) stacks_.push_back({head, rows.view * canvas.stride + layer.column / samples});
  }
  if (stacked_ >= 2 * Fragments::batch) blend(context, rows.y, canvas);
}

void Layers::blend_stack(const Stack& stack, const Stage& stage, Canvas& canvas) {
  sorted_.clear();
  for (std::int32_t i = stack.head; i != none; i = layers_[i].next) sorted_.push_back(&layers_[i]);
  std::ranges::sort(sorted_, std::greater{}, &Layer::key);

  const auto pixel = static_cast<std::size_t>(stack.pixel);
  glm::vec3 colour{0};
  glm::vec3 through{1};
  for (const Layer* layer : sorted_) {
    colour += through * layer->colour;
    through *= layer->through;
    if (canvas.nearness != nullptr && layer->alpha >= stage.style->least_alpha) {
      canvas.nearness[pixel] = std::max(canvas.nearness[pixel], nearness_of(layer->key));
    }
  }
  // One alpha cannot tint what lies behind, so an opaque background is blended in here.
  const glm::vec4 background = stage.style->background;
  colour += through * glm::vec3(background) * background.a;
  const float coverage = std::max(
      {background.a, 1 - (through.r + through.g + through.b) / 3, colour.r, colour.g, colour.b});
  const int samples = stage.grid.samples;
  canvas.add(pixel,
             glm::min(glm::vec4(colour, coverage), 1.0F) / static_cast<float>(samples * samples));
}

void Layers::blend(const ShadingContext& context, int y, Canvas& canvas) {
  for_each_batch(context, y, 0, [&](std::span<Layer*> batch) {
    shade(context, fragments_, shades_);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      Layer& layer = *batch[i];
      layer.colour = {shades_.colour[0][i], shades_.colour[1][i], shades_.colour[2][i]};
      if (fragments_.surface->pass != Pass::see_through) continue;
      layer.through = {shades_.through[0][i], shades_.through[1][i], shades_.through[2][i]};
      layer.alpha = shades_.alpha[i];
    }
  });
  for (const Stack& stack : stacks_) blend_stack(stack, *context.stage, canvas);
  stacks_.clear();
  layers_.clear();
  stacked_ = 0;
}

}  // namespace epipole::cpu
