// How many standard errors chance alone exceeds, in either direction, with a given probability.
#pragma once

#include <cstddef>

namespace hotlens::diff {

double critical_normal(double probability);

// For a standard error that is itself estimated. Within 10% of Student's exact value from three
// degrees of freedom on.
double critical_student(double probability, size_t degrees_of_freedom);

}  // namespace hotlens::diff
