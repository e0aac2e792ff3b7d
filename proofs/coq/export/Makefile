# `make` has Coq check that the claim in Statement.v is true, and that its proof assumes nothing of its own.
COQC = coqc
COMPILE = $(COQC) -q -noglob -Q . ""

.PHONY: afresh check library clean

# A compiled file that came with the folder may have been made from another statement. `make check` reuses them.
afresh:
	@$(MAKE) -s clean
	@$(MAKE) -s -j2 check

# Audit.v prints every assumption. Those of Coq's standard library are the ones without a dot in their names.
check: Proof.vo
	$(COMPILE) Audit.v > assumptions.txt
	@grep -q '^Axioms:' assumptions.txt
	@if grep '^[^ ]*\.' assumptions.txt; then echo "REFUSED: the proof assumes the above."; exit 1; fi
	@echo "Coq has checked the claim in Statement.v. The standard axioms that it used are in assumptions.txt."

%.vo: %.v
	$(COMPILE) $<

Statement.vo: Certify/Definitions.vo
Evidence.vo: Certify/Checkers/Entries.vo
Proof.vo: Statement.vo Evidence.vo

Certify/Definitions.vo Certify/Checkers/Entries.vo: library ;
library:
	@$(MAKE) -s -C Certify COQC="$(COQC)" checkers $$(grep -q Angles Proof.v && echo angles)

clean:
	$(MAKE) -C Certify clean
	rm -f *.vo *.vo[ks] .*.aux .*.cache assumptions.txt
