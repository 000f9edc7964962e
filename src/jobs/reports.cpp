#include "epipole/reports.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "epipole/view.h"
#include "io/advice_page.h"

namespace epipole {
namespace {

Json list_of(const glm::dvec3& v) { return {v.x, v.y, v.z}; }

std::string text_of_report(const Json& report) {
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json to_json(const Pose& pose) {
  const auto& [at, turn] = pose;
  return {{"position", list_of(at)}, {"orientation", {turn.x, turn.y, turn.z, turn.w}}};
}

Json to_json(const Legend& legend) {
  Json colours = legend.categories.empty() ? Json::array() : Json::object();
  for (std::size_t i = 0; i < legend.colours.size(); ++i) {
    const glm::ivec3 bytes = glm::round(legend.colours[i] * 255.0F);
    (legend.categories.empty() ? colours[i] : colours[legend.categories[i]]) =
        fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
  }
  if (!legend.categories.empty()) return {{"title", legend.scale.title}, {"categories", colours}};
  return {{"title", legend.scale.title},
          {"range", {legend.scale.range.x, legend.scale.range.y}},
          {"logarithmic", legend.scale.is_logarithmic},
          {"colors", colours}};
}

const char* name_of(RendererKind renderer) { return renderer == RendererKind::gpu ? "gpu" : "cpu"; }

Json to_json(const Work& work, const std::optional<Stamp>& stamp) {
  Json frame{{"triangles_drawn", work.triangles},
             {"pixels_drawn", work.pixels},
             {"dropped_draws", work.dropped_draws}};
  if (stamp)
    frame.update({{"epoch", stamp->epoch}, {"number", stamp->number}, {"time", stamp->time}});
  return frame;
}

}  // namespace

std::string as_json(const RenderJob& job, const RenderReport& report) {
  const Viewpoint& camera = report.framing.viewpoint;
  Json frames = Json::array();
  for (std::size_t i = 0; i < report.work.size(); ++i) {
    frames.push_back(to_json(
        report.work[i], report.stamps.empty() ? std::nullopt : std::optional(report.stamps[i])));
  }
  return text_of_report(
      {{"outputs", report.outputs},
       {"triangles", report.triangles},
       {"points", report.points},
       {"voxels", report.voxels},
       {"splats", report.splats},
       {"lines", report.lines},
       {"legend", report.legends.empty() ? Json() : to_json(report.legends[0])},
       {"cameras", report.cameras},
       {"skipped", report.skipped},
       {"shard",
        {{"index", job.shard.index},
         {"count", job.shard.count},
         {"done", report.steps_done},
         {"of", report.steps}}},
       {"views", job.display.view_count()},
       {"picture_size", {job.display.picture_size().x, job.display.picture_size().y}},
       {"renderer", name_of(job.options.renderer)},
       {"methods", report.methods},
       {"frame_ms", report.frame_ms},
       {"frames", frames},
       {"up", report.up},
       {"up_note", report.up_note},
       {"camera",
        {{"position", list_of(camera.position)},
         {"focal_point", list_of(camera.target)},
         {"view_up", list_of(camera.up)},
         {"view_angle", camera.view_angle}}},
       {"depth", report.framing.depth},
       {"parallax_pixels", report.framing.parallax}});
}

std::string as_json(const AdviceJob& job, const Advice& advice) {
  Json report{{"cues", Json::object()},
              {"methods", advice.taken_methods()},
              {"tasks", advice.tasks},
              {"objects", advice.objects},
              {"up", advice.up},
              {"distances", {advice.distances.x, advice.distances.y}},
              {"outputs", job.report.empty() ? Json::array() : Json::array({job.report})}};
  for (const CueAdvice& cue : advice.cues) {
    report["cues"][cue.name] = cue.priority;
    report["suitability"][cue.name] = cue.suitability;
    Json& rules = report["rules"][cue.name] = Json::array();
    for (const FiredRule& rule : cue.rules)
      rules.push_back({{"rule", rule.text}, {"degree", rule.degree}});
  }
  for (const MethodAdvice& method : advice.methods) {
    report["verdicts"][method.name] = {
        {"taken", method.taken()},     {"reason", method.reason},
        {"profit", method.profit},     {"cost_ms", method.cost ? Json(*method.cost) : Json()},
        {"strength", method.strength}, {"objects", method.objects}};
  }
  if (const auto& budget = advice.budget) {
    report["budget"] = {{"target_ms", budget->target},
                        {"bare_ms", budget->bare},
                        {"planned_ms", budget->planned},
                        {"passes", budget->passes}};
  }
  return text_of_report(report);
}

std::string as_json(const std::vector<ViewedFrame>& frames) {
  Json report{{"outputs", Json::array()}, {"frames", Json::array()}, {"frame_ms", Json::array()}};
  for (const ViewedFrame& viewed : frames) {
    report["renderer"] = name_of(viewed.renderer);
    report["methods"] = viewed.methods;
    if (!viewed.up.empty()) report["up"] = viewed.up;
    report["frame_ms"].push_back(viewed.milliseconds);
    if (!viewed.output.empty()) report["outputs"].push_back(viewed.output);
    Json& frame = report["frames"].emplace_back(to_json(viewed.work, viewed.stamp));
    if (viewed.eyes.empty()) continue;
    frame.update({{"metre", viewed.metre}, {"hands", Json::array()}});
    for (const Pose& hand : viewed.hands) frame["hands"].push_back(to_json(hand));
    for (const Eye& eye : viewed.eyes)
      frame["eyes"].emplace_back(to_json(eye.pose))["angles"] = {eye.left, eye.right, eye.down,
                                                                 eye.up};
  }
  return text_of_report(report);
}

std::string as_text(Advice advice) {
  std::string text = describe_scene(advice) + '\n';
  if (advice.budget) text += describe_budget(advice) + '\n';
  text += fmt::format("\n{:<22}{:<10}{}\n", "cue", "priority", "rules, by how far they hold");
  std::ranges::stable_sort(advice.cues, std::greater{}, &CueAdvice::priority);
  for (const CueAdvice& cue : advice.cues) {
    text += fmt::format("{:<22}{:<10.2f}{}", cue.name, cue.priority,
                        cue.rules.empty() ? "none fires\n" : "");
    for (const FiredRule& rule : cue.rules) {
      text += fmt::format("{:{}}{:.2f}  {}\n", "", &rule == cue.rules.data() ? 0 : 32, rule.degree,
                          rule.text);
    }
  }
  text += fmt::format("\n{:<22}{:<8}{:<9}{}\n", "method", "profit", "cost ms", "verdict");
  for (const MethodAdvice& method : advice.methods) {
    text += fmt::format("{:<22}{:<8.2f}{:<9}{}: {}\n", method.name, method.profit,
                        method.cost ? fmt::format("{:.1f}", *method.cost) : "-",
                        method.taken() ? "TAKEN" : "left", describe_verdict(method));
  }
  return text;
}

}  // namespace epipole
