#include "net/codec/wire.h"

#include <sodium.h>

#include <algorithm>
#include <array>

namespace epipole::net {
namespace {

constexpr std::size_t longest_reason = 400;

}  // namespace

Name name_of(std::string_view bytes) {
  // This also picks the fastest code for the processor.
  if (sodium_init() < 0) fail("the cryptography library cannot start");
  std::array<std::uint64_t, 2> digest{};
  crypto_generichash_blake2b(reinterpret_cast<unsigned char*>(digest.data()), sizeof digest,
                             reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                             nullptr, 0);
  return {digest[0], digest[1], bytes.size()};
}

std::string bytes_of(const Builder& builder) {
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

std::string make_refusal(std::string_view reason) {
  return make_message(wire::CreateRefusalDirect,
                      std::string(reason.substr(0, longest_reason)).c_str());
}

std::string reason_of(const wire::Refusal& refusal) {
  std::string reason(refusal.reason()->string_view().substr(0, longest_reason));
  std::ranges::replace_if(
      reason, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return reason;
}

Message::Message(std::string bytes, std::size_t limit) : bytes_(std::move(bytes)) {
  check_limit(bytes_.size(), limit, "bytes in a message");
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes_.data());
  if (bytes_.size() < 12 || !wire::MessageBufferHasIdentifier(data)) {
    fail("the message is not one of Epipole's");
  }
  if (!flatbuffers::Verifier(data, bytes_.size()).VerifyBuffer<wire::Envelope>(nullptr)) {
    fail("the message is malformed");
  }
  if (const auto version = flatbuffers::GetRoot<wire::Envelope>(data)->version();
      version != wire_version) {
    fail("the message is of stream version {}, and this program speaks version {}", version,
         wire_version);
  }
  flatbuffers::Verifier verifier(data, bytes_.size());
  if (!wire::VerifyMessageBuffer(verifier)) fail("the message is malformed");
  if (wire::GetMessage(data)->body() == nullptr || kind().empty() || kind() == "NONE") {
    fail("the message has no body of a known kind");
  }
}

std::string_view Message::kind() const {
  return wire::EnumNameBody(wire::GetMessage(bytes_.data())->body_type());
}

}  // namespace epipole::net
