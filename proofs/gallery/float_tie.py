"""The PRC for two inliers in the plane z = 0, in doubles. The exact answer is a tie, so the PRC fails."""

from math import sqrt


def unit(x, y, z):
    length = sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length


a, b, outlier = unit(1, 0, 0), unit(0, 1, 0), unit(1, 0, 1)
inradius = sqrt((1 - abs(a[0] * b[0] + a[1] * b[1])) / 2)
coherence = sqrt(outlier[0] * outlier[0] + outlier[1] * outlier[1])
print(f"inradius {inradius}, subspace coherence {coherence}: PRC {'holds' if inradius > coherence else 'fails'}")
