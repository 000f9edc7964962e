#include "viewer/controls/overlay.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "viewer/controls/panel.h"
#include "viewer/desktop/font.h"
#include "viewer/desktop/imgui_keys.h"

namespace epipole::viewer {
namespace {

constexpr float font_size = 15;
constexpr ImGuiWindowFlags label_flags = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                                         ImGuiWindowFlags_AlwaysAutoResize |
                                         ImGuiWindowFlags_NoFocusOnAppearing;

void set_style(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {6, 2};
  style.ItemSpacing = {8, 3};
  style.CellPadding = {3, 1};
  style.WindowBorderSize = 0;
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = 3;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(colour);
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, IM_COL32(27, 29, 33, 255));
  paint({ImGuiCol_Text}, IM_COL32(226, 228, 232, 255));
  paint({ImGuiCol_TextDisabled}, IM_COL32(146, 152, 162, 255));
  paint({ImGuiCol_FrameBg, ImGuiCol_Header}, IM_COL32(45, 49, 56, 255));
  paint({ImGuiCol_Button}, IM_COL32(56, 62, 72, 255));
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered, ImGuiCol_ButtonHovered},
        IM_COL32(68, 76, 90, 255));
  paint({ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive},
        IM_COL32(78, 90, 110, 255));
  paint({ImGuiCol_CheckMark, ImGuiCol_PlotLines}, IM_COL32(110, 175, 255, 255));
  paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, IM_COL32(54, 98, 160, 255));
  paint({ImGuiCol_PlotHistogram}, IM_COL32(46, 104, 88, 255));
  add_font(font_size * scale);
  // Building the font gives it its size, by which the panel is laid out before the first frame.
  ImGui::GetIO().Fonts->Build();
}

float panel_units() {
  return std::round(usual_panel_width * ImGui::GetIO().Fonts->Fonts[0]->FontSize / font_size);
}

void draw_help(ImVec2 room) {
  // The help needs about this many font heights, and lies over the panel if it must.
  const ImVec2 needed(48 * ImGui::GetFontSize(), 30 * ImGui::GetFontSize());
  if (room.x < needed.x) room.x = ImGui::GetIO().DisplaySize.x;
  ImGui::SetNextWindowPos({room.x / 2, room.y / 2}, ImGuiCond_Always, {0.5, 0.5});
  ImGui::Begin("help", nullptr, label_flags);
  ImGui::SetWindowFontScale(std::clamp(std::min(room.x / needed.x, room.y / needed.y), 0.5F, 1.0F));
  if (ImGui::BeginTable("keys", 2)) {
    for (const auto& [control, effect] : bindings()) {
      ImGui::TableNextColumn();
      ImGui::TextColored(ImGui::GetStyle().Colors[ImGuiCol_CheckMark], "%s  ", control);
      ImGui::TableNextColumn();
      ImGui::TextUnformatted(effect);
    }
    ImGui::EndTable();
  }
  ImGui::End();
}

void draw_notices(const Notices& notices, ImVec2 room) {
  constexpr std::array colours{IM_COL32(226, 228, 232, 255), IM_COL32(245, 200, 110, 255),
                               IM_COL32(255, 130, 120, 255)};
  ImGui::SetNextWindowPos({10, room.y - 10}, ImGuiCond_Always, {0, 1});
  ImGui::Begin("notices", nullptr, label_flags);
  ImGui::PushTextWrapPos(std::max(room.x - 40, 100.0F));
  for (const Notices::Notice& notice : notices.list()) {
    ImGui::TextColored(ImColor(colours[static_cast<std::size_t>(notice.kind)]), "%s",
                       notice.text.c_str());
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

// Draws a label whose size is worked out here, so that it shows in its very first frame.
void draw_label(const char* text, ImVec2 place) {
  const ImVec2 size = ImGui::CalcTextSize(text);
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const ImVec2 corner(std::round(place.x - size.x / 2), std::round(place.y - size.y / 2));
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({corner.x - padding.x, corner.y - padding.y},
                     {corner.x + size.x + padding.x, corner.y + size.y + padding.y},
                     ImGui::GetColorU32(ImGuiCol_WindowBg), ImGui::GetStyle().WindowRounding);
  list.AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text);
}

}  // namespace

Overlay::Overlay(DesktopWindow& window) : window_(window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  float scale = 1;
  glfwGetWindowContentScale(window.handle(), &scale, nullptr);
  set_style(std::clamp(scale, 1.0F, 4.0F));
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Overlay::~Overlay() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

int Overlay::panel_width() const {
  return static_cast<int>(panel_units() * ImGui::GetIO().DisplayFramebufferScale.x);
}

bool Overlay::takes(const Input& event, const WindowCommands& commands) const {
  if (event.kind == Input::Kind::drop || !commands.panel) return false;
  const bool has_popup =
      ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
  if (event.kind == Input::Kind::key || event.kind == Input::Kind::character)
    return ImGui::GetIO().WantTextInput || has_popup;
  return has_popup || ImGui::IsAnyItemActive() ||
         event.place.x >= window_.area().high.x - panel_width();
}

void Overlay::draw(Session& session, WindowCommands& commands, const std::string& status) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  std::erase(pressed_, GLFW_KEY_UNKNOWN);
  hold_keys(pressed_);
  ImGui::NewFrame();
  ImVec2 room = io.DisplaySize;
  if (commands.panel) {
    room.x -= panel_units();
    ImGui::SetNextWindowPos({room.x, 0});
    ImGui::SetNextWindowSize({panel_units(), room.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    draw_panel(session, commands, files_, volume_);
    ImGui::End();
  }
  if (session.choices().compared > 0 && session.advice() != nullptr) {
    const float margin = 2 * ImGui::GetFontSize();
    draw_label("Before", {1.7F * margin, margin});
    if (session.choices().compared < 1) draw_label("After", {room.x - 1.7F * margin, margin});
  }
  if (!status.empty()) draw_label(status.c_str(), {room.x / 2, room.y / 2});
  if (commands.help) draw_help(room);
  if (!session.notices().list().empty()) draw_notices(session.notices(), room);
  ImGui::Render();
  restore_keys(window_.handle(), std::exchange(pressed_, {}));
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace epipole::viewer
