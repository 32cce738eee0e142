"""The gates inside an agent's tool loop: one decision core, and an adapter for each client."""
