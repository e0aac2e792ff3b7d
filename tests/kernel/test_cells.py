"""Signed atoms as codes."""

from certify.kernel.cells import sign_vectors


def test_each_vector_of_signs_occurs_once_up_to_sign():
    assert sign_vectors(3).tolist() == [[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]]
