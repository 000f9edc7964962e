#include "viewer/session/playlist.h"

#include "io/image/photo.h"
#include "io/importers.h"
#include "io/media_file.h"
#include "io/natural_order.h"
#include "io/video/video_writer.h"

namespace epipole::viewer {

bool can_be_shown(const std::string& file) {
  // A text file beside models is more often a note than a table.
  return !std::filesystem::path(file).filename().string().starts_with('.') &&
         (names_a_model(file) || names_a_scene(file) || names_a_picture(file) ||
          names_a_video(file) || names_a_recording(file) ||
          (names_a_table(file) && extension_of(file) != ".txt"));
}

std::vector<std::string> items_among(const std::vector<std::string>& inputs) {
  std::vector<std::string> items;
  for (const std::string& input : inputs) {
    if (std::error_code ignored;
        !std::filesystem::is_directory(input, ignored) || names_a_medium(input)) {
      items.push_back(input);
      continue;
    }
    const auto first = items.size();
    std::ranges::copy_if(files_in(input), std::back_inserter(items), can_be_shown);
    sort_naturally(std::span(items).subspan(first));
  }
  return items;
}

Playlist::Playlist(std::vector<std::string> files, std::optional<std::size_t> current,
                   Choices usual, const History& history)
    : files_(std::move(files)),
      usual_(std::move(usual)),
      history_(history),
      index_(current.value_or(files_.size() - 1)) {
  if (!current) step(1);
}

void Playlist::load(std::size_t index) {
  Item item{index, usual_, "", std::make_shared<std::vector<std::string>>()};
  history_.recall_view(files_[index], item.choices);
  coming_ = std::async(std::launch::async, [item, file = files_[index]]() mutable {
    try {
      item.choices.open({file}, false, [warnings = item.warnings](const std::string& text) {
        warnings->push_back(text);
      });
    } catch (const std::exception& fault) {
      item.error = fault.what();
      if (!item.error.starts_with(file)) item.error = file + ": " + item.error;
    }
    return std::move(item);
  });
}

void Playlist::step(int places) {
  const auto count = std::ssize(files_);
  index_ = ((static_cast<std::ptrdiff_t>(index_) + places) % count + count) % count;
  way_ = places < 0 ? -1 : 1;
  if (!coming_.valid()) load(index_);
}

std::optional<Playlist::Item> Playlist::take() {
  if (way_ == 0 || coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  Item item = coming_.get();
  if (item.index != index_) {
    load(index_);
    return std::nullopt;
  }
  const int way = std::exchange(way_, 0);
  failures_ = item.error.empty() ? 0 : failures_ + 1;
  if (item.error.empty()) {
    // With one file, its view must be remembered before it is loaded again.
    if (files_.size() > 1) load((index_ + 1) % files_.size());
  } else if (!has_only_bad_files()) {
    step(way);
  }
  return item;
}

}  // namespace epipole::viewer
