// Each slab of a volume is sampled, classified and lit once for all views of a group.
#if defined(EPIPOLE_VOXEL_LINES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_VOXEL_LINES_INL_H
#undef EPIPOLE_VOXEL_LINES_INL_H
#else
#define EPIPOLE_VOXEL_LINES_INL_H
#endif

#include "render/media/band_views-inl.h"
#include "render/media/voxel_sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Cuts voxels into slabs along the rays of the group's middle view.
class VoxelLines final : public LineSource {
 public:
  VoxelLines(const StagedVoxels& staged, BandViews& band, Buffer<float>& memory)
      : staged_(staged),
        tables_(*staged.tables),
        band_(band),
        sampler_(*staged.voxels->grid, tables_),
        perspective_(static_cast<float>(band.job.views.focal_plane.perspective)),
        exposure_(std::pow(band.job.style.exposure, 1 / 2.2F)),
        words_(band.columns / 64),
        due_(static_cast<std::size_t>(staged.slab_count + 1) * words_),
        columns_(band.columns) {
    memory.reserve(band.columns * column_floats);
    rays_ = memory.data();
    const MediaJob& job = band.job;
    const int reach = band.group.spread > 0 ? job.margin : 0;
    for (int column = band.origin - reach; column < band.origin + job.size.x + reach; ++column)
      begin_column(column);
  }

  [[nodiscard]] float next() const override {
    return slab_ < end_ ? band_.job.parallax_at(z_of(slab_)) : -no_depth;
  }

  void draw_line(float /*until*/) override {
    const int slab = slab_++;
    std::uint64_t* const due = &due_[static_cast<std::size_t>(slab) * words_];
    if (std::all_of(due, due + words_, [](std::uint64_t bits) { return bits == 0; })) return;
    const Slab parallaxes{band_.job.parallax_at(z_of(slab)), band_.job.parallax_at(z_of(slab + 1)),
                          staged_.voxels->mode == VoxelMode::maximum};
    band_.find_needed((parallaxes.front + parallaxes.back) / 2);
    const Slice front = slice_at(z_of(slab));
    const Slice back = slice_at(z_of(slab + 1));
    bool has_any = false;
    for (int word = 0; word < words_; ++word) {
      // A hidden column may come into sight further back.
      due[words_ + word] |= due[word] & ~band_.needed.word(word);
      for (std::uint64_t bits = due[word] & band_.needed.word(word); bits != 0;)
        has_any |= sample(64 * word + take_bit(bits), slab, front, back);
    }
    if (has_any) band_.blend(parallaxes);
  }

 private:
  /// Holds what the rays of a column have in common.
  struct Column {
    int end = 0;
    /// `entries` holds the front of this slab.
    int sampled = -1;
    /// The front of this slab is known to lie in empty bricks.
    int empty = -1;
    float slabs_in_brick = 1;
  };
  /// A column's rays have these vectors: the z at which they enter and leave, their length in a
  /// slab over the opacity length, and their last sample.
  enum Field : std::uint8_t { enters, leaves, length, entries };

  /// The rays of the column at x cross a plane of constant z at `start` + x * `step`.
  struct Slice {
    float z;
    vec3 start;
    glm::vec3 step;
  };

  [[nodiscard]] float z_of(int slab) const {
    return staged_.near - staged_.thickness * static_cast<float>(slab);
  }
  [[nodiscard]] float x_of(int column) const {
    return (static_cast<float>(column - band_.origin) + 0.5F -
            static_cast<float>(band_.job.size.x) / 2) /
           scale_.x;
  }
  [[nodiscard]] HWY_INLINE real heights() const {
    return (static_cast<float>(band_.job.size.y) / 2 - 0.5F -
            real(to_floats(counting_from(band_.top)))) /
           scale_.y;
  }
  [[nodiscard]] float* field(int column, Field which) const {
    return rays_ + column * column_floats + which * lanes;
  }
  void schedule(int column, int slab) {
    if (slab < columns_[column].end)
      due_[static_cast<std::size_t>(slab) * words_ + column / 64] |= std::uint64_t{1}
                                                                     << (column & 63);
  }

  [[nodiscard]] HWY_INLINE Slice slice_at(float z) const {
    const glm::mat4& matrix = staged_.index_from_focal;
    const float shrinking = 1 - z * perspective_;
    const glm::vec3 middle =
        matrix * glm::vec4(band_.group.slope * z, band_.job.views.rise * z, z, 1);
    return {z, vec3(middle) + vec3(glm::vec3(matrix[1]) * shrinking) * heights(),
            glm::vec3(matrix[0]) * shrinking};
  }

  void begin_column(int column) {
    const vec3 start(x_of(column), heights(), 0.0F);
    const vec3 way(band_.group.slope - start.x * perspective_,
                   band_.job.views.rise - start.y * perspective_, 1.0F);
    real near = staged_.near;
    real far = z_of(staged_.slab_count);
    for (const glm::vec4& plane : staged_.planes) {
      const real rate = dot(glm::vec3(plane), way);
      const Mask falls = rate < 0.0F;
      const real z = -(dot(glm::vec3(plane), start) + plane.w) /
                     pick(falls, min(rate, -1e-20F), max(rate, 1e-20F));
      near = pick(falls, near, min(near, z));
      far = pick(falls, max(far, z), far);
    }
    const Mask hits = far < near;
    if (!any(hits)) return;
    const auto slab_at = [&](Floats z) {
      return static_cast<int>((staged_.near - hn::GetLane(z)) / staged_.thickness);
    };
    const int first = slab_at(hn::MaxOfLanes(df, pick(hits, near, no_depth).v));
    const vec3 indices = transformed(staged_.index_from_focal, way) * staged_.thickness;
    const vec3 in_mesh = transformed(staged_.voxels->grid->axes, indices);
    store(near.v, field(column, enters));
    store(far.v, field(column, leaves));
    store((sqrt(dot(in_mesh, in_mesh)) / staged_.voxels->opacity_length).v, field(column, length));
    const real fastest = max(max(abs(indices.x), abs(indices.y)), max(abs(indices.z), 1e-3F));
    columns_[column] = {
        .end = std::min(slab_at(hn::MinOfLanes(df, pick(hits, far, -no_depth).v)) + 1,
                        staged_.slab_count),
        .slabs_in_brick = Bricks::side / hn::GetLane(hn::MaxOfLanes(df, fastest.v))};
    slab_ = std::min(slab_, first);
    end_ = std::max(end_, columns_[column].end);
    schedule(column, first);
  }

