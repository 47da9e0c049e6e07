#include "lab/studies.h"

#include "support/text.h"

namespace larmor::lab {

std::vector<std::string> studyNames() {
    std::vector<std::string> names;
    for (const Study* study : allStudies()) names.push_back(study->name);
    return names;
}

const Study& studyNamed(const std::string& name) {
    for (const Study* study : allStudies()) {
        if (equalIgnoringCase(study->name, name)) return *study;
    }
    throw InputError("there is no study named '" + name + "'; choose " + listAlternatives(studyNames()));
}

}  // namespace larmor::lab
