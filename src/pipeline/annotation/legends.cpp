#include "pipeline/annotation/legends.h"

#include <fmt/format.h>

#include "pipeline/annotation/axes.h"
#include "pipeline/annotation/ticks.h"

namespace epipole {

LegendBlock::LegendBlock(const std::vector<Legend>& legends, const Canvas& canvas)
    : is_at_side_(canvas.size().x > 1.1F * canvas.size().y),
      gap_(0.8F * canvas.em()),
      style_(canvas.style()) {
  style_.max_width = std::max((is_at_side_ ? 0.22F : 0.86F) * canvas.size().x, 1.0F);
  for (const Legend& legend : legends) {
    if (size_.y > canvas.size().y * (is_at_side_ ? 0.7F : 0.3F)) break;
    if (size_.y > 0) size_.y += gap_;
    if (!legend.scale.title.empty()) add(canvas.text(legend.scale.title, style_), {0, size_.y});
    legend.categories.empty() ? add_colour_bar(legend, canvas) : add_categories(legend, canvas);
  }
}

void LegendBlock::add(const Picture& picture, glm::vec2 corner) {
  pieces_.push_back({picture, corner});
  size_ = glm::max(size_, corner + picture.size);
}

void LegendBlock::add_categories(const Legend& legend, const Canvas& canvas) {
  const float em = canvas.em();
  glm::vec2 corner(0, size_.y);
  for (std::size_t i = 0; i < legend.categories.size(); ++i) {
    if (const std::size_t left = legend.categories.size() - i;
        left > 1 && size_.y > canvas.size().y * (is_at_side_ ? 0.8F : 0.3F))
      return add(canvas.text(fmt::format("and {} more", left), style_), {0, size_.y});
    const Picture name = canvas.text(legend.categories[i], style_);
    if (is_at_side_ || corner.x + em + name.size.x > style_.max_width) corner = {0, size_.y};
    add(canvas.ramp({legend.colours[i]}, glm::vec2(0.8F * em)),
        corner + glm::vec2(0, name.size.y / 2 - 0.4F * em));
    add(name, corner + glm::vec2(em, 0));
    corner.x += name.size.x + 1.8F * em;
  }
}

void LegendBlock::add_colour_bar(const Legend& legend, const Canvas& canvas) {
  const float em = canvas.em();
  const float length =
      std::max(is_at_side_ ? 0.42F * canvas.size().y : 0.7F * canvas.size().x, 2 * em);
  const glm::vec2 size = is_at_side_ ? glm::vec2(0.9F * em, length) : glm::vec2(length, 0.8F * em);
  const glm::vec2 corner(0, size_.y + (is_at_side_ ? 0.6F * em : 0));
  const bool is_one_value = legend.scale.range.x == legend.scale.range.y;
  add(canvas.ramp(
          is_one_value ? std::vector{legend.colours[legend.colours.size() / 2]} : legend.colours,
          size),
      corner);
  const float widest = widest_tick(legend.scale, canvas);
  const std::vector ink{glm::vec3(style_.ink[0], style_.ink[1], style_.ink[2]) / 255.0F};
  const glm::vec2 mark(0.25F * em, std::max(0.075F * em, 1.0F));
  for (const Tick& tick :
       ticks_of(legend.scale, std::min(length / (is_at_side_ ? 1.8F * em : widest + em), 7.0F))) {
    const Picture text = canvas.text(tick.text);
    const auto part = static_cast<float>(legend.scale.place_of(tick.value));
    if (is_at_side_) {
      const glm::vec2 at = corner + size * glm::vec2(1, 1 - part);
      add(canvas.ramp(ink, mark), at - glm::vec2(0, mark.y / 2));
      add(text, at + glm::vec2(0.4F * em, -text.size.y / 2));
    } else {
      const glm::vec2 at = corner + size * glm::vec2(part, 1);
      add(canvas.ramp(ink, {mark.y, mark.x}), at - glm::vec2(mark.y / 2, 0));
      add(text, at + glm::vec2(-text.size.x / 2, mark.x));
    }
  }
}

glm::vec4 LegendBlock::room() const {
  if (pieces_.empty()) return glm::vec4(0);
  return is_at_side_ ? glm::vec4(0, 0, size_.x + gap_, 0) : glm::vec4(0, size_.y + gap_, 0, 0);
}

void LegendBlock::draw(Canvas& canvas) const {
  const glm::vec2 spare = canvas.size() - size_;
  const glm::vec2 corner =
      is_at_side_ ? glm::vec2(spare.x - gap_, spare.y / 2) : glm::vec2(spare.x / 2, gap_);
  for (const Piece& piece : pieces_) canvas.add(piece.picture, {corner + piece.corner, 0});
  canvas.reserve(corner, size_);
}

}  // namespace epipole
