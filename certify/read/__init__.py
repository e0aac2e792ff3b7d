"""Files and arrays, as people really have them, turned into the texts of exact entries."""

from certify.read.classes import class_called
from certify.read.labels import load_labels
from certify.read.layout import Layout
from certify.read.matrix import load
from certify.read.selection import indices
from certify.read.source import Source

__all__ = ["Layout", "Source", "class_called", "indices", "load", "load_labels"]
