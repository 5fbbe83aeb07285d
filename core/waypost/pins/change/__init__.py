"""What has changed in a pin's code since it was verified."""
