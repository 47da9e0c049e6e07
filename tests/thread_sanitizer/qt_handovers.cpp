// ThreadSanitizer cannot see the locks inside the system's Qt. The linker sends our calls that hand work between
// threads through here, where a mutex that it can see marks the same order. The names are those of Qt 6.4.
#include <QCoreApplication>
#include <QThread>
#include <mutex>

namespace {

std::recursive_mutex handover;

void meet() {
    const std::scoped_lock lock(handover);
}

/// A sender holds it until its event is queued.
std::unique_lock<std::recursive_mutex> holdIfWorker() {
    return QThread::currentThread() == qApp->thread() ? std::unique_lock<std::recursive_mutex>()
                                                      : std::unique_lock(handover);
}

const bool registered = QInternal::registerCallback(QInternal::EventNotifyCallback, [](void** data) {
    if (static_cast<QEvent*>(data[1])->type() == QEvent::MetaCall) meet();
    return false;
});

}  // namespace

// NOLINTBEGIN: the linker's names
extern "C" {
#define LARMOR_WRAP(Result, symbol, ...) \
    Result __real_##symbol(__VA_ARGS__); \
    Result __wrap_##symbol(__VA_ARGS__)

LARMOR_WRAP(void, _ZN11QMetaObject8activateEP7QObjectPKS_iPPv, QObject* sender, const void* type, int signal,
            void** values) {
    const auto held = holdIfWorker();
    __real__ZN11QMetaObject8activateEP7QObjectPKS_iPPv(sender, type, signal, values);
}

LARMOR_WRAP(bool, _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv,
            QObject* receiver, void* call, int kind, void* result) {
    const auto held = holdIfWorker();
    return __real__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv(
        receiver, call, kind, result);
}

LARMOR_WRAP(void, _ZN7QThread5startENS_8PriorityE, QThread* thread, int priority) {
    QObject::connect(thread, &QThread::finished, meet);
    __real__ZN7QThread5startENS_8PriorityE(thread, priority);
}

LARMOR_WRAP(bool, _ZN7QThread4waitE14QDeadlineTimer, QThread* thread, QDeadlineTimer deadline) {
    const bool ended = __real__ZN7QThread4waitE14QDeadlineTimer(thread, deadline);
    meet();
    return ended;
}
}
// NOLINTEND
