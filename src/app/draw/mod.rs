//! SVG drawing that pages share. It carries its own colours, so it needs no style sheet.

pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod series;

/// Makes text safe inside an element or a quoted attribute of HTML or SVG.
pub(crate) fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#39;"),
    ];
    entities.into_iter().fold(
        crate::core::error::printable(text),
        |text, (symbol, entity)| text.replace(symbol, entity),
    )
}
