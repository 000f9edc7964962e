#include "render/cpu/layers.h"

#include <utility>

namespace epipole::cpu {

void Layers::add(const Spans& spans, const KeyRows& rows, int row) {
  const Key* const keys = rows.row(row);
  for (std::size_t i = 0; i < spans.count; ++i) {
    for (int k = 0; k < spans.length[i]; ++k) {
      const int column = spans.first[i] + k;
      const Key key =
          make_key(spans.nearness[i] + static_cast<float>(k) * spans.step[i], spans.ids[i]);
      if (key > keys[column]) layers_.push_back({key, column, row});
    }
  }
}

template <class Use>
void Layers::for_each_batch(const ShadingContext& context, const KeyRows& rows, Use use) {
  const int samples = context.stage->grid.samples;
  const float weight = 1 / static_cast<float>(samples * samples);
  for (std::size_t first = 0; first < layers_.size(); first += fragments_.count) {
    const Band::Run run = context.band->run_of(id_of(layers_[first].key));
    const std::size_t most = std::min(Fragments::batch, layers_.size() - first);
    std::size_t count = 0;
    for (; count < most && run.holds(id_of(layers_[first + count].key)); ++count) {
      const Layer& layer = layers_[first + count];
      fragments_.ids[count] = id_of(layer.key);
      fragments_.x[count] = static_cast<float>(layer.column);
      fragments_.y[count] = static_cast<float>(rows.y * samples + layer.row);
      fragments_.slope[count] = rows.slope;
      fragments_.weight[count] = weight;
    }
    fragments_.count = count;
    fragments_.surface = run.surface;
    use(first);
  }
}

void Layers::cut_out(const ShadingContext& context, const KeyRows& rows) {
  for_each_batch(context, rows, [&](std::size_t first) {
    find_alpha(context, fragments_, shades_);
    for (std::size_t i = 0; i < fragments_.count; ++i) {
      const Layer& layer = layers_[first + i];
      Key& key = rows.row(layer.row)[layer.column];
      key = std::max(key, shades_.alpha[i] >= context.stage->style->least_alpha ? layer.key : 0);
    }
  });
  layers_.clear();
}

// What a sample's key shows becomes its last layer.
void Layers::link_by_sample(const KeyRows& rows, int samples) {
  heads_.resize(static_cast<std::size_t>(rows.stride) * samples, none);
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Layer layer = layers_[i];
    const std::ptrdiff_t sample = layer.row * rows.stride + layer.column;
    layers_[i].next = std::exchange(heads_[sample], static_cast<std::int32_t>(i));
    if (const Key behind = std::exchange(rows.keys[sample], 0); behind > 0) {
      layers_.push_back({behind, layer.column, layer.row});
    }
  }
}

void Layers::blend_sample(std::int32_t head, const Stage& stage, std::size_t pixel,
                          Canvas& canvas) {
  stack_.clear();
  for (std::int32_t i = head; i != none; i = layers_[i].next) stack_.push_back(&layers_[i]);
  std::ranges::sort(stack_, std::greater{}, &Layer::key);

  glm::vec3 colour{0};
  glm::vec3 through{1};
  for (const Layer* layer : stack_) {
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

void Layers::blend(const ShadingContext& context, const KeyRows& rows, Canvas& canvas) {
  const int samples = context.stage->grid.samples;
  link_by_sample(rows, samples);
  for_each_batch(context, rows, [&](std::size_t first) {
    shade(context, fragments_, shades_);
    for (std::size_t i = 0; i < fragments_.count; ++i) {
      Layer& layer = layers_[first + i];
      layer.colour = {shades_.colour[0][i], shades_.colour[1][i], shades_.colour[2][i]};
      if (fragments_.surface->pass != Pass::see_through) continue;
      layer.through = {shades_.through[0][i], shades_.through[1][i], shades_.through[2][i]};
      layer.alpha = shades_.alpha[i];
    }
  });
  for (const Layer& layer : layers_) {
    const std::int32_t head = std::exchange(heads_[layer.row * rows.stride + layer.column], none);
    if (head == none) continue;
    blend_sample(head, *context.stage, rows.view * canvas.stride + layer.column / samples, canvas);
  }
  layers_.clear();
}

}  // namespace epipole::cpu
