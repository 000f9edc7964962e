#include "net/address.h"

#include <netdb.h>

#include <array>
#include <memory>
#include <regex>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/stream.h"

namespace epipole::net {

bool is_address(std::string_view input) {
  const std::size_t scheme = input.find("://");
  return scheme != std::string_view::npos && input.find_first_of("/.") > scheme;
}

Address::Address(std::string_view text) {
  constexpr std::size_t longest = 300;
  const std::regex form(
      R"(tcp://(?:([a-z0-9._-]+|\*)|\[([0-9a-f.]*:[0-9a-f:.]*)\])(?::(\d{1,5}))?/?)");
  const std::string lower = lower_case(trim(text).substr(0, longest));
  std::smatch parts;
  if (lower.size() == longest || !std::regex_match(lower, parts, form)) {
    fail<OptionError>("'{}' is no address; write it like {}", one_line(text), default_address);
  }
  host = parts[parts[1].matched ? 1 : 2];
  port = parts[3].matched ? std::stoi(parts[3]) : Address(default_address).port;
  check_option(port, 0, 65'535, "a port");
}

std::string Address::text() const {
  return fmt::format("tcp://{}:{}", is_ipv6() ? "[" + host + "]" : host, port);
}

void Address::resolve() {
  if (host == "*") host = "0.0.0.0";
  const addrinfo wanted{.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  int error = getaddrinfo(host.c_str(), nullptr, &wanted, &found);
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::array<char, NI_MAXHOST> numeric{};
  if (error == 0) {
    const addrinfo* chosen = found;
    while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    if (chosen == nullptr) chosen = found;
    error = getnameinfo(chosen->ai_addr, chosen->ai_addrlen, numeric.data(), numeric.size(),
                        nullptr, 0, NI_NUMERICHOST);
  }
  if (error != 0) fail("cannot find '{}': {}", host, lower_case(gai_strerror(error)));
  host = numeric.data();
}

bool Address::needs_ipv6() const {
  try {
    Address numeric = *this;
    numeric.resolve();
    return numeric.is_ipv6();
  } catch (const Error&) {
    return false;  // The name may yet appear, and ZeroMQ goes on looking for it.
  }
}

}  // namespace epipole::net
