#pragma once

// The header and the records of a PLY file. Errors give the cause without the file's name.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace epipole::ply {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

struct Type {
  std::size_t size;
  char kind;  // 'i', 'u' or 'f'.
};

struct Property {
  std::string name;
  Type type;
  std::optional<Type> length_type;
};

struct Element {
  std::string name;
  std::size_t count;
  std::vector<Property> properties{};
};

struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
  std::string texture;
};

/// Removes the header from `bytes`. Names are in lower case.
Header take_header(std::string_view& bytes);

/// One spelling of x, y, z, nx, ny, nz, red, green, blue, s or t, or else "".
std::string usual_name(std::string name);

class Body {
 public:
  Body(std::string_view bytes, Encoding encoding) : rest_(bytes), encoding_(encoding) {}

  /// Gives each record's values, by property, and puts its place before any Error.
  void for_each_record(
      const Header& header,
      const std::function<void(const Element&, const std::vector<std::vector<double>>&)>& visit);

 private:
  void next_record(const Element& element, std::vector<std::vector<double>>& values);
  double next(Type type);
  void next_line();
  double next_word();

  std::string_view rest_;
  std::string_view line_;
  Encoding encoding_;
};

}  // namespace epipole::ply
