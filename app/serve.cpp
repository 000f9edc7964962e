#include <fmt/format.h>

#include "commands.h"
#include "epipole/stream_job.h"
#include "interrupt.h"
#include "options/option_group.h"
#include "options/options.h"

namespace epipole::app {

void add_serve_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("serve", "Offer a scene to any number of displays");
  const auto job = std::make_shared<ServeJob>();
  const auto json = std::make_shared<bool>(false);
  command.add_flag("--json", *json, "Print the address as one JSON object");
  HostOptions& host = job->host;
  Group group(command, "Host");
  group.text("--listen", "ADDRESS",
             fmt::format("Default {}; tcp://*:5557 for all interfaces", default_address),
             [&](const std::string& address) { host.address = address; });
  group.flag("--watch", "Load the files again when they change", [job] { job->watch = true; });
  group.number<double>("--frame-rate", "N", "Frames a second for a still scene (default 30)",
                       job->frame_rate);
  group.text("--key", "FILE", "This host's .secret file",
             [&](const std::string& file) { host.key = file; });
  group.texts("--allow", "FILE", "A display's .public file, or a list of keys; may be repeated",
              [&](const std::string& file) { host.allowed.emplace_back(file); });
  group.flag("--insecure", "Listen beyond loopback with no keys", [&] { host.insecure = true; });
  group.text("--host-key", "FILE", "The .public file of a host among the inputs",
             [job](const std::string& file) { job->scene.access.host_key = file; });
  add_scene_options(command, job->scene);
  command.callback([job, json] {
    if (!job->scene.access.host_key.empty()) job->scene.access.key = job->host.key;
    job->should_stop = stop_on_interrupt();
    job->on_ready = [&](const std::string& address) {
      if (*json) print_json({{"address", address}});
      std::fflush(stdout);
      fmt::print(stderr, "serving on {}; Ctrl-C ends it\n", address);
    };
    job->on_reload = [] { fmt::print(stderr, "loaded the changed files\n"); };
    run(*job, print_warning);
  });
}

}  // namespace epipole::app
