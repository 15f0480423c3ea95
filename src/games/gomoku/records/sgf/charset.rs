//! The encoding that a game names in `CA[]`, and where its values end in that encoding.

use encoding_rs::{Encoding, UTF_8};

/// No label of an encoding is longer.
const LONGEST_LABEL: usize = 32;

/// The bytes from the first property on, if these open a tree with `(;`.
pub(super) fn root_node(bytes: &[u8]) -> Option<&[u8]> {
    let tree = bytes.strip_prefix(b"(")?.trim_ascii_start();
    Some(tree.strip_prefix(b";")?.trim_ascii_start())
}

pub(super) fn begins_with_move(bytes: &[u8]) -> bool {
    let node = bytes.strip_prefix(b";").map(<[u8]>::trim_ascii_start);
    matches!(node, Some([b'B' | b'W', b'[', ..]))
}

/// The encoding of the game with which the bytes begin, if it names one that is known.
///
/// Names may stand before `CA[]`, and cannot be parsed without it. So it is found by a plain search
/// that stops at the first move or tree.
pub(super) fn declared(game: &[u8]) -> Option<&'static Encoding> {
    let mut rest = root_node(game)?;
    let mut may_be_name = true;
    while !begins_with_move(rest) && root_node(rest).is_none() {
        if may_be_name && let [b'C' | b'c', b'A' | b'a', b'[', value @ ..] = rest {
            let length = value.iter().take(LONGEST_LABEL).position(|&c| c == b']')?;
            // This turns UTF-16 into UTF-8, since the label itself was readable as ASCII.
            return Some(Encoding::for_label(&value[..length])?.output_encoding());
        }
        let (&byte, after) = rest.split_first()?;
        may_be_name = byte == b']' || byte.is_ascii_whitespace();
        rest = after;
    }
    None
}

/// How many bytes come before the first `]` that is not escaped.
///
/// In Shift_JIS, Big5 and GBK the second byte of a character may look like `]` or `\`, so there the
/// bytes go through the decoder one at a time.
pub(super) fn value_length(bytes: &[u8], encoding: &'static Encoding) -> Option<usize> {
    let is_plain = encoding == UTF_8 || encoding.is_single_byte();
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut is_escaped = false;
    for (index, &byte) in bytes.iter().enumerate() {
        let mut decoded = [byte; 32];
        let mut length = 1;
        if !is_plain {
            (_, _, length, _) = decoder.decode_to_utf8(&[byte], &mut decoded, false);
        }
        for &symbol in &decoded[..length] {
            if symbol == b']' && !is_escaped {
                return Some(index);
            }
            is_escaped = symbol == b'\\' && !is_escaped;
        }
    }
    None
}
