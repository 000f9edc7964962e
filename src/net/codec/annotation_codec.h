#pragma once

#include "epipole/annotations.h"
#include "net/codec/wire.h"

namespace epipole::net {

flatbuffers::Offset<wire::Annotations> write_annotations(Builder& builder,
                                                         const Annotations& annotations);

/// Throws Error for annotations that are not valid.
Annotations read_annotations(const wire::Annotations& given);

}  // namespace epipole::net
