#pragma once

#include <dlfcn.h>

#include <string>

#include "support/error.h"

namespace larmor {

/// A function of a library that was opened at run time, so that the program starts on a machine without it.
template <class Function>
Function functionIn(void* library, const char* name) {
    void* symbol = dlsym(library, name);
    if (symbol == nullptr) throw Error(std::string("the installed CUDA libraries lack ") + name);
    return reinterpret_cast<Function>(symbol);
}

/// For a class whose member `library` is open.
#define LARMOR_FIND(name) functionIn<decltype(&(name))>(library, #name)

}  // namespace larmor
