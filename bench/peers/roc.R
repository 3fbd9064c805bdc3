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

partial <- function(n) {
  curve <- drawn(n)
  measure("pROC", function() auc(curve(), partial.auc = c(1, 0.9)))
}

cutoff <- function(n) {
  curve <- drawn(n)
  measure("pROC", function() coords(curve(), 0.9, "specificity", c("threshold", "sensitivity", "ppv", "npv")))
}

table <- function(n) {
  curves <- replicate(n, drawn(200)(), simplify = FALSE)
  row <- function(curve) c(ci.auc(curve), coords(curve, 0.9, "specificity"), coords(curve, 0.9, "sensitivity"))
  measure("pROC", function() do.call(rbind, lapply(curves, row)))
}

power <- function() {
  variances <- list(A1 = 1.47, B1 = 1, A2 = 1.19, B2 = 1, rn = 0.5, ra = 0.5, delta = 0.05)
  measure("pROC", function() power.roc.test(parslist = variances, ncases = 200, ncontrols = 200))
}

size <- function() measure("pROC", function() power.roc.test(auc = 0.8, power = 0.9, kappa = 2))

# The binormal model is a probit model of ordered categories, with a scale for the positives.
binormal <- function(counts) {
  cells <- data.frame(rating = ordered(seq_len(nrow(counts))), truth = rep(0:1, each = nrow(counts)), count = c(counts))
  fit <- ordinal::clm(rating ~ truth, scale = ~truth, weights = count, data = cells, link = "probit")
  c(a = unname(fit$beta / exp(fit$zeta)))
}

ratings <- function(n) {
  loadNamespace("ordinal")
  truth <- rep(0:1, each = n / 2)
  rating <- pmin(pmax(floor(rnorm(n, truth)), -2), 2)
  measure("ordinal", function() binormal(matrix(tabulate(rating + 3 + 5 * truth, 10), 5)))
}

points <- function() {
  loadNamespace("ordinal")
  measure("ordinal", function() binormal(cbind(c(100, 60, 30, 10), c(10, 15, 25, 50))), identity)
}

main()
