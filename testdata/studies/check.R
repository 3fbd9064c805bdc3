# Computes the key figures of each study in R, and checks that its expected.txt has them.
# It needs pROC, MASS and glmnet, and cadxlab on the path. Run it in this folder: Rscript check.R
suppressMessages(library(pROC))

study <- NULL
failures <- 0

# enter runs a study in a temporary copy, for the files that it saves, and makes that the working folder.
home <- getwd()
enter <- function(name) {
  file.copy(file.path(home, name), tempdir(), recursive = TRUE)
  setwd(file.path(tempdir(), name))
  stopifnot(system2("cadxlab", c("run", "study.go"), stdout = FALSE, stderr = FALSE) == 0)
  study <<- name
}

expect <- function(format, ...) {
  text <- do.call(sprintf, c(format, as.list(c(...))))
  found <- any(grepl(text, readLines("expected.txt"), fixed = TRUE))
  cat(if (found) "ok      " else "MISSING ", study, ": ", text, "\n", sep = "")
  failures <<- failures + !found
}

curve_of <- function(truth, score) roc(truth, score, direction = "<", quiet = TRUE)
auc_of <- function(truth, score) as.numeric(auc(curve_of(truth, score)))
wilson <- function(calls) c(mean(calls), prop.test(sum(calls), length(calls), correct = FALSE)$conf.int)

enter("validated-model")
masses <- merge(read.csv("features.csv"), read.csv2("clinical.csv", skip = 1), by.x = "patient", by.y = "Patient.ID")
masses$y <- as.integer(masses$pathology == "Malignant")
north <- masses[masses$hospital == "North", ]
south <- masses[masses$hospital == "South", ]
model <- glm(y ~ size + irregularity + age, binomial, north)
steps <- c(size = 1, irregularity = 0.1, age = 10)
for (feature in names(steps)) {
  ratios <- exp(steps[feature] * c(coef(model)[feature], confint.default(model)[feature, ]))
  expect("odds ratio %.3f (%.3f to %.3f)", ratios)
}
# The most specific threshold that reaches the sensitivity, and of equally specific ones the most sensitive.
cancers <- sort(fitted(model)[north$y == 1], decreasing = TRUE)
next_benign <- max(fitted(model)[north$y == 0 & fitted(model) < cancers[ceiling(0.9 * length(cancers))]])
cutoff <- min(cancers[cancers > next_benign])
expect("threshold %.4f", cutoff)
risk <- predict(model, south, type = "response")
curve <- curve_of(south$y, risk)
area <- as.numeric(auc(curve))
half_width <- qnorm(0.975) * sqrt(var(curve)) / (area * (1 - area)) # DeLong's variance, on the logit scale
expect("external AUC %.4f (%.4f to %.4f)", area, plogis(qlogis(area) + c(-1, 1) * half_width))
test <- roc.test(curve, curve_of(south$y, south$birads), method = "delong")
expect("gain over BI-RADS %.4f (%.4f to %.4f), p %.4f", -diff(test$estimate), test$conf.int, test$p.value)
expect("sensitivity %.4f (%.4f to %.4f)", wilson(risk[south$y == 1] >= cutoff))
expect("specificity %.4f (%.4f to %.4f)", wilson(risk[south$y == 0] < cutoff))
expect(
  "calibration-in-the-large %.4f, slope %.4f, Brier score %.4f",
  coef(glm(south$y ~ 1, binomial, offset = qlogis(risk))),
  coef(glm(south$y ~ qlogis(risk), binomial))[2],
  mean((risk - south$y)^2)
)
expect("net benefit at a risk of 0.2: %.4f", mean((risk >= 0.2) * ifelse(south$y == 1, 1, -0.2 / 0.8)))

