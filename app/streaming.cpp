// These are the commands for hosts, recordings and their keys.

#include "commands.h"
#include "epipole/stream_job.h"

namespace epipole::app {
namespace {

void serve(ServeJob& job, bool prints_json) {
  job.should_stop = stop_on_interrupt();
  job.on_ready = [prints_json](const std::string& address) {
    if (prints_json) print_json({{"address", address}});
    std::fflush(stdout);
    fmt::print(stderr, "serving on {}; Ctrl-C ends it\n", address);
  };
  job.on_reload = [] { fmt::print(stderr, "loaded the changed files\n"); };
  run(job, print_warning);
}

void record(RecordJob& job, bool prints_json) {
  job.should_stop = stop_on_interrupt();
  const RecordReport report = run(job, print_warning);
  if (report.frames == 0) throw Error("stopped before the first frame came; nothing was written");
  if (prints_json) {
    print_json({{"outputs", {job.output}},
                {"frames", report.frames},
                {"missed_frames", report.missed_frames},
                {"seconds", report.seconds}});
  } else {
    fmt::print(stderr, "wrote {}: {} frame{}, {:.1f} s\n", one_line(job.output), report.frames,
               report.frames == 1 ? "" : "s", report.seconds);
  }
}

void write_keys(const std::vector<std::string>& names, bool prints_json) {
  Json outputs = Json::array();
  for (const std::string& name : names) {
    const KeyFiles files = make_keys(name);
    outputs.insert(outputs.end(), {files.secret_key.string(), files.public_key.string()});
    fmt::print(stderr, "wrote {} (keep it to yourself) and {} (hand it out)\n",
               one_line(files.secret_key.string()), one_line(files.public_key.string()));
  }
  if (prints_json) print_json({{"outputs", outputs}});
}

}  // namespace

Command serve_command() {
  return command_for<ServeJob>("serve", "Offer a scene to any number of displays", serve);
}

Command record_command() {
  return command_for<RecordJob>("record", "Save a stream, to show on any display later", record);
}

Command keys_command() {
  const auto names = std::make_shared<std::vector<std::string>>();
  const auto json = std::make_shared<bool>(false);
  Option name = own_positional("NAME", "Writes NAME.secret and NAME.public",
                               [names](const std::string& text) { names->push_back(text); });
  name.is_required = name.repeats = true;
  return {
      "keys", "Make a key pair for a host or a display", {name, json_flag(*json)}, [names, json] {
        write_keys(*names, *json);
      }};
}

}  // namespace epipole::app
