from cpython.object cimport PyObject_GenericSetAttr, PyTypeObject

cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject *kind, Py_ssize_t items)

cdef inline blank(type kind):
    return PyType_GenericAlloc(<PyTypeObject *>kind, 0)

cdef inline int fill(value, name, field) except -1:
    return PyObject_GenericSetAttr(value, name, field)
