source(file.path(Sys.getenv("BENCH_PEERS"), "harness.R"))

# Fits of 10 hidden units at a fixed decay. nnet's decay d is ours of 2d.
network <- function(n, fits) {
  set.seed(1)
  y <- rep(0:1, each = n / 2)
  sets <- replicate(fits, rbind(matrix(rnorm(2.5 * n), n / 2), 2 * (matrix(rnorm(2.5 * n), n / 2) + 5^-0.5)), simplify = FALSE)
  fit <- function(x) nnet::nnet(scale(x), y, size = 10, entropy = TRUE, decay = 0.1, maxit = 1000, reltol = 1e-7, trace = FALSE)
  measure("nnet", function() lapply(sets, fit), units = fits)
}

restarts <- function(n) {
  rows <- as.matrix(read.csv("train.csv"))
  fit <- function(run) nnet::nnet(scale(rows[, 1:2]), rows[, 3], size = 2, entropy = TRUE, trace = FALSE)
  measure("nnet", function() lapply(1:20, fit))
}

main()
