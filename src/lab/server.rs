//! The page and its messages over HTTP, for this machine alone.

use std::{
    io::{Cursor, ErrorKind, Read, Write},
    net::{Ipv4Addr, TcpListener},
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use tiny_http::{Header, Method, Request};

use super::{
    files,
    guard::{Credentials, Guard},
    message::{MAX_MESSAGE_BYTES, Message, reply, too_large},
    shelf::Shelf,
    studio::Studio,
    workshop::Workshop,
};
use crate::{Error, Result};

/// If it is taken, and none was asked for, any free port will do.
const USUAL_PORT: u16 = 8787;
const PATIENCE: Duration = Duration::from_millis(100);

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

/// The lab, listening on the loopback address.
pub(crate) struct Server {
    http: tiny_http::Server,
    lab: Arc<Lab>,
}

struct Lab {
    guard: Guard,
    studio: Mutex<Studio>,
    workshop: Workshop,
}

impl Server {
    /// It keeps its runs in `folder`, and trains each on so many `threads`.
    pub fn new(folder: &Path, port: Option<u16>, threads: usize) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match bind(port.unwrap_or(USUAL_PORT)) {
            Err(cause) if port.is_none() && cause.kind() == ErrorKind::AddrInUse => bind(0),
            outcome => outcome,
        };
        let failed = |cause: &dyn std::fmt::Display| {
            let port = port.unwrap_or(USUAL_PORT);
            Error::Failed(format!("cannot listen on port {port}: {cause}; try --port 0"))
        };
        let listener = listener.map_err(|cause| failed(&cause))?;
        let lab = Lab {
            guard: Guard::new(listener.local_addr().map_err(|cause| failed(&cause))?.port())?,
            studio: Mutex::new(Studio::new(|_| Ok(()))),
            workshop: Workshop::new(Shelf::open(folder)?, threads),
        };
        let http = tiny_http::Server::from_listener(listener, None);
        Ok(Self { http: http.map_err(|cause| failed(&cause))?, lab: Arc::new(lab) })
    }

    /// The whole address to open, with the token.
    pub fn address(&self) -> String {
        self.lab.guard.address()
    }

    /// Answers requests until it `should_stop`, and then stops its runs.
    pub fn serve(&self, should_stop: impl Fn() -> bool) -> Result<()> {
        let mut outcome = Ok(());
        while outcome.is_ok() && !should_stop() {
            match self.http.recv_timeout(PATIENCE) {
                Ok(Some(request)) => {
                    let lab = Arc::clone(&self.lab);
                    thread::spawn(move || lab.handle(request));
                }
                Ok(None) => {}
                Err(cause) => outcome = Err(Error::Failed(format!("cannot listen: {cause}"))),
            }
        }
        self.lab.workshop.close();
        outcome
    }
}

impl Lab {
    fn handle(&self, mut request: Request) {
        let response = self
            .respond(&mut request)
            .with_header(header("Cache-Control", "no-store"))
            .with_header(header("Content-Security-Policy", "frame-ancestors 'none'"))
            .with_header(header("Cross-Origin-Resource-Policy", "same-origin"))
            .with_header(header("X-Content-Type-Options", "nosniff"))
            .with_chunked_threshold(usize::MAX);
        // In one write, since TCP would hold a second one back for longer than a frame lasts.
        let (mut bytes, version) = (Vec::new(), request.http_version().clone());
        let is_head = *request.method() == Method::Head;
        if response.raw_print(&mut bytes, version, request.headers(), is_head, None).is_ok() {
            let mut writer = request.into_writer();
            // A page that has gone needs no answer.
            let _ = writer.write_all(&bytes).and_then(|()| writer.flush());
        }
    }

    fn respond(&self, request: &mut Request) -> Response {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let find = |name| {
            let found = request.headers().iter().find(|header| header.field.equiv(name));
            found.map(|header| header.value.as_str())
        };
        let credentials = Credentials {
            host: find("Host"),
            origin: find("Origin"),
            cookies: find("Cookie"),
            query,
        };
        if let Err(reason) = self.guard.check(&credentials) {
            return refusal(403, reason);
        }
        match (request.method(), path, files::find(path)) {
            (Method::Post, "/ask", _) => self.ask(request),
            (Method::Get | Method::Head, _, Some((kind, text))) => Response::from_data(text)
                .with_header(header("Content-Type", kind))
                .with_header(header("Set-Cookie", &self.guard.cookie())),
            _ => refusal(404, "The lab has no such page."),
        }
    }

    fn ask(&self, request: &mut Request) -> Response {
        let mut body = Vec::new();
        let is_too_large = request.body_length().is_some_and(|length| length > MAX_MESSAGE_BYTES);
        let mut reader = request.as_reader().take(MAX_MESSAGE_BYTES as u64 + 1);
        if is_too_large || reader.read_to_end(&mut body).is_ok_and(|read| read > MAX_MESSAGE_BYTES)
        {
            return refusal(413, &too_large().to_string());
        }
        let answer = reply(&String::from_utf8_lossy(&body), |message| match message {
            Message::Studio(ask) => {
                self.studio.lock().unwrap_or_else(PoisonError::into_inner).answer(ask)
            }
            Message::Workshop(ask) => self.workshop.answer(ask),
        });
        Response::from_data(answer).with_header(header("Content-Type", "application/json"))
    }
}

fn refusal(status: u16, reason: &str) -> Response {
    Response::from_string(reason).with_status_code(status)
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our headers are ASCII")
}
