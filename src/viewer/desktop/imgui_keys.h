#pragma once

// These functions hide a difference in how Dear ImGui reads keys. From version 1.87 on it queues
// their events. Older versions look once a frame, and miss a key that is up again by then.

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <span>

namespace epipole::viewer {

#if IMGUI_VERSION_NUM >= 18700

inline void hold_keys(std::span<const int> /*keys*/) {}
inline void restore_keys(GLFWwindow* /*window*/, std::span<const int> /*keys*/) {}
inline bool is_escape_pressed() { return ImGui::IsKeyPressed(ImGuiKey_Escape); }

#else

/// Makes Dear ImGui see these GLFW keys as down. Call it before a frame.
inline void hold_keys(std::span<const int> keys) {
  for (const int key : keys) ImGui::GetIO().KeysDown[key] = true;
}

/// Gives the keys their true state again. Call it after that frame.
inline void restore_keys(GLFWwindow* window, std::span<const int> keys) {
  for (const int key : keys) ImGui::GetIO().KeysDown[key] = glfwGetKey(window, key) == GLFW_PRESS;
}

inline bool is_escape_pressed() { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)); }

#endif

}  // namespace epipole::viewer
