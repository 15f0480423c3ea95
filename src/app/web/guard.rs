//! Keeps other sites out. Any page that the user has open can send requests to this machine.

use super::http::{Answer, Request, Response};

/// Refuses a request that another site may have caused. A POST must be of `media_type`.
pub(super) fn admit(request: &Request, media_type: &str) -> Answer<()> {
    let Some(host) = request.header("host")? else {
        return Err(Response::refusal(400, "the Host header is missing"));
    };
    // Another site can point its own name at this machine, which is called DNS rebinding.
    if !is_loopback(host) {
        return Err(Response::refusal(
            403,
            "open the page as 127.0.0.1 or localhost",
        ));
    }
    if is_from_another_site(request, host)? {
        return Err(Response::refusal(
            403,
            "requests from other sites are refused",
        ));
    }

    // A form can send neither JSON nor raw bytes, even from a browser that leaves out its Origin.
    let content_type = request.header("content-type")?.unwrap_or_default();
    if request.method == "POST" && !is_of_type(content_type, media_type) {
        return Err(Response::refusal(415, format!("send {media_type}")));
    }
    Ok(())
}

fn is_from_another_site(request: &Request, host: &str) -> Answer<bool> {
    let own_origin = format!("http://{host}");
    let origin = request.header("origin")?;
    let is_foreign = origin.is_some_and(|origin| !origin.eq_ignore_ascii_case(&own_origin));

    // A link from elsewhere may open the page itself.
    if request.path == "/" {
        return Ok(is_foreign);
    }
    let site = request.header("sec-fetch-site")?;
    Ok(is_foreign || matches!(site, Some("cross-site" | "same-site")))
}

fn is_of_type(content_type: &str, expected: &str) -> bool {
    let media_type = content_type.split(';').next().unwrap_or_default();
    media_type.trim().eq_ignore_ascii_case(expected)
}

/// Any port will do, since an SSH tunnel may have changed it.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}
