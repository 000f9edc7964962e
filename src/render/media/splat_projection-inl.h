// A view is a shear of the space of places, rows and parallaxes. So splats are projected into that
// space and sorted once, for all views of a line.
#if defined(EPIPOLE_SPLAT_PROJECTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SPLAT_PROJECTION_INL_H
#undef EPIPOLE_SPLAT_PROJECTION_INL_H
#else
#define EPIPOLE_SPLAT_PROJECTION_INL_H
#endif

#include <numeric>

#include "base/fail.h"
#include "base/parallel.h"
#include "epipole/limits.h"
#include "render/media/band_views-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Returns the sum of each lane's harmonics for a unit direction.
HWY_INLINE vec3 sum_harmonics(const std::array<real, 48>& coefficients, std::size_t count,
                              vec3 way) {
  const auto [x, y, z] = way;
  const real xx = x * x;
  const real yy = y * y;
  const real zz = z * z;
  const std::array<real, 15> basis{-0.4886025F * y,
                                   0.4886025F * z,
                                   -0.4886025F * x,
                                   1.0925484F * x * y,
                                   -1.0925484F * y * z,
                                   0.3153916F * (2.0F * zz - xx - yy),
                                   -1.0925484F * x * z,
                                   0.5462742F * (xx - yy),
                                   -0.5900436F * y * (3.0F * xx - yy),
                                   2.8906114F * x * y * z,
                                   -0.4570458F * y * (4.0F * zz - xx - yy),
                                   0.3731763F * z * (2.0F * zz - 3.0F * (xx + yy)),
                                   -0.4570458F * x * (4.0F * zz - xx - yy),
                                   1.4453057F * z * (xx - yy),
                                   -0.5900436F * x * (xx - 3.0F * yy)};
  vec3 sum(0.0F);
  for (std::size_t i = 0; i < count; ++i)
    sum = sum +
          vec3(coefficients[3 * i], coefficients[3 * i + 1], coefficients[3 * i + 2]) * basis[i];
  return sum * (1 / Splats::harmonic_unit);
}

/// Projects the splats of one draw.
class SplatProjector {
 public:
  SplatProjector(const StagedSplats& staged, const MediaJob& job)
      : staged_(staged),
        splats_(*staged.splats),
        job_(job),
        matrix_(staged.focal_from_mesh),
        inverse_(glm::inverse(glm::dmat3(staged.focal_from_mesh))),
        least_(std::ranges::min(job.views.slopes)),
        most_(std::ranges::max(job.views.slopes)) {}