  [[nodiscard]] HWY_INLINE Channels look_up(Ints entry) const {
    Indices offsets;
    offsets.set(hn::ShiftLeft<4>(entry));
    const Fields fields = load_records(tables_.colours.data(), offsets);
    return {{fields.x, fields.y, fields.z}, fields.w};
  }

  // Both sides of a surface are lit alike. The highlight is that of the group's middle view.
  [[nodiscard]] HWY_INLINE vec3 lit(vec3 colour, vec3 at) const {
    const vec3 gradient = sampler_.gradient_at(at);
    const real square = dot(gradient, gradient);
    const real firmness = square / (square + tables_.noise * tables_.noise);
    const vec3 normal =
        normalize(transformed(glm::transpose(glm::mat3(staged_.index_from_focal)), gradient));
    const real side = pick(normal.z < 0.0F, -1.0F, 1.0F);
    const real diffuse =
        0.2F + 0.4F * normal.z * side + 0.5F * max(dot(normal, staged_.light) * side, 0.0F);
    real highlight = dot(normal, halfway_);
    for (int i = 0; i < 5; ++i) highlight = highlight * highlight;
    return colour * mix(0.8F, diffuse, firmness) + vec3(0.15F * highlight * firmness);
  }

  // Returns whether the slab has anything to show in this column.
  HWY_INLINE bool sample(int column, int slab, const Slice& front, const Slice& back) {
    Column& state = columns_[column];
    const float x = x_of(column);
    const vec3 far = sampler_.inside(back.start + back.step * x);
    const int distance = hn::GetLane(hn::MinOfLanes(di, sampler_.distance_at(far)));
    const bool is_empty = distance > 0 && state.empty == slab;
    const int next =
        slab + 1 +
        (is_empty ? static_cast<int>(static_cast<float>(distance - 1) * state.slabs_in_brick) : 0);
    if (distance > 0) state.empty = next;
    schedule(column, next);
    if (is_empty) return false;

    const vec3 near = sampler_.inside(front.start + front.step * x);
    const real first =
        state.sampled == slab ? real(load(field(column, entries))) : sampler_.entry_at(near);
    const real last = sampler_.entry_at(far);
    store(last.v, field(column, entries));
    state.sampled = next;
    const real share = up_to(
        (min(load(field(column, enters)), front.z) - max(load(field(column, leaves)), back.z)) *
            (1 / staged_.thickness),
        1.0F);
    if (!any(hn::And(tables_.onset - 0.5F < max(first, last), 0.0F < share))) return false;

    Channels result;
    if (staged_.voxels->mode == VoxelMode::maximum) {
      result = look_up(rounded(max(max(first, last), sampler_.entry_at(mix(near, far, 0.5F))).v));
      result = {result.rgb * (share * exposure_), result.alpha * share};
    } else {
      const Ints low = rounded(min(first, last).v);
      const Ints high = rounded(max(first, last).v) + splat(1);
      const Channels below = look_up(low);
      const Channels up_to_high = look_up(high);
      const real sum = up_to_high.alpha - below.alpha;
      const real depth = sum / to_floats(high - low) * load(field(column, length)) * share;
      result.alpha = 1.0F - exp(-depth);
      if (!any(1e-4F < result.alpha)) return false;
      // The light is taken where the ray has met about half of the slab's matter.
      const real begins =
          pick(first < tables_.onset, up_to((tables_.onset - first) / (last - first), 1.0F), 0.0F);
      const vec3 at =
          sampler_.inside(mix(near, far, begins + (1.0F - begins) / (2.0F + depth * 0.5F)));
      const vec3 colour = tables_.labels.empty()
                              ? (up_to_high.rgb - below.rgb) * (1.0F / max(sum, 1e-9F))
                              : sampler_.label_colour_at(at);
      result.rgb =
          band_.job.sink.wants_colour()
              ? lit(min(max(colour, vec3(0.0F)), vec3(1.0F)), at) * (result.alpha * exposure_)
              : vec3(0.0F);
    }
    store_column(result, band_.line + column * column_floats);
    band_.filled.word(column / 64) |= std::uint64_t{1} << (column & 63);
    return true;
  }

  const StagedVoxels& staged_;
  const VoxelTables& tables_;
  BandViews& band_;
  VoxelSampler sampler_;
  float perspective_;
  float exposure_;
  glm::vec2 scale_ = band_.job.scale();
  glm::vec3 halfway_ = glm::normalize(staged_.light + glm::vec3(0, 0, 1.001F));
  int words_;
  /// Each slab has a bit for each column that must next be looked at there.
  std::vector<std::uint64_t> due_;
  std::vector<Column> columns_;
  float* rays_;
  int slab_ = std::numeric_limits<int>::max();
  int end_ = 0;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
