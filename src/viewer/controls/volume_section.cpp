#include "viewer/controls/volume_section.h"

#include <imgui.h>

#include "scene/geometry/media.h"

namespace epipole::viewer {
namespace {

// Draws the opacity over the last item, in the transfer function's own colours.
void draw_transfer(const std::vector<TransferPoint>& transfer, glm::dvec2 range) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  constexpr int steps = 128;
  ImVec2 last;
  for (int i = 0; i <= steps; ++i) {
    const float part = static_cast<float>(i) / steps;
    const TransferPoint point = transfer_at(transfer, glm::mix(range.x, range.y, part));
    const ImVec2 at(low.x + part * size.x, low.y + 1 + (1 - point.opacity) * (size.y - 3));
    if (i > 0)
      ImGui::GetWindowDrawList()->AddLine(
          last, at, ImColor(point.colour.r, point.colour.g, point.colour.b), 2);
    last = at;
  }
}

}  // namespace

VolumeSection::Bars VolumeSection::bars_of(const VoxelGrid& grid) {
  const Histogram histogram(grid);
  const std::vector<double>& counts = histogram.counts();
  Bars bars{std::vector<float>(std::min<std::size_t>(counts.size(), 96)),
            {grid.lowest, grid.lowest + grid.step * static_cast<double>(counts.size())}};
  for (std::size_t level = 0; level < counts.size(); ++level)
    bars.heights[level * bars.heights.size() / counts.size()] += static_cast<float>(counts[level]);
  for (float& height : bars.heights) height = std::log1p(height);
  return bars;
}

void VolumeSection::draw(Session& session) {
  bars_.sweep();
  const std::vector<Draw>& draws = session.choices().frame.draws;
  const auto found = std::ranges::find_if(draws, [](const Draw& one) {
    return one.mesh->voxels && one.mesh->voxels->mode != VoxelMode::labels;
  });
  if (found == draws.end() || !ImGui::CollapsingHeader("Volume", ImGuiTreeNodeFlags_DefaultOpen))
    return;
  const Voxels& voxels = *found->mesh->voxels;
  const auto& [heights, range] = bars_.get(voxels.grid, bars_of);
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  ImGui::PlotHistogram("##values", heights.data(), static_cast<int>(heights.size()), 0, nullptr, 0,
                       FLT_MAX, {ImGui::GetContentRegionAvail().x, 4 * ImGui::GetFontSize()});
  ImGui::PopStyleColor();
  draw_transfer(voxels.transfer, range);

  glm::vec2 window = window_of(voxels.transfer);
  const glm::vec2 ends = range;
  // The format also rounds, which keeps a copied command short.
  const bool is_moved = ImGui::SliderFloat("Level", &window.y, ends.x, ends.y, "%.4g");
  if (!ImGui::SliderFloat("Window", &window.x, (ends.y - ends.x) / 1000, ends.y - ends.x, "%.4g") &&
      !is_moved)
    return;
  session.set_window({std::max(window.x, (ends.y - ends.x) / 1e5F), window.y});
}

}  // namespace epipole::viewer
