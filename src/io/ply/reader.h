#pragma once

// This header reads the header and the records of a PLY file. Errors give the cause without the
// file's name.

#include <cstdint>
#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "epipole/error.h"

namespace epipole::ply {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

/// Describes the type of a stored number.
struct Type {
  std::size_t size;
  char kind;  // The kind is 'i' (signed), 'u' (unsigned) or 'f' (floating point).
};

/// Describes one property of an element. A list also has a type for its length.
struct Property {
  std::string name;
  Type type;
  std::optional<Type> length_type;
};

/// Describes one kind of record, such as a vertex or a face.
struct Element {
  std::string name;
  std::size_t count;
  std::vector<Property> properties{};
};

/// Holds what a file's header declares.
struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
  std::vector<std::string> textures;

  /// Returns the first element of that name that has any records, or null.
  [[nodiscard]] const Element* find(std::string_view name) const;
};

/// A record holds the values of each of an element's properties.
using Record = std::vector<std::vector<double>>;

/// Removes the header from `bytes`. Names are in lower case.
Header take_header(std::string_view& bytes);

/// Returns our one spelling of x, y, z, nx, ny, nz, red, green, blue, s or t, or else "".
std::string usual_name(std::string name);

/// Finds the property that packs a colour in one number, `rgb` or `rgba`, as PCL writes it.
std::optional<std::size_t> find_packed_colour(const Element& element);
/// Returns red, green and blue, each from 0 to 255.
glm::vec3 unpack_colour(double packed);

/// Reads the records that follow the header.
class Body {
 public:
  Body(std::string_view bytes, Encoding encoding, const Warn& warn)
      : rest_(bytes), encoding_(encoding), warn_(warn) {}

  /// Calls `visit` with each record, and puts the record's place before any Error.
  void for_each_record(const Header& header,
                       const std::function<void(const Element&, const Record&)>& visit);

  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

 private:
  void next_record(const Element& element, Record& values);
  double next(Type type);
  double next_packed_float(Type type);
  void next_line();

  std::string_view rest_;
  std::string_view line_;
  Encoding encoding_;
  const Warn& warn_;
};

}  // namespace epipole::ply
