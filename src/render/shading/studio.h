#pragma once

#include "epipole/resources.h"

namespace epipole {

/// These give the default lighting, for a camera towards +z. It is a grey room with soft boxes for
/// metal to reflect, and a key light from above and to the left, where people expect one.
Environment studio_environment();
Light studio_key_light();

}  // namespace epipole
