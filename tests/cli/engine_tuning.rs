//! Tuning the parameters of an outside engine.
