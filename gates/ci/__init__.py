"""From a CI system's event to the change that the gates judge."""
