#version 330 core

uniform sampler2D solids;  // how far away they are

noperspective in vec4 side;  // pixels from the middle, half the width, 1 for a tube, and how that faces the lamp
in vec4 color;
in float away;
out vec4 result;

void main() {
    const float lift = 0.02;  // so that an edge shows on its own surface
    float solid = texelFetch(solids, min(ivec2(gl_FragCoord.xy), textureSize(solids, 0) - 1), 0).r;
    float halo = max(1.0 + abs(side.x) / min(side.y, -1e-3), 0.0);
    float coverage = side.y < 0.0 ? 0.22 * halo * halo : clamp(side.y + 0.5 - abs(side.x), 0.0, 1.0);
    // A dark rim shows which of two tubes is in front.
    float across = clamp(side.x / max(side.y, 0.5), -1.0, 1.0);
    float lit = max(across * side.w + 0.8 * sqrt(1.0 - across * across), 0.0);
    vec3 paint = mix(color.rgb, color.rgb * min(0.45 + 0.7 * lit, 1.0) + 0.25 * smoothstep(0.85, 1.15, lit), side.z);
    result = vec4(min(paint, 1.0), 1.0) * (away - lift > solid ? 0.0 : color.a * coverage);
}
