"""The maths and the file reading of SVM Lab. Nothing here knows about pages or charts."""

from svm_core.errors import InputError

__all__ = ["InputError"]
