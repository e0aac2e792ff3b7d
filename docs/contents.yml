# The site's navigation. A page that is missing here fails the build.
root: README
subtrees:
  - caption: Start here
    entries:
      - file: docs/tutorial
      - file: docs/glossary
      - file: docs/other-names
      - file: notebooks/README
        entries:
          - glob: notebooks/[0-9]*
          - glob: notebooks/solutions/*
  - caption: Commands
    entries:
      - file: docs/check
      - file: docs/geometry
      - file: docs/sparsity
      - file: docs/cluster
      - file: docs/pursue
      - file: docs/family
      - file: docs/hunt
      - file: docs/verify
      - file: docs/catalog
      - file: docs/options
  - caption: Jobs
    entries:
      - file: docs/rounded-data
      - file: docs/noise
      - file: docs/complex
      - file: docs/teaching
      - file: docs/exercises
      - file: docs/coq
  - caption: Reference
    entries:
      - file: docs/inputs
      - file: docs/precision
      - file: docs/statements
      - file: docs/python
      - file: docs/reference
      - file: docs/paper
      - file: docs/limits
      - file: docs/performance
      - file: CHANGELOG
  - caption: Examples and proofs
    entries:
      - file: proofs/README
        entries:
          - glob: proofs/gallery/*
          - glob: proofs/soundness/*
          - file: proofs/coq/README
  - caption: Certificate format
    entries:
      - file: docs/certificate
      - glob: docs/certificate-*
  - caption: Internals
    entries:
      - file: docs/trust
      - file: docs/soundness
      - file: docs/mutation-testing
      - file: CONTRIBUTING
