#include "viewer/controls/panel.h"

#include <fmt/format.h>
#include <imgui.h>

#include "base/text.h"
#include "display/mounted_panel.h"
#include "viewer/desktop/imgui_keys.h"

namespace epipole::viewer {
namespace {

void draw_frame_time(const Session& session, WindowCommands& commands) {
  const std::vector<float> times(session.milliseconds().begin(), session.milliseconds().end());
  std::string text = session.picture().has_picture() ? "A finished picture" : "No frame yet";
  if (!times.empty() && session.picture().is_of_scene()) {
    text = fmt::format("{:.1f} ms a frame on the {}{}", times.back(),
                       session.pipeline().options().renderer == RendererKind::gpu ? "GPU" : "CPU",
                       session.is_coarse() ? ", coarse" : "");
  }
  ImGui::PlotLines(
      "##times", times.data(), static_cast<int>(times.size()), 0, text.c_str(), 0,
      times.empty() ? 1 : 2 * std::ranges::max(times),
      {ImGui::GetContentRegionAvail().x - 4 * ImGui::GetFontSize(), 2.6F * ImGui::GetFontSize()});
  ImGui::SameLine();
  if (ImGui::Button(commands.files ? "Back" : "Files",
                    {ImGui::GetContentRegionAvail().x, 2.6F * ImGui::GetFontSize()}))
    commands.files = !commands.files;
}

void draw_buttons(Session& session, WindowCommands& commands) {
  if (ImGui::Button("Save")) commands.save = true;
  ImGui::SameLine();
  if (ImGui::Button("Copy command")) commands.copy = true;
  ImGui::SameLine();
  if (ImGui::Button("Reset view")) session.choose([](Choices& choices) { choices.camera.reset(); });
  ImGui::SameLine();
  if (ImGui::Button("Help")) commands.help = !commands.help;
}

void draw_display_list(Session& session) {
  const std::string now = session.choices().display.model().name;
  if (!ImGui::BeginCombo("Display", now.c_str(), ImGuiComboFlags_HeightLarge)) return;
  std::vector<std::string> names = window_presets();
  names.emplace_back(mounted_panel);
  if (const std::string& own = session.first_display().model().name;
      std::ranges::count(names, own) == 0)
    names.insert(names.begin(), own);
  for (const std::string& name : names) {
    if (ImGui::Selectable(name.c_str(), name == now)) session.switch_display(name);
  }
  if (is_escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
}

void draw_simulated_eye(Session& session) {
  const DisplayModel& display = session.choices().shown_display();
  SimulatedEye eye = *session.choices().simulated_eye;
  if (int view = view_nearest(display, eye); ImGui::SliderInt(
          "Eye at view", &view, 0, display.view_count() - 1, "%d", ImGuiSliderFlags_AlwaysClamp))
    eye = simulated_eye_of(display, view);
  if (glm::vec2 degrees = glm::degrees(glm::atan(eye.lean));
      ImGui::SliderFloat2("Right, up", &degrees.x, -60, 60, "%.1f°", ImGuiSliderFlags_AlwaysClamp))
    eye.lean = glm::tan(glm::radians(degrees));
  const double usual = usual_nearness(display);
  constexpr float farthest = 20;
  if (auto distance = static_cast<float>(usual / std::max(eye.nearness, usual / farthest));
      ImGui::SliderFloat("Distance", &distance, 0.2F, farthest, "%.2f of the usual",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp))
    eye.nearness = usual / distance;
  if (eye != *session.choices().simulated_eye) session.simulate(eye);
}

void draw_calibration(Session& session) {
  const DisplayModel& display = session.choices().display.model();
  DisplaySettings settings = display.settings;
  auto shift = static_cast<float>(parse_number(settings["center_shift"]).value_or(0));
  if (!ImGui::SliderFloat("Centre", &shift, -0.5, 0.5, "%+.2f of a lens",
                          ImGuiSliderFlags_AlwaysClamp))
    return;
  settings["center_shift"] = fmt::format("{:.2f}", shift);
  session.choose([&](Choices& choices) { choices.display = Display(display.name, settings); });
}

void draw_depth(Session& session) {
  bool is_fitted = !session.choices().home.depth;
  auto depth = static_cast<float>(
      session.choices().home.depth.value_or(session.pipeline().last_frame().framing.depth));
  const bool is_moved =
      ImGui::SliderFloat("##depth", &depth, 0, 2, "depth %.2f", ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (!ImGui::Checkbox("Fitted", &is_fitted) && !is_moved) return;
  session.choose([&](Choices& choices) {
    choices.home.depth =
        is_fitted && !is_moved ? std::nullopt : std::optional(std::round(depth * 100.0) / 100);
  });
}

void draw_display(Session& session, WindowCommands& commands) {
  draw_display_list(session);
  ImGui::Checkbox("Full screen", &commands.full_screen);
  ImGui::SameLine();
  if (bool on = session.choices().test_picture; ImGui::Checkbox("Test picture", &on))
    session.choose([&](Choices& choices) { choices.test_picture = on; });
  ImGui::SameLine();
  ImGui::BeginDisabled(!can_simulate(session.choices().shown_display()));
  if (bool on = session.choices().simulates(); ImGui::Checkbox("Simulate", &on))
    toggle_simulation(session);
  ImGui::EndDisabled();
  if (session.choices().simulates()) draw_simulated_eye(session);
  if (std::holds_alternative<LenticularPacking>(session.choices().display.model().packing))
    draw_calibration(session);
  if (session.advice() == nullptr) return;
  if (session.choices().display.view_count() > 1) draw_depth(session);
  if (auto percent = static_cast<int>(std::lround(100 * session.choices().compared));
      ImGui::SliderInt("Compare", &percent, 0, 100, percent == 0 ? "off" : "%d%% without cues",
                       ImGuiSliderFlags_AlwaysClamp))
    session.compare(percent / 100.0);
}

void draw_face(Session& session) {
  FaceOptions options = session.face_options();
  ImGui::Checkbox(names_a_camera(options.video) ? "Open the camera" : "Play the video",
                  &options.follows);
  if (session.face_options().follows) {
    ImGui::SameLine();
    if (ImGui::Button("Recentre")) session.recentre_head();
    ImGui::SameLine();
    ImGui::TextDisabled("%s", session.sees_face() ? "Sees a face" : "Sees no face");
  }
  if (auto use = static_cast<int>(options.use);
      ImGui::Combo("Head", &use, "Looks through a window\0Swings the camera\0"))
    options.use = static_cast<HeadUse>(use);
  if (auto kind = static_cast<int>(options.tracker);
      ImGui::Combo("Tracker", &kind, "Cascade\0Colour of skin\0"))
    options.tracker = static_cast<FaceTrackerKind>(kind);
  if (options != session.face_options()) session.set_face_options(options);
}

}  // namespace

void draw_panel(Session& session, WindowCommands& commands, FilesPage& files,
                VolumeSection& volume) {
  ImGui::PushItemWidth(-6 * ImGui::GetFontSize());
  draw_frame_time(session, commands);
  draw_buttons(session, commands);
  ImGui::Spacing();
  if (commands.files) {
    files.draw(session);
    return ImGui::PopItemWidth();
  }
  draw_display(session, commands);
  ImGui::Spacing();
  volume.draw(session);
  // Face tracking comes first once it is in use. Until then the depth methods matter more.
  const bool is_first = session.face_options().follows;
  if (is_first && ImGui::CollapsingHeader("Following a face", ImGuiTreeNodeFlags_DefaultOpen))
    draw_face(session);
  if (const Advice* advice = session.advice()) draw_cue_sections(session, *advice);
  if (!is_first && ImGui::CollapsingHeader("Face tracking")) draw_face(session);
  ImGui::PopItemWidth();
}

}  // namespace epipole::viewer
