// This file moves a mesh's vertex into focal-plane coordinates. Part::describe_to() sets its
// uniforms.

uniform mat4 focal_from_mesh;
uniform mat3 normal_from_mesh;
uniform float mirroring, bumps_in_unit;

struct Corner {
  vec3 position, front_normal, bump_place;
  vec4 uvs, tangent, vertex_colour;
  vec2 sky;
};

Corner placed(vec3 position, vec3 normal, vec4 uvs, vec4 tangent, vec4 colour, vec2 sky_visibility) {
  vec3 along = mat3(focal_from_mesh) * tangent.xyz;
  return Corner((focal_from_mesh * vec4(position, 1)).xyz, normalize(normal_from_mesh * normal),
                position * bumps_in_unit, uvs,
                vec4(along / max(length(along), 1e-30), tangent.w < 0.0 ? -mirroring : mirroring),
                colour, sky_visibility);
}
