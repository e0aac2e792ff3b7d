"""`python -m certify` is the command line."""

from certify.cli import main

if __name__ == "__main__":
    main()
