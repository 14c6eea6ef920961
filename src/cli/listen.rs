//! `gainsay listen`

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result};
use clap::Args;

use super::{Exit, print, remark};
use crate::setup::{CompanionProblem, Saved};
use crate::sync::lock;
use crate::text::{count, legible};

/// One of those to which the extension sends with no set-up.
const PORT: u16 = 10043;
const LARGEST_HEAD: u64 = 16 << 10;
const LARGEST_BODY: u64 = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(5);
/// A browser opens connections ahead of need, and those must not hold up the others.
const CONNECTIONS: usize = 8;
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

#[derive(Args)]
pub(super) struct Arguments {
    /// Where the problems go; it is made if need be [default: this folder]
    folder: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, default_value_t = PORT)]
    port: u16,
}

/// An HTTP status, and the reason in words.
struct Refusal(&'static str, String);

fn bad(cause: impl ToString) -> Refusal {
    Refusal("400 Bad Request", cause.to_string())
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let (folder, port) = (arguments.folder.clone().unwrap_or_default(), arguments.port);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
        format!("cannot listen on port {port} (--port takes another; give the extension the same)")
    })?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let address = listener.local_addr()?;
    print(format!("listening on {address} for Competitive Companion; Ctrl-C ends\n").as_bytes())?;
    // One problem is saved at a time, so that two never take one name.
    let folder = Mutex::new(folder);
    thread::scope(|scope| {
        for _ in 0..CONNECTIONS {
            scope.spawn(|| listener.incoming().flatten().for_each(|it| serve(&it, &folder)));
        }
    });
    Ok(Exit::Success)
}

fn serve(mut stream: &TcpStream, folder: &Mutex<PathBuf>) {
    let _ = stream.set_read_timeout(Some(PATIENCE));
    let mut reader = BufReader::new(stream);
    if !reader.fill_buf().is_ok_and(|start| !start.is_empty()) {
        return;
    }
    let saved = read_request(&mut reader).and_then(|body| save(&body, &lock(folder)));
    let (status, words) = match saved {
        Ok(words) => {
            let _ = print(format!("{}\n", legible(&words)).as_bytes());
            ("200 OK", words)
        }
        Err(Refusal(status, cause)) => {
            remark(&format!("refused a request: {cause}"));
            (status, cause)
        }
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\n\
         Connection: close\r\n\r\n{words}\n",
        words.len() + 1
    );
    let _ = stream.write_all(response.as_bytes());
    // To close with bytes unread would reset the connection before the sender has the response.
    let _ = stream.shutdown(std::net::Shutdown::Write);
    let _ = std::io::copy(&mut reader.take(4 * LARGEST_BODY), &mut std::io::sink());
}

/// The body of a POST that no web page has sent.
fn read_request(reader: &mut BufReader<&TcpStream>) -> Result<Vec<u8>, Refusal> {
    let (mut head, mut lines) = (Vec::new(), reader.by_ref().take(LARGEST_HEAD));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if lines.read_until(b'\n', &mut head).map_err(bad)? == 0 {
            return Err(bad(format!("its headers do not end within {LARGEST_HEAD} bytes")));
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(bad)?;
    let header = |name: &str| {
        let header =
            request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value).to_lowercase())
    };

    // A browser names the page in Origin, and in Host any name that a page has pointed at us.
    let page = header("Origin").filter(|it| !EXTENSION_SCHEMES.contains(&before_colon(it)));
    let host = header("Host").filter(|it| !matches!(before_colon(it), "localhost" | "127.0.0.1"));
    if let Some(page) = page.or(host) {
        return Err(Refusal("403 Forbidden", format!("it comes from a web page: {page}")));
    }
    if request.method != Some("POST") {
        return Err(Refusal("405 Method Not Allowed", "a problem is sent by POST".into()));
    }
    let Some(length) = header("Content-Length").and_then(|it| it.parse::<u64>().ok()) else {
        return Err(Refusal("411 Length Required", "it has no Content-Length".into()));
    };
    if length > LARGEST_BODY {
        let cause = format!("it has {length} bytes, and the limit is {} MiB", LARGEST_BODY >> 20);
        return Err(Refusal("413 Content Too Large", cause));
    }
    if header("Expect").is_some() {
        reader.get_mut().write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(bad)?;
    }
    let mut body = vec![0; length as usize];
    reader.read_exact(&mut body).map_err(|error| bad(format!("its body is cut short: {error}")))?;
    Ok(body)
}

fn before_colon(text: &str) -> &str {
    text.split(':').next().unwrap_or(text)
}

/// Saves a problem, and says what became of it.
fn save(body: &[u8], folder: &Path) -> Result<String, Refusal> {
    let problem: CompanionProblem = serde_json::from_slice(body)
        .map_err(|error| bad(format!("it is not a problem in the extension's JSON: {error}")))?;
    let Saved { name, samples, written } = problem.save(folder).map_err(|error| {
        Refusal("422 Unprocessable Content", format!("{}: {error:#}", problem.name))
    })?;
    let files = Vec::from_iter(written.iter().map(|path| path.display().to_string()));
    let files = if files.is_empty() { "nothing new".into() } else { files.join(" ") };
    let samples = if problem.interactive {
        "interactive, so it needs an interactor".into()
    } else {
        count(samples as u64, "sample")
    };
    let source = folder.join(format!("{name}.cpp"));
    Ok(format!(
        "{}: {samples}; wrote {files}\n  name your solution like {}",
        problem.name,
        source.display()
    ))
}
