#pragma once

#include <stdexcept>
#include <string>

namespace larmor {

/// Where a value came from. Any part may be empty: a panel or a flag has no line.
struct Place {
    std::string file;
    int line = 0;
    int column = 0;  ///< of the value's first character, from 1
    std::string key;
};

/// A failure, described in a sentence for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The user's input is wrong. Reads "FILE, line L, column C: KEY: cause".
class InputError : public Error {
public:
    InputError(Place place, std::string cause);
    explicit InputError(std::string cause);

    const Place& place() const { return place_; }
    const std::string& cause() const { return cause_; }

private:
    Place place_;
    std::string cause_;
};

/// A sentence for the user, whatever was thrown.
const char* causeOf(const std::exception& error);

}  // namespace larmor
