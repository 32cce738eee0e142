"""Each entry point's `Change`, and the policy that judges it."""