enter("radiomics")
tumours <- do.call(rbind, lapply(c("A", "B", "C"), \(site) cbind(read.csv(sprintf("site-%s.csv", site)), site)))
x <- as.matrix(tumours[startsWith(names(tumours), "original")])
y <- tumours$relapse
sites <- split(seq_along(y), tumours$site)
areas <- sapply(sites, \(held) auc_of(y[held], predict(MASS::lda(x[-held, ], y[-held]), x[held, ])$posterior[, 2]))
expect("AUC of each held-out site [%.4f %.4f %.4f]", areas)
expect("AUC within sites %.4f", weighted.mean(areas, sapply(sites, \(held) prod(table(y[held])) / length(held))))
lasso <- glmnet::glmnet(x, y, family = "binomial", lambda = 0.05, control = list(thresh = 1e-14))
expect(
  "LASSO at lambda 0.05: %.0f features, first risks [%.3f %.3f %.3f]",
  lasso$df, predict(lasso, x[1:3, ], type = "response")
)

# Obuchowski and Rockette's test, with jackknife covariances and Hillis's degrees of freedom.
enter("reader-study")
sheets <- split(read.csv("ratings.csv"), ~mode)
truth <- sheets$aided$truth
ratings <- cbind(sheets$aided[4:8], sheets$unaided[4:8])
gains_in <- function(cases) {
  areas <- sapply(ratings, \(rating) auc_of(truth[cases], rating[cases]))
  areas[1:5] - areas[6:10]
}
n <- length(truth)
gains <- gains_in(1:n)
covariance <- cov(t(sapply(1:n, \(left_out) gains_in(-left_out)))) * (n - 1)^2 / n
variance <- var(gains) / 5 + max(mean(covariance[upper.tri(covariance)]), 0)
df <- 4 * (variance / (var(gains) / 5))^2
expect("gain in AUC %.4f (%.4f to %.4f)", mean(gains) + c(0, -1, 1) * qt(0.975, df) * sqrt(variance))
f <- mean(gains)^2 / variance
expect("F %.3f on 1 and %.2f degrees of freedom, p %.4f", f, df, pf(f, 1, df, lower.tail = FALSE))
recall_gain <- function(class) mean(ratings[truth == class, 1:5] >= 4) - mean(ratings[truth == class, 6:10] >= 4)
expect("gain in sensitivity %.4f, in specificity %.4f", recall_gain(1), -recall_gain(0))

# The marks and the features are cadxlab's own. R scores them again.
enter("detection")
truth <- read.csv("truth.csv")
marks <- read.csv("marks.csv")
lesions <- truth[!is.na(truth$x), ]
images <- unique(truth$image)
hits <- outer(seq_len(nrow(marks)), seq_len(nrow(lesions)), function(m, l) {
  distance <- sqrt((marks$x[m] - lesions$x[l])^2 + (marks$y[m] - lesions$y[l])^2)
  marks$image[m] == lesions$image[l] & distance <= lesions$radius[l]
})
lesion_scores <- apply(hits, 2, \(hit) max(-1, marks$score[hit]))
false_scores <- sort(marks$score[rowSums(hits) == 0], decreasing = TRUE)
sensitivity_at <- function(rate) mean(lesion_scores > false_scores[rate * length(images) + 1])
expect("sensitivity %.4f at 0.25 and %.4f at 1 false mark per image", sensitivity_at(0.25), sensitivity_at(1))
image_scores <- sapply(images, \(image) max(-1, marks$score[marks$image == image]))
normal <- !images %in% lesions$image
wins <- sapply(lesion_scores, \(score) mean((sign(score - image_scores[normal]) + 1) / 2))
expect("weighted AFROC area %.4f", mean(tapply(wins, lesions$image, mean)))
expect("AUC per image %.4f", auc_of(!normal, image_scores))
measured <- read.csv("lesions.csv")
expect("AUC of spiculation %.4f", auc_of(measured$kind == "SPIC", measured$spiculation))

# The trials are cadxlab's own. R summarises them again.
enter("parameter-study")
expect("ideal AUC %.4f", pnorm(0.5 * sqrt(8 / 2)))
for (trials in split(read.csv("results.csv"), ~n)) {
  expect("n %.0f: mean AUC %.4f, SE %.4f", trials$n[1], mean(trials$auc), sd(trials$auc) / sqrt(nrow(trials)))
}

quit(status = failures > 0)
