# Access to a numpy array. Cython's typed memoryviews would add seconds to the build.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyObject_GetBuffer
from libc.string cimport memset

cdef inline void* open_pixels(object array, Py_buffer* buffer, int item_bytes) except? NULL:
    # Clear a 2D array, and return its first item. The caller must release the buffer.
    PyObject_GetBuffer(array, buffer, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    if buffer.ndim != 2 or buffer.itemsize != item_bytes:
        raise TypeError("the pixels are an array of the wrong kind")
    return memset(buffer.buf, 0, buffer.len)
