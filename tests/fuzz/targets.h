#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace epipole::test {

/// By name, as in scripts/fuzz. Each hands bytes to one parser, and what it accepts to what uses
/// that. Any exception but Error is a fault.
const std::map<std::string, std::function<void(std::string_view)>>& fuzz_targets();

}  // namespace epipole::test
