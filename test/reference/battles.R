# Writes battles.json: Bradley-Terry strengths by BradleyTerry2, and clustered standard errors by glm with the sandwich formula.
suppressMessages(library(BradleyTerry2))
set.seed(4)
names <- c("ash", "birch", "cedar", "elm", "fir", "oak")
truth <- seq(-1, 1, length.out = 6)
n <- 600
pair <- t(replicate(n, sample(6, 2)))
group <- rep(1:60, each = 10)
taste <- matrix(rnorm(360, sd = 0.7), 60)
lead <- truth[pair[, 1]] - truth[pair[, 2]] + taste[cbind(group, pair[, 1])] - taste[cbind(group, pair[, 2])]
won <- rbinom(n, 1, plogis(lead))
with_ties <- ifelse(runif(n) < 0.2, 0.5, won)
centring <- (diag(6) - 1 / 6)[, -1]

fit_model <- function(outcome) {
  get_player <- function(i) factor(names[pair[, i]], levels = names)
  suppressWarnings(BTm(cbind(outcome, 1 - outcome), get_player(1), get_player(2), epsilon = 1e-13))
}
summarize_estimates <- function(estimate, covariance, critical) {
  strength <- drop(centring %*% estimate)
  margin <- critical * sqrt(diag(centring %*% covariance %*% t(centring)))
  data.frame(model = names, strength, strength_lower = strength - margin, strength_upper = strength + margin)
}
plain <- fit_model(won)

x <- (outer(pair[, 1], 1:6, "==") - outer(pair[, 2], 1:6, "=="))[, -1]
logistic <- glm(won ~ x - 1, family = binomial, epsilon = 1e-13)
scores <- rowsum(x * (won - fitted(logistic)), group)
clustered <- vcov(logistic) %*% crossprod(scores) %*% vcov(logistic) * 60 / 59

script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
jsonlite::write_json(list(
  a = names[pair[, 1]], b = names[pair[, 2]], won = won, with_ties = with_ties, group = group,
  plain = summarize_estimates(coef(plain), vcov(plain), qnorm(0.975)),
  tied = data.frame(model = names, strength = drop(centring %*% coef(fit_model(with_ties)))),
  clustered = summarize_estimates(coef(logistic), clustered, qt(0.975, 59))
), sub("R$", "json", script), digits = NA)
