weft_add_library(WeftReport
  Advice.cpp
  Explanation.cpp
  Listing.cpp
  Plan.cpp
  PlanDevice.cpp
  PlanPicture.cpp
  PlanReport.cpp
  PlanSearch.cpp
  LINK Weft::runtime)
