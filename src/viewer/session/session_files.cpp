// This is the part of Session that goes from file to file, and exports them.

#include "base/address.h"
#include "base/fail.h"
#include "base/text.h"
#include "epipole/inputs.h"
#include "io/video/video_writer.h"
#include "viewer/desktop/desktop.h"
#include "viewer/session/session.h"

namespace epipole::viewer {

void Session::open_first() {
  const std::vector<std::string> inputs = choices_.scene.inputs;
  std::vector<std::string> items = items_among(inputs);
  if (!job_.is_playlist && items == inputs) {
    choices_.open(inputs, job_.watch, warn_);
    if (inputs.size() == 1 && !is_batch_) history_.note_opened(inputs[0]);
    return;
  }
  if (items.empty()) fail<OptionError>("a playlist needs files, or a folder that holds some");
  if (job_.watch || std::ranges::any_of(items, is_address))
    fail<OptionError>("a playlist takes files, and does not watch them");
  choices_.scene.inputs.clear();
  begin_playlist(std::move(items), std::nullopt, true);
}

void Session::begin_playlist(std::vector<std::string> files, std::optional<std::size_t> current,
                             bool advances) {
  Choices usual{.scene = job_.scene, .display = choices_.display, .home = job_.options.camera};
  usual.scene.hdri = choices_.scene.hdri;
  // Options that name a part of the first file do not suit its neighbours.
  if (current) usual.scene = {.hdri = choices_.scene.hdri};
  playlist_.emplace(std::move(files), current, std::move(usual), history_);
  advances_ = advances;
}

void Session::set_up_axis(const std::string& axis) {
  choose([&](Choices& next) {
    next.scene.up = axis;
    next.camera.reset();
    const double time = next.source ? next.source->time() : 0;
    next.open(next.scene.inputs, job_.watch && !has_stream(next.scene), warn_);
    if (next.source && time > 0) next.source->seek(time);
  });
}

void Session::step(int places) {
  const std::vector<std::string>& inputs = choices_.scene.inputs;
  if (!playlist_ && inputs.size() == 1 && !is_address(inputs[0])) {
    attempt([&] {
      std::vector<std::string> files = items_among({folder_of(inputs[0])});
      const auto own =
          std::ranges::find(files, std::filesystem::path(inputs[0]).filename(),
                            [](const std::filesystem::path& file) { return file.filename(); });
      if (const auto index = own - files.begin(); own != files.end())
        begin_playlist(std::move(files), index, false);
    });
  }
  if (!playlist_) return;
  leave_item();
  playlist_->step(places);
}

void Session::leave_item() {
  if (!playlist_ || is_batch_ || !choices_.source || choices_.scene.inputs.size() != 1) return;
  // What the command line gave is not the user's choice for this item.
  Choices own = choices_;
  if (own.home.depth == job_.options.camera.depth) own.home.depth.reset();
  if (own.scene.up == job_.scene.up) own.scene.up = "auto";
  history_.remember_view(own);
}

void Session::pause(bool is_paused) {
  is_paused_ = is_paused;
  item_ends_at_.reset();
}

void Session::take_item() {
  if (choices_.source) choices_.source->pause(is_paused_);
  if (!playlist_) return;
  // The same warnings would come with each round.
  if (item_warnings_) {
    for (const std::string& text : std::exchange(*item_warnings_, {})) warn_once(text);
  }
  if (!item_ends_at_ && need_ == Need::nothing)
    item_ends_at_ = seconds_now() + std::max(job_.item_seconds, choices_.seconds());
  // Nobody wants the item taken from under their hand.
  const bool is_over =
      item_ends_at_ && seconds_now() > std::max(*item_ends_at_, handled_at_ + job_.item_seconds);
  if (is_over && advances_ && !is_paused_ && !playlist_->is_stepping()) step(1);
  const std::optional<Playlist::Item> item = playlist_->take();
  if (!item) return;
  item_ends_at_.reset();
  if (!item->error.empty()) {
    warn_once(item->error + "; it is skipped");
    if (playlist_->has_only_bad_files() && !drawn_) fail("no file of the playlist can be shown");
    return;
  }
  item_warnings_ = item->warnings;
  choose([&](Choices& next) { next.take_item(item->choices); });
}

double Session::shown_time() const {
  return std::floor(1000 * std::fmod(choices_.source->time(), choices_.seconds())) / 1000;
}

ViewJob Session::job_to_export(const std::string& extension) const {
  ViewJob job = as_job();
  const bool is_video = names_a_video("a" + extension);
  if (extension != ".html") job.display = picture_.sized_display();
  job.output = literal_pattern(
      new_name((extension == ".html" ? "" : job.display.name_suffix()) + extension));
  const double length = choices_.seconds();
  if (length > 0 && !is_video) job.scene.time = shown_time();
  job.options.camera.turntable = is_video && choices_.home.turntable;
  if (!is_video || length > 0) return job;
  // A still scene needs some motion, and a photo has no back to turn to.
  if (choices_.frame.photo_aspect > 0) {
    job.options.cues.methods += ",rocking";
  } else {
    job.options.camera.turntable = true;
  }
  return job;
}

void Session::follow_scene_file() {
  if (!has_scene_file(choices_.scene)) return;
  attempt([&] {
    const RenderOptions before =
        std::exchange(scene_options_, with_scene_file(choices_.scene, job_.options));
    // What the user has since changed in the window stays, unless the file has changed it too.
    if (scene_options_.cues != before.cues) choices_.cues = scene_options_.cues;
    if (scene_options_.background != before.background ||
        scene_options_.backdrop != before.backdrop) {
      choices_.background = scene_options_.background;
      choices_.backdrop = scene_options_.backdrop;
    }
    if (scene_options_.camera == before.camera) return;
    choices_.home = to_world(scene_options_.camera, choices_.up);
    choices_.camera.reset();
  });
}

void Session::save_scene_file() {
  if (!choices_.shows_scene()) return;
  attempt([&] {
    const std::string name = new_name(std::string(scene_ending));
    ViewJob job = as_job();
    // A camera path has no one time, unless the user's camera replaces it.
    if (is_paused_ && choices_.seconds() > 0 && (choices_.camera || !choices_.frame.view_volume))
      job.scene.time = shown_time();
    save_scene(name, job.scene, job.options);
    std::error_code ignored;
    notices_.add(Notices::Kind::news, "Saved " + std::filesystem::absolute(name, ignored).string());
  });
}

void Session::start_export(const std::string& extension) {
  if (choices_.shows_scene() && !export_) export_.emplace(job_to_export(extension));
}

void Session::take_export() {
  if (!export_ || !export_->has_ended()) return;
  attempt([&] { notices_.add(Notices::Kind::news, export_->outcome()); });
  export_.reset();
}

}  // namespace epipole::viewer
