// This kernel reads a surface once for all views of a line; see material_cache.h. It writes to the
// fragments' padding, and the cache must belong to one thread.
#if defined(EPIPOLE_CACHED_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_CACHED_READER_INL_H
#undef EPIPOLE_CACHED_READER_INL_H
#else
#define EPIPOLE_CACHED_READER_INL_H
#endif

#include "render/cpu/shade/cached_fields-inl.h"
#include "render/cpu/shade/cell_keys-inl.h"
#include "render/cpu/shade/surface_reader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Fills groups as a SurfaceReader does, but by interpolating within the material cache's cells.
/// The constructor reads the surface for any cells that are missing.
class CachedReader {
 public:
  HWY_INLINE CachedReader(const ShadingContext& context, Fragments& fragments, Group& group)
      : context_(context),
        grid_(context.stage->grid),
        fragments_(fragments),
        cells_(*context.cells),
        group_(group),
        fields_(*context.stage, *fragments.surface, group),
        fan_(context) {
    pad(fragments);
    find_cells(grid_, fragments, cells_);
    cells_.make_room(fragments.count);
    for (std::size_t done = 0; done < fragments.count;) {
      done = cells_.claim(done, fragments.count);
      if (!cells_.new_keys().empty()) read_new_cells();
    }
    // The spare lanes of the last vector must name a real cell.
    store(splat(0), &cells_.places.offsets[fragments.count]);
    // `lit` is cached only if there are shadows, so it needs a default.
    for (Hits& hits : group.hits) hits.lit = 1.0F;
    group.rewind();
  }

  /// Fills the next group. Returns false if no fragments are left.
  HWY_NOINLINE bool next_group() {
    if (!group_.advance(fragments_.count)) return false;
    const std::size_t first = group_.first;
    const std::size_t count = group_.count;
    for (std::size_t k = 0; const CachedFields::Block& block : fields_.blocks())
      interpolate_block(block, cells_.blocks(k++));
    const RayFan& fan = in_memory(fan_);
    const Fragments& fragments = fragments_;
    auto& hits = group_.hits;
    for (std::size_t i = 0; i < count; ++i) {
      Ray ray;
      fan.aim(fragments, first + i * lanes, ray, hits[i].view);
      unflatten(hits[i].normal);
    }
    return true;
  }

 private:
  HWY_NOINLINE void read_new_cells() {
    list_new_ends(grid_, cells_);
    cells_.ends.surface = fragments_.surface;
    for (SurfaceReader reader(context_, cells_.ends, group_); reader.next_group();) {
      reader.finish_group();
      const std::size_t count = group_.count;
      for (std::size_t i = 0; i < count; ++i) flatten(group_.hits[i].normal);
      for (std::size_t k = 0; const auto [a, b, c, d] : fields_.blocks()) {
        auto* const out = reinterpret_cast<float*>(cells_.new_blocks(k++)) + 4 * group_.first;
        for (std::size_t i = 0; i < count; ++i)
          hn::StoreInterleaved4(a[i].v, b[i].v, c[i].v, d[i].v, df, out + 4 * i * lanes);
      }
    }
    for (std::size_t k = 0; k < fields_.blocks().size(); ++k) {
      for (auto& [start, end] : std::span(cells_.new_blocks(k), cells_.new_keys().size() / 2))
        end -= start;
    }
  }

  HWY_INLINE void interpolate_block(const CachedFields::Block& fields,
                                    const MaterialCache::Block* blocks) {
    const auto [a, b, c, d] = fields;
    const std::int32_t* offsets = &cells_.places.offsets[group_.first];
    const float* along = &cells_.places.along[group_.first];
    for (std::size_t i = 0, count = group_.count; i < count; ++i) {
      const Fields values = load_along(blocks, offsets + i * lanes, load(along + i * lanes));
      a[i] = values.x;
      b[i] = values.y;
      c[i] = values.z;
      d[i] = values.w;
    }
  }

  const ShadingContext& context_;
  const SampleGrid& grid_;
  const Fragments& fragments_;
  MaterialCache& cells_;
  Group& group_;
  const CachedFields fields_;
  const RayFan fan_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
