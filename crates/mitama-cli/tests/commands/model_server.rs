//! A language model's server on loopback, which does what a test tells it to.

use serde_json::{Map, Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

#[derive(Clone)]
pub struct Asked {
    /// How many requests came before it.
    pub number: usize,
    pub when: Instant,
    /// The request's line and its headers, in lower case.
    pub head: String,
    pub body: Value,
}

impl Asked {
    pub fn scene(&self) -> Value {
        serde_json::from_str(self.body["messages"][1]["content"].as_str().unwrap()).unwrap()
    }

    pub fn lines(&self) -> Vec<Value> {
        self.scene()["lines"].as_array().unwrap().clone()
    }

    /// The texts that it wants translated.
    pub fn texts(&self) -> Vec<String> {
        let asked = self.lines().into_iter().filter(|line| line["key"].is_string());
        asked.map(|line| line["text"].as_str().unwrap().into()).collect()
    }

    /// An object with a translation for each key, in reverse order.
    pub fn object(&self, translate: impl Fn(&str) -> String) -> Map<String, Value> {
        let pair = |line: Value| {
            Some((line["key"].as_str()?.into(), translate(line["text"].as_str()?).into()))
        };
        self.lines().into_iter().rev().filter_map(pair).collect()
    }

    pub fn answer(&self, translate: impl Fn(&str) -> String) -> String {
        completion(json!(json!(self.object(translate)).to_string()), "stop")
    }
}

/// Text in Latin letters that tells which source it came from.
pub fn english(source: &str) -> String {
    let word = |page: &str| format!("En{}", page.chars().map(u32::from).sum::<u32>());
    Vec::from_iter(source.split('￥').map(word)).join("￥")
}

pub fn completion(content: Value, finish_reason: &str) -> String {
    let choice = json!({"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason});
    response(
        "200 OK",
        json!({"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}),
    )
}

pub fn failure(status: &str, message: &str) -> String {
    response(status, json!({"error": {"message": message}}))
}

/// `status` may have headers after it.
pub fn response(status: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

pub struct ModelServer {
    pub url: String,
    log: Arc<Mutex<Vec<Asked>>>,
}

impl ModelServer {
    pub fn new(respond: impl Fn(&Asked) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let (log, respond) = (Arc::new(Mutex::new(Vec::new())), Arc::new(respond));
        let server = Self { url, log: log.clone() };
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (log, respond) = (log.clone(), respond.clone());
                std::thread::spawn(move || {
                    let (head, body) = read(&stream)?;
                    let asked = {
                        let mut log = log.lock().unwrap();
                        let asked = Asked { number: log.len(), when: Instant::now(), head, body };
                        log.push(asked.clone());
                        asked
                    };
                    stream.write_all(respond(&asked).as_bytes()).ok()
                });
            }
        });
        server
    }

    pub fn translating() -> Self {
        Self::new(|asked| asked.answer(english))
    }

    pub fn log(&self) -> Vec<Asked> {
        self.log.lock().unwrap().clone()
    }

    /// The command that drafts `work` with it.
    pub fn draft(&self) -> String {
        format!("mitama draft game work --server {} --model m", self.url)
    }
}

fn read(stream: &TcpStream) -> Option<(String, Value)> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some((head, serde_json::from_slice(&body).ok()?))
}
