//! SVG drawing that pages share. It carries its own colours, so it needs no style sheet.
//!
//! An empty SVG element is written `circle {}`. The form `circle;` leaves it open, which is right
//! only for HTML's void elements.

pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod series;
