"""What joins each wheel to the body: its kinematics, its springs and dampers, and their solve."""
