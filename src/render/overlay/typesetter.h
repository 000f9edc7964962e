#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "epipole/error.h"
#include "epipole/image.h"

namespace epipole {

/// Says how a text is set. Lengths are in the heights of pixels.
struct TextStyle {
  float size = 12;
  /// The text is wrapped to this width, and ends in dots if it is higher than `max_height`.
  float max_width = 1000;
  float max_height = 1000;
  /// A pixel's height over its width.
  float stretch = 1;
  /// The text reads upwards.
  bool is_turned = false;
  /// These are sRGB. The halo is a rim that keeps the text legible over anything.
  std::array<std::uint8_t, 3> ink{};
  std::array<std::uint8_t, 3> halo{};

  auto operator<=>(const TextStyle&) const = default;
};

/// Makes pictures of plain text in any script, with Pango. That library is loaded at the first use,
/// as it would slow every start. One thread at a time may use a typesetter.
class Typesetter {
 public:
  /// Warns once if Pango, or a font for some character, is missing.
  explicit Typesetter(Warn warn);
  ~Typesetter();
  Typesetter(const Typesetter&) = delete;
  Typesetter& operator=(const Typesetter&) = delete;

  /// Returns a picture whose colours are multiplied by alpha. It is never null.
  std::shared_ptr<const Image> set(const std::string& text, const TextStyle& style);
  /// Frees the pictures that have not been asked for since the last call.
  void sweep() { older_ = std::exchange(newer_, {}); }

 private:
  class Pango;
  using Pictures = std::map<std::pair<std::string, TextStyle>, std::shared_ptr<const Image>>;

  Image draw(const std::string& text, const TextStyle& style);

  Warn warn_;
  std::unique_ptr<Pango> pango_;
  Pictures newer_;
  Pictures older_;
};

}  // namespace epipole
