# `make` builds the library and its examples. `make checkers` builds only what a dictionary's proof needs.
COQC = coqc

# These files are small, so they build faster with a smaller heap than Coq's default, seldom collected.
export OCAMLRUNPARAM = s=8M,o=2000,h=32M,a=0

.PHONY: all checkers angles clean
all: Examples.vo Checkers/Angles.vo
checkers: Checkers/Entries.vo
angles: Checkers/Angles.vo

%.vo: %.v
	$(COQC) -q -noglob -Q . Certify $<

Theory/Vectors.vo: Definitions.vo
Theory/Linear.vo: Theory/Vectors.vo
Theory/Geometry.vo: Theory/Linear.vo
Theory/Recovery.vo: Theory/Geometry.vo
Theory/Ladder.vo: Theory/Recovery.vo
Theory/Enclosure.vo: Theory/Ladder.vo
Checkers/Numbers.vo: Theory/Vectors.vo
Checkers/Atoms.vo: Theory/Enclosure.vo Checkers/Numbers.vo
Checkers/Witnesses.vo: Checkers/Atoms.vo
Checkers/Polytope.vo: Checkers/Witnesses.vo
Checkers/Entries.vo: Checkers/Polytope.vo
Checkers/Angles.vo: Checkers/Entries.vo
Examples.vo: Checkers/Entries.vo

clean:
	rm -f *.vo *.vo[ks] .*.aux .*.cache */*.vo */*.vo[ks] */.*.aux
