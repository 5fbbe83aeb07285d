"""Reports that are uploaded or posted. Each is made only from what has passed the gate."""
