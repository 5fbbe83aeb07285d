"""Each thing that a user can do, as one function. Adapters call nothing else."""
