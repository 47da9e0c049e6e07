#include "scene/view_reader.h"

namespace larmor {
namespace {

/// `keys` are those that the table may have besides the pose's.
Pose readPose(const TableReader& table, std::vector<std::string> keys) {
    keys.insert(keys.end(), {"target", "radius", "azimuth", "elevation"});
    table.allowOnly(keys);
    Pose pose;
    table.read("target", pose.target);
    table.read("radius", pose.radius);
    table.read("azimuth", pose.azimuth);
    table.read("elevation", pose.elevation);
    return pose;
}

ViewSettings readView(const TableReader& table) {
    ViewSettings view{.pose = readPose(table, {"speed",        "steps_per_frame", "draw",        "color",
                                               "orthographic", "follow",          "adapt_count", "turntable",
                                               "theme",        "color_map",       "glow",        "show",
                                               "trails",       "trail_length",    "field_lines", "field_line_count",
                                               "arrows",       "slice",           "slice_axis",  "slice_at"})};
    table.read("speed", view.speed);
    table.read("steps_per_frame", 0, stepsPerFrameLimit, view.stepsPerFrame);
    table.read("draw", drawModeNames, view.draw);
    table.read("color", colorByNames, view.color);
    table.read("orthographic", view.orthographic);
    table.read("follow", view.follow);
    table.read("adapt_count", view.adaptCount);
    table.read("turntable", view.turntable);
    table.read("theme", themeNames, view.theme);
    table.read("color_map", colorMapNames, view.colorMap);
    table.read("glow", view.glow);
    if (table.find("show") != nullptr) {
        const std::vector shown = table.choices<Annotation>("show", annotationNames, 0, annotationNames.size());
        view.show = {shown.begin(), shown.end()};
    }
    table.read("trails", 0, trailLimit, view.trails);
    table.read("trail_length", view.trailLength);
    table.read("field_lines", fieldLineNames, view.fieldLines);
    table.read("field_line_count", 1, fieldLineLimit, view.fieldLineCount);
    table.read("arrows", view.arrows);
    table.read("slice", sliceNames, view.slice);
    table.read("slice_axis", axisNames, view.sliceAxis);
    table.read("slice_at", view.sliceAt);
    return view;
}

VideoSettings readVideo(const TableReader& table) {
    table.allowOnly({"width", "height", "fps", "seconds", "start"});
    VideoSettings video;
    table.read("width", smallestSide, sideLimit, video.width);
    table.read("height", smallestSide, sideLimit, video.height);
    table.read("fps", 1, fpsLimit, video.fps);
    table.read("seconds", video.seconds);
    table.read("start", video.start);
    return video;
}

Keyframe readKeyframe(const TableReader& table) {
    Keyframe keyframe{.pose = readPose(table, {"at", "parameters", "caption"})};
    keyframe.at = entryOf(table.require("at"), table.pathOf("at"));
    table.read("caption", keyframe.caption);
    if (const toml::node* node = table.find("parameters")) {
        const TableReader values(*node, table.pathOf("parameters"));
        for (const auto& [name, value] : values.table())
            keyframe.parameters[std::string(name.str())] = entryOf(value, values.pathOf(name.str()));
    }
    return keyframe;
}

}  // namespace

void readPresentation(const TableReader& top, Scene& scene) {
    if (const toml::node* node = top.find("view")) scene.view = readView({*node, "view"});
    if (const toml::node* node = top.find("video")) scene.video = readVideo({*node, "video"});
    for (const TableReader& table : top.list("camera", savedViewLimit)) {
        SavedView& view = scene.cameras.emplace_back("", readPose(table, {"name"}));
        table.require("name");
        table.read("name", view.name);
    }
    for (const TableReader& table : top.list("keyframe", keyframeLimit)) scene.keyframes.push_back(readKeyframe(table));
}

}  // namespace larmor
