#include "progress.h"

#include <fmt/format.h>

#include <cmath>
#include "epipole/platform.h"

namespace epipole::app {

ProgressBar::~ProgressBar() {
  if (has_line_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(std::size_t done, std::size_t count) {
  const auto now = std::chrono::steady_clock::now();
  if (done == 0) start_ = now;
  const double seconds = std::chrono::duration<double>(now - start_).count();
  const bool is_terminal = epipole::is_terminal(stderr);
  if (seconds < shown_at_ + (is_terminal ? 0.25 : 10) || done >= count) return;
  shown_at_ = seconds;
  const long left =
      std::lround(seconds * static_cast<double>(count - done) / static_cast<double>(done));
  const std::string text = fmt::format("{} of {}, {}:{:02}:{:02} left", done, count, left / 3600,
                                       left / 60 % 60, left % 60);
  has_line_ = is_terminal;
  constexpr std::size_t width = 30;
  // The cursor goes back to the line's start, so that a warning writes over the bar.
  fmt::print(stderr, "{}",
             is_terminal ? fmt::format("\033[K[{:<{}}] {}\r",
                                       std::string(width * done / count, '#'), width, text)
                         : text + '\n');
}

}  // namespace epipole::app
