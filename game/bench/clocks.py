"""The clocks that time short stretches of work.

Windows advances its CPU clocks in steps of 15.6 ms, so there they are the time that has passed.
"""

import sys
import time

COUNTS_CPU = sys.platform != "win32"
process_time = time.process_time if COUNTS_CPU else time.perf_counter
thread_time = time.thread_time if COUNTS_CPU else time.perf_counter
