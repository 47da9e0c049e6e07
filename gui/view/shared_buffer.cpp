#include "view/shared_buffer.h"

#include "support/error.h"

namespace larmor {

SharedBuffer::SharedBuffer(Backend& backend, std::size_t bytes) {
    try {
        if (qEnvironmentVariableIsSet("LARMOR_NO_INTEROP")) throw Error("LARMOR_NO_INTEROP is set");
        // A small trial first: OpenGL may be on another card, with no room for the real size.
        share(backend, 256);
        share(backend, bytes);
    } catch (const Error& error) {
        memory_.reset();
        openGl_.reset();
        whyCopying_ = error.what();
        if (backend.isCuda()) {
            whyCopying_ +=
                std::string("; the window is drawn by ") + reinterpret_cast<const char*>(gl().glGetString(GL_RENDERER));
        }
        memory_ = backend.allocate(bytes);
    }
}

void SharedBuffer::share(Backend& backend, std::size_t bytes) {
    memory_.reset();
    openGl_.emplace();
    gl().glBindBuffer(GL_ARRAY_BUFFER, openGl_->name());
    gl().glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(bytes), nullptr, GL_DYNAMIC_COPY);
    gl().glBindBuffer(GL_ARRAY_BUFFER, 0);
    gl().glFinish();  // so that buffers deleted before this one have really gone
    checkGl("allocate a buffer");
    memory_ = backend.borrow(openGl_->name());
    memory_->data();
}

}  // namespace larmor
