// This file holds what the two halves of shading share: reading a surface fills a Group, and
// lighting reads it.
#if defined(EPIPOLE_GROUP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_GROUP_INL_H
#undef EPIPOLE_GROUP_INL_H
#else
#define EPIPOLE_GROUP_INL_H
#endif

#include "render/cpu/shade/material-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds the surface at a few vectors of a batch's fragments. Shading is one long chain of
/// dependent operations, and taking each step for a whole group lets the processor overlap its
/// vectors' chains. A plain material touches few of the fields, which keeps the group in the L1
/// cache.
struct Group {
  static constexpr std::size_t size = 8;
  template <class Value>
  using Array = std::array<Value, size>;

  /// Holds a value for each vector, or one value for all of them.
  template <class Value>
  struct Varying {
    /// Indexes the values without a branch. A loop can keep it in registers.
    struct View {
      const Value* first;
      std::size_t step;
      HWY_INLINE const Value& operator[](std::size_t i) const { return first[i * step]; }
    };

    explicit Varying(bool varying) : varies(varying) {}
    HWY_INLINE Value& operator[](std::size_t i) { return values[varies ? i : 0]; }
    HWY_INLINE const Value& operator[](std::size_t i) const { return view()[i]; }
    [[nodiscard]] HWY_INLINE View view() const { return {values.data(), varies ? 1U : 0U}; }

    Array<Value> values;
    bool varies;
  };

  HWY_INLINE explicit Group(const StagedSurface& surface)
      : inputs(surface.textured || surface.has_colours), extras(surface.has_rare_maps) {
    const Material& material = surface.source->material;
    inputs[0] = {glm::vec3(material.colour), material.colour.a, material.metallic,
                 material.roughness};
    extras[0] = extras_of(material);
  }

  HWY_INLINE void rewind() { first = count = 0; }

  /// Moves on to the next vectors, taking at most `vectors`. Returns false if no fragments are
  /// left.
  HWY_INLINE bool advance(std::size_t fragments, std::size_t vectors = size) {
    first += count * lanes;
    if (first >= fragments) return false;
    count = std::min({size, vectors, (fragments - first + lanes - 1) / lanes});
    return true;
  }

  /// Returns the index of the first fragment in vector `i`.
  [[nodiscard]] HWY_INLINE std::size_t at(std::size_t i) const { return first + i * lanes; }

  Varying<MaterialInputs> inputs;
  Varying<ExtraInputs> extras;
  Array<Hits> hits;
  std::size_t first = 0;  ///< This is the index of the group's first fragment.
  std::size_t count = 0;  ///< The group has this many vectors.
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
