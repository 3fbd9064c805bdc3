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

delong <- function(n) {
  curve <- drawn(n)
  measure("pROC", function() ci.auc(curve()), function(ci) c(auc = ci[2]))
}

bootstrap <- function(n) {
  curve <- drawn(n)
  measure("pROC", function() ci.auc(curve(), method = "bootstrap", boot.n = 2000), function(ci) c(width = ci[[3]] - ci[[1]]))
}

paired <- function(n) {
  first <- drawn(n)
  second <- drawn(n)
  measure("pROC", function() roc.test(first(), second(), method = "delong", paired = TRUE))
}

main()
