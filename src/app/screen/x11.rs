//! An X11 desktop: pictures from the root window, and clicks through the XTEST extension.

use super::{
    bot::Desktop,
    image::{Image, PixelArea},
    stop,
};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use std::time::Duration;
use x11rb::{
    connection::Connection,
    errors::{ConnectionError, ReplyError},
    protocol::{
        xproto::{
            self, AtomEnum, ConnectionExt, ImageFormat, ImageOrder, KeyButMask, MapState, Window,
        },
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
};

/// Some programs want the pointer to arrive before they accept a press.
const CLICK_PAUSE: Duration = Duration::from_millis(15);
/// The pointer may drift this many pixels, as on a desk that shakes, without counting as moved.
const POINTER_TOLERANCE: u16 = 2;

/// A connection to the X server, and the part of its screen that holds the board.
pub(crate) struct X11 {
    server: RustConnection,
    root: Window,
    /// The window to watch, which is the root if none was named.
    window: Window,
    region: Option<PixelArea>,
    /// Where on the screen the last picture's top left corner was.
    origin: (i16, i16),
    /// Where the pointer was last seen or put.
    pointer: (i16, i16),
}

impl From<ReplyError> for Error {
    fn from(cause: ReplyError) -> Self {
        match cause {
            ReplyError::X11Error(_) => stop("the window has closed, or left the screen"),
            ReplyError::ConnectionError(cause) => cause.into(),
        }
    }
}

impl From<ConnectionError> for Error {
    fn from(cause: ConnectionError) -> Self {
        Self::new(ErrorKind::System, format!("the X server failed: {cause}"))
    }
}

impl X11 {
    /// The window with this id or part of a title, or else the screen; `region` narrows either.
    pub(crate) fn open(window: Option<&str>, region: Option<PixelArea>) -> Result<Self> {
        let (server, screen) = x11rb::connect(None).map_err(|cause| {
            let problem = format!("cannot open the X display: {cause}");
            let fix =
                "run this on an X11 desktop with DISPLAY set, or read a screenshot with --image";
            Error::new(ErrorKind::System, problem).fix(fix)
        })?;
        let root = server.setup().roots[screen].root;
        let mut desktop = Self {
            server,
            root,
            window: root,
            region,
            origin: (0, 0),
            pointer: (0, 0),
        };
        if let Some(name) = window {
            desktop.window = desktop.find(name).map_err(|error| error.at("--window"))?;
        }
        Ok(desktop)
    }

    /// The one visible window that has `name` as its id, as its title, or in its title.
    fn find(&self, name: &str) -> Result<Window> {
        let id = match name.strip_prefix("0x") {
            Some(hex) => Window::from_str_radix(hex, 16).ok(),
            None => name.parse().ok(),
        };
        if let Some(id) = id.filter(|&id| self.is_shown(id).unwrap_or(false)) {
            return Ok(id);
        }

        let mut all = Vec::new();
        self.list_titles(self.root, &mut all)?;
        // An exact title wins, as the terminal that runs this may have the name in its title too.
        let mut found = all.clone();
        found.retain(|(_, title)| title.to_lowercase().contains(&name.to_lowercase()));
        let is_exact = |(_, title): &(Window, String)| title.eq_ignore_ascii_case(name);
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        let (problem, choices) = match found[..] {
            [] => ("no window has", all),
            [(window, _)] => return Ok(window),
            _ => ("several windows have", found),
        };

        let choices: Vec<_> = choices
            .iter()
            .map(|(id, title)| format!("{id:#x} ({})", excerpt(title)))
            .collect();
        let fix = if choices.is_empty() {
            "open the program first".to_owned()
        } else {
            format!("name one of {}", choices.join(", "))
        };
        Err(Error::argument(format!("{problem} `{}` in the title", excerpt(name))).fix(fix))
    }

    fn is_shown(&self, window: Window) -> Result<bool> {
        let attributes = self.server.get_window_attributes(window)?.reply()?;
        Ok(attributes.map_state == MapState::VIEWABLE)
    }

    /// Adds the visible windows below `parent` that have a title. One without a title may be a
    /// window manager's frame, so it is searched in turn.
    fn list_titles(&self, parent: Window, found: &mut Vec<(Window, String)>) -> Result<()> {
        let server = &self.server;
        let utf8_name = server.intern_atom(false, b"_NET_WM_NAME")?.reply()?.atom;
        for window in server.query_tree(parent)?.reply()?.children {
            if !self.is_shown(window).unwrap_or(false) {
                continue;
            }

            let read = |property| {
                let request = server.get_property(false, window, property, AtomEnum::ANY, 0, 256);
                request.ok()?.reply().ok()
            };
            let title = [utf8_name, AtomEnum::WM_NAME.into()]
                .into_iter()
                .filter_map(read)
                .find(|title| !title.value.is_empty());
            if let Some(title) = title {
                found.push((window, String::from_utf8_lossy(&title.value).into_owned()));
            } else {
                // A window may close while the list is made.
                let _ = self.list_titles(window, found);
            }
        }
        Ok(())
    }

    /// The part of the screen to look at: its top left corner, and its width and height.
    fn area(&self) -> Result<((i16, i16), (u16, u16))> {
        let server = &self.server;
        let size = server.get_geometry(self.window)?.reply()?;
        let screen = server.get_geometry(self.root)?.reply()?;
        let corner = server.translate_coordinates(self.window, self.root, 0, 0)?;
        let corner = corner.reply()?;
        let (width, height) = (size.width.into(), size.height.into());
        let region = self.region.unwrap_or(PixelArea {
            x: 0,
            y: 0,
            width,
            height,
        });
        let region = region.within(width, height)?;

        // The window may hang over the edge of the screen.
        let clip = |corner: i16, offset: usize, length: usize, end: u16| {
            let start = i32::from(corner) + offset as i32;
            let [first, last] =
                [start, start + length as i32].map(|place| place.clamp(0, end.into()));
            (first as i16, (last - first) as u16)
        };
        let (x, width) = clip(corner.dst_x, region.x, region.width, screen.width);
        let (y, height) = clip(corner.dst_y, region.y, region.height, screen.height);
        Ok(((x, y), (width, height)))
    }

    /// Whether a click at this point of the screen would reach our window.
    fn is_on_top(&self, x: i16, y: i16) -> Result<bool> {
        let mut window = self.root;
        while window != self.window && window != x11rb::NONE {
            let inside = self.server.translate_coordinates(self.root, window, x, y)?;
            window = inside.reply()?.child;
        }
        Ok(window == self.window)
    }

    /// Sends a mouse event as if the user had made it.
    fn send_input(&self, event: u8, button: u8, (x, y): (i16, i16)) -> Result<()> {
        self.server
            .xtest_fake_input(event, button, x11rb::CURRENT_TIME, self.root, x, y, 0)?
            .check()?;
        Ok(())
    }
}

impl Desktop for X11 {
    fn capture(&mut self) -> Result<Image> {
        let ((x, y), (width, height)) = self.area()?;
        let (server, format) = (&self.server, ImageFormat::Z_PIXMAP);
        let request = server.get_image(format, self.root, x, y, width, height, u32::MAX)?;
        let reply = request.reply()?;

        let (width, height) = (usize::from(width), usize::from(height));
        if !matches!(reply.depth, 24 | 32) || reply.data.len() != 4 * width * height {
            let problem = format!("the display has {} bits of colour", reply.depth);
            return Err(Error::new(ErrorKind::System, problem).fix("use 24"));
        }

        self.origin = (x, y);
        let is_blue_first = self.server.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let colour = |&[a, b, c, d]: &[u8; 4]| if is_blue_first { [c, b, a] } else { [b, c, d] };
        Ok(Image {
            width,
            height,
            pixels: reply.data.as_chunks().0.iter().map(colour).collect(),
        })
    }

    fn is_mouse_taken(&mut self) -> Result<bool> {
        let now = self.server.query_pointer(self.root)?.reply()?;
        let (x, y) = std::mem::replace(&mut self.pointer, (now.root_x, now.root_y));
        let is_held = now
            .mask
            .intersects(KeyButMask::BUTTON1 | KeyButMask::BUTTON2 | KeyButMask::BUTTON3);
        let moved = now.root_x.abs_diff(x).max(now.root_y.abs_diff(y));
        Ok(is_held || moved > POINTER_TOLERANCE)
    }

    fn click(&mut self, (x, y): (usize, usize)) -> Result<()> {
        let (left, top) = self.origin;
        let point = (left.saturating_add(x as i16), top.saturating_add(y as i16));
        if !self.is_on_top(point.0, point.1)? {
            return Err(stop("another window covers the board"));
        }

        self.send_input(xproto::MOTION_NOTIFY_EVENT, 0, point)?;
        self.pointer = point;
        self.wait(CLICK_PAUSE);
        // A press lands wherever the pointer is by then.
        self.check_mouse()?;
        self.send_input(xproto::BUTTON_PRESS_EVENT, 1, point)?;
        self.send_input(xproto::BUTTON_RELEASE_EVENT, 1, point)?;
        self.wait(CLICK_PAUSE);
        Ok(())
    }
}
