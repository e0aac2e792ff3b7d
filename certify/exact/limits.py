"""Every stated limit on input. Anything past one is refused with an InputError."""

MAX_ENTRY_CHARACTERS = 1_000_000
MAX_DIGITS = 100_000  # In one written integer or decimal.
MAX_EXPONENT = 100_000  # In absolute value, after `e` or `**`.
MAX_NESTING = 50  # Brackets, signs and powers inside one another.
MAX_BITS = 2**20  # Of any numerator or denominator met while an entry is evaluated.
MAX_TOTAL_BITS = 2**30  # Of all the entries that are read together. Only long ones count again when repeated.
LONG_BITS = 2**12  # Past this a number can be far longer than its text, like 1e99999.
BITS_A_CHARACTER = 8  # What a long entry may hold without counting as swollen.
MAX_SWELLING = 2**21  # Bits beyond that, in all the entries: a short file cannot ask for vast work.
MAX_DEGREE = 128  # Of the number field that holds all the entries.
MAX_WORKING_DEGREE = 256  # Of the polynomial that decides whether a root already lies in that field.
