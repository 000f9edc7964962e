#include "present/studio.h"

#include "base/fail.h"
#include "display/test_picture.h"
#include "display/tiles.h"

namespace epipole::present {
namespace {

bool is_same(const Display& a, const Display& b) { return &a.model() == &b.model(); }

}  // namespace

Studio::Studio(RenderOptions options, std::shared_ptr<gpu::Context> context, Warn warn)
    : options_(std::move(options)), context_(std::move(context)), warn_(std::move(warn)) {}

void Studio::size_display(const Display& named, std::optional<glm::ivec2> room) {
  if (!is_same(named, named_)) sized_ = named_ = named;
  if (!room || !named.model().follows_window || sized_.picture_size() == *room) return;
  DisplaySettings settings = named.model().settings;
  settings["size"] = fmt::format("{}x{}", room->x, room->y);
  sized_ = Display(named.model().name, settings);
}

bool Studio::must_prepare(const Choices& choices) const {
  return choices.shows_scene() &&
         (brief_.scene_number != choices.scene_number || !is_same(choices.display, named_) ||
          (choices.cues.fps > 0 && brief_.cues.fps == 0));
}

void Studio::prepare(const Choices& choices, const Take& take) {
  const bool is_new = brief_.feed.lock() != choices.feed;
  if (is_new) {
    // Double frusta are asked for with the first display, and apply to whichever can take them.
    RenderOptions options = options_;
    options.double_frustum &= !engine_ || takes_double_frusta(sized_);
    warnings_.clear();
    engine_ = std::make_unique<SteeredEngine>(
        sized_, options,
        [this](const std::string& text) {
          if (warnings_.size() < 1000 && warnings_.insert(text).second) report(warn_, "{}", text);
        },
        context_);
    brief_ = {choices.feed};
  }
  if (std::exchange(brief_.scene_number, choices.scene_number) != choices.scene_number)
    engine_->reframe();
  if (!brief_.display || !is_same(*brief_.display, sized_) || brief_.cues != choices.cues ||
      brief_.home != choices.home || brief_.follows_face != take.follows_face) {
    engine_->steer(sized_, choices.cues, choices.home, take.follows_face);
    brief_ = {choices.feed, choices.scene_number, choices.cues,
              choices.home, take.follows_face,    sized_};
  }
  engine_->aim(choices.camera_options(), take.handling.resting);
  if (!take.measures_costs) return;
  engine_->advise(choices.frame);
  engine_->measure_costs();
}

void Studio::draw(const Choices& choices, const Take& take) {
  display_ = nullptr;
  painter_ = plain_painter_ = nullptr;
  slide_.reset();
  finished_.reset();
  size_display(choices.display, take.room);
  if (choices.test_picture) {
    slide_ = {sized_.model(), test_picture(sized_.model())};
  } else if (choices.quilt) {
    slide_ = slide_for(sized_.model(), *choices.quilt);
  }
  if (slide_) display_ = &slide_->display;
  if (!choices.shows_scene()) return;

  prepare(choices, take);
  if (choices.compared > 0) {
    Handling plain = take.handling;
    plain.plain = true;
    plain_painter_ = engine_->paint(choices.frame, take.turn, plain).painter.get();
  }
  Easels::Easel& easel = engine_->paint(choices.frame, take.turn, take.handling);
  painter_ = easel.painter.get();
  display_ = &easel.display;
}

const Image& Studio::drawn() const {
  return slide_ ? slide_->picture : painter_->pictures().front();
}

void Studio::finish(const Choices& choices, const Sway& head) {
  finished_.reset();
  is_simulated_ = has_picture() && choices.onlooker && can_simulate(*display_);
  if (plain_painter_ != nullptr)
    finished_ =
        split_picture(*display_, plain_painter_->pictures().front(), drawn(), choices.compared);
  if (!is_simulated_) return;
  finished_ =
      simulate(*display_, picture(),
               {choices.onlooker->lean + head.lean, choices.onlooker->nearness / head.distance});
}

glm::ivec2 Studio::full_size() const {
  // A simulated screen has no size in pixels, so it takes all the room there is.
  if (is_simulated_) return glm::dvec2(display_->aspect, 1) * 16384.0;
  return slide_ ? slide_->picture.size() : sized_.picture_size();
}

}  // namespace epipole::present
