#include "options/reports.h"

namespace epipole::app {
namespace {

Json list_of(const glm::dvec3& v) { return {v.x, v.y, v.z}; }

}  // namespace

const char* name_of(RendererKind renderer) { return renderer == RendererKind::gpu ? "gpu" : "cpu"; }

Json to_json(const Work& work, const std::optional<Stamp>& stamp) {
  Json frame{{"triangles_drawn", work.triangles},
             {"pixels_drawn", work.pixels},
             {"dropped_draws", work.dropped_draws}};
  if (stamp)
    frame.update({{"epoch", stamp->epoch}, {"number", stamp->number}, {"time", stamp->time}});
  return frame;
}

Json to_json(const RenderJob& job, const RenderReport& report) {
  const Viewpoint& camera = report.framing.viewpoint;
  Json frames = Json::array();
  for (std::size_t i = 0; i < report.work.size(); ++i) {
    frames.push_back(to_json(
        report.work[i], report.stamps.empty() ? std::nullopt : std::optional(report.stamps[i])));
  }
  return {{"outputs", report.outputs},
          {"triangles", report.triangles},
          {"points", report.points},
          {"lines", report.lines},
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
          {"camera",
           {{"position", list_of(camera.position)},
            {"focal_point", list_of(camera.target)},
            {"view_up", list_of(camera.up)},
            {"view_angle", camera.view_angle}}},
          {"depth", report.framing.depth},
          {"parallax_pixels", report.framing.parallax}};
}

Json to_json(const Advice& advice, const AdviceJob& job) {
  Json report{{"cues", Json::object()},
              {"methods", advice.taken_methods()},
              {"tasks", advice.tasks},
              {"objects", advice.objects},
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
  return report;
}

}  // namespace epipole::app
