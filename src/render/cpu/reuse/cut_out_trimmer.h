#pragma once

#include "render/cpu/raster/slicing.h"
#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// Tests cut-outs once along each segment, for all views of a line. What remains of a segment is
/// then drawn like an opaque one. The result depends only on its triangle and the line's end views.
class CutOutTrimmer {
 public:
  /// Replaces `solid` by the parts of `masked` that pass their test. Segments that have square
  /// texels or are much longer than the row stay in `masked`, to be tested in each view.
  void trim(const ShadingContext& context, const Line& line, int sample_row, Segments& masked,
            Segments& solid);

 private:
  /// Describes a segment that is divided into equal cells.
  struct Divided {
    Projected left;
    Projected right;
    TriangleId id;
    int cells;
  };

  void test_cells(const ShadingContext& context, const Divided& segment, glm::vec2 ends,
                  float slope);
  void flush(const ShadingContext& context);
  void keep_passed(Segments& solid) const;

  std::vector<Divided> divided_;
  /// This holds what test_alpha() gives at the ends of the cells of `divided_`.
  std::vector<float> excesses_;
  Fragments fragments_;
  Shades shades_;
};

}  // namespace epipole::cpu
