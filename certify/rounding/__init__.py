"""Which exact dictionary rounded numbers stand for. Nothing here is trusted."""
