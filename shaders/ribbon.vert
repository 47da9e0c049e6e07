#version 330 core

// RibbonVertex in gui/view/ribbons.h.
layout(location = 0) in vec4 knot;  // x, y, depth, away
layout(location = 1) in vec4 section;  // offset, half the width, tube, lamp
layout(location = 2) in vec4 paint;

uniform vec2 pixels;

noperspective out vec4 side;
out vec4 color;
out float away;

void main() {
    gl_Position = vec4(2.0 * knot.xy / pixels - 1.0, 0.0, 1.0) * knot.z;
    side = section;
    color = paint;
    away = knot.w;
}
