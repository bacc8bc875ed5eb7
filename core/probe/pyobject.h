// An owning reference to a Python object, for a thread that holds the GIL.
//
// One build must work with every Python from 3.7 on, which no binding library supports. So this uses only functions of
// the stable ABI, and no macros that access an object's fields.
#pragma once

#define Py_LIMITED_API 0x03070000
#include <Python.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace rundiff::python {

/// Thrown while Python's error indicator is set.
struct PythonException {};

template <std::size_t Size>
struct StringLiteral {
    consteval StringLiteral(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }
    char text[Size];
};

/// Any call into Python may release the GIL.
class Object {
public:
    Object() = default;
    Object(const Object& other) : m_object(other.m_object) { Py_IncRef(m_object); }
    Object(Object&& other) noexcept : m_object(other.release()) {}
    Object& operator=(Object other) noexcept
    {
        std::swap(m_object, other.m_object);
        return *this;
    }
    ~Object()
    {
        if (m_object) {
            Py_DecRef(m_object);
        }
    }

    static Object fromNewReference(PyObject* result)
    {
        if (!result) {
            throw PythonException();
        }
        Object object;
        object.m_object = result;
        return object;
    }
    static Object fromBorrowedReference(PyObject* result)
    {
        Py_IncRef(result);
        return fromNewReference(result);
    }
    static Object getNone() { return fromBorrowedReference(Py_None); }

    PyObject* getPointer() const { return m_object; }
    PyObject* release() { return std::exchange(m_object, nullptr); }
    /// Identity, like `is`.
    bool operator==(const Object&) const = default;

    /// Also true for a default-constructed Object.
    bool isNone() const { return !m_object || m_object == Py_None; }
    bool isTrue() const { return checkResult(PyObject_IsTrue(m_object)); }
    bool equals(const Object& other) const
    {
        return checkResult(PyObject_RichCompareBool(m_object, other.m_object, Py_EQ));
    }
    std::int64_t toInteger() const { return checkResult(PyLong_AsLongLong(m_object)); }
    double toDouble() const { return checkResult(PyFloat_AsDouble(m_object)); }
    std::string toString() const
    {
        return fromNewReference(PyUnicode_AsEncodedString(m_object, "utf-8", "replace")).toBytes();
    }
    std::string toBytes() const
    {
        const Py_ssize_t size = checkResult(PyBytes_Size(m_object));
        return {PyBytes_AsString(m_object), static_cast<std::size_t>(size)};
    }
    Object makeWeakReference() const { return fromNewReference(PyWeakref_NewRef(m_object, nullptr)); }
    Object getType() const { return fromNewReference(PyObject_Type(m_object)); }

    /// For a sequence.
    std::int64_t size() const { return checkResult(PySequence_Size(m_object)); }
    Object operator[](std::int64_t index) const { return fromNewReference(PySequence_GetItem(m_object, index)); }

    template <StringLiteral Attribute>
    Object getAttribute() const
    {
        return fromNewReference(PyObject_GetAttr(m_object, getInternedString<Attribute>()));
    }
    template <StringLiteral Method, typename... Arguments>
    Object callMethod(const Arguments&... arguments) const
    {
        return fromNewReference(
            PyObject_CallMethodObjArgs(m_object, getInternedString<Method>(), arguments.getPointer()..., nullptr));
    }
    template <typename... Arguments>
    Object operator()(const Arguments&... arguments) const
    {
        return fromNewReference(PyObject_CallFunctionObjArgs(m_object, arguments.getPointer()..., nullptr));
    }

    /// For a dict. Returns a default-constructed Object if `Key` is missing.
    template <StringLiteral Key>
    Object findItem() const
    {
        PyObject* value = PyDict_GetItem(m_object, getInternedString<Key>());
        return value ? fromBorrowedReference(value) : Object();
    }
    template <StringLiteral Key>
    void setItem(const Object& value) const
    {
        checkResult(PyDict_SetItem(m_object, getInternedString<Key>(), value.m_object));
    }

    void setItem(const char* key, const Object& value) const
    {
        checkResult(PyDict_SetItemString(m_object, key, value.m_object));
    }

private:
    template <typename Number>
    static Number checkResult(Number result)
    {
        if (result == -1 && PyErr_Occurred()) {
            throw PythonException();
        }
        return result;
    }

    template <StringLiteral Text>
    static PyObject* getInternedString()
    {
        static PyObject* const text = fromNewReference(PyUnicode_InternFromString(Text.text)).release();
        return text;
    }

    PyObject* m_object = nullptr;
};

/// Call when catching PythonException: clears the exception if it is an `exceptionType`, and otherwise rethrows it.
inline void clearExceptionOrRethrow(PyObject* exceptionType)
{
    if (!PyErr_ExceptionMatches(exceptionType)) {
        throw PythonException();
    }
    PyErr_Clear();
}

} // namespace rundiff::python
