#version 330 core

uniform float pointSize, spriteSize;  // pixels; the second has room for a smooth edge
uniform sampler2D solids;            // how far away they are

flat in vec4 color;
flat in float away;
out vec4 sum;  // blended by addition: colour times coverage, and coverage

void main() {
    if (away > texelFetch(solids, min(ivec2(gl_FragCoord.xy), textureSize(solids, 0) - 1), 0).r) discard;
    float pixelsFromCenter = length(gl_PointCoord - 0.5) * spriteSize;
    sum = color * (spriteSize > pointSize ? clamp(0.5 * pointSize + 0.5 - pixelsFromCenter, 0.0, 1.0) : 1.0);
}
