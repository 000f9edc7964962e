// Debian's meshoptimizer is older than KHR_meshopt_compression, so version 1 of the attribute
// stream and the colour filter are decoded here, by that extension's appendices A and B.

#include "io/gltf/meshopt.h"

#include <meshoptimizer.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "base/fail.h"

namespace epipole::gltf {
namespace {

constexpr std::size_t group_size = 16;
constexpr std::size_t max_block_size = 256;
constexpr char version_1_header = '\xA1';

[[noreturn]] void fail_to_decode() { fail("its meshopt data is damaged"); }

// Decodes an attribute stream, which holds blocks of elements. A block holds, for each byte of an
// element, the differences from one element to the next, in groups of 16.
class AttributeDecoder {
 public:
  AttributeDecoder(std::string_view source, std::size_t stride) : stride_(stride) {
    constexpr std::size_t min_tail = 24;
    const std::size_t tail = stride + stride / 4;
    if (source.size() < 1 + std::max(tail, min_tail)) fail_to_decode();
    rest_ = source.substr(1, source.size() - 1 - std::max(tail, min_tail));
    std::memcpy(last_.data(), &source[source.size() - tail], stride);
    channel_modes_ = source.substr(source.size() - stride / 4);
  }

  void decode(std::span<char> out) {
    const std::size_t block = std::min(8192 / stride_ / group_size * group_size, max_block_size);
    for (std::size_t first = 0; first < out.size() / stride_; first += block) {
      const std::size_t count = std::min(block, out.size() / stride_ - first);
      const std::string_view controls = take(stride_ / 4);
      for (std::size_t channel = 0; channel < stride_ / 4; ++channel) {
        for (std::size_t k = 0; k < 4; ++k)
          read_deltas(two_bits(controls, 4 * channel + k), count, k);
        add_up(channel, count, &out[first * stride_ + 4 * channel]);
      }
    }
    if (!rest_.empty()) fail_to_decode();
  }

 private:
  static unsigned two_bits(std::string_view bytes, std::size_t index) {
    return static_cast<std::uint8_t>(bytes[index / 4]) >> (2 * (index % 4)) & 3U;
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) fail_to_decode();
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  void read_deltas(unsigned control, std::size_t count, std::size_t byte) {
    auto& deltas = deltas_[byte];
    deltas.fill(0);
    if (control == 3) std::memcpy(deltas.data(), take(count).data(), count);
    if (control >= 2) return;
    const std::size_t groups = (count + group_size - 1) / group_size;
    const std::string_view headers = take((groups + 3) / 4);
    for (std::size_t group = 0; group < groups; ++group) {
      const unsigned bits = std::array{0U, 1U, 2U, 4U, 8U}[control + two_bits(headers, group)];
      const std::string_view packed = take(group_size * bits / 8);
      const unsigned sentinel = (1U << bits) - 1;
      for (std::size_t i = 0; i < group_size && bits > 0; ++i) {
        // Only single bits are packed from the least significant on.
        const std::size_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const unsigned delta = static_cast<std::uint8_t>(packed[i * bits / 8]) >> shift & sentinel;
        deltas[group * group_size + i] = delta == sentinel && bits < 8 ? take(1)[0] : delta;
      }
    }
  }

  // Adds zigzag-coded differences to the fields of a word, which are each `Bits` wide.
  template <unsigned Bits>
  static std::uint32_t add_fields(std::uint32_t word, std::uint32_t deltas) {
    constexpr std::uint32_t mask = (1U << Bits) - 1;
    std::uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += Bits) {
      const std::uint32_t coded = deltas >> shift & mask;
      sum |= (((word >> shift) + ((coded & 1U) != 0 ? ~(coded >> 1U) : coded >> 1U)) & mask)
             << shift;
    }
    return sum;
  }

