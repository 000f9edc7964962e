#include "scene/model/media_models.h"

#include <glm/ext/matrix_transform.hpp>
#include <span>

#include "base/fail.h"
#include "base/text.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/media.h"
#include "scene/model/colour_maps.h"
#include "scene/validate.h"

namespace epipole {
namespace {

void apply_transfer(Voxels& voxels, const Histogram& histogram, const std::string& name,
                    const Warn& warn) {
  if (const auto preset = ct_preset(name)) {
    if (!histogram.is_in_hounsfield_units())
      report(warn,
             "'{}' is for CT in Hounsfield units, but its values run from {:.4g} to {:.4g}; "
             "--window-level moves it",
             name, histogram.quantile(0), histogram.quantile(1));
    voxels.transfer = *preset;
    voxels.opacity_length = 1;
  } else if (!name.empty() && name != "auto") {
    recolour(voxels.transfer, name);
  }
}

Voxels voxels_of(VoxelGrid grid, ScanKind kind, const MediaOptions& options,
                 const std::vector<TransferPoint>& transfer, const Warn& warn) {
  for (int k = 0; k < 3 && options.spacing; ++k)
    grid.axes[k] = glm::normalize(grid.axes[k]) * static_cast<float>((*options.spacing)[k]);
  const float voxel =
      std::min({glm::length(grid.axes[0]), glm::length(grid.axes[1]), glm::length(grid.axes[2])});

  Voxels voxels{.grid = std::make_shared<VoxelGrid>(std::move(grid)),
                .transfer = {{}},
                .opacity_length = voxel};
  validate(Mesh{.primitive = Primitive::voxels, .voxels = std::make_shared<Voxels>(voxels)});

  const Histogram histogram(*voxels.grid);
  const std::string name = lower_case(options.transfer);
  std::optional<VoxelMode> mode = options.iso_value ? VoxelMode::isosurface : options.mode;
  if (!mode && (!transfer.empty() || ct_preset(name))) mode = VoxelMode::composite;
  choose_look(voxels, histogram, kind, mode);
  if (transfer.empty()) {
    apply_transfer(voxels, histogram, name, warn);
  } else {
    voxels.transfer = transfer;
    voxels.opacity_length = histogram.is_in_hounsfield_units() ? 1 : voxel;
  }
  if (options.iso_value) {
    // The solid lies below the value only if few voxels do, as on the negative side of a signed
    // map.
    const double value = *options.iso_value;
    const float low =
        histogram.share(-1e300, value) < 0.02 || (value < 0 && histogram.quantile(0.5) > value &&
                                                  !histogram.is_in_hounsfield_units())
            ? 1
            : 0;
    const glm::vec3 colour = (low > 0 ? voxels.transfer.front() : voxels.transfer.back()).colour;
    const double half = (histogram.quantile(1) - histogram.quantile(0)) / 100;
    voxels.transfer = {{value - half, colour, low}, {value + half, colour, 1 - low}};
  }
  if (options.window && voxels.mode != VoxelMode::labels)
    set_window(voxels.transfer, *options.window);
  const std::vector<TransferPoint> shown = transfer_of_mode(voxels);
  const auto [least, most] = std::ranges::minmax(voxels.grid->levels);
  const glm::dvec2 range = voxels.grid->lowest + voxels.grid->step * glm::dvec2(least, most);
  const auto shows = [&](const TransferPoint& point) {
    return transfer_at(shown, std::clamp(point.value, range.x, range.y)).opacity > 0;
  };
  if (std::ranges::none_of(shown, shows) && !shows({range.x}))
    report(warn, "nothing of it shows, as its values run only from {:.4g} to {:.4g}", range.x,
           range.y);
  return voxels;
}

}  // namespace

void validate(const MediaOptions& options) {
  const auto& crop = options.crop;
  if (!crop.empty() &&
      (crop.size() != 6 || !(crop[0] < crop[1] && crop[2] < crop[3] && crop[4] < crop[5])))
    fail<OptionError>("--crop takes a lower and a higher part for x, y and z, as in 0,1,0,0.8,0,1");
  const auto& clip = options.clip;
  if (!clip.empty() &&
      (clip.size() < 3 || clip.size() > 4 || (clip[0] == 0 && clip[1] == 0 && clip[2] == 0)))
    fail<OptionError>("--clip takes a direction, and perhaps the part to keep, as in 0,0,1,0.7");
  for (const double number : crop) check_option(number, -1e4, 1e4, "a part of the box to crop");
  for (const double number : clip) check_option(number, -1e9, 1e9, "a number of the clip plane");
  if (clip.size() > 3) check_option(clip[3], -100, 100, "the part that clipping keeps");
  if (options.window) check_option(options.window->x, 1e-30, 1e30, "the window's width");
  if (options.window) check_option(options.window->y, -1e30, 1e30, "the window's level");
  check_option(options.iso_value.value_or(0), -1e30, 1e30, "the isosurface's value");
  for (int k = 0; k < 3 && options.spacing; ++k)
    check_option((*options.spacing)[k], 1e-9, 1e9, "the spacing");
  if (options.iso_value && options.mode.value_or(VoxelMode::isosurface) != VoxelMode::isosurface)
    fail<OptionError>("--iso-value shows an isosurface, and no other mode");
}

ModelData model_of(Scan scan, const MediaOptions& options,
                   const std::vector<TransferPoint>& transfer, const Warn& warn) {
  // Two channels are magenta and green instead, which the colour-blind can tell apart.
  constexpr std::array<glm::vec3, 6> tints{
      {{1, 0, 0}, {0, 1, 0}, {0.1F, 0.3F, 1}, {1, 1, 1}, {0, 1, 1}, {1, 1, 0}}};
  const bool has_several = scan.channels.size() > 1;
  MediaOptions own = options;
  if (has_several && !own.mode && !own.iso_value) own.mode = VoxelMode::maximum;
  ModelData data;
  for (std::size_t i = 0; i < scan.channels.size(); ++i) {
    Voxels voxels = voxels_of(std::move(scan.channels[i]), scan.kind, own, transfer,
                              has_several ? Warn{} : warn);
    const glm::vec3 tint =
        scan.channels.size() == 2 && i == 0 ? glm::vec3(1, 0, 1) : tints[i % tints.size()];
    for (TransferPoint& point : voxels.transfer)
      point.colour = has_several && options.transfer.empty() ? tint : point.colour;
    data.add(
        {.primitive = Primitive::voxels, .voxels = std::make_shared<Voxels>(std::move(voxels))}, {},
        glm::translate(glm::dmat4(1), scan.origin));
  }
  return data;
}

ModelData model_of(Splats splats, const glm::dmat3& gltf_from_file, const MediaOptions& options) {
  ModelData data;
  data.add({.primitive = Primitive::splats, .splats = std::make_shared<Splats>(std::move(splats))},
           {}, options.keeps_axes ? glm::dmat3(1) : gltf_from_file);
  data.meshes[0].positions = subject_of(*data.meshes[0].splats);
  if (data.meshes[0].positions.empty()) fail("it has no splat that can be seen");
  return data;
}

void edit_transfers(Frame& frame, const std::function<void(Voxels&)>& edit) {
  for (Draw& draw : frame.draws) {
    if (!draw.mesh->voxels) continue;
    auto voxels = std::make_shared<Voxels>(*draw.mesh->voxels);
    edit(*voxels);
    auto mesh = std::make_shared<Mesh>(*draw.mesh);
    mesh->voxels = voxels;
    draw.mesh = mesh;
  }
}

void set_window(Frame& frame, glm::dvec2 window) {
  edit_transfers(frame, [&](Voxels& voxels) {
    if (voxels.mode != VoxelMode::labels) set_window(voxels.transfer, window);
  });
}

}  // namespace epipole
