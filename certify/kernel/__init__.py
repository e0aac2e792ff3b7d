"""The kernel replays certificates. It is the only place where a verdict is made, and it imports only `exact`.

    proof, _ = certificate.replay(certificate.parse(text))   # raises Rejected unless every claim is proved

A `Proof` (proof.py) is one question about one exact `Dictionary` (dictionary.py).

    proof.accept(step)      check one step of evidence by the rule that it names, and keep what it proves
    proof.value(name)       the best proved bounds on a number, such as "inradius"
    proof.standing(name)    what follows for a condition, such as "prc": its verdict, and whether it is a tie
    proof.fact(kind)        an object that a rule has proved, such as the list of dual points

`accept` is the one gate, for search and for replay alike. A rule is a function whose docstring gives its number and
its lemma. It reads its step through a `Node` (node.py), and either raises Rejected or returns findings.
conditions.py says what each condition compares and implies, and claims.py compares a certificate's claims with that.

    question           package      rules   format                          argument, in proofs/soundness/
    check, geometry    partition/   C       docs/certificate.md             rules.md
    sparsity           sparsity/    S       docs/certificate-sparsity.md    sparsity.md
    pursue             pursuit/     P       docs/certificate-pursue.md      pursuit.md
    cluster            cluster/     L       docs/certificate-cluster.md     cluster.md
    three, noisy       noise/       N       docs/certificate-noise.md       noise.md
    family             family/      F       docs/certificate-family.md      family.md
    symmetric atoms    symmetry/    C, S    the pages of those questions    symmetry.md
    complex atoms      complex/     Z       docs/certificate-complex.md     complex.md
    any, widened       tolerance/   T       docs/certificate-tolerance.md   tolerance.md

A certificate loads only its question's package, and of the rules of `check` only the modules that its steps name.
"""
