#pragma once

#include "study/design/fields.h"
#include "study/design/protocol.h"

namespace epipole::study {

/// Reads the real and the virtual footage of a condition or an example. `common` is the protocol's
/// own "composite", which the condition's adds to, or null.
void read_footage(Fields& fields, const Json* common, Kind kind, Condition& condition);

}  // namespace epipole::study
