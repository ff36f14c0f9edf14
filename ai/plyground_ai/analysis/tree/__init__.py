"""The textbook search's tree, recorded and drawn so that a learner can follow it."""
