#version 330 core

// SolidVertex in gui/view/solid_mesh.h. A slice has its texture's coordinates for a normal.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec4 normalAndGraticule;
layout(location = 2) in vec4 paint;

uniform mat4 viewProjection;
uniform vec3 right, forward;
uniform vec4 cut;
uniform vec4 placement;  // the origin of the vertices, and their unit

out vec4 surface;
out vec3 facing;  // the normal to the right, up and toward the eye
out vec3 seen;    // the position, likewise
flat out vec4 color;
out float away, beyondCut;

void main() {
    vec3 position = placement.xyz + placement.w * vertex;
    mat3 axes = mat3(right, cross(right, forward), -forward);
    seen = position * axes;
    away = dot(forward, position);
    gl_Position = viewProjection * vec4(position, 1.0);
    surface = normalAndGraticule;
    facing = surface.xyz * axes;
    beyondCut = dot(cut, vec4(position, 1.0));
    color = paint;
}
