// The keys that say how a scene is shown and filmed.
#include "scene/keys.h"

namespace larmor {
namespace {

std::vector<Key> poseKeys(Pose& pose) {
    return {{"target", entries(pose.target), "The point that the camera looks at", "m"},
            {"radius", entries(pose.radius), "Of the sphere that fills the view", "m"},
            {"azimuth", entries(pose.azimuth), "The camera's angle about z", "deg"},
            {"elevation", entries(pose.elevation), "Its angle above the xy plane", "deg"}};
}

Key annotationsKey(std::set<Annotation>& shown) {
    const auto get = [&] {
        std::vector<std::size_t> chosen;
        chosen.reserve(shown.size());
        for (const Annotation what : shown) chosen.push_back(std::size_t(what));
        return chosen;
    };
    const auto set = [&](const std::vector<std::size_t>& chosen) {
        shown.clear();
        for (const std::size_t what : chosen) shown.insert(Annotation(what));
    };
    return {.name = "show",
            .value = Words{get, set},
            .help = "What is written over the picture",
            .choices = annotationNames,
            .limit = std::ssize(annotationNames)};
}

/// The source and the fate, and then the observables.
Key colorKey(ViewSettings& view) {
    std::vector<std::string> choices = observableNames();
    choices.insert(choices.begin(), {"source", "fate"});
    const auto get = [&] {
        return std::vector{view.colored() ? 2 + std::size_t(view.observed) : std::size_t(view.color == ColorBy::Fate)};
    };
    const auto set = [&, get](const std::vector<std::size_t>& chosen) {
        if (chosen != get()) view.colorRange = {};
        view.observed = chosen[0] < 2 ? Observable::Energy : Observable(chosen[0] - 2);
        view.color = chosen[0] < 2                         ? (chosen[0] == 0 ? ColorBy::Source : ColorBy::Fate)
                     : view.observed == Observable::Energy ? ColorBy::Energy
                     : view.observed == Observable::Speed  ? ColorBy::Speed
                                                           : ColorBy::Observed;
    };
    return {.name = "color",
            .value = Words{get, set},
            .help = "What a particle's colour shows. By fate, those that have ended show too",
            .choices = choices,
            .limit = 1,
            .alwaysWritten = true};
}

}  // namespace

KeyTable keysOf(ViewSettings& view) {
    KeyTable table{{{.name = "speed",
                     .value = entries(view.speed),
                     .help = "The simulated time that passes in a second, or auto",
                     .unit = "s",
                     .alwaysWritten = true,
                     .replaces = "steps_per_frame"},
                    {.name = "steps_per_frame",
                     .value = &view.stepsPerFrame,
                     .help = "If not 0, replaces the speed",
                     .limit = stepsPerFrameLimit},
                    choiceKey({.name = "draw",
                               .help = "Points show single particles, and density any number",
                               .choices = drawModeNames,
                               .alwaysWritten = true},
                              view.draw),
                    colorKey(view),
                    {"color_range", entries(view.colorRange),
                     "The two ends of the colour bar; if empty, they follow the particles"},
                    {"orthographic", &view.orthographic, "No perspective"},
                    {"follow", &view.follow, "The camera follows the cloud"},
                    {"adapt_count", &view.adaptCount, "The window scales the counts to suit the machine"}}};
    return table.add(poseKeys(view.pose))
        .add({{"turntable", entries(view.turntable), "The angle that the camera turns about z in a second", "deg"},
              choiceKey({.name = "theme", .help = "The picture's background", .choices = themeNames}, view.theme),
              choiceKey({.name = "color_map",
                         .help = "The colour map. Each can be read by lightness alone",
                         .choices = colorMapNames},
                        view.colorMap),
              {"glow", &view.glow, "Bright parts shed light round them"},
              annotationsKey(view.show),
              {.name = "trails",
               .value = &view.trails,
               .help = "How many particles draw their paths",
               .limit = trailLimit},
              {"trail_length", entries(view.trailLength), "The seconds of playback that a trail lasts"},
              choiceKey({.name = "field_lines", .help = "The field whose lines are drawn", .choices = fieldLineNames},
                        view.fieldLines),
              {.name = "field_line_count",
               .value = &view.fieldLineCount,
               .help = "About how many lines to start. Fit (F) starts them anew round the view",
               .least = 1,
               .limit = fieldLineLimit},
              {"equipotentials", &view.equipotentials, "Those of the electrodes are drawn, in the plane of the slice"},
              {"arrows", &view.arrows, "Arrows show the field's direction"},
              choiceKey({.name = "slice",
                         .help = "The strength, or the component, that is painted on a plane",
                         .choices = sliceNames},
                        view.slice),
              choiceKey({.name = "slice_axis", .help = "The axis that the plane cuts", .choices = axisNames},
                        view.sliceAxis),
              {"slice_at", entries(view.sliceAt), "Where the slice cuts its axis", "m"},
              choiceKey({.name = "cut",
                         .help = "Takes away the solids and the cloud on the near side of a plane across this axis",
                         .choices = cutNames},
                        view.cut),
              {"cut_at", entries(view.cutAt), "Where that plane cuts its axis", "m"},
              {"rz", &view.rz, "Shows everything at its distance from the z axis, and its height"},
              {"aspect", entries(view.aspect),
               "The subject's width over its height. A narrow picture still holds it all"},
              {"opacity", entries(view.opacity),
               "Of the cloud, from 0 to 1. A faint one leaves the picture to the bold orbits"}});
}

KeyTable keysOf(VideoSettings& video) {
    return {{{.name = "width", .value = &video.width, .help = "In pixels", .least = smallestSide, .limit = sideLimit},
             {.name = "height", .value = &video.height, .help = "In pixels", .least = smallestSide, .limit = sideLimit},
             {.name = "fps", .value = &video.fps, .help = "Frames a second", .least = 1, .limit = fpsLimit},
             {"seconds", entries(video.seconds), "The clip's length"},
             {"start", entries(video.start), "The simulated time of the first frame", "s"},
             {"picture_at", entries(video.pictureAt),
              "The simulated time of a single picture; if empty, the start or else the run's end", "s"}}};
}

KeyTable keysOf(SavedView& camera) {
    return KeyTable{{{.name = "name", .value = &camera.name, .help = "In the Look tab", .required = true},
                     {"caption", &camera.caption, "Shown when a presentation comes to this view"}}}
        .add(poseKeys(camera.pose));
}

KeyTable scene::keysOf(Note& note) {
    return {{{"text", &note.text, "v_E and v_{drift} have subscripts, x^2 a superscript, and \\omega is ω"},
             {"at", entries(note.at), "Where it stands. It may depend on t", "m"},
             {"vector", entries(note.vector), "The direction of its arrow"},
             choiceKey({.name = "of", .help = "A field whose direction there is its arrow", .choices = notedFieldNames},
                       note.of),
             {"full", entries(note.full), "The size at which the arrow has its full length; if empty, it always has"},
             {"over", entries(note.over), "Two times, between which the path of its place is drawn", "s"},
             {"source", entries(note.source), "The number of a source whose colour it takes"},
             {"follows", &note.follows, "Its place counts from the camera's target, so it stays in view"},
             {"visible", &note.visible, "Whether it is drawn"}}};
}

KeyTable keysOf(Keyframe& keyframe) {
    const auto valueOf = [](Entry& value) {
        return Section{[&] {
                           return KeyTable{{{.name = "value",
                                             .value = entries(value),
                                             .help = "The parameter's, at that time",
                                             .required = true}},
                                           "value"};
                       },
                       [] { return KeyTable(); }};
    };
    const auto list = [&, valueOf] {
        std::vector<std::pair<std::string, Section>> all;
        all.reserve(keyframe.parameters.size());
        for (auto& [name, value] : keyframe.parameters) all.emplace_back(name, valueOf(value));
        return all;
    };
    const Sections values{list, [&, valueOf](const Entry& name) { return valueOf(keyframe.parameters[name.text]); },
                          true};
    KeyTable table{{{.name = "at", .value = entries(keyframe.at), .help = "Seconds into the clip", .required = true},
                    {"caption", &keyframe.caption, "Shown until the next keyframe"}}};
    return table.add(poseKeys(keyframe.pose)).add({{"parameters", values, "Their values at that moment"}});
}

}  // namespace larmor
