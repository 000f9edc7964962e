// This file makes a display that a program describes as data. Nothing in the description is
// trusted.

#include <set>

#include "base/fail.h"
#include "base/geometry.h"
#include "display/display_model.h"
#include "epipole/limits.h"
#include "platform/digest.h"

namespace epipole {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) fail<OptionError>("{}", what);
}

// Checks that a packing fits its display, and gathers its bytes, by which jobs are told apart.
class PackingChecker {
 public:
  explicit PackingChecker(const DisplayModel& display) : display_(display) {}

  template <class... Values>
  void note(const Values&... values) {
    (note_all(std::span(&values, 1)), ...);
  }
  template <class Values>
  void note_all(const Values& values) {
    const auto bytes = std::as_bytes(std::span(values));
    digests_ += digest_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  [[nodiscard]] const std::string& digests() const { return digests_; }

  void operator()(const TilePacking& tiles) {
    require(std::ssize(tiles.corners) == display_.view_count(), "each view needs one tile");
    Rect all;
    std::set<std::pair<int, int>> taken;
    for (const glm::ivec2 corner : tiles.corners) {
      all = all.with(tile_at(corner));
      require((corner - tiles.corners[0]) % display_.view_size == glm::ivec2(0) &&
                  taken.emplace(corner.x, corner.y).second,
              "the tiles must lie on one grid, and not overlap");
    }
    require(all.area() == display_.pixels_in_views(), "the tiles must fill a rectangle");
    note_all(tiles.corners);
  }

  void operator()(const SeparatePacking& /*separate*/) const { require_one_size(); }

  void operator()(const MixPacking& mix) {
    require_pair();
    for (const glm::mat3& matrix : mix.matrices)
      require(is_finite(matrix * glm::vec3(1)), "a colour matrix is not finite");
    note(mix.matrices);
  }

  void operator()(const AlternatePacking& turns) {
    require_pair();
    const glm::ivec3 numbers(turns.step, turns.first);
    require(numbers == glm::clamp(numbers, 0, 1), "the steps and the first view are 0 or 1");
    note(numbers);
  }

  void operator()(const DepthPacking& halves) {
    require(display_.view_count() == 1, "colour and depth are of one view");
    require(tile_at(halves.colour_corner).within(tile_at(halves.depth_corner)).empty() &&
                display_.drawn_part().area() == 2 * display_.pixels_in_views(),
            "colour and depth must each fill half of the picture");
    note(halves.colour_corner, halves.depth_corner, halves.inverted);
  }

  void operator()(const HogelPacking& hogels) const {
    require(hogels.rays == glm::ivec2(display_.slopes.size(), display_.rises.size()),
            "a hogel needs one ray for each slope and each rise");
    require(glm::dvec2(display_.picture_size) ==
                glm::dvec2(display_.view_size) * glm::dvec2(hogels.rays),
            "the picture must have one hogel for each pixel of a view");
  }

  void operator()(const LenticularPacking& lenses) {
    require_one_line();
    require(!lenses.view_of_part.empty(), "a lens needs at least one part");
    for (const int view : lenses.view_of_part) require_view(view);
    for (const auto& row : lenses.cell_types)
      require(std::ranges::max(row) < lenses.cell_phases.size(), "a type of cell has no phases");
    for (const glm::dvec3& phases : lenses.cell_phases)
      check_option(glm::length(phases) + glm::length(lenses.gradient), 0, 1e6, "a lens's phase");
    note(lenses.gradient, lenses.cell_types);
    note_all(lenses.cell_phases);
    note_all(lenses.view_of_part);
  }

  void operator()(const PrintPacking& print) {
    require_one_line();
    check_option(print.lenses_in_pixel, 1e-4, 0.5, "the lenses in a pixel");
    note(print.lenses_in_pixel);
  }

  void operator()(const TablePacking& packing) {
    require(packing.table != nullptr, "the packing has no table");
    const glm::ivec2 size = packing.table->size();
    if (size != display_.picture_size) {
      fail<OptionError>("the table is {}x{}, and must have the picture's size of {}x{}", size.x,
                        size.y, display_.picture_size.x, display_.picture_size.y);
    }
    for (const auto& pixel : packing.table->pixels()) {
      for (const auto& [view, x, y] : pixel) {
        if (view == -1) continue;
        require_view(view);
        if (x >= display_.view_size.x || y >= display_.view_size.y)
          fail<OptionError>("the table names the pixel {},{}, which is outside the views", x, y);
      }
    }
    note_all(packing.table->pixels());
  }

 private:
  [[nodiscard]] Rect tile_at(glm::ivec2 corner) const {
    const glm::ivec2 last = display_.picture_size - display_.view_size;
    require(glm::min(corner, last) == corner && glm::max(corner, 0) == corner,
            "a tile lies outside the picture");
    return {corner, corner + display_.view_size};
  }
  void require_view(int view) const {
    if (view < 0 || view >= display_.view_count())
      fail<OptionError>("the packing names view {}, but there are {}", view, display_.view_count());
  }
  void require_one_line() const {
    require(display_.rises.size() == 1, "this packing is for one line of views");
  }
  void require_one_size() const {
    require(display_.picture_size == display_.view_size, "the picture must have a view's size");
  }
  void require_pair() const {
    require(display_.view_count() == 2, "this packing is for two views");
    require_one_line();
    require_one_size();
  }

  const DisplayModel& display_;
  std::string digests_;
};

void check_views(const DisplayDescription& given) {
  for (int k = 0; k < 2; ++k) {
    check_option(given.view_size[k], 1, limits::view_side, "a side of a view");
    check_option(given.picture_size[k], 1, limits::picture_side, "a side of the picture");
  }
  check_option(static_cast<double>(given.slopes.size() * given.rises.size()), 1, limits::views,
               "the number of views");
  for (const auto* leans : {&given.slopes, &given.rises}) {
    for (const float lean : *leans) check_option(lean, -100, 100, "a slope or a rise");
  }
  if (given.aspect != 0) check_option(given.aspect, 1e-3, 1e3, "the aspect");
  if (given.view_angle != 0) check_option(given.view_angle, 0.1, 170, "the view angle");
  for (const double pixels : {given.budget.in_front, given.budget.behind})
    check_option(pixels, 1e-3, 1e6, "the parallax budget");
  check_option(given.viewing_distance, 0.01, 1000, "the viewing distance");
  check_option(given.picture_height, 0.001, 1000, "the picture's height");
}

}  // namespace

Display::Display(const DisplayDescription& description) {
  within("a described display", [&] {
    check_views(description);
    const glm::dvec2 size = description.view_size;
    DisplayModel model{.view_size = description.view_size,
                       .aspect = description.aspect == 0 ? size.x / size.y : description.aspect,
                       .view_angle = description.view_angle,
                       .slopes = description.slopes,
                       .rises = description.rises,
                       .budget = description.budget,
                       .viewing_distance = description.viewing_distance,
                       .picture_height = description.picture_height,
                       .picture_size = description.picture_size,
                       .packing = description.packing,
                       .name = "described"};
    model.first_person = model.view_count() <= 2;
    check_limits(model);
    PackingChecker checker(model);
    std::visit(checker, model.packing);
    checker.note(model.view_size, model.aspect, model.view_angle, model.budget,
                 model.viewing_distance, model.picture_height, model.picture_size,
                 model.packing.index());
    checker.note_all(model.slopes);
    checker.note_all(model.rises);
    model.definition = checker.digests();
    model_ = std::make_shared<DisplayModel>(std::move(model));
  });
}

}  // namespace epipole
