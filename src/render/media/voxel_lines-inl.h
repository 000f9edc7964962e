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
    memory.reserve(band.columns * (field_count * lanes));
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
                          staged_.voxels->mode == VoxelMode::maximum, true};
    band_.find_needed((parallaxes.front + parallaxes.back) / 2);
    const Slice front = slice_at(z_of(slab));
    const Slice back = slice_at(z_of(slab + 1));
    bool has_any = false;
    for (int word = 0; word < words_; ++word) {
      // A hidden column may come into sight further back.
      due[words_ + word] |= due[word] & ~band_.needed.word(word);
      for (std::uint64_t bits = due[word] & band_.needed.word(word); bits != 0;) {
        batch_[count_++].column = 64 * word + take_bit(bits);
        if (count_ == batch_.size()) has_any |= draw_batch(slab, front, back);
      }
    }
    has_any |= draw_batch(slab, front, back);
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
  /// slab over the opacity length, their last sample, the z down to which a cut gives them its
  /// light, and that light.
  enum Field : std::uint8_t { enters, leaves, length, entries, cut_end, cut_light, field_count };

  /// The rays of the column at x cross a plane of constant z at `start` + x * `step`.
  struct Slice {
    float z;
    vec3 start;
    glm::vec3 step;
  };

  /// Holds the entries at a slab's front, middle and back. With no middle, thin bone would show
  /// rings.
  struct Sampled {
    std::array<real, 3> entries;
    int column;
    int distance;
  };

  /// Holds what half of a slab adds to a column, and the part of the way through the slab at which
  /// it is lit. The column is negative if it needs no light.
  struct Matter {
    vec3 colour;
    real weight;
    real part;
    int column;
  };

  static constexpr std::size_t batch_size = 16;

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
    return rays_ + (column * field_count + which) * lanes;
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
    real face = diffuse_of(vec3(glm::vec3(0, 0, 1)));
    for (const glm::vec4& plane : staged_.planes) {
      const real rate = dot(glm::vec3(plane), way);
      const Mask falls = rate < 0.0F;
      const real z = -(dot(glm::vec3(plane), start) + plane.w) /
                     pick(falls, min(rate, -1e-20F), max(rate, 1e-20F));
      face = pick(hn::AndNot(falls, z < near + 1e-4F),
                  diffuse_of(vec3(glm::normalize(glm::vec3(plane)))), face);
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
    // A cut through dense matter is lit as the flat face that it is.
    store(face.v, field(column, cut_light));
    const vec3 entry = transformed(staged_.index_from_focal, start + way * near) +
                       glm::vec3(staged_.index_from_focal[3]);
    const Ints level = rounded(sampler_.entry_at(sampler_.inside(entry)).v);
    const real flatness =
        up_to(4.0F * (look_up(level + splat(1)).alpha - look_up(level).alpha), 1.0F);
    store((near + (0.5F - 1.5F * flatness) * staged_.cut_depth).v, field(column, cut_end));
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

  // Both sides of a surface are lit alike.
  [[nodiscard]] HWY_INLINE real diffuse_of(vec3 normal) const {
    const real side = pick(normal.z < 0.0F, -1.0F, 1.0F);
    return 0.2F + 0.4F * normal.z * side + 0.5F * max(dot(normal, staged_.light) * side, 0.0F);
  }

  // The highlight is that of the group's middle view.
  [[nodiscard]] HWY_INLINE vec3 lit(vec3 colour, vec3 at) const {
    const vec3 gradient = sampler_.gradient_at(at);
    const real square = dot(gradient, gradient);
    const real firmness = square / (square + tables_.noise * tables_.noise);
    const vec3 normal =
        normalize(transformed(glm::transpose(glm::mat3(staged_.index_from_focal)), gradient));
    // The floor keeps the power from being denormal, which is very slow.
    real highlight = max(abs(dot(normal, halfway_)), 0.5F);
    for (int i = 0; i < 5; ++i) highlight = highlight * highlight;
    return colour * mix(0.8F, diffuse_of(normal), firmness) + vec3(0.15F * highlight * firmness);
  }

  // Each stage goes through a batch of columns before the next begins. A column's own work is one
  // long chain, and this lets the processor overlap those of several.
  bool draw_batch(int slab, const Slice& front, const Slice& back) {
    std::span<Sampled> columns(batch_.data(), std::exchange(count_, 0));
    for (Sampled& own : columns)
      own.distance =
          hn::GetLane(hn::MinOfLanes(di, sampler_.distance_at(place_of(back, own.column))));
    std::size_t kept = 0;
    for (const Sampled& own : columns) {
      columns[kept].column = own.column;
      kept += leaps(own.column, own.distance, slab) ? 0 : 1;
    }
    columns = columns.first(kept);
    for (Sampled& own : columns) sample(own, slab, front, back);
    Matter* end = matter_.data();
    for (const Sampled& own : columns) classify(own, front.z, end);
    if (band_.job.sink.wants_colour()) {
      for (const Matter& matter : std::span(matter_.data(), end)) light(matter, front, back);
    }
    return end != matter_.data();
  }

  [[nodiscard]] HWY_INLINE vec3 place_of(const Slice& slice, int column) const {
    return sampler_.inside(slice.start + slice.step * x_of(column));
  }

  // Decides when the column is next looked at. Returns true if this slab is empty there.
  HWY_INLINE bool leaps(int column, int distance, int slab) {
    Column& state = columns_[column];
    const bool is_empty = distance > 0 && state.empty == slab;
    const int next =
        slab + 1 +
        (is_empty ? static_cast<int>(static_cast<float>(distance - 1) * state.slabs_in_brick) : 0);
    if (distance > 0) state.empty = next;
    schedule(column, next);
    return is_empty;
  }

  HWY_INLINE void sample(Sampled& own, int slab, const Slice& front, const Slice& back) {
    const vec3 near = place_of(front, own.column);
    const vec3 far = place_of(back, own.column);
    const bool follows = std::exchange(columns_[own.column].sampled, slab + 1) == slab;
    own.entries = {follows ? real(load(field(own.column, entries))) : sampler_.entry_at(near),
                   sampler_.entry_at(sampler_.inside(mix(near, far, 0.5F))),
                   sampler_.entry_at(far)};
    store(own.entries[2].v, field(own.column, entries));
  }

  // Gives the line its alpha, and lists the matter that is still to be lit.
  HWY_INLINE void classify(const Sampled& own, float z, Matter*& end) {
    Channels result{vec3(0.0F), 0.0F};
    const Matter* const first = end;
    for (std::size_t step = 0; step < 2; ++step, z -= staged_.thickness / 2) {
      const real near = own.entries[step];
      const real far = own.entries[step + 1];
      const real share = up_to((min(load(field(own.column, enters)), z) -
                                max(load(field(own.column, leaves)), z - staged_.thickness / 2)) *
                                   (1 / staged_.thickness),
                               0.5F);
      const Ints high = rounded(max(near, far).v);
      if (!any(hn::And(hn::And(tables_.onset - 0.5F < max(near, far), 0.0F < share),
                       result.alpha < 0.998F)))
        continue;
      if (staged_.voxels->mode == VoxelMode::maximum) {
        const Channels look = look_up(high);
        result = {max(result.rgb, look.rgb * (2 * exposure_ * share)),
                  max(result.alpha, look.alpha * 2.0F * share)};
        (end++)->column = -1;
        continue;
      }
      const Ints low = rounded(min(near, far).v);
      const Channels below = look_up(low);
      const Channels through = look_up(high + splat(1));
      const real sum = through.alpha - below.alpha;
      const real depth =
          sum / to_floats(high + splat(1) - low) * load(field(own.column, length)) * share;
      const real weight = (1.0F - exp(-depth)) * (1.0F - result.alpha);
      result.alpha = result.alpha + weight;
      // The light is taken where the ray has met about half of the step's matter.
      const real begins =
          pick(near < tables_.onset, up_to((tables_.onset - near) / (far - near), 1.0F), 0.0F);
      *end = {(through.rgb - below.rgb) * (1.0F / max(sum, 1e-9F)), weight * exposure_,
              (static_cast<float>(step) + begins + (1.0F - begins) / (2.0F + depth * 0.5F)) * 0.5F,
              own.column};
      end += any(1e-4F < weight) ? 1 : 0;
    }
    if (end == first) return;
    store_column(result, band_.line + own.column * column_floats);
    band_.filled.word(own.column / 64) |= std::uint64_t{1} << (own.column & 63);
  }

  HWY_INLINE void light(const Matter& matter, const Slice& front, const Slice& back) {
    if (matter.column < 0) return;
    const vec3 at = sampler_.inside(
        mix(place_of(front, matter.column), place_of(back, matter.column), matter.part));
    const vec3 colour = tables_.labels.empty() ? min(max(matter.colour, vec3(0.0F)), vec3(1.0F))
                                               : sampler_.label_colour_at(at);
    float* const out = band_.line + matter.column * column_floats;
    const Channels sum = load_column(out);
    const real below_cut =
        real(load(field(matter.column, cut_end))) - (front.z - matter.part * staged_.thickness);
    const vec3 shown = mix(colour * real(load(field(matter.column, cut_light))), lit(colour, at),
                           up_to(below_cut * (1 / staged_.cut_depth) + 0.5F, 1.0F));
    store_column({sum.rgb + shown * matter.weight, sum.alpha}, out);
  }

  std::array<Sampled, batch_size> batch_;
  std::array<Matter, 2 * batch_size> matter_;
  std::size_t count_ = 0;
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
