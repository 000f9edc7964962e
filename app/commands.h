#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "epipole/messages.h"
#include "epipole/options.h"
#include "epipole/platform.h"

namespace epipole::app {

using Json = nlohmann::json;

/// Describes one command of the program. It has either a function to run, or commands of its own.
struct Command {
  std::string name;
  std::string description;
  OptionTable options{};
  /// This is called once the options are set.
  std::function<void()> run{};
  std::vector<Command> subcommands{};
  std::string alias{};
  /// If this build lacks the command, these are the CMake options that it needs.
  std::string needs{};
};

/// These two make options that only the program has. What they set must outlive them.
Option own_flag(std::string name, std::string help, bool& value);
Option own_positional(std::string name, std::string help,
                      std::function<void(const std::string&)> set);

Option json_flag(bool& prints_json);
Command absent_command(std::string name, std::string needs);

Command render_command();
Command advise_command();
Command join_command();
Command repack_command();
Command pitch_test_command();
Command view_command();
Command ar_command();
Command composite_command();
Command study_command();
Command serve_command();
Command record_command();
Command keys_command();
Command displays_command();
Command methods_command();
/// Makes the command that describes the options of `program`, which must outlive it.
Command options_command(const Command& program);

/// Parses the command line and runs the command. Returns the exit status, or throws.
int run_command_line(const Command& program, int count, char** words);

inline constexpr int failure = 1;
inline constexpr int wrong_command_line = 2;

/// Prints an error, and returns `status`.
int complain(std::string_view message, int status);
void print_warning(const std::string& message);
void say_written(const std::vector<std::string>& outputs);
void print_json(const Json& object);

/// Makes a command that calls run(arguments, prints_json) once its options and `--json` are set.
template <class Arguments, class Run>
Command command_for(std::string name, std::string description, const Run& run,
                    const std::shared_ptr<Arguments>& arguments = std::make_shared<Arguments>()) {
  const auto prints_json = std::make_shared<bool>(false);
  Command command{std::move(name), std::move(description), options_of(*arguments),
                  [arguments, prints_json, run] { run(*arguments, *prints_json); }};
  command.options.push_back(json_flag(*prints_json));
  return command;
}

}  // namespace epipole::app
