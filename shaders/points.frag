#version 330 core

uniform float pointSize, spriteSize;  // pixels; the second has room for a smooth edge

flat in vec3 color;
out vec4 sum;  // blended by addition: colour times coverage, and coverage

void main() {
    float pixelsFromCenter = length(gl_PointCoord - 0.5) * spriteSize;
    sum = vec4(color, 1.0) * (spriteSize > pointSize ? clamp(0.5 * pointSize + 0.5 - pixelsFromCenter, 0.0, 1.0) : 1.0);
}
