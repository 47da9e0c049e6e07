#pragma once

#include "lab/study.h"

namespace larmor::lab {

const Study& borisStudy();
const Study& indexingStudy();
const Study& columnSumStudy();
const Study& vectorAddStudy();
const Study& singleThreadStudy();
const Study& scenesStudy();
const Study& jobsStudy();

/// In the order that they are run and shown.
inline const std::vector<const Study*>& allStudies() {
    static const std::vector studies{&borisStudy(),        &indexingStudy(), &columnSumStudy(), &vectorAddStudy(),
                                     &singleThreadStudy(), &scenesStudy(),   &jobsStudy()};
    return studies;
}

std::vector<std::string> studyNames();

/// In any letter case. Throws an InputError if there is none.
const Study& studyNamed(const std::string& name);

}  // namespace larmor::lab
