"""The hooks, the registry, and the guard around installed plugins."""
