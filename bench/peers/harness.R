# Times peers and reports to the Go harness, as harness.py does. See ../README.md.

processor <- Sys.getenv("BENCH_CLOCK") == "processor"
budget <- as.numeric(Sys.getenv("BENCH_BUDGET", "0.3"))
started <- as.numeric(Sys.getenv("BENCH_STARTED", as.numeric(Sys.time())))
measuring <- 0

wall <- function() as.numeric(Sys.time()) - started
now <- function() if (processor) sum(proc.time()[c("user.self", "sys.self")]) else wall()

# Reports the best time of job, for one of its units, and the named figures that quality finds in its result.
measure <- function(peer, job, quality = function(result) c(), units = 1) {
  began <- now()
  deadline <- wall() + budget
  times <- c()
  while (length(times) == 0 || wall() < deadline) {
    start <- now()
    result <- job()
    times <- c(times, (now() - start) / units)
  }
  # R counts processor time in milliseconds, so a quicker job gets its mean.
  seconds <- if (processor && min(times) * units < 0.01) mean(times) else min(times)
  figures <- quality(result)
  cat(sprintf(
    '{"peer": "%s", "seconds": %.9f, "first": %.9f, "before": %.9f, "quality": {%s}}\n',
    peer, seconds, times[1], began - measuring,
    paste(sprintf('"%s": %.9g', names(figures), as.numeric(figures)), collapse = ", ")
  ))
  measuring <<- measuring + now() - began
  invisible(result)
}

# Calls the function that the command line names, with its name=value arguments.
main <- function() {
  arguments <- commandArgs(trailingOnly = TRUE)
  settings <- lapply(sub("^[^=]*=", "", arguments[-1]), type.convert, as.is = TRUE)
  names(settings) <- sub("=.*", "", arguments[-1])
  if (!"n" %in% names(formals(arguments[1]))) settings$n <- NULL # it reads its size from its files
  invisible(do.call(arguments[1], settings))
}
