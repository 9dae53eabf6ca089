//! Who may ask the server: only a page that it has served itself, to someone who has its token.

use std::fmt::Write;

use crate::{Error, Result};

const TOKEN_BYTES: usize = 24;

pub(super) struct Guard {
    token: String,
    port: u16,
}

/// What a request says of itself.
pub(super) struct Credentials<'a> {
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub cookies: Option<&'a str>,
    pub query: &'a str,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::Failed(format!("cannot draw a token: {cause}")))?;
        let mut token = String::new();
        bytes.iter().for_each(|byte| write!(token, "{byte:02x}").unwrap_or_default());
        Ok(Self { token, port })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// It stands for the token once the address has been opened. Cookies know no port, so its name does.
    pub fn cookie(&self) -> String {
        format!("evomino-{}={}; HttpOnly; SameSite=Strict; Path=/", self.port, self.token)
    }

    /// The reason to refuse a request, if there is one.
    pub fn check(&self, request: &Credentials) -> Result<(), &'static str> {
        // Another name that leads here would let its site's scripts read the answers.
        let host = request.host.filter(|host| self.is_own(host));
        let host = host.ok_or("The lab answers only as 127.0.0.1 or localhost.")?;
        if request.origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err("The lab answers only its own page.");
        }
        let name = format!("evomino-{}=", self.port);
        let cookies = request.cookies.unwrap_or_default().split(';').map(str::trim);
        let in_query = request.query.split('&').filter_map(|part| part.strip_prefix("token="));
        let mut offered = in_query.chain(cookies.filter_map(|cookie| cookie.strip_prefix(&name)));
        let advice = "Open the whole address that `evomino lab` printed, with its token.";
        offered.any(|token| self.is_token(token)).then_some(()).ok_or(advice)
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }

    /// It takes as long wherever the first difference is.
    fn is_token(&self, offered: &str) -> bool {
        let differences =
            offered.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        offered.len() == self.token.len() && differences == 0
    }
}
