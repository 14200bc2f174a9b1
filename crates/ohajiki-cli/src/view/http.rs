//! As much HTTP as the viewer needs: one request on each connection.
//!
//! A web framework, with its asynchronous runtime, would add much to the time of a first build.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use tungstenite::handshake::server::{Request, write_response};
use tungstenite::http::{Method, Response, StatusCode, header};

/// A connection that says nothing for this long is closed.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_HEADERS: usize = 100;

/// Reads a request up to its body. A client sends nothing more on a WebSocket until that is answered.
pub fn read_request(stream: &TcpStream) -> io::Result<Request> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let (mut reader, mut bytes) = (BufReader::new(stream.take(MAX_HEAD_BYTES)), Vec::new());
    while reader.read_until(b'\n', &mut bytes)? > 0 {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        if head.parse(&bytes).map_err(io::Error::other)?.is_complete() {
            let request =
                Request::builder().method(head.method.unwrap_or_default()).uri(head.path.unwrap_or_default());
            let request =
                head.headers.iter().fold(request, |request, line| request.header(line.name, line.value));
            return request.body(()).map_err(io::Error::other);
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

/// Answers `request` with `body`, which is of this media `kind`, and with more `headers`.
pub fn respond(
    mut stream: &TcpStream,
    request: &Request,
    status: StatusCode,
    (kind, body): (&str, &str),
    headers: &[(header::HeaderName, &str)],
) -> io::Result<()> {
    let head = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))
        .header(header::CONTENT_LENGTH, body.len())
        .header(header::CONNECTION, "close");
    let head = headers.iter().fold(head, |head, (name, value)| head.header(name, *value));
    write_head(stream, &head.body(()).map_err(io::Error::other)?)?;
    stream.write_all(if request.method() == Method::HEAD { b"" } else { body.as_bytes() })
}

/// Sends a response's status and headers, in one packet.
pub fn write_head(mut stream: &TcpStream, response: &Response<()>) -> io::Result<()> {
    let mut bytes = Vec::new();
    write_response(&mut bytes, response).map_err(io::Error::other)?;
    stream.write_all(&bytes)
}
