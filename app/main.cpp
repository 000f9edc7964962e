#include "commands.h"

namespace epipole::app {
namespace {

int run(int count, char** words) {
  Command program{"epipole", "One scene, every display."};
  program.subcommands = {
    render_command(),
#if EPIPOLE_WINDOW
    view_command(),
#else
    absent_command("view", "EPIPOLE_WINDOW"),
#endif
    advise_command(),
#if EPIPOLE_AR
    ar_command(),
#else
    absent_command("ar", "EPIPOLE_AR"),
#endif
    study_command(),
    serve_command(),
    record_command(),
    join_command(),
    repack_command(),
    pitch_test_command(),
    keys_command(),
    displays_command(),
    methods_command(),
    options_command(program)
  };
  return run_command_line(program, count, words);
}

}  // namespace
}  // namespace epipole::app

int main(int count, char** words) {
  using namespace epipole::app;
  epipole::keep_freed_memory();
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
