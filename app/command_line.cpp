// Makes CLI11's parser and help from the tables of options.

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "epipole/version.h"

namespace epipole::app {
namespace {

std::string spellings_of(const Option& option) {
  std::vector<std::string> names;
  if (!option.positional.empty()) names.push_back(option.positional);
  if (option.letter != 0) names.push_back({'-', option.letter});
  if (option.has_name) names.push_back("--" + option.name);
  for (const std::string& alias : option.aliases) names.push_back("--" + alias);
  return fmt::format("{}", fmt::join(names, ","));
}

void add_flag(CLI::App& parser, const Option& option) {
  if (option.has_name) {
    parser
        .add_flag_callback(
            spellings_of(option), [&option] { set_option(option, true); }, option.help)
        ->group(option.group);
  }
  if (option.has_negation) {
    parser
        .add_flag_callback(
            "--no-" + option.name, [&option] { set_option(option, false); },
            option.has_name ? "The opposite of --" + option.name : option.help)
        ->group(option.group);
  }
}

void add_option(CLI::App& parser, const Option& option) {
  if (option.type == OptionType::flag) return add_flag(parser, option);
  const auto set = [&option](const auto& value) { set_option(option, value); };
  const std::string names = spellings_of(option);
  CLI::Option* const added =
      option.repeats ? parser.add_option_function<std::vector<std::string>>(names, set, option.help)
                     : parser.add_option_function<std::string>(names, set, option.help);
  added->type_name(option.value_name)->required(option.is_required);
  if (!option.positional.empty()) return;
  added->group(option.group);
  if (option.repeats) {
    added->allow_extra_args(false);
  } else {
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
}

// Warns of each value that a later one has replaced.
void warn_of_repeats(const CLI::App& parser, const Option& option) {
  if (!option.has_name) return;
  const std::string name = "--" + option.name;
  if (option.has_negation && parser.count(name) > 0 && parser.count("--no-" + option.name) > 0)
    print_warning(fmt::format("{} is unused beside --no-{}", name, option.name));
  const bool has_fields = option.type == OptionType::fields;
  if (option.type == OptionType::flag || (option.repeats && !has_fields)) return;
  std::map<std::string, std::string> latest;
  for (const std::string& value : parser.get_option(name)->results()) {
    std::string& before = latest[has_fields ? value.substr(0, value.find('=')) : ""];
    if (!before.empty() && before != value)
      print_warning(
          fmt::format("{0} {1} is unused, as {0} {2} comes after it", name, before, value));
    before = value;
  }
}

void describe(CLI::App& parser, const Command& command) {
  for (const Option& option : command.options) add_option(parser, option);
  for (const Command& subcommand : command.subcommands)
    describe(*parser.add_subcommand(subcommand.name, subcommand.description), subcommand);
  if (!command.alias.empty()) parser.alias(command.alias);
  if (!command.subcommands.empty()) {
    parser.require_subcommand(1);
    return;
  }
  parser.prefix_command(!command.needs.empty());
  parser.callback([&parser, &command] {
    if (!command.needs.empty())
      throw Error(fmt::format("'{}' needs a build with {}", command.name, command.needs));
    for (const Option& option : command.options) warn_of_repeats(parser, option);
    command.run();
  });
}

// CLI11 only lists the words that it did not expect; this adds the nearest known one.
std::string explain(const CLI::App& parser, const CLI::ParseError& error) {
  if (const auto chosen = parser.get_subcommands(); !chosen.empty())
    return explain(*chosen.front(), error);
  const auto extras = parser.remaining();
  if (extras.empty()) return fmt::format("{} (see --help)", error.what());
  const std::string word = extras.front().substr(0, extras.front().find('='));
  std::vector<std::string> known;
  if (!word.starts_with('-')) {
    for (const CLI::App* other : parser.get_subcommands({})) known.push_back(other->get_name());
    return known.empty() ? error.what() : unknown_name("command", word, known);
  }
  for (const CLI::Option* option : parser.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const std::string message = unknown_name("option", word, known);
  return message.substr(0, message.rfind(" (known: ")) + " (see --help)";
}

}  // namespace

int run_command_line(const Command& program, int count, char** words) {
  CLI::App parser(program.description, program.name);
  parser.set_version_flag("--version", std::string("epipole ") + version());
  parser.get_formatter()->column_width(36);
  describe(parser, program);
  try {
    parser.parse(count, words);
  } catch (const CLI::Success& request) {
    return parser.exit(request);
  } catch (const CLI::ParseError& error) {
    if (count > 1 && std::string_view(words[1]) == "help") return parser.exit(CLI::CallForHelp());
    if (count > 1) return complain(explain(parser, error), wrong_command_line);
    std::fputs(parser.help().c_str(), stderr);
    return wrong_command_line;
  }
  return std::fflush(stdout) == 0 ? 0 : complain("cannot write to standard output", failure);
}

}  // namespace epipole::app
