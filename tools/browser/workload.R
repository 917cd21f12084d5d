# The code that the checks and the README's pictures profile.
fetch_prices <- function() {
  Sys.sleep(0.2) # stands for a download
  runif(500, 5, 50)
}

make_orders <- function(prices) {
  out <- NULL
  for (i in 1:500) {
    row <- data.frame(id = i, price = sample(prices, 1))
    out <- rbind(out, row)
  }
  out
}

bootstrap <- function(orders) {
  replicate(150, {
    rows <- sample(nrow(orders), replace = TRUE)
    tryCatch(coef(lm(price ~ id, orders[rows, ])), error = function(e) NA)
  })
}

report <- function() {
  prices <- fetch_prices()
  orders <- make_orders(prices)
  fits <- bootstrap(orders)
  apply(fits, 1, quantile, c(0.025, 0.975))
}
