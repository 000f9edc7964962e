#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace epipole {

using Json = nlohmann::json;

/// Parses one JSON object; comments and a UTF-8 mark are allowed. Errors name the line and column.
Json parse_json_object(std::string_view text);

/// Returns the JSON library's message without its error code.
std::string describe(const Json::exception& error);

}  // namespace epipole
