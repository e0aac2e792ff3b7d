"""Draw the pictures in this folder again: python docs/images/make.py"""

from pathlib import Path

import certify

HERE = Path(__file__).parent

certify.check(HERE.parent.parent / "examples" / "plane.csv", "0,1").plot(HERE / "plane.png")
certify.check(HERE.parent.parent / "examples" / "three-lines.csv", "0-2").plot(HERE / "three-lines.png")
certify.geometry(certify.catalog("icosahedron")).plot(HERE / "icosahedron.png", "geometry")
certify.cluster(certify.catalog("union", 6, 2, 3, 6)).plot(HERE / "clusters.png")
