"""What users of Python hold: verdicts, values and the parts of results."""
