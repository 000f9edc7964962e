#pragma once

#include "base/address.h"

namespace epipole {

/// Replaces a name by its IPv4 address, or by its IPv6 one if it has no other, and "*" by 0.0.0.0.
/// Throws Error.
Address resolved(Address address);

/// Returns whether the host has only an IPv6 address. It may ask a name server.
bool needs_ipv6(const Address& address);

}  // namespace epipole
