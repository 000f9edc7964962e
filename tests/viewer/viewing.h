#pragma once

// The real program on a virtual screen, driven by real events. `epipole render` gives the answers.

#include <fmt/format.h>

#include "base/geometry.h"
#include "base/text.h"
#include "epipole/image_file.h"
#include "support/support.h"
#include "support/virtual_screen.h"

namespace epipole::test {

// The window fills this screen: a picture of 420x960, and the controls to its right.
inline constexpr glm::ivec2 screen_size(800, 960);
inline constexpr Rect picture_area{{0, 0}, {420, 960}};
inline const std::string own_size = " --size 420x960";
// Widgets, from the screen's top left.
inline constexpr const char* shadow_switch = "440 786";
inline constexpr const char* export_button = "730 152";
inline constexpr const char* manual_button = "540 155";
inline constexpr const char* display_list = "500 86";
inline constexpr const char* second_display = "500 131";
inline constexpr const char* shape_slider_start = "436 246";

inline const std::string pyramid =
    "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
inline const std::string panel_file = EPIPOLE_SOURCE_DIR "/tests/render/panel.json";

class Viewing : public testing::Test {
 protected:
  void open(const std::string& arguments, glm::ivec2 size = screen_size,
            const std::string& variables = "") {
    view.reset();
    screen.emplace(size);
    view = screen->start(variables + " epipole view " + arguments, folder.path());
    screen->run("xdotool mousemove 200 100");
  }

  Image rendered(const std::string& arguments) {
    const Outcome outcome = run_program(folder, "render -o expected.png " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_image(folder.path("expected.png"));
  }

  void await(const std::string& what, const std::function<bool()>& done) {
    wait_until(what, [&] {
      if (!view->is_running()) throw Error("the viewer ended: " + view->err());
      return done();
    });
  }

  // Notices may cover the lowest `hidden` rows.
  void see(const Image& expected, int hidden = 0) {
    const Rect part{{0, 0}, expected.size() - glm::ivec2(0, hidden)};
    await("the picture", [&] {
      return std::ranges::equal(screen->fitted(part).pixels(),
                                expected.pixels().first(part.area()));
    });
  }

  void act(const std::string& actions) { screen->run("xdotool " + actions); }
  void click(const char* place) { act(fmt::format("mousemove {} click 1", place)); }

  // The arguments of the copied command, once it differs from the one before.
  std::string copied() {
    act("key c");
    const std::string before = command;
    await("a command", [&] {
      const auto paste = screen->start("xclip -o -selection clipboard");
      paste->wait();
      command = paste->out();
      return !command.empty() && command != before;
    });
    EXPECT_THAT(command, testing::StartsWith("epipole view "));
    return command.substr(13);
  }

  // Of the last copied command.
  [[nodiscard]] glm::dvec3 vector_after(const std::string& option) const {
    std::string_view rest =
        std::string_view(command).substr(command.find(option) + option.size() + 1);
    const auto numbers = split(take_word(rest), ",");
    return {*parse_number(numbers[0]), *parse_number(numbers[1]), *parse_number(numbers[2])};
  }

  [[nodiscard]] bool shows_error() const {
    return std::ranges::count_if(
               screen->fitted({{0, 800}, picture_area.high}).pixels(),
               [](Rgba8 pixel) { return pixel.r > 200 && pixel.g < 135 && pixel.b < 125; }) > 100;
  }

  Folder folder;
  std::optional<VirtualScreen> screen;
  std::unique_ptr<Process> view;
  std::string command;
};

}  // namespace epipole::test
