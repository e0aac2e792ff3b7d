"""Child processes, workers and progress: how work is run, never what it concludes."""
