#include "render/gpu/atlas_backdrop.h"

namespace epipole::gpu {

void AtlasBackdrop::begin(const Style& style, const Rig& rig, const Layout& layout) {
  style_ = &style;
  view_size_ = rig.view_size;
  std::vector<glm::vec4> records;
  if (!style.backdrop.empty()) {
    for (const Layout::Cell& cell : layout.cells) {
      const BackdropView view = view_of_backdrop(style.backdrop, rig.lines[cell.line], cell.line,
                                                 cell.slope, rig.view_size);
      records.emplace_back(view.picture_origin, view.picture_step);
      for (int k = 0; k < 3; ++k) records.emplace_back(view.ground_from_pixel[k], 0);
    }
    // The last row of cells may have gaps, which are painted too.
    records.resize(4 * (layout.cells.size() + layout.columns), glm::vec4(0));
  }
  views_.set(std::move(records));
}

void AtlasBackdrop::describe_to(Program& program) const {
  const Backdrop& backdrop = style_->backdrop;
  program.set("background", style_->background);
  program.set("has_picture", backdrop.picture != nullptr);
  program.set("has_ground", backdrop.ground != nullptr);
  program.set("fades_at_frame", backdrop.fades_at_frame);
  program.set("glow", backdrop.glow);
  program.set("backdrop_view_size", glm::vec2(view_size_));
  program.set("backdrop_views", views_);
  program.set("ground_size", glm::vec2(backdrop.ground ? backdrop.ground->size() : glm::ivec2(0)));
  // Samplers of different types may not share a unit, even if they are never read.
  program.bind("backdrop_picture", backdrop.picture ? uploads_.picture(backdrop.picture) : 0);
  program.bind("ground_texels", backdrop.ground ? ground_.id() : 0);
}

}  // namespace epipole::gpu
