"""Pictures of results. Positions are drawn in floating point; every verdict and value written on them is proved.

Only the modules of this package import matplotlib, and none is loaded until a picture is asked for.
"""

from certify.report.pictures.request import NAMES, check_request, draw, file_format

__all__ = ["NAMES", "check_request", "draw", "file_format"]
