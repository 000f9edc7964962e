#include "viewer/session/window_picture.h"

#include "base/fail.h"
#include "display/packing/test_picture.h"
#include "display/packing/tiles.h"

namespace epipole::viewer {

void WindowPicture::size_display(const Display& named, std::optional<glm::ivec2> room) {
  if (!is_same(named, named_)) sized_ = named_ = named;
  if (!room || !named.model().follows_window || sized_.picture_size() == *room) return;
  DisplaySettings settings = named.model().settings;
  settings["size"] = fmt::format("{}x{}", room->x, room->y);
  sized_ = Display(named.model().name, settings);
}

void WindowPicture::begin(const Choices& choices, std::optional<glm::ivec2> room) {
  display_ = nullptr;
  drawn_ = plain_ = nullptr;
  packed_.reset();
  finished_.reset();
  size_display(choices.display, room);
  if (choices.test_picture) {
    packed_ = {sized_.model(), test_picture(sized_.model())};
  } else if (choices.quilt) {
    packed_ = repacked_for(sized_.model(), *choices.quilt);
  }
  if (packed_) display_ = &packed_->display;
}

void WindowPicture::set_scene(const DisplayModel& display, PackedFrame& drawn, PackedFrame* plain) {
  display_ = &display;
  drawn_ = &drawn;
  plain_ = plain;
}

const Image& WindowPicture::unfinished() const {
  return packed_ ? packed_->picture : drawn_->pictures().front();
}

void WindowPicture::finish(const Choices& choices, const HeadOffset& head) {
  finished_.reset();
  is_simulated_ = has_picture() && choices.simulated_eye && can_simulate(*display_);
  if (plain_ != nullptr)
    finished_ =
        split_picture(*display_, plain_->pictures().front(), unfinished(), choices.compared);
  if (!is_simulated_) return;
  finished_ = simulate(
      *display_, image(),
      {choices.simulated_eye->lean + head.lean, choices.simulated_eye->nearness / head.distance});
}

glm::ivec2 WindowPicture::full_size() const {
  // A simulated screen has no size in pixels, so it takes all the room there is.
  if (is_simulated_) return glm::dvec2(display_->aspect, 1) * 16384.0;
  return packed_ ? packed_->picture.size() : sized_.picture_size();
}

}  // namespace epipole::viewer
