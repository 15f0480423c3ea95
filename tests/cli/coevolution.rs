//! Who met whom, past champions against each other, and branches.
