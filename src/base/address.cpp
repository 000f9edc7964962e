#include "base/address.h"

#include <regex>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/access.h"

namespace epipole {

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

}  // namespace epipole
