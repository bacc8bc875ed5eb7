// Exposes C++ functions and values to Python.
#pragma once

#include "core/probe/pyobject.h"

#include <memory>
#include <optional>
#include <tuple>
#include <typeinfo>

namespace rundiff::python {

/// Wraps `value` in a capsule. None corresponds to a null pointer.
template <typename Payload>
Object makeCapsule(std::shared_ptr<Payload> value)
{
    using Pointer = std::shared_ptr<Payload>;
    auto storedPointer = std::make_unique<Pointer>(std::move(value));
    Object result = Object::fromNewReference(
        PyCapsule_New(storedPointer.get(), typeid(Payload).name(), [](PyObject* capsuleObject) {
            delete static_cast<Pointer*>(PyCapsule_GetPointer(capsuleObject, typeid(Payload).name()));
        }));
    std::ignore = storedPointer.release();
    return result;
}

template <typename Payload>
std::shared_ptr<Payload> getCapsulePayload(const Object& capsuleObject)
{
    if (capsuleObject.isNone()) {
        return nullptr;
    }
    const void* storedPointer = PyCapsule_GetPointer(capsuleObject.getPointer(), typeid(Payload).name());
    return storedPointer ? *static_cast<const std::shared_ptr<Payload>*>(storedPointer) : throw PythonException();
}

template <typename Type>
Type fromPython(const Object& object)
{
    if constexpr (std::is_same_v<Type, Object>) {
        return object;
    } else if constexpr (std::is_same_v<Type, bool>) {
        return object.isTrue();
    } else if constexpr (std::is_same_v<Type, double>) {
        return object.toDouble();
    } else if constexpr (std::is_same_v<Type, std::string>) {
        return object.toString();
    } else if constexpr (std::is_scalar_v<Type>) {
        return static_cast<Type>(object.toInteger());
    } else {
        return getCapsulePayload<typename Type::element_type>(object);
    }
}

template <typename Type>
Object toPython(const Type& value)
{
    if constexpr (std::is_same_v<Type, Object>) {
        return value;
    } else if constexpr (std::is_same_v<Type, bool>) {
        return Object::fromNewReference(PyBool_FromLong(value));
    } else if constexpr (std::is_same_v<Type, double>) {
        return Object::fromNewReference(PyFloat_FromDouble(value));
    } else if constexpr (std::is_same_v<Type, std::string>) {
        return Object::fromNewReference(PyUnicode_DecodeUTF8(value.data(), std::ssize(value), "replace"));
    } else if constexpr (std::is_integral_v<Type>) {
        return Object::fromNewReference(PyLong_FromLongLong(value));
    } else if constexpr (requires { value.has_value(); }) {
        return value ? toPython(*value) : Object::getNone();
    } else {
        return makeCapsule(value);
    }
}

/// Converts C++ exceptions to RuntimeError, so that the caller has to catch only PythonException.
template <typename Action>
auto translateExceptions(const Action& action)
{
    try {
        return action();
    } catch (const std::exception& error) {
        PyErr_SetObject(PyExc_RuntimeError, toPython(std::string(error.what())).getPointer());
        throw PythonException();
    }
}

/// `boundArgument`, unless it is null, is passed as the first argument.
template <typename Result, typename... Parameters>
Object invokeFunction(Result (*function)(Parameters...), PyObject* boundArgument, PyObject* arguments)
{
    Py_ssize_t nextIndex = boundArgument ? -1 : 0;
    [[maybe_unused]] const auto readNextArgument = [&] {
        return Object::fromBorrowedReference(nextIndex++ < 0 ? boundArgument
                                                             : PyTuple_GetItem(arguments, nextIndex - 1));
    };
    std::tuple<std::decay_t<Parameters>...> values{fromPython<std::decay_t<Parameters>>(readNextArgument())...};
    if constexpr (std::is_void_v<Result>) {
        std::apply(function, values);
        return Object::getNone();
    } else {
        return toPython(std::apply(function, values));
    }
}

template <auto Function>
Object makeCallable(const char* name, const Object& boundArgument = {})
{
    constexpr PyCFunction entryPoint = [](PyObject* selfObject, PyObject* arguments) -> PyObject* {
        try {
            return translateExceptions([&] { return invokeFunction(+Function, selfObject, arguments); }).release();
        } catch (const PythonException&) {
            return nullptr;
        }
    };
    static PyMethodDef definition{name, entryPoint, METH_VARARGS, nullptr};
    return Object::fromNewReference(PyCFunction_NewEx(&definition, boundArgument.getPointer(), nullptr));
}

} // namespace rundiff::python
