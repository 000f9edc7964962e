#include "platform/network/host_names.h"

#include <netdb.h>

#include <array>
#include <memory>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {

Address resolved(Address address) {
  std::string& host = address.host;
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
  return address;
}

bool needs_ipv6(const Address& address) {
  try {
    return resolved(address).is_ipv6();
  } catch (const Error&) {
    return false;  // The name may yet appear, and ZeroMQ goes on looking for it.
  }
}

}  // namespace epipole
