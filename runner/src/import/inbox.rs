//! Receives what the Competitive Companion extension posts, on loopback only.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::LARGEST_JSON;
use crate::model::{Size, with_help};

const LARGEST_HEAD: u64 = 16 << 10;
/// Browsers open connections that they never use, so several are served at once.
const SERVERS: usize = 8;
const PATIENCE: Duration = Duration::from_secs(5);

/// A body, or why its request was refused.
pub type PostedBody = Result<Vec<u8>, String>;

/// An HTTP status, and the reason.
type HttpError = (&'static str, String);

/// Returns the port, which the system picks if 0 is asked for.
pub fn open(port: u16) -> Result<(u16, Receiver<PostedBody>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = if error.kind() == io::ErrorKind::AddrInUse { "it is busy, in use by another program".into() } else { error.to_string() };
        anyhow!(with_help(format!("cannot listen on port {port}: {cause}"), "close that program, or use --port with 1327, 4244, 6174, 10042 or 10045, which the extension also posts to"))
    })?;
    let (sender, deliveries) = mpsc::sync_channel(64);
    for _ in 0..SERVERS {
        let (listener, sender) = (listener.try_clone()?, sender.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // The extension gives up after half a second, so it is answered before any work.
                let _ = serve(&stream).map(|delivery| sender.send(delivery));
                // Closing on unread bytes would reset the connection, and lose the reply.
                let _ = stream
                    .shutdown(Shutdown::Write)
                    .and_then(|()| io::copy(&mut (&stream).take(4 * LARGEST_JSON), &mut io::sink()));
            }
        });
    }
    Ok((listener.local_addr()?.port(), deliveries))
}

fn serve(mut stream: &TcpStream) -> io::Result<PostedBody> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let (mut reader, mut head) = (BufReader::new(stream).take(LARGEST_HEAD), Vec::new());
    while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head)? > 0 {}
    if head.is_empty() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let (status, delivery) = match vet(&head) {
        Ok((length, awaits_leave)) => {
            if awaits_leave {
                stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
            }
            let mut body = Vec::new();
            reader.set_limit(length);
            reader.read_to_end(&mut body)?;
            ("200 OK", Ok(body))
        }
        Err((status, reason)) => (status, Err(reason)),
    };
    // It may have left already, and the problem is wanted all the same.
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(reply.as_bytes());
    Ok(delivery)
}

/// The length of the body, and whether the sender waits for leave to send it.
fn vet(head: &[u8]) -> Result<(u64, bool), HttpError> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|status| status.is_complete()) {
        return Err(("400 Bad Request", "it is not HTTP".into()));
    }
    let values = |name: &'static str| {
        let named = request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).to_lowercase())
    };
    // A page can reach this port too, but it cannot hide its Origin, nor post JSON without one.
    let is_extension = |origin: &String| {
        ["chrome-extension://", "moz-extension://"].iter().any(|scheme| origin.starts_with(scheme))
    };
    let is_local = |host: &String| {
        let mut ports = ["localhost", "127.0.0.1", "[::1]"].iter().filter_map(|name| host.strip_prefix(name));
        ports.any(|port| port.is_empty() || port.starts_with(':'))
    };
    let foreign_origin = values("origin").find(|origin| !is_extension(origin));
    if let Some(stranger) = foreign_origin.or(values("host").find(|host| !is_local(host))) {
        return Err(("403 Forbidden", format!("it comes from a web page, {stranger}")));
    }
    if request.method != Some("POST") {
        return Err(("405 Method Not Allowed", "it is not a POST".into()));
    }
    if !values("content-type").any(|kind| kind.starts_with("application/json")) {
        return Err(("415 Unsupported Media Type", "its Content-Type is not application/json".into()));
    }
    let length = values("content-length").next().and_then(|length| length.trim().parse().ok());
    let length = length.ok_or(("411 Length Required", "it has no Content-Length".into()))?;
    if length > LARGEST_JSON {
        return Err((
            "413 Content Too Large",
            format!("it is too large: the limit is {}", Size(LARGEST_JSON)),
        ));
    }
    Ok((length, values("expect").any(|wish| wish == "100-continue")))
}