  void add_up(std::size_t channel, std::size_t count, char* out) {
    const auto mode = static_cast<std::uint8_t>(channel_modes_[channel]);
    if (mode > 1 && (mode & 15U) != 2) fail_to_decode();
    std::uint32_t& word = last_[channel];
    for (std::size_t i = 0; i < count; ++i) {
      std::uint32_t deltas = 0;
      for (std::size_t k = 0; k < 4; ++k) deltas |= std::uint32_t{deltas_[k][i]} << (8 * k);
      word = mode == 0   ? add_fields<8>(word, deltas)
             : mode == 1 ? add_fields<16>(word, deltas)
                         : word ^ std::rotr(deltas, mode >> 4U);
      std::memcpy(out + i * stride_, &word, sizeof word);
    }
  }

  std::size_t stride_;
  std::string_view rest_;
  std::string_view channel_modes_;
  // The latest element, whose stride is at most 256 bytes.
  std::array<std::uint32_t, 64> last_{};
  std::array<std::array<std::uint8_t, max_block_size>, 4> deltas_{};
};

// Decodes colours from YCoCg. The highest bit of alpha says how many bits each component has.
template <class Unsigned>
void decode_colours(std::string& bytes) {
  using Signed = std::make_signed_t<Unsigned>;
  for (std::size_t at = 0; at < bytes.size(); at += 4 * sizeof(Unsigned)) {
    std::array<Unsigned, 4> parts{};
    std::memcpy(parts.data(), &bytes[at], sizeof parts);
    const int white = (1 << std::max<int>(std::bit_width(parts[3]), 1)) - 1;
    const int luma = parts[0];
    const int orange = static_cast<Signed>(parts[1]);  // NOLINT(bugprone-signed-char-misuse)
    const int green = static_cast<Signed>(parts[2]);   // NOLINT(bugprone-signed-char-misuse)
    const int alpha = parts[3] & white >> 1;
    const std::array decoded{luma + orange - green, luma + green, luma - orange - green,
                             alpha << 1 | (alpha & 1)};
    std::ranges::transform(decoded, parts.begin(), [&](int value) {
      return static_cast<Unsigned>(std::lround(std::clamp(1.0 * value / white, 0.0, 1.0) *
                                               std::numeric_limits<Unsigned>::max()));
    });
    std::memcpy(&bytes[at], parts.data(), sizeof parts);
  }
}

}  // namespace

std::string decode_meshopt(std::string_view source, const Json& extension) {
  const std::size_t count = extension.at("count");
  const std::size_t stride = extension.at("byteStride");
  const std::string mode = extension.at("mode");
  const std::string filter = extension.value("filter", "NONE");
  // These conditions are checked here, because meshoptimizer only asserts them.
  const bool of_indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
                          (stride == 2 || stride == 4) && filter == "NONE";
  const bool of_vertices = mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0 &&
                           (filter == "NONE" || filter == "EXPONENTIAL" ||
                            ((filter == "OCTAHEDRAL" || filter == "COLOR") && stride <= 8) ||
                            (filter == "QUATERNION" && stride == 8));
  if (!of_indices && !of_vertices) fail("its meshopt mode, filter and stride do not go together");

  std::string bytes(count * stride, '\0');
  using Decode = decltype(&meshopt_decodeVertexBuffer);
  const Decode decode = of_vertices         ? meshopt_decodeVertexBuffer
                        : mode == "INDICES" ? static_cast<Decode>(meshopt_decodeIndexSequence)
                                            : static_cast<Decode>(meshopt_decodeIndexBuffer);
  if (of_vertices && source.starts_with(version_1_header)) {
    AttributeDecoder(source, stride).decode(bytes);
  } else if (decode(bytes.data(), count, stride,
                    reinterpret_cast<const unsigned char*>(source.data()), source.size()) != 0) {
    fail_to_decode();
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  if (filter == "COLOR")
    (stride == 4 ? decode_colours<std::uint8_t> : decode_colours<std::uint16_t>)(bytes);
  return bytes;
}

}  // namespace epipole::gltf
