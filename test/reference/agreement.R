# Writes agreement.json: requests with the values that irr gives.
library(irr)
set.seed(2027)

draw_ratings <- function(items, raters, grades, gaps) {
  quality <- rnorm(items)
  ratings <- sapply(seq_len(raters), function(rater) grades[cut(quality + rnorm(items, sd = 0.7), length(grades), labels = FALSE)])
  ratings[runif(length(ratings)) < gaps] <- NA
  colnames(ratings) <- paste0("r", seq_len(raters))
  ratings
}

compute_alphas <- function(ratings) {
  levels <- c("nominal", "ordinal", "interval")
  setNames(lapply(levels, function(level) kripp.alpha(t(ratings), level)$value), paste0("krippendorff_", levels))
}

compute_complete_metrics <- function(ratings) {
  pairs <- combn(ncol(ratings), 2, function(pair) agree(ratings[, pair])$value)
  list(fleiss_kappa = kappam.fleiss(ratings)$value, percent_agreement = mean(pairs) / 100, unanimity = agree(ratings)$value / 100)
}

build_case <- function(ratings, values) {
  list(request = list(task = "agreement", data = as.list(as.data.frame(ratings)), raters = colnames(ratings)), values = values(ratings))
}

# Without missing ratings, irr does not divide an item's pairs by its raters minus one, so its alpha is Krippendorff's only for two raters.
cases <- list(
  build_case(draw_ratings(40, 4, 1:5, 0.3), compute_alphas),
  build_case(draw_ratings(25, 6, c(0, 1.5, 2, 7), 0.6), compute_alphas),
  build_case(draw_ratings(30, 2, 1:3, 0), function(ratings) c(compute_alphas(ratings), compute_complete_metrics(ratings))),
  build_case(draw_ratings(30, 5, c("good", "bad", "unsure"), 0), compute_complete_metrics)
)
script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
jsonlite::write_json(list(cases = cases), sub("R$", "json", script), auto_unbox = TRUE, digits = NA, na = "null")
