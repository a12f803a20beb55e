"""Engine, clutch, gearbox, differentials, brakes and driver assists."""
