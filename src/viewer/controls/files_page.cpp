#include "viewer/controls/files_page.h"

#include <fmt/format.h>
#include <imgui.h>

#include "base/colour.h"
#include "base/text.h"
#include "io/natural_order.h"

namespace epipole::viewer {
namespace {

namespace fs = std::filesystem;

// Dear ImGui would read "##" in a label as an id, so a name is drawn over an empty row.
bool choose_name(const std::string& name) {
  const float left = ImGui::GetCursorPosX();
  ImGui::PushID(name.c_str());
  const bool is_chosen = ImGui::Selectable("##name");
  ImGui::PopID();
  ImGui::SameLine(left);
  ImGui::TextUnformatted(one_line(name).c_str());
  return is_chosen;
}

void draw_playing(Session& session) {
  if (ImGui::Button("Previous")) session.step(-1);
  ImGui::SameLine();
  if (ImGui::Button("Next")) session.step(1);
  ImGui::SameLine();
  if (ImGui::Button(session.is_paused() ? "Play" : "Pause")) session.pause(!session.is_paused());
  if (const Playlist* const list = session.playlist()) {
    ImGui::SameLine();
    ImGui::TextDisabled("%zu of %zu", list->index() + 1, list->files().size());
  }
  const Choices& choices = session.choices();
  if (!choices.source || choices.seconds() == 0) return;
  auto time = static_cast<float>(std::fmod(choices.source->time(), choices.seconds()));
  // The very end would count as the start of the next round.
  if (ImGui::SliderFloat("Time", &time, 0, static_cast<float>(0.9999 * choices.seconds()), "%.2f s",
                         ImGuiSliderFlags_AlwaysClamp)) {
    session.pause(true);
    choices.source->seek(time);
  }
}

void draw_look(Session& session) {
  static const std::array<const char*, 7> axes{"auto", "y", "z", "x", "-y", "-z", "-x"};
  const Choices& choices = session.choices();
  auto axis = static_cast<int>(std::ranges::find(axes, choices.scene.up) - axes.begin());
  if (choices.frame.photo_aspect == 0 &&
      ImGui::Combo("Upward axis", &axis, axes.data(), axes.size())) {
    session.set_up_axis(axes[axis]);
  }
  glm::vec3 colour;
  for (int k = 0; k < 3; ++k) colour[k] = srgb_from_linear(session.choices().background[k]);
  if (!ImGui::ColorEdit3("Background", &colour.r, ImGuiColorEditFlags_DisplayHex)) return;
  session.choose([&](Choices& next) {
    next.background = glm::vec4(1);
    next.backdrop = {};
    // A command line gives whole steps, and must give this very colour.
    for (int k = 0; k < 3; ++k)
      next.background[k] = linear_from_srgb(std::round(colour[k] * 255) / 255);
  });
}

}  // namespace

void FilesPage::draw_export(Session& session) {
  if (Export* const running = session.running_export()) {
    ImGui::ProgressBar(running->progress(), {ImGui::CalcItemWidth(), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) running->cancel();
    return;
  }
  ImGui::Combo("##kind", &export_kind_, "As a picture\0As a video\0As a web page\0");
  const std::string extension = std::array{".png", ".mp4", ".html"}[export_kind_];
  ImGui::SameLine();
  if (ImGui::Button("Export")) session.start_export(extension);
  const std::string command = Export::command_for(session.job_to_export(extension));
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", command.c_str());
  ImGui::PopTextWrapPos();
  if (ImGui::SmallButton("Copy this command")) ImGui::SetClipboardText(command.c_str());
  ImGui::SameLine();
  if (ImGui::SmallButton("Save the scene")) session.save_scene_file();
}

void FilesPage::enter(const fs::path& folder) {
  std::error_code ignored;
  folder_ = fs::weakly_canonical(folder, ignored);
  folders_.clear();
  files_.clear();
  for (fs::directory_iterator entry(folder_, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (entry->is_directory(ignored)) {
      if (!name.starts_with('.')) folders_.push_back(name + "/");
    } else if (can_be_shown(name)) {
      files_.push_back(name);
    }
  }
  sort_naturally(folders_);
  sort_naturally(files_);
  if (folder_.has_relative_path()) folders_.insert(folders_.begin(), "../");
}

void FilesPage::draw_browser(Session& session) {
  const std::vector<std::string>& inputs = session.choices().scene.inputs;
  if (folder_.empty())
    enter(inputs.empty() || !can_be_shown(inputs[0]) ? "." : folder_of(inputs[0]));
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", one_line(folder_.string()).c_str());
  ImGui::PopTextWrapPos();
  if (!files_.empty() && ImGui::SmallButton("Play this folder")) session.drop({folder_});
  ImGui::BeginChild("names");
  std::optional<fs::path> next;
  for (const std::string& name : folders_) {
    if (choose_name(name)) next = folder_ / name;
  }
  for (const std::string& name : files_) {
    if (choose_name(name)) session.drop({folder_ / name});
  }
  ImGui::EndChild();
  if (next) enter(*next);
}

void FilesPage::draw(Session& session) {
  if (!session.choices().scene.inputs.empty()) draw_playing(session);
  if (session.choices().shows_scene()) draw_look(session);
  if (session.choices().shows_scene() || session.running_export() != nullptr) draw_export(session);
  ImGui::Spacing();
  const std::vector<std::string> recent = session.history().recent();
  if (!recent.empty() && ImGui::CollapsingHeader("Recent files", ImGuiTreeNodeFlags_DefaultOpen)) {
    for (const std::string& file : recent) {
      ImGui::PushID(file.c_str());
      if (choose_name(fs::path(file).filename())) session.drop({file});
      ImGui::PopID();
    }
  }
  if (ImGui::CollapsingHeader("Open", ImGuiTreeNodeFlags_DefaultOpen)) draw_browser(session);
}

}  // namespace epipole::viewer
