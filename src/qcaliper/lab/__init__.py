"""From the counts of an experiment to answers with error bars."""
