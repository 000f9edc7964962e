#include "opengl_program.h"

#include <fmt/format.h>

#include "base/fail.h"
#include "render/gpu/gl/program.h"

namespace epipole::bench {
namespace {

constexpr std::string_view vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 tangent;
uniform mat4 clip_from_mesh;
uniform mat4 world_from_mesh;
uniform vec4 eye;
out vec3 v_view;
out vec3 v_normal;
#if TEXTURED
out vec2 v_uv;
out vec4 v_tangent;
#endif
void main() {
  gl_Position = clip_from_mesh * vec4(position, 1);
  v_view = eye.xyz - (world_from_mesh * vec4(position, 1)).xyz * eye.w;
  v_normal = mat3(world_from_mesh) * normal;
#if TEXTURED
  v_uv = uv;
  v_tangent = vec4(mat3(world_from_mesh) * tangent.xyz, tangent.w);
#endif
})";

constexpr std::string_view fragment_shader = R"(
in vec3 v_view;
in vec3 v_normal;
#if TEXTURED
in vec2 v_uv;
in vec4 v_tangent;
uniform sampler2D colour_map, packed_map, normal_map;
#endif
uniform sampler2D reflections;
out vec4 result;
void main() {
  vec3 view = normalize(v_view);
  vec3 n = normalize(v_normal);
  vec4 colour = COLOUR;
  vec3 packed_values = vec3(1);
#if TEXTURED
  colour *= texture(colour_map, v_uv);
  packed_values = texture(packed_map, v_uv).rgb;
  vec3 t = normalize(v_tangent.xyz - n * dot(n, v_tangent.xyz));
  n = normalize(mat3(t, cross(n, t) * v_tangent.w, n) * (texture(normal_map, v_uv).rgb * 2 - 1));
#endif
  float roughness = ROUGHNESS * packed_values.g;
  Reflector surface =
      metallic_roughness(colour.rgb, METALLIC * packed_values.b, roughness, vec3(0.04));
  vec3 albedo = specular_albedo(surface, dot(n, view));
  vec3 around = AMBIENT;
  vec3 mirror = AMBIENT;
#if ENVIRONMENT
  float alpha = roughness * roughness;
  vec2 place = octahedral(TURN * mix(mirrored(view, n), n, alpha * alpha));
  mirror += textureLod(reflections, place, roughness * 5).rgb * SCALE;
  vec3 m = TURN * n;
  around += max(C0 + C1 * m.x + C2 * m.y + C3 * m.z + C4 * (m.x * m.y) + C5 * (m.y * m.z) +
                C6 * (m.x * m.z) + C7 * (m.x * m.x - m.y * m.y) + C8 * (3 * m.z * m.z - 1), 0);
#endif
  vec3 diffuse = surface.diffuse * (1 - saturate(largest(albedo)));
  vec3 radiance = (diffuse * around + albedo * mirror) * packed_values.r +
                  (diffuse * saturate(dot(n, TOWARDS)) +
                   highlight(surface, dot(n, view), n, view, TOWARDS)) * LIGHT;
  result = vec4(tone_map(radiance, 1), colour.a);
})";

std::string literal(glm::vec3 v) { return fmt::format("vec3({:e}, {:e}, {:e})", v.x, v.y, v.z); }

std::string constants(const Material& material, const Style& style,
                      const FilteredEnvironment* environment) {
  std::string text = "#version 330 core\n";
  const auto define = [&](std::string_view name, const auto& value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  const Light& light = style.lights.front();
  define("TEXTURED", material.map(Slot::colour).texture ? 1 : 0);
  define("COLOUR", fmt::format("vec4({}, {})", literal(material.colour), material.colour.a));
  define("METALLIC", material.metallic);
  define("ROUGHNESS", material.roughness);
  define("AMBIENT", literal(light.ambient));
  define("LIGHT", literal(light.colour * light.intensity));
  define("TOWARDS", literal(-glm::normalize(light.direction)));
  define("ENVIRONMENT", environment == nullptr ? 0 : 1);
  if (environment == nullptr) return text;
  define("SCALE", environment->scale);
  const double angle = glm::radians(style.environment_turn);
  define("TURN", fmt::format("mat3({0}, 0, {1}, 0, 1, 0, -({1}), 0, {0})", std::cos(angle),
                             std::sin(angle)));
  for (std::size_t i = 0; i < 9; ++i)
    define(fmt::format("C{}", i), literal(environment->irradiance[i]));
  return text;
}

void attach(GLuint program, GLenum kind, const std::string& source) {
  const GLuint shader = glCreateShader(kind);
  const char* const text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == 0) {
    std::array<char, 2000> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    fail("a shader does not compile: {}", log.data());
  }
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

GLuint make_program(const Material& material, const Style& style,
                    const FilteredEnvironment* environment) {
  const std::string head = constants(material, style, environment);
  const std::string formulas =
      "#define FORMULA\n#define real float\n#define pick(c, a, b) ((c) ? (a) : (b))\n" +
      std::string(gpu::embedded_shader("shading/constants.h")) +
      std::string(gpu::embedded_shader("shading/formulas.h"));
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, head + std::string(vertex_shader));
  attach(program, GL_FRAGMENT_SHADER, head + formulas + std::string(fragment_shader));
  glLinkProgram(program);
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "colour_map"), static_cast<int>(Slot::colour));
  glUniform1i(glGetUniformLocation(program, "packed_map"),
              static_cast<int>(Slot::metallic_roughness));
  glUniform1i(glGetUniformLocation(program, "normal_map"), static_cast<int>(Slot::normal));
  glUniform1i(glGetUniformLocation(program, "reflections"), environment_unit);
  return program;
}

}  // namespace epipole::bench
