#include "commands.h"

namespace epipole::app {

Option own_flag(std::string name, std::string help, bool& value) {
  return {.name = std::move(name),
          .type = OptionType::flag,
          .group = "Options",
          .help = std::move(help),
          .set = [&value](const std::string& text) { value = text == "true"; }};
}

Option own_positional(std::string name, std::string help,
                      std::function<void(const std::string&)> set) {
  return {.name = name,
          .positional = std::move(name),
          .has_name = false,
          .group = "Options",
          .help = std::move(help),
          .set = std::move(set)};
}

Option json_flag(bool& prints_json) {
  return own_flag("json", "Print a report as one JSON object", prints_json);
}

Command absent_command(std::string name, std::string needs) {
  return {.name = std::move(name), .description = "Not in this build", .needs = std::move(needs)};
}

int complain(std::string_view message, int status) {
  std::fputs(fmt::format("epipole: {}\n", one_line(message)).c_str(), stderr);
  return status;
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
