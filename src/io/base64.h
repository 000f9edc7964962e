#pragma once

#include <glib.h>

#include <string>
#include <string_view>

namespace epipole {

/// Passes over what is not base64. It goes on past padding, so parts may be encoded apart, as VTK's
/// are.
inline std::string from_base64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  gint state = 0;
  guint saved = 0;
  bytes.resize(g_base64_decode_step(text.data(), text.size(),
                                    reinterpret_cast<guchar*>(bytes.data()), &state, &saved));
  return bytes;
}

}  // namespace epipole
