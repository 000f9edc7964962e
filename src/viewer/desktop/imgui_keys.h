#pragma once

// Dear ImGui's keys. From version 1.87 on it queues their events. Before that it looked at them
// once a frame, and missed a key that was up again by then.

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <span>

namespace epipole::viewer {

#if IMGUI_VERSION_NUM >= 18700

inline void hold_keys(std::span<const int> /*keys*/) {}
inline void restore_keys(GLFWwindow* /*window*/, std::span<const int> /*keys*/) {}
inline bool is_escape_pressed() { return ImGui::IsKeyPressed(ImGuiKey_Escape); }

#else

/// Before a frame: makes it see these of GLFW's keys as down.
inline void hold_keys(std::span<const int> keys) {
  for (const int key : keys) ImGui::GetIO().KeysDown[key] = true;
}

/// After that frame: gives them their true state again.
inline void restore_keys(GLFWwindow* window, std::span<const int> keys) {
  for (const int key : keys) ImGui::GetIO().KeysDown[key] = glfwGetKey(window, key) == GLFW_PRESS;
}

inline bool is_escape_pressed() { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)); }

#endif

}  // namespace epipole::viewer
