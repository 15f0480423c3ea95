//! Files of games, in any format of any registered game.

mod reader;
mod writer;

pub(crate) use reader::RecordFile;
pub(crate) use writer::Recorder;
