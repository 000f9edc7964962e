#include <fmt/ranges.h>

#include "cues/planner.h"
#include "jobs/inputs/file_scene.h"
#include "timing.h"

namespace epipole::bench {
namespace {

struct Setup {
  std::string name;
  std::string model;
  std::string display;
};

RenderOptions turning(const CueOptions& cues) {
  return {.camera = {.turntable = true}, .cues = cues};
}

Contestant contestant(const Frame& frame, const std::shared_ptr<Pipeline>& pipeline) {
  // The angle differs slightly each time, so that no frame can reuse the last one's shadow map.
  return [&frame, pipeline, nudge = 0.0](double degrees) mutable {
    pipeline->render(frame, degrees + (nudge += 0.001));
  };
}

Contestant contestant(const Frame& frame, const Display& display, const std::string& methods) {
  return contestant(frame, std::make_shared<Pipeline>(display, turning({methods})));
}

// The machine's speed drifts, so the check is in units of a plain frame that is timed alongside.
bool keep_rate(const Setup& setup, const Frame& frame, double share, double seconds) {
  const Display display(setup.display);
  const Contestant plain = contestant(frame, display, "none");
  std::shared_ptr<Pipeline> pipeline;
  Advice advice;
  // If the planner finds another plain rate than we did, the target is not the share that we meant.
  for (int attempt = 0; attempt < 6; ++attempt) {
    const double bare = race(seconds / 8, {[&](double) { plain(0); }})[0];
    pipeline = std::make_shared<Pipeline>(display, turning({.fps = 1000 * share / bare}));
    advice = pipeline->advise(frame);
    if (std::abs(advice.budget->bare / bare - 1) < 0.05) break;
  }

  std::vector<Contestant> contestants{plain, contestant(frame, pipeline)};
  std::vector<std::string> left;
  for (const MethodAdvice& method : advice.methods) {
    if (method.verdict != Verdict::too_costly) continue;
    left.push_back(method.name);
    const std::string helper = method.reason.ends_with("helper") ? ",ground" : "";
    contestants.push_back(contestant(
        frame, display,
        fmt::format("{},{}={}{}", advice.as_list(), method.name, method.strength, helper)));
  }
  const std::vector<double> times = race(seconds / 2, contestants);
  const double allowed = times[0] / share;
  std::vector<std::string> fitting;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (times[i + 2] < 0.9 * allowed) fitting.push_back(left[i]);
  }
  std::vector<std::string> chosen;
  for (const MethodAdvice& method : advice.methods) {
    if (method.taken() && method.verdict != Verdict::basic) chosen.push_back(method.name);
  }
  const bool met = allowed / times[1] >= 0.9 && fitting.empty();
  fmt::print("| {} | {:.0f}% | {:.0f}% | {} | {}{} |\n", setup.name, 100 * share,
             100 * allowed / times[1], fmt::join(chosen, ", "),
             fitting.empty() ? "none" : fmt::format("{}", fmt::join(fitting, ", ")),
             met ? "" : " MISSED");
  std::fflush(stdout);
  return met;
}

// Times the planner alone. Made-up frame times replace measuring, and the budget takes several
// passes.
bool time_deciding() {
  const Frame frame = load_frame({.inputs = {"demo:shapes"}}, {});
  const Display display("lkg-portrait");
  const cues::Objects objects = cues::find_objects(frame);
  const cues::Planner planner(
      {.tasks = {{"positions", 1}, {"shape", 0.5}, {"paths", 0.5}, {"presence", 1}}, .fps = 50});
  const cues::Situation situation{
      display.model(), {.centre = {0, 9, 9}, .axes = axes_facing({0, 1, 2}, {0, 1, 0})}, {1, -1}};
  const double time = race(0.3, {[&](double) {
                             planner.plan(frame, objects, situation,
                                          [](const cues::Plan& plan) {
                                            return 5 + 3 * std::sqrt(plan.methods.count()) +
                                                   static_cast<double>(plan.methods.to_ulong() % 3);
                                          },
                                          {});
                           }})[0];
  fmt::print("\nDeciding, apart from measuring: {:.2f} ms (target 1 ms){}\n", time,
             time < 1 ? "" : " MISSED");
  return time < 1;
}

bool time_dressed_quilt(double seconds) {
  const Frame frame = load_frame({.inputs = {bunny}}, {});
  const Display display("lkg-portrait");
  const auto times = race(seconds, {contestant(frame, display, "none"),
                                    contestant(frame, display, "ground,shadow,fog,gooch")});
  const double ratio = times[1] / times[0];
  fmt::print(
      "The bunny quilt with ground, shadow, fog and Gooch shading: {:.0f} ms against {:.0f} ms, "
      "{:.2f} times (target 2.5){}\n",
      times[1], times[0], ratio, ratio <= 2.5 ? "" : " MISSED");
  return ratio <= 2.5;
}

}  // namespace

bool time_depth_cues(const Settings& settings) {
  if (std::string_view("cues").find(settings.only) == std::string_view::npos) return true;
  fmt::print(
      "\n| Scene | Target, of the plain rate | Achieved, of the target | Chosen | Left out, yet "
      "fits |\n|---|--:|--:|---|---|\n");
  bool met = true;
  for (const Setup& setup :
       {Setup{"Bunny, quilt", bunny, "lkg-portrait"},
        Setup{"Shapes, stereo", "demo:shapes", "side-by-side"},
        Setup{"FlightHelmet, monitor", EPIPOLE_SHARED_DATA "/models/FlightHelmet/FlightHelmet.gltf",
              "monitor"}}) {
    const Frame frame = load_frame({.inputs = {setup.model}}, {});
    for (const double share : {0.8, 0.5, 0.25})
      met = keep_rate(setup, frame, share, settings.seconds) && met;
  }
  met = time_deciding() && met;
  return time_dressed_quilt(settings.seconds) && met;
}

}  // namespace epipole::bench
