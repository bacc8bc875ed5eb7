// ThreadSanitizer cannot see the lock of Qt's event queue. The linker wraps QMetaObject::invokeMethod() with this
// code, which annotates only the happens-before edge from posting a queued call to executing it.
#include <QObject>

#include <sanitizer/tsan_interface.h>

namespace {

using Slot = QtPrivate::QSlotObjectBase;

class AnnotatedSlot : public Slot {
public:
    explicit AnnotatedSlot(Slot* slot) : Slot(dispatchOperation), m_slot(slot) {}

private:
    static void dispatchOperation(int operation, Slot* slot, QObject* receiver, void** arguments, bool* /*equal*/)
    {
        auto* self = static_cast<AnnotatedSlot*>(slot);
        __tsan_acquire(self);
        if (operation == Call) {
            self->m_slot->call(receiver, arguments);
        } else if (operation == Destroy) {
            delete self;
        }
    }

    QtPrivate::SlotObjUniquePtr m_slot;
};

} // namespace

using Invoke = bool(QObject*, Slot*, Qt::ConnectionType, qsizetype, const void* const*, const char* const*,
                    const QtPrivate::QMetaTypeInterface* const*);
Invoke invokeOriginal asm("__real_" RUNDIFF_INVOKE);
Invoke invokeAnnotated asm("__wrap_" RUNDIFF_INVOKE);

bool invokeAnnotated(QObject* object, Slot* slot, Qt::ConnectionType type, qsizetype count, const void* const* values,
                     const char* const* names, const QtPrivate::QMetaTypeInterface* const* types)
{
    auto* annotatedSlot = new AnnotatedSlot(slot);
    __tsan_release(annotatedSlot);
    return invokeOriginal(object, annotatedSlot, type, count, values, names, types);
}
