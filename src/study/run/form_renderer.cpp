#include "study/run/form_renderer.h"

#include <backends/imgui_impl_opengl3.h>
#include <fmt/format.h>
#include <imgui.h>

#include "viewer/desktop/font.h"

namespace epipole::study {
namespace {

// Only greys are used, because both eyes see them through coloured glasses.
constexpr ImU32 bright = IM_COL32(235, 235, 235, 255);
constexpr ImU32 dim = IM_COL32(150, 150, 150, 255);
constexpr ImU32 raised = IM_COL32(62, 62, 62, 255);
constexpr ImU32 dark = IM_COL32(24, 24, 24, 255);

/// Draws one view's copy of a form.
class Canvas {
 public:
  explicit Canvas(glm::vec2 size) : size_(size) {}

  void draw(const Form& form) {
    if (!form.text.empty()) write(form.text, {0.5, 0.42}, bright, 0.62F);
    if (!form.label.empty()) {
      const ImVec2 extent = ImGui::CalcTextSize(form.label.c_str());
      const float pad = 0.4F * ImGui::GetFontSize();
      list_.AddRectFilled({0, 0}, {extent.x + 2 * pad, extent.y + 2 * pad}, dark);
      list_.AddText({pad, pad}, dim, form.label.c_str());
    }
    if (!form.asks) return;
    list_.AddRectFilled(at(Form::strip.low), at(Form::strip.high), dark);
    write(form.question, {0.5, 0.85}, bright, 0.96F);
    write(form.hint, {0.5, 0.975}, dim, 0.96F, 0.7F);
    if (form.range > 0) draw_slider(form);
    for (int i = 0; i < 2 && form.has_options(); ++i)
      draw_button(Form::options[i], form.option_names[i], form.value == i, true);
    draw_button(Form::button, form.range > 0 || form.has_options() ? "Confirm" : "Continue", false,
                form.can_confirm());
  }

 private:
  [[nodiscard]] ImVec2 at(glm::dvec2 place) const {
    const glm::vec2 pixel = glm::round(glm::vec2(place) * size_);
    return {pixel.x, pixel.y};
  }

  // Writes centred text, which is wrapped at the fraction `width` of the view's width.
  void write(const std::string& text, glm::dvec2 place, ImU32 colour, float width,
             float scale = 1) {
    const float height = ImGui::GetFontSize() * scale;
    const ImVec2 extent =
        ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, width * size_.x, text.c_str());
    list_.AddText(ImGui::GetFont(), height,
                  {std::round(at(place).x - extent.x / 2), std::round(at(place).y - extent.y / 2)},
                  colour, text.c_str(), nullptr, width * size_.x);
  }

  void draw_button(const Form::Area& area, const std::string& name, bool is_chosen, bool works) {
    list_.AddRectFilled(at(area.low), at(area.high), is_chosen ? bright : raised, 0.006F * size_.y);
    write(name, (area.low + area.high) / 2.0,
          is_chosen ? dark
          : works   ? bright
                    : IM_COL32(110, 110, 110, 255),
          1);
  }

  void draw_slider(const Form& form) {
    const auto [low, high] = Form::slider;
    const double y = 0.918;
    const auto x = [&, low = low, high = high](double part) {
      return glm::mix(low.x, high.x, part);
    };
    list_.AddRectFilled(at({low.x, y - 0.003}), at({high.x, y + 0.003}), dim);
    for (int tick = 0; tick <= 10; ++tick) {
      const double reach = tick % 5 == 0 ? 0.014 : 0.008;
      list_.AddLine(at({x(tick / 10.0), y - reach}), at({x(tick / 10.0), y + reach}), dim);
    }
    write("0", {low.x - 0.03, y}, bright, 1);
    write(fmt::format("{}", form.range), {high.x + 0.04, y}, bright, 1);
    if (!form.value) return;
    const double handle = x(*form.value / form.range);
    list_.AddCircleFilled(at({handle, y}), 0.012F * size_.y, bright);
    write(fmt::format("{:.6g}", *form.value), {handle, y - 0.03}, bright, 1, 0.8F);
  }

  glm::vec2 size_;
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
};

}  // namespace

FormRenderer::FormRenderer(int height, double aspect) : size_(height * aspect, height) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  viewer::add_font(std::clamp(std::round(std::min(size_.y / 34, size_.x / 44)), 6.0F, 100.0F));
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

FormRenderer::~FormRenderer() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void FormRenderer::draw(const Form& form, glm::ivec2 window_size,
                        const std::vector<Rect>& views) const {
  const glm::vec2 whole = window_size;
  // Dear ImGui leaves out text that is off its display, before it is moved into place.
  const glm::vec2 room = glm::max(whole, size_);
  ImGui::GetIO().DisplaySize = {room.x, room.y};
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  ImVector<ImDrawVert>& vertices = ImGui::GetBackgroundDrawList()->VtxBuffer;
  for (const Rect& view : views) {
    const int first = vertices.size();
    Canvas(size_).draw(form);
    const glm::vec2 scale = glm::vec2(view.size()) / size_;
    for (int i = first; i < vertices.size(); ++i) {
      const glm::vec2 moved =
          glm::vec2(view.low) + scale * glm::vec2(vertices[i].pos.x, vertices[i].pos.y);
      vertices[i].pos = {moved.x, moved.y};
    }
  }
  ImGui::Render();
  ImGui::GetDrawData()->DisplaySize = {whole.x, whole.y};
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace epipole::study
