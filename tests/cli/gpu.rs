//! Choosing where games are played.