  /// Projects one vector of splats from `first` on. Those that may show are written to `out`, and
  /// entered in the bins, from `index` on. Returns how many there are.
  HWY_INLINE std::size_t project(std::size_t first, std::size_t index, float* out,
                                 std::vector<std::vector<std::uint64_t>>& bins) const {
    const auto item = [&](std::size_t lane) {
      return std::min(first + lane, splats_.items.size() - 1);
    };
    const auto fields_at = [&](std::size_t offset) __attribute__((always_inline)) {
      return load_records([&](std::size_t lane) {
        return reinterpret_cast<const char*>(&splats_.items[item(lane)]) + offset;
      });
    };
    const Fields head = fields_at(0);
    const vec3 at = transformed(matrix_, {head.x, head.y, head.z}) + glm::vec3(matrix_[3]);
    const real magnification = 1.0F / (1.0F - at.z * perspective_);
    const real parallax = -at.z * magnification;
    const vec2 seen(at.x * magnification, at.y * magnification);
    const real place = seen.x * scale_.x + (static_cast<float>(job_.size.x) / 2 - 0.5F);
    const real row = (static_cast<float>(job_.size.y) / 2 - 0.5F) -
                     (seen.y + parallax * job_.views.rise) * scale_.y;
    const Covariance spread =
        covariance_of(fields_at(offsetof(Splat, rotation)), fields_at(offsetof(Splat, scale)), seen,
                      parallax, magnification);
    // Each splat is widened by this variance, as its training assumed.
    constexpr float dilation = 0.3F;
    const float middle = (least_ + most_) / 2;
    real opacity = up_to(head.w, 1.0F);
    if (splats_.is_anti_aliased) {
      const real across = spread.aa + middle * (2.0F * spread.ab + middle * spread.bb);
      const real slant = spread.ar + middle * spread.br;
      opacity = opacity * sqrt(max(across * spread.rr - slant * slant, 0.0F) /
                               ((across + dilation) * (spread.rr + dilation) - slant * slant));
    }
    // Nothing shows beyond three standard deviations, or below an opacity of 1/255.
    const real limit = min(real(hn::Log(df, max(opacity * 255.0F, 1.0F).v)) * (2 / 9.0F), 1.0F);
    const real rows = 3.0F * sqrt(limit * (spread.rr + dilation));
    const real shift = parallax * scale_.x;
    const real reach =
        3.0F * (sqrt(spread.aa + dilation) + sqrt(spread.bb) * std::max(-least_, most_)) +
        abs(shift) * ((most_ - least_) / 2);
    const glm::vec2 half = glm::vec2(job_.size) / 2.0F;
    const Mask is_ground =
        hn::And(dot(at, glm::vec3(staged_.floor)) < -staged_.floor.w, rows < 0.25F * half.y);
    const real near = pick(is_ground, staged_.near, std::min(staged_.near, staged_.front));
    const Mask shows =
        hn::And(hn::And(hn::And(0.0F < limit, at.z < near),
                        hn::And(abs(row - half.y) < rows + half.y + 1.0F,
                                abs(place + shift * middle - half.x) < reach + half.x + 1.0F)),
                hn::And(reach + rows < 1e7F, hn::FirstN(df, splats_.items.size() - first)));
    if (!any(shows)) return 0;

    const std::array<vec3, 3> colour =
        colour_of(fields_at(offsetof(Splat, colour) - sizeof(float)), at, item);
    const std::array<real, ProjectedSplat::field_count> fields{place,
                                                               row,
                                                               shift,
                                                               opacity,
                                                               spread.aa + dilation,
                                                               spread.ab,
                                                               spread.bb,
                                                               spread.rr + dilation,
                                                               spread.ar,
                                                               spread.br,
                                                               colour[0].x,
                                                               colour[0].y,
                                                               colour[0].z,
                                                               colour[1].x,
                                                               colour[1].y,
                                                               colour[1].z,
                                                               colour[2].x,
                                                               colour[2].y,
                                                               colour[2].z,
                                                               limit};
    std::array<std::array<float, lanes>, ProjectedSplat::field_count> values;
    for (std::size_t k = 0; k < fields.size(); ++k) store(fields[k].v, values[k].data());
    const real last_row = static_cast<float>(job_.size.y - 1);
    Indices tops;
    Indices bottoms;
    Indices keys;
    Indices chosen;
    tops.set(hn::ConvertTo(di, up_to(hn::Ceil((row - rows).v), last_row).v));
    bottoms.set(hn::ConvertTo(di, up_to(row + rows, last_row).v));
    // These bits sort as the numbers do.
    keys.set(bits_of(shift.v) ^ (hn::ShiftRight<31>(bits_of(shift.v)) |
                                 splat(std::numeric_limits<std::int32_t>::min())));
    chosen.set(lanes_in(shows));
    const std::size_t count = hn::CountTrue(df, shows);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t lane = chosen.values[i];
      for (std::size_t k = 0; k < fields.size(); ++k)
        out[(index + i) * fields.size() + k] = values[k][lane];
      for (std::size_t band = tops.values[lane] / lanes; band <= bottoms.values[lane] / lanes;
           ++band)
        bins[band].push_back(std::uint64_t{keys.values[lane]} << 32U | (index + i));
    }
    return count;
  }

 private:
  /// Holds the covariances of place a, row r and parallax b, in pixels.
  struct Covariance {
    real aa, ab, bb, rr, ar, br;
  };

  [[nodiscard]] HWY_INLINE Covariance covariance_of(const Fields& rotation, const Fields& scale,
                                                    vec2 seen, real parallax,
                                                    real magnification) const {
    const real x = rotation.x;
    const real y = rotation.y;
    const real z = rotation.z;
    const real w = rotation.w;
    const real two = 2.0F / (x * x + y * y + z * z + w * w + 1e-30F);
    const std::array axes{
        vec3(1.0F - two * (y * y + z * z), two * (x * y + w * z), two * (x * z - w * y)) * scale.x,
        vec3(two * (x * y - w * z), 1.0F - two * (x * x + z * z), two * (y * z + w * x)) * scale.y,
        vec3(two * (x * z + w * y), two * (y * z - w * x), 1.0F - two * (x * x + y * y)) * scale.z};
    // Far outside the picture, the projection's slope would stretch a splat right across it.
    const auto guarded = [&](real place, float half, float slope) {
      const real bound = 2 * half + abs(parallax) * slope;
      return min(max(place, -bound), bound) * perspective_;
    };
    const real lean_x = guarded(seen.x, static_cast<float>(job_.views.focal_plane.aspect),
                                std::max(-least_, most_));
    const real lean_y =
        guarded(seen.y, 1, std::abs(job_.views.rise)) - magnification * job_.views.rise;
    Covariance sum{0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
    for (const vec3& own : axes) {
      const vec3 axis = transformed(matrix_, own) * magnification;
      const real a = (axis.x + lean_x * axis.z) * scale_.x;
      const real r = (axis.y + lean_y * axis.z) * -scale_.y;
      const real b = axis.z * magnification * -scale_.x;
      sum = {sum.aa + a * a, sum.ab + a * b, sum.bb + b * b,
             sum.rr + r * r, sum.ar + a * r, sum.br + b * r};
    }
    return sum;
  }

  // Returns the quadratic in the slope, counted from the line's middle, through three of its
  // colours.
  template <class Item>
  [[nodiscard]] HWY_INLINE std::array<vec3, 3> colour_of(const Fields& tail, vec3 at,
                                                         const Item& item) const {
    const vec3 own(tail.y, tail.z, tail.w);
    const std::size_t count = splats_.coefficient_count();
    if (count == 0 || !job_.sink.wants_colour()) return {own, vec3(0.0F), vec3(0.0F)};
    std::array<real, 48> coefficients;
    for (std::size_t next = 0; next < 3 * count; next += 8) {
      const std::size_t first = std::min(next, 3 * count - 8);
      const Fields pairs = load_records(
          [&](std::size_t lane) { return &splats_.harmonics[item(lane) * 3 * count + first]; });
      real* out = &coefficients[first];
      for (const Ints pair :
           {bits_of(pairs.x), bits_of(pairs.y), bits_of(pairs.z), bits_of(pairs.w)}) {
        *out++ = to_floats(hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)));
        *out++ = to_floats(hn::ShiftRight<16>(pair));
      }
    }
    const auto seen_from = [&](float slope) __attribute__((always_inline)) {
      return sum_harmonics(
          coefficients, count,
          normalize(
              transformed(inverse_, at * perspective_ - glm::vec3(slope, job_.views.rise, 1))));
    };
    const float middle = (least_ + most_) / 2;
    const vec3 centre = seen_from(middle);
    // These are Chebyshev's nodes.
    const float aside = 0.433F * (most_ - least_);
    if (aside < 1e-3F) return {own + centre, vec3(0.0F), vec3(0.0F)};
    const vec3 left = seen_from(middle - aside) - centre;
    const vec3 right = seen_from(middle + aside) - centre;
    return {own + centre, (right - left) * (0.5F / aside),
            (right + left) * (0.5F / (aside * aside))};
  }

  const StagedSplats& staged_;
  const Splats& splats_;
  const MediaJob& job_;
  glm::mat4 matrix_;
  glm::mat3 inverse_;
  float least_;
  float most_;
  float perspective_ = static_cast<float>(job_.views.focal_plane.perspective);
  glm::vec2 scale_ = job_.scale();
};

