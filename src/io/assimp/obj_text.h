#pragma once

// The pieces of an OBJ's text, for meshes and for clouds. Those that read numbers throw Error.

#include "epipole/error.h"
#include "io/assimp/statements.h"

namespace epipole::obj {

/// Like plain_lines(), with continued lines joined. Tells of an end that looks cut short.
std::string whole_lines(std::string bytes, const Warn& warn);

enum class Element : std::uint8_t { none, point, line, face };

/// What a statement draws. `keyword` is in lower case.
Element element_of(std::string_view keyword);

std::string_view without_comment(std::string_view rest);

/// Of what follows a vertex's position. One number would be a weight, which means nothing here.
std::optional<glm::dvec3> colour_in(std::string_view rest);

/// The size of an index into `count` of `what`. A negative one counts back from the latest.
std::size_t checked_index(std::string_view word, std::size_t count, std::string_view what);

}  // namespace epipole::obj
