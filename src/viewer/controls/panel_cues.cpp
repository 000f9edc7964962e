#include <imgui.h>

#include "base/text.h"
#include "viewer/controls/panel.h"
#include "viewer/session/cue_editing.h"

namespace epipole::viewer {
namespace {

using cues::Method;

void set_list(Session& session, const std::string& list) {
  session.choose([&](Choices& choices) { choices.cues.methods = list; });
}

// Draws a slider that moves in whole hundredths, so that a copied command has short numbers.
bool slider(const std::string& caption, double& value, double least = 0) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  auto shown = static_cast<float>(value);
  if (!ImGui::SliderFloat(("##" + caption).c_str(), &shown, static_cast<float>(least), 1,
                          (caption + " %.2f").c_str(), ImGuiSliderFlags_AlwaysClamp))
    return false;
  value = std::round(shown * 100.0) / 100;
  return true;
}

void draw_choice(Session& session, const Advice& advice) {
  const bool is_automatic =
      cues::parse_request(session.choices().cues.methods).strategy == cues::Strategy::automatic;
  if (ImGui::RadioButton("Automatic", is_automatic)) set_list(session, "auto");
  if (ImGui::IsItemHovered())
    ImGui::SetTooltip("A switch that you set is kept, until you click here again");
  ImGui::SameLine();
  if (ImGui::RadioButton("Manual", !is_automatic)) set_list(session, manual_list(advice));
  ImGui::SameLine();
  if (ImGui::Button("Measure costs")) session.measure_costs();
  if (auto rate = static_cast<int>(std::ceil(session.choices().cues.fps));
      ImGui::SliderInt("Frame rate", &rate, 0, 120, rate == 0 ? "no target" : "%d a second"))
    session.choose([&](Choices& choices) { choices.cues.fps = std::clamp(rate, 0, 1000); });
}

void draw_tasks(Session& session, const Advice& advice) {
  TaskWeights weights;
  for (const auto& [name, weight] : advice.tasks) weights[lower_case(name)] = weight;
  if (!ImGui::BeginTable("tasks", 2)) return;
  for (const std::string& name : cues::task_names()) {
    ImGui::TableNextColumn();
    if (slider(name, weights[name]))
      session.choose([&](Choices& choices) { choices.cues.tasks = weights; });
  }
  ImGui::EndTable();
}

void switch_method(Session& session, const Advice& advice, Method method, bool on) {
  if (method == Method::face_tracking) {
    FaceOptions options = session.face_options();
    options.follows = on;
    session.set_face_options(options);
    return;
  }
  const double strength = on ? advice.methods[index_of(method)].strength : 0;
  set_list(session, list_with(session.choices().cues.methods, advice, method, strength));
}

void draw_method(Session& session, const Advice& advice, Method method) {
  static const std::vector<MethodDescription> descriptions = depth_methods();
  const MethodAdvice& entry = advice.methods[index_of(method)];
  ImGui::PushID(entry.name.c_str());
  ImGui::TableNextColumn();
  const bool is_dim = entry.verdict == Verdict::unsuitable && method != Method::face_tracking;
  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetColorU32(is_dim ? ImGuiCol_TextDisabled : ImGuiCol_Text));
  if (bool on = entry.taken(); ImGui::Checkbox(entry.name.c_str(), &on))
    switch_method(session, advice, method, on);
  ImGui::PopStyleColor();
  if (ImGui::IsItemHovered()) {
    ImGui::SetTooltip("%s.\n%s: %s.", descriptions[index_of(method)].description.c_str(),
                      entry.taken() ? "On" : "Off", entry.reason.c_str());
  }
  ImGui::TableNextColumn();
  if (double strength = entry.strength; entry.taken() && slider("", strength, 0.01))
    set_list(session, list_with(session.choices().cues.methods, advice, method, strength));
  ImGui::TableNextColumn();
  if (entry.cost) ImGui::TextDisabled("%.1f ms", *entry.cost);
  ImGui::PopID();
}

void draw_methods(Session& session, const Advice& advice) {
  if (!ImGui::BeginTable("methods", 3)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthFixed, 12.5F * ImGui::GetFontSize());
  ImGui::TableSetupColumn("strength", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("cost", ImGuiTableColumnFlags_WidthFixed, 4 * ImGui::GetFontSize());
  for (std::size_t i = 0; i < advice.methods.size(); ++i)
    draw_method(session, advice, static_cast<Method>(i));
  ImGui::EndTable();
}

void draw_priorities(const Advice& advice) {
  if (!ImGui::BeginTable("priorities", 2)) return;
  for (const CueAdvice& cue : advice.cues) {
    ImGui::TableNextColumn();
    std::string name = cue.name;
    std::ranges::replace(name, '_', ' ');
    ImGui::ProgressBar(static_cast<float>(cue.priority), {-FLT_MIN, ImGui::GetFontSize() + 2}, "");
    if (ImGui::IsItemHovered())
      ImGui::SetTooltip("Priority %.2f, suitability %.2f", cue.priority, cue.suitability);
    const ImVec2 corner = ImGui::GetItemRectMin();
    ImGui::GetWindowDrawList()->AddText({corner.x + ImGui::GetStyle().FramePadding.x, corner.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), name.c_str());
  }
  ImGui::EndTable();
}

}  // namespace

void draw_cue_sections(Session& session, const Advice& advice) {
  draw_choice(session, advice);
  ImGui::Spacing();
  if (ImGui::CollapsingHeader("Tasks", ImGuiTreeNodeFlags_DefaultOpen)) draw_tasks(session, advice);
  if (ImGui::CollapsingHeader("Priorities of the cues", ImGuiTreeNodeFlags_DefaultOpen))
    draw_priorities(advice);
  if (ImGui::CollapsingHeader("Methods", ImGuiTreeNodeFlags_DefaultOpen))
    draw_methods(session, advice);
}

}  // namespace epipole::viewer
