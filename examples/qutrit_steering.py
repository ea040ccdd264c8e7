"""A qutrit steering experiment: find what to measure, plan the shots, and test the counts."""

import qcaliper as qc

expected = qc.isotropic_state(3, 0.8)
found = qc.steerability(expected, settings=2)
print(f"The state is {found.verdict}, with up to {found.white_noise:.0%} more white noise.")

# Alice measures in the bases found. Bob's are unbiased, so that he sees all of his state.
bob = qc.mub_bases(3)
bases = {f"a{x}": basis for x, basis in enumerate(found.bases)}
bases |= {f"b{y}": basis for y, basis in enumerate(bob)}
experiment = {"bases": bases, "settings": [(f"a{x}", f"b{y}") for x in range(2) for y in range(4)]}
shots = qc.shots_for_steering(expected, significance=1e-6, **experiment)
print(f"{shots:,} shots for each of 8 settings should reach p = 1e-6.")

# In the lab: counts = qc.read_counts("counts.csv", bases=bases).
counts = qc.simulate_counts(expected, shots, seed=0, **experiment)
print(f"The experiment gives p = {qc.steering_from_counts(counts).p_value:.1e}.")
