#include "opengl_program.h"

#include <fmt/format.h>

#include "base/fail.h"
#include "render/common/depth_view.h"
#include "render/gpu/gl/program.h"

namespace epipole::bench {
namespace {

constexpr std::string_view vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec2 sky;
uniform mat4 clip_from_mesh;
uniform mat4 world_from_mesh;
uniform mat4 shadow_from_world;
uniform vec4 eye;
out vec3 v_view;
out vec3 v_normal;
#if OCCLUSION
out float v_sky;
#endif
#if SHADOW
out vec3 v_shadow;
#endif
#if TEXTURED
out vec2 v_uv;
out vec4 v_tangent;
#endif
void main() {
  gl_Position = clip_from_mesh * vec4(position, 1);
  vec4 world = world_from_mesh * vec4(position, 1);
  v_view = eye.xyz - world.xyz * eye.w;
  v_normal = mat3(world_from_mesh) * normal;
#if OCCLUSION
  v_sky = mix(1.0, sky.x, SKY_STRENGTH);
#endif
#if SHADOW
  v_shadow = (shadow_from_world * world).xyz +
             normalize(mat3(shadow_from_world) * v_normal) * (shadow_normal_offset / SHADOW_SIDE);
  v_shadow.z -= shadow_depth_bias / SHADOW_SIDE;
#endif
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
#if OCCLUSION
in float v_sky;
#endif
#if SHADOW
in vec3 v_shadow;
uniform sampler2DShadow shadow_map;
#endif
uniform sampler2D reflections;
uniform vec3 towards_light;
uniform mat3 environment_from_world;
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
  n = normalize(mat3(t, cross(n, t) * v_tangent.w, n) * ((texture(normal_map, v_uv).rgb * 2 - 1) * BUMPS));
#endif
  float open = packed_values.r;
  float lit = 1.0;
#if OCCLUSION
  open = min(open, v_sky);
#endif
#if SHADOW
  float hidden = 0.0;
  for (int i = 0; i < 4; ++i)
    hidden += 1 - texture(shadow_map, v_shadow + vec3(i % 2 - 0.5, i / 2 - 0.5, 0) / SHADOW_SIDE);
  hidden *= SHADOW_STRENGTH / 4;
  lit -= hidden;
  open *= 1 - shadow_ambient_loss * hidden * saturate(dot(normalize(v_normal), towards_light));
#endif
  float roughness = ROUGHNESS * packed_values.g;
  Reflector surface =
      metallic_roughness(colour.rgb, METALLIC * packed_values.b, roughness, vec3(0.04));
  vec3 albedo = specular_albedo(surface, dot(n, view));
  vec3 around = AMBIENT;
  vec3 mirror = AMBIENT;
#if ENVIRONMENT
  float alpha = roughness * roughness;
  vec2 place = octahedral(environment_from_world * mix(mirrored(view, n), n, alpha * alpha));
  mirror += textureLod(reflections, place, roughness * 5).rgb * SCALE;
  vec3 m = environment_from_world * n;
  around += max(C0 + C1 * m.x + C2 * m.y + C3 * m.z + C4 * (m.x * m.y) + C5 * (m.y * m.z) +
                C6 * (m.x * m.z) + C7 * (m.x * m.x - m.y * m.y) + C8 * (3 * m.z * m.z - 1), 0);
#endif
  vec3 diffuse = surface.diffuse * (1 - saturate(largest(albedo)));
  vec3 radiance = (diffuse * around + albedo * mirror) * open +
                  (diffuse * saturate(dot(n, towards_light)) +
                   highlight(surface, dot(n, view), n, view, towards_light)) * (LIGHT * lit);
  result = vec4(tone_map(radiance, 1), colour.a);
#if GOOCH
  vec3 tone = decode_rgb(gooch(encode_rgb(colour.rgb), n, view, towards_light));
  result.rgb = mix(result.rgb, tone * gooch_light(open, lit), GOOCH_STRENGTH);
#endif
})";

constexpr std::string_view depth_vertex_shader = R"(
layout(location = 0) in vec3 position;
uniform mat4 clip_from_mesh;
void main() { gl_Position = clip_from_mesh * vec4(position, 1); })";

