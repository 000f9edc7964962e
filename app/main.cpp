#include <fmt/format.h>
#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <CLI/CLI.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "commands.h"
#include "epipole/version.h"
#include "options/options.h"

namespace epipole::app {
namespace {

constexpr int failure = 1;
constexpr int wrong_command_line = 2;

int complain(std::string_view message, int status) {
  std::fputs(fmt::format("epipole: {}\n", one_line(message)).c_str(), stderr);
  return status;
}

int run(int count, char** words) {
  CLI::App program("One scene, every display.", "epipole");
  program.set_version_flag("--version", std::string("epipole ") + version());
  program.require_subcommand(1);
  program.get_formatter()->column_width(36);
  program.parse_complete_callback([&] { warn_of_repeats(program, print_warning); });
  add_render_command(program);
  if constexpr (has_window) {
    add_view_command(program);
  } else {
    add_absent_command(program, "view", "EPIPOLE_WINDOW");
  }
  add_advise_command(program);
  if constexpr (has_ar) {
    add_ar_command(program);
  } else {
    add_absent_command(program, "ar", "EPIPOLE_AR");
  }
  add_study_command(program);
  add_serve_command(program);
  add_record_command(program);
  add_join_command(program);
  add_repack_command(program);
  add_pitch_test_command(program);
  add_keys_command(program);
  add_displays_command(program);
  add_methods_command(program);
  try {
    program.parse(count, words);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    if (count > 1 && std::string_view(words[1]) == "help") return program.exit(CLI::CallForHelp());
    if (count > 1) return complain(explain(program, error), wrong_command_line);
    std::fputs(program.help().c_str(), stderr);
    return wrong_command_line;
  }
  return std::fflush(stdout) == 0 ? 0 : complain("cannot write to standard output", failure);
}

}  // namespace

void add_absent_command(CLI::App& parent, const std::string& name, const std::string& options) {
  parent.add_subcommand(name, "Not in this build")->prefix_command()->callback([name, options] {
    fail("'{}' needs a build with {}", name, options);
  });
}

void print_warning(const std::string& message) { complain("warning: " + message, 0); }

void say_written(const std::vector<std::string>& outputs) {
  if (outputs.size() == 1) {
    fmt::print(stderr, "wrote {}\n", one_line(outputs.front()));
  } else if (!outputs.empty()) {
    fmt::print(stderr, "wrote {} files, {} to {}\n", outputs.size(), one_line(outputs.front()),
               one_line(outputs.back()));
  }
}

void print_json(const Json& object) {
  fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace epipole::app

int main(int count, char** words) {
  using namespace epipole::app;
#ifdef M_MMAP_THRESHOLD
  // Freed pictures serve the next ones, as fresh pages from the system are slow to touch.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
  try {
    return run(count, words);
  } catch (const epipole::OptionError& error) {
    return complain(error.what(), wrong_command_line);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", failure);
  } catch (const std::exception& error) {
    return complain(error.what(), failure);
  }
}
