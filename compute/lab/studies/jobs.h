#pragma once

#include "lab/study.h"
#include "scene/scene.h"

namespace larmor::lab {

/// A scene that is run to its end in each precision. Its rows are one part of the study, which has its name.
struct WholeJob {
    std::string name;
    std::string title;
    std::string text;  ///< as it is shown
    std::function<Scene()> load;
    std::string file;  ///< a user's; empty if it is built in

    bool builtIn() const { return file.empty(); }
};

std::unique_ptr<Problem> makeJobsProblem(const Workbench& bench, const std::vector<WholeJob>& jobs);

/// The jobs study, with a user's scene in place of its own.
Study jobsStudyOf(const Scene& scene, const std::string& file);

}  // namespace larmor::lab
