#pragma once

#include <wire_generated.h>

#include <bit>
#include <compare>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"

namespace epipole::net {

static_assert(std::endian::native == std::endian::little, "arrays are copied to the wire whole");

inline constexpr std::uint32_t wire_version = 1;
inline constexpr std::size_t piece_bytes = 65'536;

using Builder = flatbuffers::FlatBufferBuilder;

/// Names a resource by the digest and the size of its bytes. See wire::Name.
struct Name {
  std::uint64_t digest_0 = 0;
  std::uint64_t digest_1 = 0;
  std::uint64_t size = 0;

  auto operator<=>(const Name&) const = default;
};

Name name_of(std::string_view bytes);

/// Converts between a struct of the schema and one of ours with the same layout.
template <class To, class From>
To recast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// `Value` is made of one or more of the vector's elements. It is copied as bytes because the
/// verifier does not check that a vector is aligned for its elements.
template <class Value, class Element>
std::vector<Value> read_vector(const flatbuffers::Vector<Element>* vector, std::string_view what) {
  if (vector == nullptr || vector->size() == 0) return {};
  const std::size_t bytes = vector->size() * sizeof(std::remove_pointer_t<Element>);
  if (bytes % sizeof(Value) != 0) fail("{} numbers do not make whole {}", vector->size(), what);
  std::vector<Value> values(bytes / sizeof(Value));
  std::memcpy(static_cast<void*>(values.data()), vector->Data(), bytes);
  return values;
}

template <class Element, class Value>
auto write_vector(Builder& builder, std::span<const Value> values) {
  constexpr bool scalar = std::is_scalar_v<Element>;
  using Offset =
      flatbuffers::Offset<flatbuffers::Vector<std::conditional_t<scalar, Element, const Element*>>>;
  const auto* elements = reinterpret_cast<const Element*>(values.data());
  const std::size_t count = values.size_bytes() / sizeof(Element);
  if (count == 0) return Offset();
  if constexpr (scalar) {
    return builder.CreateVector(elements, count);
  } else {
    return builder.CreateVectorOfStructs(elements, count);
  }
}

template <class Element, class Value>
auto write_vector(Builder& builder, const std::vector<Value>& values) {
  return write_vector<Element>(builder, std::span<const Value>(values));
}

/// Our enumerations list their values in the schema's order.
template <class Ours, class Theirs>
Ours read_enum(Theirs value, std::string_view what) {
  if (value > Theirs::MAX) fail("{} is no {}", static_cast<int>(value), what);
  return static_cast<Ours>(value);
}

std::string bytes_of(const Builder& builder);

template <class Body>
std::string finish_message(Builder& builder, flatbuffers::Offset<Body> body) {
  wire::FinishMessageBuffer(
      builder,
      wire::CreateMessage(builder, wire_version, wire::BodyTraits<Body>::enum_value, body.Union()));
  return bytes_of(builder);
}

/// `create` is the schema's function for the body, such as wire::CreatePong.
template <class Create, class... Fields>
std::string make_message(Create create, Fields... fields) {
  Builder builder;
  return finish_message(builder, create(builder, fields...));
}

std::string make_refusal(std::string_view reason);

/// Holds a message that has been verified: every offset in it is sound, and it has a known body.
class Message {
 public:
  /// Throws Error with the cause.
  Message(std::string bytes, std::size_t limit);

  /// Returns the body, or null if it is of another kind.
  template <class Body>
  [[nodiscard]] const Body* as() const {
    return wire::GetMessage(bytes_.data())->body_as<Body>();
  }
  [[nodiscard]] std::string_view kind() const;

 private:
  std::string bytes_;
};

/// Returns a peer's reason for a refusal, made safe for one line of a terminal.
std::string reason_of(const wire::Refusal& refusal);

}  // namespace epipole::net
