"""Examples worked through by hand. Equations are numbered as in the paper.

Each maximum and each verdict is the certified one. The rows between are worked out again, exactly.
"""
