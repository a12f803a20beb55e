"""Bullet's bodies, batched rays, and the triangles that wheels and skid points touch."""
