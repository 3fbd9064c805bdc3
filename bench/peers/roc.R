# ROC intervals and tests.
source(file.path(Sys.getenv("BENCH_PEERS"), "harness.R"))
suppressMessages(library(pROC))
set.seed(1)

# Draws scores, and returns a function that makes their curve.
drawn <- function(n) {
  truth <- rep(0:1, each = n / 2)
  score <- rnorm(n, truth)
  function() roc(truth, score, direction = "<", quiet = TRUE)
}

paired <- function(n) {
  first <- drawn(n)
  second <- drawn(n)
  measure("pROC", function() {
    curves <- list(first(), second())
    list(lapply(curves, ci.auc), roc.test(curves[[1]], curves[[2]], method = "delong", paired = TRUE))
  })
}

main()