/// Projects all of a job's splats, and lists them by band.
inline void project_splats(const MediaJob& job, MediaMemory& memory) {
  constexpr std::size_t batch_size = 16'384;
  /// Names the splats of a draw from `first` on, and where their results go.
  struct Batch {
    const StagedSplats* staged;
    std::size_t first;
    std::size_t index;
  };
  std::vector<Batch> batches;
  std::size_t count = 0;
  for (const StagedSplats& staged : job.splats) {
    for (std::size_t first = 0; first < staged.splats->items.size(); first += batch_size)
      batches.push_back({&staged, first, count + first});
    count += staged.splats->items.size();
  }
  check_limit(count, limits::splats, "splats in a frame");
  memory.splats.reserve(count * ProjectedSplat::field_count);
  memory.bins.resize(batches.size());
  parallel_for(batches.size(), [&](std::size_t i) {
    auto [staged, first, index] = batches[i];
    memory.bins[i].resize((job.size.y + lanes - 1) / lanes);
    for (auto& bin : memory.bins[i]) bin.clear();
    const SplatProjector projector(*staged, job);
    for (const std::size_t end = std::min(first + batch_size, staged->splats->items.size());
         first < end; first += lanes)
      index += projector.project(first, index, memory.splats.data(), memory.bins[i]);
  });
}

/// Puts one band's splats into `own.order`, from front to back.
inline void sort_splats(const MediaMemory& memory, int band, BandMemory& own) {
  own.order.clear();
  for (const auto& bins : memory.bins)
    own.order.insert(own.order.end(), bins[band].begin(), bins[band].end());
  own.spare.resize(own.order.size());
  if (own.order.size() < 500) {
    std::ranges::sort(own.order);
    return;
  }
  constexpr unsigned digit_bits = 11;
  std::array<std::array<std::uint32_t, 1U << digit_bits>, 3> starts{};
  const auto digit = [](std::uint64_t entry, unsigned pass) {
    return entry >> (32 + pass * digit_bits) & ((1U << digit_bits) - 1);
  };
  for (const std::uint64_t entry : own.order) {
    for (unsigned pass = 0; pass < starts.size(); ++pass) ++starts[pass][digit(entry, pass)];
  }
  for (unsigned pass = 0; pass < starts.size(); ++pass) {
    std::exclusive_scan(starts[pass].begin(), starts[pass].end(), starts[pass].begin(), 0U);
    for (const std::uint64_t entry : own.order)
      own.spare[starts[pass][digit(entry, pass)]++] = entry;
    std::swap(own.order, own.spare);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
