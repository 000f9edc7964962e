#include "viewer/desktop/screen_choice.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::viewer {
namespace {

std::string list_of(const std::vector<Screen>& screens) {
  std::vector<std::string> entries;
  entries.reserve(screens.size());
  for (const Screen& screen : screens) {
    entries.push_back(fmt::format("{} is {}, {}x{}", entries.size() + 1, screen.name, screen.size.x,
                                  screen.size.y));
  }
  return fmt::format("{}", fmt::join(entries, "; "));
}

}  // namespace

bool needs_own_size(const DisplayModel& display) {
  return display.needs_exact_pixels() && !display.follows_window;
}

Screen choose_screen(const std::vector<Screen>& screens, const std::string& wanted,
                     const DisplayModel& display, const Warn& warn) {
  if (screens.empty()) fail("the desktop has no screen to fill; plug one in and switch it on");
  const glm::ivec2 size = display.drawn_part().size();
  const Screen* chosen = wanted.empty() ? &screens.front() : nullptr;
  for (std::size_t i = 0; i < screens.size(); ++i) {
    // If two screens have a panel's size, the primary one is less likely to be the panel.
    if (wanted.empty()
            ? screens[i].size == size && !display.follows_window
            : wanted == std::to_string(i + 1) || lower_case(wanted) == lower_case(screens[i].name))
      chosen = &screens[i];
  }
  if (chosen == nullptr)
    fail<OptionError>("there is no screen '{}' ({})", wanted, list_of(screens));
  if (wanted.empty() && !display.follows_window &&
      std::ranges::count(screens, size, &Screen::size) > 1)
    report(warn,
           "several screens have the picture's size, and {} is filled; --screen names another ({})",
           chosen->name, list_of(screens));
  if (chosen->size == size || !needs_own_size(display)) return *chosen;
  const bool is_turned = std::ranges::count(screens, glm::ivec2(size.y, size.x), &Screen::size) > 0;
  fail(
      "{} needs exactly {}x{} pixels, which {} ({}); in the desktop's settings, {}extend onto the "
      "panel at that resolution with no scaling, or try it with --simulate",
      display.name, size.x, size.y,
      wanted.empty() ? "no screen has" : chosen->name + " does not have", list_of(screens),
      is_turned ? "undo its rotation and " : "");
}

}  // namespace epipole::viewer