constexpr std::string_view ground_vertex_shader = R"(
uniform mat4 clip_from_mesh;
out vec2 v_uv;
out vec3 v_clip;
void main() {
  v_uv = vec2(gl_VertexID / 2, gl_VertexID % 2);
  gl_Position = clip_from_mesh * vec4(v_uv.x * 2 - 1, 0, v_uv.y * 2 - 1, 1);
  gl_Position.z = 0;
  v_clip = gl_Position.xyw;
})";

constexpr std::string_view ground_fragment_shader = R"(
in vec2 v_uv;
in vec3 v_clip;
uniform sampler2D ground_map;
out vec4 result;
void main() {
  vec2 part = v_clip.xy / v_clip.z * 0.5 + 0.5;
  vec2 ground = texture(ground_map, v_uv).rg * (frame_fade(part.x) * frame_fade(part.y));
  result = vec4((BACKGROUND + GLOW * ground.y) * (1 - ground.x), 1);
})";

std::string literal(glm::vec3 v) { return fmt::format("vec3({:e}, {:e}, {:e})", v.x, v.y, v.z); }

std::string constants(const Material& material, const Style& style, const DrawStyle& look,
                      const FilteredEnvironment* environment) {
  std::string text;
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
  define("BUMPS", literal({glm::vec2(material.normal_scale * (1 + look.bump)), 1}));
  define("OCCLUSION", look.sky_visibility ? 1 : 0);
  define("SKY_STRENGTH", fmt::format("{:e}", look.occlusion));
  define("GOOCH", look.gooch > 0 ? 1 : 0);
  define("GOOCH_STRENGTH", fmt::format("{:e}", look.gooch));
  define("SHADOW", style.shadow ? 1 : 0);
  define("SHADOW_STRENGTH", fmt::format("{:e}", style.shadow_strength));
  if (style.shadow)
    define("SHADOW_SIDE", fmt::format("{}.0", style.shadow->deferred->rig.view_size.x));
  define("ENVIRONMENT", environment == nullptr ? 0 : 1);
  if (environment == nullptr) return text;
  const float intensity = style.environment->intensity;
  define("SCALE", environment->scale * intensity);
  for (std::size_t i = 0; i < 9; ++i)
    define(fmt::format("C{}", i), literal(environment->irradiance[i] * intensity));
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

// Leaves the program in use.
GLuint link(const std::string& defines, std::string_view vertex, std::string_view fragment) {
  const std::string head =
      "#version 330 core\n" + defines +
      "#define FORMULA\n#define real float\n#define pick(c, a, b) ((c) ? (a) : (b))\n" +
      std::string(gpu::embedded_shader("shading/constants.h")) +
      std::string(gpu::embedded_shader("shading/formulas.h"));
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, head + std::string(vertex));
  attach(program, GL_FRAGMENT_SHADER, head + std::string(fragment));
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

}  // namespace

GLuint link_program(std::string_view vertex, std::string_view fragment) {
  return link("", vertex, fragment);
}

GLuint make_depth_program() { return link("", depth_vertex_shader, "void main() {}"); }

GLuint make_ground_program(const Style& style) {
  const GLuint program = link(fmt::format("#define BACKGROUND {}\n#define GLOW {}\n",
                                          literal(style.background), literal(style.backdrop.glow)),
                              ground_vertex_shader, ground_fragment_shader);
  glUniform1i(glGetUniformLocation(program, "ground_map"), ground_unit);
  return program;
}

GLuint make_program(const Material& material, const Style& style, const DrawStyle& look,
                    const FilteredEnvironment* environment) {
  const GLuint program =
      link(constants(material, style, look, environment), vertex_shader, fragment_shader);
  glUniform1i(glGetUniformLocation(program, "shadow_map"), shadow_unit);
  glUniform1i(glGetUniformLocation(program, "colour_map"), static_cast<int>(Slot::colour));
  glUniform1i(glGetUniformLocation(program, "packed_map"),
              static_cast<int>(Slot::metallic_roughness));
  glUniform1i(glGetUniformLocation(program, "normal_map"), static_cast<int>(Slot::normal));
  glUniform1i(glGetUniformLocation(program, "reflections"), environment_unit);
  return program;
}

}  // namespace epipole::bench
