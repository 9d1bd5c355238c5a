"""What a run needs of the machine: memory, threads, progress reports, executors and checkpoints."""

from hashlife.runtime import threads as threads  # It gives the store its default number of threads.
