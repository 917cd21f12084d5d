library(testthat)
library(proftree)

test_check("proftree")
