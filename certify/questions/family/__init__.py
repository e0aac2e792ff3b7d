"""The question `family`: where in the range of one parameter each verdict holds."""
