//! Keeps other sites out. Any page that the user has open can send requests to this machine.

use super::http::{Answer, Request, Response};

pub(super) fn admit(request: &Request) -> Answer<()> {
    let host = request
        .header("host")?
        .ok_or_else(|| Response::refusal(400, "the Host header is missing"))?;
    if !is_loopback(host) {
        return Err(Response::refusal(
            403,
            "open the page as 127.0.0.1 or localhost",
        ));
    }
    let is_foreign = request
        .header("origin")?
        .is_some_and(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}")));
    // A link from elsewhere may open the page itself.
    let is_embedded = request.path != "/"
        && matches!(
            request.header("sec-fetch-site")?,
            Some("cross-site" | "same-site")
        );
    if is_foreign || is_embedded {
        return Err(Response::refusal(
            403,
            "requests from other sites are refused",
        ));
    }
    // A form cannot send JSON, even from a browser that leaves out its Origin.
    let kind = request
        .header("content-type")?
        .and_then(|kind| kind.split(';').next())
        .unwrap_or_default();
    if request.method == "POST" && !kind.trim().eq_ignore_ascii_case("application/json") {
        return Err(Response::refusal(415, "send application/json"));
    }
    Ok(())
}

/// Any port will do, since an SSH tunnel may have changed it.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}
