#include "support/virtual_screen.h"

#include <csignal>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::test {

VirtualScreen::VirtualScreen(glm::ivec2 size)
    : size_(size),
      server_({"Xvfb", "-screen", "0", fmt::format("{}x{}x24", size.x, size.y), "-nolisten", "tcp",
               "-nocursor", "-noreset", "-fbdir", folder_.path(), "-displayfd", "1"}) {
  wait_until("a screen", [&] { return server_.out().ends_with('\n'); });
  name_ = fmt::format(":{}", trim(server_.out()));
}

VirtualScreen::~VirtualScreen() {
  // If it were killed, it would leave its socket behind.
  server_.signal(SIGTERM);
  for (int i = 0; i < 200 && server_.is_running(); ++i) pause_for(0.01);
}

std::unique_ptr<Process> VirtualScreen::start(const std::string& words,
                                              const std::string& folder) const {
  std::vector<std::string> command{"env", "DISPLAY=" + name_, "XDG_STATE_HOME=" + folder_.path()};
  for (const std::string_view word : split(trim(words), " ")) {
    if (!word.empty()) command.emplace_back(word == "epipole" ? built_program("epipole") : word);
  }
  return std::make_unique<Process>(command, folder);
}

std::string VirtualScreen::run(const std::string& words) const {
  const std::unique_ptr<Process> process = start(words);
  if (process->wait() != 0) fail("{} failed: {}", words, process->err());
  return process->out();
}

Image VirtualScreen::fitted(const Rect& part) const {
  // The pixels are the last bytes of Xvfb's file, in the order blue, green, red.
  const std::string file = folder_.read("Xvfb_screen0");
  const char* const pixels = &file[file.size() - 4 * Rect{{0, 0}, size_}.area()];
  Image image(part.size());
  for (int y = 0; y < image.height(); ++y) {
    const auto* in = reinterpret_cast<const std::uint8_t*>(pixels) +
                     4 * ((part.low.y + y) * size_.x + part.low.x);
    for (int x = 0; x < image.width(); ++x, in += 4) image.at(x, y) = {in[2], in[1], in[0]};
  }
  return image;
}

}  // namespace epipole::test
