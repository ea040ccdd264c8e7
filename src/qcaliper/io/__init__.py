"""Files: states, certificates, and the versioned archive that saving uses."""
