"""Running the jobs of a study in worker processes, with the results of a serial run."""
